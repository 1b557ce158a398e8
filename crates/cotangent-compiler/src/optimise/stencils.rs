//! Vectorises the reverse of a stencil so that it adds to each shadow once.
//!
//! That loop adds to the shadows of neighbouring cells. Vectors that overlap so cannot be forwarded from a store to the
//! next load, and each addition waits for the last. Here the terms for the lower cells are moved down by a lane at a
//! time, with one from the group before, until they meet those for the highest. The groups descend from the end.
//!
//! The loop must qualify for `vectorise`, and read no shadow in the stencil's runs. The tests for overlap see to that:
//! no run of a group or more is the same as one of them and disjoint from its neighbour.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use super::vectorise::{Plan, deepest, reduce};
use super::widen::vector_loop;
use crate::analysis::Outline;
use crate::ir::{Binary, Builder, Carried, Comparison, Constant, Direction, Function, Instruction, LANES, Op, Value};

/// The most loops of one sweep that get a vector copy here.
const MOST_LOOPS: usize = 8;

/// The additions of a descending loop to runs that start fewer than [`LANES`] cells apart.
struct Stencil {
    /// The start of the lowest run.
    start: Value,
    /// Each addition's address, by its distance from there.
    addresses: BTreeMap<usize, Value>,
}

/// Gives the indices of the scalar loops that finish those that it vectorised.
pub fn vectorise_stencils(function: &mut Function) -> Vec<Value> {
    let plans = deepest(function, MOST_LOOPS, |looping, outline| {
        let plan = Plan::new(looping, &function.values)?;
        let stencils = stencils(looping, &plan.starts, outline);
        (!stencils.is_empty() && plan.reductions.iter().all(|op| *op == Op::Accumulate)).then_some((plan, stencils))
    });
    function.rewrite(|builder, mut instruction| {
        if let Some((plan, stencils)) = instruction.index().and_then(|index| plans.get(&index)) {
            split(builder, &mut instruction, plan, stencils);
        }
        builder.push(instruction);
    });
    plans.into_keys().collect()
}

/// `starts` gives the pointer that each address is the index after.
fn stencils(looping: &Instruction, starts: &HashMap<Value, Value>, outline: &Outline) -> Vec<Stencil> {
    let mut by_base: BTreeMap<Value, BTreeMap<i128, Value>> = BTreeMap::new();
    for add in looping.blocks[0].instructions.iter().filter(|each| each.op == Op::AddShadow) {
        let (mut base, mut distance) = (starts[&add.operands[0]], 0);
        while let Some(Instruction { op: Op::Offset, operands, .. }) = outline.definition(base)
            && let Some(Op::Constant(Constant::Int(cells))) = outline.definition(operands[1]).map(|each| &each.op)
        {
            (base, distance) = (operands[0], distance + cells);
        }
        by_base.entry(base).or_default().insert(distance, add.operands[0]);
    }
    let stencil = |runs: BTreeMap<i128, Value>| {
        let ((&low, lowest), (&high, _)) = (runs.first_key_value()?, runs.last_key_value()?);
        (looping.op == Op::For(Direction::Descending) && (1..LANES as i128).contains(&(high - low))).then(|| Stencil {
            start: starts[lowest],
            addresses: runs.iter().map(|(distance, &address)| ((distance - low) as usize, address)).collect(),
        })
    };
    by_base.into_values().filter_map(stencil).collect()
}

/// Appends the vector loop, and turns `looping` into the loop over the lowest few indices.
fn split(builder: &mut Builder, looping: &mut Instruction, plan: &Plan, stencils: &[Stencil]) {
    let (count, zero, lanes) = (looping.operands[0], builder.usize(0), builder.usize(LANES));
    let groups = plan.groups(builder, count);
    let done = builder.wrapping(Binary::Mul, groups, lanes);
    let left = builder.wrapping(Binary::Sub, count, done);

    let mut merged = looping.clone();
    let pending: Vec<Value> = stencils.iter().flat_map(|stencil| stencil.merge(builder, &mut merged, left)).collect();
    let body = plan.rest(builder, mem::take(&mut merged.blocks[0]), left);
    let addresses = body.instructions.iter().filter(|each| each.op == Op::Offset);
    let addresses = addresses.filter(|each| plan.starts.contains_key(&each.results[0]));
    let starts = addresses.map(|each| (each.results[0], each.operands[0])).collect();

    let zeros: Vec<Value> = body.yields.iter().map(|&sum| builder.zero(builder.ty(sum).in_lanes(LANES))).collect();
    let vectors = vector_loop(builder, Direction::Descending, groups, &zeros, &body, &starts);

    let (sums, terms) = vectors.split_at(looping.results.len());
    for (so_far, &sums) in looping.operands[1..].iter_mut().zip(sums) {
        *so_far = reduce(builder, &Op::Accumulate, *so_far, sums);
    }
    let has_run = builder.compare(Comparison::Gt, groups, zero);
    let add_pending = |builder: &mut Builder| {
        for (&cell, &terms) in pending.iter().zip(terms) {
            let term = builder.value(Op::Lane(0), &[terms], builder.ty(terms).scalar());
            builder.effect(Op::AddShadow, &[cell, term]);
        }
        Vec::new()
    };
    builder.if_else(has_run, add_pending, |_| Vec::new());
    looping.operands[0] = left;
}

impl Stencil {
    /// Makes the loop add only to the highest run, and carry the terms that are on their way there. Gives the cell that
    /// each of those is owed to after the iteration with index `last`.
    fn merge(&self, builder: &mut Builder, looping: &mut Instruction, last: Value) -> Vec<Value> {
        let is_merged =
            |each: &Instruction| each.op == Op::AddShadow && self.addresses.values().any(|&to| to == each.operands[0]);
        let (adds, rest): (Vec<_>, Vec<_>) = looping.blocks[0].instructions.drain(..).partition(is_merged);
        let (ty, mut arriving) = (builder.ty(adds[0].operands[1]), None);
        let (&highest, &target) = self.addresses.last_key_value().expect("a stencil has runs");
        let initial = builder.zero(ty);
        builder.reopen(rest);
        for distance in 0..=highest {
            let terms = adds.iter().filter(|add| self.addresses.get(&distance) == Some(&add.operands[0]));
            let terms = terms.map(|add| add.operands[1]).chain(arriving);
            let next = terms.reduce(|a, b| builder.value(Op::Accumulate, &[a, b], ty)).unwrap_or(initial);
            if distance == highest {
                builder.effect(Op::AddShadow, &[target, next]);
            } else {
                let [parameter, result] = [(); 2].map(|()| builder.values.fresh(ty));
                looping.carry(Carried { initial, parameter, next, result });
                arriving = Some(builder.value(Op::MoveDown, &[next, parameter], ty));
            }
        }
        looping.blocks[0].instructions = builder.close(Vec::new(), Vec::new()).instructions;
        let first = builder.offset(self.start, last);
        let cell = |distance| {
            let distance = builder.usize(distance);
            builder.offset(first, distance)
        };
        (0..highest).map(cell).collect()
    }
}
