//! Derivatives of programs that run on several MPI ranks. It needs the feature `mpi`.
//!
//! Inside [`run`], the ranks communicate through [`sum`], [`broadcast`] and [`exchange`], which work in plain and in
//! differentiated code, in both modes and at every order. This program is right on any number of ranks:
//!
//! ```
//! use cotangent::{differentiable, gradient, mpi};
//!
//! /// A ring of springs with one joint on each rank.
//! #[differentiable]
//! fn energy(stiffness: f64, x: f64) -> f64 {
//!     let (rank, size) = (mpi::rank(), mpi::size());
//!     let before = mpi::exchange(x, Some((rank + 1) % size), Some((rank + size - 1) % size)).unwrap();
//!     mpi::sum(stiffness * x * before)
//! }
//!
//! mpi::run(|| {
//!     let (share, by_x) = gradient!(energy, 5.0, 3.0);
//!     assert_eq!(by_x, 30.0);
//!     assert_eq!(mpi::sum(share), 9.0 * mpi::size() as f64);
//! });
//! ```
//!
//! # What a derivative means across ranks
//!
//! The ranks together compute one function. Its inputs are the arguments of all ranks, and every rank makes the call.
//!
//! | Call | Each rank gives | Each rank gets |
//! |---|---|---|
//! | `gradient!` and its kin | the same objective, which counts **once** | its derivative by that rank's own arguments |
//! | `jvp!`, `derivative!`, `pushforward!` | the direction of its own arguments | the tangent of its own result |
//! | `hvp!` | both of those | its own part of the product |
//! | `pullback!` | a cotangent of its own result; those of **all** ranks count | the cotangent of its own arguments |
//!
//! So the gradient by an argument that is split over the ranks is complete. An argument of which every rank has a copy
//! gets a share on each, and [`sum_tangent`] adds those up.
//!
//! A gradient seeds the first rank whose result is not a constant. If another such rank returned a different number,
//! every rank panics: return the [`sum`] of the parts. A function that does not communicate has its ordinary gradient on
//! each rank, and the sum of those is the gradient of the sum.
//!
//! # Errors
//!
//! All ranks must make the same calls in the same order. Between them they may branch as they like, pass constants, and
//! ignore results. Where the calls, their modes or their shapes differ, or a rank has returned or panicked, every rank
//! panics with a list of what each was doing. That check costs each call one reduction of 24 bytes over all ranks.
//!
//! Jacobians, Hessians and `check_derivatives!` choose their passes from one rank's sizes, so they panic if the function
//! communicates.

mod group;
mod message;
mod shape;
pub(crate) mod twins;

use alloc::format;

use ::mpi::Threading;
use ::mpi::environment::is_finalized;
use ::mpi::topology::{Communicator, SimpleCommunicator};

pub(crate) use self::group::is_seeded;
use self::group::{Group, Links};
pub(crate) use self::message::{Route, communicate_forward, communicate_plain, communicate_reverse};
use self::twins::Parcel;
use crate::Grads;
use crate::tangent::{Differentiable, Excess, TangentVector, fitting, walk};
#[doc(hidden)]
pub use crate::{__mpi_broadcast as broadcast, __mpi_exchange as exchange, __mpi_sum as sum};

/// Runs `program` on this rank of MPI's world. Without `mpirun` that has one rank.
///
/// It starts MPI and ends it afterwards, unless MPI is running already. Only this thread may communicate.
///
/// # Panics
///
/// If MPI has ended, since it cannot start twice, or if `program` returns while another rank still communicates.
///
/// ```
/// use cotangent::mpi;
///
/// mpi::run(|| assert!(mpi::rank() < mpi::size()));
/// ```
#[track_caller]
pub fn run<R>(program: impl FnOnce() -> R) -> R {
    assert!(!is_finalized(), "MPI has ended and cannot start again; put one `mpi::run` around the whole program");
    let _universe = ::mpi::initialize_with_threading(Threading::Funneled);
    run_on(&SimpleCommunicator::world(), program)
}

/// Like [`run`], among the ranks of a communicator of the `mpi` crate. The innermost call says who the ranks are.
///
/// ```
/// use mpi::topology::SimpleCommunicator;
///
/// let _universe = mpi::initialize();
/// cotangent::mpi::run_on(&SimpleCommunicator::self_comm(), || assert_eq!(cotangent::mpi::size(), 1));
/// ```
pub fn run_on<R>(communicator: &impl Communicator, program: impl FnOnce() -> R) -> R {
    Group::join(communicator, program)
}

/// The number of this rank, from 0. It does not communicate.
///
/// ```
/// # use cotangent::mpi;
/// mpi::run(|| assert_eq!(mpi::broadcast(mpi::rank() as f64, 0), 0.0));
/// ```
#[track_caller]
pub fn rank() -> usize {
    Group::current().rank
}

/// How many ranks there are. It does not communicate.
///
/// ```
/// # use cotangent::mpi;
/// mpi::run(|| assert_eq!(mpi::sum(1.0), mpi::size() as f64));
/// ```
#[track_caller]
pub fn size() -> usize {
    Group::current().size
}

/// The sum of every rank's `value`, on every rank.
///
/// The value is a float, or tuples, arrays, `Vec`s and other tangents of those. It has one shape on all ranks; for a
/// tangent that may leave out its zeros, use [`sum_tangent`].
///
/// ```
/// # use cotangent::{gradient, mpi};
/// mpi::run(|| assert_eq!(gradient!(|x: f64| mpi::sum(x * x), 3.0), 6.0));
/// ```
#[track_caller]
pub fn sum<T: TangentVector>(value: T) -> T {
    Parcel::of(value).sum().value()
}

/// The sum of every rank's `tangent` of `primal`, on every rank.
///
/// `primal` has one shape on all ranks, which the sum has too. A tangent may leave out any part, or be the empty zero.
/// In differentiated code, write `mpi::sum(tangent.canonical(primal))`.
///
/// ```
/// # use cotangent::mpi;
/// mpi::run(|| {
///     let weights = vec![4.0, 5.0];
///     let share = if mpi::rank() == 0 { vec![1.0, 2.0] } else { vec![] };
///     assert_eq!(mpi::sum_tangent(&weights, &share), [1.0, 2.0]);
/// });
/// ```
#[track_caller]
pub fn sum_tangent<P: Differentiable + ?Sized>(primal: &P, tangent: &P::Tangent) -> P::Tangent {
    if let Err(misfit) = walk(primal, Some(tangent), Excess::Nothing, |_| Ok(())) {
        Group::current().agree("misfit", Links::default(), || format!("sums a tangent that does not fit: {misfit}"));
        panic!("in `mpi::sum_tangent`, {misfit}");
    }
    sum(tangent.canonical(primal))
}

/// The sum of every rank's `grads`, on every rank. All must list their parameters in the same order.
///
/// ```
/// # use cotangent::{Param, gradient, mpi, params};
/// mpi::run(|| {
///     let w = Param::new(2.0);
///     let grads = mpi::sum_grads(&gradient!(|| 3.0 * *w.read(), &params![w]));
///     assert_eq!(grads[&w], 3.0 * mpi::size() as f64);
/// });
/// ```
#[track_caller]
pub fn sum_grads(grads: &Grads) -> Grads {
    let mut total = grads.clone();
    fitting(total.copy_from_flat(&sum(fitting(grads.aligned(grads))).concat()));
    total
}

/// The `value` of the rank `root`, on every rank. The values of the others give only the shape, which must be the same.
///
/// ```
/// # use cotangent::{gradient, mpi};
/// mpi::run(|| {
///     let slope = gradient!(|x: f64| mpi::broadcast(x, 0).powi(2), 3.0);
///     assert_eq!(slope, if mpi::rank() == 0 { 6.0 } else { 0.0 });
/// });
/// ```
#[track_caller]
pub fn broadcast<T: TangentVector>(value: T, root: usize) -> T {
    Parcel::of(value).broadcast(root).value()
}

/// Sends `value` to the rank `to`, and gives the value of the rank `from`. `None` is no rank, as at the end of a line.
///
/// Every rank makes the call, even one without neighbours. What a rank receives must have the shape of its own `value`.
///
/// ```
/// # use cotangent::mpi;
/// mpi::run(|| {
///     let rank = mpi::rank();
///     let (left, right) = (rank.checked_sub(1), Some(rank + 1).filter(|&right| right < mpi::size()));
///     assert_eq!(mpi::exchange(rank as f64, right, left), left.map(|left| left as f64));
/// });
/// ```
#[track_caller]
pub fn exchange<T: TangentVector>(value: T, to: Option<usize>, from: Option<usize>) -> Option<T> {
    Parcel::of(value).exchange(to, from).map(Parcel::value)
}
