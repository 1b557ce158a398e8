//! Communication as a linear map of flat numbers, and how each mode applies one.
//!
//! A rule's block is passed over where its inputs are constant or its cotangents zero. A message never is, because
//! another rank's may not be: what each mode does here depends on no value.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::any::type_name;

use ::mpi::collective::SystemOperation;
use ::mpi::point_to_point::send_receive_into;
use ::mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};

use super::group::{Group, Links};
use crate::general::{Opaque, Rev, Slot, Tape, refuse_communication};
use crate::scalar::{Fwd, Mode, Num, Plain, constant};

/// MPI counts in 32 bits, so longer lists travel in pieces.
const MOST_FLOATS: usize = 1 << 27;

/// Where floats go. Each rank puts in a list and gets one as long, which is zeros if nothing comes to it.
#[derive(Clone, Copy)]
pub enum Route {
    Sum,
    From { root: usize },
    SumAt { root: usize },
    Exchange { to: Option<usize>, from: Option<usize> },
}

impl Route {
    fn transposed(self) -> Self {
        match self {
            Route::Sum => Route::Sum,
            Route::From { root } => Route::SumAt { root },
            Route::SumAt { root } => Route::From { root },
            Route::Exchange { to, from } => Route::Exchange { to: from, from: to },
        }
    }

    fn carry(self, group: &Group, sent: &[f64], received: &mut [f64]) {
        let (all, add) = (&group.communicator, SystemOperation::sum());
        let process = |rank: usize| all.process_at_rank(rank as i32);
        match self {
            Route::Sum => all.all_reduce_into(sent, received, add),
            Route::From { root } => {
                received.copy_from_slice(sent);
                process(root).broadcast_into(received);
            }
            Route::SumAt { root } if root == group.rank => process(root).reduce_into_root(sent, received, add),
            Route::SumAt { root } => process(root).reduce_into(sent, add),
            Route::Exchange { to, from } => match (to.map(process), from.map(process)) {
                (Some(to), Some(from)) => _ = send_receive_into(sent, &to, received, &from),
                (Some(to), None) => to.send(sent),
                (None, Some(from)) => _ = from.receive_into(received),
                (None, None) => {}
            },
        }
    }
}

pub(crate) fn communicate_plain(route: Route, numbers: &mut [Num<f64, Plain>]) {
    let group = Group::current();
    for piece in numbers.chunks_mut(MOST_FLOATS) {
        let (sent, mut received) = (Vec::from_iter(piece.iter().map(|number| number.value)), vec![0.0; piece.len()]);
        route.carry(&group, &sent, &mut received);
        piece.iter_mut().zip(received).for_each(|(number, float)| *number = constant(float));
    }
}

/// Values and tangents travel together. Only a matrix has several lanes.
pub(crate) fn communicate_forward<M: Mode, const LANES: usize>(route: Route, duals: &mut [Num<f64, Fwd<M, LANES>>]) {
    if LANES != 1 {
        refuse_communication();
    }
    let mut pairs: Vec<_> = duals.iter().map(|&dual| [Fwd::primal(dual), Fwd::tangents(dual)[0]]).collect();
    M::communicate(route, pairs.as_flattened_mut());
    duals.iter_mut().zip(pairs).for_each(|(dual, [primal, tangent])| *dual = Fwd::dual(primal, [tangent; LANES]));
}

pub(crate) fn communicate_reverse<M: Mode>(route: Route, numbers: &mut [Num<f64, Rev<M>>]) {
    let (mut primals, slots): (Vec<_>, Vec<Slot>) = numbers.iter().map(|&x| (Rev::primal(x), Rev::slot(x))).unzip();
    M::communicate(route, &mut primals);
    let group = Group::current();
    let reply = Reply { route: route.transposed(), group: group.id, step: group.steps.get() };
    let first = Tape::<M>::call(&slots, slots.len(), reply);
    for (index, (number, primal)) in numbers.iter_mut().zip(primals).enumerate() {
        *number = Rev::taped(primal, first.offset(index));
    }
}

/// Sends cotangents back the way that the values of one `step` came.
struct Reply {
    route: Route,
    group: u64,
    step: u64,
}

impl<M: Mode> Opaque<M> for Reply {
    fn pull_back(&self, outputs: &[Num<f64, M>], inputs: &mut [Num<f64, M>]) {
        let (group, step) = (Group::current(), self.step);
        assert!(group.id == self.group, "a pullback that communicates works only in the `mpi::run` that made it");
        let intention = || format!("is in a reverse sweep, at the message of step {step}");
        group.agree(("reply", step, type_name::<M>()), Links::default(), intention);
        inputs.copy_from_slice(outputs);
        M::communicate(self.route, inputs);
    }

    fn is_collective(&self) -> bool {
        true
    }
}
