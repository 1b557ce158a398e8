//! An ordered set of parameters.

use core::fmt::{self, Debug, Display};
use core::ops::Index;
use core::slice;
use std::collections::HashMap;
use std::vec::{self, Vec};

use super::{AnyParam, AsParam};

/// `params![a, b, ..]` is the [`Params`] of these, each once. It borrows them, and sees through references and statics.
///
/// ```
/// let (a, b) = (cotangent::Param::new(1.0), cotangent::Param::new(vec![2.0]));
/// assert_eq!(cotangent::params![a, b, a].len(), 2);
/// ```
#[macro_export]
macro_rules! params {
    ($($param:expr),* $(,)?) => {
        <$crate::Params as ::core::iter::FromIterator<$crate::AnyParam>>::from_iter([
            $($crate::__private::AsParam::to_any_param(&$param)),*
        ])
    };
}

/// A set of [`Param`](crate::Param)s of any types, in the order in which they joined it. `==` compares that order too.
///
/// A method that takes a parameter takes a `Param`, an [`AnyParam`], or a pointer to either.
///
/// ```
/// use cotangent::{Param, Params, params};
///
/// let (bias, layers) = (Param::new(1.0), [vec![2.0], vec![3.0, 4.0]].map(Param::new));
/// let mut set: Params = layers.iter().collect();
/// set.extend([&bias]);
/// assert!(set[2] == bias && set == params![layers[0], layers[1], bias]);
/// ```
#[derive(Clone, Default)]
pub struct Params {
    order: Vec<AnyParam>,
    /// By id.
    positions: HashMap<usize, usize>,
}

impl Params {
    /// The empty set.
    ///
    /// ```
    /// assert_eq!(cotangent::Params::new(), cotangent::params![]);
    /// ```
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of parameters.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b] = [1.0, 2.0].map(Param::new);
    /// assert_eq!(params![a, b].len(), 2);
    /// ```
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether there is no parameter.
    ///
    /// ```
    /// assert!(cotangent::Params::new().is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The parameters, in order.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b] = [1.0, 2.0].map(Param::new);
    /// assert!(params![b, a].iter().eq([&b, &a]));
    /// ```
    pub fn iter(&self) -> slice::Iter<'_, AnyParam> {
        self.order.iter()
    }

    /// The parameter at a position.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b] = [1.0, 2.0].map(Param::new);
    /// let set = params![a, b];
    /// assert!(*set.get(1).unwrap() == b && set.get(2).is_none());
    /// ```
    pub fn get(&self, position: usize) -> Option<&AnyParam> {
        self.order.get(position)
    }

    pub(super) fn position(&self, param: &impl AsParam) -> Option<usize> {
        self.positions.get(&param.param_id()).copied()
    }

    /// Whether this very parameter is in the set.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b] = [1.0, 2.0].map(Param::new);
    /// assert!(params![a].contains(&a) && !params![a].contains(&b));
    /// ```
    pub fn contains(&self, param: &impl AsParam) -> bool {
        self.position(param).is_some()
    }

    /// Adds a parameter at the end, and tells whether it is new.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b] = [1.0, 2.0].map(Param::new);
    /// let mut set = params![a];
    /// assert!(set.insert(&b) && !set.insert(&a));
    /// assert_eq!(set, params![a, b]);
    /// ```
    pub fn insert(&mut self, param: &impl AsParam) -> bool {
        let is_new = !self.contains(param);
        if is_new {
            self.positions.insert(param.param_id(), self.len());
            self.order.push(param.to_any_param());
        }
        is_new
    }

    /// Takes a parameter out, and tells whether it was there. The others keep their order.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b, c] = [1.0, 2.0, 3.0].map(Param::new);
    /// let mut set = params![a, b, c];
    /// assert!(set.remove(&a) && !set.remove(&a));
    /// assert_eq!(set, params![b, c]);
    /// ```
    pub fn remove(&mut self, param: &impl AsParam) -> bool {
        let Some(removed) = self.positions.remove(&param.param_id()) else { return false };
        self.order.remove(removed);
        self.positions.values_mut().filter(|position| **position > removed).for_each(|position| *position -= 1);
        true
    }

    /// These parameters, and then the new ones of `other`.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b, c] = [1.0, 2.0, 3.0].map(Param::new);
    /// assert_eq!(params![b, a].union(&params![c, a]), params![b, a, c]);
    /// ```
    #[inline]
    pub fn union(&self, other: &Params) -> Params {
        self.iter().chain(other).collect()
    }

    /// Those of these parameters that are in `other`.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b, c] = [1.0, 2.0, 3.0].map(Param::new);
    /// assert_eq!(params![a, b].intersection(&params![c, a]), params![a]);
    /// ```
    #[inline]
    pub fn intersection(&self, other: &Params) -> Params {
        self.iter().filter(|param| other.contains(param)).collect()
    }

    /// Those of these parameters that are not in `other`.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b, c] = [1.0, 2.0, 3.0].map(Param::new);
    /// assert_eq!(params![a, b].difference(&params![c, a]), params![b]);
    /// ```
    #[inline]
    pub fn difference(&self, other: &Params) -> Params {
        self.iter().filter(|param| !other.contains(param)).collect()
    }

    /// Whether both have the same parameters, in any order.
    ///
    /// ```
    /// # use cotangent::{Param, params};
    /// let [a, b] = [1.0, 2.0].map(Param::new);
    /// assert!(params![a, b].same_set(&params![b, a]) && params![a, b] != params![b, a]);
    /// ```
    #[inline]
    pub fn same_set(&self, other: &Params) -> bool {
        self.len() == other.len() && self.iter().all(|param| other.contains(param))
    }
}

impl PartialEq for Params {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl Eq for Params {}

impl Index<usize> for Params {
    type Output = AnyParam;

    #[track_caller]
    fn index(&self, position: usize) -> &AnyParam {
        &self.order[position]
    }
}

impl<P: AsParam> Extend<P> for Params {
    fn extend<I: IntoIterator<Item = P>>(&mut self, params: I) {
        for param in params {
            self.insert(&param);
        }
    }
}

impl<P: AsParam> FromIterator<P> for Params {
    fn from_iter<I: IntoIterator<Item = P>>(params: I) -> Self {
        let mut set = Params::new();
        set.extend(params);
        set
    }
}

impl IntoIterator for Params {
    type Item = AnyParam;
    type IntoIter = vec::IntoIter<AnyParam>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.order.into_iter()
    }
}

impl<'a> IntoIterator for &'a Params {
    type Item = &'a AnyParam;
    type IntoIter = slice::Iter<'a, AnyParam>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Debug for Params {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Params ")?;
        formatter.debug_list().entries(self.iter().map(|param| param.0.peek())).finish()
    }
}

impl Display for Params {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, formatter)
    }
}
