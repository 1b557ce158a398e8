use cotangent_compiler::lanes::widen_loops;
use cotangent_compiler::pipeline::Passes;
use cotangent_compiler::simplify::clean;
use insta::assert_snapshot;

use crate::{after, sweeps};

/// `Σ p(x[i])` by Horner's rule.
const POLYNOMIALS: &str = "
    fn polynomials(%x: *f64 borrowed, %n: usize, %c: *f64 borrowed, %m: usize) {
      %zero: f64 = 0.0
      %total: f64 = for %n, %zero { |%i, %sum|
        %0: *f64 = offset %x, %i
        %t: f64 = load %0
        %term: f64 = for %m, %zero { |%j, %p|
          %1: *f64 = offset %c, %j
          %2: f64 = load %1
          %3: f64 = mul %p, %t
          %4: f64 = add %3, %2
          yield %4
        }
        %5: f64 = add %sum, %term
        yield %5
      }
      return %total
    }";

fn widened(text: &str) -> String {
    after(text, |module, function| {
        widen_loops(module, function);
        clean(function);
    })
}

#[test]
fn terms_run_in_lanes_and_are_added_in_order() {
    assert_snapshot!(widened(POLYNOMIALS));
}

#[test]
fn work_that_depends_on_the_last_iteration_stays_scalar() {
    assert!(!widened(&POLYNOMIALS.replace("for %m, %zero", "for %m, %sum")).contains("f64x16"));
}

#[test]
fn a_gather_in_the_innermost_loop_is_not_worth_lanes() {
    let gathering = POLYNOMIALS.replace("%1: *f64 = offset %c, %j", "%k: usize = mul %i, %j\n%1: *f64 = offset %c, %k");
    assert!(!widened(&gathering).contains("f64x16"));
}

#[test]
fn a_product_that_is_summed_is_guarded_once() {
    let scaled =
        POLYNOMIALS.replace("%3: f64 = mul %p, %t", "%3: f64 = mul %p, %2").replace("add %3, %2", "add %3, %t");
    let count = |fuse_products| {
        let text = sweeps(&scaled, Passes { lanes: true, fuse_products, ..Passes::NONE });
        ["f64x16 = times", "= dot", "= scale"].map(|op| text.matches(op).count())
    };
    assert_eq!([count(false), count(true)], [[2, 0, 0], [0, 1, 1]]);
}
