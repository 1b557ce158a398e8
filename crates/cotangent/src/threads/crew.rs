//! Runs jobs on rayon's threads as part of this thread's derivative calls.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use super::lock;
use crate::compiled::{Exactness, replace_sweeps_allowed};
use crate::general::strands::Forks;
use crate::params::{Calls, Loan};
use crate::rules::replace_may_decline;
use crate::scalar::Mode;

/// The results of `work` in the order of `jobs`, each of which may name the thread that must run it. Each job records on
/// its own strand of the tapes of mode `M`. If that mode cannot fork, all run here.
pub(crate) fn in_parallel<M: Mode, J: Send, R: Send>(
    jobs: Vec<(Option<ThreadId>, J)>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    if !M::may_fork() {
        return jobs.into_iter().map(|(_, job)| work(job)).collect();
    }
    let (homes, jobs): (Vec<_>, Vec<_>) = jobs.into_iter().map(|(home, job)| (home, Mutex::new(Some(job)))).unzip();
    let results: Vec<_> = jobs.iter().map(|_| Mutex::new(None)).collect();
    let mut forks = Forks::default();
    M::fork(jobs.len(), &mut forks);
    let is_exact = AtomicBool::new(true);
    share_out(&homes, &forks, &|piece| {
        let (job, exactness) = (lock(&jobs[piece]).take(), Exactness::from_now());
        *lock(&results[piece]) = job.map(&work);
        is_exact.fetch_and(exactness.holds(), Relaxed);
    });
    if !is_exact.into_inner() {
        Exactness::lose();
    }
    results.iter().map(|result| lock(result).take().expect("every job has run")).collect()
}

fn share_out(homes: &[Option<ThreadId>], forks: &Forks, run: &(dyn Fn(usize) + Sync)) {
    // While it waits, this thread may steal jobs that have nothing to do with its calls.
    let own = Context { calls: Calls::default(), may_decline: false, sweeps_allowed: true }.enter();
    let (loan, may_decline, sweeps_allowed) = (Loan::of(&own.0.calls), own.0.may_decline, own.0.sweeps_allowed);
    let taken: Vec<_> = homes.iter().map(|_| AtomicBool::new(false)).collect();
    let take_all = |may_take: &dyn Fn(ThreadId) -> bool| {
        let _lent = Context { calls: loan.calls(), may_decline, sweeps_allowed }.enter();
        for (piece, home) in homes.iter().enumerate() {
            if home.is_none_or(may_take) && !taken[piece].swap(true, Relaxed) {
                forks.record(piece, || run(piece));
            }
        }
    };
    let worker = || take_all(&|home| home == thread::current().id());
    if homes.iter().any(Option::is_some) {
        rayon::broadcast(|_| worker());
        // A job whose thread is in another pool says so itself.
        return take_all(&|_| true);
    }
    rayon::scope(|scope| {
        (1..rayon::current_num_threads().min(homes.len())).for_each(|_| scope.spawn(|_| worker()));
        worker();
    });
}

/// What a thread holds for its derivative calls, besides their tapes.
struct Context {
    calls: Calls,
    may_decline: bool,
    sweeps_allowed: bool,
}

impl Context {
    fn enter(mut self) -> Interrupted {
        self.swap();
        Interrupted(self)
    }

    fn swap(&mut self) {
        self.calls.swap();
        self.may_decline = replace_may_decline(self.may_decline);
        self.sweeps_allowed = replace_sweeps_allowed(self.sweeps_allowed);
    }
}

/// A thread's context, which it gets back when this is dropped.
struct Interrupted(Context);

impl Drop for Interrupted {
    fn drop(&mut self) {
        self.0.swap();
    }
}
