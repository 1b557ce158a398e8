//! Checkpoints whose callers are compiled.

use cotangent::{differentiable, gradient};

use crate::check;

#[differentiable(compiled)]
mod kernels {
    use cotangent::Differentiable;

    fn step(u: &[f64], rate: f64) -> Vec<f64> {
        (0..u.len()).map(|i| u[i] + 0.1 * (rate * u[(i + 1) % u.len()]).sin() - 0.05 * u[i] * u[i]).collect()
    }

    #[differentiable(checkpoint)]
    fn advance(mut u: Vec<f64>, rate: f64, steps: usize) -> Vec<f64> {
        for _ in 0..steps {
            u = step(&u, rate);
        }
        u
    }

    /// Without a step, the result is the argument itself.
    pub fn owned(x: &[f64]) -> f64 {
        let (mut u, mut total) = (x.to_vec(), 0.0);
        for steps in 0..4 {
            u = advance(u, x[0], steps);
            u[1] *= u[2];
            total += u[0] * u[1];
        }
        total
    }

    #[differentiable(checkpoint)]
    fn relax(u: &mut [f64], weights: &[f64], total: &mut f64) {
        for _ in 0..3 {
            for i in 1..u.len() {
                u[i] = (u[i] * weights[i] + u[i - 1]).sin();
            }
            *total += u[u.len() - 1];
        }
    }

    pub fn in_place(x: &[f64]) -> f64 {
        let (mut u, mut total) = (x.to_vec(), 1.0);
        for _ in 0..3 {
            total *= u[2];
            relax(&mut u, x, &mut total);
        }
        total + u.iter().map(|u| u * u).sum::<f64>()
    }

    #[derive(Differentiable)]
    struct State {
        rows: Vec<Vec<f64>>,
        spare: Option<Vec<f64>>,
        wide: [f64; 20],
        narrow: Vec<f32>,
    }

    impl State {
        #[differentiable(checkpoint)]
        fn grow(&mut self, rate: f64) {
            let row = step(&self.rows[self.rows.len() - 1], rate);
            self.rows[0].push(row[1] * self.wide[3]);
            self.wide[3] *= row[0];
            self.narrow.push(2.0 * self.narrow[0]);
            match self.spare.take() {
                Some(spare) => self.rows.push(step(&spare, row[2])),
                None => self.spare = Some(row),
            }
        }
    }

    pub fn growing(x: &[f64]) -> f64 {
        let mut state = State { rows: vec![x.to_vec()], spare: None, wide: [x[1]; 20], narrow: vec![0.25] };
        for _ in 0..5 {
            state.grow(x[0]);
        }
        let squares: f64 = state.rows.iter().flatten().map(|u| u * u).sum();
        squares * state.wide[3] * f64::from(state.narrow[5])
    }

    #[differentiable(checkpoint)]
    fn halves(u: &[f64], rate: f64, depth: usize) -> Vec<f64> {
        if depth == 0 { step(u, rate) } else { halves(&halves(u, rate, depth - 1), rate, depth - 1) }
    }

    pub fn recursive(x: &[f64]) -> f64 {
        halves(x, x[1], 3).iter().product()
    }

    #[differentiable(checkpoint)]
    fn long_sum(x: &[f64], shift: f64) -> f64 {
        (0..1500).map(|i| (x[i % x.len()] * shift + i as f64).sin() * x[0].cos()).sum::<f64>() / 100.0
    }

    /// Each sum is long enough to be reversed in batches, which the inner ones must not be when they run again.
    pub fn sums(x: &[f64]) -> f64 {
        let first = long_sum(x, x[1]);
        let many: f64 = (0..900).map(|i| advance(x.to_vec(), x[i % 3], 1)[i % 4]).sum();
        first * long_sum(x, first) * x[2] + many / 900.0
    }

    #[differentiable(checkpoint)]
    pub fn power(x: f64, exponent: usize) -> f64 {
        (0..exponent).fold(1.0, |product, _| product * x)
    }
}
use kernels::{growing, in_place, owned, recursive, sums};

#[test]
fn a_vector_that_is_handed_on() {
    check!(owned, 5);
}

#[test]
fn memory_that_is_lent() {
    check!(in_place, 5);
}

#[test]
fn buffers_that_a_method_makes_and_moves() {
    check!(growing, 4);
}

#[test]
fn checkpoints_inside_each_other() {
    check!(recursive, 4);
}

#[test]
fn sums_around_and_inside() {
    check!(sums, 4);
}

#[test]
fn a_checkpoint_at_the_top() {
    assert_eq!(gradient!(|x: f64| kernels::power(x, 5), 2.0), 80.0);
}

#[differentiable(checkpoint)]
fn damp(u: &[f64], factor: f64) -> Vec<f64> {
    u.iter().map(|u| (u * factor).tanh()).collect()
}

#[differentiable(compiled)]
fn from_another_unit(x: &[f64]) -> f64 {
    damp(&damp(x, x[0]), x[1]).iter().sum()
}

#[test]
fn a_checkpoint_in_another_unit() {
    check!(from_another_unit, 4);
}
