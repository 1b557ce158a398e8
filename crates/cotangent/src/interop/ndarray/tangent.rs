//! Arrays as values with derivatives. Their floats are met in logical order, whatever the order in memory.

use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Debug};

use ndarray::{ArcArray, Array, ArrayRef, Dimension};

use crate::general::{Assign, Referent};
use crate::scalar::Mode;
use crate::tangent::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, Replace, ScalarPath, ShapeError,
    TangentVector, Twinned, Visitor, Walk,
};

/// An array with these items in logical order, and the layout of `model`, which code can tell and sums follow.
fn laid_out_as<T, U, D: Dimension>(model: &ArrayRef<T, D>, items: Vec<U>) -> Array<U, D> {
    if model.is_standard_layout() {
        return Array::from_shape_vec(model.raw_dim(), items).expect("there is an item for each place");
    }
    let mut places = model.map(|_| None);
    places.iter_mut().zip(items).for_each(|(place, item)| *place = Some(item));
    places.map_mut(|place| place.take().expect("there is an item for each place"))
}

/// `ArrayRef::map`, in logical order.
#[inline]
fn mapped<T, U, D: Dimension>(array: &ArrayRef<T, D>, change: impl FnMut(&T) -> U) -> Array<U, D> {
    let items = match array.as_slice() {
        Some(items) => items.iter().map(change).collect(),
        None => array.iter().map(change).collect(),
    };
    laid_out_as(array, items)
}

fn rebuilt<T: Differentiable, D: Dimension>(
    array: &ArrayRef<T, D>,
    mover: &mut Mover,
) -> Result<Array<T, D>, ShapeError> {
    let rebuilt = |(position, item): (usize, &T)| {
        item.__rebuilt(mover).map_err(|error| error.within(format_args!("[{:?}]", Place(array.shape(), position))))
    };
    Ok(laid_out_as(array, array.iter().enumerate().map(rebuilt).collect::<Result<_, _>>()?))
}

fn zeros<T: TangentVector, D: Dimension>(shape: D) -> Array<T, D> {
    Array::from_shape_simple_fn(shape, T::zero)
}

/// Whether a tangent is the zero of every shape. An array without axes has one item, and so no such zero.
fn is_omitted<T, D: Dimension>(tangent: &ArrayRef<T, D>) -> bool {
    tangent.is_empty() && tangent.shape().iter().all(|&length| length == 0)
}

/// A shape and a position in logical order, which print as an index.
struct Place<'a>(&'a [usize], usize);

impl Debug for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place(shape, position) = *self;
        let index = |axis: usize| position / shape[axis + 1..].iter().product::<usize>() % shape[axis];
        match shape {
            [_] => position.fmt(formatter),
            _ => formatter.debug_list().entries((0..shape.len()).map(index)).finish(),
        }
    }
}

#[inline]
fn overwrite<T: Differentiable, D: Dimension>(
    array: &ArrayRef<T, D>,
    tangent: &mut Array<T::Tangent, D>,
    cotangents: &mut impl Cotangents,
) {
    if tangent.shape() != array.shape() {
        *tangent = zeros(array.raw_dim());
    }
    match (array.as_slice(), tangent.as_slice_mut()) {
        (Some(items), Some(tangents)) => T::__overwrite_each(items, tangents, cotangents),
        _ => array.iter().zip(tangent).for_each(|(item, tangent)| item.__overwrite(tangent, cotangents)),
    }
}

#[inline]
fn walk_items<T: Differentiable, D: Dimension>(
    array: &ArrayRef<T, D>,
    tangent: Option<&Array<T::Tangent, D>>,
    path: &ScalarPath<'_>,
    walk: &mut Walk<impl OnScalar>,
) -> Fits {
    let shape = array.shape();
    if let Some(other) = tangent.filter(|other| other.shape() != shape && (walk.must_cover || !is_omitted(other))) {
        let error = || ShapeError::new(format!("shape {shape:?}"), format!("shape {:?}", other.shape()));
        walk.excess(is_omitted(array), path, error)?;
    }
    let mut tangents = tangent.filter(|tangent| tangent.shape() == shape).into_iter().flatten();
    array.iter().enumerate().try_for_each(|(position, item)| {
        item.__walk(tangents.next(), &ScalarPath::Key(path, &Place(shape, position)), walk)
    })
}

macro_rules! arrays {
    ($($Array:ident $(where T: $Bound:ident)? => $Owned:ident $(, $rebuilt:ident)?;)*) => {$(
        impl<T: Twinned, D> Twinned for $Array<T, D> {
            type Twin<M: Mode> = $Owned<T::Twin<M>, D>;
        }

        impl<T: Differentiable $(+ $Bound)?, D: Dimension> Differentiable for $Array<T, D> {
            type Tangent = Array<T::Tangent, D>;

            #[inline]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                match self.as_slice() {
                    Some(items) => laid_out_as(self, T::__twin_each(items, lifter)).into(),
                    None => mapped(self, |item| item.__twin(lifter)).into(),
                }
            }

            #[inline]
            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                overwrite(self, tangent, cotangents);
            }

            #[inline]
            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                walk_items(self, tangent, path, walk)
            }

            #[inline]
            fn __update(&mut self, mover: &mut Mover) -> Fits {
                self.iter_mut().try_for_each(|item| item.__update(mover))
            }

            $(fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                $rebuilt(self, mover).map(Into::into)
            })?
        }

        impl<M: Mode, T: Lower<M>, D: Dimension> Lower<M> for $Array<T, D> {
            type Plain = $Owned<T::Plain, D>;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                mapped(self, |item| item.lower(visitor)).into()
            }
        }

        impl<T: Liftable $(+ $Bound)?, D: Dimension> Liftable for $Array<T, D> {}
    )*};
}
arrays! {
    Array => Array, rebuilt;
    ArcArray where T: Clone => ArcArray, rebuilt;
    ArrayRef => Array;
}

impl<T: TangentVector, D: Dimension> TangentVector for Array<T, D> {
    fn zero() -> Self {
        zeros(D::zeros(D::NDIM.unwrap_or(1)))
    }

    #[inline]
    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        if let Some(other) = other.filter(|_| is_omitted(self)) {
            *self = zeros(other.raw_dim());
        }
        let mut others = other.into_iter().flatten();
        self.iter_mut().for_each(|item| item.__zip(others.next(), combine));
    }
}

// An `ArrayRef` is to an array what a slice is to a `Vec`.

impl<T: Twinned, D: Dimension> Referent for ArrayRef<T, D> {
    type View<M: Mode> = ArrayRef<T::Twin<M>, D>;

    #[inline(always)]
    fn view<M: Mode>(twin: &Self::Twin<M>) -> &Self::View<M> {
        twin
    }

    #[inline(always)]
    fn view_mut<M: Mode>(twin: &mut Self::Twin<M>) -> &mut Self::View<M> {
        twin
    }
}

impl<T, D: Dimension> Assign<Array<T, D>> for ArrayRef<T, D> {
    fn assign(&mut self, values: Array<T, D>) {
        self.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    }
}

impl<T: Differentiable, D: Dimension> Replace for ArrayRef<T, D> {
    fn __replace(&mut self, mover: &mut Mover) -> Fits {
        rebuilt(self, mover).map(|moved| Assign::assign(self, moved))
    }
}
