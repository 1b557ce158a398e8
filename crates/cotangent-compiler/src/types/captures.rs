//! Works out what each closure captures, and whether calling it can change anything.
//!
//! Rust captures parts of variables, and this whole ones. The other parts are never used, so that shows a difference
//! only in what [`repointing`](super::repointing) declines.

use std::collections::BTreeMap;

use super::tree::{Body, Capture, ClosureKind, Condition, Expr, Kind, LocalId, Pattern};
use super::{Head, Types};
use crate::unit::{Sure, decline};

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Move,
    Write,
    /// A write to what the variable points to.
    WriteThrough,
}

pub(super) fn analyse(types: &Types, body: &mut Body, is_written: bool) -> Sure<()> {
    for index in 0..body.closures.len() {
        let closure = &body.closures[index];
        if closure.kind == ClosureKind::Inline {
            continue;
        }
        let mut uses = Uses { types, body, outside: closure.first_local, found: BTreeMap::new() };
        uses.expr(&closure.value, Use::Move);
        let (mut captures, mut has_effects) = (Vec::new(), false);
        for (local, uses) in uses.found {
            let declared = &body.locals[local.0];
            let (is_changed, is_moved) = (declared.is_mutable && uses.contains(&Use::Write), uses.contains(&Use::Move));
            has_effects |= uses.iter().any(|&each| each != Use::Read);
            let capture = match closure.kind {
                ClosureKind::Moving => Capture::Owned,
                _ if is_changed && is_moved && is_written => {
                    return decline(
                        closure.value.span,
                        format!("a closure both changes and moves `{}`", declared.name),
                    );
                }
                _ if is_changed => Capture::Mutable,
                _ if is_moved => Capture::Owned,
                _ => Capture::Shared,
            };
            captures.push((local, capture));
        }
        (body.closures[index].captures, body.closures[index].has_effects) = (captures, has_effects);
    }
    Ok(())
}

struct Uses<'a> {
    types: &'a Types<'a>,
    body: &'a Body,
    outside: LocalId,
    found: BTreeMap<LocalId, Vec<Use>>,
}

impl Uses<'_> {
    fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr, Use::Move));
    }

    fn expr(&mut self, expr: &Expr, how: Use) {
        let how = if how == Use::Move && self.types.is_copy(&self.body.types[expr.ty.0]) { Use::Read } else { how };
        match &expr.kind {
            Kind::Local(local) if *local < self.outside => self.found.entry(*local).or_default().push(how),
            Kind::Field(base, _) | Kind::Elements(base) => self.expr(base, how),
            Kind::Deref(base) => self.expr(base, through(how)),
            Kind::Index(base, index) => {
                self.expr(base, how);
                self.expr(index, Use::Move);
            }
            Kind::Borrow { is_mutable, place } => self.expr(place, if *is_mutable { Use::Write } else { Use::Read }),
            Kind::Assign(place, value) | Kind::Update(_, place, value) => {
                self.expr(place, Use::Write);
                self.expr(value, Use::Move);
            }
            Kind::Call(callee, arguments) => {
                self.expr(callee, if self.is_writable(callee) { Use::Write } else { Use::Read });
                self.values(arguments);
            }
            Kind::Let(pattern, value, otherwise) => {
                value.iter().for_each(|value| self.matched(value, pattern, false));
                self.values(otherwise.as_deref());
            }
            Kind::If(conditions, then, otherwise) => {
                self.conditions(conditions);
                self.values([&**then, otherwise]);
            }
            Kind::Match(value, arms) => {
                self.expr(value, Use::Read);
                for arm in arms {
                    arm.alternatives
                        .iter()
                        .filter(|_| value.is_place())
                        .for_each(|pattern| self.matched(value, pattern, false));
                    self.conditions(&arm.guard);
                    self.expr(&arm.value, Use::Move);
                }
            }
            _ => self.values(expr.children(self.body)),
        }
    }

    /// A call changes a closure's state only where the closure could be assigned to.
    fn is_writable(&self, place: &Expr) -> bool {
        match &place.kind {
            Kind::Local(local) => self.body.locals[local.0].is_mutable,
            Kind::Deref(base) => self.body.types[base.ty.0].head() == Head::Mut,
            Kind::Field(base, _) | Kind::Elements(base) | Kind::Index(base, _) => self.is_writable(base),
            _ => false,
        }
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        for Condition { pattern, value } in conditions {
            self.matched(value, pattern.as_ref().unwrap_or(&Pattern::Wild), false);
        }
    }

    fn matched(&mut self, value: &Expr, pattern: &Pattern, is_through: bool) {
        let how = match pattern {
            _ if !value.is_place() => return self.expr(value, Use::Move),
            Pattern::Bind(_, Some(true), _) => Use::Write,
            Pattern::Bind(local, None, _) if !self.types.is_copy(&self.body.types[self.body.locals[local.0].ty.0]) => {
                Use::Move
            }
            _ => Use::Read,
        };
        self.expr(value, if is_through { through(how) } else { how });
        for child in pattern.children() {
            self.matched(value, child, is_through || matches!(pattern, Pattern::Deref(_)));
        }
    }
}

fn through(how: Use) -> Use {
    if matches!(how, Use::Write | Use::WriteThrough) { Use::WriteThrough } else { Use::Read }
}
