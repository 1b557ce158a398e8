//! Counts of what was checked, and of what was skipped.

use std::fmt;
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub programs: usize,
    /// The programs that `explain!` says are compiled, and whose sweeps ran.
    pub compiled: usize,
    /// The points at which every check was made.
    pub differenced: usize,
    /// The points at which tiers and modes were compared, but a kink was too near for differences.
    pub near_kinks: usize,
    /// The same, where the differences did not converge.
    pub rough: usize,
    /// The points at which only values were compared, since the function or its slope is huge or not finite.
    pub extreme: usize,
    /// The points at which the plain function panics, and so every derivative must.
    pub panicking: usize,
    /// Among all those, the points at which the tiers' Hessian-vector products were compared.
    pub products: usize,
    /// Among those, the points at which differences of gradients were too.
    pub differenced_products: usize,
}

impl Tally {
    pub fn points(&self) -> usize {
        self.differenced + self.near_kinks + self.rough + self.extreme + self.panicking
    }

    pub fn counts(&mut self) -> [&mut usize; 9] {
        let Self {
            programs,
            compiled,
            differenced,
            near_kinks,
            rough,
            extreme,
            panicking,
            products,
            differenced_products,
        } = self;
        [programs, compiled, differenced, near_kinks, rough, extreme, panicking, products, differenced_products]
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, mut other: Self) {
        self.counts().into_iter().zip(other.counts()).for_each(|(count, more)| *count += *more);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            programs,
            compiled,
            differenced,
            near_kinks,
            rough,
            extreme,
            panicking,
            products,
            differenced_products,
        } = self;
        write!(
            formatter,
            "{programs} programs, {compiled} of them compiled; {} points: {differenced} held to differences, \
             {near_kinks} near a kink, {rough} too rough for differences, {extreme} extreme, {panicking} panicking; \
             {products} Hessian-vector products compared, {differenced_products} of them held to differences",
            self.points()
        )
    }
}
