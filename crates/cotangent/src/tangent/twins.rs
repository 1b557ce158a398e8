//! The algebra in differentiated code.
//!
//! Note [Algebra on twins]: a twin has no walks of its own. It is taken apart into its plain value and a list of its
//! numbers. The plain algebra settles the shape of the result, the arithmetic runs on the lists, and the result is lifted
//! from both. That cannot run a constructor or write through a shared cell, so moving either is a compile error.
//!
//! A twin must have these methods exactly where the plain code has them, or they would clash with a user's own, or win
//! over them. So code that mentions one gets `twin_algebra!`, whose traits apply only if the public ones are imported.

use alloc::vec::{self, Vec};
use core::fmt::Display;

use super::walk::{Excess, Met};
use super::{
    Differentiable, Fits, Lifter, Lower, Memo, OnScalar, ScalarPath, ShapeError, Tangent, TangentVector, Twinned,
    Visitor, Walk, fitting,
};
use crate::scalar::{Mode, Num, Real, constant, convert, times};

/// The twin of the tangent of a twin's plain type.
pub type TwinTangent<T, M> = <Tangent<<T as Lower<M>>::Plain> as Twinned>::Twin<M>;

struct Taken<M>(Vec<Num<f64, M>>, Option<Memo>);

impl<M: Mode> Visitor<M> for Taken<M> {
    #[inline]
    fn visit<F: Real>(&mut self, number: Num<F, M>) {
        self.0.push(convert(number));
    }

    fn memo(&mut self) -> Option<&mut Memo> {
        self.1.as_mut()
    }
}

/// With a `memo`, a shared value stays one and has its numbers at its first place only.
fn take_apart<M: Mode, T: Lower<M>>(twin: &T, memo: Option<Memo>) -> (T::Plain, vec::IntoIter<Num<f64, M>>) {
    let mut taken = Taken(Vec::new(), memo);
    (twin.lower(&mut taken), taken.0.into_iter())
}

struct Supplied<I>(I, Memo);

impl<M: Mode, I: Iterator<Item = Num<f64, M>>> Lifter<M> for Supplied<I> {
    const ACTIVE: bool = false;

    #[inline]
    fn lift<F: Real>(&mut self, _: F) -> Num<F, M> {
        convert(self.0.next().expect("there is a number for each float"))
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.1
    }
}

fn assemble<M: Mode, P: Differentiable>(shape: &P, numbers: impl IntoIterator<Item = Num<f64, M>>) -> P::Twin<M> {
    shape.__twin(&mut Supplied(numbers.into_iter(), Memo::new()))
}

struct Moving<F, const MOVES_TWIN: bool>(F);

impl<F: FnMut(Met<'_>) -> Fits, const MOVES_TWIN: bool> OnScalar for Moving<F, MOVES_TWIN> {
    const MOVES_TWIN: bool = MOVES_TWIN;

    fn meet(&mut self, met: Met<'_>) -> Fits {
        self.0(met)
    }
}

/// The numbers of `tangent` with its zeros written out, one for each float of `shape` at its first place.
fn spread<M: Mode, P: Differentiable + ?Sized, const MOVES_TWIN: bool>(
    tangent: &impl Lower<M, Plain = P::Tangent>,
    shape: &P,
) -> Result<Vec<Num<f64, M>>, ShapeError> {
    let ((plain, mut numbers), mut spread) = (take_apart(tangent, None), Vec::new());
    let is_stored = plain.map_scalars(|_| 1.0);
    let on_scalar = Moving::<_, MOVES_TWIN>(|met: Met<'_>| {
        let number = if met.tangent == 0.0 { None } else { numbers.next() }.unwrap_or(constant(0.0));
        spread.extend(met.is_first(number.value)?.then_some(number));
        Ok(())
    });
    shape.__walk(Some(&is_stored), &ScalarPath::Root, &mut Walk::new(Excess::Nothing, on_scalar))?;
    Ok(spread)
}

/// The methods of [`Differentiable`], for a twin.
pub trait TwinValue<M: Mode>: Lower<M, Plain: Differentiable<Twin<M> = Self>> + Sized {
    fn to_flat(&self) -> Vec<Num<f64, M>> {
        take_apart(self, None).1.collect()
    }

    fn for_each_scalar(&self, mut visit: impl FnMut(&dyn Display, Num<f64, M>)) {
        let (plain, mut numbers) = take_apart(self, None);
        plain.for_each_scalar(|path, _| visit(path, numbers.next().expect("there is a number for each float")));
    }

    fn copy_from_flat(&mut self, flat: &[Num<f64, M>]) -> Fits {
        let (plain, _) = take_apart(self, Some(Memo::new()));
        let (mut count, mut numbers) = (0, Vec::new());
        let on_scalar = Moving::<_, true>(|met: Met<'_>| {
            numbers.extend(flat.get(count).filter(|_| !met.is_repeated).copied());
            count += 1;
            Ok(())
        });
        plain.__walk(None, &ScalarPath::Root, &mut Walk::new(Excess::Nothing, on_scalar))?;
        if count != flat.len() {
            return Err(ShapeError::flat_lengths(count, flat.len()));
        }
        *self = assemble(&plain, numbers);
        Ok(())
    }

    fn try_move_by(&mut self, step: &impl Lower<M, Plain = Tangent<Self::Plain>>) -> Fits {
        let (plain, numbers) = take_apart(self, Some(Memo::new()));
        let steps = spread::<M, _, true>(step, &plain)?;
        *self = assemble(&plain, numbers.zip(steps).map(|(number, step)| number + step));
        Ok(())
    }

    #[track_caller]
    fn move_by(&mut self, step: &impl Lower<M, Plain = Tangent<Self::Plain>>) {
        fitting(self.try_move_by(step));
    }
}

impl<M: Mode, T: Lower<M, Plain: Differentiable<Twin<M> = T>>> TwinValue<M> for T {}

/// The methods of [`TangentVector`], for a twin.
pub trait TwinVector<M: Mode>: Lower<M, Plain: TangentVector<Twin<M> = Self>> + Sized {
    fn zero() -> Self {
        Self::Plain::zero().__twin::<M>(&mut super::Constants::default())
    }

    fn plain(&self) -> Self::Plain {
        self.lower(&mut super::Discard::default())
    }

    fn map_scalars(&self, function: impl FnMut(Num<f64, M>) -> Num<f64, M>) -> Self {
        let (plain, numbers) = take_apart(self, None);
        assemble(&plain, numbers.map(function))
    }

    fn zip_scalars(
        &self,
        other: &Self,
        mut function: impl FnMut(Num<f64, M>, Num<f64, M>) -> Num<f64, M>,
    ) -> Result<Self, ShapeError> {
        let (shape, pairs) = paired(self, other)?;
        Ok(assemble(&shape, pairs.map(|(a, b)| function(a, b))))
    }

    #[track_caller]
    fn inner_product(&self, other: &Self) -> Num<f64, M> {
        fitting(paired(self, other)).1.fold(constant(0.0), |sum, (a, b)| sum + times(a, b))
    }

    #[track_caller]
    fn accumulate(&mut self, other: &Self) {
        *self = self.plus(other);
    }

    #[track_caller]
    fn plus(&self, other: &Self) -> Self {
        fitting(self.zip_scalars(other, |a, b| a + b))
    }

    #[track_caller]
    fn minus(&self, other: &Self) -> Self {
        fitting(self.zip_scalars(other, |a, b| a - b))
    }

    fn negated(&self) -> Self {
        self.map_scalars(|number| -number)
    }

    fn conj(&self) -> Self {
        self.map_scalars(super::vector::conjugator(&self.plain()))
    }

    fn scaled(&self, factor: impl Factor<Num<f64, M>>) -> Self {
        let factor = factor.widened();
        self.map_scalars(|number| times(number, factor))
    }

    fn is_zero(&self) -> bool {
        self.plain().is_zero()
    }

    fn equals(&self, other: &Self) -> bool {
        self.plain().equals(&other.plain())
    }

    #[track_caller]
    fn canonical(&self, primal: &(impl Lower<M, Plain: Differentiable<Tangent = Self::Plain>> + ?Sized)) -> Self {
        let shape = self.plain().canonical(&primal.lower(&mut super::Discard::default()));
        assemble(&shape, fitting(spread::<M, _, false>(self, &shape)))
    }
}

impl<M: Mode, T: Lower<M, Plain: TangentVector<Twin<M> = T>>> TwinVector<M> for T {}

type Pairs<M> = core::iter::Zip<vec::IntoIter<Num<f64, M>>, vec::IntoIter<Num<f64, M>>>;

/// The shape that covers both tangents, and their numbers in it.
fn paired<M: Mode, T: TwinVector<M>>(a: &T, b: &T) -> Result<(T::Plain, Pairs<M>), ShapeError> {
    let shape = a.plain().zip_scalars(&b.plain(), |_, _| 0.0)?;
    let pairs = spread::<M, _, false>(a, &shape)?.into_iter().zip(spread::<M, _, false>(b, &shape)?);
    Ok((shape, pairs))
}

/// What a tangent whose scalars are `S` can be multiplied by.
#[diagnostic::on_unimplemented(message = "a tangent can be scaled by an `f64` or an `f32`, not by `{Self}`")]
pub trait Factor<S> {
    fn widened(self) -> S;
}

impl<F: Real> Factor<f64> for F {
    fn widened(self) -> f64 {
        self.widen()
    }
}

impl<F: Real, M: Mode> Factor<Num<f64, M>> for F {
    fn widened(self) -> Num<f64, M> {
        constant(self.widen())
    }
}

impl<F: Real, M: Mode> Factor<Num<f64, M>> for Num<F, M> {
    fn widened(self) -> Num<f64, M> {
        convert(self)
    }
}

pub type Wide<M> = Num<f64, M>;
pub type Numbers<M> = Vec<Num<f64, M>>;

/// The twin of `Tangent<T>`. See Note [Asking a name].
#[doc(hidden)]
#[macro_export]
macro_rules! __tangent {
    (type $M:ty, $prefix:tt $path:tt [$Twin:ty,] $plain:tt $($rest:tt)*) => {
        $crate::__private::Same::<$crate::__private::TwinTangent<$Twin, $M>> $($rest)*
    };
    ($($question:tt)*) => { $crate::__private::unannotated! { $($question)* } };
}
