//! Sends a call on another crate's type to a rule of ours, and leaves any other call of that name as it is.
//!
//! Note [Diversions]
//! The compiler lists names in `twin/diversions.rs`, and puts one of three probes around each call of one.
//! - A temporary receiver passes through [`Divert`], which wraps it in [`Ruled`] if it is a [`Receiver`] of that name.
//! - A place cannot, since only its method knows whether to move or borrow it. So the call is written twice, as the two
//!   branches of a [`Choice`]. The first is for the rule, and is checked against a stand-in if there is none.
//! - An associated function, called or not, passes through [`Callee`], which exchanges it if it is a [`Function`].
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
        ($($name:ident)*) => {$(
            pub struct $name;

            impl<T: ?Sized> super::StandIn<T> for $name {
                type Type = T;
            }
        )*};
    }
    names!(cholesky determinant dot inverse lu norm norm_squared solve tr_mul try_inverse);
    names!(acos acosh asin asinh cbrt powc powf sqrt);
    names!(exp lerp_slerp ln scaled_axis slerp try_lerp_slerp try_slerp);
    names!(polar pseudo_inverse singular_values singular_values_unordered svd svd_unordered try_svd);
    names!(new_unordered try_polar try_svd_unordered);
    names!(symmetric_eigen symmetric_eigenvalues try_symmetric_eigen);
    names!(from_axis_angle from_matrix from_scaled_axis new new_rotation rotation try_new);
    names!(rotation_between rotation_between_axis scaled_rotation_between);

    /// An iterator's `sum` has no type of its own, and the branch that does not run would give it none.
    pub struct sum;

    impl<T: ?Sized> super::StandIn<T> for sum {
        type Type = sum;
    }

    impl sum {
        pub fn sum(&self) {}
    }
}

/// What a method of this name is checked against, where its receiver is a `T` without a rule.
pub trait StandIn<T: ?Sized> {
    type Type: ?Sized;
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

/// A receiver, with the rule for `Name` as its method. `Target` keeps apart the rules of two crates for one name.
pub struct Ruled<R: Receiver<Name>, Name, Target: ?Sized = <R as Receiver<Name>>::Target>(
    R,
    PhantomData<fn(Name, &Target)>,
);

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

impl<T: ?Sized, Name: StandIn<T>> Unchosen<Name::Type> for Divert<&T, Name> {
    fn __chosen(self, _: Choice<Original>) -> Box<Name::Type> {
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

/// The type of a function called `Name` that may have a rule. `Pointer` is its signature.
pub trait Function<Name, Pointer> {
    fn rule() -> Option<Pointer>;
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
    pub fn __exchanged(self, original: Pointer) -> Pointer {
        F::rule().unwrap_or(original)
    }
}

pub trait Unruled<F>: Sized {
    #[inline(always)]
    fn __exchanged(self, original: F) -> F {
        original
    }
}

impl<F, Name> Unruled<F> for Callee<F, Name, ()> {}
