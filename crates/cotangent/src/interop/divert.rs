//! Sends a call on another crate's type to a rule of ours, and leaves any other call of that name as it is.
//!
//! Note [Diversions]
//! The compiler lists names in `twin/diversions.rs`, and puts one of three probes around each call of one.
//! - A temporary receiver passes through [`Divert`], which wraps it in [`Ruled`] if it is a [`Receiver`] of that name.
//! - A place cannot, since only its method knows whether to move or borrow it. So the call is written twice, as the two
//!   branches of a [`Choice`]. The first is for the rule, and is checked against a stand-in if there is none.
//! - An associated function becomes a [`Call`], and its result's type may have a [`Function`] of that name.
//!
//! The rule for a method is an inherent method of `Ruled`, which takes `&self` and whatever arguments the original does.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use core::marker::PhantomData;
use core::ops::Deref;

/// The listed names, as types.
#[allow(non_camel_case_types)]
pub mod name {
    macro_rules! names {
        ($($name:ident)*) => {$(pub struct $name;)*};
    }
    names!(cholesky determinant dot inverse lu solve tr_mul try_inverse);
    names!(acos acosh asin asinh cbrt powc powf sqrt);
    names!(from_scaled_axis new);
}

/// A type whose method `Name` has a rule, or a pointer to one.
pub trait Receiver<Name> {
    type Target: ?Sized;

    fn target(&self) -> &Self::Target;
}

macro_rules! pointers {
    ($($Pointer:ty),*) => {$(
        impl<Name, T: Receiver<Name> + ?Sized> Receiver<Name> for $Pointer {
            type Target = T::Target;

            #[inline(always)]
            fn target(&self) -> &T::Target {
                T::target(self)
            }
        }
    )*};
}
pointers!(&T, &mut T, Box<T>, Rc<T>, Arc<T>, core::cell::Ref<'_, T>, core::cell::RefMut<'_, T>);

/// A receiver, with the rule for `Name` as its method.
pub struct Ruled<R, Name>(R, PhantomData<Name>);

impl<R: Receiver<Name>, Name> Ruled<R, Name> {
    #[inline(always)]
    pub fn __target(&self) -> &R::Target {
        self.0.target()
    }
}

/// A temporary receiver, or a reference to one in a place, with the name of its method. See Note [Probes].
pub struct Divert<R, Name>(pub R, pub Name);

impl<R: Receiver<Name>, Name> Divert<R, Name> {
    #[inline(always)]
    pub fn __diverted(self) -> (Ruled<R, Name>,) {
        (Ruled(self.0, PhantomData),)
    }

    #[inline(always)]
    pub fn __chosen(self, _: Choice<Rule>) -> impl Deref<Target = Ruled<R, Name>> {
        core::mem::ManuallyDrop::new(Ruled(self.0, PhantomData))
    }
}

pub trait Undiverted: Sized {
    #[inline(always)]
    fn __diverted(self) -> Self {
        self
    }
}

impl<R, Name> Undiverted for Divert<R, Name> {}

pub trait Unchosen<T: ?Sized> {
    /// A stand-in that allows whatever the place does.
    fn __chosen(self, _: Choice<Original>) -> Box<T>;
}

impl<T: ?Sized, Name> Unchosen<T> for Divert<&T, Name> {
    fn __chosen(self, _: Choice<Original>) -> Box<T> {
        unreachable!()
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

/// A type whose associated function `Name` has a rule for this tuple of arguments.
pub trait Function<Name, Arguments>: Sized {
    fn rule(arguments: Arguments, original: impl FnOnce(Arguments) -> Self) -> Self;
}

/// A call of an associated function that has yet to run. See Note [Probes].
pub struct Call<Name, Arguments, Output, F> {
    arguments: Arguments,
    original: F,
    types: PhantomData<(Name, Output)>,
}

macro_rules! calls {
    ($($call:ident($($argument:ident: $A:ident),*))*) => {$(
        #[inline(always)]
        pub fn $call<Name, $($A,)* Output>(
            _: Name,
            function: fn($($A),*) -> Output,
            $($argument: $A),*
        ) -> Call<Name, ($($A,)*), Output, impl FnOnce(($($A,)*)) -> Output> {
            let original = move |($($argument,)*)| function($($argument),*);
            Call { arguments: ($($argument,)*), original, types: PhantomData }
        }
    )*};
}
calls!(call1(a: A) call2(a: A, b: B) call3(a: A, b: B, c: C));

impl<Name, A, Output: Function<Name, A>, F: FnOnce(A) -> Output> Call<Name, A, Output, F> {
    #[inline(always)]
    pub fn __called(self) -> Output {
        Output::rule(self.arguments, self.original)
    }
}

pub trait Unruled<Output> {
    fn __called(self) -> Output;
}

impl<Name, A, Output, F: FnOnce(A) -> Output> Unruled<Output> for Call<Name, A, Output, F> {
    #[inline(always)]
    fn __called(self) -> Output {
        (self.original)(self.arguments)
    }
}
