//! The calls that communicate, in any mode, and the macros that lead differentiated code to them.

use alloc::format;
use alloc::string::String;
use core::any::type_name;
use core::fmt::Arguments;

use super::group::{Group, Links, fingerprint};
use super::message::Route;
use super::shape::{described, shape};
use crate::general::shifted;
use crate::rules::{Flat, Refill};
use crate::scalar::{Mode, Plain};
use crate::tangent::{Lower, TangentVector, Twinned};

/// A value's floats as numbers of a mode, beside the plain value that gives them their shape.
pub(super) struct Parcel<T, M> {
    plain: T,
    numbers: Flat<M>,
}

impl<T: TangentVector> Parcel<T, Plain> {
    pub(super) fn of(plain: T) -> Self {
        let mut numbers = Flat::new();
        numbers.push_constants(&plain);
        Parcel { plain, numbers }
    }

    pub(super) fn value(self) -> T {
        self.plain.__tangent(&mut Refill::new(&self.numbers))
    }
}

impl<T: TangentVector, M: Mode> Parcel<T, M> {
    fn of_twin(twin: impl Lower<M, Plain = T>) -> Self {
        let mut numbers = Flat::new();
        Parcel { plain: numbers.take(&twin), numbers }
    }

    fn twin(self) -> T::Twin<M> {
        Refill::new(&self.numbers).twin(&self.plain)
    }

    #[track_caller]
    pub(super) fn sum(self) -> Self {
        let step = ("sum", shape(&self.plain), type_name::<M>());
        Group::current().agree(step, Links::default(), || self.intention(format_args!("sums")));
        self.sent(Route::Sum)
    }

    #[track_caller]
    pub(super) fn broadcast(self, root: usize) -> Self {
        let (group, step) = (Group::current(), ("broadcast", root, shape(&self.plain), type_name::<M>()));
        group.agree(step, Links::default(), || self.intention(format_args!("broadcasts from rank {root}")));
        assert!(root < group.size, "`mpi::broadcast` has the root {root}, but the last rank is {}", group.size - 1);
        self.sent(Route::From { root })
    }

    #[track_caller]
    pub(super) fn exchange(self, to: Option<usize>, from: Option<usize>) -> Option<Self> {
        let (group, shape) = (Group::current(), shape(&self.plain));
        let links = Links {
            sent: to.map_or(0, |to| fingerprint((group.rank, to, shape))),
            expected: from.map_or(0, |from| fingerprint((from, group.rank, shape))),
        };
        let intention = || self.intention(format_args!("exchanges, to {to:?} and from {from:?},"));
        group.agree(("exchange", type_name::<M>()), links, intention);
        let received = self.sent(Route::Exchange { to, from });
        from.map(|_| received)
    }

    fn sent(mut self, route: Route) -> Self {
        M::communicate(route, &mut self.numbers);
        self
    }

    fn intention(&self, action: Arguments) -> String {
        let path = |word: &str| word.rsplit("::").next().map(String::from);
        let mode: String = type_name::<M>().split_inclusive('<').filter_map(path).collect();
        format!("{action} {} in mode {mode}", described(&self.plain))
    }
}

/// The twin of a tangent. A call gives the type that it takes, so that inference runs as it does in plain code.
pub trait Sendable<M: Mode>: Lower<M, Plain: TangentVector<Twin<M> = Self>> {}

impl<M: Mode, T: Lower<M, Plain: TangentVector<Twin<M> = T>>> Sendable<M> for T {}

/// Makes numbers of any plain floats that a variable holds. See Note [Argument forms].
pub fn sendable<M: Mode, T: Lower<M, Plain: TangentVector>>(value: T) -> <T::Plain as Twinned>::Twin<M> {
    shifted::<M, M, T>(&value, |part| part)
}

#[track_caller]
pub fn sum<M: Mode, T: Sendable<M>>(value: T) -> T {
    Parcel::of_twin(value).sum().twin()
}

#[track_caller]
pub fn broadcast<M: Mode, T: Sendable<M>>(value: T, root: usize) -> T {
    Parcel::of_twin(value).broadcast(root).twin()
}

#[track_caller]
pub fn exchange<M: Mode, T: Sendable<M>>(value: T, to: Option<usize>, from: Option<usize>) -> Option<T> {
    Parcel::of_twin(value).exchange(to, from).map(Parcel::twin)
}

/// Answers for the function of that name above. See Note [Asking a name].
#[doc(hidden)]
#[macro_export]
macro_rules! __communicating {
    (@value $M:ty, [variable $($forms:tt)*]) => { $crate::__communicating!(@value $M, [borrowed $($forms)*]) };
    (@value $M:ty, [borrowed $($forms:tt)*]) => {
        $crate::__private::mpi::sendable::<$M, _>($crate::__private::twin_argument!($M, () [borrowed $($forms)*]))
    };
    (@value $M:ty, $value:tt) => { $crate::__private::twin_argument!($M, () $value) };
    ($name:ident call $M:ty, $guess:ident $function:tt $generics:tt $value:tt $($rank:tt)*) => {
        $crate::__private::mpi::$name::<$M, _>(
            $crate::__communicating!(@value $M, $value),
            $($crate::__private::twin_argument!($M, () $rank)),*
        )
    };
    ($name:ident $($question:tt)*) => { $crate::__private::unannotated! { $($question)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __mpi_sum {
    ($($question:tt)*) => { $crate::__communicating! { sum $($question)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __mpi_broadcast {
    ($($question:tt)*) => { $crate::__communicating! { broadcast $($question)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __mpi_exchange {
    ($($question:tt)*) => { $crate::__communicating! { exchange $($question)* } };
}
