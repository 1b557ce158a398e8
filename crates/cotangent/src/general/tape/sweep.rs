//! The walk back over a tape, one stretch at a time. The nodes and the outputs of calls in a stretch have consecutive indices.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::{Log, Node, Pullback, Slot, Tape};
use crate::scalar::{Mode, Num, constant, is_zero, times};

/// One cotangent for each node of a tape. A tape can be swept any number of times.
pub struct Adjoints<'tape, M: Mode> {
    log: &'tape Log<M>,
    values: Vec<Num<f64, M>>,
}

impl<M: Mode> Tape<M> {
    /// All zeros, to be seeded and swept.
    #[inline]
    pub fn adjoints(&self) -> Adjoints<'_, M> {
        let log = self.0.as_deref().expect("a tape has its log until it is dropped");
        let mut values = log.adjoints.take();
        #[cfg(feature = "rayon")]
        log.zero(&mut values);
        #[cfg(not(feature = "rayon"))]
        values.clear();
        values.resize(log.next_slot().index() as usize, constant(0.0));
        Adjoints { log, values }
    }
}

impl<M: Mode> Adjoints<'_, M> {
    #[inline]
    pub fn seed(&mut self, output: Slot, cotangent: Num<f64, M>) {
        self.values[self.log.index_of(output) as usize] += cotangent;
    }

    /// Carries the seeds back, and gives the cotangent of each node in order, which starts with the inputs.
    pub fn sweep(&mut self) -> &[Num<f64, M>] {
        let end = self.log.mark();
        #[cfg(feature = "rayon")]
        let end = self.log.sweep_loops(end, &mut self.values);
        self.log.sweep(Mark { node: 0, call: 0, index: self.log.first_inputs }, end, &mut self.values[..]);
        &self.values[1..]
    }
}

impl<M: Mode> Drop for Adjoints<'_, M> {
    fn drop(&mut self) {
        self.log.adjoints.set(mem::take(&mut self.values));
    }
}

/// A place in a log.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) node: usize,
    call: usize,
    /// The index of the node that comes next.
    pub(super) index: usize,
}

/// Where a sweep keeps cotangents.
pub(super) trait AdjointStore<M: Mode> {
    /// Those of some nodes of the stretch being swept.
    fn of(&self, indices: Range<usize>) -> &[Num<f64, M>];

    fn add(&mut self, index: u32, term: Num<f64, M>);

    /// Adds to consecutive cotangents.
    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    fn add_each(&mut self, first: u32, terms: &[Num<f64, M>]) {
        (first..).zip(terms).for_each(|(index, &term)| self.add(index, term));
    }
}

impl<M: Mode> AdjointStore<M> for [Num<f64, M>] {
    #[inline(always)]
    fn of(&self, indices: Range<usize>) -> &[Num<f64, M>] {
        &self[indices]
    }

    #[inline(always)]
    fn add(&mut self, index: u32, term: Num<f64, M>) {
        self[index as usize] += term;
    }

    #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
    fn add_each(&mut self, first: u32, terms: &[Num<f64, M>]) {
        self[first as usize..][..terms.len()].iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
    }
}

impl<M: Mode> Log<M> {
    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark { node: self.nodes.len(), call: self.calls.len(), index: self.next_slot().index() as usize }
    }

    /// How many indices a stretch has.
    #[cfg(feature = "rayon")]
    pub(super) fn length(&self, start: Mark, end: Mark) -> usize {
        end.node - start.node + self.calls[start.call..end.call].iter().map(|call| call.outputs.len()).sum::<usize>()
    }

    pub(super) fn sweep(&self, start: Mark, end: Mark, cotangents: &mut (impl AdjointStore<M> + ?Sized)) {
        let (mut last, mut terms) = (end.node, Vec::new());
        for call in self.calls[start.call..end.call].iter().rev() {
            sweep_nodes(&self.nodes[call.node..last], call.outputs.end, cotangents);
            last = call.node;
            let outputs = cotangents.of(call.outputs.clone());
            if outputs.iter().all(|&cotangent| is_zero(cotangent)) && !call.is_collective() {
                continue;
            }
            match &call.pullback {
                Pullback::OnNumbers(inputs, pullback) => {
                    terms.clear();
                    terms.resize(inputs.len(), constant(0.0));
                    pullback.pull_back(outputs, &mut terms);
                    for (&input, &term) in self.call_inputs[inputs.clone()].iter().zip(&terms) {
                        cotangents.add(input, term);
                    }
                }
                #[cfg(any(feature = "nalgebra", feature = "ndarray"))]
                Pullback::OnOperands(operands) => operands.sweep(call.outputs.clone(), cotangents),
            }
        }
        sweep_nodes(&self.nodes[start.node..last], start.index, cotangents);
    }
}

fn sweep_nodes<M: Mode>(nodes: &[Node<M>], first: usize, cotangents: &mut (impl AdjointStore<M> + ?Sized)) {
    for (node, index) in nodes.iter().zip(first..first + nodes.len()).rev() {
        let adjoint = cotangents.of(index..index + 1)[0];
        for (operand, partial) in node.operands.into_iter().zip(node.partials) {
            if operand != 0 {
                let term = partial * adjoint;
                cotangents.add(operand, if term.is_nan() { absorbing(partial, adjoint) } else { term });
            }
        }
    }
}

#[cold]
fn absorbing<M: Mode>(partial: Num<f64, M>, adjoint: Num<f64, M>) -> Num<f64, M> {
    times(partial, adjoint)
}
