//! The slope of a function of one float at zero, from its values, with an error bar.
//!
//! Note [Choosing a step]: no one step suits every function, so the checker walks down a ladder of them. Two neighbouring
//! quotients extrapolate to an estimate. Its error bar comes from the estimates beside it, from the scatter at all
//! smaller steps, and from rounding. The walk ends early once a sharp estimate equals the derivative, which does not
//! happen by chance. Otherwise the best estimate is chosen without a look at the derivative.

use alloc::vec::Vec;

/// An estimate is sharp if its error bar is at most this share of it, which tells an error of 1% with room to spare.
const SHARP: f64 = 4e-3;

/// How many times wider an error bar is than the errors that were seen.
const MARGIN: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Precision {
    epsilon: f64,
    /// The relative error that a derivative may have besides the error bar.
    tolerance: f64,
    /// The longest and the shortest step, as shares of an input's size.
    steps: [f64; 2],
    /// Of neighbouring steps. A whole number would resonate with rounding and with periods.
    ratio: f64,
}

impl Precision {
    pub const DOUBLE: Self = Self { epsilon: f64::EPSILON, tolerance: 1e-6, steps: [5.3e-3, 1e-13], ratio: 3.3 };
    pub const SINGLE: Self = Self { epsilon: f32::EPSILON as f64, tolerance: 1e-3, steps: [0.11, 1e-6], ratio: 1.9 };

    /// The steps for an input of this size, longest first. Each has few bits, so that adding it rounds little.
    pub fn ladder(self, size: f64) -> impl Iterator<Item = f64> {
        let shares = core::iter::successors(Some(self.steps[0]), move |share| Some(share / self.ratio));
        let short = move |share: f64| f64::from_bits((share * size).to_bits() & !((1 << 48) - 1));
        shares.take_while(move |&share| share >= self.steps[1]).map(short).take_while(|&step| step > 0.0)
    }

    /// Whether two values differ by no more than sums in another order would.
    pub fn is_same_value(self, a: f64, b: f64) -> bool {
        a == b || (a - b).abs() <= 256.0 * self.epsilon * a.abs().min(b.abs())
    }
}

/// How far the function moved from its value at zero. NaN outside its domain.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub amount: f64,
    /// The size of the values whose difference this is.
    pub size: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub step: f64,
    pub behind: Change,
    pub ahead: Change,
}

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub slope: f64,
    pub error: f64,
}

impl Estimate {
    fn is_sharp(self) -> bool {
        self.slope != 0.0 && self.error <= SHARP * self.slope.abs()
    }

    fn meets(self, other: Self) -> bool {
        (self.slope - other.slope).abs() <= self.error + other.error
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Agrees,
    /// It agrees, but so would a derivative that is 1% off.
    Blurred,
    Differs,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Both,
    Behind,
    Ahead,
}

/// The samples so far, longest step first.
pub(super) struct Samples {
    precision: Precision,
    /// The size of the moving input, in steps. Its rounding errors are like those of the step.
    position: f64,
    samples: Vec<Sample>,
}

impl Samples {
    pub fn new(precision: Precision, position: f64) -> Self {
        Samples { precision, position, samples: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, sample: Sample) {
        let place = self.samples.partition_point(|known| known.step > sample.step);
        // Steps that are almost equal would extrapolate wildly.
        let mut neighbours = self.samples[place.saturating_sub(1)..].iter().take(2);
        if neighbours.all(|known| !(0.7..1.4).contains(&(known.step / sample.step))) {
            self.samples.insert(place, sample);
        }
    }

    /// Whether the function has not moved at all.
    #[inline]
    pub fn is_flat(&self) -> bool {
        let is_still = |change: Change| change.amount == 0.0 || change.amount.is_nan();
        self.samples.iter().all(|sample| is_still(sample.behind) && is_still(sample.ahead))
            && self.samples.iter().any(|sample| sample.behind.amount == 0.0 || sample.ahead.amount == 0.0)
    }

    /// Whether no further sample is needed to accept `derivative`.
    #[inline]
    pub fn confirms(&self, derivative: f64) -> bool {
        let is_equal = |estimate: &Estimate| {
            estimate.is_sharp()
                && (estimate.slope - derivative).abs() <= self.precision.tolerance * estimate.slope.abs()
        };
        [Side::Both, Side::Ahead, Side::Behind].into_iter().any(|side| self.estimates(side).iter().any(is_equal))
    }

    /// The finite estimates from one side, longest step first.
    #[inline]
    fn estimates(&self, side: Side) -> Vec<Estimate> {
        let quotient = |&Sample { step, behind, ahead }: &Sample| match side {
            Side::Both => ((ahead.amount - behind.amount) / (2.0 * step), ahead.size.max(behind.size)),
            Side::Behind => (-behind.amount / step, 2.0 * behind.size),
            Side::Ahead => (ahead.amount / step, 2.0 * ahead.size),
        };
        let extrapolate = |pair: &[Sample]| {
            let ((long, _), (short, size), step) = (quotient(&pair[0]), quotient(&pair[1]), pair[1].step);
            let gain = (pair[0].step / step).powi(if side == Side::Both { 2 } else { 1 });
            let slope = short + (short - long) / (gain - 1.0);
            (slope, step, self.precision.epsilon * (size / step + self.position / step * slope.abs()))
        };
        let extrapolated: Vec<_> = self.samples.windows(2).map(extrapolate).collect();
        let (mut estimates, mut scatter) = (Vec::new(), 0.0_f64);
        for pair in extrapolated.windows(2).rev() {
            let ((longer, ..), (slope, step, rounding)) = (pair[0], pair[1]);
            if (slope - longer).is_finite() {
                scatter = scatter.max((slope - longer).abs() * step);
                estimates.push(Estimate { slope, error: MARGIN * scatter / step + 2.0 * rounding });
            }
        }
        estimates.reverse();
        estimates
    }

    /// Of the sharp estimates, one from a shorter step overrules any that it contradicts: they saw past a bend.
    #[inline]
    fn best(&self, side: Side) -> Option<Estimate> {
        let estimates = self.estimates(side).into_iter();
        let better =
            |best: Estimate, next: Estimate| if next.error < best.error || !next.meets(best) { next } else { best };
        estimates.clone().filter(|estimate| estimate.is_sharp()).reduce(better).or_else(|| {
            // A function that cancels to nothing at short steps is not known to be flat.
            let rough = estimates.clone().filter(|estimate| estimate.error < estimate.slope.abs());
            let narrowest = |a: &Estimate, b: &Estimate| a.error.total_cmp(&b.error);
            rough.min_by(narrowest).or_else(|| estimates.min_by(narrowest))
        })
    }

    /// At a kink, any slope between those of the two sides is right. At a jump, that of the side which is continuous.
    #[inline]
    pub fn judge(&self, derivative: f64) -> (Verdict, Option<Estimate>) {
        let [central, behind, ahead] = [Side::Both, Side::Behind, Side::Ahead].map(|side| self.best(side));
        let is_level = |estimate: Estimate| estimate.slope == 0.0;
        let sides = [behind, ahead].map(|side| side.filter(|&estimate| estimate.is_sharp() || is_level(estimate)));
        let allows = |Estimate { slope, error }: Estimate| {
            // A value that stands still may be the difference of terms near 1, whose rounding hides a slope.
            let floor = if slope == 0.0 { 32.0 * self.precision.epsilon / self.samples[0].step } else { 0.0 };
            (derivative - slope).abs() <= error + self.precision.tolerance * slope.abs() + floor
        };
        let sharp_side = sides.into_iter().flatten().find(|side| side.is_sharp());
        let usable_side = sharp_side.or(sides[0]).or(sides[1]);
        let estimate = match (central, usable_side) {
            (Some(central), Some(side)) if !central.is_sharp() && side.error < central.error / 16.0 => Some(side),
            _ => central.or(usable_side).or(ahead).or(behind),
        };
        let is_between = matches!(sides, [Some(a), Some(b)] if !a.meets(b)
            && (allows(a) || allows(b) || (a.slope < derivative) == (derivative < b.slope)));
        let verdict = match estimate {
            _ if !derivative.is_finite() => Verdict::Differs,
            _ if is_between || self.confirms(derivative) => Verdict::Agrees,
            Some(estimate) if allows(estimate) && (estimate.is_sharp() || derivative == 0.0) => Verdict::Agrees,
            Some(estimate) if allows(estimate) => Verdict::Blurred,
            _ => Verdict::Differs,
        };
        (verdict, estimate)
    }
}
