//! What the rules for `nalgebra`'s short cuts share.
//!
//! Note [Mending]: where `nalgebra` skips work on a zero, the derivative that the zero carries is lost. A rule for such a
//! function takes the value from `nalgebra`, run on constants, and the derivative from a formula that is smooth there.
//! The formula is ordinary arithmetic on numbers, so it serves every mode and order.
//!
//! A rule asks no more of an entry than the original does, so that it applies in code that is generic over the field.
//! It finds out through `Any` whether the entry holds numbers, which is settled at compile time.

use core::any::{Any, TypeId};
use core::marker::PhantomData;

use nalgebra::allocator::Allocator;
use nalgebra::{Complex, ComplexField, DefaultAllocator, Dim, Matrix, OMatrix, RawStorage, Scalar};

use crate::scalar::{Mode, Num, Real, constant, convert};

/// Formulas have one width, whatever the entries'.
pub type Number<M> = Num<f64, M>;

/// A real or a complex number in a formula.
pub trait Smooth<M: Mode>: ComplexField<RealField = Number<M>> + Copy + Into<Complex<Number<M>>> {
    fn of(number: Complex<Number<M>>) -> Self;

    fn map_parts(self, change: impl Fn(Number<M>) -> Number<M>) -> Self;
}

impl<M: Mode> Smooth<M> for Number<M> {
    fn of(number: Complex<Self>) -> Self {
        number.re
    }

    fn map_parts(self, change: impl Fn(Self) -> Self) -> Self {
        change(self)
    }
}

impl<M: Mode> Smooth<M> for Complex<Number<M>> {
    fn of(number: Self) -> Self {
        number
    }

    fn map_parts(self, change: impl Fn(Number<M>) -> Number<M>) -> Self {
        Complex::new(change(self.re), change(self.im))
    }
}

pub const fn is_complex<T: ComplexField>() -> bool {
    size_of::<T>() > size_of::<T::RealField>()
}

/// The values alone, so that a test of them records nothing.
pub fn values<M: Mode, R: Dim, C: Dim>(numbers: &OMatrix<Number<M>, R, C>) -> OMatrix<f64, R, C>
where
    DefaultAllocator: Allocator<R, C>,
{
    numbers.map(|number| number.value)
}

/// The rules for entries of type `T`, in mode `M`.
pub struct Mender<T, M>(PhantomData<(T, M)>);

impl<T: Scalar, M: Mode> Mender<T, M> {
    /// An entry that holds no number, such as a plain float, reads as a constant NaN, which is near no short cut.
    #[inline]
    pub fn number<N: Smooth<M>>(entry: &T) -> N {
        let number = read::<f64, M>(entry).or_else(|| read::<f32, M>(entry));
        N::of(number.unwrap_or(constant(f64::NAN).into()))
    }

    #[inline]
    pub fn numbers<N: Smooth<M>, R: Dim, C: Dim>(matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>) -> OMatrix<N, R, C>
    where
        DefaultAllocator: Allocator<R, C>,
    {
        matrix.map(|entry| Self::number(&entry))
    }

    pub fn is_active<R: Dim, C: Dim>(matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>) -> bool {
        matrix
            .iter()
            .map(Self::number)
            .any(|Complex { re, im }| !(re.derivative.is_constant() && im.derivative.is_constant()))
    }

    /// That of the entries' width.
    pub fn epsilon() -> f64 {
        let narrow = [TypeId::of::<Num<f32, M>>(), TypeId::of::<Complex<Num<f32, M>>>()];
        if narrow.contains(&TypeId::of::<T>()) { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// The same value as a constant.
    pub fn still(mut entry: T) -> T {
        Self::mend(&mut entry, Complex::default());
        entry
    }

    /// The same values as constants.
    pub fn frozen<R: Dim, C: Dim>(matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>) -> OMatrix<T, R, C>
    where
        DefaultAllocator: Allocator<R, C>,
    {
        matrix.map(Self::still)
    }

    /// The values of `exact` with the derivatives of `smooth`, which has as many entries.
    pub fn mended<R: Dim, C: Dim>(mut exact: OMatrix<T, R, C>, smooth: &[impl Smooth<M>]) -> OMatrix<T, R, C>
    where
        DefaultAllocator: Allocator<R, C>,
    {
        debug_assert_eq!(exact.len(), smooth.len());
        exact.iter_mut().zip(smooth).for_each(|(exact, &smooth)| Self::mend(exact, smooth.into()));
        exact
    }

    fn mend(exact: &mut T, smooth: Complex<Number<M>>) {
        write::<f64, M>(exact, smooth);
        write::<f32, M>(exact, smooth);
    }
}

#[inline(always)]
fn read<F: Real, M: Mode>(entry: &dyn Any) -> Option<Complex<Number<M>>> {
    let real = entry.downcast_ref().map(|&re| Complex::new(re, Num::default()));
    let Complex::<Num<F, M>> { re, im } = real.or(entry.downcast_ref().copied())?;
    Some(Complex::new(convert(re), convert(im)))
}

#[inline(always)]
fn write<F: Real, M: Mode>(entry: &mut dyn Any, smooth: Complex<Number<M>>) {
    if let Some(real) = entry.downcast_mut::<Num<F, M>>() {
        real.derivative = smooth.re.derivative;
    } else if let Some(Complex { re, im }) = entry.downcast_mut::<Complex<Num<F, M>>>() {
        (re.derivative, im.derivative) = (smooth.re.derivative, smooth.im.derivative);
    }
}
