//! Rust in and IR out, and the IR run beside the same Rust.

mod declines;
mod interpreter;
mod meaning;
mod text;

use super::{Lowered, lower};
use crate::ir::verify;
use crate::unit::Unit;

fn lowered_with(source: &str, callees: &[&str]) -> Lowered {
    let unit = Unit::new(&syn::parse_file(source).unwrap().items);
    let callees: Vec<syn::Signature> = callees.iter().map(|text| syn::parse_str(text).unwrap()).collect();
    let answer =
        |path: &syn::Path| callees.iter().find(|callee| path.is_ident(&callee.ident)).map(|callee| (7, callee.clone()));
    let lowered = lower(&unit, &unit.outside_callees().iter().map(answer).collect::<Vec<_>>());
    for function in &lowered.module.functions {
        verify(&lowered.module, function).unwrap_or_else(|fault| panic!("{fault}\n{}", lowered.module));
    }
    lowered
}

fn lowered(source: &str) -> Lowered {
    lowered_with(source, &[])
}

/// The position of the function `objective`, or why it has none.
fn objective(lowered: &Lowered) -> Result<usize, String> {
    let item = lowered.items.iter().find(|item| item.name == "objective").unwrap();
    item.outcome.as_ref().map(|compiled| compiled.index).map_err(|decline| decline.reason.clone())
}
