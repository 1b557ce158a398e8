//! Writes the sweeps of a parallel loop, which hand those of one piece to the run-time crate.

use super::record::{Cell, Record, names};
use super::references::{in_record, stored};
use super::wrapper::{ARGUMENT, Wrapper};
use crate::ir::{Access, Bank, Module, Sweep};
use crate::lower::Interface;

pub fn sweeps(module: &Module, index: usize, interface: &Interface) -> String {
    let signature = module.functions[index].signature();
    let arguments = Record::new(ARGUMENT, &signature.parameter_types());
    let [forward, reverse] = [Sweep::Forward, Sweep::Reverse].map(|sweep| Wrapper::new(module, index, sweep));

    let words = signature.parameters.iter().enumerate().filter(|(_, (ty, _))| ty.bank() == Bank::Word);
    let origin = |(at, &(_, access)): (usize, &(_, Access))| match access {
        Access::Borrowed => format!("R{at}::ORIGIN, "),
        _ => "Origin::Heap, ".to_owned(),
    };
    let (element, cotangents) = (interface.result.parts()[0], names(arguments.floats()));
    let vec = (0..signature.results.len()).map(|at| format!("output{at}")).collect::<Vec<_>>().join(", ");
    let pieces = format!(
        "let pieces = ParallelLoop {{
        record: {record:?},
        arguments: &[{references}],
        origins: const {{ &[{origins}] }},
        element: {cells:?},
        in_element: &[{in_element}],
        forward: |workspace: &mut Workspace<M>, record: [usize; 3]| {{
            let (f64s, f32s, words) = workspace.values_at(record);
            {load_arguments}
            let ({vec}) = {piece_forward};
            [{vec}]
        }},
        reverse: |workspace: &mut Workspace<M>, record: [usize; 3]| {{
            let {cotangents} = {piece_reverse};
            let (f64s, f32s) = workspace.shadows_at(record);
            {add_cotangents}
        }},
    }};",
        record = arguments.counts,
        references = in_record(interface.parameters.iter().map(|parameter| (parameter.passed(), true))),
        origins = words.map(origin).collect::<String>(),
        cells = element.cells,
        in_element = stored(element, 0, false),
        load_arguments = arguments.cells.iter().map(Cell::load).collect::<String>(),
        piece_forward = forward.call,
        piece_reverse = reverse.call,
        add_cotangents = arguments.floats().map(Cell::add).collect::<String>(),
    );
    let forward = forward.with(&[
        pieces.clone(),
        "let record = pieces.allocate_record(workspace);".to_owned(),
        "let (f64s, f32s, words) = workspace.values_at(record);".to_owned(),
        arguments.cells.iter().map(Cell::store).collect(),
        format!("let [{vec}] = pieces.forward(workspace, record);"),
        format!("({vec})"),
    ]);
    let reverse = reverse.with(&[
        pieces,
        "let record = pieces.reverse(workspace);".to_owned(),
        "let (f64s, f32s) = workspace.shadows_at(record);".to_owned(),
        arguments.floats().map(Cell::take).collect(),
        cotangents,
    ]);
    forward + &reverse
}
