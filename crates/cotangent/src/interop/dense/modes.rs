//! How forward and reverse mode apply a rule. See Note [Matrix rules].

use alloc::vec::Vec;

use super::{Dense, Point, Rule};
use crate::general::{Places, Rev, Slot, Tape};
use crate::scalar::{Fwd, Mode, Num, Plain, is_zero};

/// The point one level down.
fn below<Above: Mode, M: Mode, const N: usize>(
    rule: &impl Rule<N>,
    operands: [&Dense<Above>; N],
    value: &Dense<Plain>,
    outer: impl Fn(&Above) -> M,
) -> Point<M, N> {
    let operands = operands.map(|operand| operand.with_parts(operand.parts.iter().map(&outer)));
    Point { result: M::apply_rule(rule, operands.each_ref(), value), operands }
}

pub(crate) fn apply_forward<M: Mode, const LANES: usize, const N: usize>(
    rule: &impl Rule<N>,
    operands: [&Dense<Fwd<M, LANES>>; N],
    value: &Dense<Plain>,
) -> Dense<Fwd<M, LANES>> {
    let at = below(rule, operands, value, |part| part.outer);
    let mut result = value.with_parts(at.result.parts.iter().map(|&outer| Fwd { outer, ..Fwd::CONSTANT }));
    for lane in 0..LANES {
        let terms = operands.iter().enumerate().filter_map(|(index, operand)| {
            let tangents = operand.parts.iter().map(|part| part.tangents[lane]);
            let is_moving = !tangents.clone().all(is_zero);
            is_moving.then(|| rule.push_forward(&at, index, &Dense::collect(operand.shape, tangents)))
        });
        if let Some(sum) = terms.reduce(|sum, term| sum.plus(&term)) {
            result.parts.iter_mut().zip(sum.numbers()).for_each(|(part, tangent)| part.tangents[lane] = tangent);
        }
    }
    result
}

pub(crate) fn apply_reverse<M: Mode, const N: usize>(
    rule: &impl Rule<N>,
    operands: [&Dense<Rev<M>>; N],
    value: &Dense<Plain>,
) -> Dense<Rev<M>> {
    let at = below(rule, operands, value, |part| part.outer);
    let outer = at.result.parts.clone().into_iter();
    let places = operands.map(|operand| Places::of(operand.parts.iter().map(|part| part.slot)));
    let wanted = places.each_ref().map(Option::is_some);
    if !wanted.contains(&true) {
        return value.with_parts(outer.map(|outer| Rev { outer, slot: Slot::NONE }));
    }
    let (rule, shape) = (rule.clone(), value.shape);
    let pullback = move |outputs: &[Num<f64, M>]| -> Vec<_> {
        let cotangents = rule.pull_back(&at, &Dense::collect(shape, outputs.iter().copied()), wanted);
        let active = cotangents.into_iter().zip(wanted).filter(|&(_, is_wanted)| is_wanted);
        active.map(|(cotangent, _)| cotangent.expect("a rule gives each one that is wanted").into_numbers()).collect()
    };
    let first = Tape::<M>::call_on_operands(places.into_iter().flatten().collect(), value.values.len(), pullback);
    value.with_parts(outer.enumerate().map(|(index, outer)| Rev { outer, slot: first.offset(index) }))
}
