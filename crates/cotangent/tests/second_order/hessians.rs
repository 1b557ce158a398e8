//! `hessian!`, and its passes.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cotangent::__private::take_direct_products;
use cotangent::{differentiable, gradient, hessian, jacobian, jvp, value_and_hessian};

use crate::arguments::{Spring, checked_cube, rosenbrock, square_in_place};
use crate::{assert_close, point};

fn hessian_of_rosenbrock(x: &[f64]) -> Vec<f64> {
    let n = x.len();
    let mut entries = vec![0.0; n * n];
    for i in 1..n {
        entries[(i - 1) * (n + 1)] += 1200.0 * x[i - 1] * x[i - 1] - 400.0 * x[i] + 2.0;
        entries[i * (n + 1)] += 200.0;
        entries[i * n + i - 1] = -400.0 * x[i - 1];
        entries[(i - 1) * n + i] = -400.0 * x[i - 1];
    }
    entries
}

#[test]
fn every_size_in_both_tiers() {
    for length in [0, 1, 2, 4, 5, 9, 30] {
        let x = point(length, 0.4);
        let (value, compiled) = value_and_hessian!(rosenbrock, &x);
        assert!(take_direct_products::<4>());
        assert_eq!((value, compiled.nrows()), (rosenbrock(&x), length));
        assert_close(compiled.as_slice(), &hessian_of_rosenbrock(&x), 1e-13);
        assert_close(hessian!(|x: &[f64]| 1.0 * rosenbrock(x), &x).as_slice(), &hessian_of_rosenbrock(&x), 1e-13);
    }
}

#[test]
fn it_is_exactly_symmetric() {
    let h = hessian!(|x: &[f64]| x.iter().fold(0.3, |y: f64, &x| (y * x).exp() / (2.0 + x)).ln(), &point(7, 0.1));
    assert!((0..49).all(|at| h[(at / 7, at % 7)] != 0.0 && h[(at / 7, at % 7)] == h[(at % 7, at / 7)]));
}

#[test]
fn rows_follow_the_flat_copies() {
    let spring = Spring { stiffness: 5.0, stretch: vec![2.0], scale: 0.5 };
    let h = hessian!(|s: &Spring, t: f32| s.scale * f64::from(s.stiffness * t) * s.stretch[0].powi(2), &spring, 3.0);
    assert_eq!(h.as_slice(), [0.0, 6.0, 2.0, 6.0, 15.0, 10.0, 2.0, 10.0, 0.0]);

    let shared = Rc::new(2.0);
    let h = hessian!(|p: &(Rc<f64>, Rc<f64>), t: f64| *p.0 * *p.1 * t, &(shared.clone(), shared), 3.0);
    assert_eq!(h.as_slice(), [6.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
}

#[test]
fn a_mutable_argument_is_written_once() {
    let mut x = [2.0, 1.0, 1.0, 1.0, 3.0];
    let h = hessian!(square_in_place, &mut x);
    assert_eq!((h[(0, 0)], h[(0, 4)], h[(4, 4)], x), (18.0, 24.0, 8.0, [4.0, 1.0, 1.0, 1.0, 9.0]));
}

#[differentiable]
fn counted(x: &[f64], #[no_derivative] calls: &mut u32) -> f64 {
    *calls += 1;
    f64::from(*calls) * x[4] * x[4]
}

#[test]
fn each_pass_starts_from_the_same_state() {
    let mut calls = 2;
    assert_eq!((hessian!(counted, &[1.0; 5], &mut calls)[(4, 4)], calls), (6.0, 3));
}

#[test]
fn by_products_and_errors_pass_through() {
    let (value, h) = value_and_hessian!(checked_cube, 2.0).unwrap();
    assert_eq!((value, h[(0, 0)]), ((8.0, 7), 12.0));
    assert_eq!(hessian!(checked_cube, -2.0), Err("negative".to_owned()));
}

#[test]
#[should_panic(expected = "different values at the same point")]
fn passes_must_agree() {
    fn draw() -> f64 {
        static DRAWS: AtomicU32 = AtomicU32::new(0);
        f64::from(DRAWS.fetch_add(1, Relaxed))
    }
    hessian!(|x: &[f64]| draw() * x[0] * x[1], &[1.0; 5]);
}

#[differentiable]
fn fifth(x: f64) -> f64 {
    x.powi(5)
}

/// What the errors for a nested `hvp!` and `hessian!` advise.
#[test]
fn third_derivatives_by_nesting() {
    assert_eq!(gradient!(|x: f64| jvp!(|x| gradient!(fifth, x), x => 1.0).1, 2.0), 240.0);
    assert_eq!(gradient!(|x: f64| jacobian!(|x| gradient!(fifth, x), x)[(0, 0)], 2.0), 240.0);
}
