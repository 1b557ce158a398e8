//! Declines a body that may replace a reference while a closure reads through it.
//!
//! `|| self.data[0]` borrows only what `self.data` points to, so `self.data` can be assigned to while the closure lives,
//! and the closure still reads the old slice. Lowering captures `self`, and would read the new one.

use super::tree::{Body, ClosureKind, Expr, Kind, LocalId, Pattern};
use super::{Head, Ty, Types};
use crate::unit::{ScopeId, Sure, decline};

pub(super) fn check(types: &Types, body: &Body) -> Sure<()> {
    let (mut loans, mut live) = (vec![Vec::new(); body.closures.len()], Vec::new());
    for (index, closure) in body.closures.iter().enumerate().filter(|(_, each)| each.kind == ClosureKind::Borrowing) {
        find_loans(body, &closure.value, &mut loans[index]);
        loans[index].retain(|&local| local < closure.first_local);
        let holds_it =
            |ty: &Ty| ty.has_closure() && ty.mentions(&|head| matches!(head, Head::Closure(_, at) if at == index));
        if !loans[index].is_empty() && body.locals.iter().any(|local| holds_it(&body.types[local.ty.0])) {
            live.push(index);
        }
    }
    Search { types, body, loans, live, inside: Vec::new() }.expr(&body.value)
}

/// The variable that a place is in or behind.
fn root(place: &Expr) -> Option<LocalId> {
    match &place.kind {
        Kind::Local(local) => Some(*local),
        Kind::Field(base, _) | Kind::Deref(base) => root(base),
        _ => None,
    }
}

/// Finds the variables that lead to a further reference which `expr` follows.
fn find_loans(body: &Body, expr: &Expr, found: &mut Vec<LocalId>) {
    let follows = |pattern: &Pattern| pattern.any(&|part| matches!(part, Pattern::Deref(_)));
    match &expr.kind {
        Kind::Deref(reference) if !matches!(reference.kind, Kind::Local(_)) => found.extend(root(reference)),
        Kind::Let(pattern, Some(value), _) if follows(pattern) => found.extend(root(value)),
        Kind::Match(value, arms) if arms.iter().flat_map(|arm| &arm.alternatives).any(follows) => {
            found.extend(root(value))
        }
        Kind::If(conditions, ..) => {
            let following = conditions.iter().filter(|condition| condition.pattern.as_ref().is_some_and(follows));
            found.extend(following.filter_map(|condition| root(&condition.value)));
        }
        _ => {}
    }
    expr.children(body).into_iter().for_each(|child| find_loans(body, child, found));
}

struct Search<'a> {
    types: &'a Types<'a>,
    body: &'a Body,
    /// Those of each closure.
    loans: Vec<Vec<LocalId>>,
    /// The closures that a variable holds, and then those in the operands that have been evaluated so far.
    live: Vec<usize>,
    /// The closures around this point, whose own writes Rust lets them see.
    inside: Vec<usize>,
}

impl Search<'_> {
    fn expr(&mut self, expr: &Expr) -> Sure<()> {
        let (children, outer) = (expr.children(self.body), self.live.len());
        let closure = if let Kind::Closure(index) = expr.kind { Some(index) } else { None };
        self.inside.extend(closure);
        children.iter().try_for_each(|child| self.expr(child))?;
        self.inside.pop_if(|_| closure.is_some());
        // A borrow is used once the operands beside it have been evaluated.
        for operation in children.into_iter().chain([expr]) {
            if let Kind::Assign(place, _) | Kind::Borrow { is_mutable: true, place } = &operation.kind {
                self.write(place)?;
            }
        }
        if !self.body.types[expr.ty.0].has_closure() {
            self.live.truncate(outer);
        }
        self.live.extend(closure.filter(|&index| !self.loans[index].is_empty()));
        Ok(())
    }

    fn write(&self, place: &Expr) -> Sure<()> {
        let may_hold_reference = |head| match head {
            Head::Adt(id) => self.types.unit[id].scope != ScopeId::LIBRARY,
            other => matches!(other, Head::Ref | Head::Mut),
        };
        if let Some(local) = root(place)
            && self.live.iter().any(|index| self.loans[*index].contains(&local) && !self.inside.contains(index))
            && self.body.types[place.ty.0].mentions(&may_hold_reference)
        {
            let name = &self.body.locals[local.0].name;
            return decline(
                place.span,
                format!("a reference in `{name}` may be replaced while a closure reads through it"),
            );
        }
        Ok(())
    }
}
