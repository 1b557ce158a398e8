//! The threads of rayon's current pool.

pub(super) use pool::{Thread, count, current, each};

/// Without the feature, no function with a parallel loop is ready, so its sweeps are built but never run.
pub const HAS_THREADS: bool = cfg!(feature = "rayon");

/// What to do with the worker at an index.
pub(super) type Work<'w, W> = &'w (dyn Fn(usize, &mut W) + Sync);

#[cfg(feature = "rayon")]
mod pool {
    pub use std::thread::ThreadId as Thread;

    pub use rayon::current_num_threads as count;

    use super::Work;
    use crate::scalar::Plain;

    #[inline]
    pub fn current() -> Thread {
        std::thread::current().id()
    }

    /// A worker that has a home runs there. None records on a tape.
    pub fn each<W: Send>(workers: &mut [W], home: fn(&W) -> Option<Thread>, work: Work<W>) {
        let jobs = workers.iter_mut().enumerate().map(|(index, worker)| (home(worker), (index, worker)));
        crate::threads::in_parallel::<Plain, _, _>(jobs.collect(), |(index, worker)| work(index, worker));
    }
}

#[cfg(not(feature = "rayon"))]
mod pool {
    use super::Work;

    const NEVER: &str = "sweeps with a parallel loop are never ready";

    pub type Thread = core::convert::Infallible;

    #[inline]
    pub fn count() -> usize {
        unreachable!("{NEVER}")
    }

    #[inline]
    pub fn current() -> Thread {
        unreachable!("{NEVER}")
    }

    pub fn each<W>(_: &mut [W], _: fn(&W) -> Option<Thread>, _: Work<W>) {
        unreachable!("{NEVER}")
    }
}
