//! A call of a custom rule from a sweep.
//!
//! The rule takes and gives Rust values, so generated code reads its arguments out of the workspace and writes its
//! outputs back, cell by cell. The floats that have derivatives are met in the order of their tangents.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::array;

use super::references::banks;
use super::roots::Root;
use super::workspace::{Cells, Workspace, is_wide};
use crate::rules::{Block, Flat, Kept};
use crate::scalar::{Mode, Num, Operation, Real, constant, convert, is_zero, times};

type Numbers<F, M, const N: usize> = [Num<F, M>; N];

/// Where a value starts in each bank.
#[derive(Clone, Copy)]
pub struct At(Cells);

impl At {
    #[inline(always)]
    pub fn plus(self, cells: Cells) -> Self {
        Self(array::from_fn(|bank| self.0[bank] + cells[bank]))
    }

    #[inline(always)]
    fn element(self, cells: Cells, index: usize) -> Self {
        self.plus(cells.map(|count| count * index))
    }

    #[inline(always)]
    fn float<F: Real>(self) -> Float {
        if is_wide::<F>() { Float::Wide(self.0[0]) } else { Float::Narrow(self.0[1]) }
    }
}

/// The position of a float's cell, and of its shadow.
#[derive(Clone, Copy)]
enum Float {
    Wide(usize),
    Narrow(usize),
}

impl Float {
    #[inline(always)]
    fn value<M: Mode>(self, workspace: &Workspace<M>) -> Num<f64, M> {
        match self {
            Self::Wide(position) => workspace.f64.values()[position].get(),
            Self::Narrow(position) => convert(workspace.f32.values()[position].get()),
        }
    }

    #[inline(always)]
    fn set<M: Mode>(self, workspace: &Workspace<M>, number: Num<f64, M>) {
        match self {
            Self::Wide(position) => workspace.f64.values()[position].set(number),
            Self::Narrow(position) => workspace.f32.values()[position].set(convert(number)),
        }
    }

    fn replace_shadow<M: Mode>(self, workspace: &Workspace<M>, number: Num<f64, M>) -> Num<f64, M> {
        match self {
            Self::Wide(position) => workspace.f64.shadows()[position].replace(number),
            Self::Narrow(position) => convert(workspace.f32.shadows()[position].replace(convert(number))),
        }
    }

    fn take_shadow<M: Mode>(self, workspace: &Workspace<M>) -> Num<f64, M> {
        self.replace_shadow(workspace, constant(0.0))
    }

    fn add_to_shadow<M: Mode>(self, workspace: &Workspace<M>, term: Num<f64, M>) {
        self.replace_shadow(workspace, self.take_shadow(workspace) + term);
    }
}

/// The cells that a call of a pullback rule touched.
struct Traces<M> {
    inputs: Vec<Float>,
    outputs: Vec<Float>,
    /// What the caller's cells held before. See Note [Undoing writes] in the compiler.
    old_floats: Vec<(Float, Num<f64, M>)>,
    old_words: Vec<(usize, u64)>,
}

/// What the reverse sweep needs of a call of a pullback rule.
pub(super) struct Pending<M: 'static> {
    pullback: Kept<M>,
    traces: Traces<M>,
    arguments: At,
    results: At,
}

/// One call in the forward sweep.
pub struct Passage<'w, M: Mode> {
    workspace: &'w mut Workspace<M>,
    /// The record of the call's scalar arguments. The cells before it are the caller's.
    pub arguments: At,
    traces: Traces<M>,
    /// The numbers of the outputs.
    numbers: Flat<M>,
}

impl<'w, M: Mode> Passage<'w, M> {
    #[inline]
    pub fn new(workspace: &'w mut Workspace<M>, f64s: &[Num<f64, M>], f32s: &[Num<f32, M>], words: &[u64]) -> Self {
        let arguments = At(workspace.allocate([f64s.len(), f32s.len(), words.len()]));
        let At([wide, narrow, word]) = arguments;
        workspace.f64.values()[wide..].iter().zip(f64s).for_each(|(cell, &number)| cell.set(number));
        workspace.f32.values()[narrow..].iter().zip(f32s).for_each(|(cell, &number)| cell.set(number));
        workspace.word.values()[word..].iter().zip(words).for_each(|(cell, &word)| cell.set(word));
        let traces = Traces { inputs: Vec::new(), outputs: Vec::new(), old_floats: Vec::new(), old_words: Vec::new() };
        Self { workspace, arguments, traces, numbers: Flat::new() }
    }

    #[inline]
    pub fn number<F: Real>(&self, at: At) -> Num<F, M> {
        convert(at.float::<F>().value(self.workspace))
    }

    #[inline]
    pub fn float<F: Real>(&mut self, at: At, is_input: bool) -> F {
        self.traces.inputs.extend(is_input.then(|| at.float::<F>()));
        self.number(at).value
    }

    #[inline]
    pub fn word(&self, at: At) -> u64 {
        self.workspace.word.values()[at.0[2]].get()
    }

    /// Follows the pointers to values with these cells.
    #[inline]
    pub fn target(&self, at: At, cells: Cells) -> At {
        At(array::from_fn(|bank| if cells[bank] > 0 { self.word(after(at, &cells[..bank])) as usize } else { 0 }))
    }

    pub fn array<T, const N: usize>(&mut self, at: At, cells: Cells, read: impl Fn(&mut Self, At) -> T) -> [T; N] {
        array::from_fn(|index| read(self, at.element(cells, index)))
    }

    /// A slice or a `Vec`.
    pub fn sequence<T>(&mut self, at: At, cells: Cells, read: impl Fn(&mut Self, At) -> T) -> Vec<T> {
        let (first, length) = (self.target(at, cells), self.word(after(at, &cells)) as usize);
        (0..length).map(|index| read(self, first.element(cells, index))).collect()
    }

    /// A constant slice of floats, which needs no copy if it is the user's own.
    #[inline]
    pub fn constants<'r, F: Real>(&self, root: impl Root<F> + 'r, start: usize, length: usize) -> Cow<'r, [F]> {
        root.plain(self.workspace.floats(), start, length)
    }

    /// Ends a call of a `derivative =` rule, which leaves only its partial derivatives behind.
    #[inline]
    pub fn apply<const N: usize>(self, operation: impl Operation<N>, operands: [Num<f64, M>; N]) -> Num<f64, M> {
        self.workspace.free(self.arguments.0);
        let result = M::apply(operation, operands);
        self.workspace.f64.tape.save(operation.partials(operands, result));
        result
    }

    /// Runs a pullback rule on what has been read. Its output is to be written next.
    pub fn pull_back<B: Block>(&mut self, block: B) -> (B::Output, Kept<M>) {
        let inputs: Flat<M> = self.traces.inputs.iter().map(|input| input.value(self.workspace)).collect();
        let (output, numbers, pullback) = Kept::pullback(block, &inputs);
        self.numbers = numbers;
        (output, pullback)
    }

    pub fn allocate(&mut self, cells: Cells) -> At {
        At(self.workspace.allocate(cells))
    }

    pub fn set_float<F: Real>(&mut self, at: At, value: F, is_output: bool) {
        let (cell, traces) = (at.float::<F>(), &mut self.traces);
        let is_callers = match cell {
            Float::Wide(position) => position < self.arguments.0[0],
            Float::Narrow(position) => position < self.arguments.0[1],
        };
        traces.old_floats.extend(is_callers.then(|| (cell, cell.value(self.workspace))));
        cell.set(self.workspace, if is_output { self.numbers[traces.outputs.len()] } else { constant(value.widen()) });
        traces.outputs.extend(is_output.then_some(cell));
    }

    pub fn set_word(&mut self, At([.., position]): At, word: u64) {
        let old = self.workspace.word.values()[position].replace(word);
        self.traces.old_words.extend((position < self.arguments.0[2]).then_some((position, old)));
    }

    /// Writes the pointers to `count` new values with these cells, and gives the first.
    pub fn set_target(&mut self, at: At, cells: Cells, count: usize) -> At {
        let target = self.allocate(cells.map(|each| each * count));
        for bank in banks(cells) {
            self.set_word(after(at, &cells[..bank]), target.0[bank] as u64);
        }
        target
    }

    pub fn set_each<T>(&mut self, first: At, cells: Cells, items: &[T], write: impl Fn(&mut Self, At, &T)) {
        items.iter().enumerate().for_each(|(index, item)| write(self, first.element(cells, index), item));
    }

    /// Its capacity is its length.
    pub fn set_vec<T>(&mut self, at: At, cells: Cells, items: &[T], write: impl Fn(&mut Self, At, &T)) {
        let first = self.set_target(at, cells, items.len());
        (0..2).for_each(|word| self.set_word(after(at, &cells).plus([0, 0, word]), items.len() as u64));
        self.set_each(first, cells, items, write);
    }

    /// Ends a call of a pullback rule, whose scalar results are in the record `results`.
    pub fn keep(self, pullback: Kept<M>, results: At) {
        assert!(self.traces.outputs.len() == self.numbers.len(), "{MISCOUNTED}");
        self.workspace.keep(Pending { pullback, traces: self.traces, arguments: self.arguments, results });
    }
}

const MISCOUNTED: &str = "the two tiers count a rule's floats differently, which is a bug in cotangent";

/// The place after the pointers to values with these cells.
#[inline(always)]
fn after(at: At, cells: &[usize]) -> At {
    at.plus([0, 0, cells.iter().filter(|&&count| count > 0).count()])
}

/// The reverse of [`Passage::apply`]. Gives the operands' cotangents.
#[inline]
pub fn reverse_operation<M: Mode, const N: usize>(workspace: &mut Workspace<M>, seed: Num<f64, M>) -> [Num<f64, M>; N] {
    workspace.f64.tape.restore().map(|partial| times(partial, seed))
}

/// The reverse of [`Passage::keep`]. Takes the cotangents of the scalar results of each width, and gives the arguments'.
pub fn reverse_block<M: Mode, const WIDE: usize, const NARROW: usize>(
    workspace: &mut Workspace<M>,
    f64s: &[Num<f64, M>],
    f32s: &[Num<f32, M>],
) -> (Numbers<f64, M, WIDE>, Numbers<f32, M, NARROW>) {
    let [index] = workspace.word.tape.restore();
    let workspace = &*workspace;
    let Pending { pullback, traces, arguments: At(arguments), results: At(results) } = &workspace.rules[index as usize];
    (results[0]..).zip(f64s).for_each(|(at, &seed)| _ = Float::Wide(at).replace_shadow(workspace, seed));
    (results[1]..).zip(f32s).for_each(|(at, &seed)| _ = Float::Narrow(at).replace_shadow(workspace, convert(seed)));
    let seeds: Flat<M> = traces.outputs.iter().map(|output| output.take_shadow(workspace)).collect();
    for &(cell, old) in &traces.old_floats {
        cell.take_shadow(workspace);
        cell.set(workspace, old);
    }
    traces.old_words.iter().for_each(|&(position, old)| workspace.word.values()[position].set(old));
    if !seeds.iter().all(|&seed| is_zero(seed)) {
        let terms = pullback.apply(&seeds);
        assert!(terms.len() == traces.inputs.len(), "{MISCOUNTED}");
        traces.inputs.iter().zip(terms.iter()).for_each(|(input, &term)| input.add_to_shadow(workspace, term));
    }
    (
        array::from_fn(|at| Float::Wide(arguments[0] + at).take_shadow(workspace)),
        array::from_fn(|at| convert(Float::Narrow(arguments[1] + at).take_shadow(workspace))),
    )
}
