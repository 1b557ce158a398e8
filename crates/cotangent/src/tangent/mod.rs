//! Values that have derivatives, and the types of those derivatives.

mod collections;
mod imports;
mod leaves;
pub(crate) mod mover;
mod operators;
mod primitives;
mod products;
mod results;
mod shape;
mod small;
mod twins;
pub(crate) mod vector;
mod walk;
mod wrappers;

use alloc::vec::Vec;
use core::fmt::Display;

pub(crate) use collections::flatten_each;
pub use imports::{AlreadyImported, Imported, NotImported, Provided, is_imported};
pub use leaves::{Constants, Cotangents, Discard, Lifter, Seeds, Stream, Visitor, Zeros};
pub(crate) use leaves::{Ones, SHAPE_CHANGED};
pub(crate) use mover::overwrite;
pub use mover::{Constructed, DebugReason, Mover, Refusal, Replace, refused_by};
pub(crate) use shape::fitting;
pub use shape::{Fits, ShapeError, error_within};
pub(crate) use small::{Addresses, Rare, array_of, unrolled, unrolled_array};
pub use small::{Memo, Queue};
pub use twins::{Factor, Numbers, TwinTangent, TwinValue, TwinVector, Wide};
pub use vector::TangentVector;
pub(crate) use walk::{Excess, Met, covers, visit, walk};
pub use walk::{OnScalar, ScalarPath, Walk};

use crate::scalar::Mode;

/// A type whose floats can be differentiated.
///
/// Floats implement it, and so do tuples, arrays, slices, `Vec`, `VecDeque`, maps, `Option`, `Result`, `Box`, `Rc`,
/// `Arc`, `Cell` and `RefCell` of types that do. Integers, `bool`, `char` and strings have [`NoTangent`]. Derive it
/// for your own types; it cannot be implemented by hand.
///
/// ```
/// use cotangent::{Differentiable, gradient};
///
/// #[derive(Differentiable)]
/// struct Line {
///     slope: f64,
///     offset: f64,
/// }
///
/// let g = gradient!(|line: &Line| line.slope * 3.0 + line.offset, &Line { slope: 1.0, offset: 0.0 });
/// assert_eq!(g, LineTangent { slope: 3.0, offset: 1.0 });
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Differentiable`",
    label = "a derivative is asked for here",
    note = "put `#[derive(Differentiable)]` on the type, or let a closure capture the value to keep it constant"
)]
pub trait Differentiable: Twinned + Replace {
    /// The type of a derivative with respect to `Self`, which has its shape.
    type Tangent: TangentVector;

    /// Adds `step`. A shared value moves once, and stays shared.
    ///
    /// # Panics
    ///
    /// Where [`try_move_by`](Self::try_move_by) gives an error.
    ///
    /// ```
    /// # use cotangent::Differentiable;
    /// let mut point = (1.0, vec![2.0]);
    /// point.move_by(&(0.5, vec![]));
    /// assert_eq!(point, (1.5, vec![2.0]));
    /// ```
    #[track_caller]
    fn move_by(&mut self, step: &Self::Tangent) {
        fitting(self.try_move_by(step));
    }

    /// Adds `step`. A part whose type has `#[tangent(construct = ..)]` is made anew by that function, from its fields.
    ///
    /// # Errors
    ///
    /// If `step` does not fit, or a constructor fails. Nothing has changed then.
    ///
    /// ```
    /// # use cotangent::Differentiable;
    /// assert!(vec![1.0, 2.0].try_move_by(&vec![1.0]).is_err());
    /// ```
    fn try_move_by(&mut self, step: &Self::Tangent) -> Result<(), ShapeError> {
        let mut floats = Vec::new();
        let has_constructor = walk(self, Some(step), Excess::Nothing, |met| {
            floats.extend(met.is_first(met.tangent)?.then_some(met.value + met.tangent));
            Ok(())
        })?;
        mover::assign(self, floats, has_constructor)
    }

    /// Shows `visitor` each float with its path, in the order of [`to_flat`](Self::to_flat).
    ///
    /// ```
    /// # use cotangent::Differentiable;
    /// let mut lines = Vec::new();
    /// (1.0, [2.0]).for_each_scalar(|path, value| lines.push(format!("{path} = {value}")));
    /// assert_eq!(lines, [".0 = 1", ".1[0] = 2"]);
    /// ```
    fn for_each_scalar(&self, mut visitor: impl FnMut(&dyn Display, f64)) {
        visit(self, None, |met| visitor(met.path, met.value));
    }

    /// The floats that have derivatives, with fields in the order of their declaration.
    ///
    /// A shared value appears at each of its places, so that this lines up with the flat copy of a gradient. A tangent
    /// gives only what it stores; see [`TangentVector::canonical`].
    ///
    /// ```
    /// # use cotangent::Differentiable;
    /// assert_eq!((1.0, 7, vec![2.0_f32]).to_flat(), [1.0, 2.0]);
    /// ```
    fn to_flat(&self) -> Vec<f64> {
        let mut flat = Vec::new();
        visit(self, None, |met| flat.push(met.value));
        flat
    }

    /// The inverse of [`to_flat`](Self::to_flat). A shared value takes the floats at its first place.
    ///
    /// # Errors
    ///
    /// If the length is wrong, or a constructor fails. Nothing has changed then.
    ///
    /// ```
    /// # use cotangent::Differentiable;
    /// let mut point = (0.0, [0.0]);
    /// point.copy_from_flat(&[1.0, 2.0]).unwrap();
    /// assert_eq!(point, (1.0, [2.0]));
    /// ```
    fn copy_from_flat(&mut self, flat: &[f64]) -> Result<(), ShapeError> {
        let (mut count, mut floats) = (0, Vec::with_capacity(flat.len()));
        let has_constructor = walk(self, None, Excess::Nothing, |met| {
            floats.extend(flat.get(count).filter(|_| !met.is_repeated));
            count += 1;
            Ok(())
        })?;
        if count != flat.len() {
            return Err(ShapeError::flat_lengths(count, flat.len()));
        }
        mover::assign(self, floats, has_constructor)
    }

    /// Builds the twin. Every hidden method, and `Lower::lower`, meets the floats in the same order.
    #[doc(hidden)]
    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M>;

    /// Gives `tangent` this value's shape, and the next cotangents. It allocates only to change the shape.
    #[doc(hidden)]
    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents);

    /// Reads each float beside its tangent. `None`, like all that a tangent leaves out, is zero. See Note [Walks].
    #[doc(hidden)]
    fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits;

    /// Takes the mover's floats.
    #[doc(hidden)]
    fn __update(&mut self, mover: &mut Mover) -> Fits;

    /// A copy with the mover's floats.
    #[doc(hidden)]
    fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError>
    where
        Self: Sized;

    /// For a cell, what exchanges its contents with another's.
    #[doc(hidden)]
    fn __swapper() -> Option<fn(&Self, &Self)> {
        None
    }

    /// See Note [Algebra on twins].
    #[doc(hidden)]
    fn __imports_value(&self) -> Imported<true> {
        Imported
    }

    /// Appends one seed for each float.
    #[doc(hidden)]
    #[inline(always)]
    fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), ShapeError> {
        seeds.extend(
            #[inline(always)]
            |walk| self.__walk(tangent, &ScalarPath::Root, walk),
        )
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __tangent(&self, cotangents: &mut impl Cotangents) -> Self::Tangent {
        let mut tangent = Self::Tangent::zero();
        self.__overwrite(&mut tangent, cotangents);
        tangent
    }

    /// Floats override this with one loop, which is vectorised.
    #[doc(hidden)]
    #[inline]
    fn __twin_each<M: Mode>(items: &[Self], lifter: &mut impl Lifter<M>) -> Vec<Self::Twin<M>>
    where
        Self: Sized,
    {
        items.iter().map(|item| item.__twin(lifter)).collect()
    }

    /// Floats override this with one copy.
    #[doc(hidden)]
    #[inline]
    fn __overwrite_each(items: &[Self], tangents: &mut [Self::Tangent], cotangents: &mut impl Cotangents)
    where
        Self: Sized,
    {
        items.iter().zip(tangents).for_each(|(item, tangent)| item.__overwrite(tangent, cotangents));
    }
}

/// The type of a derivative with respect to `T`.
///
/// ```
/// let g: cotangent::Tangent<[f64]> = cotangent::gradient!(|x: &[f64]| x[0] * x[1], &[2.0, 3.0]);
/// assert_eq!(g, vec![3.0, 2.0]);
/// ```
pub type Tangent<T> = <T as Differentiable>::Tangent;

/// The derivative with respect to something that has none, such as an integer.
///
/// ```
/// use cotangent::{NoTangent, gradient};
///
/// assert_eq!(gradient!(|x: f64, n: i32| x.powi(n), 3.0, 2), (6.0, NoTangent));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NoTangent;

impl TangentVector for NoTangent {
    fn zero() -> Self {
        NoTangent
    }

    fn __zip(&mut self, _: Option<&Self>, _: &mut impl FnMut(f64, f64) -> f64) {}
}

/// A type with a counterpart in which every float is a `Num`. That of an unsized type is its owned form.
///
/// More types have a twin than are [`Differentiable`]: a reference or a function pointer cannot be converted to its own.
pub trait Twinned {
    #[doc(hidden)]
    type Twin<M: Mode>;
}

/// The way back from a twin, which drops the derivatives after showing each number to `visitor`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Differentiable`",
    note = "return floats, or types with `#[derive(Differentiable)]`, or std's containers of those"
)]
pub trait Lower<M: Mode> {
    type Plain;
    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain;
}

/// Data that a twin converts when plain code hands it over. It may hold floats, and a copy of it is as good.
pub trait Liftable: Differentiable {}
