//! A parameter without its type, so that one collection can hold any.

use core::any::Any;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};
use core::ops::Deref;
use std::{boxed::Box, sync::Arc, vec::Vec};

use super::any_tangent::{AnyTangent, SAME_TYPE};
use super::listed::{Input, input};
use super::param::Param;
use crate::general::{Inputs, copied};
use crate::scalar::Plain;
use crate::tangent::{Differentiable, Lower, ShapeError};

/// What a listed [`Param`] can hold: any `Differentiable` data that threads can share. Generic code needs the name.
///
/// Every such type has it already; it cannot be implemented by hand.
///
/// ```
/// use cotangent::{Param, ParamValue, Params, params};
///
/// fn alone<T: ParamValue>(param: &Param<T>) -> Params {
///     params![param]
/// }
///
/// assert_eq!(alone(&Param::new([1.0, 2.0])).to_flat(), [1.0, 2.0]);
/// ```
pub trait ParamValue: Differentiable<Tangent: Send + Sync + 'static> + Send + Sync + Sized + 'static {
    /// A copy that needs no `Clone`, and shares nothing with the original.
    #[doc(hidden)]
    fn __copy(&self) -> Self;
}

impl<T> ParamValue for T
where
    T: Differentiable<Tangent: Send + Sync + 'static> + Send + Sync + 'static,
    T::Twin<Plain>: Lower<Plain, Plain = T>,
{
    fn __copy(&self) -> T {
        copied(self)
    }
}

/// A [`Param`] of any type, as [`Params`](crate::Params) and [`Grads`](crate::Grads) give it back.
///
/// ```
/// let bias = cotangent::Param::new(2.0_f64);
/// let set = cotangent::params![bias];
/// assert!(set[0] == bias && set[0].downcast::<f32>().is_none());
/// assert_eq!((set[0].downcast(), set[0].to_flat()), (Some(bias), vec![2.0]));
/// ```
#[derive(Clone)]
pub struct AnyParam(pub(super) Arc<dyn Erased>);

/// A change to one parameter.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    CopyFrom(&'a [f64]),
    MoveBy(&'a AnyTangent),
}

pub(super) trait Erased: Any + Send + Sync {
    fn id(&self) -> usize;
    /// The floats, for a use that would lose their derivative.
    fn read(&self) -> Vec<f64>;
    /// The floats, to be counted or printed.
    fn peek(&self) -> Vec<f64>;
    /// Makes the change to a copy, and holds the turn until the result stores that or is dropped.
    fn prepare(&self, change: Change) -> Result<Box<dyn FnOnce() + '_>, ShapeError>;
    fn input(&self, inputs: &mut Inputs) -> Input;
}

impl<T: ParamValue> Erased for Param<T> {
    fn id(&self) -> usize {
        self.0.identity.id
    }

    fn read(&self) -> Vec<f64> {
        Param::to_flat(self)
    }

    fn peek(&self) -> Vec<f64> {
        T::to_flat(&self.0.current().value)
    }

    fn prepare(&self, change: Change) -> Result<Box<dyn FnOnce() + '_>, ShapeError> {
        let turn = self.0.take_turn();
        let mut copy = T::__copy(&Param::read(self));
        match change {
            Change::CopyFrom(floats) => copy.copy_from_flat(floats)?,
            Change::MoveBy(step) => copy.try_move_by(step.downcast_ref().expect(SAME_TYPE))?,
        }
        Ok(Box::new(move || turn.store(copy, None)))
    }

    fn input(&self, inputs: &mut Inputs) -> Input {
        input(self, inputs)
    }
}

impl AnyParam {
    /// The parameter, if it holds a `T`.
    ///
    /// ```
    /// let w = cotangent::Param::new([1.0, 2.0]);
    /// let set = cotangent::params![w];
    /// assert_eq!((set[0].downcast(), set[0].downcast::<f64>()), (Some(w), None));
    /// ```
    pub fn downcast<T: ParamValue>(&self) -> Option<Param<T>> {
        (&*self.0 as &dyn Any).downcast_ref().cloned()
    }

    /// The floats of the value, in order.
    ///
    /// ```
    /// let w = cotangent::Param::new([1.0, 2.0]);
    /// assert_eq!(cotangent::params![w][0].to_flat(), [1.0, 2.0]);
    /// ```
    #[inline]
    pub fn to_flat(&self) -> Vec<f64> {
        self.0.read()
    }
}

impl<P: AsParam> PartialEq<P> for AnyParam {
    fn eq(&self, other: &P) -> bool {
        self.0.id() == other.param_id()
    }
}

impl Eq for AnyParam {}

impl Hash for AnyParam {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id().hash(state);
    }
}

impl Debug for AnyParam {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Param").field(&self.0.peek()).finish()
    }
}

/// A parameter, with or without its type, or a pointer to one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Param` of data that threads can share",
    note = "wrap the value in `Param::new(..)`; to list many, collect them into `Params`"
)]
pub trait AsParam {
    fn param_id(&self) -> usize;
    fn to_any_param(&self) -> AnyParam;
}

#[diagnostic::do_not_recommend]
impl<T: ParamValue> AsParam for Param<T> {
    fn param_id(&self) -> usize {
        self.id()
    }

    fn to_any_param(&self) -> AnyParam {
        AnyParam(Arc::new(self.clone()))
    }
}

#[diagnostic::do_not_recommend]
impl AsParam for AnyParam {
    #[inline]
    fn param_id(&self) -> usize {
        self.0.id()
    }

    #[inline]
    fn to_any_param(&self) -> AnyParam {
        self.clone()
    }
}

#[diagnostic::do_not_recommend]
impl<P: Deref<Target: AsParam>> AsParam for P {
    fn param_id(&self) -> usize {
        P::Target::param_id(self)
    }

    fn to_any_param(&self) -> AnyParam {
        P::Target::to_any_param(self)
    }
}
