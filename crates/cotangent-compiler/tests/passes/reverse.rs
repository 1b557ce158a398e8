use cotangent_compiler::pipeline::Passes;
use insta::assert_snapshot;

use crate::{LOG_OF_SUM, SCALED_ADD, sweeps};

#[test]
fn only_active_values_get_cotangents_and_only_needed_ones_are_saved() {
    let text = "
        fn f(%x: f64, %n: i32) {
          %scale: f64 = cast %n
          %step: f64 = .floor %x
          %e: f64 = .exp %x
          %0: f64 = mul %e, %scale
          %1: f64 = add %0, %step
          return %1
        }";
    assert_snapshot!(sweeps(text, Passes::NONE));
}

#[test]
fn writes_to_the_callers_memory_are_undone() {
    assert_snapshot!(sweeps(SCALED_ADD, Passes::NONE));
}

#[test]
fn filling_a_new_buffer_from_the_last_one_undoes_nothing() {
    let text = "
        fn f(%x: *f64 shared, %n: usize, %steps: usize) {
          %last: *f64 = for %steps, %x { |%step, %old|
            %new: *f64 = allocate %n
            for %n { |%i|
              %0: *f64 = offset %old, %i
              %1: f64 = load %0
              %2: f64 = mul %1, %1
              %3: *f64 = offset %new, %i
              store %3, %2
            }
            yield %new
          }
          %4: f64 = load %last
          return %4
        }";
    assert_snapshot!(sweeps(text, Passes::NONE));
}

#[test]
fn a_store_is_undone_when_a_deeper_loop_reloads_its_cell() {
    let text = "
        fn f(%x: f64, %n: usize) {
          %cells: *f64 = allocate %n
          for %n { |%i|
            %sum: f64 = for %i, %x { |%j, %partial|
              %0: *f64 = offset %cells, %j
              %1: f64 = load %0
              %2: f64 = mul %1, %1
              %3: f64 = add %partial, %2
              yield %3
            }
            store %cells, %sum
          }
          %4: f64 = load %cells
          return %4
        }";
    assert_snapshot!(sweeps(text, Passes::NONE));
}

#[test]
fn an_uncounted_loop_counts_its_trips() {
    let text = "
        fn f(%x: f64, %limit: f64) {
          %last: f64 = loop %x { |%y|
            %0: f64 = mul %y, %y
            %again: bool = lt %0, %limit
            yield %again, %0
          }
          return %last
        }";
    assert_snapshot!(sweeps(text, Passes::NONE));
}

#[test]
fn an_inactive_call_leaves_nothing_on_the_tape() {
    let text = "
        fn g(%v: f64) {
          %0: f64 = .sin %v
          return %0
        }
        fn f(%x: f64) {
          %two: f64 = 2.0
          %constant: f64 = call g %two
          %active: f64 = call g %x
          %0: f64 = add %constant, %active
          return %0
        }";
    assert_snapshot!(sweeps(text, Passes::NONE));
}

#[test]
fn a_sum_is_reversed_in_batches() {
    assert_snapshot!(sweeps(LOG_OF_SUM, Passes { fuse_sums: true, ..Passes::NONE }));
}

#[test]
fn a_total_that_feeds_its_terms_is_not_a_sum() {
    let text = LOG_OF_SUM.replace(".exp %2", ".powf %2, %sum");
    assert!(!sweeps(&text, Passes::ALL).contains("begin_sum"));
}
