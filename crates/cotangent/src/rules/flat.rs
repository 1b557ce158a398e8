//! Takes a twin apart into a plain value and its numbers, and puts it together again.
//!
//! A value that is reached twice counts at each of its places, so a rule need not know what its arguments share.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};
use core::slice;

use crate::scalar::{Mode, Num, Plain, Real, constant, convert};
use crate::tangent::{Cotangents, Differentiable, Lifter, Lower, Memo, Visitor};

/// The numbers of some values, in order.
pub struct Flat<M>(Vec<Num<f64, M>>);

impl<M: Mode> Flat<M> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Appends the numbers of a twin, and gives its plain value.
    pub fn take<T: Lower<M> + ?Sized>(&mut self, twin: &T) -> T::Plain {
        twin.lower(self)
    }

    pub(crate) fn push_constants(&mut self, plain: &impl Differentiable) {
        struct Collect<'a, M>(&'a mut Flat<M>, Memo);
        impl<M: Mode> Lifter<Plain> for Collect<'_, M> {
            const ACTIVE: bool = true;

            fn lift<F: Real>(&mut self, value: F) -> Num<F, Plain> {
                self.0.push(constant(value.widen()));
                constant(value)
            }

            fn memo(&mut self) -> &mut Memo {
                forgetful(&mut self.1)
            }
        }
        plain.__twin(&mut Collect(self, Memo::new()));
    }
}

fn forgetful(memo: &mut Memo) -> &mut Memo {
    memo.clear();
    memo
}

impl<M> Deref for Flat<M> {
    type Target = Vec<Num<f64, M>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<M> DerefMut for Flat<M> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<M> FromIterator<Num<f64, M>> for Flat<M> {
    fn from_iter<I: IntoIterator<Item = Num<f64, M>>>(numbers: I) -> Self {
        Self(Vec::from_iter(numbers))
    }
}

impl<M: Mode> Visitor<M> for Flat<M> {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.0.push(convert(number));
    }
}

/// Hands out numbers in order.
pub struct Refill<'a, M> {
    rest: slice::Iter<'a, Num<f64, M>>,
    memo: Memo,
}

impl<'a, M: Mode> Refill<'a, M> {
    pub fn new(numbers: &'a [Num<f64, M>]) -> Self {
        Self { rest: numbers.iter(), memo: Memo::new() }
    }

    /// The twin of `plain`, with the next numbers for its floats.
    pub fn twin<T: Differentiable>(&mut self, plain: &T) -> T::Twin<M> {
        plain.__twin(self)
    }

    #[inline]
    pub(crate) fn number<F: Real>(&mut self) -> Num<F, M> {
        convert(*self.rest.next().expect("there is a number for each float"))
    }
}

impl<M: Mode> Lifter<M> for Refill<'_, M> {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, _: F) -> Num<F, M> {
        self.number()
    }

    fn memo(&mut self) -> &mut Memo {
        forgetful(&mut self.memo)
    }
}

impl<M: Mode> Cotangents for Refill<'_, M> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        self.number().value
    }
}
