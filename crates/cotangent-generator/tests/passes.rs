use cotangent_compiler::lower::lower;
use cotangent_compiler::pipeline::{Passes, differentiate, simplify};
use cotangent_compiler::unit::Unit;
use cotangent_generator::generate::Program;

/// The sweeps of each function of a program, as text.
fn sweeps(program: &Program, passes: Passes) -> String {
    let module: syn::ItemMod = syn::parse_str(&program.source()).unwrap();
    let unit = Unit::new(&module.content.unwrap().1);
    let mut module = lower(&unit, &vec![None; unit.outside_callees().len()]).module;
    simplify(&mut module, passes);
    let sweeps = module.functions.iter().flat_map(|function| differentiate(&module, function.clone(), passes));
    sweeps.map(|sweeps| module.print(&sweeps.forward) + &module.print(&sweeps.reverse)).collect()
}

#[test]
fn the_programs_trigger_every_optimisation() {
    let mut idle = Passes::each_left_out();
    // It needs `fast_math`, which no program has, since their values are held to the plain function's bits.
    idle.retain(|passes| passes.narrow_extremes);
    // Short programs are quick to compile so many times.
    for program in (0..2000).map(Program::new).filter(|program| program.lines.len() <= 40) {
        if idle.is_empty() {
            return;
        }
        let whole = sweeps(&program, Passes::ALL);
        idle.retain(|&passes| sweeps(&program, passes) == whole);
    }
    panic!("no program tells these from all the passes: {idle:#?}");
}
