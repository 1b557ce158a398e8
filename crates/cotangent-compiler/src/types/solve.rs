//! Proves bounds, for what they tell about unknown types and to find the impl that a call runs.

use std::rc::Rc;

use proc_macro2::Span;

use super::table::{Kind, Table};
use super::{Bound, Context, Head, Ty, Types};
use crate::ir::{Int, Type};
use crate::unit::{FunctionId, ImplId, Owner, ScopeId, Sure, decline};

pub(super) struct Inference<'a> {
    pub types: &'a Types<'a>,
    pub context: Rc<Context>,
    pub table: Table,
    pending: Vec<(Bound, Span)>,
}

#[derive(PartialEq)]
enum Progress {
    Done,
    Stuck,
}

pub(super) fn is_call_trait(name: &str) -> bool {
    matches!(name, "Fn" | "FnMut" | "FnOnce")
}

impl<'a> Inference<'a> {
    pub fn new(types: &'a Types<'a>, context: Rc<Context>) -> Self {
        Self { types, context, table: Table::default(), pending: Vec::new() }
    }

    pub fn unify(&mut self, found: &Ty, expected: &Ty, span: Span) -> Sure<()> {
        if self.table.unify(found, expected) {
            return Ok(());
        }
        self.within_limit(span)?;
        decline(span, format!("`{}` is used as `{}`", self.describe(found), self.describe(expected)))
    }

    pub fn describe(&self, ty: &Ty) -> String {
        self.table.deep(ty).describe(self.types.unit)
    }

    pub fn within_limit(&self, span: Span) -> Sure<()> {
        if self.table.is_exhausted() { decline(span, "its types take too long to infer") } else { Ok(()) }
    }

    pub fn require(&mut self, bound: Bound, span: Span) {
        self.pending.push((bound, span));
    }

    /// Replaces each associated type by a variable, which is known once its bound is proved.
    pub fn normalise(&mut self, ty: &Ty, span: Span) -> Ty {
        ty.map(&mut |part| {
            let Head::Associated(of) = part.head() else { return part };
            let output = self.table.fresh(Kind::Any);
            self.require(Bound { of, arguments: part.arguments().to_vec(), output: Some(output.clone()) }, span);
            output
        })
    }

    pub fn instantiate(&mut self, ty: &Ty, arguments: &[Ty], span: Span) -> Ty {
        self.normalise(&ty.substitute(arguments), span)
    }

    pub fn require_all(&mut self, bounds: &[Bound], arguments: &[Ty], span: Span) {
        for bound in bounds {
            let bound = bound.map(|ty| self.instantiate(ty, arguments, span));
            self.require(bound, span);
        }
    }

    /// Proves what can be proved so far.
    pub fn solve(&mut self) -> Sure<()> {
        let mut has_progressed = true;
        while std::mem::take(&mut has_progressed) {
            for (bound, span) in std::mem::take(&mut self.pending) {
                self.table.step();
                self.within_limit(span)?;
                match self.prove(&bound, span)? {
                    Progress::Done => has_progressed = true,
                    Progress::Stuck => self.pending.push((bound, span)),
                }
            }
        }
        Ok(())
    }

    pub fn concrete(mut self, ty: &Ty, span: Span) -> Sure<Ty> {
        let ty = self.normalise(ty, span);
        self.solve()?;
        self.require_concrete(&ty, span)
    }

    fn require_concrete(&self, ty: &Ty, span: Span) -> Sure<Ty> {
        let ty = self.table.deep(ty);
        if ty.is_concrete() && ty.depth() < 256 { Ok(ty) } else { decline(span, "a type cannot be worked out") }
    }

    pub fn dispatch(mut self, id: FunctionId, arguments: &[Ty], span: Span) -> Sure<(FunctionId, Vec<Ty>)> {
        let unit = self.types.unit;
        let Owner::Trait(of) = unit[id].owner else { return Ok((id, arguments.to_vec())) };
        let (inherited, own) = arguments.split_at(self.types.signature(id)?.inherited);
        let bound = Bound { of, arguments: inherited.to_vec(), output: None };
        let [block] = self.candidates(&bound)[..] else { return self.no_impl(&bound, span) };
        let name = unit[id].name();
        let Some(&member) = unit[block].members.iter().find(|&&member| unit[member].name() == name) else {
            return Ok((id, arguments.to_vec()));
        };
        let found = self.apply(block, &bound, span)?;
        self.solve()?;
        let found = found.iter().map(|ty| self.require_concrete(ty, span)).collect::<Sure<Vec<_>>>()?;
        Ok((member, [&found, own].concat()))
    }

    fn no_impl<T>(&self, bound: &Bound, span: Span) -> Sure<T> {
        let (name, ty) = (&self.types.unit[bound.of].name, self.describe(&bound.arguments[0]));
        decline(span, format!("the impl of `{name}` for `{ty}` is not one that the compiler follows"))
    }

    /// The inputs and the output that pending bounds ask of a closure that has yet to be checked.
    pub fn expected_call(&self, callee: &Ty) -> Option<(Ty, Option<Ty>)> {
        let callee = self.table.shallow(callee);
        let mut calls = self.pending.iter().filter(|(bound, _)| is_call_trait(self.types.builtin(bound.of)));
        let (bound, _) = calls.rfind(|(bound, _)| self.table.shallow(&bound.arguments[0]) == callee)?;
        Some((bound.arguments[1].clone(), bound.output.clone()))
    }

    /// The inputs and the output of a function, a constructor or a closure.
    pub fn call_signature(&mut self, callee: &Ty, span: Span) -> Sure<Option<(Vec<Ty>, Ty)>> {
        let arguments = callee.arguments();
        let (inputs, output) = match callee.head() {
            Head::Closure(..) => return Ok(Some((arguments[0].arguments().to_vec(), arguments[1].clone()))),
            Head::Function(id) => (self.types.signature(id)?.parameters.clone(), self.types.result(id)?),
            Head::Foreign(index) => {
                let signature = self.types.foreign_signature(index)?;
                (signature.parameters.clone(), signature.result.clone())
            }
            Head::Constructor(id, variant) => {
                (self.types.fields(id)?[variant].clone(), Ty::new(Head::Adt(id), Ty::parameters(arguments.len())))
            }
            _ => return Ok(None),
        };
        let inputs = inputs.iter().map(|ty| self.instantiate(ty, arguments, span)).collect();
        Ok(Some((inputs, self.instantiate(&output, arguments, span))))
    }

    /// The library does arithmetic on its parameters only where they are numbers.
    pub fn is_scalar(&self, ty: &Ty) -> bool {
        match ty.head() {
            Head::Scalar(_) => true,
            Head::Parameter(_) => self.context.scope == ScopeId::LIBRARY,
            _ => self.table.kind(ty).is_some_and(|kind| kind != Kind::Any),
        }
    }

    fn prove(&mut self, bound: &Bound, span: Span) -> Sure<Progress> {
        let (name, subject) = (self.types.builtin(bound.of), self.table.without_references(&bound.arguments[0]));
        if self.table.kind(&subject) == Some(Kind::Any) {
            return Ok(Progress::Stuck);
        }
        let output = match name.strip_suffix("Assign").unwrap_or(name) {
            "Number" | "Float" | "Integer" | "Copy" | "Clone" | "PartialOrd" | "Ord" => return Ok(Progress::Done),
            "Fn" | "FnMut" | "FnOnce" => match self.call_signature(&subject, span)? {
                Some((inputs, output)) => {
                    self.unify(&Ty::new(Head::Tuple, inputs), &bound.arguments[1], span)?;
                    output
                }
                None => {
                    return self.select(
                        &Bound { arguments: vec![subject, bound.arguments[1].clone()], ..bound.clone() },
                        span,
                    );
                }
            },
            "Unsigned" if let Head::Scalar(Type::Int(int)) = subject.head() => {
                Ty::scalar(Type::Int(Int::ALL[int as usize % 5 + 5]))
            }
            "Neg" | "Not" | "Shift" if self.is_scalar(&subject) => subject,
            "Add" | "Sub" | "Mul" | "Div" | "Rem" | "Bits" if self.is_scalar(&subject) => {
                let other = self.table.without_references(&bound.arguments[1]);
                if self.table.kind(&other) == Some(Kind::Any) {
                    return Ok(Progress::Stuck);
                } else if !self.is_scalar(&other) {
                    return self.select(bound, span);
                }
                self.unify(&other, &subject, span)?;
                subject
            }
            _ => return self.select(bound, span),
        };
        bound.output.iter().try_for_each(|expected| self.unify(&output, expected, span))?;
        Ok(Progress::Done)
    }

    /// Proves a bound by one that the function assumes, or else by an impl.
    fn select(&mut self, bound: &Bound, span: Span) -> Sure<Progress> {
        let assumed = self.assumptions(bound);
        if let Some(first) = assumed.iter().find(|each| each.output.is_some()).or(assumed.first()) {
            let is_ambiguous = assumed.iter().any(|other| other.arguments != first.arguments);
            if is_ambiguous {
                return Ok(Progress::Stuck);
            }
            let rigid = || Ty::new(Head::Associated(first.of), first.arguments.clone());
            let output = first.output.as_ref().map_or_else(rigid, |output| self.normalise(output, span));
            for (found, expected) in first.arguments.iter().zip(&bound.arguments).skip(1) {
                let found = self.normalise(found, span);
                self.unify(&found, expected, span)?;
            }
            bound.output.iter().try_for_each(|expected| self.unify(&output, expected, span))?;
            return Ok(Progress::Done);
        }
        match self.candidates(bound)[..] {
            [block] => self.apply(block, bound, span).map(|_| Progress::Done),
            // The library leaves out the bounds that tell nothing. Lowering finds their impls, or declines.
            [] if bound.output.is_none() && self.context.scope == ScopeId::LIBRARY => Ok(Progress::Done),
            [] => self.no_impl(bound, span),
            _ => Ok(Progress::Stuck),
        }
    }

    fn assumptions(&mut self, bound: &Bound) -> Vec<Bound> {
        let (context, subject) = (self.context.clone(), self.table.deep(&bound.arguments[0]));
        let is_call = |of| is_call_trait(self.types.builtin(of));
        let same_trait = |each: &&Bound| each.of == bound.of || is_call(each.of) && is_call(bound.of);
        let mut found: Vec<Bound> =
            context.bounds.iter().filter(same_trait).filter(|each| each.arguments[0] == subject).cloned().collect();
        if found.len() > 1 {
            found.retain(|each| self.tentatively(|this| this.table.unify_all(&each.arguments, &bound.arguments)));
        }
        found
    }

    pub fn tentatively(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let mark = self.table.mark();
        let outcome = test(self);
        self.table.undo(mark);
        outcome
    }

    fn candidates(&mut self, bound: &Bound) -> Vec<ImplId> {
        let blocks = self.types.impls.get(&bound.of).into_iter().flatten().copied();
        let subject = self.table.shallow(&bound.arguments[0]).head();
        let may_apply = |&block: &ImplId| {
            let Ok(header) = self.types.header(block) else { return false };
            let head = header.self_type.head();
            (head == subject || matches!(head, Head::Parameter(_)) || matches!(subject, Head::Variable(_)))
                && self.tentatively(|this| {
                    let arguments = this.table.fresh_list(header.context.parameters.len());
                    let implemented = header.context.implemented[0].map(|ty| ty.substitute(&arguments));
                    this.table.unify_all(&implemented.arguments, &bound.arguments) && this.may_cover(block, &arguments)
                })
        };
        blocks.filter(may_apply).collect()
    }

    /// Whether the bounds of an impl may hold. Only a blanket impl needs them to tell it from others.
    pub fn may_cover(&mut self, block: ImplId, arguments: &[Ty]) -> bool {
        self.types.header(block).is_ok_and(|header| {
            let is_blanket = matches!(header.self_type.without_references().head(), Head::Parameter(_));
            let mut bounds = header.context.bounds.iter().filter(|_| is_blanket);
            bounds.all(|bound| self.may_hold(&bound.map(|ty| ty.substitute(arguments))))
        })
    }

    pub fn may_hold(&mut self, bound: &Bound) -> bool {
        let subject = self.table.shallow(&bound.arguments[0]);
        let kind = self.table.kind(&subject);
        let is_float = matches!(subject.head(), Head::Scalar(Type::Float(_))) || kind == Some(Kind::Float);
        let is_integer = matches!(subject.head(), Head::Scalar(Type::Int(_))) || kind == Some(Kind::Integer);
        let holds = match self.types.builtin(bound.of) {
            _ if matches!(kind, Some(Kind::Any | Kind::Scalar)) => true,
            "Float" => is_float,
            "Integer" => is_integer,
            "Number" => is_float || is_integer,
            // Were a type's `Clone` out of sight, `(&value).clone()` must not come to copy the reference.
            "Clone" | "Copy" => !matches!(subject.head(), Head::Slice | Head::Mut),
            name if is_call_trait(name) => true,
            _ => self.table.step() && subject.depth() < 64 && !self.candidates(bound).is_empty(),
        };
        holds || !self.assumptions(bound).is_empty()
    }

    /// Gives the impl's arguments.
    fn apply(&mut self, block: ImplId, bound: &Bound, span: Span) -> Sure<Vec<Ty>> {
        let header = self.types.header(block)?;
        let arguments = self.table.fresh_list(header.context.parameters.len());
        for (found, expected) in header.context.implemented[0].arguments.iter().zip(&bound.arguments) {
            self.unify(&found.substitute(&arguments), expected, span)?;
        }
        self.require_all(&header.context.bounds, &arguments, span);
        if let (Some(found), Some(expected)) = (&header.associated, &bound.output) {
            let found = self.instantiate(found, &arguments, span);
            self.unify(&found, expected, span)?;
        }
        Ok(arguments)
    }
}
