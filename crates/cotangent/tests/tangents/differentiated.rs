//! Tangents and their algebra inside differentiated code.

use std::rc::Rc;

use cotangent::{Differentiable, Tangent, TangentVector, derivative, differentiable, gradient};

#[derive(Clone, Differentiable)]
struct Line {
    slope: f64,
    knots: Vec<f32>,
}

#[derive(Differentiable)]
struct Pair<T>(T, T);

#[derive(Differentiable)]
enum Either {
    Left(f64),
    Right { value: f64 },
}

#[derive(Differentiable)]
struct Momentum {
    velocity: Tangent<Line>,
    pair: PairTangent<f64>,
}

#[differentiable]
fn after_step(line: &Line, g: &Tangent<Line>, rate: f64) -> f64 {
    let mut line = line.clone();
    line.move_by(&(g * -rate));
    line.slope * line.slope + f64::from(line.knots[0])
}

#[test]
fn a_step_has_a_derivative_in_its_rate() {
    let (line, g) = (Line { slope: 3.0, knots: vec![1.0] }, LineTangent { slope: 2.0, knots: vec![4.0] });
    let (d_line, d_g, d_rate) = gradient!(after_step, &line, &g, 0.5);
    assert_eq!((d_line.to_flat(), d_g.to_flat(), d_rate), (vec![4.0, 1.0], vec![-2.0, -0.5], -12.0));
    assert_eq!(derivative!(|rate: f64| after_step(&line, &g, rate), 0.5), -12.0);
}

#[test]
fn tangents_are_built_read_and_matched() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let a = LineTangent { slope: x, ..Default::default() };
        let mut b = LineTangent { slope: x * x, knots: vec![x as f32] } + LineTangent::zero();
        b += 2.0 * a.clone();
        b = -b / x;
        let pair: PairTangent<f64> = PairTangent(x, 1.0) * x;
        let either = match EitherTangent::Zero + (EitherTangent::Right { value: x }) {
            EitherTangent::Right { value } => value,
            EitherTangent::Left(_) | EitherTangent::Zero => 0.0,
        };
        b.inner_product(&a) + pair.0 + either
    }
    // -(x + 2) x + x² + x
    assert_eq!((f(4.0), gradient!(f, 4.0), derivative!(f, 4.0)), (-4.0, -1.0, -1.0));
    assert_eq!([Either::Left(1.0), Either::Right { value: 2.0 }].to_flat(), Pair(1.0, 2.0).to_flat());
}

#[test]
fn a_tangent_is_a_field_like_any_other() {
    let state = Momentum { velocity: LineTangent { slope: 2.0, knots: vec![] }, pair: PairTangent(3.0, 0.0) };
    let g = gradient!(|state: &Momentum| state.velocity.slope * state.pair.0, &state);
    assert_eq!(g.to_flat(), [3.0, 2.0, 0.0]);
}

#[test]
fn stds_types_have_the_methods() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut sum: (f64, Vec<f64>) = (x, vec![]);
        sum.accumulate(&(1.0, vec![x * x]));
        let full = sum.plus(&sum.scaled(x)).minus(&sum.negated()).canonical(&sum).map_scalars(|s| s * x);
        let mut copy = full.zip_scalars(&sum, |a, b| a - b).unwrap();
        copy.copy_from_flat(&copy.to_flat()).unwrap();
        let mut total = 0.0;
        copy.for_each_scalar(|_, value| total += value);
        if copy.is_zero() || copy.equals(&sum) { 0.0 } else { total }
    }
    // (x² + x + 1) (x² + 2x - 1)
    assert_eq!((f(2.0), gradient!(f, 2.0), derivative!(f, 2.0)), (49.0, 77.0, 77.0));
}

#[test]
fn a_shared_twin_moves_once() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let shared = Rc::new(x);
        let mut tied = (shared.clone(), shared);
        tied.move_by(&(Box::new(x * x), Box::new(0.0)));
        *tied.0 + *tied.1
    }
    assert_eq!((f(3.0), gradient!(f, 3.0)), (24.0, 14.0));
}

#[test]
fn a_nested_call_and_its_caller_both_use_the_algebra() {
    #[differentiable]
    fn after_descent(start: &Line, rate: f64) -> f64 {
        let mut line = start.clone();
        let g = gradient!(|line: &Line| line.to_flat().inner_product(&line.to_flat()), &line);
        line.move_by(&(&g * -rate));
        line.slope + g.inner_product(&g)
    }
    // s (1 - 2 rate) + 4 s² + 4 k²
    let (d_line, d_rate) = gradient!(after_descent, &Line { slope: 3.0, knots: vec![1.0] }, 0.25);
    assert_eq!((d_line.to_flat(), d_rate), (vec![24.5, 8.0], -6.0));
}

/// Without the import, a twin must not get cotangent's method in place of the user's.
mod without_the_trait {
    use cotangent::{differentiable, gradient};

    #[differentiable]
    trait Weighted {
        fn inner_product(&self, other: &Self) -> f64;
    }

    #[differentiable]
    impl Weighted for [f64] {
        fn inner_product(&self, other: &Self) -> f64 {
            10.0 * self[0] * other[0]
        }
    }

    #[test]
    fn a_users_method_keeps_its_name() {
        assert_eq!(gradient!(|x: &Vec<f64>| x.inner_product(x), &vec![3.0]), [60.0]);
    }
}
