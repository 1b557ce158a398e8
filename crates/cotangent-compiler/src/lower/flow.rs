//! Branches and early exits.
//!
//! Note [Exits]
//!
//! Every block of the IR runs to its end. So an exit writes its value and a flag to slots of its target, and all that
//! follows must be kept from running. When one arm of a branch exits, the other is left open: what follows is lowered
//! into it, until the end of the enclosing arm, loop body or target closes it. When an arm only may have exited, the
//! branch is closed, and an arm is left open that runs if no flag is raised. A loop ends when any flag is.

use std::collections::{BTreeMap, BTreeSet};

use super::Lowering;
use super::scalars::{Leaf, undefined};
use super::slots::Mark;
use crate::ir::{Binary, Block, Instruction, Op, Type, Value};
use crate::unit::Decline;

/// Why lowering does not go on from here.
pub(super) enum Halt {
    /// Nor does the program: it has exited or panicked.
    Diverged,
    Declined(Decline),
}

pub(super) type Flow<T = Vec<Leaf>> = Result<T, Halt>;

impl From<Decline> for Halt {
    fn from(decline: Decline) -> Self {
        Self::Declined(decline)
    }
}

/// `None` if it diverged.
pub(super) fn unless_diverged(flow: Flow) -> Flow<Option<Vec<Leaf>>> {
    match flow {
        Err(Halt::Diverged) => Ok(None),
        other => other.map(Some),
    }
}

/// The slot of its flag, which those of its value follow.
#[derive(Clone, Copy)]
pub(super) struct Target(usize);

#[derive(Default)]
pub(super) struct Arm {
    pub instructions: Vec<Instruction>,
    pub writes: BTreeMap<usize, Leaf>,
    value: Option<Vec<Leaf>>,
    exits: bool,
}

/// A branch of which one arm has exited, and the other is the innermost open block.
pub(super) struct OpenBranch {
    condition: Value,
    /// The value of the condition on which it exits.
    exits_on: bool,
    exited: Arm,
    mark: Mark,
}

/// The branches and targets around the code that is being lowered.
#[derive(Default)]
pub(super) struct Control {
    pub open: Vec<OpenBranch>,
    /// Each with whether anything exits to it.
    targets: Vec<(Target, bool)>,
}

/// How many exits of one block may nest what follows them.
const OPEN_BRANCHES: usize = 16;

impl Lowering<'_, '_> {
    pub(super) fn branch(
        &mut self,
        condition: Leaf,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        match condition {
            Leaf::TRUE => return then(self),
            Leaf::FALSE => return otherwise(self),
            _ => {}
        }
        let (condition, mark) = (self.materialise(condition), self.mark());
        let first = self.arm(then)?;
        if first.value.is_none() {
            self.leave_open(OpenBranch { condition, exits_on: true, exited: first, mark });
            return otherwise(self);
        }
        let second = self.arm(otherwise)?;
        let value = if second.value.is_none() {
            self.leave_open(OpenBranch { condition, exits_on: false, exited: second, mark });
            first.instructions.into_iter().for_each(|instruction| self.builder.push(instruction));
            first.writes.into_iter().for_each(|(slot, leaf)| self.set(slot, leaf));
            first.value
        } else {
            self.join(condition, [first, second], mark, false)
        };
        self.resume()?;
        value.ok_or(Halt::Diverged)
    }

    /// `first && second`.
    pub(super) fn both(&mut self, first: Leaf, second: impl FnOnce(&mut Self) -> Flow<Leaf>) -> Flow<Leaf> {
        Ok(self.branch(first, |this| Ok(vec![second(this)?]), |_| Ok(vec![Leaf::FALSE]))?[0])
    }

    /// Lowers into a block of its own, and undoes its writes.
    fn arm(&mut self, lower: impl FnOnce(&mut Self) -> Flow) -> Flow<Arm> {
        let (mark, floor) = (self.mark(), self.control.open.len());
        self.builder.open();
        let value = unless_diverged(lower(self))?;
        let value = self.close_branches(floor, value, false);
        let mut arm = self.close_arm(mark, value);
        if arm.value.is_none() {
            arm.writes.split_off(&mark.slots);
            self.forget_since(mark);
        }
        Ok(arm)
    }

    pub(super) fn close_arm(&mut self, mark: Mark, value: Option<Vec<Leaf>>) -> Arm {
        let (exits, block) = (!self.raised_flags().is_empty(), self.builder.close(Vec::new(), Vec::new()));
        Arm { instructions: block.instructions, writes: self.rewind(mark), value, exits }
    }

    fn leave_open(&mut self, branch: OpenBranch) {
        if branch.exited.exits {
            self.control.open.push(branch);
            return self.builder.open();
        }
        // The arm panics, so what follows needs no guard.
        let OpenBranch { condition, exits_on, exited: Arm { mut instructions, .. }, .. } = branch;
        if let [constants @ .., Instruction { op: Op::Assert(_), operands, .. }] = &mut instructions[..]
            && constants.iter().all(|each| matches!(each.op, Op::Constant(_)))
            && let Some(never) = constants.iter().position(|each| each.results == operands[..1])
        {
            operands[0] = if exits_on { self.builder.value(Op::Not, &[condition], Type::Bool) } else { condition };
            instructions.remove(never);
            return instructions.into_iter().for_each(|instruction| self.builder.push(instruction));
        }
        let mut blocks = vec![Block { instructions, ..Block::default() }, Block::default()];
        blocks.rotate_left(usize::from(!exits_on));
        self.builder.instruction(Op::If, &[condition], blocks, &[]);
    }

    /// With `keeps_variables`, those declared in the open arms stay in scope.
    pub(super) fn close_branches(
        &mut self,
        floor: usize,
        mut value: Option<Vec<Leaf>>,
        keeps_variables: bool,
    ) -> Option<Vec<Leaf>> {
        for OpenBranch { condition, exits_on, mut exited, mark } in self.control.open.split_off(floor).into_iter().rev()
        {
            let mut open = self.close_arm(mark, value);
            let declared = mark.slots..if keeps_variables { self.slots.all.len() } else { 0 };
            for slot in declared.filter(|&slot| !self.slots.all[slot].lasts) {
                open.writes.entry(slot).or_insert(self.slots.all[slot].leaf);
                exited.writes.insert(slot, Leaf::Undefined(self.slot_type(slot)));
            }
            value = self.join(condition, if exits_on { [exited, open] } else { [open, exited] }, mark, keeps_variables);
        }
        value
    }

    /// Emits a branch whose results are the value, and the slots in which its arms differ.
    fn join(&mut self, condition: Value, arms: [Arm; 2], mark: Mark, keeps_variables: bool) -> Option<Vec<Leaf>> {
        let written = arms.iter().flat_map(|arm| arm.writes.keys().copied());
        let slots: BTreeSet<usize> = written.filter(|&slot| keeps_variables || slot < mark.slots).collect();
        let value = arms.iter().find_map(|arm| arm.value.as_ref());
        let unused: Option<Vec<Leaf>> =
            value.map(|value| value.iter().map(|&leaf| Leaf::Undefined(self.leaf_type(leaf))).collect());
        let [left, right] = arms.each_ref().map(|arm| {
            let leaves = slots.iter().map(|slot| arm.writes.get(slot).copied().unwrap_or_else(|| self.get(*slot)));
            leaves.chain(arm.value.as_ref().or(unused.as_ref()).into_iter().flatten().copied()).collect::<Vec<_>>()
        });
        let outer = slots.range(..mark.slots).count();
        let settle = |(position, (&a, &b)): (usize, (&Leaf, &Leaf))| {
            let is_kept = keeps_variables && position >= outer;
            let survives = |leaf: &Leaf| self.outlives(*leaf, mark) || is_kept && leaf.is_static();
            match (a, b) {
                (Leaf::TRUE, Leaf::FALSE) => Some(Leaf::Value(condition)),
                _ if a == b => Some(a),
                (Leaf::Undefined(_), only) | (only, Leaf::Undefined(_)) => Some(only).filter(survives),
                _ => None,
            }
        };
        let settled: Vec<Option<Leaf>> = left.iter().zip(&right).enumerate().map(settle).collect();
        let blocks = arms.into_iter().zip([left, right]).map(|(arm, leaves)| {
            self.builder.reopen(arm.instructions);
            let open = leaves.iter().zip(&settled).filter(|(_, settled)| settled.is_none());
            let yields = open.map(|(&leaf, _)| self.materialise(leaf)).collect();
            self.builder.close(Vec::new(), yields)
        });
        let blocks: Vec<Block> = blocks.collect();
        let types = self.builder.values.types(&blocks[0].yields);
        let is_empty = blocks.iter().all(|block| *block == Block::default());
        let results =
            if is_empty { Vec::new() } else { self.builder.instruction(Op::If, &[condition], blocks, &types) };
        let mut results = results.into_iter().map(Leaf::Value);
        let mut leaves = settled.into_iter().filter_map(|settled| settled.or_else(|| results.next()));
        if !keeps_variables {
            self.forget_since(mark);
        }
        slots.iter().zip(&mut leaves).for_each(|(&slot, leaf)| self.set(slot, leaf));
        unused.map(|_| leaves.collect())
    }

    fn raised_flags(&self) -> Vec<usize> {
        let used = self.control.targets.iter().filter(|(_, is_used)| *is_used).map(|(Target(flag), _)| *flag);
        used.filter(|&flag| self.slots.all[flag].leaf != Leaf::FALSE).collect()
    }

    pub(super) fn has_exited(&mut self) -> Leaf {
        self.raised_flags()
            .into_iter()
            .fold(Leaf::FALSE, |any, flag| self.binary(Binary::Or, any, self.slots.all[flag].leaf))
    }

    /// Goes on where no flag is raised.
    pub(super) fn resume(&mut self) -> Flow<()> {
        match self.has_exited() {
            Leaf::TRUE => return Err(Halt::Diverged),
            Leaf::FALSE => {}
            has_exited => {
                let (condition, exited) = (self.materialise(has_exited), Arm { exits: true, ..Arm::default() });
                self.leave_open(OpenBranch { condition, exits_on: true, exited, mark: self.mark() });
                self.raised_flags().into_iter().for_each(|flag| self.set(flag, Leaf::FALSE));
            }
        }
        Ok(())
    }

    /// Lowers statements in turn. However many of them may exit, the blocks that hold them nest only so deep.
    pub(super) fn in_sequence<T>(&mut self, statements: &[T], mut lower: impl FnMut(&mut Self, &T) -> Flow) -> Flow {
        let (floor, mut value) = (self.control.open.len(), Vec::new());
        for statement in statements {
            if self.control.open.len() >= floor + OPEN_BRANCHES {
                self.close_branches(floor, None, true);
                self.resume()?;
            }
            value = lower(self, statement)?;
        }
        Ok(value)
    }

    /// Lowers something that can be left early, with a value of these types.
    pub(super) fn with_target(&mut self, types: &[Type], lower: impl FnOnce(&mut Self, Target) -> Flow) -> Flow {
        let target = Target(self.new_slots(&[&[Leaf::FALSE], &undefined(types)[..]].concat(), false, None));
        let floor = self.control.open.len();
        self.control.targets.push((target, false));
        let value = unless_diverged(lower(self, target))?;
        if self.control.targets.pop().is_some_and(|(_, is_used)| !is_used) {
            return value.ok_or(Halt::Diverged);
        }
        (target.0 + 1..).zip(value.into_iter().flatten()).for_each(|(slot, leaf)| self.set(slot, leaf));
        self.close_branches(floor, None, false);
        self.resume()?;
        Ok((1..=types.len()).map(|position| self.get(target.0 + position)).collect())
    }

    pub(super) fn exit(&mut self, target: Target, value: Vec<Leaf>) -> Flow {
        self.control.targets.iter_mut().filter(|(each, _)| each.0 == target.0).for_each(|(_, is_used)| *is_used = true);
        (target.0..).zip([Leaf::TRUE].into_iter().chain(value)).for_each(|(slot, leaf)| self.set(slot, leaf));
        Err(Halt::Diverged)
    }

    /// Lowers at the start of the function, whatever is open now.
    pub(super) fn at_entry<T>(&mut self, lower: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let (control, first) = (std::mem::take(&mut self.control), self.slots.all.len());
        let (loops, trail) = (std::mem::take(&mut self.slots.loops), std::mem::take(&mut self.slots.trail));
        self.builder.open();
        let value = lower(self);
        let instructions = self.builder.close(Vec::new(), Vec::new()).instructions;
        self.builder.block_at(1).extend(instructions);
        self.slots.all[first..].iter_mut().for_each(|slot| slot.lasts = true);
        (self.control, self.slots.loops, self.slots.trail) = (control, loops, trail);
        value
    }
}
