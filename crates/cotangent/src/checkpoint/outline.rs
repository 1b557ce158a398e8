//! A few numbers by which a checkpoint can tell that its second run was not like its first.

use super::Stash;
use crate::general::Rev;
use crate::scalar::Mode;

/// The order of a sum may differ between runs, as that of a `HashMap` does.
const TOLERANCE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Outline {
    /// How many outputs there are, how many are active, and how many are finite.
    counts: [usize; 3],
    size: f64,
    /// Its weights differ, so that an exchange of two outputs shows.
    weighted_sum: f64,
}

impl Outline {
    pub(super) fn of<M: Mode>(outputs: &Stash<Rev<M>>) -> Self {
        let mut outline = Self::default();
        for (at, number) in outputs.numbers.iter().enumerate() {
            outline.counts[0] += 1;
            outline.counts[1] += usize::from(!Rev::slot(*number).is_none());
            if number.value.is_finite() {
                // No sum of these can overflow.
                let share = number.value / (2 * outputs.numbers.len()) as f64;
                outline.counts[2] += 1;
                outline.size += share.abs();
                outline.weighted_sum += share * (1.0 + (at % 61) as f64 / 61.0);
            }
        }
        outline
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_near = |a: f64, b: f64| (a - b).abs() <= TOLERANCE * self.size;
        self.counts == other.counts && is_near(self.size, other.size) && is_near(self.weighted_sum, other.weighted_sum)
    }
}
