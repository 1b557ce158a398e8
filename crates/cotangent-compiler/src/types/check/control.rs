//! Blocks, branches, loops and exits.

use proc_macro2::Span;
use syn::Stmt;
use syn::spanned::Spanned;

use super::{Checker, same_hygiene};
use crate::types::Ty;
use crate::types::tree::{Arm, Closure, ClosureKind, Condition, Expr, Kind, Label, LocalId, Pattern};
use crate::unit::{Sure, decline, unsupported};

/// What a `break`, a `continue` or a `return` can leave.
pub(super) struct Target {
    role: Role,
    name: Option<syn::Lifetime>,
    label: Label,
    ty: Ty,
    is_used: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Function,
    Block,
    Loop,
    Iteration,
}

impl Checker<'_> {
    pub(super) fn control(&mut self, written: &syn::Expr, expected: Option<&Ty>) -> Sure<Expr> {
        use syn::Expr as E;
        match written {
            E::Block(syn::ExprBlock { label: None, block, .. }) => self.block(block, expected),
            E::Block(syn::ExprBlock { label, block, .. }) => {
                let ty = self.result_type(expected);
                self.target(Role::Block, label.as_ref(), &ty, block.brace_token.span.join(), |this| {
                    this.block(block, Some(&ty))
                })
            }
            E::If(branch) => self.branch(branch, expected),
            E::Match(choice) => self.choice(choice, expected),
            E::Loop(forever) => self.forever(forever, expected),
            E::While(looped) => self.while_loop(looped),
            E::ForLoop(looped) => self.for_loop(looped),
            E::Break(exit) => self.exit(Role::Loop, exit.label.as_ref(), exit.expr.as_deref(), exit.break_token.span),
            E::Continue(exit) => self.exit(Role::Iteration, exit.label.as_ref(), None, exit.continue_token.span),
            E::Return(exit) => self.exit(Role::Function, None, exit.expr.as_deref(), exit.return_token.span),
            E::Try(attempt) => self.attempt(attempt),
            E::Unsafe(block) => unsupported(&block.unsafe_token, "an `unsafe` block"),
            _ => unsupported(written, "this kind of expression"),
        }
    }

    fn result_type(&mut self, expected: Option<&Ty>) -> Ty {
        expected.cloned().unwrap_or_else(|| self.fresh())
    }

    pub(super) fn block(&mut self, block: &syn::Block, expected: Option<&Ty>) -> Sure<Expr> {
        let (outer, span) = (self.scope, block.brace_token.span.join());
        self.scope = self.unit.scope_of(block).unwrap_or(outer);
        let checked = self.scoped(|this| {
            let mut statements = Vec::new();
            for (position, statement) in block.stmts.iter().enumerate() {
                match statement {
                    Stmt::Expr(tail, None) if position + 1 == block.stmts.len() => {
                        let tail = match expected {
                            Some(ty) => this.coerced(tail, ty)?,
                            None => this.expr(tail, None)?,
                        };
                        let ty = this.type_of(&tail);
                        statements.push(tail);
                        return Ok(this.node(Kind::Block(statements), &ty, span));
                    }
                    Stmt::Expr(value, None) => statements.push(this.coerced(value, &Ty::unit())?),
                    Stmt::Expr(value, Some(_)) => statements.push(this.expr(value, None)?),
                    Stmt::Local(local) => statements.push(this.declaration(local)?),
                    Stmt::Item(_) => {}
                    Stmt::Macro(call) => return unsupported(call, "this macro"),
                }
            }
            let ty = if statements.iter().any(|each| this.diverges(each)) { Ty::never() } else { Ty::unit() };
            statements.push(this.unit_value(span));
            Ok(this.node(Kind::Block(statements), &ty, span))
        });
        self.scope = outer;
        checked
    }

    fn declaration(&mut self, local: &syn::Local) -> Sure<Expr> {
        let span = local.let_token.span;
        let (pattern, declared) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(self.written(&typed.ty, span)?)),
            pattern => (pattern, None),
        };
        let value = local.init.as_ref().map(|init| match &declared {
            Some(ty) => self.coerced(&init.expr, ty),
            None => self.expr(&init.expr, None),
        });
        let value = value.transpose()?;
        let otherwise =
            local.init.as_ref().and_then(|init| init.diverge.as_ref()).map(|(_, block)| self.expr(block, None));
        let otherwise = otherwise.transpose()?.map(Box::new);
        let ty = declared.or_else(|| value.as_ref().map(|value| self.type_of(value))).unwrap_or_else(|| self.fresh());
        let pattern = if otherwise.is_some() { self.refutable(pattern, &ty)? } else { self.pattern(pattern, &ty)? };
        Ok(self.node(Kind::Let(Box::new(pattern), value.map(Box::new), otherwise), &Ty::unit(), span))
    }

    /// Splits a condition at its `&&`s. The variables of its `let`s stay declared.
    fn conditions(&mut self, written: &syn::Expr) -> Sure<Vec<Condition>> {
        Ok(match written {
            syn::Expr::Binary(both) if matches!(both.op, syn::BinOp::And(_)) => {
                let mut conditions = self.conditions(&both.left)?;
                conditions.extend(self.conditions(&both.right)?);
                conditions
            }
            syn::Expr::Let(matching) => {
                let value = self.expr(&matching.expr, None)?;
                vec![Condition { pattern: Some(self.refutable(&matching.pat, &self.type_of(&value))?), value }]
            }
            _ => vec![Condition { pattern: None, value: self.coerced(written, &Ty::bool())? }],
        })
    }

    pub(super) fn if_else(&mut self, condition: Expr, then: Expr, otherwise: Expr, ty: &Ty) -> Expr {
        let span = condition.span;
        self.node(
            Kind::If(vec![Condition { pattern: None, value: condition }], Box::new(then), Box::new(otherwise)),
            ty,
            span,
        )
    }

    pub(super) fn short_circuit(&mut self, binary: &syn::ExprBinary, whole: &syn::Expr) -> Sure<Expr> {
        let is_or = match binary.op {
            syn::BinOp::Or(_) => true,
            syn::BinOp::And(_) => false,
            _ => return unsupported(whole, "this operator"),
        };
        let (left, right) = (self.coerced(&binary.left, &Ty::bool())?, self.coerced(&binary.right, &Ty::bool())?);
        let decided = self.node(Kind::Bool(is_or), &Ty::bool(), left.span);
        let (then, otherwise) = if is_or { (decided, right) } else { (right, decided) };
        Ok(self.if_else(left, then, otherwise, &Ty::bool()))
    }

    fn branch(&mut self, branch: &syn::ExprIf, expected: Option<&Ty>) -> Sure<Expr> {
        let span = branch.if_token.span;
        let ty = if branch.else_branch.is_some() { self.result_type(expected) } else { Ty::unit() };
        let (conditions, then) =
            self.scoped(|this| Ok((this.conditions(&branch.cond)?, this.block(&branch.then_branch, Some(&ty))?)))?;
        let then = self.coerce(then, &ty)?;
        let otherwise = match &branch.else_branch {
            Some((_, otherwise)) => self.coerced(otherwise, &ty)?,
            None => self.unit_value(span),
        };
        let ty = if self.diverges(&then) && self.diverges(&otherwise) { Ty::never() } else { ty };
        Ok(self.node(Kind::If(conditions, Box::new(then), Box::new(otherwise)), &ty, span))
    }

    fn choice(&mut self, choice: &syn::ExprMatch, expected: Option<&Ty>) -> Sure<Expr> {
        let (value, ty) = (self.expr(&choice.expr, None)?, self.result_type(expected));
        let matched = self.type_of(&value);
        let arms =
            choice.arms.iter().map(|arm| self.scoped(|this| this.arm(arm, &matched, &ty))).collect::<Sure<Vec<_>>>()?;
        let ty = if arms.iter().all(|arm| self.diverges(&arm.value)) { Ty::never() } else { ty };
        Ok(self.node(Kind::Match(Box::new(value), arms), &ty, choice.match_token.span))
    }

    fn arm(&mut self, arm: &syn::Arm, matched: &Ty, ty: &Ty) -> Sure<Arm> {
        let (pattern, guard) = match &arm.pat {
            syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
            pattern => (pattern, None),
        };
        let alternatives = self.alternatives(pattern, matched, guard.is_some())?;
        let guard = guard.map(|guard| self.conditions(guard)).transpose()?.unwrap_or_default();
        Ok(Arm { alternatives, guard, value: self.coerced(&arm.body, ty)? })
    }

    fn target(
        &mut self,
        role: Role,
        name: Option<&syn::Label>,
        ty: &Ty,
        span: Span,
        check: impl FnOnce(&mut Self) -> Sure<Expr>,
    ) -> Sure<Expr> {
        let label = self.label();
        self.targets.push(Target {
            role,
            name: name.map(|label| label.name.clone()),
            label,
            ty: ty.clone(),
            is_used: false,
        });
        let value = check(self)?;
        let value = self.coerce(value, ty)?;
        let is_used = self.targets.pop().is_some_and(|target| target.is_used);
        Ok(if is_used || role == Role::Function {
            self.node(Kind::Labelled(label, Box::new(value)), ty, span)
        } else {
            value
        })
    }

    /// The body of a function or a closure.
    pub(super) fn returning(&mut self, ty: &Ty, span: Span, check: impl FnOnce(&mut Self) -> Sure<Expr>) -> Sure<Expr> {
        self.target(Role::Function, None, ty, span, check)
    }

    fn find_target(&mut self, role: Role, name: Option<&syn::Lifetime>, span: Span) -> Sure<(Label, Ty)> {
        let is_meant = |target: &&mut Target| match name {
            Some(name) => {
                let can_leave = target.role == role || (target.role, role) == (Role::Block, Role::Loop);
                can_leave && target.name.as_ref().is_some_and(|own| own.ident == name.ident)
            }
            None => target.role == role,
        };
        let function = self.targets.iter().rposition(|target| target.role == Role::Function).unwrap_or(0);
        match self.targets[function..].iter_mut().rfind(is_meant) {
            Some(target) if name.zip(target.name.as_ref()).is_none_or(|(a, b)| same_hygiene(a.span(), b.span())) => {
                target.is_used = true;
                Ok((target.label, target.ty.clone()))
            }
            _ => decline(span, "it is not certain what this leaves"),
        }
    }

    fn exit(&mut self, role: Role, name: Option<&syn::Lifetime>, value: Option<&syn::Expr>, span: Span) -> Sure<Expr> {
        let (label, ty) = self.find_target(role, name, span)?;
        let value = match value {
            Some(value) => self.coerced(value, &ty)?,
            None => self.inference.unify(&Ty::unit(), &ty, span).map(|()| self.unit_value(span))?,
        };
        Ok(self.node(Kind::Exit(label, Box::new(value)), &Ty::never(), span))
    }

    fn iteration(&mut self, name: Option<&syn::Label>, body: &syn::Block) -> Sure<Expr> {
        let unit = Ty::unit();
        self.target(Role::Iteration, name, &unit, body.brace_token.span.join(), |this| this.block(body, Some(&unit)))
    }

    fn forever(&mut self, forever: &syn::ExprLoop, expected: Option<&Ty>) -> Sure<Expr> {
        let (name, span, ty) = (forever.label.as_ref(), forever.loop_token.span, self.result_type(expected));
        self.target(Role::Loop, name, &ty, span, |this| {
            let body = this.iteration(name, &forever.body)?;
            Ok(this.node(Kind::Loop(Box::new(body)), &Ty::never(), span))
        })
    }

    fn while_loop(&mut self, looped: &syn::ExprWhile) -> Sure<Expr> {
        let (name, span, unit) = (looped.label.as_ref(), looped.while_token.span, Ty::unit());
        self.target(Role::Loop, name, &unit, span, |this| {
            let leave = this.exit(Role::Loop, None, None, span)?;
            let body = this.target(Role::Iteration, name, &unit, span, |this| {
                let (conditions, body) =
                    this.scoped(|this| Ok((this.conditions(&looped.cond)?, this.block(&looped.body, Some(&unit))?)))?;
                Ok(this.node(Kind::If(conditions, Box::new(body), Box::new(leave)), &unit, span))
            })?;
            Ok(this.node(Kind::Loop(Box::new(body)), &Ty::never(), span))
        })
    }

    /// `for item in items { .. }` is `items.into_iter().for_each(|item| { .. })`, with a closure that can exit.
    fn for_loop(&mut self, looped: &syn::ExprForLoop) -> Sure<Expr> {
        let (name, span) = (looped.label.as_ref(), looped.for_token.span);
        let items = self.expr(&looped.expr, None)?;
        let items = self.library_call("into_iter", vec![items], span)?;
        let item = self.output_of("Iterator", vec![self.type_of(&items)], span)?;
        self.target(Role::Loop, name, &Ty::unit(), span, |this| {
            let (pattern, value) =
                this.scoped(|this| Ok((this.pattern(&looped.pat, &item)?, this.iteration(name, &looped.body)?)))?;
            let body = this.inline_closure(vec![(pattern, item)], value, &Ty::unit(), span);
            this.library_call("for_each", vec![items, body], span)
        })
    }

    pub(super) fn inline_closure(&mut self, inputs: Vec<(Pattern, Ty)>, value: Expr, output: &Ty, span: Span) -> Expr {
        let (parameters, inputs) = inputs.into_iter().unzip();
        let (kind, first_local) = (ClosureKind::Inline, LocalId(0));
        self.closure_node(
            Closure { parameters, value, kind, first_local, captures: Vec::new(), has_effects: true },
            inputs,
            output,
            span,
        )
    }

    fn attempt(&mut self, attempt: &syn::ExprTry) -> Sure<Expr> {
        let (value, span) = (self.expr(&attempt.expr, None)?, attempt.question_token.span());
        let (ty, (label, result)) =
            (self.known(&self.type_of(&value), span)?, self.find_target(Role::Function, None, span)?);
        let (success, failure) = match self.types.library_name(&ty) {
            Some("Option") => (1, 0),
            Some("Result") => (0, 1),
            _ => return decline(span, format!("`?` on `{}` is not supported", self.inference.describe(&ty))),
        };
        let mut arm = |variant: usize, payload: Option<&Ty>| {
            let local = payload.map(|ty| self.hidden("", ty, false, span));
            let fields = local.iter().map(|&local| (0, Pattern::Bind(local, None, Box::new(Pattern::Wild)))).collect();
            (vec![Pattern::Fields { variant, fields }], local.map(|local| self.local(local, span)))
        };
        let ((failed, error), (succeeded, payload)) =
            (arm(failure, ty.arguments().get(1)), arm(success, Some(ty.inner())));
        let returned = Ty::new(ty.head(), [&[self.fresh()], &ty.arguments()[1..]].concat());
        self.inference.unify(&returned, &result, span)?;
        let error = self.construct(&returned, failure, error.into_iter().collect(), span);
        let leave = self.node(Kind::Exit(label, Box::new(error)), &Ty::never(), span);
        let arms = [(failed, Some(leave)), (succeeded, payload)].into_iter();
        let arms = arms
            .filter_map(|(alternatives, value)| Some(Arm { alternatives, guard: Vec::new(), value: value? }))
            .collect();
        Ok(self.node(Kind::Match(Box::new(value), arms), ty.inner(), span))
    }
}
