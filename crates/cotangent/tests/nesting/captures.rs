use cotangent::{Differentiable, derivative, differentiable, gradient};

#[derive(Clone, Differentiable)]
struct Well {
    stiffness: Vec<f64>,
    #[no_derivative]
    centre: f64,
}

#[differentiable]
impl Well {
    fn energy(&self, q: &[f64]) -> f64 {
        self.stiffness.iter().zip(q).map(|(k, q)| 0.5 * k * (q - self.centre).powi(2)).sum()
    }

    fn force(&self, q: &[f64]) -> Vec<f64> {
        gradient!(|q: &[f64]| -self.energy(q), q)
    }

    fn softness(&self, q: &[f64]) -> f64 {
        gradient!(|well: &Self| well.energy(q), self).stiffness[1]
    }
}

#[test]
fn a_method_differentiates_through_itself() {
    let well = Well { stiffness: vec![2.0, 3.0], centre: 1.0 };
    let (by_well, by_q) = gradient!(|well: &Well, q: &[f64]| well.force(q)[1], &well, &[4.0, 6.0]);
    assert_eq!((by_well.stiffness, by_q), (vec![0.0, -5.0], vec![0.0, -3.0]));
    assert_eq!(gradient!(|q: &[f64]| well.softness(q), &[4.0, 6.0]), [0.0, 5.0]);
}

#[test]
fn captures_of_every_kind() {
    #[differentiable]
    fn slope(w: &[f64], #[no_derivative] data: &[f64], scale: &f64) -> f64 {
        let (power, name, squares) = (2, "abc", w.iter().map(|w| w * w).collect::<Vec<_>>());
        let (mut calls, mut log) = (0, Vec::<usize>::new());
        let slope = derivative!(
            |t: f64| {
                calls += 1;
                log.push(name.len());
                let linear: f64 = w.iter().zip(data).map(|(w, d)| w * d * t).sum();
                linear + squares[1] * t.powi(power) * *scale
            },
            w[0]
        );
        slope * f64::from(calls) * log[0] as f64
    }
    // The slope is 3·(5·w0 + 7·w1 + 2·w1²·w0·scale).
    let (by_w, _, by_scale) = gradient!(slope, &[2.0, 3.0], &[5.0, 7.0], &0.5);
    assert_eq!((by_w, by_scale), (vec![42.0, 57.0], 108.0));
}

#[test]
fn a_variable_that_the_closure_moves_is_read_afresh() {
    #[differentiable]
    fn swapped(mut a: f64, mut b: f64) -> f64 {
        derivative!(
            |t: f64| {
                let before = a.powi(2) * t;
                std::mem::swap(&mut a, &mut b);
                before + a.powi(3) * t
            },
            1.0
        )
    }
    assert_eq!(gradient!(swapped, 2.0, 3.0), (4.0, 27.0));
}

#[test]
fn plain_captures_reach_the_innermost_closure() {
    let data = vec![2.0, 3.0];
    let curvature = gradient!(|x: f64| gradient!(|y: f64| data.iter().map(|d| d * y * y).sum::<f64>(), x), 1.0);
    assert_eq!(curvature, 10.0);
}

#[test]
fn floats_in_errors_keep_their_outer_derivatives() {
    #[differentiable]
    fn captured(x: f64) -> f64 {
        let attempt: Result<f64, Result<f64, f64>> = Err(Err(x * x));
        derivative!(|y: f64| y * attempt.unwrap_err().unwrap_err(), 1.0)
    }
    #[differentiable]
    fn passed(x: f64) -> f64 {
        let attempt: Result<f64, f64> = Err(x * x);
        gradient!(|(attempt, y): (Result<f64, f64>, f64)| attempt.unwrap_err() * y * y, (attempt, x)).1
    }
    assert_eq!((gradient!(captured, 3.0), derivative!(captured, 3.0)), (6.0, 6.0));
    assert_eq!((gradient!(passed, 3.0), derivative!(passed, 3.0)), (54.0, 54.0));
}
