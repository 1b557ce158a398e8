//! How generated code names the twin of a type.

use core::marker::PhantomData;

use crate::scalar::{Mode, Num, Plain};
use crate::tangent::{Differentiable, Twinned};

/// Lets any type stand where the grammar wants a path.
pub type Same<T> = T;

/// What is true of a concrete type. An inherent constant wins over a trait's wherever its bound holds.
pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: Twinned> Probe<T> {
    pub const TWINNED: bool = true;
}

impl<T: Differentiable> Probe<T> {
    pub const DIFFERENTIABLE: bool = true;
}

#[expect(drop_bounds, reason = "the question is whether there is an impl, not whether there is drop glue")]
impl<T: Drop> Probe<T> {
    pub fn refuse_drop()
    where
        T: DropsInTwin,
    {
    }
}

/// Nothing implements this.
#[diagnostic::on_unimplemented(
    message = "put `#[differentiable]` on `impl Drop for {Self}`, or it would not run in a derivative",
    label = "this type's `Drop` has no attribute"
)]
pub trait DropsInTwin {}

pub trait Unproven {
    const TWINNED: bool = false;
    const DIFFERENTIABLE: bool = false;

    fn refuse_drop() {}
}

impl<T: ?Sized> Unproven for Probe<T> {}
impl Unproven for () {}

/// The twin of `T` if it has one, or else `Otherwise`.
pub type TwinOr<const TWINNED: bool, T, Otherwise, M> = <T as Choose<TWINNED, Otherwise>>::Type<M>;

pub trait Choose<const TWINNED: bool, Otherwise: ?Sized> {
    type Type<M: Mode>: ?Sized;
}

impl<T: Twinned, Otherwise: ?Sized> Choose<true, Otherwise> for T {
    type Type<M: Mode> = T::Twin<M>;
}

impl<T: ?Sized, Otherwise: ?Sized> Choose<false, Otherwise> for T {
    type Type<M: Mode> = Otherwise;
}

/// A derived type's twin with the same arguments, for when those are twins already.
pub trait Derived {
    type Twin<M: Mode>;
}

/// The last parameter of an annotated trait: `f64` in plain code, and `Num<f64, M>` in twins.
pub trait World {
    type Mode: Mode;
    type Pick<Original, Twin>;
}

impl World for f64 {
    type Mode = Plain;
    type Pick<Original, Twin> = Original;
}

impl<M: Mode> World for Num<f64, M> {
    type Mode = M;
    type Pick<Original, Twin> = Twin;
}

/// The twin type of a derived type's field.
pub trait FieldType<const INDEX: usize> {
    type Type;
}

/// The twin of the default of a derived type's generic parameter.
pub trait DefaultArgument<const INDEX: usize, M> {
    type Twin: ?Sized;
}

/// `T`, in a way that counts as a use of `M`.
pub type InMode<T, M> = <M as Uses>::Type<T>;

pub trait Uses {
    type Type<T>;
}

impl<M> Uses for M {
    type Type<T> = T;
}

/// The twin of a generic type whose arguments are twins: its own if it is derived, and otherwise the type itself.
pub trait DerivedIf<const IS_DERIVED: bool, M> {
    type Twin: ?Sized;
}

impl<T: Derived + ?Sized, M: Mode> DerivedIf<true, M> for T {
    type Twin = T::Twin<M>;
}

impl<T: ?Sized, M> DerivedIf<false, M> for T {
    type Twin = T;
}
