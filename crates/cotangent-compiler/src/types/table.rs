//! Type variables and unification.

use std::cell::Cell;

use super::{Head, Ty};
use crate::ir;

/// What an unknown type may turn out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Any,
    /// The type of a constant from outside the unit, of which the audit checks our guess.
    Scalar,
    Integer,
    Float,
}

#[derive(Default)]
pub(super) struct Table {
    variables: Vec<Entry>,
    /// What each change replaced.
    trail: Vec<(usize, Entry)>,
    steps: Cell<usize>,
}

#[derive(Clone)]
enum Entry {
    Unknown(Kind),
    Known(Ty),
}

impl Table {
    pub fn fresh(&mut self, kind: Kind) -> Ty {
        self.variables.push(Entry::Unknown(kind));
        Ty::new(Head::Variable(self.variables.len() - 1), [])
    }

    pub fn fresh_list(&mut self, count: usize) -> Vec<Ty> {
        (0..count).map(|_| self.fresh(Kind::Any)).collect()
    }

    /// Counts a step of work. Types can double in size with each statement, so every walk over them stops at a limit.
    pub fn step(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > 10_000_000
    }

    /// `ty`, with what is known of its head.
    pub fn shallow(&self, ty: &Ty) -> Ty {
        let mut ty = ty;
        while let Head::Variable(index) = ty.head()
            && let Entry::Known(known) = &self.variables[index]
        {
            ty = known;
        }
        ty.clone()
    }

    pub fn deep(&self, ty: &Ty) -> Ty {
        ty.map(&mut |part| match part.head() {
            Head::Variable(index) if self.step() => match &self.variables[index] {
                Entry::Known(known) => self.deep(known),
                Entry::Unknown(_) => part,
            },
            _ => part,
        })
    }

    pub fn without_references(&self, ty: &Ty) -> Ty {
        let ty = self.shallow(ty);
        if ty.is_reference() { self.without_references(ty.inner()) } else { ty }
    }

    /// The kind of `ty`, if its head is unknown.
    pub fn kind(&self, ty: &Ty) -> Option<Kind> {
        let Head::Variable(index) = self.shallow(ty).head() else { return None };
        if let Entry::Unknown(kind) = self.variables[index] { Some(kind) } else { None }
    }

    /// Gives each variable of this kind that is still unknown its default.
    pub fn fall_back(&mut self, kind: Kind, default: ir::Type) {
        for entry in &mut self.variables {
            if matches!(entry, Entry::Unknown(unknown) if *unknown == kind) {
                *entry = Entry::Known(Ty::scalar(default));
            }
        }
    }

    pub fn mark(&self) -> (usize, usize) {
        (self.variables.len(), self.trail.len())
    }

    pub fn undo(&mut self, (variables, trail): (usize, usize)) {
        for (index, entry) in self.trail.drain(trail..).rev() {
            self.variables[index] = entry;
        }
        self.variables.truncate(variables);
    }

    /// Makes two types the same, or else changes nothing.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        self.unify_all(std::slice::from_ref(a), std::slice::from_ref(b))
    }

    pub fn unify_all(&mut self, a: &[Ty], b: &[Ty]) -> bool {
        let mark = self.mark();
        let is_unified = self.equate_all(a, b);
        if !is_unified {
            self.undo(mark);
        }
        is_unified
    }

    fn equate_all(&mut self, a: &[Ty], b: &[Ty]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.equate(a, b))
    }

    fn equate(&mut self, a: &Ty, b: &Ty) -> bool {
        let (a, b) = (self.shallow(a), self.shallow(b));
        match (a.head(), b.head()) {
            _ if a == b => true,
            // The younger points to the older, which keeps the chains of a long function short.
            (Head::Variable(old), Head::Variable(young)) if old < young => self.assign(young, &a),
            (Head::Variable(index), _) => self.assign(index, &b),
            (_, Head::Variable(index)) => self.assign(index, &a),
            (first, second) => first == second && self.step() && self.equate_all(a.arguments(), b.arguments()),
        }
    }

    fn assign(&mut self, index: usize, ty: &Ty) -> bool {
        let Entry::Unknown(kind) = self.variables[index] else { return false };
        let fits = match (kind, ty.head(), self.kind(ty)) {
            (_, Head::Variable(other), Some(other_kind)) => match (kind, other_kind) {
                (Kind::Integer, Kind::Float) | (Kind::Float, Kind::Integer) => false,
                (_, Kind::Any) | (Kind::Integer | Kind::Float, Kind::Scalar) => {
                    self.set(other, Entry::Unknown(kind));
                    true
                }
                _ => true,
            },
            (Kind::Any, ..) => self.is_free_of(index, ty, 0),
            (Kind::Scalar, Head::Scalar(_), _)
            | (Kind::Integer, Head::Scalar(ir::Type::Int(_)), _)
            | (Kind::Float, Head::Scalar(ir::Type::Float(_)), _) => true,
            _ => false,
        };
        if fits {
            self.set(index, Entry::Known(ty.clone()));
        }
        fits
    }

    /// Also refuses types of a size that no numeric code has.
    fn is_free_of(&self, index: usize, ty: &Ty, depth: usize) -> bool {
        let ty = self.shallow(ty);
        let is_part_free = |part| self.is_free_of(index, part, depth + 1);
        ty.head() != Head::Variable(index) && depth < 64 && self.step() && ty.arguments().iter().all(is_part_free)
    }

    fn set(&mut self, index: usize, entry: Entry) {
        self.trail.push((index, std::mem::replace(&mut self.variables[index], entry)));
    }
}
