//! Reading and changing the values of all the [`Params`] in a set.

use std::vec::Vec;

use super::any_param::Change;
use super::{AnyParam, AsParam, Grads, Params};
use crate::tangent::{ShapeError, fitting};

impl Params {
    /// The floats of all the values, in order.
    ///
    /// ```
    /// let (a, b) = (cotangent::Param::new(1.0), cotangent::Param::new([2.0, 3.0]));
    /// assert_eq!(cotangent::params![a, b].to_flat(), [1.0, 2.0, 3.0]);
    /// ```
    #[inline]
    pub fn to_flat(&self) -> Vec<f64> {
        self.iter().flat_map(AnyParam::to_flat).collect()
    }

    /// Undoes [`to_flat`](Self::to_flat).
    ///
    /// # Errors
    ///
    /// If there are too many or too few floats, or a value's constructor refuses its own. Then nothing changes.
    ///
    /// ```
    /// let (a, b) = (cotangent::Param::new(1.0), cotangent::Param::new([2.0, 3.0]));
    /// cotangent::params![a, b].copy_from_flat(&[4.0, 5.0, 6.0]).unwrap();
    /// assert_eq!((*a.read(), *b.read()), (4.0, [5.0, 6.0]));
    /// ```
    #[inline]
    pub fn copy_from_flat(&self, floats: &[f64]) -> Result<(), ShapeError> {
        let pieces = cut("params", floats, self.iter().map(|param| param.0.peek().len()).collect())?;
        self.change(pieces.map(|piece| Some(Change::CopyFrom(piece))))
    }

    /// Adds to each parameter its entry of `step`, if it has one.
    ///
    /// # Panics
    ///
    /// Where [`try_move_by`](Self::try_move_by) fails.
    ///
    /// ```
    /// let w = cotangent::Param::new(3.0);
    /// let set = cotangent::params![w];
    /// set.move_by(&(cotangent::gradient!(|| *w.read() * *w.read(), &set) * -0.5));
    /// assert_eq!(*w.read(), 0.0);
    /// ```
    #[track_caller]
    #[inline]
    pub fn move_by(&self, step: &Grads) {
        fitting(self.try_move_by(step));
    }

    /// Like [`move_by`](Self::move_by).
    ///
    /// # Errors
    ///
    /// If an entry does not have its parameter's shape, or a constructor refuses the result. Then nothing changes.
    ///
    /// ```
    /// let w = cotangent::Param::new(vec![3.0]);
    /// let set = cotangent::params![w];
    /// let grads = cotangent::gradient!(|| w.read()[0], &set);
    /// w.write().push(4.0);
    /// assert!(set.try_move_by(&grads).is_err());
    /// ```
    #[inline]
    pub fn try_move_by(&self, step: &Grads) -> Result<(), ShapeError> {
        self.change(self.iter().map(|param| step.entry(param).map(Change::MoveBy)))
    }

    /// Makes all the changes or none. Every thread takes its turns in the order of the ids, so no two wait for each other.
    fn change<'a>(&self, changes: impl Iterator<Item = Option<Change<'a>>>) -> Result<(), ShapeError> {
        let mut changes: Vec<_> = changes.enumerate().filter_map(|(at, change)| Some((at, change?))).collect();
        changes.sort_unstable_by_key(|&(at, _)| self[at].param_id());
        let prepare = |(at, change): (usize, _)| {
            self[at].0.prepare(change).map_err(|error| error.within(format_args!("params[{at}]")))
        };
        changes.into_iter().map(prepare).collect::<Result<Vec<_>, _>>()?.into_iter().for_each(|store| store());
        Ok(())
    }
}

/// `floats` in pieces of these lengths, which must use them up.
#[inline]
pub(super) fn cut<'a>(
    owner: &str,
    mut floats: &'a [f64],
    lengths: Vec<usize>,
) -> Result<impl Iterator<Item = &'a [f64]> + use<'a>, ShapeError> {
    let expected: usize = lengths.iter().sum();
    if expected != floats.len() {
        return Err(ShapeError::flat_lengths(expected, floats.len()).within(owner));
    }
    Ok(lengths.into_iter().filter_map(move |length| floats.split_off(..length)))
}
