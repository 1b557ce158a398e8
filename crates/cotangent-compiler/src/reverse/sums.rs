//! Note [Fused sums]
//! Every iteration of a sum has the same cotangent: that of the total. So the forward sweep need not keep them all.
//! Whenever they have filled a batch of memory, it reverses them with a cotangent of 1 and forgets them. The shadows are
//! all zero during a forward sweep, so they are free to collect the result, which moves to the tape when the loop
//! ends. The reverse sweep scales it by the total's real cotangent, and reverses the iterations after the last batch as
//! usual. A short sum never fills a batch, and pays one comparison for each iteration. A sum that meets a pullback rule
//! fills no more of them, since the rule may be nonlinear.

use std::mem;

use super::Reverser;
use super::loops::{ReversedLoop, index_and_count};
use crate::ir::{Binary, Block, Builder, Carried, Direction, Function, Instruction, Op, Substitution, Type, Value};

/// Fusing a sum writes its reverse twice, so one function has at most so many.
pub(super) const MOST_FUSED: usize = 12;

/// The iterations in one strip of a sum that saves in columns.
const STRIP: usize = 256;

impl Reverser<'_> {
    pub(super) fn fused_sum(&mut self, reversed: ReversedLoop, seed: Value) -> Vec<Instruction> {
        let mut originals = Substitution::default();
        reversed
            .body
            .uses(&mut |value| self.originals.get(&value).into_iter().for_each(|&to| originals.insert(value, to)));
        let mut folded = Vec::new();
        let forward = self.forward(|builder| folded = fold_in_batches(builder, &reversed, originals));

        let count = self.primal(index_and_count(&reversed.forward).1);
        let start = self.save(folded[0]);
        let scale = self.builder.value(Op::Cast, &[seed], Type::F64);
        self.builder.effect(Op::Workspace("resume_sum"), &[scale]);
        let mut initial = vec![seed];
        for &sum in &folded[1..] {
            let (sum, ty) = (self.save(sum), self.builder.ty(sum));
            let mut scale = self.builder.value(Op::Cast, &[seed], ty.scalar());
            if ty.lanes() > 1 {
                scale = self.builder.value(Op::Splat, &[scale], ty);
            }
            initial.push(self.builder.value(Op::Times, &[sum, scale], ty));
        }
        let last = reverse_range(&mut self.builder, &reversed.body, [start, count], &initial, Substitution::default());
        self.finish_loop(&reversed, &last);
        forward
    }
}

/// Appends the forward loop. Gives how many iterations it has reversed, and what they added for each outer value.
fn fold_in_batches(builder: &mut Builder, reversed: &ReversedLoop, originals: Substitution) -> Vec<Value> {
    let mut looping = reversed.forward.clone();
    let (index, _) = index_and_count(&looping);
    let types = [vec![Type::USIZE], builder.values.types(&reversed.outer)].concat();
    let initial: Vec<Value> = types.iter().map(|&ty| builder.zero(ty)).collect();
    let [parameters, results] = [(); 2].map(|()| types.iter().map(|&ty| builder.values.fresh(ty)).collect::<Vec<_>>());
    [parameters[0], results[0]].into_iter().for_each(|value| builder.values.suggest_name(value, "reversed"));

    builder.reopen(mem::take(&mut looping.blocks[0].instructions));
    let is_full = builder.value(Op::Workspace("batch_is_full"), &[], Type::Bool);
    let fold = |builder: &mut Builder| {
        let (one, seed) = (builder.usize(1), builder.float(1.0, builder.ty(reversed.carried[0].parameter)));
        let end = builder.wrapping(Binary::Add, index, one);
        let sums = reverse_range(
            builder,
            &reversed.body,
            [parameters[0], end],
            &[&[seed], &parameters[1..]].concat(),
            originals,
        );
        builder.effect(Op::Workspace("forget_batch"), &[]);
        [&[end], &sums[1..]].concat()
    };
    let next = builder.if_else(is_full, fold, |_| parameters.clone());
    looping.blocks[0].instructions = builder.close(Vec::new(), Vec::new()).instructions;
    for at in 0..types.len() {
        looping.carry(Carried { initial: initial[at], parameter: parameters[at], next: next[at], result: results[at] });
    }

    builder.effect(Op::Workspace("begin_sum"), &[]);
    builder.push(looping);
    builder.effect(Op::Workspace("end_sum"), &[]);
    results
}

/// Appends a copy of a reverse body that runs for `start..end`, downwards.
fn reverse_range(
    builder: &mut Builder,
    body: &Block,
    [start, end]: [Value; 2],
    initial: &[Value],
    outer: Substitution,
) -> Vec<Value> {
    let count = builder.wrapping(Binary::Sub, end, start);
    let shifted = builder.shifted(body, start, outer);
    builder.repeat(Direction::Descending, count, initial, shifted)
}

/// Nests each loop with one of these indices in a loop over strips, so that its columns stay short.
pub(super) fn cut_into_strips(function: &mut Function, indices: &[Value]) {
    function.rewrite(|builder, mut instruction| {
        if instruction.index().is_some_and(|index| indices.contains(&index)) {
            cut(builder, &mut instruction);
        }
        builder.push(instruction);
    });
}

fn cut(builder: &mut Builder, looping: &mut Instruction) {
    let (count, length) = (looping.operands[0], builder.usize(STRIP));
    looping.operands[0] = builder.value(Op::Method("div_ceil"), &[count, length], Type::USIZE);
    let body = &looping.blocks[0];
    let mut parameters = vec![builder.values.fresh(Type::USIZE)];
    builder.values.suggest_name(parameters[0], "strip");
    parameters.extend(body.parameters[1..].iter().map(|&parameter| builder.values.like(parameter)));
    looping.blocks[0] = builder.block(parameters.clone(), |builder| {
        let start = builder.wrapping(Binary::Mul, parameters[0], length);
        let left = builder.wrapping(Binary::Sub, count, start);
        let count = builder.value(Op::Method("min"), &[left, length], Type::USIZE);
        let strip = builder.shifted(body, start, Substitution::default());
        builder.repeat(Direction::Ascending, count, &parameters[1..], strip)
    });
}
