//! Sends a call on another crate's type to a rule of ours, and leaves any other call of that name as it is.
//!
//! Note [Diversions]
//! The compiler lists names in `twin/diversions.rs`, and puts one of three probes around each call of one.
//! - A temporary receiver passes through [`Divert`], which wraps it in [`Ruled`] if it is a [`Receiver`] of that name.
//! - A place cannot, since only its method knows whether to move or borrow it. So the call is written twice, as the two
//!   branches of a [`Choice`]. The first is for the rule, and is checked against a stand-in if there is none. Deep in a
//!   nest of such calls, where each would double the code, the place is lent instead.
//! - An associated function, called or not, passes through [`Callee`], which exchanges it if it is a [`Function`].
//!
//! Note [Rivals]
//! A user's trait method wins over an inherent one if lookup meets it first: `self` comes before `&self` on a value, and
//! after it on a reference. No type tells which won, so the rule must not be put in its place. Each probe of a method
//! therefore has a closure, never called, that calls the name on [`Receiver::Contested`] with a decoy trait in scope. A
//! user's method that would win is then ambiguous with the decoy's, and rustc says to call it as a path.

pub mod name;
#[cfg(any(feature = "num-complex", feature = "ndarray"))]
pub(super) mod tables;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use core::cell::{Ref, RefMut};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

use crate::scalar::Mode;

/// A type whose method `Name` has a rule, or a pointer to one.
pub trait Receiver<Name> {
    type Target: ?Sized;

    /// The first type that lookup tries, unless the original takes that. See Note [Rivals].
    type Contested;

    /// The same for a shared `Reference` to this type.
    type Behind<Reference>;

    fn target(&self) -> &Self::Target;
}

/// A receiver for which no other method comes before the original.
pub struct Uncontested;

macro_rules! pointers {
    ($([$($generics:tt)*] $Pointer:ty => $Contested:ty;)*) => {$(
        impl<Name, $($generics)*> Receiver<Name> for $Pointer
        where
            T: Receiver<Name>,
        {
            type Target = T::Target;
            type Contested = $Contested;
            type Behind<Reference> = $Contested;

            #[inline(always)]
            fn target(&self) -> &T::Target {
                T::target(self)
            }
        }
    )*};
}
pointers! {
    [T: ?Sized] &T => T::Behind<Self>;
    [T: ?Sized] &mut T => Self;
    [T: ?Sized] Box<T> => T::Contested;
    [T: ?Sized] Rc<T> => T::Contested;
    [T: ?Sized] Arc<T> => T::Contested;
    [T: ?Sized] Ref<'_, T> => T::Contested;
    [T: ?Sized] RefMut<'_, T> => T::Contested;
    [T: Clone] Cow<'_, T> => T::Contested;
}
#[cfg(feature = "std")]
pointers! {
    [T] std::sync::MutexGuard<'_, T> => T::Contested;
    [T] std::sync::RwLockReadGuard<'_, T> => T::Contested;
    [T] std::sync::RwLockWriteGuard<'_, T> => T::Contested;
    [T] crate::params::TwinReading<T> => T::Contested;
    [T, Plain: crate::ParamValue] crate::params::TwinWriting<'_, Plain, T> => T::Contested;
}

/// The rule for a receiver's method `Name`.
pub trait Method<Name, Arguments> {
    type Output;

    #[track_caller]
    fn rule<Caller: Mode>(&self, arguments: Arguments) -> Self::Output;
}

/// A receiver in code of mode `M`, with the rule for `Name` as its method.
pub struct Ruled<R, Name, M>(R, PhantomData<(Name, M)>);

/// A temporary receiver, or a reference to one in a place, with the name of its method. See Note [Probes].
pub struct Divert<R, Name>(pub R, pub Name);

impl<R: Receiver<Name>, Name> Divert<R, Name> {
    #[inline(always)]
    pub fn __diverted<M>(self, _: impl Fn(R::Contested)) -> (Ruled<R, Name, M>,) {
        (Ruled(self.0, PhantomData),)
    }
}

impl<'a, T: Receiver<Name> + ?Sized, Name> Divert<&'a T, Name> {
    #[inline(always)]
    pub fn __chosen<M>(self, _: Choice<Rule>, _: impl Fn(T::Contested)) -> ManuallyDrop<Ruled<&'a T, Name, M>> {
        ManuallyDrop::new(Ruled(self.0, PhantomData))
    }

    #[inline(always)]
    pub fn __lent<M>(self, _: impl Fn(T::Contested)) -> ManuallyDrop<Ruled<&'a T, Name, M>> {
        ManuallyDrop::new(Ruled(self.0, PhantomData))
    }
}

pub trait Undiverted: Sized {
    #[inline(always)]
    fn __diverted<M>(self, _: impl Fn(Uncontested)) -> Self {
        self
    }
}

impl<R, Name> Undiverted for Divert<R, Name> {}

/// What a method of this name is checked against, where its receiver is a `T` without a rule.
pub trait StandIn<T: ?Sized> {
    type Type: ?Sized;
}

/// An iterator's `sum` has no type of its own, and the branch that does not run would give it none.
pub struct Summed;

impl Summed {
    pub fn sum(&self) {}
}

pub trait Unchosen<'a, T: ?Sized, StandIn: ?Sized>: Sized {
    /// A stand-in that allows whatever the place does.
    fn __chosen<M>(self, _: Choice<Original>, _: impl Fn(Uncontested)) -> Box<StandIn> {
        unreachable!()
    }

    fn __lent<M>(self, _: impl Fn(Uncontested)) -> &'a T;
}

impl<'a, T: ?Sized, Name: StandIn<T>> Unchosen<'a, T, Name::Type> for Divert<&'a T, Name> {
    #[inline(always)]
    fn __lent<M>(self, _: impl Fn(Uncontested)) -> &'a T {
        self.0
    }
}

/// Which branch runs. The probe in the first decides it.
#[derive(Clone, Copy)]
pub struct Choice<Branch>(PhantomData<Branch>);

#[derive(Clone, Copy)]
pub struct Rule;

#[derive(Clone, Copy)]
pub struct Original;

pub trait Branch: Copy {
    const IS_RULE: bool;
}

impl Branch for Rule {
    const IS_RULE: bool = true;
}

impl Branch for Original {
    const IS_RULE: bool = false;
}

impl<B: Branch> Choice<B> {
    pub const OPEN: Self = Choice(PhantomData);

    #[inline(always)]
    pub fn is_rule(self) -> bool {
        B::IS_RULE
    }

    /// The branch that does not run has any type. The result comes first, so that its probe has run.
    #[inline(always)]
    pub fn of<T>(result: T, _: Self) -> Outcome<T, B> {
        Outcome(result, PhantomData)
    }
}

impl Choice<Rule> {
    pub fn original<T, Any>(self, _: T) -> Any {
        unreachable!()
    }
}

impl Choice<Original> {
    #[inline(always)]
    pub fn original<T>(self, result: T) -> T {
        result
    }
}

/// What the first branch gave.
pub struct Outcome<T, Branch>(T, PhantomData<Branch>);

impl<T> Outcome<T, Rule> {
    #[inline(always)]
    pub fn ruled(self) -> T {
        self.0
    }
}

impl<T> Outcome<T, Original> {
    pub fn ruled<Any>(self) -> Any {
        unreachable!()
    }
}

/// The type of a function called `Name` that may have a rule. `Pointer` is its signature.
pub trait Function<Name, Pointer> {
    fn rule<Caller: Mode>() -> Option<Pointer>;
}

/// An associated function with its name. See Note [Probes].
pub struct Callee<F, Name, Pointer>(PhantomData<(F, Name, Pointer)>);

#[inline(always)]
pub fn callee<F, Name, Pointer>(_: F, _: Name) -> Callee<F, Name, Pointer> {
    Callee(PhantomData)
}

impl<F: Function<Name, Pointer>, Name, Pointer> Callee<F, Name, Pointer> {
    /// The function is written again as `original`, where it coerces to a pointer.
    #[inline(always)]
    pub fn __exchanged<M: Mode>(self, original: Pointer) -> Pointer {
        F::rule::<M>().unwrap_or(original)
    }
}

pub trait Unruled<F>: Sized {
    #[inline(always)]
    fn __exchanged<M>(self, original: F) -> F {
        original
    }
}

impl<F, Name> Unruled<F> for Callee<F, Name, ()> {}
