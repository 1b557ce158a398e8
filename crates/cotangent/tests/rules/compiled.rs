//! Rules in the compiled tier, against closed forms and against the tape.

use cotangent::__private::alias::*;
use cotangent::__private::sweeps::Workspace;
use cotangent::__private::{Fwd, Plain, constant, take_direct_run, value, without_sweeps};
use cotangent::{Tier, differentiable, explain, gradient, pullback, value_and_gradient};

use crate::assert_close;
use crate::derivatives::{exponential, logistic};
use crate::linear::{clip, counted, cube, dot, scale};
use crate::orders::last_cubed;

/// The gradient of a function of a slice, on which the sweeps and the tape must agree.
macro_rules! in_both_tiers {
    ($function:path, $point:expr) => {{
        let point: &[f64] = &$point;
        take_direct_run();
        let (value, swept) = value_and_gradient!($function, point);
        assert!(take_direct_run());
        assert_eq!(value, $function(point));
        without_sweeps(&mut || {
            let taped = gradient!(|x: &[f64]| 1.0 * $function(x), point);
            swept.iter().zip(taped).for_each(|(&swept, taped)| assert_close(swept, taped));
        });
        swept
    }};
}

#[test]
fn a_rule_gets_its_total_cotangent() {
    #[differentiable(compiled)]
    fn twice_used(x: &[f64]) -> f64 {
        let y = clip(3.0 * x[0]);
        0.75 * y + 0.75 * y + dot(x, x) + dot(&x[..1], &x[1..])
    }
    assert_eq!(in_both_tiers!(twice_used, [2.0, 5.0]), [12.0, 12.0]);
}

#[differentiable(compiled)]
fn behind_a_call(x: f64) -> f64 {
    if x > 0.5 { clip(2.0 * x) } else { x }
}

/// The sum fills batches before it meets the rule, and would fill more after.
#[test]
fn a_sum_is_not_fused_across_a_nonlinear_rule() {
    #[differentiable(compiled)]
    fn total(x: &[f64]) -> f64 {
        let terms = (0..40_000).map(|at| behind_a_call(x[at / 20_000]).max(0.0));
        8.0 * terms.sum::<f64>()
    }
    assert_eq!(in_both_tiers!(total, [0.25, 1.0]), [160_000.0, 40_000.0]);
}

#[test]
fn a_derivative_in_a_long_sum() {
    #[differentiable(derivative = (slopes[piece] * f64::from(b), (slopes[piece] * a) as f32))]
    fn term(a: f64, #[no_derivative] slopes: &[f64], piece: usize, b: f32, #[no_derivative] shift: f64) -> f64 {
        slopes[piece] * a * f64::from(b) + shift
    }
    #[differentiable(compiled)]
    fn total(x: &[f64], slopes: &[f64]) -> f64 {
        0.5 * (0..10_000).map(|at| term(x[0], slopes, at % 2, x[1] as f32, x[0]) + logistic(x[2])).sum::<f64>()
    }
    #[differentiable(compiled)]
    fn with_own_slopes(x: &[f64]) -> f64 {
        total(x, &[1.0, x[0]])
    }
    let (point, slopes, expected) = ([3.0, 2.0, 0.0], [1.0, 3.0], [20_000.0, 30_000.0, 1250.0]);
    assert_eq!(gradient!(|x: &[f64]| total(x, &slopes), &point), expected);
    assert_eq!(in_both_tiers!(with_own_slopes, point), expected);
}

#[test]
fn constant_data_is_passed_on_to_a_rule() {
    #[differentiable(pullback = weigh_pullback)]
    fn weigh(x: &[f64], #[no_derivative] weights: &[f64]) -> f64 {
        dot(x, weights)
    }
    fn weigh_pullback(x: &[f64], weights: &[f64]) -> (f64, impl Fn(f64) -> Vec<f64>) {
        (weigh(x, weights), |dy| crate::scaled(weights, dy))
    }
    #[differentiable(compiled)]
    fn loss(x: &[f64], weights: &[f64]) -> f64 {
        weigh(x, weights) + dot(weights, x)
    }
    #[differentiable(compiled)]
    fn cut_loss(x: &[f64], #[no_derivative] weights: &[f64]) -> f64 {
        weigh(x, weights)
    }
    #[differentiable(compiled)]
    fn half_cut(x: &[f64]) -> f64 {
        cut_loss(x, x)
    }
    assert_eq!(in_both_tiers!(half_cut, [1.0, 2.0]), [1.0, 2.0]);
    let weights = [3.0, 4.0];
    assert_eq!(gradient!(|x: &[f64]| loss(x, &weights), &[1.0, 2.0]), [6.0, 8.0]);
    assert_eq!(gradient!(loss, &[1.0, 2.0], &weights), (vec![6.0, 8.0], vec![1.0, 2.0]));
}

#[differentiable(compiled)]
fn rescaled(x: &[f64]) -> f64 {
    let (mut y, mut calls, mut total) = (x.to_vec(), 0, 0.0);
    for _ in 0..3 {
        total += y.iter().map(|y| y * y).sum::<f64>() + scale(&mut y, x[0], &mut calls);
    }
    total + y[1] * calls as f64
}

#[test]
fn a_rules_writes_are_undone() {
    // (a² + b²)(1 + a² + a⁴) + (a + b)(1 + a + a²) + 3 a³ b
    assert_eq!(in_both_tiers!(rescaled, [2.0, 3.0]), [692.0, 157.0]);
}

#[test]
fn a_compiled_caller_on_the_tape_can_be_swept_again() {
    let (_, back) = pullback!(|x: &[f64]| 2.0 * rescaled(x), &[2.0, 3.0]);
    assert_eq!([back(1.0), back(0.5)], [[1384.0, 314.0], [692.0, 157.0]]);
}

#[differentiable(compiled)]
mod unit {
    use cotangent::{Differentiable, differentiable};

    #[derive(Clone, Differentiable)]
    pub struct Shape {
        sides: Vec<(f32, usize)>,
        r#type: Kind,
        #[no_derivative]
        gain: f64,
    }

    #[derive(Clone, Differentiable)]
    pub enum Kind {
        Flat,
        Tall { height: f64 },
        Wide(f64),
    }

    impl Shape {
        /// Doubles the sides, adds one, and turns a height into a width.
        #[differentiable(pullback = Self::turn_pullback)]
        fn turn(&mut self, side: f32) -> Option<f64> {
            self.sides.iter_mut().for_each(|side| side.0 = f32::from_bits(side.0.to_bits()) * 2.0);
            self.sides.push((side, 7));
            let Kind::Tall { height } = self.r#type else { return None };
            self.r#type = Kind::Wide(height);
            Some(self.gain * height)
        }

        fn turn_pullback(&mut self, side: f32) -> (Option<f64>, impl Fn(Seeds) -> (ShapeTangent, f32) + use<>) {
            let (height, gain) = (self.turn(side), self.gain);
            (height, move |(dy, mut d): Seeds| {
                let (last, _) = d.sides.pop().unwrap();
                d.sides.iter_mut().for_each(|side| side.0 *= 2.0);
                if let (Some(dy), KindTangent::Wide(width)) = (dy, &d.r#type) {
                    d.r#type = KindTangent::Tall { height: width + gain * dy };
                }
                (d, last)
            })
        }
    }

    type Seeds = (Option<f64>, ShapeTangent);

    pub fn turned(x: &[f64]) -> f64 {
        let kind = if x[1] > 0.0 { Kind::Tall { height: x[1] } } else { Kind::Flat };
        let mut shape = Shape { sides: vec![(x[0] as f32, 1)], r#type: kind, gain: 10.0 };
        let height = shape.turn(x[2] as f32).unwrap_or(0.0);
        let width = if let Kind::Wide(width) = shape.r#type { width } else { 0.0 };
        height + width * shape.gain + shape.sides.iter().map(|&(side, count)| side as f64 * count as f64).sum::<f64>()
    }

    #[differentiable(pullback = swap_pullback)]
    fn swap(a: &mut [f64; 20], b: [f64; 20]) -> [f64; 20] {
        std::mem::replace(a, b)
    }

    type Both = ([f64; 20], [f64; 20]);

    fn swap_pullback(a: &mut [f64; 20], b: [f64; 20]) -> ([f64; 20], impl Fn(Both) -> Both + use<>) {
        (swap(a, b), |both| both)
    }

    pub fn swapped(x: &[f64]) -> f64 {
        let mut a = [x[0]; 20];
        let before = a[3] * a[4];
        let old = swap(&mut a, [x[1]; 20]);
        before + old[19] * a[7] * a[8]
    }

    #[derive(Clone, Copy, Differentiable)]
    pub struct Angle(f64);

    impl std::ops::Neg for Angle {
        type Output = Angle;

        #[differentiable(pullback = reversed_gradient)]
        fn neg(self) -> Self::Output {
            Angle(-self.0)
        }
    }

    fn reversed_gradient(angle: Angle) -> (Angle, impl Fn(AngleTangent) -> AngleTangent) {
        (-angle, |d| d)
    }

    pub fn negated(x: &[f64]) -> f64 {
        3.0 * (-Angle(x[0])).0
    }
}

#[test]
fn the_types_and_methods_of_a_unit() {
    assert_eq!(in_both_tiers!(unit::turned, [1.0, 2.0, 3.0]), [2.0, 20.0, 7.0]);
    assert_eq!(in_both_tiers!(unit::turned, [1.0, -2.0, 3.0]), [2.0, 0.0, 7.0]);
    assert_eq!(in_both_tiers!(unit::swapped, [2.0, 3.0]), [13.0, 12.0]);
    assert_eq!(in_both_tiers!(unit::negated, [2.0]), [3.0]);
}

#[test]
fn a_rule_may_take_a_gradient_of_its_own() {
    #[differentiable(pullback = nested_pullback)]
    fn nested(x: f64) -> f64 {
        x.exp()
    }
    fn nested_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x.exp(), move |dy| dy * gradient!(exponential, x))
    }
    #[differentiable(compiled)]
    fn outer(x: &[f64]) -> f64 {
        nested(x[0]) + counted(x[1])
    }
    assert_eq!(in_both_tiers!(outer, [1.0, 2.0]), [1f64.exp(), 1.0]);
}

#[test]
fn a_rule_without_a_pullback_leaves_its_caller_on_the_tape() {
    #[differentiable]
    fn caller(x: f64, c: f64) -> f64 {
        x * cube(c)
    }
    assert_eq!(explain!(caller).tier(), Tier::General);
    assert!(explain!(cube).to_string().contains("the rule of `cube` has no `pullback`"));
    assert_eq!(gradient!(|x: f64| caller(x, 2.0), 1.0), 8.0);
}

#[test]
fn sweeps_on_duals_give_a_rules_curvature() {
    #[differentiable(compiled)]
    fn curved(x: f64) -> f64 {
        exponential(2.0 * x) + last_cubed(&[x], x * x)
    }
    type Dual = Fwd<Plain>;
    let (sweeps, mut workspace) = (curved!(handle else {}), Workspace::<Dual>::new());
    sweeps.forward(&mut workspace, Dual::dual(constant(2.0), [constant(1.0)]));
    let slope = sweeps.reverse(&mut workspace, constant(1.0));
    assert_close(value(Dual::tangents(slope)[0]), 4.0 * 4f64.exp() + 480.0);
}
