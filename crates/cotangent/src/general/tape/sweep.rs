//! The walk back over a tape, one stretch at a time. The nodes of a stretch have consecutive indices.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::{Log, Node, Slot, Tape};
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
pub(super) trait AdjointStore<M> {
    /// Those of some nodes of the stretch being swept.
    fn of(&self, indices: Range<usize>) -> &[Num<f64, M>];

    fn add(&mut self, index: u32, term: Num<f64, M>);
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
}

impl<M: Mode> Log<M> {
    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark { node: self.nodes.len(), call: self.calls.len(), index: self.next_slot().index() as usize }
    }

    pub(super) fn sweep(&self, start: Mark, end: Mark, cotangents: &mut (impl AdjointStore<M> + ?Sized)) {
        let index = |node: usize| node - start.node + start.index;
        let (mut last, mut inputs) = (end.node, Vec::new());
        for call in self.calls[start.call..end.call].iter().rev() {
            sweep_nodes(&self.nodes[call.outputs.end..last], index(call.outputs.end), cotangents);
            last = call.outputs.start;
            let outputs = cotangents.of(index(call.outputs.start)..index(call.outputs.end));
            if outputs.iter().all(|&cotangent| is_zero(cotangent)) && !call.pullback.is_collective() {
                continue;
            }
            inputs.clear();
            inputs.resize(call.inputs.len(), constant(0.0));
            call.pullback.pull_back(outputs, &mut inputs);
            for (&input, &cotangent) in self.call_inputs[call.inputs.clone()].iter().zip(&inputs) {
                cotangents.add(input, cotangent);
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
