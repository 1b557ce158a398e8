//! The walk back over a stretch of a log whose nodes have consecutive indices.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Log, Node};
use crate::scalar::{Mode, Num, constant, is_zero, times};

/// A place in a log.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) node: usize,
    call: usize,
    /// The index of the node that comes next.
    pub(super) index: usize,
}

impl Mark {
    pub(super) const START: Self = Mark { node: 0, call: 0, index: 0 };
}

/// Where a sweep keeps cotangents.
pub(super) trait Cotangents<M> {
    /// Those of some nodes of the stretch being swept.
    fn of(&self, indices: Range<usize>) -> &[Num<f64, M>];

    fn add(&mut self, index: u32, term: Num<f64, M>);
}

impl<M: Mode> Cotangents<M> for [Num<f64, M>] {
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

    pub(super) fn sweep(&self, start: Mark, end: Mark, cotangents: &mut (impl Cotangents<M> + ?Sized)) {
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

fn sweep_nodes<M: Mode>(nodes: &[Node<M>], first: usize, cotangents: &mut (impl Cotangents<M> + ?Sized)) {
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
