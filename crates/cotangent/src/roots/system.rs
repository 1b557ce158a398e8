//! Turns the graph of a residual into a sparse linear system.
//!
//! Note [Extra unknowns]: one sum that every equation reads makes a Jacobian dense, though the residual is cheap. So a
//! number that has many slopes and many uses becomes an unknown itself, with the equation that defines it. The larger
//! system has the same solutions, and is about as sparse as the residual is short.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::graph::{CONSTANT, Linearisation, product};

/// A number with no more slopes is copied into the rows that use it, however many they are.
const FEW_SLOPES: usize = 32;

/// One with more is copied only if that makes no more entries than this.
const MOST_COPIES: usize = 1024;

/// The columns and values of the entries that are not zero.
pub(super) type Row = Vec<(usize, f64)>;

/// The rows of the Jacobian, and then those of any extra unknowns. See Note [Extra unknowns].
#[inline]
pub(super) fn rows(residual: &Linearisation) -> Vec<Row> {
    let Linearisation { nodes, outputs } = residual;
    let mut uses = vec![0_u32; nodes.len()];
    outputs.iter().for_each(|output| uses[output.node] += 1);
    for node in (0..nodes.len()).rev() {
        if uses[node] > 0 {
            nodes[node].iter().for_each(|&(operand, _)| uses[operand] += 1);
        }
    }
    let mut expansion =
        Expansion { residual, shared: BTreeMap::new(), sums: vec![None; outputs.len()], stack: Vec::new() };
    let mut extra = Vec::new();
    for node in (1 + outputs.len()..nodes.len()).filter(|&node| uses[node] > 1) {
        let mut row = expansion.row(node);
        if row.len() > FEW_SLOPES && row.len() * uses[node] as usize > MOST_COPIES {
            let (column, scale) = (expansion.sums.len(), largest(row.iter().map(|&(_, value)| value)));
            expansion.sums.push(None);
            row.push((column, -scale));
            extra.push(row);
            row = vec![(column, scale)];
        }
        expansion.shared.insert(node, (row, uses[node]));
    }
    outputs.iter().map(|output| expansion.row(output.node)).chain(extra).collect()
}

/// The largest magnitude, or NaN if there is one.
pub(super) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}

struct Expansion<'a> {
    residual: &'a Linearisation,
    /// The row of each node that has several uses, and how many of those are still to come.
    shared: BTreeMap<usize, (Row, u32)>,
    /// The row that is being summed.
    sums: Vec<Option<f64>>,
    stack: Vec<(usize, f64)>,
}

impl Expansion<'_> {
    /// Nodes with one use make a tree, so no node is visited twice.
    #[inline]
    fn row(&mut self, top: usize) -> Row {
        let mut columns = Vec::new();
        let mut add = |column: usize, term: f64| {
            *self.sums[column].get_or_insert_with(|| {
                columns.push(column);
                0.0
            }) += term;
        };
        self.stack.push((top, 1.0));
        while let Some((node, weight)) = self.stack.pop() {
            if node == CONSTANT {
            } else if node <= self.residual.outputs.len() {
                add(node - 1, weight);
            } else if let Some((row, uses)) = self.shared.get_mut(&node) {
                row.iter().for_each(|&(column, value)| add(column, product(weight, value)));
                *uses -= 1;
                if *uses == 0 {
                    self.shared.remove(&node);
                }
            } else {
                self.stack.extend(self.residual.nodes[node].map(|(operand, slope)| (operand, product(weight, slope))));
            }
        }
        let entry = |column: usize| Some((column, self.sums[column].take().filter(|&sum| sum != 0.0)?));
        columns.into_iter().filter_map(entry).collect()
    }
}
