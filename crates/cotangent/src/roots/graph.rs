//! The mode that records a residual's slopes by its unknowns, as a graph that can be read, unlike a tape with its calls.

use alloc::vec;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::{array, mem};

use crate::general::local::local;
use crate::params::{Cut, Scope};
use crate::rules::{Arena, Block, Flat, Linearised, apply_whole};
use crate::scalar::{Mode, Num, Operation, Plain, Real, constant};

/// The most operations in one run of a residual. They take 8 GiB.
const MAX_NODES: usize = 1 << 28;

/// The node of every constant. Those of the unknowns follow it.
pub(super) const CONSTANT: usize = 0;

/// The operands of a node, which come before it, and its slopes by them.
pub(super) type Edges = [(usize, f64); 2];

const LEAF: Edges = [(CONSTANT, 0.0); 2];

/// A node of the graph with this tag.
#[derive(Clone, Copy)]
pub(super) struct Node {
    tag: u32,
    index: u32,
    /// The largest error that one rounding on the way here can make in the value.
    noise: f64,
}

local! {
    fn with_current: Option<(u32, Vec<Edges>)> = None;
}

const FOREIGN: &str = "a residual's unknown was used outside its call: on another thread, or after that call returned";

/// A zero absorbs an infinite or NaN factor, as it does in every mode.
pub(super) fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

impl Node {
    #[inline]
    fn index_in(self, tag: u32) -> usize {
        assert!(self.is_constant() || self.tag == tag, "{FOREIGN}");
        self.index as usize
    }

    /// The node of `self + slope * operand`.
    #[inline]
    fn plus(self, operand: Self, slope: f64) -> Self {
        match self.is_constant() {
            _ if operand.is_constant() => self,
            true if slope == 1.0 => operand,
            _ => Self::record([(self, 1.0), (operand, slope)]),
        }
    }

    #[inline]
    fn record(terms: [(Self, f64); 2]) -> Self {
        with_current(|current| {
            let (tag, nodes) = current.as_mut().expect(FOREIGN);
            assert!(nodes.len() < MAX_NODES, "a residual can have at most {MAX_NODES} operations on its unknowns");
            nodes.push(terms.map(|(operand, slope)| match operand.index_in(*tag) {
                index if index == CONSTANT || slope == 0.0 => LEAF[0],
                index => (index, slope),
            }));
            let [a, b] = terms.map(|(operand, slope)| product(operand.noise, slope.abs()));
            Node { tag: *tag, index: nodes.len() as u32 - 1, noise: a.max(b) }
        })
    }

    fn rounded<F: Real>(self, value: F) -> Num<F, Self> {
        Num { value, derivative: Node { noise: self.noise.max((F::EPSILON * value.abs()).widen()), ..self } }
    }
}

impl Mode for Node {
    const CONSTANT: Self = Node { tag: 0, index: CONSTANT as u32, noise: 0.0 };
    type Swept = Plain;

    fn is_constant(self) -> bool {
        self.index as usize == CONSTANT
    }

    #[inline]
    fn add(self, other: Self) -> Self {
        self.plus(other, 1.0)
    }

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.plus(other, -1.0)
    }

    fn apply<F: Real, const N: usize>(operation: impl Operation<N>, operands: [Num<F, Self>; N]) -> Num<F, Self> {
        let plain = operands.map(|operand| constant(operand.value));
        let result = Plain::apply(operation, plain);
        if operands.iter().all(|operand| operand.derivative.is_constant()) {
            return constant(result.value);
        }
        let partials = operation.partials(plain, result);
        let term =
            |k: usize| if k < N { (operands[k].derivative, partials[k].value.widen()) } else { (Self::CONSTANT, 0.0) };
        let first = Self::record(array::from_fn(term));
        (2..N).map(term).fold(first, |sum, (operand, slope)| sum.plus(operand, slope)).rounded(result.value)
    }

    /// A rule is asked for one row of its Jacobian at a time, or else for one column.
    fn apply_block<B: Block>(block: B, inputs: &[Num<f64, Self>]) -> (B::Output, Flat<Self>) {
        if inputs.iter().all(|input| input.derivative.is_constant()) {
            return apply_whole(block, Self::CONSTANT);
        }
        let (plain, arena): (Flat<Plain>, _) = (inputs.iter().map(|x| constant(x.value)).collect(), Arena::default());
        let Linearised { output, numbers, map } =
            if B::PULLS_BACK { block.pull_back(&plain, &arena) } else { block.push_forward(&plain, &arena) };
        // A node of its own keeps an output active where all of its slopes are zero.
        let mut nodes = vec![Self::record([(Self::CONSTANT, 0.0); 2]); numbers.len()];
        let mut seeds = vec![constant(0.0); if B::PULLS_BACK { numbers.len() } else { inputs.len() }];
        for line in (0..seeds.len()).filter(|&line| B::PULLS_BACK || !inputs[line].derivative.is_constant()) {
            seeds[line] = constant(1.0);
            for (across, slope) in map(&seeds).iter().enumerate().filter(|(_, slope)| slope.value != 0.0) {
                let (row, column) = if B::PULLS_BACK { (line, across) } else { (across, line) };
                nodes[row] = nodes[row].plus(inputs[column].derivative, slope.value);
            }
            seeds[line] = constant(0.0);
        }
        (output, nodes.iter().zip(&*numbers).map(|(node, number)| node.rounded(number.value)).collect())
    }
}

/// Puts back the graph that was being recorded, since a residual may hold another root.
struct Interrupted(Option<(u32, Vec<Edges>)>);

impl Drop for Interrupted {
    #[inline]
    fn drop(&mut self) {
        with_current(|current| mem::swap(current, &mut self.0));
    }
}

/// One float of a residual.
pub(super) struct Output {
    pub value: f64,
    pub noise: f64,
    pub node: usize,
}

/// A residual at one point.
pub(super) struct Linearisation {
    pub nodes: Vec<Edges>,
    pub outputs: Vec<Output>,
}

impl Linearisation {
    /// The unknowns have relative errors of `epsilon`. Every `Param` is a constant to `residual`.
    pub fn at(point: &[f64], epsilon: f64, residual: impl FnOnce(&[Num<f64, Node>]) -> Flat<Node>) -> Self {
        static NEXT_TAG: AtomicU32 = AtomicU32::new(1);
        let (tag, _cut, _scope) = (NEXT_TAG.fetch_add(1, Relaxed), Cut::enter(), Scope::enter());
        let _interrupted = Interrupted(with_current(|current| current.replace((tag, vec![LEAF; 1 + point.len()]))));
        let unknown =
            |(&value, index): (&f64, u32)| Num { value, derivative: Node { tag, index, noise: epsilon * value.abs() } };
        let output = |&Num { value, derivative }: &Num<f64, Node>| Output {
            value,
            noise: derivative.noise,
            node: derivative.index_in(tag),
        };
        let outputs = residual(&point.iter().zip(1..).map(unknown).collect::<Vec<_>>()).iter().map(output).collect();
        let (_, nodes) = with_current(Option::take).expect("a graph is being recorded");
        Linearisation { nodes, outputs }
    }

    /// The Jacobian's product with `direction`.
    #[inline]
    pub fn slopes_along(&self, direction: &[f64]) -> Vec<f64> {
        let mut slopes = Vec::with_capacity(self.nodes.len());
        slopes.push(0.0);
        slopes.extend(direction);
        for edges in &self.nodes[slopes.len()..] {
            slopes.push(edges.iter().map(|&(operand, slope)| product(slope, slopes[operand])).sum());
        }
        self.outputs.iter().map(|output| slopes[output.node]).collect()
    }
}
