//! The threads of rayon's current pool.

pub(super) use pool::{count, current, each, each_at_home};

/// Without the feature, no function with a parallel loop is ready, so its sweeps are built but never run.
pub const HAS_THREADS: bool = cfg!(feature = "rayon");

/// A position in the pool, or `None` for a thread outside it.
pub(super) type Thread = Option<usize>;

/// What to do with the worker at an index.
pub(super) type Work<'w, W> = &'w (dyn Fn(usize, &mut W) + Sync);

#[cfg(feature = "rayon")]
mod pool {
    use alloc::vec::Vec;
    use std::sync::{Mutex, PoisonError};

    use rayon::prelude::*;
    pub use rayon::{current_num_threads as count, current_thread_index as current};

    use super::{Thread, Work};

    /// Each worker is a job of its own, which any thread may steal.
    pub fn each<W: Send>(workers: &mut [W], work: Work<W>) {
        workers.par_iter_mut().with_max_len(1).enumerate().for_each(|(index, worker)| work(index, worker));
    }

    /// Each worker runs on its own thread, or on this one if the pool has no such thread.
    pub fn each_at_home<W: Send>(workers: &mut [W], home: fn(&W) -> Thread, work: Work<W>) {
        let is_away = workers.iter().any(|worker| home(worker) != current());
        let waiting = Mutex::new(workers.iter_mut().enumerate().collect::<Vec<_>>());
        let run = |is_mine: &dyn Fn(&W) -> bool| {
            let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
            let mine: Vec<_> = waiting.extract_if(.., |(_, worker)| is_mine(worker)).collect();
            drop(waiting);
            mine.into_iter().for_each(|(index, worker)| work(index, worker));
        };
        if is_away {
            rayon::broadcast(|_| run(&|worker| home(worker) == current()));
        }
        run(&|_| true);
    }
}

#[cfg(not(feature = "rayon"))]
mod pool {
    use super::{Thread, Work};

    const NEVER: &str = "sweeps with a parallel loop are never ready";

    pub fn count() -> usize {
        unreachable!("{NEVER}")
    }

    pub fn current() -> Thread {
        unreachable!("{NEVER}")
    }

    pub fn each<W>(_: &mut [W], _: Work<W>) {
        unreachable!("{NEVER}")
    }

    pub fn each_at_home<W>(_: &mut [W], _: fn(&W) -> Thread, _: Work<W>) {
        unreachable!("{NEVER}")
    }
}
