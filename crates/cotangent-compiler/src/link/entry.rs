//! The entry of a compiled function: it unpacks the record of its arguments, runs a sweep, and packs what that gives.

use proc_macro2::Ident;

use super::crossing::crossing;
use super::record::{Cell, Record, names};
use super::shapes::Shape;
use super::writing::Writes;
use crate::emit::sweep_name;
use crate::ir::{Access, Module, Sweep, Type};
use crate::syntax::Key;

/// The impl of `Entry` for `handle`, unless the shapes do not account for the function's signature.
///
/// What it writes to an argument is left in that argument's cells, whose shadows are the seeds for that. A caller on the
/// tape would not read them, and so never enters.
pub fn entry(
    handle: &Ident,
    Key(key): Key,
    module: &Module,
    index: usize,
    parameters: &[(Shape, Writes)],
    result: &Shape,
) -> Option<String> {
    let function = &module.functions[index];
    let signature = function.signature();
    let types = signature.parameter_types();
    let banks = |types: &[Type]| types.iter().map(|ty| ty.bank()).collect::<Vec<_>>();
    let (results, further) = signature.results.split_at_checked(result.banks().len())?;
    if !parameters.iter().flat_map(|(shape, _)| shape.banks()).eq(banks(&types)) || result.banks() != banks(results) {
        return None;
    }

    let (mut gives, mut lengths, mut roots, mut root_types) = (String::new(), Vec::new(), Vec::new(), Vec::new());
    let mut root_of = vec!["Heap".to_owned(); types.len()];
    let (mut first, mut copied_back) = (0, Vec::new());
    for (at, &(ref shape, writes)) in parameters.iter().enumerate() {
        match (shape.only_floats(), signature.parameters.get(first)) {
            (Some(width), Some((_, Access::Borrowed))) => {
                let width = width.name();
                gives += &format!("let root{at} = arguments.{at}.lend::<{width}>(&{shape}, &mut intake)?;");
                root_of[first] = format!("root{at}");
                roots.push(format!("root{at},"));
                root_types.push(format!("A{at}::Root<{width}>,"));
            }
            _ if writes == Writes::NotAndConstant => {
                gives += &format!("arguments.{at}.give_constant(&{shape}, &mut intake)?;");
            }
            _ => gives += &format!("arguments.{at}.give(&{shape}, &mut intake)?;"),
        }
        lengths.extend(shape.lengths().into_iter().map(|at| Some(function.body.parameters[first + at?])));
        copied_back.extend((first..first + shape.banks().len()).filter(|_| writes == Writes::ToCopy));
        first += shape.banks().len();
    }

    let (inputs, outputs) = (Record::new("input", &types), Record::new("output", results));
    copied_back.iter().map(|&at| &types[at]).eq(further).then_some(())?;
    let finals = copied_back.iter().map(|&at| inputs.cells[at].renamed(format!("final{at}")));
    let finals: Vec<Cell> = finals.collect();
    let borrowed = |at: usize| signature.parameters[at].1 == Access::Borrowed;
    let passed =
        |at: usize| format!("{}input{at},", if borrowed(at) { format!("{},", root_of[at]) } else { String::new() });
    let forward_arguments: String = (0..types.len()).map(passed).collect();
    let reverse_roots: String =
        (0..types.len()).filter(|&at| borrowed(at)).map(|at| format!("{},", root_of[at])).collect();
    let [forward, reverse] = [Sweep::Forward, Sweep::Reverse].map(|sweep| sweep_name(module, index, sweep));
    let each = |part: &dyn Fn(usize) -> String| (0..parameters.len()).map(part).collect::<String>();
    Some(format!(
        "impl<{generics} M: Mode> Entry<({arguments}), M> for {handle} {{
            type Roots = ({root_types});
            const IS_READY: bool = {handle}.is_ready(&mut Asked::nobody());
            const KEY: u64 = {key};
            const RESULT: Shape = {result};
            const CROSSING: Crossing = Crossing::{crossing};
            const REVERSE: fn(&mut Exchange<M>, Call<Self::Roots>) = |exchange, call| {{
                let ({roots}) = call.roots;
                let (f64s, f32s) = exchange.shadows(call.output);
                {take_seeds}
                let (f64s, f32s) = exchange.shadows(call.input);
                {take_final_seeds}
                let {cotangents} = {reverse}(&mut exchange.workspace, {reverse_roots} {seeds});
                let (f64s, f32s) = exchange.shadows(call.input);
                {add_cotangents}
            }};
            fn elements(arguments: &({arguments})) -> usize {{ 0 {elements} }}
            fn forward(exchange: &mut Exchange<M>, arguments: ({arguments})) -> Option<Call<Self::Roots>> {{
                let input = exchange.allocate({input_cells:?});
                let mut intake = exchange.intake(input);
                {gives}
                let (f64s, f32s, words) = exchange.values(input);
                {load_inputs}
                {handle}.check_callees();
                let {results} = {forward}(&mut exchange.workspace, {forward_arguments});
                let output = exchange.allocate({output_cells:?});
                let (f64s, f32s, words) = exchange.values(output);
                {store_outputs}
                let (f64s, f32s, words) = exchange.values(input);
                {store_finals}
                Some(Call {{ input, output, roots: ({roots}) }})
            }}
        }}",
        generics = each(&|at| format!("A{at}: Given,")),
        arguments = each(&|at| format!("A{at},")),
        elements = each(&|at| format!("+ arguments.{at}.elements()")),
        root_types = root_types.concat(),
        roots = roots.concat(),
        crossing = if parameters.iter().all(|(_, writes)| matches!(writes, Writes::Not | Writes::NotAndConstant)) {
            crossing(module, index, &lengths)
        } else {
            "Never"
        },
        input_cells = inputs.counts,
        output_cells = outputs.counts,
        take_seeds = outputs.floats().map(Cell::take).collect::<String>(),
        take_final_seeds = finals.iter().map(Cell::take).collect::<String>(),
        store_finals = finals.iter().map(Cell::store).collect::<String>(),
        seeds = outputs.floats().chain(&finals).map(|cell| format!("{},", cell.name)).collect::<String>(),
        cotangents = names(inputs.floats()),
        add_cotangents = inputs.floats().map(Cell::add).collect::<String>(),
        load_inputs = inputs.cells.iter().map(Cell::load).collect::<String>(),
        results = names(outputs.cells.iter().chain(&finals)),
        store_outputs = outputs.cells.iter().map(Cell::store).collect::<String>(),
    ))
}
