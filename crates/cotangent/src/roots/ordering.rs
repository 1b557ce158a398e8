//! An order of elimination that keeps factors sparse: nested dissection, by the levels of breadth-first searches.

use alloc::vec;
use alloc::vec::Vec;

use super::system::Row;

/// A part with no more vertices is not cut again.
const SMALL: usize = 8;

pub(super) struct Order {
    pub rows: Vec<usize>,
    /// For each column, how late it should be a pivot.
    pub ranks: Vec<usize>,
}

impl Order {
    /// The graph has a vertex for each row and for each column, and an entry on the diagonal makes those two one.
    #[inline]
    pub fn of(rows: &[Row]) -> Self {
        let size = rows.len();
        if size <= SMALL {
            return Order { rows: (0..size).collect(), ranks: (0..size).collect() };
        }
        let vertex = |at: usize| if rows[at].iter().any(|&(column, _)| column == at) { at } else { size + at };
        let (of_column, mut neighbours): (Vec<_>, _) = ((0..size).map(vertex).collect(), vec![Vec::new(); 2 * size]);
        for (at, row) in rows.iter().enumerate() {
            for &(column, _) in row {
                neighbours[at].push(of_column[column] as u32);
                neighbours[of_column[column]].push(at as u32);
            }
        }
        let (order, mut ranks) = (dissected(&neighbours), vec![0; 2 * size]);
        order.iter().enumerate().for_each(|(rank, &vertex)| ranks[vertex] = rank);
        Order {
            rows: order.into_iter().filter(|&vertex| vertex < size).collect(),
            ranks: of_column.iter().map(|&vertex| ranks[vertex]).collect(),
        }
    }
}

/// Each cut comes after the parts that it separates. A hub would leave no good cut, so hubs come last of all.
#[inline]
fn dissected(neighbours: &[Vec<u32>]) -> Vec<usize> {
    let is_hub = |vertex: usize| neighbours[vertex].len() > 4 * neighbours.len().isqrt();
    let mut is_taken: Vec<bool> = (0..neighbours.len()).map(is_hub).collect();
    let mut order: Vec<usize> = (0..neighbours.len()).rev().filter(|&vertex| is_taken[vertex]).collect();
    for start in 0..neighbours.len() {
        while !is_taken[start] {
            let mut part = search(neighbours, &mut is_taken, start);
            if part.len() > SMALL {
                part = search(neighbours, &mut is_taken, part[part.len() - 1].0);
                let (_, middle) = part[part.len() / 2];
                part.retain(|&(_, level)| level == middle);
            }
            for &(vertex, _) in part.iter().rev() {
                is_taken[vertex] = true;
                order.push(vertex);
            }
        }
    }
    order.reverse();
    order
}

/// What can be reached from `start` without passing a vertex that is taken, each with its distance, nearest first.
#[inline]
fn search(neighbours: &[Vec<u32>], is_taken: &mut [bool], start: usize) -> Vec<(usize, usize)> {
    let (mut reached, mut next) = (vec![(start, 0)], 0);
    is_taken[start] = true;
    while let Some(&(vertex, level)) = reached.get(next) {
        for &neighbour in &neighbours[vertex] {
            if !core::mem::replace(&mut is_taken[neighbour as usize], true) {
                reached.push((neighbour as usize, level + 1));
            }
        }
        next += 1;
    }
    reached.iter().for_each(|&(vertex, _)| is_taken[vertex] = false);
    reached
}
