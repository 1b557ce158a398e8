//! Rewrites a search, such as that for the nearest of some centres, so that the loop around it can run in lanes.
//!
//! Lanes hold floats, and gather slowly. So the position of the best candidate is carried as a float, and a row that the
//! search reads once for each candidate is first copied to a buffer, which lanes interleave. No derivative may flow
//! through the row, and the search may write nothing. The row is read only if the first candidate would have read it,
//! or panicked.

use std::collections::{HashMap, HashSet};

use super::{clean, hoist};
use crate::analysis::{Activity, Aliases, Outline, Pointers, has_call, visits};
use crate::ir::{Block, Builder, Comparison, Constant, Function, Instruction, Module, Op, Type, Value};

/// The rewritten and hoisted function, if it has such a search. It is slower unless it does get lanes.
pub fn stage_searches(module: &Module, original: &Function) -> Option<Function> {
    let has_loop = |each: &Instruction, test: &dyn Fn(&Instruction) -> bool| {
        matches!(each.op, Op::For(_)) && each.blocks[0].any(&test)
    };
    let is_nest = |outer: &Instruction| has_loop(outer, &|search| has_loop(search, &|inner| inner.op.is_loop()));
    let mut function = original.body.any(&is_nest).then(|| original.clone())?;
    carry_positions_as_floats(&mut function);
    hoist(module, &mut function);
    clean(&mut function);

    let rows = rows(module, &function);
    if rows.is_empty() {
        return None;
    }
    function.rewrite(|builder, mut search| {
        for row in search.index().and_then(|index| rows.get(&index)).into_iter().flatten() {
            copy_row(builder, &mut search, row);
        }
        builder.push(search);
    });
    clean(&mut function);
    Some(function)
}

/// A position starts as a small constant, and is only ever replaced by the index. No loop gets to 2⁵³, so it is exact.
fn carry_positions_as_floats(function: &mut Function) {
    let mut small = HashSet::new();
    function.body.walk(&mut |each| {
        small.extend(matches!(each.op, Op::Constant(Constant::Int(0..=0xffff_ffff))).then(|| each.results[0]));
    });
    function.rewrite(|builder, mut search| {
        let mut casts = Vec::new();
        let is_search = matches!(search.op, Op::For(_)) && search.blocks[0].any(&|each| each.op.is_loop());
        for (at, carried) in search.carried().into_iter().enumerate().filter(|_| is_search) {
            let body = &mut search.blocks[0];
            let (index, mut uses) = (body.parameters[0], 0);
            body.uses(&mut |value| uses += usize::from(value == carried.parameter || value == carried.next));
            let choice = body.instructions.iter_mut().find(|each| {
                each.op == Op::Select
                    && each.results == [carried.next]
                    && [index, carried.parameter].iter().all(|value| each.operands.contains(value))
            });
            let Some(choice) = choice.filter(|_| uses == 2 && small.contains(&carried.initial)) else { continue };
            let [position, result] = [(); 2].map(|()| builder.values.fresh(Type::F64));
            choice.operands.iter_mut().filter(|operand| **operand == index).for_each(|operand| *operand = position);
            body.instructions.insert(0, Instruction::new(Op::Cast, &[index], &[position]));
            [carried.parameter, carried.next].into_iter().for_each(|value| builder.values.retype(value, Type::F64));
            search.operands[1 + at] = builder.value(Op::Cast, &[carried.initial], Type::F64);
            search.results[at] = result;
            casts.push(Instruction::new(Op::Cast, &[result], &[carried.result]));
        }
        [search].into_iter().chain(casts).for_each(|each| builder.push(each));
    });
}

/// A run of floats, and the result of the load that walks along it.
struct Row {
    start: Value,
    count: Value,
    loaded: Value,
}

/// By the index of their search.
fn rows(module: &Module, function: &Function) -> HashMap<Value, Vec<Row>> {
    let (outline, pointers) = (Outline::new(function), Pointers::new(module, function));
    let activity = Activity::new(function, &Aliases::new(module, function));
    let mut rows: HashMap<Value, Vec<Row>> = HashMap::new();
    function.body.walk(&mut |search| {
        let (Op::For(_), [body], place) = (&search.op, &search.blocks[..], outline.place(search)) else { return };
        if place.loops == 0 || has_call(search) || visits(search).iter().any(|visit| visit.writes) {
            return;
        }
        for inner in sure_loops(body, &outline) {
            for load in inner.blocks[0].instructions.iter().filter(|each| each.op == Op::Load) {
                let Some(start) = pointers.start(inner, load.operands[0]) else { continue };
                let (count, loaded) = (inner.operands[0], load.results[0]);
                if [start, count].iter().all(|&value| outline.place_of(value).position < place.position)
                    && outline.place_of(start).loops == place.loops
                    && pointers
                        .count(pointers.base(start))
                        .is_none_or(|_| outline.place_of(pointers.base(start)).loops == 0)
                    && function.values.ty(loaded).is_float()
                    && !activity.float(loaded)
                {
                    rows.entry(body.parameters[0]).or_default().push(Row { start, count, loaded });
                }
            }
        }
    });
    rows
}

/// The counted loops that run whenever the block does, unless their count is zero.
fn sure_loops<'b>(block: &'b Block, outline: &Outline) -> Vec<&'b Instruction> {
    let is_guard = |branch: &Instruction, count: Value| {
        outline.definition(branch.operands[0]).is_some_and(|test| {
            (&test.op, test.operands.first()) == (&Op::Compare(Comparison::Gt), Some(&count))
                && outline.definition(test.operands[1]).is_some_and(|zero| zero.op == Op::Constant(Constant::Int(0)))
        })
    };
    let loops = |each: &'b Instruction| match each.op {
        Op::For(_) => vec![each],
        Op::If => {
            sure_loops(&each.blocks[0], outline).into_iter().filter(|inner| is_guard(each, inner.operands[0])).collect()
        }
        _ => Vec::new(),
    };
    block.instructions.iter().flat_map(loops).collect()
}

fn copy_row(builder: &mut Builder, search: &mut Instruction, row: &Row) {
    let zero = builder.usize(0);
    let runs = builder.compare(Comparison::Gt, search.operands[0], zero);
    let count = builder.select(runs, row.count, zero);
    let buffer = builder.value(Op::Allocate, &[count], builder.ty(row.start));
    builder.values.suggest_name(buffer, "row");
    builder.for_each(count, &[], |builder, index, _| {
        let [from, to] = [row.start, buffer].map(|start| builder.offset(start, index));
        let value = builder.value(Op::Load, &[from], builder.ty(row.loaded));
        builder.effect(Op::Store, &[to, value]);
        Vec::new()
    });
    search.blocks[0].each_block_mut(&mut |body| {
        if let Some(at) = body.instructions.iter().position(|each| each.results == [row.loaded]) {
            let address = builder.values.like(buffer);
            body.instructions[at].operands = vec![address];
            body.instructions.insert(at, Instruction::new(Op::Offset, &[buffer, body.parameters[0]], &[address]));
        }
    });
}
