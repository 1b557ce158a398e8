//! Where a plain value enters a twin and becomes a constant.
//!
//! Note [Probes]: the macro sees no types, so it lets method lookup choose. An inherent method of a wrapper applies
//! wherever its bounds hold; otherwise a trait's method of the same name passes the value on unchanged.

use alloc::boxed::Box;
use core::cell::OnceCell;
use core::marker::PhantomData;
use core::ops::Deref;

use super::once::Once;
use super::referent::Referent;
use super::table::{Table, Untyped};
use crate::scalar::{Mode, Num, Plain, Real, constant};
use crate::tangent::{Constants, Liftable};

/// Makes a result a `Num`, unless the context expects a plain float: then the hint is deref-coerced.
pub struct Hint<T>(PhantomData<T>);

#[inline(always)]
pub const fn hint<F, M>() -> &'static Hint<Num<F, M>> {
    &Hint(PhantomData)
}

impl<F, M> Deref for Hint<Num<F, M>> {
    type Target = Hint<F>;

    #[inline(always)]
    fn deref(&self) -> &Hint<F> {
        &Hint(PhantomData)
    }
}

/// A float or a `Num`.
pub trait Scalar {
    type Float;
    fn from_constant(value: Self::Float) -> Self;
}

impl<F: Real> Scalar for F {
    type Float = F;

    #[inline(always)]
    fn from_constant(value: F) -> F {
        value
    }
}

impl<F: Real, M: Mode> Scalar for Num<F, M> {
    type Float = F;

    #[inline(always)]
    fn from_constant(value: F) -> Self {
        constant(value)
    }
}

#[inline(always)]
pub fn literal<T: Scalar>(_: &Hint<T>, value: T::Float) -> T {
    T::from_constant(value)
}

/// A value of unknown type on its way into a twin. See Note [Probes].
pub struct Lift<T>(pub T);

/// A [`Lift`] that turned out to hold a float.
pub struct LiftFloat<F>(pub(super) F);

impl<F: Real> Lift<F> {
    #[inline(always)]
    pub fn float(self) -> LiftFloat<F> {
        LiftFloat(self.0)
    }
}

impl<F: Real> Lift<&F> {
    #[inline(always)]
    pub fn by_value(self) -> Lift<F> {
        Lift(*self.0)
    }
}

impl<F: Real> LiftFloat<F> {
    #[inline(always)]
    pub fn data<M>(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn success<M>(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn finish<T: Scalar<Float = F>>(self, _: &Hint<T>) -> T {
        T::from_constant(self.0)
    }
}

impl<T> Lift<T> {
    #[inline(always)]
    pub fn finish<M>(self, _: &Hint<Num<f64, M>>) -> T {
        self.0
    }
}

impl<T: Liftable> Lift<T> {
    #[inline]
    pub fn data<M: Mode>(self) -> Lift<T::Twin<M>> {
        Lift(self.0.__twin(&mut Constants::default()))
    }
}

impl<T: Liftable, E> Lift<Result<T, E>> {
    /// For a result whose error has no twin.
    #[inline]
    pub fn success<M: Mode>(self) -> Lift<Result<T::Twin<M>, E>> {
        Lift(self.0.map(|value| Lift(value).data::<M>().0))
    }
}

impl<'a, T: ?Sized> Lift<&&'a T> {
    #[inline(always)]
    pub fn peel(self) -> Lift<&'a T> {
        Lift(*self.0)
    }
}

impl<'a, T: ?Sized> Lift<&'a &mut T> {
    #[inline(always)]
    pub fn peel(self) -> Lift<&'a T> {
        Lift(*self.0)
    }
}

impl<T: Liftable + Referent + ?Sized> Lift<&T> {
    /// Somewhere to keep the twin that `view` lends.
    #[inline(always)]
    pub fn cell<M: Mode>(self) -> OnceCell<T::Twin<M>> {
        OnceCell::new()
    }

    #[inline]
    pub fn view<'c, M: Mode>(self, cell: &'c impl Once<T::Twin<M>>) -> Lift<&'c T::View<M>>
    where
        T::Twin<M>: 'c,
    {
        Lift(T::view(cell.get_or_init(|| self.0.__twin(&mut Constants::default()))))
    }

    /// Like `view`, for a twin that lasts to the end of the statement.
    #[inline]
    pub fn copied<M: Mode>(self) -> Lift<TemporaryTwin<T, M>> {
        Lift(TemporaryTwin(self.0.__twin(&mut Constants::default())))
    }

    /// Like `view`, for a constant or a static, which is converted once for each mode.
    #[inline]
    pub fn tabulated<M: Mode>(self, table: &'static Table) -> Lift<&'static T::View<M>>
    where
        T: 'static,
        T::Twin<M>: Send + Sync,
    {
        Lift(T::view(table.get_or_init(|| self.0.__twin::<M>(&mut Constants::default()))))
    }

    /// See Note [Constants in a closure].
    #[inline]
    pub fn tabulated_if<'c, M: Mode>(
        self,
        is_constant: bool,
        table: &'static Table,
        cell: &'c impl Once<Untyped>,
    ) -> Lift<&'c T::View<M>>
    where
        T: 'static,
        T::Twin<M>: Send + Sync,
    {
        if is_constant {
            return self.tabulated::<M>(table);
        }
        let twin = cell.get_or_init(|| Box::new(self.0.__twin::<M>(&mut Constants::default())));
        Lift(T::view(twin.downcast_ref().expect("a cell serves one place")))
    }
}

pub struct TemporaryTwin<T: Referent + ?Sized, M: Mode>(T::Twin<M>);

impl<T: Referent + ?Sized, M: Mode> Deref for TemporaryTwin<T, M> {
    type Target = T::View<M>;

    #[inline(always)]
    fn deref(&self) -> &T::View<M> {
        T::view(&self.0)
    }
}

/// A [`Lift`] of something that is its own twin, such as a list of pairs of indices.
pub struct Floatless<T>(pub T);

impl<'a, T: Referent<View<Plain> = T> + ?Sized> Lift<&'a T> {
    #[inline(always)]
    pub fn floatless(self) -> Floatless<&'a T> {
        Floatless(self.0)
    }
}

impl<T> Unlifted for Floatless<T> {}

/// The steps of [`Lift`] for a value that needs none.
pub trait Unlifted: Sized {
    #[inline(always)]
    fn by_value(self) -> Self {
        self
    }

    #[inline(always)]
    fn float(self) -> Self {
        self
    }

    #[inline(always)]
    fn data<M>(self) -> Self {
        self
    }

    #[inline(always)]
    fn success<M>(self) -> Self {
        self
    }

    #[inline(always)]
    fn peel(self) -> Self {
        self
    }

    #[inline(always)]
    fn cell<M>(self) -> OnceCell<()> {
        OnceCell::new()
    }

    #[inline(always)]
    fn view<M>(self, _: &impl Sized) -> Self {
        self
    }

    #[inline(always)]
    fn copied<M>(self) -> Self {
        self
    }

    #[inline(always)]
    fn floatless(self) -> Self {
        self
    }

    #[inline(always)]
    fn tabulated<M>(self, _: &Table) -> Self {
        self
    }

    #[inline(always)]
    fn tabulated_if<M>(self, _: bool, _: &Table, _: &impl Sized) -> Self {
        self
    }
}

impl<T> Unlifted for Lift<T> {}

/// What a parameter of type `Num<F, M>` accepts from a variable that may hold a plain float.
pub trait IntoNum<F, M> {
    fn into_num(self) -> Num<F, M>;
}

impl<F: Real, M: Mode> IntoNum<F, M> for F {
    #[inline(always)]
    fn into_num(self) -> Num<F, M> {
        constant(self)
    }
}

impl<F: Real, M: Mode> IntoNum<F, M> for Num<F, M> {
    #[inline(always)]
    fn into_num(self) -> Self {
        self
    }
}
