//! Where the cells of a shared slice are. Sweeps are generic over that, so constants cost no copy and no shadow.

use alloc::borrow::Cow;

use super::arrays::{Borrowed, Nowhere, Sink, Source, Window};
use super::workspace::Floats;
use crate::scalar::{Mode, Real};

/// What a parallel loop must know of a root.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Heap,
    /// The heap, for cells that pass no derivative.
    Frozen,
    /// Constants that any thread can read where they lie.
    Outside,
}

pub trait Root<F: Real>: Copy + Sync {
    const ORIGIN: Origin;

    fn values<M: Mode>(self, floats: &Floats<F, M>) -> impl Source<F, M>;

    fn shadows<M: Mode>(self, floats: &Floats<F, M>) -> impl Sink<F, M>;

    /// The position in the heap of a cell with the same contents and, if it has one, the same shadow.
    fn own<M: Mode>(self, floats: &mut Floats<F, M>, position: usize) -> usize;

    /// The values of some cells, without their derivatives.
    fn plain<'r, M: Mode>(self, floats: &Floats<F, M>, start: usize, count: usize) -> Cow<'r, [F]>
    where
        Self: 'r;
}

#[derive(Clone, Copy)]
pub struct Heap;

impl<F: Real> Root<F> for Heap {
    const ORIGIN: Origin = Origin::Heap;

    #[inline(always)]
    fn values<M: Mode>(self, floats: &Floats<F, M>) -> impl Source<F, M> {
        floats.values()
    }

    #[inline(always)]
    fn shadows<M: Mode>(self, floats: &Floats<F, M>) -> impl Sink<F, M> {
        floats.shadows()
    }

    #[inline(always)]
    fn own<M: Mode>(self, _: &mut Floats<F, M>, position: usize) -> usize {
        position
    }

    fn plain<'r, M: Mode>(self, floats: &Floats<F, M>, start: usize, count: usize) -> Cow<'r, [F]> {
        floats.values().window(start, count).iter().map(|cell| cell.get().value).collect()
    }
}

impl<F: Real> Root<F> for Borrowed<'_, F> {
    const ORIGIN: Origin = Origin::Outside;

    #[inline(always)]
    fn values<M: Mode>(self, _: &Floats<F, M>) -> impl Source<F, M> {
        self
    }

    #[inline(always)]
    fn shadows<M: Mode>(self, _: &Floats<F, M>) -> impl Sink<F, M> {
        Nowhere
    }

    fn own<M: Mode>(self, floats: &mut Floats<F, M>, position: usize) -> usize {
        floats.copy_of(self.0).wrapping_add(position)
    }

    fn plain<'r, M: Mode>(self, _: &Floats<F, M>, start: usize, count: usize) -> Cow<'r, [F]>
    where
        Self: 'r,
    {
        Cow::Borrowed(self.0.window(start, count))
    }
}

/// The root of a `#[no_derivative]` slice that a parallel loop is given. Only the loop's pieces read through it, and
/// their copies of the cells are constants whose shadows go nowhere.
#[derive(Clone, Copy)]
pub struct Frozen<R>(pub R);

impl<F: Real, R: Root<F>> Root<F> for Frozen<R> {
    const ORIGIN: Origin = if matches!(R::ORIGIN, Origin::Outside) { Origin::Outside } else { Origin::Frozen };

    #[inline(always)]
    fn values<M: Mode>(self, floats: &Floats<F, M>) -> impl Source<F, M> {
        self.0.values(floats)
    }

    #[inline(always)]
    fn shadows<M: Mode>(self, _: &Floats<F, M>) -> impl Sink<F, M> {
        Nowhere
    }

    fn own<M: Mode>(self, floats: &mut Floats<F, M>, position: usize) -> usize {
        self.0.own(floats, position)
    }

    fn plain<'r, M: Mode>(self, floats: &Floats<F, M>, start: usize, count: usize) -> Cow<'r, [F]>
    where
        Self: 'r,
    {
        self.0.plain(floats, start, count)
    }
}
