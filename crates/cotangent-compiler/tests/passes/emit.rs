use cotangent_compiler::emit::Emitter;
use cotangent_compiler::ir::Sweep;
use cotangent_compiler::pipeline::{Passes, differentiate};
use insta::assert_snapshot;

use crate::{LOG_OF_SUM, SCALED_ADD, parse};

fn rust(text: &str, passes: Passes) -> String {
    let module = parse::module(text);
    let sweeps = differentiate(&module, module.functions[0].clone(), passes).unwrap();
    let mut emitter = Emitter::new(&module);
    emitter.sweep(0, Sweep::Forward, &sweeps.forward) + &emitter.sweep(0, Sweep::Reverse, &sweeps.reverse)
}

#[test]
fn flat_loops_are_resliced_and_dispatched() {
    assert_snapshot!(rust(SCALED_ADD, Passes::ALL));
}

#[test]
fn sweeps_read_as_rust() {
    assert_snapshot!(rust(LOG_OF_SUM, Passes::NONE));
}
