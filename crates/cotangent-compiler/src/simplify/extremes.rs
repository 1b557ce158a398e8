//! Narrows a loop that only finds the greatest or the least of its terms to the iterations that can win.
//!
//! Note [Extremes]
//! The derivative of a maximum depends on the order of its terms: `>` gives a tie to the first, `>=` to the last, and
//! `max` splits it at each step. Its value does not. So a first loop finds the value, in any order and with no
//! derivative. The original loop then runs from the first term that has this value to the last, which is usually one
//! iteration. The terms outside that range lose to those in it, so the value and the derivative are what they were.

use crate::analysis::{Effect, effect};
use crate::ir::{
    Binary, Block, Builder, Comparison, Direction, Function, Instruction, Op, Substitution, Type, Value, Values,
};

/// A term is computed twice, so it must take few instructions.
const LARGEST_BODY: usize = 12;

/// Tells whether any loop was narrowed.
pub fn narrow_extremes(function: &mut Function) -> bool {
    let mut is_changed = false;
    function.rewrite(|builder, mut instruction| {
        if let Some(extreme) = Extreme::of(&instruction, &builder.values) {
            extreme.narrow(builder, &mut instruction);
            is_changed = true;
        }
        builder.push(instruction);
    });
    is_changed
}

struct Extreme {
    /// Takes the index, and yields the term.
    term: Block,
    is_greatest: bool,
    first_takes_all: bool,
}

impl Extreme {
    fn of(looping: &Instruction, values: &Values) -> Option<Self> {
        let (Op::For(Direction::Ascending), [body]) = (&looping.op, &looping.blocks[..]) else { return None };
        let (&[index, best], &[next]) = (&body.parameters[..], &body.yields[..]) else { return None };
        if !matches!(values.ty(best), Type::Float(_)) || body.instructions.len() > LARGEST_BODY {
            return None;
        }
        let (steps, instructions): (Vec<_>, Vec<_>) =
            body.instructions.iter().cloned().partition(|each| each.operands.contains(&best));
        let other = |step: &Instruction| step.operands[usize::from(step.operands[0] == best)];
        let (term, is_greatest, first_takes_all) = match &steps[..] {
            [step @ Instruction { op: Op::Method(name @ ("max" | "min")), .. }] => (other(step), *name == "max", false),
            [test @ Instruction { op: Op::Compare(comparison), .. }, choice @ Instruction { op: Op::Select, .. }]
                if choice.operands == [test.results[0], other(test), best] =>
            {
                let (is_greater, is_strict) = match comparison {
                    Comparison::Gt | Comparison::Lt => (*comparison == Comparison::Gt, true),
                    Comparison::Ge | Comparison::Le => (*comparison == Comparison::Ge, false),
                    Comparison::Eq | Comparison::Ne => return None,
                };
                (other(test), is_greater == (test.operands[1] == best), is_strict)
            }
            _ => return None,
        };
        let reads_step = |each: &Instruction| steps.iter().any(|step| each.operands.contains(&step.results[0]));
        let is_apart = instructions.iter().all(|each| is_repeatable(each, values) && !reads_step(each));
        let fits = is_apart && term != best && steps[steps.len() - 1].results == [next];
        let term = Block { parameters: vec![index], instructions, yields: vec![term] };
        fits.then_some(Self { term, is_greatest, first_takes_all })
    }

    /// Appends the searches, and leaves `looping` the range that they find.
    fn narrow(&self, builder: &mut Builder, looping: &mut Instruction) {
        let (count, ty) = (looping.operands[0], builder.ty(looping.results[0]));
        let (name, worst) =
            if self.is_greatest { ("fast_max", f64::NEG_INFINITY) } else { ("fast_min", f64::INFINITY) };
        let worst = builder.float(worst, ty);
        let best = builder.for_each(count, &[worst], |builder, index, best| {
            let term = self.term(builder, index);
            vec![builder.value(Op::Method(name), &[best[0], term], ty)]
        })[0];
        builder.values.suggest_name(best, "best");

        let first = self.losers(builder, best, count, |_, passed| passed);
        builder.values.suggest_name(first, "first");
        let (left, one) = (builder.wrapping(Binary::Sub, count, first), builder.usize(1));
        looping.operands[0] = if self.first_takes_all {
            builder.value(Op::Method("min"), &[left, one], Type::USIZE)
        } else {
            let last = builder.wrapping(Binary::Sub, count, one);
            let after = self.losers(builder, best, left, |builder, passed| builder.wrapping(Binary::Sub, last, passed));
            builder.wrapping(Binary::Sub, left, after)
        };
        looping.blocks[0] = builder.shifted(&looping.blocks[0], first, Substitution::default());
    }

    /// How many of `count` terms come before one that equals `best`, in the order of `index`. The last never counts,
    /// because `max` may give it the derivative when all are NaN.
    fn losers(
        &self,
        builder: &mut Builder,
        best: Value,
        count: Value,
        index: impl Fn(&mut Builder, Value) -> Value,
    ) -> Value {
        let (zero, one, passed) = (builder.usize(0), builder.usize(1), builder.values.fresh(Type::USIZE));
        let most = builder.value(Op::Method("saturating_sub"), &[count, one], Type::USIZE);
        let body = builder.block(vec![passed], |builder| {
            let has_more = builder.compare(Comparison::Lt, passed, most);
            let loses = |builder: &mut Builder| {
                let index = index(builder, passed);
                let term = self.term(builder, index);
                vec![builder.compare(Comparison::Ne, term, best)]
            };
            let again = builder.if_else(has_more, loses, |builder| vec![builder.bool(false)])[0];
            vec![again, builder.wrapping(Binary::Add, passed, one)]
        });
        let trips = builder.instruction(Op::Loop, &[zero], vec![body], &[Type::USIZE])[0];
        builder.wrapping(Binary::Sub, trips, one)
    }

    fn term(&self, builder: &mut Builder, index: Value) -> Value {
        builder.splice(&self.term, &[index], Substitution::default())[0]
    }
}

/// Whether it is harmless, and gives the same bits each time, which Rust does not promise of most methods.
fn is_repeatable(instruction: &Instruction, values: &Values) -> bool {
    match instruction.op {
        Op::Load => true,
        Op::Method(name) if !matches!(name, "abs" | "sqrt") => false,
        _ => effect(instruction, values) == Effect::None,
    }
}
