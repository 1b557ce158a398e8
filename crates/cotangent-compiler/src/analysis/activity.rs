//! Which floats and which classes of cells are active: they both vary with an input and matter to an output.

use super::{Aliases, Class, methods};
use crate::ir::{Access, Function, Instruction, Op, Value, Values};

pub struct Activity<'f> {
    values: &'f Values,
    /// One flag for each class. A float has the index that its class would have.
    active: Vec<bool>,
}

/// The paths along which derivatives flow.
struct Flow<'a> {
    function: &'a Function,
    aliases: &'a Aliases<'a>,
    edges: Vec<(usize, usize)>,
    nodes: usize,
}

impl<'f> Activity<'f> {
    pub fn new(function: &'f Function, aliases: &Aliases) -> Self {
        let mut flow = Flow { function, aliases, edges: Vec::new(), nodes: aliases.count() };
        function.body.walk(&mut |instruction| flow.add(instruction));

        let inputs = flow.nodes_of(&function.body.parameters);
        let mut outputs = flow.nodes_of(&function.body.yields);
        outputs.extend(aliases.behind_parameters(|access| access == Access::Mutable).into_iter().map(Class::index));

        let (mut successors, mut predecessors) = (vec![Vec::new(); flow.nodes], vec![Vec::new(); flow.nodes]);
        for &(from, to) in &flow.edges {
            successors[from].push(to);
            predecessors[to].push(from);
        }
        let (varied, useful) = (reachable(inputs, &successors), reachable(outputs, &predecessors));
        let active = varied.into_iter().zip(useful).map(|(varied, useful)| varied && useful).collect();
        Self { values: &function.values, active }
    }

    /// Whether `value` is a float, and active.
    pub fn float(&self, value: Value) -> bool {
        self.values.ty(value).is_float() && self.active[value.index()]
    }

    pub fn class(&self, class: Class) -> bool {
        self.active[class.index()]
    }
}

impl Flow<'_> {
    /// The floats among `values`, and the classes behind the pointers among them.
    fn nodes_of(&self, values: &[Value]) -> Vec<usize> {
        let floats = values.iter().filter(|&&value| self.function.values.ty(value).is_float());
        let classes = values.iter().flat_map(|&value| self.aliases.reach(value));
        floats.map(|value| value.index()).chain(classes.map(Class::index)).collect()
    }

    fn connect(&mut self, from: Value, to: Value) {
        if self.function.values.ty(from).is_float() && self.function.values.ty(to).is_float() {
            self.edges.push((from.index(), to.index()));
        }
    }

    fn add(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, blocks, results } = instruction;
        let ty = |value| self.function.values.ty(value);
        match *op {
            Op::Stop => {}
            Op::Method(name) if methods::has_no_slope(name) => {}
            Op::Load => {
                if ty(results[0]).is_float() {
                    self.edges.push((self.aliases.class(operands[0]).index(), results[0].index()));
                }
            }
            Op::Store => {
                if ty(operands[1]).is_float() {
                    self.edges.push((operands[1].index(), self.aliases.class(operands[0]).index()));
                }
            }
            Op::If => {
                for block in blocks {
                    block.yields.iter().zip(results).for_each(|(&value, &result)| self.connect(value, result));
                }
            }
            Op::For(_) | Op::Loop => {
                for carried in instruction.carried() {
                    self.connect(carried.initial, carried.parameter);
                    self.connect(carried.next, carried.parameter);
                    self.connect(carried.parameter, carried.result);
                }
            }
            Op::Call(..) => {
                let call = self.nodes;
                self.nodes += 1;
                let written = self.aliases.touches(instruction).into_iter().filter(|touch| touch.writes);
                let outputs = self.nodes_of(results).into_iter().chain(written.map(|touch| touch.class.index()));
                self.edges.extend(outputs.map(|output| (call, output)));
                self.edges.extend(self.nodes_of(operands).into_iter().map(|input| (input, call)));
            }
            _ => {
                for &result in results {
                    operands.iter().for_each(|&operand| self.connect(operand, result));
                }
            }
        }
    }
}

/// For each node of a graph, whether a path leads to it from one of these.
pub fn reachable(mut pending: Vec<usize>, successors: &[Vec<usize>]) -> Vec<bool> {
    let mut reached = vec![false; successors.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(&successors[node]);
        }
    }
    reached
}
