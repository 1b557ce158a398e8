//! The two sweeps around those of a checkpoint's body. See Note [Checkpoints in sweeps] in the run-time crate.

use std::rc::Rc;

use super::record::{Cell, Record, names};
use super::references::in_record;
use super::wrapper::{ARGUMENT, Wrapper};
use crate::emit::{from_cell, tuple};
use crate::ir::{Bank, Module, Sweep};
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

    let arguments = Record::new(ARGUMENT, &signature.parameter_types());
    let results = Record::new("result", &signature.results);
    let [forward, reverse] = [Sweep::Forward, Sweep::Reverse].map(|sweep| Wrapper::new(module, index, sweep));
    let run = format!("let {} = {};", names(&results.cells), forward.call);
    let words = list(arguments.in_bank(Bank::Word).map(Cell::contents));
    let output_words = list(results.in_bank(Bank::Word).chain(arguments.in_bank(Bank::Word)).map(Cell::contents));
    let moved = list(results.in_bank(Bank::Word).map(|cell| cell.name.clone()).chain(["..".to_owned()]));

    let mut first = vec![
        format!("let scratch = workspace.begin_checkpoint(&[{words}], &[{writable}]);"),
        run.clone(),
        format!("let [{moved}] = workspace.end_checkpoint(scratch, [{output_words}], &[{outputs}]);"),
    ];
    let mut second = Vec::new();
    for bank in Bank::ALL.into_iter().filter(|bank| arguments.counts[bank.index()] > 0) {
        let (tape, cells) = (format!("workspace.{}.tape", bank.name()), || arguments.in_bank(bank));
        first.push(format!("{tape}.save([{}]);", list(cells().map(Cell::contents))));
        second.push(format!("let [{}] = {tape}.restore();", list(cells().map(|cell| cell.name.clone()))));
    }
    first.push(out_of_cells(&results));
    second.extend([
        format!("let {} = {};", names(&arguments.cells), out_of_cells(&arguments)),
        "let (scratch, kept) = workspace.rewind_checkpoint();".to_owned(),
        run,
        format!("workspace.seed_checkpoint(&scratch, kept, &[{output_words}], &[{outputs}]);"),
        format!("let cotangents = {};", reverse.call),
        "workspace.end_scratch(scratch);".to_owned(),
        "cotangents".to_owned(),
    ]);
    Ok(forward.with(&first) + &reverse.with(&second))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The scalars in their own types, from variables that hold their cells.
fn out_of_cells(record: &Record) -> String {
    tuple(record.cells.iter().map(|cell| from_cell(&cell.name, cell.ty)))
}
