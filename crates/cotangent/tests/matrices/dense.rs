use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cotangent::{Differentiable, Matrix, derivative, differentiable, gradient, jacobian, value_and_jacobian};

/// Output `i` is the sum over `j` of `(i + 1) j x[j]²`.
#[differentiable]
fn moments(x: &[f64], rows: usize) -> Vec<f64> {
    (1..=rows).map(|i| x.iter().enumerate().map(|(j, x)| (i * j) as f64 * x * x).sum()).collect()
}

#[test]
fn every_shape_has_the_same_entries() {
    for rows in [0, 1, 3, 40] {
        for columns in [0, 1, 4, 5, 16, 17, 32, 33, 70] {
            let x: Vec<_> = (0..columns).map(|j| j as f64 + 0.5).collect();
            let entries = (1..=rows).flat_map(|i| x.iter().enumerate().map(move |(j, x)| (2 * i * j) as f64 * x));
            let expected = Matrix::from_rows(rows, columns, entries.collect());
            assert_eq!(value_and_jacobian!(moments, &x, rows), (moments(&x, rows), expected));
        }
    }
}

#[derive(Differentiable)]
struct Point {
    x: f32,
    y: f64,
}

#[test]
fn columns_follow_the_arguments_and_constants_add_none() {
    #[differentiable]
    fn mixed(p: &Point, #[no_derivative] name: String, n: i32, t: f64) -> (Point, f64) {
        (Point { x: p.x * p.x, y: p.y * t }, t.powi(n) * name.len() as f64)
    }
    let j = jacobian!(mixed, &Point { x: 2.0, y: 3.0 }, "ab".to_string(), 2, 5.0);
    assert_eq!(j, Matrix::from_rows(3, 3, vec![4.0, 0.0, 0.0, 0.0, 5.0, 3.0, 0.0, 0.0, 20.0]));
}

#[test]
fn a_shared_input_has_its_slopes_at_its_first_place() {
    let shared = Rc::new(3.0);
    for length in [1, 40] {
        let rest = vec![1.0; length];
        let j =
            jacobian!(|a: Rc<f64>, b: Rc<f64>, c: &[f64]| *a * *b + 2.0 * c[0], shared.clone(), shared.clone(), &rest);
        assert_eq!((j.ncols(), &j.row(0)[..3]), (2 + length, &[6.0, 0.0, 2.0][..]));
    }
}

#[differentiable]
fn square_in_place(x: &mut [f64], #[no_derivative] calls: &mut u32) -> Vec<f64> {
    *calls += 1;
    x.iter_mut().for_each(|x| *x *= *x);
    x.to_vec()
}

#[test]
fn a_mutable_argument_is_written_once() {
    let (mut x, mut calls) = (vec![3.0; 50], 0);
    let j = jacobian!(square_in_place, &mut x, &mut calls);
    assert_eq!((j[(0, 0)], j[(49, 49)], j[(49, 0)], x, calls), (6.0, 6.0, 0.0, vec![9.0; 50], 1));
}

#[test]
fn an_error_is_passed_on() {
    #[derive(Debug, PartialEq)]
    struct Negative;
    #[differentiable]
    fn root(x: &[f64]) -> Result<[f64; 1], Negative> {
        if x[0] < 0.0 { Err(Negative) } else { Ok([x[0].sqrt()]) }
    }
    assert_eq!(jacobian!(root, &[4.0]), Ok(Matrix::from_rows(1, 1, vec![0.25])));
    assert_eq!(jacobian!(root, &[-4.0]), Err(Negative));
    assert_eq!(jacobian!(root, &[-4.0; 40]), Err(Negative));
}

#[test]
#[should_panic = "different values at the same point"]
fn passes_must_agree() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    jacobian!(|x: &[f64]| x[0] * CALLS.fetch_add(1, Relaxed) as f64, &[1.0; 20]);
}

#[test]
fn a_nan_agrees_with_itself() {
    assert_eq!(jacobian!(|x: &[f64]| [x[0].ln(), 2.0 * x[19]], &[-1.0; 20])[(1, 19)], 2.0);
}

#[test]
#[should_panic = "a dense 40000 × 40000 matrix is too large"]
fn a_huge_matrix_is_refused() {
    jacobian!(|x: &[f64]| x.to_vec(), &vec![0.0; 40_000]);
}

#[differentiable(pullback = backwards_rule)]
pub fn backwards(x: f64) -> f64 {
    x
}

fn backwards_rule(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dy| 7.0 * dy)
}

#[differentiable(pushforward = forwards_rule)]
pub fn forwards(x: f64) -> f64 {
    x
}

fn forwards_rule(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dx| 5.0 * dx)
}

#[test]
fn a_rule_with_one_mode_picks_the_mode() {
    assert_eq!(jacobian!(|x: f64| [backwards(x), x], 1.0).as_slice(), [7.0, 1.0]);
    assert_eq!(jacobian!(|x: &[f64]| forwards(x[99]), &[1.0; 100])[(0, 99)], 5.0);
}

#[test]
#[should_panic = "does not give"]
fn rules_with_no_mode_in_common_are_an_error() {
    jacobian!(|x: f64| forwards(backwards(x)), 1.0);
}

#[test]
fn a_jacobian_is_differentiable() {
    #[differentiable]
    fn determinant(a: f64, b: f64) -> f64 {
        let j: Matrix = jacobian!(|x: f64, y: f64| [a * x * x, x * y * y], a, b);
        j[(0, 0)] * j[(1, 1)] - j[(0, 1)] * j[(1, 0)]
    }
    // It is 4 a³ b.
    assert_eq!((determinant(2.0, 3.0), gradient!(determinant, 2.0, 3.0)), (96.0, (144.0, 32.0)));
    let second = jacobian!(|x: &[f64]| jacobian!(|y: &[f64]| y[0] * y[0] * y[39], x), &[3.0; 40]);
    assert_eq!((second.nrows(), second[(0, 0)], second[(0, 39)], second[(39, 39)]), (40, 6.0, 6.0, 0.0));
    let slope = derivative!(
        |t: f64| {
            let (mut x, mut calls) = (vec![t; 5], 0);
            let (value, j) = value_and_jacobian!(square_in_place, &mut x, &mut calls);
            (value[0], j.mul_vec(&x)[4])
        },
        2.0
    );
    assert_eq!(slope, (4.0, 24.0));
}

#[test]
fn a_matrix_is_its_own_tangent() {
    let mut matrix = Matrix::from_rows(1, 2, vec![2.0, 3.0]);
    matrix.move_by(&gradient!(|m: &Matrix| m[(0, 0)] * m[(0, 1)], &matrix));
    matrix.move_by(&Matrix::default());
    assert_eq!(matrix.as_slice(), [5.0, 5.0]);
    assert!(matrix.try_move_by(&Matrix::from_rows(2, 1, vec![1.0, 1.0])).is_err());
}

#[test]
fn a_matrix_prints_as_a_table() {
    let matrix = Matrix::from_rows(2, 2, vec![1.0, -2.5, 1e-30, 4.0]);
    assert_eq!(matrix.to_string(), "[    1  -2.5]\n[1e-30     4]");
    assert_eq!(format!("{matrix:.1}"), "[1.0  -2.5]\n[0.0   4.0]");
    let tall = Matrix::from_rows(100, 1, vec![0.0; 100]);
    assert_eq!((tall.to_string().lines().count(), format!("{tall:#}").lines().count()), (17, 100));
}

#[test]
fn a_zero_absorbs_an_infinite_slope_in_a_wide_pass() {
    let x = [0.0, 0.0, 2.0, 0.0, 0.0, 0.0];
    let slopes = cotangent::jacobian!(|x: [f64; 6]| [x[0].sqrt() + x[2], x[1] * x[0].sqrt(), -3.0 * x[2]], x);
    let expected = [[f64::INFINITY, 0.0, 1.0, 0.0, 0.0, 0.0], [0.0; 6], [0.0, 0.0, -3.0, 0.0, 0.0, 0.0]];
    assert_eq!(format!("{:?}", slopes.as_slice()), format!("{:?}", expected.as_flattened()));
}
