//! The sweeps that stand around those of a checkpoint's or a parallel loop's body, and are called as those would be.

use crate::emit::{Head, body_name, sweep_name};
use crate::ir::{Access, Module, Signature, Sweep, Type};

/// The forward one calls its scalars this, with their positions.
pub const ARGUMENT: &str = "argument";

/// One of the two, without its statements.
pub struct Wrapper {
    head: String,
    /// The call of the body's sweep.
    pub call: String,
}

impl Wrapper {
    pub fn new(module: &Module, index: usize, sweep: Sweep) -> Self {
        let signature = module.functions[index].signature();
        let named = |stem: &str, at: usize, &(ty, access): &(Type, Access)| (format!("{stem}{at}"), ty, access);
        let parameters = signature.parameters.iter().enumerate().map(|(at, parameter)| named(ARGUMENT, at, parameter));
        let forward = Head::new(parameters, &signature.results, Sweep::Forward);
        let Head { generics, parameters, result } = match sweep {
            Sweep::Forward => forward,
            // The roots keep the names that they have in the forward sweep, which it calls.
            Sweep::Reverse => {
                let Signature { parameters, results } = signature.reversed();
                let seeds = parameters.iter().filter(|&&(_, access)| access == Access::Value);
                let seeds = Head::new(seeds.enumerate().map(|(at, seed)| named("seed", at, seed)), &results, sweep);
                let roots = forward.parameters.into_iter().filter(|(name, _)| name.starts_with("root"));
                Head { generics: forward.generics, parameters: roots.chain(seeds.parameters).collect(), ..seeds }
            }
        };
        let declared: String = parameters.iter().map(|(name, ty)| format!("    {name}: {ty},\n")).collect();
        let passed: String = parameters.iter().map(|(name, _)| format!(", {name}")).collect();
        let name = sweep_name(module, index, sweep);
        Self {
            head: format!("pub fn {name}<{generics}>(\n    workspace: &mut Workspace<M>,\n{declared}) -> {result}"),
            call: format!("{}(workspace{passed})", body_name(module, index, sweep)),
        }
    }

    pub fn with(&self, statements: &[String]) -> String {
        format!("{} {{\n    {}\n}}\n\n", self.head, statements.join("\n    "))
    }
}
