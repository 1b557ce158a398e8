//! The two sweeps around those of a checkpoint's body. See Note [Checkpoints in sweeps] in the run-time crate.

use std::rc::Rc;

use super::references::in_record;
use crate::emit::{Head, body_name, from_cell, sweep_name, tuple};
use crate::ir::{Access, Bank, Module, Signature, Sweep, Type};
use crate::lower::{Interface, Layout};

/// Their text, or the reason why there is none.
pub fn sweeps(module: &Module, index: usize, interface: &Interface) -> Result<String, String> {
    let Interface { parameters, result, signature } = interface;
    let passed = || parameters.iter().map(|parameter| parameter.passed());
    let holds_unique = |layout: &Rc<Layout>| layout.parts().into_iter().any(Layout::can_write);
    if result.can_write() || parameters.iter().any(|parameter| holds_unique(&parameter.layout)) {
        return Err("a checkpoint has a `&mut` in its result, or inside an argument".to_owned());
    }
    // What the body could write, and what its caller can reach afterwards.
    let writable = in_record(passed().map(|layout| (layout, true)));
    let finals = parameters.iter().filter(|parameter| parameter.is_copied_back).map(|parameter| parameter.passed());
    let results = [result].into_iter().chain(finals).map(|layout| (layout, true));
    let outputs = in_record(results.chain(passed().map(|layout| (layout, layout.can_write()))));

    let types = signature.parameter_types();
    let (arguments, results) = (Scalars::new("argument", &types), Scalars::new("result", &signature.results));
    let [forward, reverse] =
        [Sweep::Forward, Sweep::Reverse].map(|sweep| Function::new(module, index, signature, sweep));
    let (run, words) = (format!("let {} = {};", results.all(), forward.call), arguments.cells(Bank::Word));
    let output_words = [results.cells(Bank::Word), words.clone()].concat().join(", ");
    let moved = [results.names(Bank::Word), vec!["..".to_owned()]].concat().join(", ");
    let forward = forward.with(&[
        vec![
            format!("let scratch = workspace.begin_checkpoint(&[{}], &[{writable}]);", words.join(", ")),
            run.clone(),
            format!("let [{moved}] = workspace.end_checkpoint(scratch, [{output_words}], &[{outputs}]);"),
        ],
        arguments
            .each_bank(|bank| format!("workspace.{}.tape.save([{}]);", bank.name(), arguments.cells(bank).join(", "))),
        vec![results.out_of_cells()],
    ]);
    let call = reverse.call.clone();
    let reverse = reverse.with(&[
        arguments.each_bank(|bank| {
            format!("let [{}] = workspace.{}.tape.restore();", arguments.names(bank).join(", "), bank.name())
        }),
        vec![
            format!("let {} = {};", arguments.all(), arguments.out_of_cells()),
            "let (scratch, kept) = workspace.rewind_checkpoint();".to_owned(),
            run,
            format!("workspace.seed_checkpoint(&scratch, kept, &[{output_words}], &[{outputs}]);"),
            format!("let cotangents = {call};"),
            "workspace.end_scratch(scratch);".to_owned(),
            "cotangents".to_owned(),
        ],
    ]);
    Ok(forward + &reverse)
}

/// One of the two, without its statements.
struct Function {
    head: String,
    /// The call of the body's sweep.
    call: String,
}

impl Function {
    fn new(module: &Module, index: usize, signature: &Signature, sweep: Sweep) -> Self {
        let named = |stem: &str, at: usize, &(ty, access): &(Type, Access)| (format!("{stem}{at}"), ty, access);
        let parameters =
            signature.parameters.iter().enumerate().map(|(at, parameter)| named("argument", at, parameter));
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

    fn with(self, statements: &[Vec<String>]) -> String {
        format!("{} {{\n    {}\n}}\n\n", self.head, statements.concat().join("\n    "))
    }
}

/// Named scalars.
struct Scalars(Vec<(String, Type)>);

impl Scalars {
    fn new(stem: &str, types: &[Type]) -> Self {
        Self(types.iter().enumerate().map(|(at, &ty)| (format!("{stem}{at}"), ty)).collect())
    }

    fn all(&self) -> String {
        tuple(self.0.iter().map(|(name, _)| name.clone()))
    }

    fn names(&self, bank: Bank) -> Vec<String> {
        self.0.iter().filter(|(_, ty)| ty.bank() == bank).map(|(name, _)| name.clone()).collect()
    }

    fn cells(&self, bank: Bank) -> Vec<String> {
        let cast = if bank == Bank::Word { " as u64" } else { "" };
        self.names(bank).into_iter().map(|name| name + cast).collect()
    }

    fn out_of_cells(&self) -> String {
        tuple(self.0.iter().map(|(name, ty)| from_cell(name, *ty)))
    }

    fn each_bank(&self, statement: impl Fn(Bank) -> String) -> Vec<String> {
        Bank::ALL.into_iter().filter(|&bank| !self.names(bank).is_empty()).map(statement).collect()
    }
}
