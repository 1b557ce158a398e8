//! Forward mode, in all lanes at once.

use alloc::vec::Vec;
use core::borrow::Borrow;

use super::shadow::{Returned, Shadow, numbers, places, store};
use crate::general::{Assign, Held, Owned, Parts, Shared, Unique};
use crate::scalar::{Fwd, Mode, Num, Real, constant, convert};
use crate::tangent::{Differentiable, Lifter, Lower, Memo};

/// Gives each float of an argument its tangents.
pub struct Lanes<'a, M, const WIDTH: usize> {
    shadows: [&'a Shadow<M>; WIDTH],
    count: usize,
    memo: Memo,
}

impl<'a, M, const WIDTH: usize> Lanes<'a, M, WIDTH> {
    pub fn new(shadows: [&'a Shadow<M>; WIDTH]) -> Self {
        Lanes { shadows, count: 0, memo: Memo::new() }
    }
}

impl<M: Mode, const WIDTH: usize> Lifter<Fwd<M, WIDTH>> for Lanes<'_, M, WIDTH> {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, Fwd<M, WIDTH>> {
        self.count += 1;
        Fwd::dual(constant(value), self.shadows.map(|shadow| convert(shadow.numbers[shadow.places[self.count - 1]])))
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

/// A twin's plain value, and its tangents in one lane. A wide pass leaves zeros of either sign, which come out positive.
fn split<T: Lower<Fwd<M, WIDTH>>, M: Mode, const WIDTH: usize>(twin: &T, lane: usize) -> (T::Plain, Vec<Num<f64, M>>) {
    let (plain, parts) = Parts::split(twin, |part| part, &mut Memo::new());
    (plain, parts.floats.map(|part| part.tangents[lane] + 0.0).collect())
}

pub fn tangent<T: Differentiable, M: Mode, const WIDTH: usize>(
    output: &impl Lower<Fwd<M, WIDTH>, Plain = T>,
    lane: usize,
) -> Returned<T, M> {
    let (shape, tangents) = split(output, lane);
    Returned::new(shape, &tangents)
}

impl<T: Differentiable + ?Sized> Unique<'_, T> {
    /// Gives this shadow the tangents of what the function left in its argument, and its shape if that has changed.
    pub fn take_tangents<M: Mode, const WIDTH: usize, P: Borrow<T>>(
        &mut self,
        parts: &mut Parts<M>,
        shadow: Shadow<M>,
        (initial, held): (&T, &Held<T, Fwd<M, WIDTH>>),
        lane: usize,
    ) where
        T: Assign<P>,
        T::Twin<Fwd<M, WIDTH>>: Lower<Fwd<M, WIDTH>, Plain = P>,
    {
        let (last, mut tangents) = split(held.twin(), lane);
        if places("", initial, last.borrow()).is_ok() && places("", last.borrow(), initial).is_ok() {
            // Another lane may have written its block since `shadow` was read.
            let mut all = numbers(self.0, parts);
            shadow.places.iter().zip(tangents).for_each(|(&place, tangent)| all[place] = tangent);
            tangents = all;
        } else {
            self.0.assign(last);
        }
        *parts = store(self.0, &tangents);
    }
}

/// Only a `&mut` shadow has anything to take. See Note [Probes].
pub trait Unchanged {
    #[inline(always)]
    fn take_tangents<M, A>(&mut self, _: &mut Parts<M>, _: Shadow<M>, _: A, _: usize) {}
}

impl<T> Unchanged for Owned<T> {}
impl<T: ?Sized> Unchanged for Shared<'_, T> {}
