//! Calls and closures.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::Checker;
use super::expr::unwrapped;
use crate::types::tree::{Closure, ClosureKind, Expr, Kind, LocalId};
use crate::types::{Bound, Head, Ty};
use crate::unit::{Decline, FunctionId, Sure, decline, unsupported};

impl Checker<'_> {
    /// A function as a value. `inherited` are the first of its generic arguments, and `explicit` those of a turbofish.
    pub(super) fn function(&mut self, id: FunctionId, inherited: &[Ty], explicit: &[Ty], span: Span) -> Sure<Expr> {
        let blame = |cause: Decline| cause.through(&self.unit[id].name(), span);
        self.unit[id].doubt.clone().map_or(Ok(()), Err).map_err(blame)?;
        let signature = self.types.result(id).and_then(|_| self.types.signature(id)).map_err(blame)?;
        let arguments = self.inference.table.fresh_list(signature.context.parameters.len());
        let given = inherited.iter().zip(&arguments).chain(explicit.iter().zip(&arguments[signature.inherited..]));
        given.into_iter().try_for_each(|(given, argument)| self.inference.unify(argument, given, span))?;
        self.inference.require_all(&signature.context.bounds, &arguments, span);
        let function = Ty::new(Head::Function(id), arguments);
        if !self.unit[id].is_constant {
            return Ok(self.node(Kind::Function, &function, span));
        }
        let ty = self.inference.instantiate(&signature.result, function.arguments(), span);
        let constant = self.record(&function, span);
        Ok(self.node(Kind::Constant(constant), &ty, span))
    }

    pub(super) fn library_call(&mut self, name: &str, arguments: Vec<Expr>, span: Span) -> Sure<Expr> {
        let callee = self.function(self.types.library_function(name)?, &[], &[], span)?;
        self.apply(callee, arguments, &[], None, span)
    }

    pub(super) fn call(&mut self, call: &syn::ExprCall, expected: Option<&Ty>) -> Sure<Expr> {
        let callee = self.expr(&call.func, None)?;
        let callee = self.dereference_until(callee, |_, ty| !ty.is_reference())?;
        if let Kind::External(path) = &callee.kind {
            return decline(callee.span, format!("it calls `{path}`, which the attribute does not see"));
        }
        let span = callee.span;
        self.apply(callee, Vec::new(), &call.args.iter().collect::<Vec<_>>(), expected, span)
    }

    /// A call whose first arguments have been checked, and whose others have not.
    pub(super) fn apply(
        &mut self,
        callee: Expr,
        checked: Vec<Expr>,
        written: &[&syn::Expr],
        expected: Option<&Ty>,
        span: Span,
    ) -> Sure<Expr> {
        let (ty, count) = (self.known(&self.type_of(&callee), span)?, checked.len() + written.len());
        let (inputs, output) = match self.inference.call_signature(&ty, span)? {
            Some(signature) => signature,
            None => {
                let (inputs, output) = (self.inference.table.fresh_list(count), self.fresh());
                let arguments = vec![ty, Ty::new(Head::Tuple, inputs.clone())];
                self.inference.require(
                    Bound { of: self.types.library_trait("FnOnce")?, arguments, output: Some(output.clone()) },
                    span,
                );
                self.inference.solve()?;
                (inputs, output)
            }
        };
        if inputs.len() != count {
            return decline(span, "this call has other arguments than expected");
        }
        let (first, others) = inputs.split_at(checked.len());
        let mut arguments =
            checked.into_iter().zip(first).map(|(value, ty)| self.coerce(value, ty)).collect::<Sure<Vec<_>>>()?;
        self.anticipate(&output, expected);
        // As in rustc, closures come last, so that the other arguments can tell what they take.
        let mut order: Vec<usize> = (0..written.len()).collect();
        order.sort_by_key(|&position| matches!(unwrapped(written[position]), syn::Expr::Closure(_)));
        let later =
            order.into_iter().map(|position| Ok((position, self.coerced(written[position], &others[position])?)));
        let mut later = later.collect::<Sure<Vec<_>>>()?;
        later.sort_by_key(|&(position, _)| position);
        arguments.extend(later.into_iter().map(|(_, value)| value));
        Ok(self.node(Kind::Call(Box::new(callee), arguments), &output, span))
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, expected: Option<&Ty>) -> Sure<Expr> {
        let span = closure.inputs_begin.span();
        if closure.asyncness.is_some() || closure.constness.is_some() {
            return unsupported(closure, "this kind of closure");
        }
        let (inputs, output) = (self.inference.table.fresh_list(closure.inputs.len()), self.fresh());
        self.inference.solve()?;
        if let Some((wanted_inputs, wanted_output)) = expected.and_then(|ty| self.inference.expected_call(ty)) {
            self.inference.unify(&Ty::new(Head::Tuple, inputs.clone()), &wanted_inputs, span)?;
            wanted_output.iter().try_for_each(|wanted| self.inference.unify(&output, wanted, span))?;
        }
        if let syn::ReturnType::Type(_, written) = &closure.output {
            let declared = self.written(written, span)?;
            self.inference.unify(&output, &declared, span)?;
        }
        let first_local = LocalId(self.locals.len());
        let (parameters, value) = self.scoped(|this| {
            let parameters = closure
                .inputs
                .iter()
                .zip(&inputs)
                .map(|(pattern, ty)| this.pattern(pattern, ty))
                .collect::<Sure<_>>()?;
            Ok((parameters, this.returning(&output, span, |this| this.expr(&closure.body, Some(&output)))?))
        })?;
        let kind = if closure.capture.is_some() { ClosureKind::Moving } else { ClosureKind::Borrowing };
        let closure = Closure { parameters, value, kind, first_local, captures: Vec::new(), has_effects: true };
        Ok(self.closure_node(closure, inputs, &output, span))
    }

    pub(super) fn closure_node(&mut self, closure: Closure, inputs: Vec<Ty>, output: &Ty, span: Span) -> Expr {
        let index = self.closures.len();
        self.closures.push(closure);
        let signature = vec![Ty::new(Head::Tuple, inputs), output.clone()];
        let arguments = [signature, Ty::parameters(self.inference.context.parameters.len())].concat();
        self.node(Kind::Closure(index), &Ty::new(Head::Closure(self.function, index), arguments), span)
    }
}
