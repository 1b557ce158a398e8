//! One pass of Hessian-vector products: a gradient whose numbers are duals.
//!
//! Note [Second order]
//! The inputs move along some directions, one in each lane, so the tangents of their cotangents are the Hessian times
//! those directions. A compiled function runs its sweeps in mode [`Swept`]; any other runs on a tape over that mode.
//! Both read and write flat lists, in the order of the inputs' floats.

use alloc::vec::Vec;
use core::ops::Range;
use core::slice;

use super::gradient::Inputs;
use super::reverse::Rev;
use super::shift::Layer;
use super::tape::{Adjoints, Recording};
use super::warm::Warm;
use crate::scalar::{Fwd, Num, Plain, Real, constant};
use crate::tangent::{Addresses, Cotangents, Differentiable, Lifter, Memo, SHAPE_CHANGED, Seeds, Stream};

/// The mode of a cotangent in a second-order pass.
pub type Swept<const LANES: usize> = Fwd<Plain, LANES>;

/// The mode of a twin in a second-order pass.
pub type SecondOrder<const LANES: usize> = Rev<Swept<LANES>>;

/// The directions that go into a pass, and the products that come out. See Note [Second order].
pub struct Curvature<const LANES: usize>(Warm<Lists<LANES>>);

#[derive(Default)]
struct Lists<const LANES: usize> {
    /// `LANES` entries for each float.
    directions: Vec<f64>,
    /// The direction of the input that is being added.
    seeds: Seeds,
    /// Where the floats of each input end.
    ends: Vec<usize>,
    cotangents: Vec<Num<f64, Swept<LANES>>>,
    value: f64,
}

impl<const LANES: usize> Curvature<LANES> {
    /// It has no inputs yet.
    pub fn start() -> Self {
        let mut lists = Warm::<Lists<LANES>>::take();
        let Lists { directions, seeds, ends, .. } = &mut *lists;
        seeds.shared = Addresses::default();
        // A direction that did not fit has left its start behind.
        seeds.values.drain_into(directions);
        directions.clear();
        ends.clear();
        Curvature(lists)
    }

    /// Adds the next active input, which is at rest until [`Self::aim`].
    pub fn add_input<T: Differentiable + ?Sized>(&mut self, primal: &T) {
        let start = self.floats();
        let Lists { directions, seeds, ends, .. } = &mut *self.0;
        super::seed_zeros(primal, seeds);
        let end = start + seeds.values.len();
        seeds.values.drain_into(directions);
        directions.resize(end * LANES, 0.0);
        ends.push(end);
    }

    /// How many floats the inputs have. A shared one counts once.
    #[inline]
    pub fn floats(&self) -> usize {
        self.0.ends.last().copied().unwrap_or(0)
    }

    /// Gives each float, by its position, its entry of each lane's direction.
    pub fn aim(&mut self, entries: impl Fn(usize) -> [f64; LANES]) {
        let directions = self.0.directions.as_chunks_mut().0;
        directions.iter_mut().enumerate().for_each(|(float, lanes)| *lanes = entries(float));
    }

    /// Each float's entry of each lane's product, after a pass.
    pub fn products(&self) -> impl ExactSizeIterator<Item = [f64; LANES]> {
        self.0.cotangents.iter().map(|cotangent| cotangent.derivative.tangents.map(|tangent| tangent.value))
    }

    /// The function's float, after a pass.
    pub fn value(&self) -> f64 {
        self.0.value
    }

    pub(crate) fn set_value(&mut self, value: impl Real) {
        self.0.value = value.widen();
    }

    /// Starts a tape for a pass.
    pub fn inputs(&self) -> DirectedInputs<'_, LANES> {
        DirectedInputs { inputs: Inputs::start(), directions: self.0.directions.as_chunks().0.iter() }
    }

    /// Ends a pass on a tape.
    pub fn sweep(&mut self, output: Num<impl Real, SecondOrder<LANES>>, adjoints: &mut Adjoints<'_, Swept<LANES>>) {
        self.set_value(output.value);
        let floats = self.floats();
        self.cotangents().copy_from_slice(&adjoints.sweep()[..floats]);
    }

    /// The positions of the floats of an input, which is counted among the active ones.
    pub(crate) fn floats_of(&self, input: usize) -> Range<usize> {
        self.0.ends[..input].last().copied().unwrap_or(0)..self.0.ends[input]
    }

    pub(crate) fn parts(&self, floats: Range<usize>) -> impl Iterator<Item = Swept<LANES>> {
        self.0.directions.as_chunks().0[floats].iter().map(part)
    }

    /// One for each float, to be overwritten.
    pub(crate) fn cotangents(&mut self) -> &mut [Num<f64, Swept<LANES>>] {
        let floats = self.floats();
        self.0.cotangents.resize(floats, constant(0.0));
        &mut self.0.cotangents
    }
}

impl Curvature<1> {
    /// Where the next active input's direction is to be flattened, before [`Self::end_input`].
    #[inline]
    pub fn seeds(&mut self) -> &mut Seeds {
        &mut self.0.seeds
    }

    #[inline]
    pub fn end_input(&mut self) {
        let Lists { directions, seeds, ends, .. } = &mut *self.0;
        seeds.values.drain_into(directions);
        ends.push(directions.len());
    }

    #[inline]
    pub fn gradient(&self) -> impl Cotangents {
        Stream::new(&self.0.cotangents, |cotangent: Cotangent| cotangent.value)
    }

    #[inline]
    pub fn product(&self) -> impl Cotangents {
        Stream::new(&self.0.cotangents, |cotangent: Cotangent| cotangent.derivative.tangents[0].value)
    }
}

#[inline(always)]
fn part<const LANES: usize>(entries: &[f64; LANES]) -> Swept<LANES> {
    Fwd { outer: Plain, tangents: entries.map(constant) }
}

/// Gives each input float the next slot of a fresh tape, and its entries of the directions.
pub struct DirectedInputs<'a, const LANES: usize> {
    inputs: Inputs<Swept<LANES>>,
    directions: slice::Iter<'a, [f64; LANES]>,
}

impl<const LANES: usize> DirectedInputs<'_, LANES> {
    /// Ends the inputs, so that the function can run.
    pub fn record(self) -> Recording<Swept<LANES>> {
        assert!(self.directions.len() == 0, "{SHAPE_CHANGED}");
        self.inputs.record()
    }
}

impl<const LANES: usize> Lifter<SecondOrder<LANES>> for DirectedInputs<'_, LANES> {
    const ACTIVE: bool = true;

    #[inline]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, SecondOrder<LANES>> {
        let entries = self.directions.next().expect(SHAPE_CHANGED);
        Num { value, derivative: self.inputs.lift(value).derivative.over(part(entries)) }
    }

    fn memo(&mut self) -> &mut Memo {
        self.inputs.memo()
    }
}

type Cotangent = Num<f64, Swept<1>>;
