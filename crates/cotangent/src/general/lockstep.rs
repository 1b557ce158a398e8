//! What the tape must know of code that communicates with other ranks. Without the feature `mpi`, none does.
//!
//! Note [One objective]
//! The sweeps of all ranks together are the transpose of one program, so they add up what every rank seeds. The objective
//! of a gradient is one number of which each rank has a copy, so only one rank seeds it. Ranks that return different
//! numbers are refused, since they might mean their sum.

use super::reverse::Rev;
use super::tape::Tape;
use crate::scalar::{Mode, Num, Real};

/// Whether this rank seeds the `output` of a gradient. See Note [One objective].
#[cfg(feature = "mpi")]
#[inline]
pub(super) fn seeds_here<F: Real, M: Mode>(tape: &Tape<M>, output: Num<F, Rev<M>>) -> bool {
    !tape.is_collective() || crate::mpi::is_seeded((!Rev::slot(output).is_none()).then(|| output.value.widen()))
}

#[cfg(not(feature = "mpi"))]
#[inline(always)]
pub(super) fn seeds_here<F: Real, M: Mode>(_: &Tape<M>, _: Num<F, Rev<M>>) -> bool {
    true
}

#[cold]
pub(crate) fn refuse_communication() -> ! {
    panic!(
        "a function that communicates between ranks has no Jacobian, Hessian or `check_derivatives!`, and cannot be the \
         residual of `root_of`, since the ranks could make different passes; use `gradient!`, `pullback!`, `jvp!` or `hvp!`"
    )
}
