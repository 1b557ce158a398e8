//! The algebra of tangents. See Note [Walks].

use core::fmt::Debug;
use core::hash::Hasher;
use core::ops::Neg;

use alloc::vec::Vec;

use super::walk::{Excess, visit, walk};
use super::{Differentiable, Imported, ScalarPath, ShapeError, fitting};
use crate::scalar::{Plain, constant, times};

/// A type that derivatives have. Whatever a tangent leaves out is zero, and every operation accepts that zero.
///
/// A derived tangent also has `+`, `-`, `*`, `/`, `Sum`, `==` and `Hash`. Std's types cannot be given those, so each is
/// a method here. Two tangents *conflict* where both have a sequence that is not empty and the lengths differ, or where
/// they have different variants and neither is the zero.
///
/// The derive implements it for each tangent that it declares; it cannot be implemented by hand.
///
/// ```
/// use cotangent::TangentVector;
///
/// let t = (1.0, vec![2.0, 3.0]);
/// assert_eq!(t.plus(&TangentVector::zero()).scaled(2.0), (2.0, vec![4.0, 6.0]));
/// ```
pub trait TangentVector: Differentiable<Tangent = Self> + Clone + Debug + PartialEq {
    /// The zero of every shape.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(<(f64, Vec<f64>)>::zero(), (0.0, vec![]));
    /// ```
    fn zero() -> Self;

    /// Takes on the parts that only `other` has, and combines each float with that of `other`, which does not conflict.
    #[doc(hidden)]
    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64);

    /// The name of an enum's variant.
    #[doc(hidden)]
    fn __variant(&self) -> &'static str {
        ""
    }

    /// See Note [Algebra on twins].
    #[doc(hidden)]
    fn __imports_vector(&self) -> Imported<true> {
        Imported
    }

    /// Adds `other` in place.
    ///
    /// # Panics
    ///
    /// If the two conflict. Nothing has changed then.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// let mut sum = Vec::zero();
    /// sum.accumulate(&vec![1.0, 2.0]);
    /// assert_eq!(sum, [1.0, 2.0]);
    /// ```
    #[inline]
    #[track_caller]
    fn accumulate(&mut self, other: &Self) {
        fitting(zip_in_place(self, other, |a, b| a + b));
    }

    /// The sum. It panics if the two conflict.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(Some(1.0).plus(&None), Some(1.0));
    /// ```
    #[must_use]
    #[track_caller]
    fn plus(&self, other: &Self) -> Self {
        fitting(self.zip_scalars(other, |a, b| a + b))
    }

    /// The difference. It panics if the two conflict.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(vec![].minus(&vec![1.0]), [-1.0]);
    /// ```
    #[must_use]
    #[track_caller]
    fn minus(&self, other: &Self) -> Self {
        fitting(self.zip_scalars(other, |a, b| a - b))
    }

    /// The opposite.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!([1.0, -2.0].negated(), [-1.0, 2.0]);
    /// ```
    #[must_use]
    fn negated(&self) -> Self {
        self.map_scalars(|scalar| -scalar)
    }

    /// The same tangent with each complex number in it conjugated. Real numbers stay as they are.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!((1.0, vec![2.0]).conj(), (1.0, vec![2.0]));
    /// ```
    #[must_use]
    fn conj(&self) -> Self {
        self.map_scalars(conjugator(self))
    }

    /// The multiple. A zero absorbs an infinite or NaN factor, as one that is left out does.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!([0.0, 2.0].scaled(f64::INFINITY), [0.0, f64::INFINITY]);
    /// ```
    #[must_use]
    fn scaled(&self, factor: f64) -> Self {
        self.map_scalars(|scalar| product(scalar, factor))
    }

    /// The sum of the products of matching floats. It panics if the two conflict.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!((2.0, vec![5.0]).inner_product(&(3.0, vec![])), 6.0);
    /// ```
    #[track_caller]
    fn inner_product(&self, other: &Self) -> f64 {
        let mut sum = 0.0;
        fitting(walk(self, Some(other), Excess::Omitted, |met| {
            sum += product(met.value, met.tangent);
            Ok(())
        }));
        sum
    }

    /// Whether every float is zero.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert!((-0.0, Some(vec![0.0])).is_zero());
    /// ```
    fn is_zero(&self) -> bool {
        is_part_of(self, None)
    }

    /// Whether the two have the same floats at the same paths, zeros aside. It is the `==` of a derived tangent.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert!((1.0, vec![0.0]).equals(&(1.0, vec![])));
    /// ```
    fn equals(&self, other: &Self) -> bool {
        is_part_of(self, Some(other)) && is_part_of(other, Some(self))
    }

    /// Feeds `state` a hash that agrees with [`equals`](Self::equals). It is the `Hash` of a derived tangent.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// use std::hash::{DefaultHasher, Hasher};
    ///
    /// let (mut a, mut b) = (DefaultHasher::new(), DefaultHasher::new());
    /// Some(-0.0).hash_scalars(&mut a);
    /// None::<f64>.hash_scalars(&mut b);
    /// assert_eq!(a.finish(), b.finish());
    /// ```
    fn hash_scalars(&self, state: &mut impl Hasher) {
        visit(self, None, |met| {
            if met.value != 0.0 {
                state.write_u64(met.value.to_bits());
                hash_path(met.path, state);
            }
        });
        // No float above has these bits, so they end the list.
        state.write_u64(0);
    }

    /// Applies `function` to each float that is stored, in the order of [`to_flat`](Differentiable::to_flat).
    ///
    /// What is left out has no shape, and stays zero. So if `function(0.0)` is not zero, fill the tangent out first with
    /// [`canonical`](Self::canonical).
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(vec![0.5, 7.0].map_scalars(|s| s.min(1.0)), [0.5, 1.0]);
    /// ```
    #[must_use]
    #[inline(always)]
    fn map_scalars(&self, mut function: impl FnMut(f64) -> f64) -> Self {
        let mut mapped = self.clone();
        mapped.__zip(
            None,
            &mut core::convert::identity(
                #[inline(always)]
                |scalar, _| function(scalar),
            ),
        );
        mapped
    }

    /// Applies `function` to each pair of matching floats. What only one side stores meets a zero.
    ///
    /// # Errors
    ///
    /// If the two conflict.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(vec![].zip_scalars(&vec![-1.0, 2.0], f64::max), Ok(vec![0.0, 2.0]));
    /// ```
    fn zip_scalars(&self, other: &Self, function: impl FnMut(f64, f64) -> f64) -> Result<Self, ShapeError> {
        let mut zipped = self.clone();
        zip_in_place(&mut zipped, other, function)?;
        Ok(zipped)
    }

    /// The same tangent with the whole shape of `primal`, and its zeros written out. It panics if it does not fit.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(Vec::zero().canonical(&vec![4.0, 5.0]), [0.0, 0.0]);
    /// ```
    #[must_use]
    #[track_caller]
    fn canonical<P: Differentiable<Tangent = Self> + ?Sized>(&self, primal: &P) -> Self {
        let mut scalars = Vec::new();
        fitting(walk(primal, Some(self), Excess::Nothing, |met| {
            scalars.push(met.tangent);
            Ok(())
        }));
        primal.__tangent(&mut scalars.into_iter())
    }

    /// An entry of a `Vec`, an array or a map. Past the end, or at a missing key, it is zero.
    ///
    /// ```
    /// # use cotangent::TangentVector;
    /// assert_eq!(vec![4.0].entry_or_zero(9), 0.0);
    /// assert_eq!(std::collections::BTreeMap::from([("a", 4.0)]).entry_or_zero("a"), 4.0);
    /// ```
    fn entry_or_zero<I>(&self, index: I) -> <Self as Entries<I>>::Entry
    where
        Self: Entries<I>,
    {
        self.stored(index).cloned().unwrap_or_else(TangentVector::zero)
    }
}

/// A tangent that can be indexed by `I`.
#[diagnostic::on_unimplemented(message = "`{Self}` has no entries that `{I}` can index")]
pub trait Entries<I> {
    type Entry: TangentVector;
    fn stored(&self, index: I) -> Option<&Self::Entry>;
}

#[inline]
fn zip_in_place<T: TangentVector>(
    tangent: &mut T,
    other: &T,
    mut combine: impl FnMut(f64, f64) -> f64,
) -> Result<(), ShapeError> {
    walk(tangent, Some(other), Excess::Omitted, |_| Ok(()))?;
    tangent.__zip(Some(other), &mut combine);
    Ok(())
}

/// Takes the numbers of `tangent` in order, and negates the imaginary parts.
pub(super) fn conjugator<N: Neg<Output = N>>(tangent: &impl TangentVector) -> impl FnMut(N) -> N {
    let mut are_imaginary = Vec::new();
    visit(tangent, None, |met| are_imaginary.push(matches!(met.path, ScalarPath::Imaginary(_))));
    let mut are_imaginary = are_imaginary.into_iter();
    move |number| if are_imaginary.next() == Some(true) { -number } else { number }
}

#[inline]
fn product(a: f64, b: f64) -> f64 {
    times::<f64, Plain>(constant(a), constant(b)).value
}

/// Whether each float that `part` stores has its equal in `whole`.
fn is_part_of<T: TangentVector>(part: &T, whole: Option<&T>) -> bool {
    let mut agrees = true;
    visit(part, whole, |met| agrees &= met.value == met.tangent);
    agrees
}

fn hash_path(path: &ScalarPath<'_>, state: &mut impl Hasher) {
    match *path {
        ScalarPath::Root => {}
        ScalarPath::Field(owner, name) => {
            state.write(name.as_bytes());
            hash_path(owner, state);
        }
        ScalarPath::Imaginary(owner) => hash_path(&ScalarPath::Field(owner, "im"), state),
        ScalarPath::Index(owner, index) => {
            state.write_usize(index);
            hash_path(owner, state);
        }
        // Equal keys need not print alike, and those of a `BTreeMap` need not hash.
        ScalarPath::Key(owner, _) => hash_path(owner, state),
    }
}
