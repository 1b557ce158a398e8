use cotangent_compiler::lanes::widen_loops;
use cotangent_compiler::pipeline::Passes;
use cotangent_compiler::simplify::{clean, narrow_extremes};
use insta::assert_snapshot;

use crate::{LOG_OF_SUM, after, sweeps};

/// The greatest of `start` and each `x[i]`.
const GREATEST: &str = "
    fn greatest(%x: *f64 borrowed, %n: usize, %start: f64) {
      %last: f64 = for %n, %start { |%i, %top|
        %0: *f64 = offset %x, %i
        %term: f64 = load %0
        %1: bool = gt %term, %top
        %2: f64 = select %1, %term, %top
        yield %2
      }
      return %last
    }";

const FLAT: Passes = Passes { vectorise: true, ..Passes::NONE };

fn fast(text: &str) -> String {
    text.replace("= add", "= accumulate").replace(".exp", ".fast_exp")
}

fn forward(text: &str, passes: Passes) -> String {
    sweeps(text, passes).split_once("\nfn ").unwrap().0.to_owned()
}

fn narrowed(text: &str) -> String {
    after(text, |_, function| {
        narrow_extremes(function);
        clean(function);
    })
}

#[test]
fn a_sum_of_fast_functions_runs_in_lanes_in_both_sweeps() {
    assert_snapshot!(sweeps(&fast(LOG_OF_SUM), FLAT));
}

#[test]
fn one_plain_operation_keeps_a_loop_scalar() {
    for (from, to) in [("accumulate", "add"), ("fast_exp", "exp"), ("yield %3", "%5: f64 = add %3, %2\nyield %5")] {
        assert!(!forward(&fast(LOG_OF_SUM).replace(from, to), FLAT).contains("f64x4"), "{to}");
    }
}

#[test]
fn a_sum_that_is_read_on_the_way_stays_scalar() {
    for step in ["%5: f64 = accumulate %3, %sum\nyield %5", "store %1, %3\nyield %3"] {
        let text = fast(LOG_OF_SUM).replace("borrowed", "mutable").replace("yield %3", step);
        assert!(!forward(&text, FLAT).contains("f64x4"), "{step}");
    }
}

#[test]
fn a_fast_function_makes_outer_lanes_pay() {
    let twice =
        LOG_OF_SUM.replace(".exp %2", ".exp %5").replace("%term:", "%6: f64 = .exp %2\n%5: f64 = .exp %6\n%term:");
    let is_widened = |text: &str| after(text, |module, function| _ = widen_loops(module, function)).contains("f64x16");
    assert!(is_widened(&fast(&twice)) && !is_widened(&twice));
}

#[test]
fn a_maximum_is_searched_for_and_then_taken() {
    assert_snapshot!(narrowed(GREATEST));
}

#[test]
fn a_loop_that_does_more_than_search_is_left_whole() {
    let changes = [
        // A NaN would win.
        ("select %1, %term, %top", "select %1, %top, %term"),
        ("gt", "ne"),
        ("%term: f64 = load %0", "%3: f64 = load %0\n%term: f64 = mul %3, %top"),
        ("%term: f64 = load %0", "%3: f64 = load %0\n%term: f64 = .exp %3"),
        ("yield %2", "%3: f64 = negate %2\nyield %3"),
        ("yield %2", "check_index %i, %n\nyield %2"),
    ];
    for (from, to) in changes {
        assert!(!narrowed(&GREATEST.replace(from, to)).contains("fast_m"), "{to}");
    }
}

#[test]
fn only_a_function_with_fast_math_is_narrowed() {
    let shifted = GREATEST.replace("return %last", "%3: f64 = add %last, %start\nreturn %3");
    let searches =
        |text: &str, narrow_extremes| forward(text, Passes { narrow_extremes, ..FLAT }).contains("f64x4 = .fast_max");
    assert!(searches(&fast(&shifted), true) && !searches(&fast(&shifted), false) && !searches(&shifted, true));
}
