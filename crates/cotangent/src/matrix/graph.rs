//! Sets of inputs, as a graph of unions.
//!
//! Note [Sets of inputs]: a set for each number would make a long sum quadratic, so a union is only recorded, and a row
//! is found by searching from its output. That would be quadratic where many rows share a long history, so a wasteful
//! search spends as much again on replacing the shared nodes that it met with their sets.

use alloc::vec::Vec;
use alloc::{boxed::Box, vec};

use super::pattern::Pattern;

/// The most unions in a graph. They take 8 GiB.
const MAX_NODES: usize = 1 << 30;

/// The most entries in a sparse matrix. They take 4 GiB.
const MAX_ENTRIES: usize = 1 << 28;

/// A search may take this many steps, and two for each input that it finds, before it counts as wasteful.
const FREE_STEPS: usize = 64;

/// A longer row lists what it shares in any case, which lets a pattern that is too large be seen early.
const LONG_ROW: usize = 1024;

/// The node of no inputs. Those of single columns follow it.
pub(super) const EMPTY: u32 = 0;

/// In place of a union's first operand, it makes the second an index of `Search::lists`.
const LISTED: u32 = u32::MAX;

/// Where `result` is used, the slope by each operand depends on the other.
pub(super) struct Bend {
    pub result: u32,
    pub operands: [u32; 2],
}

pub(super) struct Graph {
    ncols: usize,
    /// The operands of each node come before it.
    nodes: Vec<[u32; 2]>,
    /// In the order of their results.
    pub bends: Vec<Bend>,
}

impl Graph {
    #[inline]
    pub fn new(ncols: usize) -> Self {
        assert!(ncols < MAX_NODES, "a sparse matrix can have fewer than {MAX_NODES} columns, not {ncols}");
        Graph { ncols, nodes: vec![[EMPTY; 2]; ncols + 1], bends: Vec::new() }
    }

    pub fn input(column: usize) -> u32 {
        column as u32 + 1
    }

    #[inline]
    pub fn push(&mut self, a: u32, b: u32) -> u32 {
        let node = self.nodes.len();
        assert!(
            node < MAX_NODES && self.nodes.try_reserve(1).is_ok(),
            "the function is too long to find its pattern: there is room for {node} operations"
        );
        self.nodes.push([a, b]);
        node as u32
    }

    #[inline]
    pub fn union(&mut self, a: u32, b: u32) -> u32 {
        if a == EMPTY || b == EMPTY || a == b { a | b } else { self.push(a, b) }
    }

    /// The pattern of the Hessian of `output`: that of a reverse sweep, with each cotangent as one more set.
    #[inline]
    pub fn second_order(mut self, output: u32) -> Pattern {
        let (mut cotangents, mut is_used) = (vec![EMPTY; self.nodes.len()], vec![false; self.nodes.len()]);
        is_used[output as usize] = true;
        for node in (self.ncols + 1..self.nodes.len()).rev() {
            while let Some(Bend { operands: [a, b], .. }) = self.bends.pop_if(|bend| bend.result as usize == node) {
                if is_used[node] {
                    cotangents[a as usize] = self.union(cotangents[a as usize], b);
                    if a != b {
                        cotangents[b as usize] = self.union(cotangents[b as usize], a);
                    }
                }
            }
            for operand in self.nodes[node] {
                if is_used[node] && operand != EMPTY {
                    is_used[operand as usize] = true;
                    cotangents[operand as usize] = self.union(cotangents[operand as usize], cotangents[node]);
                }
            }
        }
        let rows = &cotangents[1..=self.ncols];
        self.pattern(rows)
    }

    /// The inputs of each of `rows`.
    #[inline]
    pub fn pattern(self, rows: &[u32]) -> Pattern {
        let (mut pattern, mut next_estimate) = (Pattern::without_rows(self.ncols), 1 << 20);
        let mut search = Search { marks: vec![0; self.nodes.len()], graph: self, ..Search::idle() };
        for (index, &row) in rows.iter().enumerate() {
            search.row(row, &mut pattern.columns);
            pattern.offsets.push(pattern.columns.len());
            if pattern.columns.len() > next_estimate {
                next_estimate = (2 * pattern.columns.len()).min(MAX_ENTRIES);
                assert!(
                    search.fewest_entries(&rows[index + 1..]).saturating_add(pattern.columns.len()) <= MAX_ENTRIES,
                    "a sparse {} × {} matrix is too large: it has more than {MAX_ENTRIES} entries",
                    rows.len(),
                    pattern.ncols,
                );
            }
        }
        pattern
    }
}

/// See Note [Sets of inputs].
struct Search {
    graph: Graph,
    lists: Vec<Box<[u32]>>,
    /// The last search to reach each node, counted from 1.
    marks: Vec<usize>,
    searches: usize,
    /// Each node to visit, and whether the way to it is new.
    stack: Vec<(u32, bool)>,
    found: Vec<u32>,
    /// The unions at which this search first met an earlier one.
    shared: Vec<u32>,
}

impl Search {
    #[inline]
    fn idle() -> Self {
        let (lists, marks, stack, found, shared) = Default::default();
        Search { graph: Graph::new(0), lists, marks, searches: 0, stack, found, shared }
    }

    /// Fills `found` and `shared`, and gives the number of steps.
    #[inline]
    fn search(&mut self, root: u32) -> usize {
        self.searches += 1;
        self.found.clear();
        self.shared.clear();
        self.stack.push((root, true));
        let mut steps = 0;
        while let Some((node, is_new_way)) = self.stack.pop() {
            let mark = core::mem::replace(&mut self.marks[node as usize], self.searches);
            steps += 1;
            match self.graph.nodes[node as usize] {
                _ if node == EMPTY || mark == self.searches => {}
                [EMPTY, EMPTY] => self.found.push(node),
                [LISTED, list] => self.stack.extend(self.lists[list as usize].iter().map(|&input| (input, false))),
                [a, b] => {
                    if is_new_way && mark != 0 {
                        self.shared.push(node);
                    }
                    self.stack.push((a, mark == 0));
                    self.stack.push((b, mark == 0));
                }
            }
        }
        steps
    }

    #[inline]
    fn row(&mut self, root: u32, columns: &mut Vec<usize>) {
        let mut budget = self.search(root);
        self.found.sort_unstable();
        columns.extend(self.found.iter().map(|&input| input as usize - 1));
        if budget <= FREE_STEPS + 2 * self.found.len() && self.found.len() < LONG_ROW {
            return;
        }
        for node in core::mem::take(&mut self.shared) {
            budget = budget.saturating_sub(self.search(node));
            self.graph.nodes[node as usize] = [LISTED, self.lists.len() as u32];
            self.lists.push(self.found[..].into());
            if budget == 0 {
                break;
            }
        }
    }

    /// A lower bound on the entries of `rows`, from the sets that are listed so far.
    #[inline]
    fn fewest_entries(&self, rows: &[u32]) -> usize {
        let mut sizes: Vec<usize> = Vec::with_capacity(self.graph.nodes.len());
        for &node in &self.graph.nodes {
            sizes.push(match node {
                [EMPTY, EMPTY] => 0,
                [LISTED, list] => self.lists[list as usize].len(),
                [a, b] => sizes[a as usize].max(sizes[b as usize]),
            });
        }
        rows.iter().fold(0, |sum, &row| sum.saturating_add(sizes[row as usize]))
    }
}
