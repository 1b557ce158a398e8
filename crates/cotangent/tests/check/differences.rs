//! Right derivatives pass and wrong ones fail, at every scale.

use cotangent::{check_derivatives, differentiable, stop_gradient};

use crate::{assert_says, skewed};

#[differentiable]
fn family(member: usize, x: f64) -> f64 {
    match member {
        0 => x * x,
        1 => x.ln(),
        2 => 1.0 / x,
        3 => x.sqrt() * 1e-30,
        4 => x.powf(1.5) * 1e30,
        5 => x.sin(),
        6 => x.exp(),
        7 => (x * 1e4).cos(),
        8 => (-(x - 1.0).powi(2) * 1e10).exp(),
        9 => (1.0 - x).sqrt(),
        10 => (1e6 + x) - 1e6,
        _ => x.abs() + 1.0,
    }
}

#[test]
fn one_per_cent_is_told_at_every_scale() {
    let scales = [1e-100, 1e-20, 1e-9, 1e-3, 0.7, 42.0, 1e6, 1e20, 1e100];
    let powers = (0..5).flat_map(|member| scales.map(|x| (member, x)));
    let others = [(5, 0.0), (5, 1e-30), (5, 1e6), (6, 1e-12), (6, -300.0), (6, 300.0), (7, 3.0), (8, 1.0 + 1e-5)];
    for (member, x) in powers.chain(others).chain([(9, 1.0 - 1e-9), (10, 0.3), (11, -1e-14)]) {
        let [right, wrong] = [false, true]
            .map(|is_wrong| check_derivatives!(|x: f64| family(member, if is_wrong { skewed(x) } else { x }), x));
        assert!(right.is_ok() && wrong.is_err(), "member {member} at {x:e}:\n{right:?}\n{wrong:?}");
    }
}

#[test]
fn single_precision_has_its_own_steps() {
    #[differentiable]
    fn curve(x: f32, #[no_derivative] scale: f32, #[no_derivative] skew: f32) -> f32 {
        let x = (x + skew * (x - stop_gradient(x))) / scale;
        x.exp() + x * x.ln_1p()
    }
    for scale in [1e-12, 1e-3, 1.0, 1e9] {
        for step in 0..200 {
            let x = step as f32 * 0.037 * scale;
            check_derivatives!(curve, x, scale, 0.0).unwrap();
            let wrong = check_derivatives!(curve, x, scale, 0.01);
            assert!(wrong.is_err() || x == 0.0 && scale > 1.0, "at {x:e} of {scale:e}: {wrong:?}");
        }
    }
    check_derivatives!(|x: f64| (x as f32).sin() as f64, 0.7).unwrap();
}

#[test]
fn noise_and_level_ground_are_no_faults() {
    #[differentiable]
    fn noisy(x: f64) -> [f64; 6] {
        let one = x.sin().powi(2) + x.cos().powi(2);
        [one, one - 1.0, (1e10 + x) - 1e10, 1e18 + x, 1.0 - (x * 1e-6).cos(), (x - 1.0).powi(3)]
    }
    for step in 0..300 {
        let x = f64::from(step) / 50.0;
        check_derivatives!(noisy, x).unwrap();
    }
    assert_says(&check_derivatives!(|x: f64| 1e18 + x, 1.0).unwrap(), &["too coarse"]);
}

#[test]
fn the_edge_of_a_domain_is_taken_from_one_side() {
    #[differentiable]
    fn guarded(x: f64) -> f64 {
        assert!(x <= 1.0);
        x * x
    }
    check_derivatives!(guarded, 1.0).unwrap();
    check_derivatives!(|x: f64| guarded(skewed(x)), 1.0).unwrap_err();
    check_derivatives!(|x: f64| x.powf(2.5) + x, 0.0).unwrap();
    check_derivatives!(|x: f64| x.powf(1.5), 0.0).unwrap();
    check_derivatives!(|x: f64| (x < 1.0).then_some(x * x), 1.0 - 1e-15).unwrap();
}

#[test]
fn a_bisection_is_not_flat() {
    #[differentiable]
    fn root(square: f64) -> f64 {
        let (mut low, mut high) = (0.0, 4.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            if middle * middle < square { low = middle } else { high = middle }
        }
        low
    }
    assert_says(&check_derivatives!(root, 2.0).unwrap_err(), &["0.35355"]);
}

#[test]
fn what_is_not_finite_never_passes() {
    assert_says(&check_derivatives!(|x: f64| (x, x.sqrt()), -1.0).unwrap_err(), &["NaN", "result.1"]);
    assert_says(&check_derivatives!(|x: f64| x.sqrt(), 0.0).unwrap_err(), &["inf", "`sqrt`"]);
    assert_says(&check_derivatives!(|x: f64| x.sqrt() - x.sqrt(), 0.0).unwrap_err(), &["NaN"]);
    assert_says(&check_derivatives!(|x: f64| x.max(1.0), f64::NAN).unwrap_err(), &["NaN"]);
    check_derivatives!(|x: f64, limit: f64| x.min(limit), 1.0, f64::INFINITY).unwrap();
}

#[test]
fn a_large_jacobian_is_sampled_and_then_narrowed() {
    #[differentiable]
    fn products(x: &[f64], wrong: usize) -> Vec<f64> {
        (1..x.len()).map(|i| x[i - 1] * if i == wrong { skewed(x[i]) } else { x[i] }).collect()
    }
    let x: Vec<f64> = (0..5000).map(|i| 1.5 + f64::from(i).sin()).collect();
    assert_says(&check_derivatives!(products, &x, 0).unwrap(), &["random sums"]);
    assert_says(&check_derivatives!(products, &x, 3217).unwrap_err(), &["`result[3216]` by `x[3217]`"]);

    let mut runs = 0;
    check_derivatives!(
        |x: &[f64]| {
            runs += 1;
            x.iter().map(|v| v * v).sum::<f64>()
        },
        &x
    )
    .unwrap();
    assert!(runs < 300, "{runs} runs");
}

#[test]
fn the_report_reads_the_same_when_unwrapped() {
    let report = check_derivatives!(|a: f64, b: f64| 1.001 * a - 0.001 * stop_gradient(a) + 2.0 * skewed(b), 2.0, 3.0);
    let report = report.unwrap_err();
    assert_eq!(format!("{report:?}"), report.to_string());
    assert_says(&report, &["2 of 2", "`result` by `b` at 3.0", "forward mode        2.02", "reverse mode        2.02"]);
    assert_says(&report, &["finite differences  2.0 ±", "`stop_gradient` drops a derivative on purpose"]);
}
