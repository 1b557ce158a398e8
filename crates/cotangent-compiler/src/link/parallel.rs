//! Writes the sweeps of a parallel loop, which hand those of one piece to the run-time crate.

use super::record::{Cell, Record};
use super::references::{in_record, stored};
use crate::emit::{Head, body_name, sweep_name, tuple};
use crate::ir::{Access, Bank, Module, Root, Space, Sweep, Type};
use crate::lower::Interface;

/// They are called as the piece's own sweeps would be.
pub fn sweeps(module: &Module, index: usize, interface: &Interface) -> String {
    let signature = module.functions[index].signature();
    let types = signature.parameter_types();
    let inputs = Record::new("input", &types);
    let parameters = signature.parameters.iter().enumerate().map(|(at, &(ty, access))| match ty {
        Type::Pointer(bank, root) => {
            (format!("input{at}"), Type::Pointer(bank, Root { space: Space::Parameter(at as u16), ..root }), access)
        }
        _ => (format!("input{at}"), ty, access),
    });
    let forward = Head::new(parameters.clone(), &signature.results, Sweep::Forward);
    let reverse =
        Head::new(parameters.filter(|each| each.2 == Access::Borrowed), &signature.reversed().results, Sweep::Reverse);
    let passed = |head: &Head| head.parameters.iter().map(|(name, _)| format!("{name}, ")).collect::<String>();
    let declared = |head: &Head, sweep| {
        let parameters: String = head.parameters.iter().map(|(name, ty)| format!(", {name}: {ty}")).collect();
        let name = sweep_name(module, index, sweep);
        format!("pub fn {name}<{}>(workspace: &mut Workspace<M>{parameters}) -> {}", head.generics, head.result)
    };

    let words = signature.parameters.iter().enumerate().filter(|(_, (ty, _))| ty.bank() == Bank::Word);
    let origins: String = words
        .map(
            |(at, &(_, access))| {
                if access == Access::Borrowed { format!("R{at}::ORIGIN, ") } else { "Origin::Heap, ".to_owned() }
            },
        )
        .collect();
    let element = interface.result.parts()[0];
    let cotangents = tuple(inputs.floats().map(|cell| cell.name.clone()));
    let pieces = format!(
        "let pieces = ParallelLoop {{
        record: {record:?},
        arguments: &[{arguments}],
        origins: const {{ &[{origins}] }},
        element: {cells:?},
        in_element: &[{in_element}],
        forward: |workspace: &mut Workspace<M>, record: [usize; 3]| {{
            let (f64s, f32s, words) = workspace.values_at(record);
            {load_inputs}
            let ({vec}) = {piece_forward}(workspace, {forward_arguments});
            [{vec}]
        }},
        reverse: |workspace: &mut Workspace<M>, record: [usize; 3]| {{
            let {cotangents} = {piece_reverse}(workspace, {reverse_arguments});
            let (f64s, f32s) = workspace.shadows_at(record);
            {add_cotangents}
        }},
    }};",
        record = inputs.counts,
        arguments = in_record(interface.parameters.iter().map(|parameter| (parameter.passed(), true))),
        cells = element.cells,
        in_element = stored(element, 0, false),
        load_inputs = inputs.cells.iter().map(Cell::load).collect::<String>(),
        vec = outputs(signature.results.len()),
        piece_forward = body_name(module, index, Sweep::Forward),
        piece_reverse = body_name(module, index, Sweep::Reverse),
        forward_arguments = passed(&forward),
        reverse_arguments = passed(&reverse),
        add_cotangents = inputs.floats().map(Cell::add).collect::<String>(),
    );
    format!(
        "
{forward} {{
    {pieces}
    let record = pieces.allocate_record(workspace);
    let (f64s, f32s, words) = workspace.values_at(record);
    {store_inputs}
    let [{vec}] = pieces.forward(workspace, record);
    ({vec})
}}

{reverse} {{
    {pieces}
    let record = pieces.reverse(workspace);
    let (f64s, f32s) = workspace.shadows_at(record);
    {take_cotangents}
    {cotangents}
}}
",
        forward = declared(&forward, Sweep::Forward),
        reverse = declared(&reverse, Sweep::Reverse),
        vec = outputs(signature.results.len()),
        store_inputs = inputs.cells.iter().map(Cell::store).collect::<String>(),
        take_cotangents = inputs.floats().map(Cell::take).collect::<String>(),
    )
}

fn outputs(count: usize) -> String {
    (0..count).map(|at| format!("output{at}")).collect::<Vec<_>>().join(", ")
}
