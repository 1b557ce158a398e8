//! Patterns, and the statements and expressions that have them.

use std::rc::Rc;

use proc_macro2::Span;

use super::flow::{Flow, Halt, Target};
use super::place::{Declaration, Place, tag_of};
use super::scalars::Leaf;
use super::slots::Origin;
use super::{Binding, Layout, Lowering};
use crate::ir::{Binary, Comparison};
use crate::types::tree::{Arm, Condition, Expr, LocalId, Pattern};

fn as_variable(pattern: &Pattern) -> Option<LocalId> {
    match pattern {
        Pattern::Bind(local, None, inner) if matches!(**inner, Pattern::Wild) => Some(*local),
        _ => None,
    }
}

impl Lowering<'_, '_> {
    fn define(&mut self, id: LocalId, value: Option<Vec<Leaf>>, span: Span) -> Flow<()> {
        let instance = self.frame().instance.clone();
        let local = &instance.body.locals[id.0];
        let name = Some(local.name.as_str()).filter(|name| instance.is_written && !name.is_empty());
        let layout = self.layout(local.ty, span)?;
        let variable = self.declare(
            Declaration { origin: self.origin(local.ty), name, is_mutable: local.is_mutable },
            &layout,
            value,
        )?;
        self.frame_mut().locals.insert(id, Binding::Variable(variable));
        Ok(())
    }

    pub(super) fn bind_value(
        &mut self,
        pattern: &Pattern,
        value: Vec<Leaf>,
        layout: &Rc<Layout>,
        origin: Origin,
        span: Span,
    ) -> Flow<()> {
        if let Some(local) = as_variable(pattern) {
            return self.define(local, Some(value), span);
        }
        let place = self.temporary(origin, layout, value, pattern.borrows_mutably())?;
        self.bind(pattern, &place, span)
    }

    pub(super) fn declaration(
        &mut self,
        pattern: &Pattern,
        value: Option<&Expr>,
        otherwise: Option<&Expr>,
        span: Span,
    ) -> Flow {
        match (value, as_variable(pattern)) {
            (Some(value), Some(local)) => self.value(value).and_then(|value| self.define(local, Some(value), span))?,
            (Some(value), None) => {
                let place = self.place(value, pattern.borrows_mutably())?;
                if let Some(otherwise) = otherwise {
                    let matches = self.test(pattern, &place)?;
                    self.branch(matches, |_| Ok(Vec::new()), |this| this.value(otherwise))?;
                }
                self.bind(pattern, &place, span)?;
            }
            (None, Some(local)) => self.define(local, None, span)?,
            (None, None) => pattern
                .children()
                .into_iter()
                .try_for_each(|part| self.declaration(part, None, None, span).map(drop))?,
        }
        Ok(Vec::new())
    }

    fn bind(&mut self, pattern: &Pattern, place: &Place, span: Span) -> Flow<()> {
        if let Pattern::Bind(local, by_reference, _) = pattern {
            let node = self.frame().instance.body.locals[local.0].ty;
            let value = match by_reference {
                Some(is_mutable) => self.borrow(place, *is_mutable, self.origin(node), span)?,
                None => self.read(place, span)?,
            };
            self.define(*local, Some(value), span)?;
        }
        self.parts(pattern, place, Pattern::binds)
            .into_iter()
            .try_for_each(|(pattern, place)| self.bind(pattern, &place, span))
    }

    /// The patterns inside one that matter, each with its place. The outer pattern must be known to fit.
    fn parts<'p>(
        &mut self,
        pattern: &'p Pattern,
        place: &Place,
        matters: fn(&Pattern) -> bool,
    ) -> Vec<(&'p Pattern, Place)> {
        match pattern {
            Pattern::Bind(_, _, inner) if matters(inner) => vec![(inner, place.clone())],
            Pattern::Deref(inner) if matters(inner) => vec![(inner, self.inside(place))],
            Pattern::Fields { variant, fields } => {
                let fields = fields.iter().filter(|(_, field)| matters(field));
                fields.map(|(position, field)| (field, self.part(place, *variant, *position))).collect()
            }
            Pattern::Sequence { before, rest, after } => {
                let slice = if place.length.is_some() { place.clone() } else { self.inside(place) };
                let (length, mut parts) = (slice.length.unwrap_or(Leaf::usize(0)), Vec::new());
                for (index, part) in before.iter().enumerate().filter(|(_, part)| matters(part)) {
                    parts.push((part, self.element(&slice, Leaf::usize(index))));
                }
                if let Some(rest) = rest.as_deref().filter(|rest| matters(rest)) {
                    let first = self.element(&slice, Leaf::usize(before.len()));
                    let count = self.wrapping(Binary::Sub, length, Leaf::usize(before.len() + after.len()));
                    let remainder = match count.integer().filter(|_| place.length.is_none()) {
                        Some(count) => first.viewed_as(&Rc::new(Layout::array(&slice.layout, count as usize)), None),
                        None => first.viewed_as(&slice.layout, Some(count)),
                    };
                    parts.push((rest, remainder));
                }
                for (index, part) in after.iter().enumerate().filter(|(_, part)| matters(part)) {
                    let index = self.wrapping(Binary::Sub, length, Leaf::usize(after.len() - index));
                    parts.push((part, self.element(&slice, index)));
                }
                parts
            }
            _ => Vec::new(),
        }
    }

    fn test(&mut self, pattern: &Pattern, place: &Place) -> Flow<Leaf> {
        let fits = match pattern {
            Pattern::Fields { variant, .. } if let Some(ty) = place.layout.tag() => {
                let tag = self.load(place, &[ty])[0];
                self.compare(Comparison::Eq, tag, tag_of(*variant, ty))
            }
            Pattern::Sequence { before, rest, after } if let Some(length) = place.length => {
                let comparison = if rest.is_some() { Comparison::Ge } else { Comparison::Eq };
                self.compare(comparison, length, Leaf::usize(before.len() + after.len()))
            }
            Pattern::Compare(ends) => ends.iter().try_fold(Leaf::TRUE, |all, (comparison, end)| {
                let (value, end) = (self.load(place, &place.layout.scalars)[0], self.scalar(end)?);
                let holds = self.compare(*comparison, value, end);
                Flow::Ok(self.binary(Binary::And, all, holds))
            })?,
            Pattern::Either(cases) => {
                return cases.iter().try_fold(Leaf::FALSE, |any, case| {
                    self.test(case, place).map(|fits| self.binary(Binary::Or, any, fits))
                });
            }
            _ => Leaf::TRUE,
        };
        let may_fail = |pattern: &Pattern| {
            pattern.any(&|part| !matches!(part, Pattern::Wild | Pattern::Bind(..) | Pattern::Deref(_)))
        };
        self.both(fits, |this| {
            let parts = this.parts(pattern, place, may_fail);
            parts.into_iter().try_fold(Leaf::TRUE, |all, (part, place)| this.both(all, |this| this.test(part, &place)))
        })
    }

    fn on_condition(
        &mut self,
        condition: &Condition,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let Some(pattern) = &condition.pattern else {
            return self.scalar(&condition.value).and_then(|holds| self.branch(holds, then, otherwise));
        };
        let place = self.place(&condition.value, pattern.borrows_mutably())?;
        let matches = self.test(pattern, &place)?;
        self.branch(
            matches,
            |this| this.bind(pattern, &place, condition.value.span).and_then(|()| then(this)),
            otherwise,
        )
    }

    /// Leaves for `target` with `value` if all the conditions hold, and otherwise goes on.
    fn exit_if(&mut self, conditions: &[Condition], target: Target, value: &Expr) -> Flow {
        match conditions {
            [] => self.value(value).and_then(|value| self.exit(target, value)),
            [first, others @ ..] => {
                self.on_condition(first, |this| this.exit_if(others, target, value), |_| Ok(Vec::new()))
            }
        }
    }

    pub(super) fn conditional(&mut self, conditions: &[Condition], then: &Expr, otherwise: &Expr, expr: &Expr) -> Flow {
        match conditions {
            [only] => self.on_condition(only, |this| this.value(then), |this| this.value(otherwise)),
            _ if conditions.iter().all(|condition| condition.pattern.is_none()) => {
                let holds = conditions
                    .iter()
                    .try_fold(Leaf::TRUE, |all, each| self.both(all, |this| this.scalar(&each.value)))?;
                self.branch(holds, |this| this.value(then), |this| this.value(otherwise))
            }
            _ => {
                let layout = self.layout(expr.ty, expr.span)?;
                self.with_target(&layout.scalars, |this, target| {
                    this.exit_if(conditions, target, then).and_then(|_| this.value(otherwise))
                })
            }
        }
    }

    pub(super) fn choice(&mut self, value: &Expr, arms: &[Arm], expr: &Expr) -> Flow {
        let cases: Vec<(&Pattern, &Arm)> =
            arms.iter().flat_map(|arm| arm.alternatives.iter().map(move |pattern| (pattern, arm))).collect();
        let place = self.place(value, cases.iter().any(|(pattern, _)| pattern.borrows_mutably()))?;
        let (layout, span) = (self.layout(expr.ty, expr.span)?, expr.span);
        // Rustc has checked that the arms cover every value, so the last one without a guard needs no test.
        let Some(last) = cases.iter().rposition(|(_, arm)| arm.guard.is_empty()) else { return Err(Halt::Diverged) };
        self.with_target(&layout.scalars, |this, target| {
            this.in_sequence(&cases[..last], |this, (pattern, arm)| {
                let matches = this.test(pattern, &place)?;
                let taken = |this: &mut Self| {
                    this.bind(pattern, &place, span).and_then(|()| this.exit_if(&arm.guard, target, &arm.value))
                };
                this.branch(matches, taken, |_| Ok(Vec::new()))
            })?;
            this.bind(cases[last].0, &place, span)?;
            this.value(&cases[last].1.value)
        })
    }
}
