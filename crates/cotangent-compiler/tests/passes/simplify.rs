use cotangent_compiler::simplify::{assign_roots, clean, hoist, inline, promote, unroll};
use insta::assert_snapshot;

use crate::{after, parse};

#[test]
fn folding_keeps_what_changes_a_value_or_panics() {
    let text = "
        fn f(%x: f64, %n: u8) {
          %0: f64 = 0.0
          %1: f64 = 1.0
          %signless: f64 = add %x, %0
          %same: f64 = mul %signless, %1
          %2: u8 = 200
          %overflows: u8 = add %2, %2
          %unused: f64 = .exp %x
          return %same
        }";
    assert_snapshot!(after(text, |_, function| clean(function)));
}

#[test]
fn a_small_branch_becomes_a_selection_and_a_steady_value_is_not_carried() {
    let text = "
        fn f(%x: f64, %n: usize) {
          %0: f64, %1: f64 = for %n, %x, %x { |%i, %y, %steady|
            %2: bool = lt %y, %steady
            %3: f64 = if %2 {
              %4: f64 = mul %y, %y
              yield %4
            } else {
              %5: f64 = negate %y
              yield %5
            }
            yield %3, %steady
          }
          return %0, %1
        }";
    assert_snapshot!(after(text, |_, function| clean(function)));
}

#[test]
fn a_load_is_not_shared_across_a_store_that_may_hit_it() {
    let text = "
        fn f(%a: *f64 mutable, %i: usize, %x: f64) {
          %first: f64 = load %a
          %again: f64 = load %a
          %0: *f64 = offset %a, %i
          store %0, %x
          %stored: f64 = load %0
          %later: f64 = load %a
          return %first, %again, %stored, %later
        }";
    assert_snapshot!(after(text, |_, function| clean(function)));
}

#[test]
fn a_callee_is_inlined_with_its_arguments() {
    let text = "
        fn square(%v: f64) {
          %0: f64 = mul %v, %v
          return %0
        }
        fn f(%x: f64) {
          %0: f64 = call square %x
          %1: f64 = call square %0
          return %1
        }";
    assert_snapshot!(after(text, inline));
}

#[test]
fn an_array_becomes_scalars_once_its_loop_is_unrolled() {
    let text = "
        fn f(%x: f64, %n: usize) {
          %two: usize = 2
          %array: *f64 = allocate %two
          for %two { |%k|
            %0: *f64 = offset %array, %k
            store %0, %x
          }
          for %n { |%i|
            %1: usize = 1
            %2: *f64 = offset %array, %1
            %3: f64 = load %2
            %4: f64 = load %array
            %5: f64 = mul %3, %4
            store %array, %5
          }
          %6: f64 = load %array
          return %6
        }";
    assert_snapshot!(after(text, |_, function| {
        assert!(unroll(function));
        clean(function);
        promote(function);
        clean(function);
    }));
}

#[test]
fn checks_and_steady_loads_leave_a_loop_under_a_guard() {
    let text = "
        fn f(%y: *f64 mutable, %length: usize, %w: *f64 borrowed, %start: usize, %n: usize) {
          for %n { |%i|
            %weight: f64 = load %w
            %first: f64 = load %y
            %at: usize = add %start, %i
            check_index %at, %length
            %0: *f64 = offset %y, %at
            %1: f64 = mul %weight, %first
            store %0, %1
          }
        }";
    assert_snapshot!(after(text, |module, function| {
        hoist(module, function);
        clean(function);
    }));
}

#[test]
fn borrowed_pointers_move_to_the_heap_where_they_meet() {
    let text = "
        fn f(%a: *f64 borrowed, %b: *f64 borrowed, %c: bool, %i: usize) {
          %0: *f64 = offset %a, %i
          %same: *f64 = select %c, %a, %0
          %either: *f64 = select %c, %a, %b
          %frozen: *f64 = stop %b
          %1: f64 = load %frozen
          return %1
        }";
    assert_snapshot!(after(text, |module, function| assign_roots(module, function).unwrap()));
}

#[test]
fn a_frozen_pointer_may_not_escape() {
    let module = parse::module("fn f(%a: *f64 borrowed) {\n %0: *f64 = stop %a\n return %0\n }");
    assert!(assign_roots(&module, &mut module.functions[0].clone()).is_err());
}
