//! Sources, adaptors and consumers. A factor of 1.0 keeps a function that compiles on the tape.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Barrier, Mutex};

use cotangent::{Differentiable, differentiable, gradient, jvp, value_and_gradient};
use rayon::prelude::*;

use crate::{assert_close, in_each_pool, point, pool};

/// Holds both modes to the gradient whose entry at `$at` is `$slope`, at lengths around the number of pieces.
macro_rules! slopes {
    ($function:path, |$x:ident, $at:ident| $slope:expr) => {
        in_each_pool(|| {
            for length in [0, 1, 2, 7, 64, 65, 1000] {
                let $x = point(length);
                let expected: Vec<f64> = (0..length).map(|$at| $slope).collect();
                assert_close(&gradient!($function, &$x[..]), expected.clone());
                // More than one call needs the tape, even if the function is compiled.
                let (value, slopes) = value_and_gradient!(|x: &[f64]| 1.0 * $function(x), &$x[..]);
                assert_close(&slopes, expected.clone());
                let (_, moved) = jvp!($function, &$x[..] => &$x);
                let along = expected.iter().zip(&$x).map(|(slope, x)| slope * x).sum();
                assert_close(&[value, moved], [$function(&$x), along]);
            }
        })
    };
}

#[test]
fn a_sum_whose_terms_share_inputs() {
    #[differentiable]
    fn squared_error(w: &[f64], xs: &[f64]) -> f64 {
        xs.par_iter().map(|x| (w[0] * x + w[1]).powi(2)).sum()
    }
    let xs = vec![2.0; 100_000];
    in_each_pool(|| assert_eq!(gradient!(|w: &[f64]| 1.0 * squared_error(w, &xs), &[1.0, 1.0]), [12e5, 6e5]));
}

#[test]
fn zip_and_enumerate() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let squares = x.par_iter().map(|a| a * a);
        squares.zip(x.par_iter().rev()).zip(x).enumerate().map(|(at, ((a, _), c))| at as f64 * a * c).sum::<f64>()
    }
    slopes!(function, |x, at| 3.0 * at as f64 * x[at] * x[at]);
}

#[test]
fn chunks_and_ranges() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let n = x.len();
        let chunked: f64 = x.par_chunks(3).map(|chunk| chunk.iter().map(|a| a.sin()).sum::<f64>()).sum();
        let indexed: f64 = (0..n).into_par_iter().map(|at| x[at].exp()).sum();
        let inclusive: f64 = (1..=n as u64).into_par_iter().map(|at| x[at as usize - 1] * 2.0).sum();
        let untyped: f64 = (1..=4).into_par_iter().map(|k| k as f64 * chunked).sum();
        indexed + inclusive + untyped
    }
    slopes!(function, |x, at| x[at].exp() + 2.0 + 10.0 * x[at].cos());
}

#[test]
fn collected_numbers_feed_later_loops() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let sines: Vec<f64> = x.par_iter().copied().map(f64::sin).collect();
        let (squares, cubes): (Vec<f64>, Vec<f64>) = sines.into_par_iter().map(|s| (s * s, s * s * s)).unzip();
        squares.iter().sum::<f64>() + cubes.par_iter().cloned().with_min_len(5).sum::<f64>()
    }
    slopes!(function, |x, at| (2.0 * x[at].sin() + 3.0 * x[at].sin().powi(2)) * x[at].cos());
}

#[test]
fn filter_fold_and_reduce() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let large = x.par_iter().filter(|a| **a > 0.5).map(|a| a * a).reduce(|| 0.0, |a, b| a + b);
        let folded: f64 = x.par_iter().fold(|| 0.0, |sum, a| sum + a.ln()).sum();
        let twice: f64 = x.par_iter().flat_map_iter(|&a| [a, 2.0 * a]).sum();
        let kept: Vec<f64> = x.par_iter().filter_map(|&a| (a < 0.5).then(|| a.exp())).collect();
        large + folded + twice + kept.iter().sum::<f64>()
    }
    slopes!(function, |x, at| 1.0 / x[at] + 3.0 + if x[at] > 0.5 { 2.0 * x[at] } else { x[at].exp() });
}

#[test]
fn steps_in_place() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mut state = x.to_vec();
        for _ in 0..5 {
            state.par_iter_mut().zip(x.par_iter()).for_each(|(s, a)| *s *= a);
        }
        state.par_chunks_mut(4).for_each(|chunk| chunk.iter_mut().for_each(|s| *s *= 2.0));
        state.iter().sum()
    }
    slopes!(function, |x, at| 12.0 * x[at].powi(5));
}

#[test]
fn loops_in_loops() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        x.par_chunks(100).map(|row| row.par_iter().map(|a| a * a).sum::<f64>().powi(2)).sum()
    }
    slopes!(function, |x, at| 4.0 * x[at] * x.chunks(100).nth(at / 100).unwrap().iter().map(|a| a * a).sum::<f64>());
}

#[test]
fn an_iterator_that_generic_code_splits_and_a_map() {
    #[differentiable]
    fn weighted(terms: impl IndexedParallelIterator<Item = f64>) -> f64 {
        terms.enumerate().map(|(at, term)| at as f64 * term).sum()
    }
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let map: BTreeMap<usize, f64> = x.iter().copied().enumerate().collect();
        weighted(x.par_iter().map(|a| a * a)) + map.par_iter().map(|(_, a)| a.sin()).sum::<f64>()
    }
    slopes!(function, |x, at| 2.0 * at as f64 * x[at] + x[at].cos());
}

#[test]
fn structs_and_single_precision() {
    #[derive(Differentiable, Clone)]
    struct Body {
        mass: f32,
        speed: f32,
    }
    let bodies = vec![Body { mass: 2.0, speed: 3.0 }; 100];
    let slopes = gradient!(|all: &[Body]| all.par_iter().map(|b| b.mass * b.speed * b.speed).sum::<f32>(), &bodies[..]);
    assert!(slopes.len() == 100 && slopes.iter().all(|slope| (slope.mass, slope.speed) == (9.0, 12.0)));
}

#[test]
fn a_closure_shares_its_captures() {
    let (xs, scales, shift) = (vec![2.0; 500], vec![3.0; 500], 1.0);
    let slope = gradient!(|w: f64| xs.par_iter().enumerate().map(|(i, x)| w * x * scales[i] + shift).sum::<f64>(), 1.0);
    assert_eq!(slope, 3000.0);
}

#[test]
fn no_bit_on_the_tape_depends_on_the_threads() {
    #[differentiable]
    fn function(x: &[f64]) -> f64 {
        let mixed: Vec<f64> = x.par_iter().map(|a| (a * x[0] + x[1]).sin()).collect();
        (0..x.len()).into_par_iter().map(|at| mixed[at] * mixed[at * 7 % 11] / x[2]).sum()
    }
    let (x, seen) = (point(50_000), Mutex::new(HashSet::new()));
    for _ in 0..2 {
        in_each_pool(|| {
            let (value, slopes) = value_and_gradient!(|x: &[f64]| 1.0 * function(x), &x[..]);
            seen.lock().unwrap().insert(slopes.iter().chain([&value]).map(|a| a.to_bits()).collect::<Vec<_>>());
        });
    }
    assert_eq!(seen.into_inner().unwrap().len(), 1);
}

/// Neither sweep ends unless two iterations are in it at once.
#[test]
fn both_sweeps_run_in_parallel() {
    static BOTH: Barrier = Barrier::new(2);
    fn meeting_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (meeting(x), |cotangent| meeting(cotangent))
    }
    #[differentiable(pullback = meeting_pullback)]
    fn meeting(x: f64) -> f64 {
        BOTH.wait();
        2.0 * x
    }
    let slopes = pool(2).install(|| gradient!(|x: &[f64]| x.par_iter().map(|&a| meeting(a)).sum::<f64>(), &[1.0, 2.0]));
    assert_eq!(slopes, [2.0, 2.0]);
}

#[test]
fn a_bridge_takes_its_items_in_batches() {
    #[differentiable]
    fn function(x: f64) -> f64 {
        let found = (1..).par_bridge().map(|k: u32| x * f64::from(k)).find_first(|a| *a > 99_999.0);
        found.unwrap() + std::iter::repeat_n(x, 40_000).par_bridge().map(|a| a * a).sum::<f64>()
    }
    assert_eq!(gradient!(function, 2.0), 50_000.0 + 160_000.0);
}

#[differentiable]
mod model {
    use rayon::prelude::*;

    const WEIGHTS: [f64; 2] = [1.0, 2.0];

    pub trait Term: Sync {
        fn at(&self, x: f64) -> f64;
    }

    #[derive(cotangent::Differentiable)]
    pub struct Line {
        pub slope: f64,
        #[no_derivative]
        pub points: Vec<f64>,
    }

    impl Term for Line {
        fn at(&self, x: f64) -> f64 {
            self.slope * x
        }
    }

    fn checked(x: f64) -> Result<f64, String> {
        if x.is_finite() { Ok(x) } else { Err("not finite".into()) }
    }

    impl Line {
        pub fn everything(&self, #[no_derivative] data: &[f64]) -> f64 {
            let term: &dyn Term = self;
            let largest = self.points.par_iter().map(|x| term.at(x + 1.0)).reduce(|| f64::NEG_INFINITY, f64::max);
            let least = data.par_iter().map(|x| self.slope * x).min_by(|a, b| a.total_cmp(b)).unwrap();
            let product: f64 = (0..2usize).into_par_iter().map(|at| WEIGHTS[at] * self.slope).product();
            let all = data.par_iter().map(|x| self.slope * x).map(checked).collect::<Result<Vec<f64>, _>>();
            let mut all = all.unwrap();
            all.par_extend(data.par_windows(2).map(|pair| self.slope * (pair[1] - pair[0])));
            let mut scaled = Vec::new();
            (&all, &all).into_par_iter().map_init(|| 0.5, |half, (a, b)| *half * (a + b)).collect_into_vec(&mut scaled);
            largest + least + product + scaled.par_iter().sum::<f64>()
        }
    }
}

#[test]
fn methods_constants_and_other_consumers() {
    let (line, data) = (model::Line { slope: 3.0, points: vec![1.0, 5.0, 2.0] }, [2.0, 4.0, 8.0]);
    in_each_pool(|| {
        let slopes = gradient!(|line: &model::Line| line.everything(&data), &line);
        assert_eq!(slopes.slope, 6.0 + 2.0 + 12.0 + 14.0 + 6.0);
    });
}
