//! `par_bridge` in a twin. The serial iterator may compute with active numbers, so it stays on the calling thread.

use alloc::vec::Vec;
use core::marker::PhantomData;

use rayon::iter::plumbing::{Folder, Reducer, UnindexedConsumer};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::Source;
use crate::scalar::Mode;

/// How many items make one parallel loop. The iterator may have no end.
const BATCH: usize = 1 << 14;

impl<I: Iterator> Source<I> {
    pub fn __bridged<M: Mode>(self) -> Source<Bridge<I, M>> {
        Source(Bridge(self.0, PhantomData))
    }
}

pub struct Bridge<I, M>(I, PhantomData<M>);

impl<I, M> Bridge<I, M> {
    pub fn par_bridge(self) -> Self {
        self
    }
}

impl<I: Iterator<Item: Send> + Send, M: Mode> ParallelIterator for Bridge<I, M> {
    type Item = I::Item;

    fn drive_unindexed<C: UnindexedConsumer<I::Item>>(self, consumer: C) -> C::Result {
        let mut items = self.0.fuse();
        let mut so_far = consumer.split_off_left().into_folder().complete();
        loop {
            let batch: Vec<_> = items.by_ref().take(if consumer.full() { 0 } else { BATCH }).collect();
            if batch.is_empty() {
                return consumer.to_reducer().reduce(so_far, consumer.into_folder().complete());
            }
            let result = Source(batch.into_par_iter()).__indexed::<M>().0.drive_unindexed(consumer.split_off_left());
            so_far = consumer.to_reducer().reduce(so_far, result);
        }
    }
}
