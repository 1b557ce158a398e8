//! The ways to name a special function, each of which stays compiled.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, PI};

use cotangent::special::{self, ln_gamma, log_sum_exp, logistic as sigmoid};
use cotangent::{
    Tier, check_derivatives, derivative, differentiable, explain, gradient, hvp, sparse_hessian, stop_gradient,
    value_and_gradient,
};

use crate::assert_close;

#[test]
fn by_path_imported_renamed_and_as_a_value() {
    #[differentiable(compiled)]
    fn each(x: &[f64]) -> f64 {
        use cotangent::special::softplus as ramp;
        let mapped: f64 = x[5..].iter().copied().map(special::erfc).sum();
        cotangent::special::erf(x[0])
            + ::cotangent::special::erf::<f64>(x[1])
            + sigmoid(x[2])
            + ramp(x[3])
            + ln_gamma(x[4] + 1.0)
            + mapped
    }
    let slope = FRAC_2_SQRT_PI;
    let expected = [slope, slope, 0.25, 0.5, -0.577_215_664_901_532_9, -slope];
    assert_close(&gradient!(each, &[0.0; 6]), &expected);
    assert_close(cotangent::jacobian!(each, &[0.0; 6]).as_slice(), &expected);
    assert_close(&hvp!(each, &[0.0; 6] => [1.0; 6]), &[0.0, 0.0, 0.0, 0.25, PI * PI / 6.0, 0.0]);
}

#[differentiable(compiled)]
mod counts {
    use cotangent::special::*;

    const SHAPE: f64 = 3.0;

    #[derive(cotangent::Differentiable)]
    pub struct Model {
        pub size: f64,
        pub logit: f64,
    }

    fn ln_beta(a: f64, b: f64) -> f64 {
        ln_gamma(a) + ln_gamma(b) - ln_gamma(a + b)
    }

    impl Model {
        /// The negative binomial distribution, with terms that are constant.
        pub fn ln_likelihood(&self, counts: &[u32], offsets: &[f64]) -> f64 {
            let half = 0.5;
            let mut total = ln_beta(SHAPE, 1.0) + ln_gamma(SHAPE) - ln_gamma(3.0) + 0.0 * erf(half);
            for (&count, offset) in counts.iter().zip(offsets) {
                let count = count as f64;
                total += ln_gamma(count + self.size) - ln_gamma(self.size) - ln_gamma(count + 1.0);
                total -= count * softplus(-self.logit) + self.size * softplus(self.logit) + erf(*offset);
            }
            total + log_sum_exp(offsets) - (offsets.len() as f64).ln()
        }
    }

    pub fn objective(model: &Model, counts: &[u32], offsets: &[f64]) -> f64 {
        model.ln_likelihood(counts, offsets)
    }
}

#[test]
fn a_likelihood_in_a_module() {
    let (model, counts, offsets) = (counts::Model { size: 4.0, logit: 0.0 }, [2; 40], [0.0; 40]);
    let (value, g) = value_and_gradient!(|model| counts::objective(model, &counts, &offsets), &model);
    assert_eq!(value, counts::objective(&model, &counts, &offsets));
    let expected = [40.0 * (10.0_f64 / 64.0).ln() - 3.0_f64.ln(), 40.0 * (0.25 + 0.2 - LN_2), -40.0];
    assert_close(&[value, g.size, g.logit], &expected);
    check_derivatives!(|model: &counts::Model| model.ln_likelihood(&counts, &offsets), &model).unwrap();
}

#[test]
fn constants_and_captures_in_a_closure() {
    let (shift, data, rows) = (0.0_f64, vec![0.0, 0.0], vec![vec![0.0_f64; 2]; 3]);
    let slope = gradient!(
        |x: f64| {
            let of_data: f64 = data.iter().map(|&d| sigmoid(d)).sum::<f64>() + sigmoid(data[0]);
            let of_rows: f64 = rows.iter().map(|row| log_sum_exp(row)).sum();
            let mapped: f64 = data.iter().copied().map(sigmoid).sum();
            let mixed = log_sum_exp(&[x, shift, 0.0, data[1]]);
            x * (sigmoid(shift) + sigmoid(0.0) + sigmoid(stop_gradient(x)) + log_sum_exp(&data))
                + x * (of_data + of_rows + mapped)
                + mixed
        },
        0.0
    );
    assert_close(&[slope], &[4.25 + 4.0 * LN_2]);
}

#[test]
fn a_mixture_in_f32() {
    #[differentiable(compiled)]
    fn mixture(logits: &[f32], scale: f32) -> f32 {
        let scaled: Vec<f32> = logits.iter().map(|logit| logit * scale).collect();
        scaled.chunks(2).map(log_sum_exp).sum::<f32>() + log_sum_exp(&scaled) + scale * sigmoid(0.0)
    }
    assert_eq!(gradient!(mixture, &[0.0; 4], 2.0), (vec![1.5; 4], 0.5));
    assert_eq!(derivative!(|x: f32| mixture(&[x, 0.0], 2.0), 0.0), 2.0);
}

#[test]
fn under_fast_math_and_in_a_rule() {
    #[differentiable(derivative = special::logistic(x))]
    fn ramp(x: f64) -> f64 {
        x.exp().ln_1p()
    }
    #[differentiable(compiled, fast_math)]
    fn total(x: &[f64]) -> f64 {
        x.iter().map(|&x| sigmoid(x)).sum::<f64>() + log_sum_exp(x) + ramp(x[0])
    }
    let mut expected = [0.25 + 1.0 / 37.0; 37];
    expected[0] += 0.5;
    assert_close(&gradient!(total, &[0.0; 37]), &expected);
}

#[test]
fn a_sparse_hessian_sees_the_curvature() {
    let curvature = sparse_hessian!(|x: &[f64]| special::softplus(x[0]) + x[1], &[0.0, 0.0]);
    assert_eq!(curvature.entries().collect::<Vec<_>>(), [(0, 0, 0.25)]);
}

#[test]
fn in_code_that_stays_on_the_tape() {
    #[differentiable]
    fn squashed<F: special::Float>(x: F) -> F {
        sigmoid(x)
    }
    #[differentiable]
    fn network(x: f64, counts: &[u32]) -> f64 {
        let layers: [Box<dyn Fn(f64) -> f64>; 2] = [Box::new(special::softplus), Box::new(|x| special::erf(x))];
        let (pointer, centred): (fn(f64) -> f64, _) = (sigmoid, |x| sigmoid(x) - 0.5);
        let (two, mut terms) = (2.0, Vec::new());
        terms.extend(layers.iter().map(|layer| layer(x)));
        let factorials: f64 = counts.iter().map(|&count| ln_gamma(f64::from(count) + 1.0)).sum();
        terms.iter().sum::<f64>() + pointer(x) + centred(x) + squashed(x) + x * (factorials + ln_gamma(two))
    }
    let expected = 1.25 + FRAC_2_SQRT_PI + 12.0_f64.ln();
    assert_close(&[gradient!(|x| network(x, &[2, 3]), 0.0), derivative!(|x| network(x, &[2, 3]), 0.0)], &[expected; 2]);
}

#[test]
fn in_a_parallel_sum_and_a_checkpoint() {
    use rayon::prelude::*;

    #[differentiable(compiled, checkpoint)]
    fn ramp(x: f64) -> f64 {
        special::softplus(x)
    }
    #[differentiable(compiled)]
    fn total(x: &[f64]) -> f64 {
        x.par_chunks(2).map(|pair| log_sum_exp(pair) + sigmoid(pair[0])).sum::<f64>() + ramp(x[1]) + ramp(x[0])
    }
    assert_close(&gradient!(total, &[0.0; 4]), &[1.25, 1.0, 0.75, 0.5]);
}

#[test]
fn the_checker_names_a_pole() {
    let report = check_derivatives!(|x: f64| ln_gamma(x), 0.0).unwrap_err();
    assert_eq!(report.hazards()[0].kind, cotangent::HazardKind::Infinity);
}

mod hidden {
    use cotangent::special::*;

    use super::*;

    fn erf(_: f64) -> f64 {
        7.0
    }

    #[differentiable]
    fn scaled(x: f64) -> f64 {
        x * erf(1.0) + logistic(x)
    }

    #[test]
    fn a_function_of_the_same_name_is_not_taken_for_ours() {
        assert_eq!((gradient!(scaled, 0.0), explain!(scaled).tier()), (7.25, Tier::General));
    }
}
