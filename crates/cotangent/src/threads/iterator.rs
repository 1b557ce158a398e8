//! A parallel iterator in a twin.
//!
//! Rayon splits a loop as its threads fall idle, and joins the results on any of them. This wrapper, at the start of the
//! chain, splits it by its length alone, runs each piece as a strand, and joins the results on the calling thread.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

use rayon::iter::plumbing::{Consumer, Folder, Producer, ProducerCallback, Reducer, UnindexedConsumer};
use rayon::iter::{self, IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::{Serial, Source, in_parallel};
use crate::scalar::Mode;

/// Into how many pieces a loop is cut, on any number of threads, so that results do not depend on that.
const MOST_PIECES: usize = 64;

macro_rules! counted {
    ($($Range:ident)*) => {$(
        impl<T: Clone + Send + Sync> Source<$Range<T>> where $Range<T>: Iterator<Item = T> {
            /// Rayon can index the ranges of only some integers, and which this is may not be inferred yet.
            pub fn __counted(self) -> Source<impl IndexedParallelIterator<Item = T>> {
                let count = self.0.size_hint().1.expect("a parallel range in differentiated code has at most `usize::MAX` items");
                Source((0..count).into_par_iter().map(move |at| self.0.clone().nth(at).expect("it has so many")))
            }
        }
    )*};
}
counted!(Range RangeInclusive);

impl<I: IndexedParallelIterator> Source<I> {
    pub fn __indexed<M: Mode>(self) -> Wrapped<Parallel<I, M>> {
        Wrapped(Parallel { base: self.0, min_len: 1, mode: PhantomData })
    }
}

impl<I: ParallelIterator> Source<I> {
    /// The items of a map or a set are listed first, to give them places.
    pub fn __unindexed<M: Mode>(self) -> Wrapped<Parallel<rayon::vec::IntoIter<I::Item>, M>> {
        Source(self.0.collect::<Vec<_>>().into_par_iter()).__indexed()
    }
}

/// A [`Source`] that needs no further step.
pub struct Wrapped<T>(pub T);

impl<T> Serial for Wrapped<T> {}

#[derive(Clone)]
pub struct Parallel<I, M> {
    base: I,
    min_len: usize,
    mode: PhantomData<M>,
}

/// These adaptors go inside the wrapper, since an indexed one outside it would do the splitting. Any other passes its
/// consumer on, and so needs nothing.
macro_rules! adaptors {
    ($($name:ident[$($generics:tt)*]($($argument:ident: $Argument:ty),*) -> $Adaptor:ty $(where [$($bounds:tt)*])?;)*) => {$(
        pub fn $name<$($generics)*>(self, $($argument: $Argument),*) -> Parallel<$Adaptor, M> $(where $($bounds)*)? {
            Parallel { base: self.base.$name($($argument),*), min_len: self.min_len, mode: PhantomData }
        }
    )*};
}

impl<I: IndexedParallelIterator, M> Parallel<I, M> {
    adaptors! {
        map[F: Fn(I::Item) -> R + Send + Sync, R: Send](f: F) -> iter::Map<I, F>;
        map_with[F: Fn(&mut T, I::Item) -> R + Send + Sync, T: Send + Clone, R: Send](init: T, f: F)
            -> iter::MapWith<I, T, F>;
        map_init[F: Fn(&mut T, I::Item) -> R + Send + Sync, G: Fn() -> T + Send + Sync, T, R: Send](init: G, f: F)
            -> iter::MapInit<I, G, F>;
        inspect[F: Fn(&I::Item) + Send + Sync](f: F) -> iter::Inspect<I, F>;
        copied['a, T: 'a + Copy + Send + Sync]() -> iter::Copied<I> where [I: ParallelIterator<Item = &'a T>];
        cloned['a, T: 'a + Clone + Send + Sync]() -> iter::Cloned<I> where [I: ParallelIterator<Item = &'a T>];
        zip[Z: IntoParallelIterator<Iter: IndexedParallelIterator>](other: Z) -> iter::Zip<I, Z::Iter>;
        zip_eq[Z: IntoParallelIterator<Iter: IndexedParallelIterator>](other: Z) -> iter::ZipEq<I, Z::Iter>;
        chain[Z: IntoParallelIterator<Item = I::Item, Iter: IndexedParallelIterator>](other: Z)
            -> iter::Chain<I, Z::Iter>;
        enumerate[]() -> iter::Enumerate<I>;
        rev[]() -> iter::Rev<I>;
        skip[](count: usize) -> iter::Skip<I>;
        take[](count: usize) -> iter::Take<I>;
        step_by[](step: usize) -> iter::StepBy<I>;
        chunks[](length: usize) -> iter::Chunks<I>;
        with_max_len[](length: usize) -> iter::MaxLen<I>;
    }

    /// Rayon would hand the items of a `Vec` that `f` returns to other threads, with the rest of the chain.
    pub fn flat_map<F: Fn(I::Item) -> Inner + Send + Sync, Inner: IntoParallelIterator>(
        self,
        f: F,
    ) -> impl ParallelIterator<Item = Inner::Item>
    where
        M: Mode,
    {
        self.flat_map_iter(move |item| f(item).into_par_iter().collect::<Vec<_>>())
    }

    pub fn with_min_len(self, length: usize) -> Self {
        Parallel { min_len: self.min_len.max(length), ..self }
    }
}

impl<I: IndexedParallelIterator, M: Mode> ParallelIterator for Parallel<I, M> {
    type Item = I::Item;

    fn drive_unindexed<C: UnindexedConsumer<I::Item>>(self, consumer: C) -> C::Result {
        self.drive(consumer)
    }

    fn opt_len(&self) -> Option<usize> {
        Some(self.base.len())
    }
}

impl<I: IndexedParallelIterator, M: Mode> IndexedParallelIterator for Parallel<I, M> {
    fn len(&self) -> usize {
        self.base.len()
    }

    fn drive<C: Consumer<I::Item>>(self, consumer: C) -> C::Result {
        let length = self.base.len();
        let pieces = (length / self.min_len).clamp(1, MOST_PIECES);
        self.base.with_producer(Drive { consumer, length, pieces, mode: self.mode })
    }

    /// Whoever asks for the producer does the splitting. Unless that is this wrapper again, there must be none.
    fn with_producer<C: ProducerCallback<I::Item>>(self, callback: C) -> C::Output {
        self.base.with_min_len(usize::MAX).with_producer(callback)
    }
}

struct Drive<C, M> {
    consumer: C,
    length: usize,
    pieces: usize,
    mode: PhantomData<M>,
}

impl<T, C: Consumer<T>, M: Mode> ProducerCallback<T> for Drive<C, M> {
    type Output = C::Result;

    fn callback<P: Producer<Item = T>>(self, producer: P) -> C::Result {
        let run = |(producer, consumer): (P, C)| match consumer.full() {
            true => consumer.into_folder().complete(),
            false => producer.fold_with(consumer.into_folder()).complete(),
        };
        if self.pieces == 1 {
            return run((producer, self.consumer));
        }
        let (mut jobs, mut reducers) = (Vec::new(), Vec::new());
        split((producer, self.consumer), self.length, self.pieces, &mut jobs, &mut reducers);
        let results = in_parallel::<M, _, _>(jobs.into_iter().map(|job| (None, job)).collect(), run);
        join(self.pieces, &mut results.into_iter(), &mut reducers.into_iter())
    }
}

fn split<P: Producer, C: Consumer<P::Item>>(
    (producer, consumer): (P, C),
    length: usize,
    pieces: usize,
    jobs: &mut Vec<(P, C)>,
    reducers: &mut Vec<C::Reducer>,
) {
    if pieces == 1 {
        return jobs.push((producer, consumer));
    }
    let half = pieces / 2;
    let middle = length / pieces * half + length % pieces / 2;
    let ((left, right), (left_consumer, right_consumer, reducer)) =
        (producer.split_at(middle), consumer.split_at(middle));
    split((left, left_consumer), middle, half, jobs, reducers);
    split((right, right_consumer), length - middle, pieces - half, jobs, reducers);
    reducers.push(reducer);
}

/// Retraces [`split`].
fn join<R>(pieces: usize, results: &mut impl Iterator<Item = R>, reducers: &mut impl Iterator<Item: Reducer<R>>) -> R {
    if pieces == 1 {
        return results.next().expect("each piece has a result");
    }
    let (left, right) = (join(pieces / 2, results, reducers), join(pieces - pieces / 2, results, reducers));
    reducers.next().expect("each split has a reducer").reduce(left, right)
}
