//! Calls: inlined for the library and for closures, and otherwise calls in the IR.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::Span;

use super::expr::refuse;
use super::flow::{Flow, Halt};
use super::layout::is_captured_in_place;
use super::place::Place;
use super::scalars::Leaf;
use super::slots::Origin;
use super::stop::is_cut;
use super::{Binding, Frame, Instance, Interface, Locals, Lowering};
use crate::ir::{Callee, Foreign, Op, Sweep};
use crate::types::tree::{Capture, ClosureKind, Expr, Kind, LocalId, Pattern};
use crate::types::{Head, Ty};
use crate::unit::{FunctionId, identifier};

/// A function's closures run in frames of it, so a few of those around a call of it are not yet recursion.
const NESTED_INLININGS: usize = 8;

impl Lowering<'_, '_> {
    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Expr], expr: &Expr) -> Flow {
        let holder = if matches!(callee.kind, Kind::Function) { None } else { Some(self.place(callee, true)?) };
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Flow<_>>()?;
        let ty = self.ty(callee.ty, expr.span)?;
        let value = match holder {
            Some(holder) => self.call_value(&holder, &ty, arguments, expr.span)?,
            None => self.call_function(&ty, arguments, expr.span)?,
        };
        if self.ty(expr.ty, expr.span)?.head() == Head::Never { Err(Halt::Diverged) } else { Ok(value) }
    }

    /// Calls whatever is at a place.
    pub(super) fn call_value(&mut self, holder: &Place, ty: &Ty, arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        match ty.head() {
            Head::Ref | Head::Mut => {
                let target = self.inside(holder);
                self.call_value(&target, ty.inner(), arguments, span)
            }
            Head::Closure(function, index) => self.call_closure(holder, (function, index), ty, arguments, span),
            _ => self.call_function(ty, arguments, span),
        }
    }

    pub(super) fn call_library(&mut self, name: &str, generics: &[Ty], arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        let Ok(id) = self.types.library_function(name) else {
            return refuse(span, format!("this operator is not supported for `{}`", generics[0].describe(self.unit)));
        };
        self.call_function(&Ty::new(Head::Function(id), generics), arguments, span)
    }

    pub(super) fn call_function(&mut self, function: &Ty, arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        match function.head() {
            Head::Function(id) => {
                let instance = self.shared.instance(id, function.arguments(), span)?;
                self.call_instance(&instance, arguments, span)
            }
            Head::Foreign(index) => {
                let signature = self.types.foreign_signature(index)?;
                let interface = self.shared.interface(&signature.parameters, &signature.result, span)?;
                let Some((key, written)) = &self.types.callees[index] else {
                    return refuse(span, "the callee is not `#[differentiable]`");
                };
                self.call_foreign(index, (*key, written), &interface, arguments)
            }
            Head::Constructor(id, variant) => {
                let layout = self.shared.layouts.of(&Ty::new(Head::Adt(id), function.arguments()), span)?;
                self.assemble(&layout, variant, arguments)
            }
            _ => refuse(span, format!("calling `{}` is not supported", function.describe(self.unit))),
        }
    }

    fn call_instance(&mut self, instance: &Rc<Instance>, arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        let function = &self.unit[instance.function];
        if self.unit.is_intrinsic(instance.function) {
            return self.intrinsic(instance, arguments, span);
        } else if !instance.is_written {
            return self.inline(instance, arguments, span);
        }
        // What holds a closure or gives a `&mut` is inlined, so that the variables behind it stay out of memory.
        let interface = self.shared.local_interface(instance, span)?;
        let mut passed = interface.parameters.iter().zip(&arguments);
        let must_stop = passed.any(|(parameter, argument)| parameter.is_constant && !self.is_constant(argument));
        let has_closure = instance.parameters.iter().chain([&instance.result]).any(Ty::has_closure);
        if !function.is_constant && !interface.result.can_write() && !has_closure && !must_stop {
            self.callees.entry(instance.index).or_insert(span);
            return self.emit_call(Callee::Local(instance.index), &interface, arguments);
        }
        if function.is_checkpoint {
            return refuse(span, "a checkpoint is given a closure, or floats with derivatives for `#[no_derivative]`");
        }
        if self.frames.iter().filter(|frame| frame.instance.index == instance.index).count() > NESTED_INLININGS {
            return refuse(span, "recursion through a constant, a closure or a `&mut` result is not supported");
        }
        self.inline(instance, arguments, span).map_err(|halt| match halt {
            Halt::Declined(cause) => self.shared.through(instance.function, &cause, span).into(),
            other => other,
        })
    }

    fn call_foreign(
        &mut self,
        index: usize,
        (key, written): (u64, &syn::Signature),
        interface: &Interface,
        arguments: Vec<Vec<Leaf>>,
    ) -> Flow {
        let parameters = written.inputs.iter().zip(&interface.parameters);
        let cuts = parameters.flat_map(|(input, parameter)| vec![is_cut(input); parameter.passed().scalars.len()]);
        let (name, signature) = (identifier(&written.ident), interface.signature.clone());
        self.shared.foreign.insert(index, Foreign { name, key, signature, cuts: cuts.collect() });
        self.emit_call(Callee::Foreign(index), interface, arguments)
    }

    /// See Note [Rules in sweeps].
    fn call_rule(&mut self, key: u64, instance: &Instance, arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        let interface = self.shared.interface(&instance.parameters, &instance.result, span)?;
        let (index, written) =
            (self.types.callees.len() + instance.function.0, &self.unit[instance.function].signature);
        let value = self.call_foreign(index, (key, written), &interface, arguments);
        self.shared.rules.insert(key, interface);
        value
    }

    pub(super) fn emit_call(&mut self, callee: Callee, interface: &Interface, arguments: Vec<Vec<Leaf>>) -> Flow {
        let (mut operands, mut lent) = (Vec::new(), Vec::new());
        for (parameter, argument) in interface.parameters.iter().zip(arguments) {
            let place = parameter.is_copied_back.then(|| Place::behind(&argument, parameter.passed()));
            operands.extend(place.as_ref().map_or(argument, |place| self.load(place, &place.layout.scalars)));
            lent.extend(place);
        }
        let operands = self.materialise_all(&operands);
        let results = self.builder.instruction(
            Op::Call(callee, Sweep::Forward),
            &operands,
            Vec::new(),
            &interface.signature.results,
        );
        let mut results = results.into_iter().map(Leaf::Value);
        let value = results.by_ref().take(interface.result.scalars.len()).collect();
        for place in lent {
            self.store(&place, &results.by_ref().take(place.layout.scalars.len()).collect::<Vec<_>>())?;
        }
        Ok(value)
    }

    pub(super) fn inline(&mut self, instance: &Rc<Instance>, mut arguments: Vec<Vec<Leaf>>, span: Span) -> Flow {
        if instance.is_written {
            self.inlined.insert(instance.function);
        }
        if let Some(key) = self.unit[instance.function].rule() {
            return self.call_rule(key, instance, arguments, span);
        }
        let inputs = self.unit[instance.function].signature.inputs.iter();
        for ((input, argument), ty) in inputs.zip(&mut arguments).zip(&instance.parameters) {
            if is_cut(input) {
                let layout = self.shared.layouts.of(ty, span)?;
                *argument = self.stop(std::mem::take(argument), &layout, false, span)?;
            }
        }
        self.in_new_frame(instance, HashMap::new(), |this| {
            this.run(&instance.body.parameters, &instance.parameters, arguments, &instance.body.value)
        })
    }

    fn in_new_frame(&mut self, instance: &Rc<Instance>, locals: Locals, lower: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let is_fast_math = self.is_fast_math_in(instance);
        self.frames.push(Frame { instance: instance.clone(), locals, targets: HashMap::new(), is_fast_math });
        let value = self.in_frame(self.frames.len() - 1, lower);
        self.frames.pop();
        value
    }

    fn in_frame(&mut self, frame: usize, lower: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = std::mem::replace(&mut self.current, frame);
        let value = lower(self);
        self.current = outer;
        value
    }

    fn run(&mut self, patterns: &[Pattern], types: &[Ty], arguments: Vec<Vec<Leaf>>, body: &Expr) -> Flow {
        for (position, ((pattern, ty), argument)) in patterns.iter().zip(types).zip(arguments).enumerate() {
            let (layout, origin) = (
                self.shared.layouts.of(ty, body.span)?,
                Origin::Parameter(self.frame().instance.index, body.ty, position),
            );
            self.bind_value(pattern, argument, &layout, origin, body.span)?;
        }
        self.value(body)
    }

    pub(super) fn closure(&mut self, index: usize, expr: &Expr) -> Flow {
        let (body, layout) = (self.frame().instance.body.clone(), self.layout(expr.ty, expr.span)?);
        if body.closures[index].kind == ClosureKind::Inline {
            return Ok(vec![Leaf::Frame(self.current)]);
        }
        let capture = |&(local, capture): &(LocalId, Capture)| {
            let place = self.place(&Expr { kind: Kind::Local(local), ty: expr.ty, span: expr.span }, false)?;
            let is_in_place = is_captured_in_place(&place.layout, body.locals[local.0].is_mutable);
            match capture {
                Capture::Owned => self.read(&place, expr.span),
                _ => self.borrow(&place, capture == Capture::Mutable || is_in_place, self.origin(expr.ty), expr.span),
            }
        };
        let captures = body.closures[index].captures.iter().map(capture).collect::<Flow<_>>()?;
        self.assemble(&layout, 0, captures)
    }

    fn call_closure(
        &mut self,
        holder: &Place,
        (function, index): (FunctionId, usize),
        ty: &Ty,
        arguments: Vec<Vec<Leaf>>,
        span: Span,
    ) -> Flow {
        let instance = self.shared.exact_instance(function, &ty.arguments()[2..], span)?;
        let closure = &instance.body.closures[index];
        let run = |this: &mut Self| this.run(&closure.parameters, ty.inner().arguments(), arguments, &closure.value);
        if closure.kind == ClosureKind::Inline {
            return match self.load(holder, &holder.layout.scalars)[..] {
                [Leaf::Frame(frame)] => self.in_frame(frame, run),
                _ => refuse(span, "this loop cannot be followed"),
            };
        }
        let mut locals = HashMap::new();
        for (position, &(local, capture)) in closure.captures.iter().enumerate() {
            let field = self.part(holder, 0, position);
            locals
                .insert(local, Binding::Captured(if capture == Capture::Owned { field } else { self.inside(&field) }));
        }
        self.in_new_frame(&instance, locals, run)
    }
}
