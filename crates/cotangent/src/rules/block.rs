//! An opaque function of flat numbers, and how each mode applies one.
//!
//! Note [Blocks]
//! A mode with derivatives to carry peels its own level off the inputs, and asks the block for a linear map in the mode
//! below. A level on which every input is constant asks for nothing, and hands the block down. So a block is asked only
//! for the modes and orders that the derivative needs, and it is an error only then if it cannot give them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::flat::Flat;
use super::kept::{Arena, Keepable, Kept};
use crate::general::{Rev, Slot, Tape};
use crate::scalar::{Fwd, Mode, Num, Plain, constant, is_zero};
use crate::tangent::Differentiable;

/// One call, which holds its arguments as plain values. `inputs` are their floats in order, as numbers of a mode.
pub trait Block: Sized {
    /// What the user calls the function.
    const NAME: &str;

    /// Whether it gives reverse mode. If it does not, it gives forward mode.
    const PULLS_BACK: bool = true;

    /// The plain value of all that the call gives.
    type Output: Differentiable;

    fn value(self) -> Self::Output;

    /// The map takes the inputs' tangents to the outputs'.
    fn push_forward<'a, M: Mode>(self, _inputs: &[Num<f64, M>], _: &'a Arena) -> Linearised<'a, Self::Output, M>
    where
        Self: 'a,
    {
        missing(Self::NAME, "forward", "pushforward")
    }

    /// The map takes the outputs' cotangents to the inputs'. It outlives the call, so what it borrows is in the arena.
    fn pull_back<'a, M: Mode>(self, _inputs: &[Num<f64, M>], _: &'a Arena) -> Linearised<'a, Self::Output, M> {
        missing(Self::NAME, "reverse", "pullback")
    }
}

#[cold]
fn missing(function: &str, mode: &str, option: &str) -> ! {
    super::declining::decline_mode();
    panic!("the rule of `{function}` does not give {mode} mode; add `{option} = ..` to its `#[differentiable(..)]`")
}

pub trait Map<M>: Fn(&[Num<f64, M>]) -> Flat<M> + Keepable {}

impl<M, F: Fn(&[Num<f64, M>]) -> Flat<M> + Keepable> Map<M> for F {}

/// A block's output, the numbers in it, and its derivative at that point.
pub struct Linearised<'a, Output, M> {
    pub(crate) output: Output,
    pub(crate) numbers: Flat<M>,
    pub(crate) map: Box<dyn Map<M> + 'a>,
}

impl<'a, Output, M> Linearised<'a, Output, M> {
    pub fn new(output: Output, numbers: Flat<M>, map: impl Fn(&[Num<f64, M>]) -> Flat<M> + Keepable + 'a) -> Self {
        Self { output, numbers, map: Box::new(map) }
    }
}

pub(crate) fn apply_plain<B: Block>(block: B) -> (B::Output, Flat<Plain>) {
    let (output, mut numbers) = (block.value(), Flat::new());
    numbers.push_constants(&output);
    (output, numbers)
}

/// The block's value, each number of which has this `derivative`.
pub(crate) fn apply_whole<B: Block, M: Mode>(block: B, derivative: M) -> (B::Output, Flat<M>) {
    let (output, numbers) = apply_plain(block);
    (output, numbers.iter().map(|number| Num { value: number.value, derivative }).collect())
}

pub(crate) fn apply_forward<B: Block, M: Mode, const LANES: usize>(
    block: B,
    inputs: &[Num<f64, Fwd<M, LANES>>],
) -> (B::Output, Flat<Fwd<M, LANES>>) {
    let primals: Flat<M> = inputs.iter().map(|&input| Fwd::primal(input)).collect();
    let direction = |lane: usize| inputs.iter().map(move |input| input.derivative.tangents[lane]);
    let mut moving = (0..LANES).filter(|&lane| !direction(lane).all(is_zero)).peekable();
    let at_rest = |numbers: Flat<M>| numbers.iter().map(|&number| Fwd::dual(number, [constant(0.0); LANES])).collect();
    if moving.peek().is_none() {
        let (output, numbers) = M::apply_block(block, &primals);
        return (output, at_rest(numbers));
    }
    let arena = Arena::default();
    let Linearised { output, numbers, map } = block.push_forward(&primals, &arena);
    let mut duals: Flat<_> = at_rest(numbers);
    for lane in moving {
        let tangents = map(&direction(lane).collect::<Vec<_>>());
        duals.iter_mut().zip(tangents.iter()).for_each(|(dual, &tangent)| dual.derivative.tangents[lane] = tangent);
    }
    (output, duals)
}

pub(crate) fn apply_reverse<B: Block, M: Mode>(block: B, inputs: &[Num<f64, Rev<M>>]) -> (B::Output, Flat<Rev<M>>) {
    let primals: Flat<M> = inputs.iter().map(|&input| Rev::primal(input)).collect();
    let slots: Vec<Slot> = inputs.iter().map(|&input| Rev::slot(input)).collect();
    if slots.iter().all(|slot| slot.is_none()) {
        let (output, numbers) = M::apply_block(block, &primals);
        return (output, numbers.iter().map(|&number| Rev::taped(number, Slot::NONE)).collect());
    }
    let (output, numbers, pullback) = Kept::pullback(block, &primals);
    let first = Tape::<M>::call(&slots, numbers.len(), move |outputs: &[Num<f64, M>], inputs: &mut [Num<f64, M>]| {
        inputs.copy_from_slice(&pullback.apply(outputs));
    });
    (output, numbers.iter().enumerate().map(|(index, &number)| Rev::taped(number, first.offset(index))).collect())
}
