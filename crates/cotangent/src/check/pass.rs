//! One run of the function: what the checker asks of the macro's closure, and what it gets back, as flat floats.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::arguments::Copier;
use crate::general::{Directions, Dual, Passing, Recording, Rev, Taped};
use crate::scalar::{Mode, Num, Plain, Real, constant};
use crate::tangent::{Differentiable, Lifter, Lower, Memo, Ones, Seeds, visit};

#[derive(Clone, Copy)]
pub enum Way {
    Plain,
    Watched,
    Forward,
    Reverse,
    /// Compiled sweeps with no tape. Nothing runs if the function has none.
    Direct,
}

/// The floats of the plain arguments, or of the plain outputs.
#[derive(Default)]
pub(super) struct Floats {
    pub values: Vec<f64>,
    /// Whether any is an `f32`.
    pub is_narrow: bool,
    /// Empty unless the pass asks for names.
    pub paths: Vec<String>,
    /// A shared input moves as one float. A shared output counts at each place, since a twin may share less.
    repeats_shared: bool,
    shared: Memo,
    named: Ones,
}

impl Lifter<Plain> for Floats {
    const ACTIVE: bool = false;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, Plain> {
        self.values.push(value.widen());
        self.is_narrow |= size_of::<F>() < size_of::<f64>();
        constant(value)
    }

    #[inline]
    fn memo(&mut self) -> &mut Memo {
        if self.repeats_shared {
            self.shared.clear();
        }
        &mut self.shared
    }
}

impl Floats {
    fn take(&mut self, name: Option<&str>, value: &(impl Differentiable + ?Sized)) {
        value.__twin::<Plain>(self);
        if let Some(name) = name {
            visit(value, Some(&value.__tangent(&mut self.named)), |met| {
                if self.repeats_shared || met.tangent != 0.0 {
                    self.paths.push(format!("{name}{}", met.path));
                }
            });
        }
    }
}

/// The numbers of a twin's result and of its `&mut` arguments.
pub struct Outputs<M> {
    numbers: Vec<Num<f64, M>>,
}

impl<M> Default for Outputs<M> {
    fn default() -> Self {
        Outputs { numbers: Vec::new() }
    }
}

/// A plain result whose twin is a `T`. A refused result's type stays unknown, so no mode repeats the error.
pub trait Returned<M, T> {
    fn show(twin: &T, outputs: &mut Outputs<M>);
}

impl<P: Passing, M: Mode, T: Lower<M>> Returned<M, T> for P {
    fn show(twin: &T, outputs: &mut Outputs<M>) {
        outputs.take(twin);
    }
}

impl<M: Mode> Outputs<M> {
    pub fn result<P: Returned<M, T>, T>(&mut self, _: PhantomData<P>, twin: &T) {
        P::show(twin, self);
    }

    pub(super) fn take(&mut self, twin: &impl Lower<M>) {
        twin.lower(&mut self.numbers);
    }
}

pub struct Pass<'a> {
    way: Way,
    /// Where to run. Empty means at the arguments as they were given.
    pub(super) point: &'a [f64],
    /// The direction of a forward pass, or the cotangent of a reverse one.
    pub(super) seeds: &'a [f64],
    pub(super) wants_paths: bool,
    /// Filled by a plain pass at the given arguments.
    pub(super) inputs: Floats,
    pub(super) outputs: Floats,
    /// One for each output in a forward pass, and otherwise for each input.
    pub(super) derivatives: Seeds,
}

impl<'a> Pass<'a> {
    #[inline]
    pub(super) fn new(way: Way) -> Self {
        let (inputs, derivatives) = Default::default();
        let outputs = Floats { repeats_shared: true, ..Floats::default() };
        Pass { way, point: &[], seeds: &[], wants_paths: false, inputs, outputs, derivatives }
    }

    pub fn way(&self) -> Way {
        self.way
    }

    pub fn copier(&self) -> Copier<'a> {
        Copier::at(self.point)
    }

    /// The copier holds each shared value once more, which the function could notice.
    #[inline]
    pub fn copied(&self, _: Copier<'_>) {}

    pub fn argument(&mut self, name: &str, value: &(impl Differentiable + ?Sized)) {
        if self.point.is_empty() {
            self.inputs.take(self.wants_paths.then_some(name), value);
        }
    }

    pub fn result<P: Passing<Primal: Differentiable>>(&mut self, _: PhantomData<P>, value: &P) {
        self.output("result", value.primal());
    }

    pub(super) fn written(&mut self, name: &str, value: &impl Differentiable) {
        self.output(&format!("final {name}"), value);
    }

    fn output(&mut self, name: &str, value: &(impl Differentiable + ?Sized)) {
        self.outputs.take(self.wants_paths.then_some(name), value);
    }

    pub fn values<M: Mode>(&mut self, outputs: &Outputs<M>) {
        self.outputs.values.extend(outputs.numbers.iter().map(|number| number.value));
    }

    #[inline]
    pub fn directions(&self) -> Directions {
        let mut seeds = Seeds::default();
        seeds.values.extend(self.seeds.iter().copied());
        Directions::new(seeds)
    }

    #[inline]
    pub fn pushed(&mut self, outputs: &Outputs<Dual>) {
        self.values(outputs);
        self.derivatives.values.extend(outputs.numbers.iter().map(|&number| Dual::tangents(number)[0].value));
    }

    #[inline]
    pub fn pull(&mut self, recording: Recording<Plain>, outputs: &Outputs<Taped>) {
        self.values(outputs);
        let tape = recording.finish();
        let mut adjoints = tape.adjoints();
        for (&output, &seed) in outputs.numbers.iter().zip(self.seeds) {
            adjoints.seed(Rev::slot(output), constant(seed));
        }
        let inputs = adjoints.sweep().iter().take(self.point.len());
        self.derivatives.values.extend(inputs.map(|cotangent| cotangent.value));
    }

    pub fn value<F: Real>(&mut self, value: F) {
        self.outputs.values.push(value.widen());
    }

    pub fn gradient<T: Differentiable + ?Sized>(&mut self, primal: &T, gradient: &T::Tangent) {
        primal.__flatten(Some(gradient), &mut self.derivatives).expect("a gradient has its primal's shape");
    }
}
