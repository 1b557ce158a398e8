//! The passes that spare stores, buffers and saves. Each test has a loop that qualifies, and its nearest misses.

use cotangent_compiler::ir::{Function, Module};
use cotangent_compiler::pipeline::Passes;
use cotangent_compiler::simplify::{
    clean, fuse_loops, inline, move_copies, privatise_scratch, remove_dead_stores, remove_fills, split_loops,
    stage_searches,
};
use insta::assert_snapshot;

use crate::{after, parse, sweeps};

type Pass = fn(&Module, &mut Function) -> bool;

/// What a pass makes of `text`. It must leave alone each variant that has one of these replacements.
#[track_caller]
fn only_as_written(pass: Pass, text: &str, misses: &[(&str, &str)]) -> String {
    for (from, to) in misses {
        assert!(text.contains(from), "{from}");
        after(&text.replace(from, to), |module, function| assert!(!pass(module, function), "{from} became {to}"));
    }
    after(text, |module, function| {
        assert!(pass(module, function));
        remove_dead_stores(module, function);
        clean(function);
    })
}

const TWO_MAPS: &str = "
    fn f(%y: *f64 mutable, %x: *f64 borrowed, %n: usize, %m: usize) {
      %t: *f64 = allocate %n
      %shifted: *f64 = offset %t, %m
      for %n { |%i|
        %0: *f64 = offset %x, %i
        %1: f64 = load %0
        %2: f64 = mul %1, %1
        %3: *f64 = offset %t, %i
        store %3, %2
      }
      %between: f64 = load %x
      for %n { |%j|
        %4: *f64 = offset %t, %j
        %5: f64 = load %4
        %6: f64 = mul %5, %between
        %7: *f64 = offset %y, %j
        store %7, %6
      }
    }";

#[test]
fn fused_loops_need_no_buffer() {
    let misses = [
        ("for %n { |%j|", "for %m { |%j|"),
        ("%between: f64 = load %x", "%between: f64 = load %t"),
        ("%5: f64 = load %4", "%5: f64 = load %4\n%ahead: f64 = load %shifted"),
        ("offset %y, %j", "offset %shifted, %j"),
    ];
    assert_snapshot!(only_as_written(fuse_loops, TWO_MAPS, &misses));
}

#[test]
fn a_fill_that_is_overwritten_goes() {
    let text =
        TWO_MAPS.replace("%4: *f64 = offset %t", "%4: *f64 = offset %x").replace("offset %t, %i", "offset %y, %i");
    let misses = [
        ("for %n { |%j|", "for %m { |%j|"),
        ("%between: f64 = load %x", "%between: f64 = load %y"),
        ("%4: *f64 = offset %x", "%4: *f64 = offset %y"),
    ];
    assert_snapshot!(only_as_written(remove_fills, &text, &misses));
}

#[test]
fn a_copy_of_a_dead_buffer_is_a_move() {
    let text = "
        fn f(%x: f64, %n: usize, %m: usize) {
          %source: *f64 = allocate %n
          store %source, %x
          %copy: *f64 = allocate %n
          for %n { |%i|
            %0: *f64 = offset %source, %i
            %1: f64 = load %0
            %2: *f64 = offset %copy, %i
            store %2, %1
          }
          %3: f64 = load %copy
          return %copy, %3
        }";
    let misses = [
        ("load %copy", "load %source"),
        ("%copy, %3", "%copy, %source"),
        ("%copy: *f64 = allocate %n", "%copy: *f64 = allocate %m"),
    ];
    assert_snapshot!(only_as_written(move_copies, text, &misses));

    let only_read = text.replace("return %copy, %3", "return %source, %3");
    let misses = [("%3: f64", "store %source, %x\n%3: f64"), ("%3: f64", "store %copy, %x\n%3: f64")];
    assert!(!only_as_written(move_copies, &only_read, &misses).contains("for"));
}

#[test]
fn scratch_becomes_private() {
    let text = "
        fn f(%x: f64, %n: usize, %m: usize) {
          %scratch: *f64 = allocate %n
          store %scratch, %x
          %total: f64 = for %m, %x { |%i, %sum|
            for %n { |%j|
              %0: *f64 = offset %scratch, %j
              store %0, %x
            }
            %1: f64 = load %scratch
            %2: f64 = mul %1, %x
            %3: f64 = add %sum, %2
            yield %3
          }
          return %total
        }";
    let misses = [
        ("for %n {", "for %m {"),
        ("for %n {", "%old: f64 = load %scratch\nfor %n {"),
        ("store %0, %x", "%old: f64 = load %0\nstore %0, %old"),
        ("return %total", "%last: f64 = load %scratch\nreturn %total, %last"),
        ("mul %1, %x", "add %1, %x"),
    ];
    assert_snapshot!(only_as_written(privatise_scratch, text, &misses));
}

#[test]
fn a_map_is_split_from_a_recurrence() {
    let text = "
        fn f(%y: *f64 mutable, %x: *f64 borrowed, %n: usize, %a: f64) {
          %last: f64 = for %n, %a { |%i, %p|
            %0: *f64 = offset %x, %i
            %e: f64 = load %0
            %1: f64 = mul %e, %a
            %2: f64 = add %1, %a
            %3: f64 = mul %2, %e
            %4: f64 = sub %3, %a
            %5: *f64 = offset %y, %i
            store %5, %4
            %6: f64 = mul %p, %e
            yield %6
          }
          return %last
        }";
    let misses = [("sub %3, %a", "sub %3, %p"), ("%6: f64 = mul %p, %e", "%7: f64 = load %y\n%6: f64 = mul %p, %7")];
    assert_snapshot!(only_as_written(split_loops, text, &misses));
}

#[test]
fn a_search_carries_floats_and_reads_a_copy_of_its_row() {
    let text = "
        fn f(%x: *f64 borrowed, %n: usize, %a: f64) {
          %0: usize = 0
          %total: f64 = for %n, %a { |%i, %sum|
            %point: *f64 = offset %x, %i
            %best: usize, %least: f64 = for %n, %0, %a { |%c, %so_far, %bound|
              %score: f64 = for %n, %bound { |%j, %part|
                %1: *f64 = offset %point, %j
                %2: f64 = load %1
                %3: f64 = add %part, %2
                yield %3
              }
              %4: bool = lt %score, %bound
              %5: usize = select %4, %c, %so_far
              yield %5, %score
            }
            %6: *f64 = offset %x, %best
            %7: f64 = load %6
            %8: f64 = add %sum, %7
            yield %8
          }
          return %total
        }";
    let pass: Pass = |module, function| stage_searches(module, function).map(|staged| *function = staged).is_some();
    assert_snapshot!(only_as_written(pass, text, &[("add %sum, %7", "add %sum, %least")]));
}

#[test]
fn sine_and_cosine_are_each_others_slopes() {
    let text = "
        fn f(%x: f64) {
          %0: f64 = .sin %x
          %1: f64 = .cos %x
          %2: f64 = sub %0, %1
          return %2
        }";
    assert_snapshot!(sweeps(text, Passes { companions: true, ..Passes::NONE }));
}

#[test]
fn the_reverse_of_a_stencil_adds_to_each_shadow_once() {
    let text = "
        fn f(%y: *f64 mutable, %x: *f64 borrowed, %n: usize) {
          %one: usize = 1
          %right: *f64 = offset %x, %one
          for %n { |%i|
            %0: *f64 = offset %x, %i
            %1: f64 = load %0
            %2: *f64 = offset %right, %i
            %3: f64 = load %2
            %4: f64 = sub %3, %1
            %5: *f64 = offset %y, %i
            store %5, %4
          }
        }";
    assert_snapshot!(sweeps(text, Passes::ALL).split_once("\nfn ").unwrap().1);
}

#[test]
fn the_lengths_of_swapped_buffers_are_not_carried() {
    let text = "
        fn f(%n: usize, %m: usize) {
          %0: usize, %1: usize, %2: usize, %3: usize = for %n, %n, %n, %n, %m { |%i, %a, %b, %c, %d|
            yield %b, %a, %d, %c
          }
          return %0, %1, %2, %3
        }";
    assert_snapshot!(after(text, |_, function| clean(function)));
}

#[test]
fn a_large_callee_is_inlined_in_a_loop_or_at_its_only_call() {
    let steps: String = (0..1400).map(|at| format!("%{}: f64 = .sin %{at}\n", at + 1)).collect();
    let calls_left = |body: &str| {
        let text = format!("fn long(%0: f64) {{\n{steps}return %1400\n}}\nfn f(%x: f64, %n: usize) {{\n{body}\n}}");
        let module = parse::module(&text);
        let mut function = module.functions[1].clone();
        inline(&module, &mut function);
        module.print(&function).matches("long").count()
    };
    let call = |result: usize| format!("%{result}: f64 = call long %x\n");
    assert_eq!(calls_left(&call(0)), 0);
    assert_eq!(calls_left(&(call(0) + &call(1))), 2);
    assert_eq!(calls_left(&format!("{}for %n {{ |%i|\n{}}}", call(0), call(1))), 1);
}
