//! Parameters and gradients without their types, so that one collection can hold any.

use core::any::Any;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};
use core::ops::Deref;
use std::collections::BTreeSet;
use std::{boxed::Box, sync::Arc, vec::Vec};

use super::listed::{Input, input};
use super::param::Param;
use crate::general::{Inputs, lower};
use crate::scalar::{Plain, Real};
use crate::tangent::{Constants, Cotangents, Differentiable, Lower, Seeds, ShapeError, fitting};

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
        lower::<Plain, _>(&self.__twin::<Plain>(&mut Constants::default()))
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

pub(super) const SAME_TYPE: &str = "a parameter's gradient has its tangent type";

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

/// The gradient by a [`Param`] of any type, as [`Grads`](crate::Grads) gives it back.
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
        AnyTangent(Box::new(At(self.0.clone(), T::__tangent(&self.0, &mut Floats(floats, BTreeSet::new())))))
    }

    fn duplicate(&self) -> AnyTangent {
        AnyTangent(Box::new(At(self.0.clone(), self.1.clone())))
    }

    fn printed(&self) -> &dyn Debug {
        &self.1
    }
}

struct Floats<'a>(&'a [f64], BTreeSet<usize>);

impl Cotangents for Floats<'_> {
    fn next<F: Real>(&mut self) -> F {
        F::narrow(*self.0.split_off_first().expect("there is a float for each of the value's"))
    }

    #[inline]
    fn is_repeated(&mut self, address: usize) -> bool {
        !self.1.insert(address)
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
