//! Outer loops in lanes. Each kernel runs for two groups and a few iterations more.

use cotangent::{differentiable, explain, gradient, hvp};

use crate::{assert_close, check, point};

#[differentiable(compiled)]
mod kernels {
    pub const SAMPLES: usize = 37;

    fn polynomial(coefficients: &[f64], t: f64) -> f64 {
        coefficients.iter().rev().fold(0.0, |sum, c| sum * t + c)
    }

    pub fn sum(x: &[f64]) -> f64 {
        (0..SAMPLES).map(|i| polynomial(x, i as f64 / 40.0).powi(2)).sum()
    }

    pub fn largest_and_count(x: &[f64]) -> f64 {
        let (mut top, mut count) = (0.0_f64, 0);
        for &t in x {
            let y = polynomial(&x[2..], 0.5 * t);
            top = top.max(y);
            count += usize::from(y > 1.0);
        }
        top * count as f64
    }

    pub fn map_in_place(x: &[f64]) -> f64 {
        let mut y = x.to_vec();
        for y in &mut y {
            *y = polynomial(x, 0.5 * *y);
        }
        y.windows(2).map(|pair| pair[0] * pair[1]).sum()
    }

    pub fn histogram(x: &[f64]) -> f64 {
        let mut bins = vec![1.0; 3 + x.len() / 100];
        for (i, &t) in x.iter().enumerate() {
            let y = polynomial(x, 0.5 * t);
            bins[i % 3] = 0.5 * bins[i % 3] + y;
        }
        bins[0] * bins[1] - bins[2]
    }

    pub fn own_buffer_and_gather(x: &[f64]) -> f64 {
        let (n, mut total) = (x.len(), 0.0);
        for i in 0..n {
            let row: Vec<f64> = (0..n).map(|j| x[(i * j) % n] - 0.1 * j as f64).collect();
            let mut square = row[i];
            for r in 0..n {
                square += 0.001 * (0..r + 1).map(|j| x[j] * row[j]).sum::<f64>().powi(2);
            }
            total += square;
        }
        total
    }

    /// The side that is not taken is NaN.
    pub fn masked(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for &t in x {
            let mut y = t - 0.7;
            for &c in x {
                y = if y > 0.0 && c < 1.1 { y.sqrt() * c - 0.5 } else { 0.3 * c - 0.5 * y * y };
            }
            total += y;
        }
        total
    }

    pub fn uneven_search(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for &t in x {
            let (mut y, mut halvings) = (polynomial(x, 0.6 * t) + polynomial(x, 0.3 * t) * polynomial(x, -0.2 * t), 0);
            while y > 0.37 {
                (y, halvings) = (y / 2.0, halvings + 1);
            }
            total += polynomial(x, y) * x[halvings];
        }
        total
    }

    pub fn narrow(x: &[f32]) -> f64 {
        x.iter().map(|&t| f64::from(x.iter().fold(0.0, |sum, c| sum * (0.5 * t) + c))).sum()
    }

    pub fn discarding(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for &t in &x[2..] {
            let product = x[..2].iter().chain(&x[..x.len() / 20]).fold(t, |product, c| product * c);
            let y = polynomial(&x[..x.len() / 10], product);
            total += if y.is_finite() { y } else { 0.0 };
        }
        total
    }
}

macro_rules! in_lanes {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert!(explain!(kernels::$name).to_string().contains("with_widest_vector_unit"));
            check!(kernels::$name, point(kernels::SAMPLES));
            check!(kernels::$name, point(15));
        }
    )*};
}
in_lanes!(sum largest_and_count map_in_place histogram own_buffer_and_gather masked uneven_search);

#[test]
fn single_precision() {
    let x = [1.0_f32; 32];
    assert!(explain!(kernels::narrow).to_string().contains("Lanes::<f32, M, 16>"));
    // Each term is Σ x[j]·(t/2)^(31-j), whose slope by t is 2 and by the last coefficient 1.
    let slope = gradient!(kernels::narrow, &x)[31];
    assert!((slope - 34.0).abs() < 1e-4, "{slope}");
}

#[test]
fn a_discarded_lane_does_not_poison_what_lanes_share() {
    let (mut x, mut without) = (point(34), point(34));
    assert!(explain!(kernels::discarding).to_string().contains("with_widest_vector_unit"));
    (x[20], without[20]) = (f64::INFINITY, 0.0);
    let (found, mut expected) = (gradient!(kernels::discarding, &x), crate::differences(kernels::discarding, &without));
    // At zero, the term is the first coefficient.
    (expected[0], expected[20]) = (expected[0] - 1.0, 0.0);
    assert_close(&found, &expected, 1e-6);
}

#[test]
fn lanes_of_duals() {
    let power_sum = |power: i32| (0..kernels::SAMPLES).map(|i| 2.0 * (i as f64 / 40.0).powi(power)).sum::<f64>();
    let product = hvp!(kernels::sum, &[0.3, -0.2, 0.5] => &[0.0, 1.0, 0.0]);
    assert_close(&product, &[1, 2, 3].map(power_sum), 1e-13);
}
