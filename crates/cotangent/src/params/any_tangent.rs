//! A gradient without its type, so that one collection can hold any.

use core::any::Any;
use core::convert::identity;
use core::fmt::{self, Debug};
use std::{boxed::Box, sync::Arc, vec::Vec};

use super::ParamValue;
use crate::tangent::{Differentiable, Seeds, ShapeError, Stream, fitting};

pub(super) const SAME_TYPE: &str = "a parameter's gradient has its tangent type";

/// The gradient by a [`Param`](crate::Param) of any type, as [`Grads`](crate::Grads) gives it back.
///
/// ```
/// let w = cotangent::Param::new([1.0, 2.0]);
/// let grads = cotangent::gradient!(|| w.read()[0] * w.read()[1], &cotangent::params![w]);
/// let gradient = grads.values().next().unwrap();
/// assert_eq!((gradient.to_flat(), gradient.downcast_ref()), (vec![2.0, 1.0], Some(&[2.0, 1.0])));
/// ```
pub struct AnyTangent(pub(super) Box<dyn Shaped>);

/// A tangent, with the value at which it was taken. That says what the tangent leaves out.
pub(super) struct At<T: Differentiable>(pub(super) Arc<T>, pub(super) T::Tangent);

pub(super) trait Shaped: Send + Sync {
    fn tangent(&self) -> &dyn Any;
    fn tangent_mut(&mut self) -> &mut dyn Any;
    /// The floats of a tangent of the same parameter, filled out to this one's shape.
    fn flatten(&self, tangent: &AnyTangent) -> Result<Vec<f64>, ShapeError>;
    /// The tangent of this shape with these floats.
    fn with_floats(&self, floats: &[f64]) -> AnyTangent;
    fn duplicate(&self) -> AnyTangent;
    fn printed(&self) -> &dyn Debug;
}

impl<T: ParamValue> Shaped for At<T> {
    fn tangent(&self) -> &dyn Any {
        &self.1
    }

    fn tangent_mut(&mut self) -> &mut dyn Any {
        &mut self.1
    }

    fn flatten(&self, tangent: &AnyTangent) -> Result<Vec<f64>, ShapeError> {
        let mut seeds = Seeds::default();
        T::__flatten(&self.0, Some(tangent.downcast_ref().expect(SAME_TYPE)), &mut seeds)?;
        Ok(seeds.values.collect())
    }

    fn with_floats(&self, floats: &[f64]) -> AnyTangent {
        AnyTangent(Box::new(At(self.0.clone(), T::__tangent(&self.0, &mut Stream::new(floats, identity)))))
    }

    fn duplicate(&self) -> AnyTangent {
        AnyTangent(Box::new(At(self.0.clone(), self.1.clone())))
    }

    fn printed(&self) -> &dyn Debug {
        &self.1
    }
}

impl AnyTangent {
    /// The tangent, if its type is `T`.
    ///
    /// ```
    /// let w = cotangent::Param::new([1.0, 2.0]);
    /// let grads = cotangent::gradient!(|| w.read()[0] * w.read()[1], &cotangent::params![w]);
    /// assert_eq!(grads.values().next().unwrap().downcast_ref(), Some(&[2.0, 1.0]));
    /// ```
    pub fn downcast_ref<T: 'static>(&self) -> Option<&T> {
        self.0.tangent().downcast_ref()
    }

    /// One float for each of the parameter's, in order.
    ///
    /// # Panics
    ///
    /// If the gradient was assigned a tangent of another shape.
    ///
    /// ```
    /// let w = cotangent::Param::new([1.0, 2.0]);
    /// let grads = cotangent::gradient!(|| w.read()[0] * w.read()[1], &cotangent::params![w]);
    /// assert_eq!(grads.values().next().unwrap().to_flat(), [2.0, 1.0]);
    /// ```
    #[track_caller]
    #[inline]
    pub fn to_flat(&self) -> Vec<f64> {
        fitting(self.0.flatten(self))
    }
}

impl Clone for AnyTangent {
    #[inline]
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

impl Debug for AnyTangent {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.printed().fmt(formatter)
    }
}
