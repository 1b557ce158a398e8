use cotangent_compiler::ir::{Type, verify};

use crate::{SCALED_ADD, parse};

#[test]
fn a_use_outside_its_scope_is_a_fault() {
    let module = parse::module(SCALED_ADD);
    let mut function = module.functions[0].clone();
    function.body.yields.push(function.body.instructions[0].blocks[0].parameters[0]);
    assert!(verify(&module, &function).unwrap_err().contains("not in scope"));
}

#[test]
fn a_second_definition_is_a_fault() {
    let module = parse::module(SCALED_ADD);
    let mut function = module.functions[0].clone();
    function.body.instructions.push(function.body.instructions[0].clone());
    assert!(verify(&module, &function).unwrap_err().contains("defined twice"));
}

#[test]
fn mixed_widths_are_a_fault() {
    let module = parse::module(SCALED_ADD);
    let mut function = module.functions[0].clone();
    function.values.retype(function.body.parameters[2], Type::F32);
    assert!(verify(&module, &function).unwrap_err().contains("cannot take"));
}
