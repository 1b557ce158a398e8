//! The shape of the IR, where later passes rely on it.

use insta::assert_snapshot;

use super::{lowered, lowered_with};

fn ir(source: &str) -> String {
    lowered(source).module.to_string()
}

#[test]
fn a_sum_over_a_chain_is_one_counted_loop() {
    assert_snapshot!(ir("fn dot(a: &[f64], b: &[f64]) -> f64 { a.iter().zip(b).map(|(p, q)| p * q).sum() }"));
}

#[test]
fn an_exit_becomes_a_flag() {
    assert_snapshot!(ir("fn first(x: &[f64]) -> f64 { for v in x { if *v > 0.0 { return *v; } } 0.0 }"));
}

#[test]
fn small_arrays_and_borrowed_variables_stay_out_of_memory() {
    assert_snapshot!(ir("
        fn scale(v: &mut [f64; 2], by: f64) { for c in v.iter_mut() { *c *= by; } }
        fn norm(mut v: [f64; 2]) -> f64 { scale(&mut v, 2.0); (0..2).map(|i| v[i] * v[i]).sum() }"));
}

#[test]
fn a_struct_is_spread_over_the_banks() {
    assert_snapshot!(ir("
        struct Body { mass: f64, id: u32, at: [f64; 2], #[no_derivative] age: f32 }
        fn weigh(all: &[Body], i: usize) -> f64 { all[i].at[1] * all[i].age as f64 }"));
}

#[test]
fn what_is_outside_the_unit() {
    let source = "fn f(x: &[f64], #[no_derivative] w: &[f64]) -> f64 { g(x, N) * DT + stop_gradient(x[0]) * w[0] }";
    assert_snapshot!(lowered_with(source, &["fn g(x: &[f64], n: usize) -> f64"]).module.to_string());
}

#[test]
fn access_follows_from_the_signature() {
    let written = "fn f(a: &Vec<f32>, b: &[(f64, u8)], c: &mut Vec<f64>, d: &mut [f64], e: (&[f64], Vec<f64>)) -> bool";
    let signature =
        crate::lower::foreign_signatures(&crate::unit::Unit::new(&[]), &[Some((0, syn::parse_str(written).unwrap()))])
            .remove(0)
            .unwrap();
    let pointers =
        signature.parameters.iter().filter(|(ty, _)| ty.is_pointer()).map(|(ty, access)| format!("{ty} {access:?}"));
    let expected =
        ["*f32 Borrowed", "*f64 Shared", "*word Shared", "*f64 Mutable", "*f64 Mutable", "*f64 Shared", "*f64 Mutable"];
    assert_eq!(pointers.collect::<Vec<_>>(), expected);
    assert_eq!(
        signature.results.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["bool", "*f64", "usize", "usize"]
    );
}

#[test]
fn a_parallel_sum_is_a_call_of_one_piece() {
    assert_snapshot!(ir(
        "fn f(k: f64, x: &[f64]) -> f64 { x.par_iter().enumerate().map(|(i, x)| k * x * i as f64).sum() }"
    ));
}
