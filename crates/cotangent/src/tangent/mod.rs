//! Values that have derivatives, and the types of those derivatives.

mod collections;
mod leaves;
mod primitives;
mod products;
mod shape;
mod wrappers;

use core::fmt::Debug;

pub(crate) use collections::flatten_each;
pub use leaves::{Constants, Cotangents, Discard, Lifter, Memo, Seeds, Visitor, Zeros};
pub use shape::Mismatch;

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
pub trait Differentiable: Twinned {
    /// The type of a derivative with respect to `Self`, which has its shape.
    type Tangent: TangentVector;

    /// Builds the twin. Every hidden method, and `Lower::lower`, meets the floats in the same order.
    #[doc(hidden)]
    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M>;

    /// Gives `tangent` this value's shape, and the next cotangents. It allocates only to change the shape.
    #[doc(hidden)]
    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents);

    /// Appends one seed for each float. `None`, like all that a tangent leaves out, is zero.
    #[doc(hidden)]
    fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch>;

    #[doc(hidden)]
    #[inline]
    fn __tangent(&self, cotangents: &mut impl Cotangents) -> Self::Tangent {
        let mut tangent = Self::Tangent::zero();
        self.__overwrite(&mut tangent, cotangents);
        tangent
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

/// A type that derivatives have.
///
/// ```
/// use cotangent::TangentVector;
///
/// assert_eq!(<(f64, Vec<f64>)>::zero(), (0.0, vec![]));
/// ```
pub trait TangentVector: Clone + Debug + PartialEq {
    /// The zero of every shape: whatever a tangent leaves out is zero.
    fn zero() -> Self;
}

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
}

/// A type with a counterpart in which every float is a `Num`. That of an unsized type is its owned form.
///
/// More types have a twin than are [`Differentiable`]: a reference or a function pointer cannot be converted to its own.
pub trait Twinned {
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
