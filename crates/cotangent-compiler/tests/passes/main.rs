//! The passes after lowering, each as IR in and text out.

mod emit;
mod fast_math;
mod lanes;
mod optimise;
mod parse;
mod reverse;
mod simplify;
mod traffic;
mod verify;

use cotangent_compiler::ir::{self, Function, Module};
use cotangent_compiler::pipeline::{Passes, differentiate};

/// Runs a pass on the last function.
fn after(text: &str, pass: impl FnOnce(&Module, &mut Function)) -> String {
    let module = parse::module(text);
    let mut function = module.functions.last().unwrap().clone();
    pass(&module, &mut function);
    ir::verify(&module, &function).unwrap();
    module.print(&function)
}

/// Both sweeps of the last function.
fn sweeps(text: &str, passes: Passes) -> String {
    let module = parse::module(text);
    let sweeps = differentiate(&module, module.functions.last().unwrap().clone(), passes).unwrap();
    module.print(&sweeps.forward) + &module.print(&sweeps.reverse)
}

/// `y[i] += a * x[i]`
const SCALED_ADD: &str = "
    fn scaled_add(%y: *f64 mutable, %n: usize, %a: f64, %x: *f64 borrowed, %m: usize) {
      for %n { |%i|
        check_index %i, %m
        %0: *f64 = offset %x, %i
        %1: f64 = load %0
        %2: f64 = mul %a, %1
        %3: *f64 = offset %y, %i
        %4: f64 = load %3
        %5: f64 = add %4, %2
        store %3, %5
      }
    }";

/// `ln(Σ exp(x[i]))`
const LOG_OF_SUM: &str = "
    fn log_of_sum(%x: *f64 borrowed, %n: usize) {
      %0: f64 = 0.0
      %total: f64 = for %n, %0 { |%i, %sum|
        %1: *f64 = offset %x, %i
        %2: f64 = load %1
        %term: f64 = .exp %2
        %3: f64 = add %sum, %term
        yield %3
      }
      %4: f64 = .ln %total
      return %4
    }";
