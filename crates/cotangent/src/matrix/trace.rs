//! The mode that finds a pattern. A number carries the set of inputs that it was made from, whatever its slopes are.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::{array, mem};

use super::arguments::{Columns, Places};
use super::graph::{Bend, EMPTY, Graph};
use super::pattern::Pattern;
use super::witness::Witness;
use crate::general::Layer;
use crate::general::local::local;
use crate::rules::{Block, Flat, apply_whole};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant};
use crate::tangent::{Lifter, Lower, Memo, Visitor};

/// A node of the graph with this tag. A `CURVED` trace also records which operands meet in a second derivative.
#[derive(Clone, Copy, PartialEq)]
pub struct Trace<const CURVED: bool> {
    tag: u32,
    node: u32,
}

local! {
    fn with_current: Option<(u32, Graph)> = None;
}

impl<const CURVED: bool> Trace<CURVED> {
    fn node_in(self, tag: u32) -> u32 {
        assert!(self.node == EMPTY || self.tag == tag, "{FOREIGN}");
        self.node
    }

    /// The union of `parts`, of which each pair in `bends` meets in a second derivative.
    fn record(parts: &[Self], bends: impl FnOnce(&mut dyn FnMut(usize, usize))) -> Self {
        with_current(|current| {
            let (tag, graph) = current.as_mut().expect(FOREIGN);
            let mut node = EMPTY;
            for part in parts {
                node = graph.union(node, part.node_in(*tag));
            }
            // A result of its own tells whether a bend is used.
            let mut result = None;
            bends(&mut |a, b| {
                let result = *result.get_or_insert_with(|| graph.push(node, EMPTY));
                graph.bends.push(Bend { result, operands: [parts[a].node, parts[b].node] });
            });
            Trace { tag: *tag, node: result.unwrap_or(node) }
        })
    }
}

const FOREIGN: &str = "an active float was used outside the call that finds its pattern: on another thread, or after \
                       that call returned";

impl<const CURVED: bool> Mode for Trace<CURVED> {
    const CONSTANT: Self = Trace { tag: 0, node: EMPTY };
    const ORDER: usize = if CURVED { 2 } else { 1 };
    type Swept = Plain;

    fn is_constant(self) -> bool {
        self.node == EMPTY
    }

    fn add(self, other: Self) -> Self {
        match (self.node, other.node) {
            (_, EMPTY) => self,
            (EMPTY, _) => other,
            _ => Self::record(&[self, other], |_| {}),
        }
    }

    fn sub(self, other: Self) -> Self {
        self.add(other)
    }

    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        let (value, parts) = (operation.value(operands.map(|x| constant(x.value))), operands.map(|x| x.derivative));
        if !CURVED || parts == [Self::CONSTANT; N] {
            return Num { value, derivative: parts.into_iter().fold(Self::CONSTANT, Self::add) };
        }
        let probe =
            |k: usize| Num { value: operands[k].value, derivative: Uses(u32::from(parts[k].node != EMPTY) << k) };
        let probes: [_; N] = array::from_fn(probe);
        let active = probes.iter().fold(0, |all, probe| all | probe.derivative.0);
        let partials = operation.partials(probes, Num { value, derivative: Uses(active) });
        // Mixed derivatives are equal, so they are zero if either partial lacks the other operand.
        let uses = |a: usize, b: usize| partials[a].derivative.0 >> b & 1 == 1;
        let derivative = Self::record(&parts, |bend| {
            for a in 0..N {
                (0..=a).filter(|&b| uses(a, b) && uses(b, a)).for_each(|b| bend(a, b));
            }
        });
        Num { value, derivative }
    }

    /// A rule is a dense block, at both orders.
    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        let mut derivative = inputs.iter().fold(Self::CONSTANT, |all, input| all.add(input.derivative));
        if CURVED && !derivative.is_constant() {
            derivative = Self::record(&[derivative], |bend| bend(0, 0));
        }
        apply_whole(block, derivative)
    }
}

impl<const CURVED: bool> Layer for Trace<CURVED> {
    type Outer = Plain;

    fn outer(self) -> Plain {
        Plain
    }

    fn over(self, _: Plain) -> Self {
        self
    }
}

/// A bit for each operand that a number was made from. The table's partials run on it to show where they bend.
#[derive(Clone, Copy)]
struct Uses(u32);

impl Mode for Uses {
    const CONSTANT: Self = Uses(0);
    type Swept = Plain;

    fn is_constant(self) -> bool {
        self.0 == 0
    }

    fn add(self, other: Self) -> Self {
        Uses(self.0 | other.0)
    }

    fn sub(self, other: Self) -> Self {
        self.add(other)
    }

    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        let derivative = Uses(operands.iter().fold(0, |all, x| all | x.derivative.0));
        Num { value: operation.value(operands.map(|x| constant(x.value))), derivative }
    }

    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        apply_whole(block, Uses(inputs.iter().fold(0, |all, x| all | x.derivative.0)))
    }
}

/// The pass that finds a pattern.
pub struct Tracer<'a, const CURVED: bool> {
    columns: &'a Columns,
    pub(super) witness: Witness,
    pub(super) pattern: Pattern,
}

impl<'a, const CURVED: bool> Tracer<'a, CURVED> {
    pub(super) fn new(columns: &'a Columns) -> Self {
        Tracer { columns, witness: Witness::default(), pattern: Pattern::without_rows(columns.count) }
    }

    pub fn inputs(&self) -> Labelling<'a> {
        static NEXT_TAG: AtomicU32 = AtomicU32::new(1);
        let (tag, graph) = (NEXT_TAG.fetch_add(1, Relaxed), Graph::new(self.columns.count));
        let interrupted = with_current(|current| current.replace((tag, graph)));
        let tracing = Tracing { tag, interrupted, stays_on_its_thread: PhantomData };
        Labelling { tracing, places: self.columns.places(), memo: Memo::new() }
    }

    pub fn traced<Y>(&mut self, tracing: Tracing, output: &impl Lower<Trace<CURVED>, Plain = Y>) -> Y {
        let (value, mut rows) = (self.witness.check(output).0, Rows { tag: tracing.tag, nodes: Vec::new() });
        output.lower(&mut rows);
        let (_, graph) = with_current(Option::take).expect("a graph is being recorded");
        self.pattern = if CURVED { graph.second_order(rows.nodes[0]) } else { graph.pattern(&rows.nodes) };
        value
    }
}

/// While this lives, the thread's traced numbers record on a fresh graph.
pub struct Tracing {
    tag: u32,
    interrupted: Option<(u32, Graph)>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Drop for Tracing {
    #[inline]
    fn drop(&mut self) {
        with_current(|current| mem::swap(current, &mut self.interrupted));
    }
}

/// Gives each input float the node of its column.
pub struct Labelling<'a> {
    tracing: Tracing,
    places: Places<'a>,
    memo: Memo,
}

impl Labelling<'_> {
    #[inline]
    pub fn record(self) -> Tracing {
        self.tracing
    }
}

impl<const CURVED: bool> Lifter<Trace<CURVED>> for Labelling<'_> {
    const ACTIVE: bool = true;

    fn lift<F: Real>(&mut self, value: F) -> Num<F, Trace<CURVED>> {
        let column = self.places.next().expect("there is a column for each float");
        Num { value, derivative: Trace { tag: self.tracing.tag, node: Graph::input(column) } }
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}

struct Rows {
    tag: u32,
    nodes: Vec<u32>,
}

impl<const CURVED: bool> Visitor<Trace<CURVED>> for Rows {
    fn visit<F: Real>(&mut self, number: Num<F, Trace<CURVED>>) {
        self.nodes.push(number.derivative.node_in(self.tag));
    }
}
