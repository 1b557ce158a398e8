//! Runs the passes over a lowered unit, and writes the sweeps that its candidates need.

use std::collections::{BTreeMap, BTreeSet};

use super::{checkpoint, fused, parallel};
use crate::emit::Emitter;
use crate::ir::{Callee, Foreign, Module, Op, Sweep, Type};
use crate::lower::Interface;
use crate::pipeline::{self, Passes, differentiate, simplify};

pub struct Compilation {
    /// As it was lowered, with all its calls.
    pub lowered: Module,
    pub simplified: Module,
    /// The text of both sweeps, or the reason why there is none, by function.
    pub sweeps: BTreeMap<usize, Result<String, String>>,
    /// The methods of `Fused`, for the roots that have them.
    pub fused: BTreeMap<usize, String>,
    pub externals: Vec<(String, Type)>,
}

impl Compilation {
    pub fn new(lowered: Module, roots: &[usize], interfaces: &BTreeMap<usize, Interface>) -> Self {
        let mut simplified = lowered.clone();
        simplify(&mut simplified, Passes::ALL);
        let mut emitter = Emitter::new(&simplified);
        let write = |index: usize| {
            let sweeps = differentiate(&simplified, simplified.functions[index].clone(), Passes::ALL);
            let text = sweeps.and_then(|sweeps| {
                let around = interfaces.get(&index).map(|interface| match simplified.parallel.contains(&index) {
                    true => Ok(parallel::sweeps(&simplified, index, interface)),
                    false => checkpoint::sweeps(&simplified, index, interface),
                });
                let forward = emitter.sweep(index, Sweep::Forward, &sweeps.forward);
                let reverse = emitter.sweep(index, Sweep::Reverse, &sweeps.reverse);
                Ok(format!("{}{forward}\n{reverse}", around.transpose()?.unwrap_or_default()))
            });
            (index, text)
        };
        let sweeps = locals(&reachable(&simplified, roots)).map(write).collect();
        let fuse = |&index: &usize| {
            let function = Some(&simplified.functions[index]).filter(|function| fused::is_worth_fusing(function))?;
            Some((index, fused::methods(&mut emitter, function, &pipeline::fused(&simplified, function)?)))
        };
        let fused = roots.iter().filter_map(fuse).collect();
        Self { externals: emitter.externals, fused, lowered, simplified, sweeps }
    }

    /// The sweeps of a function and of all that it calls, unless one of them has none.
    pub fn adjoint(&self, index: usize) -> Result<String, &str> {
        let callees = reachable(&self.simplified, &[index]);
        let functions = [index].into_iter().chain(locals(&callees).filter(|&callee| callee != index));
        let texts = functions.map(|function| self.sweeps[&function].as_deref().map_err(String::as_str));
        Ok(texts.collect::<Result<Vec<_>, _>>()?.join("\n"))
    }

    /// All the sweeps that call only ones that exist.
    pub fn text(&self) -> String {
        let is_whole =
            |index: usize| locals(&reachable(&self.simplified, &[index])).all(|callee| self.sweeps[&callee].is_ok());
        self.sweeps.iter().filter(|(index, _)| is_whole(**index)).flat_map(|(_, text)| text).cloned().collect()
    }
}

/// The roots, and all that they call.
pub fn reachable(module: &Module, roots: &[usize]) -> BTreeSet<Callee> {
    let mut pending: Vec<Callee> = roots.iter().map(|&root| Callee::Local(root)).collect();
    let mut reached = BTreeSet::new();
    while let Some(callee) = pending.pop() {
        if let (true, Callee::Local(index)) = (reached.insert(callee), callee) {
            module.functions[index].body.walk(&mut |instruction| {
                if let Op::Call(callee, _) = instruction.op {
                    pending.push(callee);
                }
            });
        }
    }
    reached
}

/// The rules, and the functions of other units, that a function reaches.
pub fn foreign(module: &Module, index: usize) -> Vec<&Foreign> {
    let foreign = |callee| if let Callee::Foreign(index) = callee { Some(&module.foreign[index]) } else { None };
    reachable(module, &[index]).into_iter().filter_map(foreign).collect()
}

fn locals(callees: &BTreeSet<Callee>) -> impl Iterator<Item = usize> {
    callees.iter().filter_map(|&callee| if let Callee::Local(index) = callee { Some(index) } else { None })
}
