//! Gradients by the identity of their parameters.

use core::fmt::{self, Debug, Display};
use core::iter::Zip;
use core::ops::{Index, IndexMut};
use core::slice;
use std::{boxed::Box, vec::Vec};

use super::any_tangent::{At, SAME_TYPE};
use super::values::cut;
use super::{AnyParam, AnyTangent, AsParam, Param, ParamValue, Params};
use crate::tangent::{ShapeError, fitting};

/// A map from each listed [`Param`] to its gradient, in the order of the list.
///
/// `+` and `-` need the same parameters on both sides, in any order, and panic otherwise: a gradient that was not asked
/// for is unknown, not zero. `*` and `/` scale by an `f64`.
///
/// ```
/// use cotangent::{Param, gradient, params};
///
/// let (a, b, other) = (Param::new(2.0), Param::new(3.0), Param::new(4.0));
/// let mut grads = gradient!(|| *a.read() * *b.read(), &params![a, b]);
/// assert_eq!((grads[&a], grads.get(&b), grads.get(&other)), (3.0, Some(&2.0), None));
/// assert!(grads.len() == 2 && grads.contains_key(&a) && grads.keys().eq([&a, &b]));
/// grads[&a] = 0.5;
/// assert_eq!((&grads + &grads * 2.0).to_flat(), [1.5, 6.0]);
/// for (param, gradient) in &grads {
///     assert_eq!(param.to_flat().len(), gradient.to_flat().len());
/// }
/// ```
#[derive(Clone, Default)]
pub struct Grads {
    pub(super) keys: Params,
    pub(super) values: Vec<AnyTangent>,
}

impl Grads {
    /// A map without entries.
    ///
    /// ```
    /// assert_eq!(cotangent::Grads::new().len(), 0);
    /// ```
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of parameters.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![a, b]);
    /// assert_eq!(grads.len(), 2);
    /// ```
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there is no parameter.
    ///
    /// ```
    /// assert!(cotangent::Grads::new().is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The parameters, in order.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![b, a]);
    /// assert!(grads.keys().eq([&b, &a]));
    /// ```
    pub fn keys(&self) -> slice::Iter<'_, AnyParam> {
        self.keys.iter()
    }

    /// The gradients, in order.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![b, a]);
    /// assert!(grads.values().flat_map(|gradient| gradient.to_flat()).eq([2.0, 3.0]));
    /// ```
    pub fn values(&self) -> slice::Iter<'_, AnyTangent> {
        self.values.iter()
    }

    /// Each parameter with its gradient, in order.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![a, b]);
    /// let (param, gradient) = grads.iter().next().unwrap();
    /// assert!(*param == a && gradient.to_flat() == [3.0]);
    /// ```
    #[inline]
    pub fn iter(&self) -> Zip<slice::Iter<'_, AnyParam>, slice::Iter<'_, AnyTangent>> {
        self.keys().zip(self.values())
    }

    /// Whether the parameter has an entry.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![a]);
    /// assert!(grads.contains_key(&a) && !grads.contains_key(&b));
    /// ```
    pub fn contains_key(&self, param: &impl AsParam) -> bool {
        self.keys.contains(param)
    }

    pub(super) fn entry(&self, param: &impl AsParam) -> Option<&AnyTangent> {
        Some(&self.values[self.keys.position(param)?])
    }

    /// The gradient by a parameter, if that was listed.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![a]);
    /// assert_eq!((grads.get(&a), grads.get(&b)), (Some(&3.0), None));
    /// ```
    pub fn get<T: ParamValue>(&self, param: &Param<T>) -> Option<&T::Tangent> {
        Some(self.entry(param)?.downcast_ref().expect(SAME_TYPE))
    }

    /// Like [`get`](Self::get), to change the gradient. It must keep its shape.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let mut grads = gradient!(|| *a.read() * *b.read(), &params![a]);
    /// *grads.get_mut(&a).unwrap() *= 0.5;
    /// assert_eq!(grads[&a], 1.5);
    /// ```
    pub fn get_mut<T: ParamValue>(&mut self, param: &Param<T>) -> Option<&mut T::Tangent> {
        Some(self.values[self.keys.position(param)?].0.tangent_mut().downcast_mut().expect(SAME_TYPE))
    }

    fn put(&mut self, param: &impl AsParam, gradient: AnyTangent) {
        match self.keys.position(param) {
            Some(position) => self.values[position] = gradient,
            None => {
                self.keys.insert(param);
                self.values.push(gradient);
            }
        }
    }

    /// Gives a parameter this gradient, filled out, whether it had one or not.
    ///
    /// # Errors
    ///
    /// If the gradient does not have the shape of the parameter's present value. Then nothing changes.
    ///
    /// ```
    /// let (w, mut grads) = (cotangent::Param::new(vec![1.0, 2.0]), cotangent::Grads::new());
    /// assert!(grads.insert(&w, vec![1.0]).is_err() && grads.is_empty());
    /// grads.insert(&w, vec![]).unwrap();
    /// assert_eq!(grads[&w], [0.0, 0.0]);
    /// ```
    pub fn insert<T: ParamValue>(&mut self, param: &Param<T>, gradient: T::Tangent) -> Result<(), ShapeError> {
        let given = AnyTangent(Box::new(At(param.0.current().value, gradient)));
        let floats = given.0.flatten(&given).map_err(|error| error.within("param"))?;
        self.put(param, given.0.with_floats(&floats));
        Ok(())
    }

    /// Takes a parameter's entry out, and tells whether there was one.
    ///
    /// ```
    /// let w = cotangent::Param::new(1.0);
    /// let mut grads = cotangent::gradient!(|| *w.read(), &cotangent::params![w]);
    /// assert!(grads.remove(&w) && !grads.remove(&w));
    /// ```
    pub fn remove(&mut self, param: &impl AsParam) -> bool {
        let Some(position) = self.keys.position(param) else { return false };
        self.values.remove(position);
        self.keys.remove(param)
    }

    /// Takes every entry of `other`, in place of its own where both have one.
    ///
    /// ```
    /// use cotangent::{Param, gradient, params};
    ///
    /// let (a, b) = (Param::new(1.0), Param::new(1.0));
    /// let mut grads = gradient!(|| 5.0 * *a.read(), &params![a]);
    /// grads.merge(&gradient!(|| 2.0 * *a.read() + 3.0 * *b.read(), &params![b, a]));
    /// assert_eq!(grads.to_flat(), [2.0, 3.0]);
    /// ```
    #[inline]
    pub fn merge(&mut self, other: &Grads) {
        other.iter().for_each(|(param, gradient)| self.put(param, gradient.clone()));
    }

    /// The floats of all the gradients, laid out as [`Params::to_flat`] lays out the values.
    ///
    /// # Panics
    ///
    /// If a gradient was assigned a tangent of another shape.
    ///
    /// ```
    /// # use cotangent::{Param, gradient, params};
    /// let (a, b) = (Param::new(2.0), Param::new(3.0));
    /// let grads = gradient!(|| *a.read() * *b.read(), &params![a, b]);
    /// assert_eq!(grads.to_flat(), [3.0, 2.0]);
    /// ```
    #[track_caller]
    #[inline]
    pub fn to_flat(&self) -> Vec<f64> {
        fitting(self.aligned(self)).concat()
    }

    /// Undoes [`to_flat`](Self::to_flat).
    ///
    /// # Errors
    ///
    /// If there are too many or too few floats. Then nothing changes.
    ///
    /// ```
    /// let w = cotangent::Param::new([1.0, 2.0]);
    /// let mut grads = cotangent::gradient!(|| w.read()[0], &cotangent::params![w]);
    /// grads.copy_from_flat(&[3.0, 4.0]).unwrap();
    /// assert_eq!(grads[&w], [3.0, 4.0]);
    /// ```
    #[inline]
    pub fn copy_from_flat(&mut self, floats: &[f64]) -> Result<(), ShapeError> {
        let pieces = cut("grads", floats, self.aligned(self)?.iter().map(Vec::len).collect())?;
        self.values.iter_mut().zip(pieces).for_each(|(gradient, piece)| *gradient = gradient.0.with_floats(piece));
        Ok(())
    }

    /// The floats of each gradient of `other`, in the order and the shapes of these.
    #[inline]
    pub(crate) fn aligned(&self, other: &Grads) -> Result<Vec<Vec<f64>>, ShapeError> {
        if !self.keys.same_set(&other.keys) {
            let common = self.keys.intersection(&other.keys).len();
            let (own, others) = (self.len(), other.len());
            let complaint = format_args!("has {own} parameters, but the other has {others}, with {common} in common");
            return Err(ShapeError::saying(complaint).within("grads"));
        }
        let floats = |(at, (param, own)): (usize, (&AnyParam, &AnyTangent))| {
            own.0.flatten(&other[param]).map_err(|error| error.within(format_args!("params[{at}]")))
        };
        self.iter().enumerate().map(floats).collect()
    }
}

const UNLISTED: &str = "this `Param` has no gradient, because it was not listed";

impl<T: ParamValue> Index<&Param<T>> for Grads {
    type Output = T::Tangent;

    #[track_caller]
    fn index(&self, param: &Param<T>) -> &T::Tangent {
        self.get(param).expect(UNLISTED)
    }
}

impl<T: ParamValue> IndexMut<&Param<T>> for Grads {
    #[track_caller]
    fn index_mut(&mut self, param: &Param<T>) -> &mut T::Tangent {
        self.get_mut(param).expect(UNLISTED)
    }
}

impl Index<&AnyParam> for Grads {
    type Output = AnyTangent;

    #[track_caller]
    #[inline]
    fn index(&self, param: &AnyParam) -> &AnyTangent {
        self.entry(param).expect(UNLISTED)
    }
}

impl<'a> IntoIterator for &'a Grads {
    type Item = (&'a AnyParam, &'a AnyTangent);
    type IntoIter = Zip<slice::Iter<'a, AnyParam>, slice::Iter<'a, AnyTangent>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The same parameters with the same gradients, in any order.
impl PartialEq for Grads {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        matches!((self.aligned(self), self.aligned(other)), (Ok(own), Ok(others)) if own == others)
    }
}

impl Debug for Grads {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Grads ")?;
        formatter.debug_map().entries(self).finish()
    }
}

impl Display for Grads {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, formatter)
    }
}
