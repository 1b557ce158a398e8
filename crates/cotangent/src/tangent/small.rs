//! The containers of a derivative call's steps.
//!
//! Note [Small calls]: on a few floats, these allocate nothing, and once the steps are inlined the optimiser keeps their
//! items in registers. It can do so only while no function that stays a call is given their address. So what is rare lies
//! behind a box, and only that box is passed on, even to be dropped.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::any::Any;
use core::array;

/// Visits each index below `N`, with no loop up to 24.
#[inline(always)]
pub(crate) fn unrolled<const N: usize>(mut visit: impl FnMut(usize)) {
    macro_rules! unrolled {
        ($($index:literal)*) => {$(
            if const { $index < N } {
                visit($index);
            }
        )*};
    }
    unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
    if const { N > 24 } {
        (24..N).for_each(visit);
    }
}

/// `array::from_fn`, likewise. Even `map` would be a loop.
#[inline(always)]
pub(crate) fn unrolled_array<T: Copy, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    if const { N == 0 } {
        return array::from_fn(item);
    }
    let mut items = [item(0); N];
    unrolled::<N>(
        #[inline(always)]
        |index| {
            if index > 0 {
                items[index] = item(index);
            }
        },
    );
    items
}

/// Visits each index of a `[T; N]`, with no loop if that is small. A loop would keep the visitor's queues in memory.
#[inline(always)]
pub(crate) fn each_index<T, const N: usize>(visit: impl FnMut(usize)) {
    if const { is_small::<T, N>() } {
        unrolled::<N>(visit);
    } else {
        (0..N).for_each(visit);
    }
}

/// `array::from_fn`, likewise.
#[inline(always)]
pub(crate) fn array_of<T, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    if const { is_small::<T, N>() } {
        let mut items = [const { None }; N];
        each_index::<T, N>(
            #[inline(always)]
            |index| items[index] = Some(item(index)),
        );
        items.map(|item| item.expect("each item has been made"))
    } else {
        array::from_fn(item)
    }
}

const fn is_small<T, const N: usize>() -> bool {
    N <= 8 && size_of::<[T; N]>() <= 256
}

/// A collection that is usually never needed.
#[derive(Clone, Default)]
pub(crate) struct Rare<T>(Option<Box<T>>);

impl<T> Rare<T> {
    pub(crate) const NONE: Self = Rare(None);

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }
}

impl<T: Default> Rare<T> {
    #[inline(always)]
    pub(crate) fn needed(&mut self) -> &mut T {
        self.0.get_or_insert_with(Self::create)
    }

    #[cold]
    #[inline(never)]
    fn create() -> Box<T> {
        Box::default()
    }
}

impl<T> Drop for Rare<T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn discard<T>(_: Box<T>) {}
        if let Some(contents) = self.0.take() {
            discard(contents);
        }
    }
}

/// What each shared pointer met so far became, by its address, so that one value stays one.
#[derive(Default)]
pub struct Memo(Rare<BTreeMap<usize, Box<dyn Any>>>);

impl Memo {
    #[inline(always)]
    pub const fn new() -> Self {
        Memo(Rare::NONE)
    }

    pub(crate) fn get<T: 'static>(&self, address: usize) -> Option<&T> {
        self.0.get()?.get(&address)?.downcast_ref()
    }

    #[inline]
    pub(crate) fn contains(&self, address: usize) -> bool {
        self.0.get().is_some_and(|known| known.contains_key(&address))
    }

    pub(crate) fn insert(&mut self, address: usize, value: impl Any) {
        self.0.needed().insert(address, Box::new(value));
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        *self = Self::new();
    }
}

/// The shared values met so far.
#[derive(Default)]
pub(crate) struct Addresses(Rare<BTreeSet<usize>>);

impl Addresses {
    /// Notes an address, and tells whether it was met before.
    #[inline]
    pub(crate) fn is_repeated(&mut self, address: usize) -> bool {
        !self.0.needed().insert(address)
    }
}

/// How many items a [`Queue`] holds in itself.
const NEAR: usize = 16;

/// One item for each float of some values. Iterating takes them from the front.
#[derive(Clone)]
pub struct Queue<T> {
    near: [Option<T>; NEAR],
    far: Rare<Vec<T>>,
    pushed: usize,
    taken: usize,
}

impl<T: Copy> Queue<T> {
    pub const EMPTY: Self = Queue { near: [None; NEAR], far: Rare::NONE, pushed: 0, taken: 0 };

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        match self.near.get_mut(self.pushed) {
            Some(place) => *place = Some(item),
            None => self.far.needed().push(item),
        }
        self.pushed += 1;
    }

    /// Moves all the items to the end of `list`, and keeps the memory for the next ones.
    pub(crate) fn drain_into(&mut self, list: &mut Vec<T>) {
        list.extend(self.near.iter_mut().filter_map(Option::take).skip(self.taken));
        if let Some(far) = &mut self.far.0 {
            list.extend_from_slice(&far[self.taken.saturating_sub(NEAR)..]);
            far.clear();
        }
        (self.pushed, self.taken) = (0, 0);
    }

    /// The item that is `index` places from the front.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<T> {
        match self.near.get(self.taken + index) {
            Some(&item) => item,
            None => self.far.get()?.get(self.taken + index - NEAR).copied(),
        }
    }
}

impl<T: Copy> Default for Queue<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Copy> Iterator for Queue<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        (self.taken < self.pushed).then_some(())?;
        let item = self.get(0);
        self.taken += 1;
        item
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.pushed - self.taken, Some(self.pushed - self.taken))
    }
}

impl<T: Copy> ExactSizeIterator for Queue<T> {}

impl<T: Copy> Extend<T> for Queue<T> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T: Copy> FromIterator<T> for Queue<T> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut queue = Self::EMPTY;
        queue.extend(items);
        queue
    }
}
