//! Nested calls under the other modes and beside the other features.

use cotangent::{Differentiable, check_derivatives, differentiable, gradient, jvp, sparse_jacobian};

#[derive(Clone, Debug, Differentiable)]
struct Net {
    rows: Vec<Vec<f64>>,
    bias: Option<f64>,
}

#[differentiable]
impl Net {
    fn loss(&self, x: &[f64]) -> f64 {
        let units = self.rows.iter().map(|row| row.iter().zip(x).map(|(w, x)| w * x).sum::<f64>().tanh());
        units.sum::<f64>().powi(2) + self.bias.unwrap_or(0.0).powi(3)
    }

    fn loss_after_a_step(&self, x: &[f64], rate: f64) -> f64 {
        let mut stepped = self.clone();
        stepped.move_by(&(gradient!(|net: &Net| net.loss(x), self) * -rate));
        stepped.loss(x)
    }
}

#[test]
fn a_step_of_gradient_descent_has_a_derivative() {
    let net = Net { rows: vec![vec![0.1, 0.2], vec![0.3, -0.4]], bias: Some(0.5) };
    check_derivatives!(|net: &Net, x: &[f64], rate: f64| net.loss_after_a_step(x, rate), &net, &[1.0, 2.0], 0.1)
        .unwrap();
}

#[test]
fn a_pattern_keeps_what_an_inner_derivative_makes_zero() {
    let at = [0.0; 4];
    let chain = sparse_jacobian!(
        |x: &[f64]| gradient!(|y: &[f64]| y.windows(2).map(|w| w[0] * w[0] * w[1]).sum::<f64>(), x),
        &at
    );
    let along = sparse_jacobian!(|x: &[f64]| [jvp!(|y: &[f64]| y[0] * y[1], &x[..2] => &x[2..]).1], &at);
    assert_eq!((chain.nnz(), along.nnz()), (9, 4));
}
