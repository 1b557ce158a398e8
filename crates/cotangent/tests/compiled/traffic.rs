//! Loops and buffers that the compiler rearranges, and near misses that it must not.

use cotangent::{differentiable, explain, gradient, hvp};

use crate::{assert_close, check, point};

#[differentiable(compiled)]
mod kernels {
    fn digest(y: &[f64]) -> f64 {
        y.iter().fold(0.0, |sum, y| 0.9 * sum + y * y)
    }

    pub fn fused(x: &[f64]) -> f64 {
        let squares: Vec<f64> = x.iter().map(|x| x * x).collect();
        let mut y = vec![1.0; x.len()];
        for i in 0..x.len() {
            y[i] += squares[i] * x[i];
        }
        // This loop reads ahead of the last, and the next overwrites what it reads.
        let z: Vec<f64> = (0..x.len()).map(|i| y[i] * y[x.len() - 1 - i]).collect();
        for i in 0..x.len() {
            y[i] = z[i] * 0.1;
        }
        digest(&y)
    }

    pub fn split(x: &[f64]) -> f64 {
        let (mut y, mut running) = (vec![0.0; x.len()], 1.0);
        for i in 0..x.len() {
            y[i] = ((x[i] * 0.3 + x[0]) * x[i] - 1.0) * x[i];
            running = running * x[i] + 0.1;
        }
        digest(&y) * running
    }

    pub fn copies(x: &[f64]) -> f64 {
        let read = x.to_vec();
        let dead: Vec<f64> = read.iter().map(|x| x.sin()).collect();
        let mut moved = dead.clone();
        let kept = moved.clone();
        for i in 1..x.len() {
            moved[i] *= moved[i - 1] + kept[i - 1];
        }
        digest(&moved) + read[0]
    }

    pub fn scratch(x: &[f64]) -> f64 {
        let (mut gaps, mut total) = (vec![0.0; x.len()], 0.0);
        for sample in 0..37 {
            for j in 0..x.len() {
                gaps[j] = x[j] - sample as f64 / 40.0;
            }
            total += digest(&gaps);
        }
        total
    }

    pub fn rotation(x: &[f64]) -> f64 {
        x.iter().fold(0.5, |y, x| y * x.cos() - x.sin() * y.sinh() / y.cosh() + 0.1 * x.exp_m1() / x.exp())
    }

    pub fn stencil(x: &[f64]) -> f64 {
        let (mut u, mut next) = (x.to_vec(), x.to_vec());
        for _ in 0..9 {
            for i in 1..x.len() - 2 {
                next[i] = 0.5 * u[i] + 0.3 * u[i - 1] * u[i + 2] + 0.1 * x[i + 1] * x[i];
            }
            std::mem::swap(&mut u, &mut next);
        }
        for i in 1..x.len() - 1 {
            u[i] = u[i - 1] * 0.5 + u[i + 1] * x[i];
        }
        digest(&u)
    }

    pub fn search(centres: &[f64]) -> f64 {
        let d = centres.len() / 4;
        let points: Vec<f64> = (0..37 * d).map(|at| 0.7 + 0.5 * (1.7 * at as f64).sin()).collect();
        let mut total = 0.0;
        for point in points.chunks_exact(d) {
            let (mut nearest, mut least) = (0, f64::INFINITY);
            for c in 0..centres.len() / d {
                let squares: f64 =
                    (0..d).map(|j| (centres[c * d + j] - point[j]) * (centres[c * d + j] - point[j])).sum();
                if squares < least {
                    (nearest, least) = (c, squares);
                }
            }
            total += (centres[nearest * d] - point[0]).powi(3);
        }
        total
    }
}

macro_rules! checks {
    ($($kernel:ident)*) => {$(
        #[test]
        fn $kernel() {
            for length in [4, 7, 8, 13, 22] {
                check!(kernels::$kernel, point(length));
            }
        }
    )*};
}
checks!(fused split copies scratch rotation stencil search);

#[test]
fn private_scratch_and_searches_run_in_lanes() {
    for explanation in [explain!(kernels::scratch), explain!(kernels::search)] {
        assert!(explanation.to_string().contains("load_lanes::<16>"), "{explanation}");
    }
}

#[test]
fn second_derivatives_match_differences_of_gradients() {
    macro_rules! check_product {
        ($($kernel:ident)*) => {$(
            let (x, step) = (point(13), 1e-6);
            let at = |by: f64| gradient!(kernels::$kernel, &x.iter().map(|x| x + by).collect::<Vec<_>>()[..]);
            let expected: Vec<f64> = at(step).iter().zip(at(-step)).map(|(a, b)| (a - b) / (2.0 * step)).collect();
            assert_close(&hvp!(kernels::$kernel, &x[..] => vec![1.0; 13]), &expected, 1e-6);
        )*};
    }
    check_product!(rotation stencil search);
}
