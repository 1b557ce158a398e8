//! How generated code names twin types and functions, and converts the fields of a derived type.

use core::marker::PhantomData;

use crate::scalar::{Mode, Num, Plain};
use crate::tangent::{
    Cotangents, Differentiable, Fits, Lifter, Lower, Mover, NoTangent, OnScalar, ScalarPath, ShapeError, Twinned,
    Visitor, Walk,
};

/// A function's macro cannot name its own module, so it carries a key, and inference finds the twin from that.
pub struct Key<const K: u64>;

pub trait Registered<Handle> {
    const HANDLE: Handle;
}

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

/// The tangent of a field, which is [`NoTangent`] unless it is `DIFFERENTIABLE`.
pub trait Field<const DIFFERENTIABLE: bool> {
    type Tangent;
    fn overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents);
    fn walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits;
    fn update(&mut self, mover: &mut Mover) -> Fits;
    /// `None` if the field is only to be copied.
    fn rebuilt(&self, mover: &mut Mover) -> Result<Option<Self>, ShapeError>
    where
        Self: Sized;
}

impl<T: Differentiable> Field<true> for T {
    type Tangent = T::Tangent;

    #[inline]
    fn overwrite(&self, tangent: &mut T::Tangent, cotangents: &mut impl Cotangents) {
        self.__overwrite(tangent, cotangents);
    }

    #[inline]
    fn walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        self.__walk(tangent, path, walk)
    }

    #[inline]
    fn update(&mut self, mover: &mut Mover) -> Fits {
        self.__update(mover)
    }

    fn rebuilt(&self, mover: &mut Mover) -> Result<Option<T>, ShapeError> {
        self.__rebuilt(mover).map(Some)
    }
}

impl<T: ?Sized> Field<false> for T {
    type Tangent = NoTangent;

    #[inline]
    fn overwrite(&self, _: &mut NoTangent, _: &mut impl Cotangents) {}

    #[inline]
    fn walk(&self, _: Option<&Self::Tangent>, _: &ScalarPath<'_>, _: &mut Walk<impl OnScalar>) -> Fits {
        Ok(())
    }

    #[inline]
    fn update(&mut self, _: &mut Mover) -> Fits {
        Ok(())
    }

    fn rebuilt(&self, _: &mut Mover) -> Result<Option<T>, ShapeError>
    where
        T: Sized,
    {
        Ok(None)
    }
}

/// Converts a field between its plain and twin types in the best way that it allows. See Note [Probes].
///
/// The inherent methods serve what is differentiable, [`Copied`] what has no twin, [`IfEmpty`] a container of
/// anything else, and [`Unconvertible`] the rest.
pub struct Conversion<Original, Twin, M>(pub &'static str, pub PhantomData<(Original, Twin, M)>);

impl<M: Mode, T: Differentiable<Twin<M> = U>, U> Conversion<T, U, M> {
    #[inline]
    pub fn lift(self, field: &T, lifter: &mut impl Lifter<M>) -> U {
        field.__twin(lifter)
    }
}

impl<M: Mode, T, U: Lower<M, Plain = T>> Conversion<T, U, M> {
    #[inline]
    pub fn lower(self, field: &U, visitor: &mut impl Visitor<M>) -> T {
        field.lower(visitor)
    }
}

pub trait Copied<T: Clone>: Sized {
    #[inline]
    fn copy(self, field: &T) -> T {
        field.clone()
    }

    #[inline]
    fn lift<L>(self, field: &T, _: &mut L) -> T {
        field.clone()
    }

    #[inline]
    fn lower<V>(self, field: &T, _: &mut V) -> T {
        field.clone()
    }
}

impl<T: Clone, M> Copied<T> for Conversion<T, T, M> {}

/// A container that is empty by default.
pub trait Container: Default {
    fn is_vacant(&self) -> bool;
}

impl<T> Container for alloc::vec::Vec<T> {
    fn is_vacant(&self) -> bool {
        self.is_empty()
    }
}

impl<T> Container for Option<T> {
    fn is_vacant(&self) -> bool {
        self.is_none()
    }
}

pub trait IfEmpty<T: Container, U: Container>: Sized {
    fn require(self, is_empty: bool);

    fn lift<L>(self, field: &T, _: &mut L) -> U {
        self.require(field.is_vacant());
        U::default()
    }

    fn lower<V>(self, field: &U, _: &mut V) -> T {
        self.require(field.is_vacant());
        T::default()
    }
}

impl<T: Container, U: Container, M> IfEmpty<T, U> for &Conversion<T, U, M> {
    fn require(self, is_empty: bool) {
        if !is_empty {
            refuse(self.0);
        }
    }
}

fn refuse(field: &str) -> ! {
    panic!(
        "{field} cannot be copied into or out of differentiated code: its type must be `Differentiable`, or else \
         `Clone` with `#[no_derivative]` on the field"
    )
}

pub trait Unconvertible<T, U>: Sized {
    fn refuse(self) -> !;

    fn copy(self, _: &T) -> U {
        self.refuse()
    }

    fn lift<L>(self, _: &T, _: &mut L) -> U {
        self.refuse()
    }

    fn lower<V>(self, _: &U, _: &mut V) -> T {
        self.refuse()
    }
}

impl<T, U, M> Unconvertible<T, U> for &mut Conversion<T, U, M> {
    fn refuse(self) -> ! {
        refuse(self.0)
    }
}

/// Clones a field of a twin whose `Clone` impl exists only if the field has one. See Note [Probes].
pub struct Cloning<'a, T>(pub &'a T);

impl<T: Clone> Cloning<'_, T> {
    #[inline(always)]
    pub fn field(self) -> T {
        self.0.clone()
    }
}

pub trait Uncloneable<T> {
    fn field(self) -> T;
}

impl<T> Uncloneable<T> for Cloning<'_, T> {
    fn field(self) -> T {
        panic!("a hand-written `impl Clone` needs `#[differentiable]`")
    }
}

/// What a twin's `Clone` does, unless an annotated impl has given it an inherent method of this name.
pub trait Fieldwise {
    fn __clone(&self) -> Self;
}

/// What a twin's `Default` does, unless an annotated impl has given it an inherent function of this name.
pub trait LiftedDefault<M> {
    fn __default() -> Self;
}

impl<M: Mode, T: Lower<M, Plain: Default + Differentiable<Twin<M> = T>>> LiftedDefault<M> for T {
    fn __default() -> T {
        T::Plain::default().__twin::<M>(&mut crate::tangent::Constants::default())
    }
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
