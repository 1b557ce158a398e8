//! The workers of a workspace's parallel loops, between a loop's two sweeps and between gradients.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::copying::Links;
use super::threads::{self, Thread, Work};
use crate::compiled::workspace::{Cells, Workspace};
use crate::scalar::Mode;

/// How many cells the crews that wait for their reverse sweeps may take, if there are more than [`ALWAYS_KEPT`].
const MOST_CELLS: usize = 1 << 21;
/// A `collect` and a sum over what it gave are never run twice, however large.
const ALWAYS_KEPT: usize = 2;
/// About what a workspace takes before it holds anything.
const EMPTY_CELLS: usize = 2048;

/// Its heights change all the time, so it shares no cache line with its neighbours.
#[repr(align(128))]
pub(super) struct Worker<M: Mode> {
    pub workspace: Workspace<M>,
    /// Where its arguments are.
    pub record: Cells,
    /// Where its results are, and their number.
    pub results: Cells,
    pub length: usize,
    pub inputs: Links,
    pub outputs: Links,
    /// The thread that made its pullbacks, which alone may run them or drop them.
    home: Option<Thread>,
}

/// A worker for each piece of one loop.
pub(super) struct Crew<M: Mode> {
    workers: Vec<Worker<M>>,
    pieces: usize,
    /// The most cells that it has used, and therefore holds.
    cells: usize,
}

pub(in crate::compiled) struct Crews<M: Mode> {
    /// With their tickets, oldest first.
    waiting: VecDeque<(usize, Crew<M>)>,
    waiting_cells: usize,
    idle: Vec<Crew<M>>,
    tickets: usize,
}

impl<M: Mode> Worker<M> {
    fn new() -> Self {
        let (inputs, outputs) = Default::default();
        Self { workspace: Workspace::new(), record: [0; 3], results: [0; 3], length: 0, inputs, outputs, home: None }
    }
}

impl<M: Mode> Crew<M> {
    pub fn workers(&mut self) -> &mut [Worker<M>] {
        &mut self.workers[..self.pieces]
    }

    pub fn has_pullbacks(&self) -> bool {
        self.workers[..self.pieces].iter().any(|worker| worker.home.is_some())
    }

    /// Runs the workers at once.
    pub fn each(&mut self, work: Work<Worker<M>>) {
        threads::each(self.workers(), |worker| worker.home, &|index, worker| {
            work(index, worker);
            worker.home = worker.workspace.has_met_pullback.then(threads::current);
        });
    }
}

impl<M: Mode> Crews<M> {
    pub const fn new() -> Self {
        Self { waiting: VecDeque::new(), waiting_cells: 0, idle: Vec::new(), tickets: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        while !self.waiting.is_empty() {
            self.give_way(self.waiting.len() - 1);
        }
    }

    pub(super) fn hire(&mut self, pieces: usize) -> Crew<M> {
        let mut crew = self.idle.pop().unwrap_or(Crew { workers: Vec::new(), pieces, cells: 0 });
        crew.workers.resize_with(pieces.max(crew.workers.len()), Worker::new);
        Crew { pieces, ..crew }
    }

    /// Gives the ticket with which the crew may be recalled.
    pub(super) fn keep(&mut self, mut crew: Crew<M>) -> usize {
        let used = |worker: &Worker<M>| EMPTY_CELLS + worker.workspace.used() + worker.workspace.crews.waiting_cells;
        crew.cells = crew.cells.max(crew.workers().iter().map(used).sum());
        self.waiting_cells += crew.cells;
        self.tickets = self.tickets.wrapping_add(1);
        self.waiting.push_back((self.tickets, crew));
        while self.waiting_cells > MOST_CELLS && self.waiting.len() > ALWAYS_KEPT {
            self.give_way(0);
        }
        self.tickets
    }

    /// The crew as its forward sweeps left it, unless it has given way.
    pub(super) fn recall(&mut self, ticket: usize) -> Option<Crew<M>> {
        self.remove(self.waiting.iter().rposition(|&(each, _)| each == ticket)?)
    }

    pub(super) fn dismiss(&mut self, mut crew: Crew<M>) {
        if crew.has_pullbacks() {
            crew.each(&|_, worker| worker.workspace.clear());
        }
        self.idle.push(crew);
    }

    #[inline(never)]
    fn give_way(&mut self, position: usize) {
        self.remove(position).into_iter().for_each(|crew| self.dismiss(crew));
    }

    fn remove(&mut self, position: usize) -> Option<Crew<M>> {
        let (_, crew) = self.waiting.remove(position)?;
        self.waiting_cells -= crew.cells;
        Some(crew)
    }
}
