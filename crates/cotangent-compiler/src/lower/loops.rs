//! Loops, and what they carry.

use std::collections::BTreeMap;

use super::Lowering;
use super::flow::{Arm, Flow, Halt, unless_diverged};
use super::scalars::Leaf;
use crate::ir::{Binary, Comparison, Direction, Op, Type, Value};

/// Loops of so few iterations are unrolled, which keeps the small arrays that they index out of memory.
const UNROLLED_ITERATIONS: usize = 4;
/// But only while the iterations so far have made fewer values than this.
const UNROLLED_VALUES: usize = 400;

impl Lowering<'_, '_> {
    /// Runs `body` until it exits.
    pub(super) fn forever(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.repeat(None, |this, _| body(this))?;
        Err(Halt::Diverged)
    }

    pub(super) fn count_to(&mut self, count: Leaf, mut body: impl FnMut(&mut Self, Leaf) -> Flow) -> Flow {
        let (values, mut done) = (self.builder.values.count(), 0);
        if let Some(count) = count.integer().filter(|&count| count <= UNROLLED_ITERATIONS as i128) {
            while done < count as usize && self.builder.values.count() - values < UNROLLED_VALUES {
                body(self, Leaf::usize(done))?;
                done += 1;
            }
        }
        let count = self.wrapping(Binary::Sub, count, Leaf::usize(done));
        if count.integer() != Some(0) {
            self.repeat(Some(count), |this, index| {
                let index = this.wrapping(Binary::Add, index, Leaf::usize(done));
                body(this, index)
            })?;
            self.resume()?;
        }
        Ok(Vec::new())
    }

    /// An [`Op::For`] if there is a count and nothing exits the loop, and otherwise an [`Op::Loop`].
    fn repeat(&mut self, count: Option<Leaf>, body: impl FnOnce(&mut Self, Leaf) -> Flow) -> Flow<()> {
        let (mark, floor, index) = (self.mark(), self.control.open.len(), self.builder.values.fresh(Type::USIZE));
        self.slots.loops.push(BTreeMap::new());
        self.builder.open();
        unless_diverged(body(self, Leaf::Value(index)))?;
        self.close_branches(floor, None, false);
        let has_exited = self.has_exited();
        let Arm { instructions, mut writes, .. } = self.close_arm(mark, None);
        writes.split_off(&mark.slots);
        self.forget_since(mark);

        let (mut slots, mut initial, mut parameters, mut next) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut read = self.slots.loops.pop().unwrap_or_default();
        for (slot, leaf) in writes {
            let (before, ty) = (self.get(slot), self.leaf_type(leaf));
            if leaf != before && read.get(&slot).is_none_or(|&parameter| leaf != Leaf::Value(parameter)) {
                if self.vouched.relied_on.contains(&slot) {
                    self.fault = Some("a loop changes which data it passes as `#[no_derivative]`");
                }
                parameters.push(read.remove(&slot).unwrap_or_else(|| self.builder.values.fresh(ty)));
                initial.push(self.materialise(before));
                slots.push(slot);
                next.push(leaf);
            }
        }
        for (slot, parameter) in read {
            let before = self.get(slot);
            let before = self.materialise(before);
            self.aliases.insert(parameter, before);
        }

        let count = count.map(|count| self.materialise(count));
        self.builder.reopen(instructions);
        let next = self.materialise_all(&next);
        let results = match count {
            Some(count) if has_exited == Leaf::FALSE => {
                let body = self.builder.close([vec![index], parameters].concat(), next);
                self.builder.repeat(Direction::Ascending, count, &initial, body)
            }
            _ => self.finish_loop(count.map(|count| (index, count)), has_exited, [initial, parameters, next]),
        };
        slots.into_iter().zip(results).for_each(|(slot, result)| self.set(slot, Leaf::Value(result)));
        Ok(())
    }

    /// Makes an [`Op::Loop`] of the open block. One that counts carries its index too, and may not run at all.
    fn finish_loop(
        &mut self,
        counter: Option<(Value, Value)>,
        has_exited: Leaf,
        [initial, parameters, next]: [Vec<Value>; 3],
    ) -> Vec<Value> {
        let (types, again) = (self.builder.values.types(&initial), self.not(has_exited));
        let Some((index, count)) = counter else {
            let again = self.materialise(again);
            let body = self.builder.close(parameters, [vec![again], next].concat());
            return self.builder.instruction(Op::Loop, &initial, vec![body], &types);
        };
        let following = self.wrapping(Binary::Add, Leaf::Value(index), Leaf::usize(1));
        let has_more = self.compare(Comparison::Lt, following, Leaf::Value(count));
        let again = self.binary(Binary::And, again, has_more);
        let yields = [self.materialise_all(&[again, following]), next].concat();
        let body = self.builder.close([vec![index], parameters].concat(), yields);
        let zero = self.builder.usize(0);
        let runs = self.builder.compare(Comparison::Lt, zero, count);
        let (operands, types) = ([&[zero], &initial[..]].concat(), [vec![Type::USIZE], types].concat());
        self.builder.if_else(
            runs,
            |builder| builder.instruction(Op::Loop, &operands, vec![body], &types).split_off(1),
            |_| initial,
        )
    }
}
