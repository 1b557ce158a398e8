use cotangent_compiler::pipeline::Passes;
use insta::assert_snapshot;

use crate::{LOG_OF_SUM, SCALED_ADD, sweeps};

#[test]
fn adding_in_place_leaves_the_shadow_alone() {
    let text = sweeps(SCALED_ADD, Passes { keep_shadows: true, ..Passes::NONE });
    assert!(text.contains("load_shadow") && !text.contains("take_shadow"), "{text}");
}

#[test]
fn a_flat_loop_runs_in_lanes_with_a_scalar_rest() {
    assert_snapshot!(sweeps(SCALED_ADD, Passes::ALL));
}

#[test]
fn the_functions_own_sum_keeps_its_order() {
    let text = sweeps(&LOG_OF_SUM.replace(".exp %2", "mul %2, %2"), Passes::ALL);
    let (forward, reverse) = text.split_once("\nfn ").unwrap();
    assert!(!forward.contains("f64x4") && reverse.contains("f64x4"), "{text}");
}

#[test]
fn runs_that_may_overlap_are_tested() {
    let text = "
        fn shift(%a: *f64 mutable, %by: usize, %n: usize) {
          %to: *f64 = offset %a, %by
          for %n { |%i|
            %0: *f64 = offset %a, %i
            %1: f64 = load %0
            %2: *f64 = offset %to, %i
            store %2, %1
          }
        }";
    assert_eq!(sweeps(text, Passes::ALL).matches("independent").count(), 2);
}

#[test]
fn a_long_sweep_is_cut_into_pieces() {
    let chain = |length: usize| {
        let steps: String = (0..length).map(|at| format!("%{}: f64 = .sin %{at}\n", at + 1)).collect();
        sweeps(&format!("fn chain(%0: f64) {{\n{steps}return %{length}\n}}"), Passes::ALL)
    };
    assert!(!chain(100).contains("apart"));
    let long = chain(2000);
    let longest = long.split("apart").map(|piece| piece.lines().count()).max().unwrap();
    assert!(long.contains("apart") && longest < 510, "{longest}");
}
