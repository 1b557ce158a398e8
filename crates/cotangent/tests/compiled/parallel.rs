//! Rayon's loops, on pools of several sizes.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use cotangent::__private::take_direct_run;
use cotangent::{
    Tier, check_derivatives, differentiable, explain, gradient, hvp, jacobian, sparse_hessian, value_and_gradient,
};
use rayon::prelude::*;

use crate::{assert_close, differences, point};

fn on_threads<T: Send>(count: usize, run: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(run)
}

/// Checks that a function of a slice runs its sweeps, and that they give its value and the gradient of differences.
macro_rules! check {
    ($point:expr, |$x:ident| $($call:tt)*) => {{
        let (point, function) = (&$point[..], |$x: &[f64]| $($call)*);
        let (value, gradient) = on_threads(1, || (function(point), differences(function, point)));
        for threads in [1, 2, 3] {
            on_threads(threads, || {
                let got = value_and_gradient!(|$x: &[f64]| $($call)*, point);
                assert!(take_direct_run());
                assert_close(&[got.0], &[value], 1e-12);
                assert_close(&got.1, &gradient, 1e-5);
            });
        }
    }};
}

#[differentiable(compiled)]
fn squared_error(w: &[f64], xs: &[f64]) -> f64 {
    xs.par_iter().map(|x| (w[0] * x + w[1]).powi(2)).sum()
}

#[test]
fn a_sum_of_any_length() {
    for length in [0, 1, 2, 17, 1000, 100_003] {
        let (xs, n) = (vec![2.0; length], length as f64);
        for threads in [1, 2, 5] {
            let got = on_threads(threads, || value_and_gradient!(|w: &[f64]| squared_error(w, &xs), &[1.0, 1.0]));
            assert_eq!(got, (9.0 * n, vec![12.0 * n, 6.0 * n]));
        }
    }
}

#[test]
fn the_data_may_be_active_too() {
    let xs = point(5000);
    let (_, got) = on_threads(3, || gradient!(squared_error, &[3.0, 1.0][..], &xs[..]));
    assert_close(&got, &xs.iter().map(|x| 6.0 * (3.0 * x + 1.0)).collect::<Vec<_>>(), 1e-14);
}

#[test]
fn scheduling_changes_no_bit() {
    let xs = point(20_000);
    let run = || value_and_gradient!(|w: &[f64]| squared_error(w, &xs), &[0.3, 0.7]);
    on_threads(4, || {
        let first = run();
        // A thread that waits for its pieces steals the other gradients.
        assert!((0..32).into_par_iter().all(|_| run() == first));
    });
}

#[test]
fn every_source_and_adapter() {
    #[differentiable(compiled)]
    fn sources(x: &[f64]) -> f64 {
        let (owned, scale) = (x.to_vec(), x[0].sin());
        let chunks: f64 =
            x.par_chunks(7).enumerate().map(|(at, chunk)| chunk.iter().product::<f64>() * at as f64).sum();
        let exact: f64 = owned.par_chunks_exact(4).map(|chunk| chunk[0] * chunk[3]).sum();
        let windows: f64 = x.par_windows(3).with_min_len(8).map(|near| near[0] * near[2] * scale).sum();
        let ranges: f64 = (-3i16..=40).into_par_iter().zip(5..x.len()).map(|(k, at)| k as f64 * x[at].cos()).sum();
        let zipped: f64 =
            owned.par_iter().cloned().zip(&x[9..]).zip(x.par_iter().copied()).map(|((a, b), c)| a * b / c).sum();
        let array: f64 = [x[1], x[2], x[3]].into_par_iter().map(f64::exp).sum();
        chunks
            + exact
            + windows
            + ranges
            + zipped
            + array
            + x.par_iter().sum::<f64>() * owned.into_par_iter().sum::<f64>()
    }
    check!(point(150), |x| sources(x));
}

#[test]
fn filters_reductions_and_other_totals() {
    #[differentiable(compiled)]
    fn totals(x: &[f64]) -> f64 {
        use rayon::prelude::*;
        let count: usize = x.par_iter().map(|&x| usize::from(x > 0.7)).sum();
        let kept: Vec<f64> = x.par_iter().filter(|&&x| x > 0.5).map(|x| x * x).collect();
        let (sum, squares) = x.par_iter().map(|&x| (x, x * x)).reduce(|| (0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        kept[3] * kept[kept.len() - 1] * count as f64 + squares / sum
    }
    check!(point(140), |x| totals(x));

    #[differentiable(compiled, fast_math)]
    fn narrow(x: &[f32], k: f32) -> f32 {
        x.par_iter().map(|x| k * x.exp()).sum()
    }
    let got = on_threads(2, || gradient!(narrow, &[0.0f32; 300][..], 2.0f32));
    assert_eq!(got, (vec![2.0; 300], 300.0));
}

#[differentiable(compiled)]
fn diffuse(start: &[f64], steps: usize) -> f64 {
    let mut u = start.to_vec();
    for _ in 0..steps {
        let n = u.len();
        u = (0..n).into_par_iter().map(|i| u[i] + 0.1 * (u[(i + 1) % n] - u[i]).sin()).collect();
        u[0] *= 1.001;
    }
    u.iter().enumerate().map(|(at, u)| u * u * at as f64).sum()
}

#[test]
fn loops_that_gave_way_are_run_again() {
    check!(point(9), |x| diffuse(x, 3));
    // More workers than may wait.
    check!(point(4), |x| diffuse(x, 1100));
}

#[test]
fn checkpoints_around_and_inside() {
    #[differentiable(compiled, checkpoint)]
    fn wave(mut y: f64) -> f64 {
        for _ in 0..9 {
            y = y.sin() + 0.3;
        }
        y
    }
    #[differentiable(compiled, checkpoint)]
    fn step(u: &[f64]) -> Vec<f64> {
        let mean = u.par_iter().sum::<f64>() / u.len() as f64;
        u.par_iter().map(|&u| u + wave(u * mean)).collect()
    }
    #[differentiable(compiled)]
    fn run(x: &[f64]) -> f64 {
        step(&step(&step(x))).iter().map(|u| u * u).sum()
    }
    check!(point(20), |x| run(x));
}

#[differentiable]
mod nested {
    use rayon::prelude::*;

    #[derive(cotangent::Differentiable)]
    pub struct Sample {
        pub features: Vec<f64>,
        pub weights: Option<Vec<f64>>,
        pub label: usize,
    }

    fn samples(x: &[f64]) -> Vec<Sample> {
        let sample = |(label, row): (usize, &[f64])| Sample {
            features: row.iter().map(|x| x.sin()).collect(),
            weights: if label % 3 == 0 { Some(row.to_vec()) } else { None },
            label,
        };
        x.par_chunks(4).enumerate().map(sample).collect()
    }

    pub fn buffers(x: &[f64]) -> f64 {
        let (samples, small, large) = (samples(x), [x[0], x[1]], [x[2]; 20]);
        let term = |sample: &Sample| {
            let weight = sample.weights.as_ref().map_or(1.0, |weights| weights[0]);
            weight * sample.features[0] * small[sample.label % 2] * large[sample.label] * samples[1].features[2]
        };
        let rows: Vec<Vec<f64>> = samples.par_iter().map(|sample| sample.features.clone()).collect();
        let grown = rows.into_par_iter().map(move |mut row| {
            row[0] *= large[1];
            row.push(row[0] * row[0]);
            row.iter().sum::<f64>()
        });
        samples.par_iter().map(term).sum::<f64>() * grown.sum::<f64>()
    }

    pub fn loops(x: &[f64]) -> f64 {
        x.par_iter().map(|a| x.par_iter().map(|b| (a * b).sin()).sum::<f64>().powi(2)).sum()
    }

    pub fn over_iterators(x: &[f64]) -> f64 {
        let rows: Vec<_> = x.par_chunks(3).map(|row| row.par_iter()).collect();
        rows.into_par_iter().map(|row| row.sum::<f64>().sin()).sum()
    }

    pub fn in_a_fused_sum(x: &[f64]) -> f64 {
        (0..400).map(|k| x.par_iter().map(|x| (x + k as f64).sin()).sum::<f64>().powi(2)).sum::<f64>().sqrt()
    }
}

#[test]
fn nested_buffers_go_in_and_come_out() {
    check!(point(30), |x| nested::buffers(x));
}

#[test]
fn a_parallel_loop_in_another_loop() {
    check!(point(7), |x| nested::loops(x));
    check!(point(11), |x| nested::over_iterators(x));
    check!(point(3), |x| nested::in_a_fused_sum(x));
}

#[test]
fn a_slice_without_derivative_gets_none() {
    #[differentiable(compiled)]
    fn weighted(x: &[f64], #[no_derivative] weights: &[f64]) -> f64 {
        x.par_iter().zip(weights).map(|(x, weight)| x * x * weight).sum()
    }
    #[differentiable(compiled)]
    fn by_itself(x: &[f64]) -> f64 {
        weighted(x, x)
    }
    on_threads(2, || {
        assert_eq!(gradient!(by_itself, &[1.0, 2.0, 3.0][..]), [2.0, 8.0, 18.0]);
        assert_eq!(hvp!(by_itself, &[1.0, 2.0, 3.0] => [1.0; 3]), [2.0, 4.0, 6.0]);
        assert_eq!(gradient!(|x: &[f64]| weighted(x, &[5.0, 7.0]), &[1.0, 2.0]), [10.0, 28.0]);
    });
}

#[test]
fn a_node_on_the_tape_is_reversed_for_each_row() {
    #[differentiable(compiled)]
    fn moments(x: &[f64]) -> [f64; 2] {
        [x.par_iter().map(|x| x * x).sum(), x.par_iter().map(|x| x * x * x).sum()]
    }
    let x = point(300);
    let matrix = on_threads(2, || jacobian!(|x: &[f64]| moments(x), &x[..]));
    for (at, x) in x.iter().enumerate() {
        assert_close(&[matrix[(0, at)], matrix[(1, at)]], &[2.0 * x, 3.0 * x * x], 1e-14);
    }
}

#[test]
fn passes_in_different_tiers_may_differ_in_their_last_bits() {
    let (w, xs) = ([0.3, 0.7], point(3001));
    on_threads(3, || {
        let matrix = sparse_hessian!(|w: &[f64]| squared_error(w, &xs), &w[..]);
        let [squares, sum] = [xs.iter().map(|x| 2.0 * x * x).sum(), xs.iter().map(|x| 2.0 * x).sum()];
        assert_close(matrix.values(), &[squares, sum, sum, 6002.0], 1e-12);
        check_derivatives!(|w: &[f64]| squared_error(w, &xs), &w[..]).unwrap();
    });
}

#[test]
fn a_thread_that_waits_on_the_tape_may_steal_other_gradients() {
    let xs = vec![2.0; 3000];
    let slopes = |k: f64| gradient!(|w: &[f64]| k * squared_error(w, &xs) + w[0], &[1.0, 1.0]);
    on_threads(4, || {
        (0..64).into_par_iter().map(f64::from).for_each(|k| assert_eq!(slopes(k), [36e3 * k + 1.0, 18e3 * k]))
    });
}

/// The threads that have come to a place. Each waits there for a second, and fails the test if none comes.
struct Meeting(Mutex<Option<HashSet<ThreadId>>>, Condvar);

impl Meeting {
    const fn new() -> Self {
        Self(Mutex::new(None), Condvar::new())
    }

    fn attend(&self) {
        let mut present = self.0.lock().unwrap();
        present.get_or_insert_default().insert(thread::current().id());
        self.1.notify_all();
        let is_alone = |present: &mut Option<HashSet<_>>| present.iter().flatten().count() < 2;
        assert!(!self.1.wait_timeout_while(present, Duration::from_secs(60), is_alone).unwrap().1.timed_out());
    }
}

static MEETINGS: [Meeting; 2] = [Meeting::new(), Meeting::new()];

fn square_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
    MEETINGS[0].attend();
    (x * x, move |d| {
        MEETINGS[1].attend();
        2.0 * x * d
    })
}

#[differentiable(pullback = square_pullback)]
fn square(x: f64) -> f64 {
    x * x
}

#[test]
fn both_sweeps_run_on_two_threads_at_once() {
    #[differentiable(compiled)]
    fn squares(x: &[f64]) -> f64 {
        x.par_iter().map(|&x| square(x)).sum()
    }
    assert_eq!(on_threads(2, || gradient!(squares, &[1.0, 2.0][..])), [2.0, 4.0]);
}

fn clip_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |d: f64| d.min(2.0))
}

#[differentiable(pullback = clip_pullback)]
fn clip(x: f64) -> f64 {
    x
}

#[test]
fn a_nonlinear_pullback_in_a_worker_gets_its_real_cotangent() {
    #[differentiable(compiled)]
    fn clipped(x: &[f64]) -> f64 {
        5.0 * (0..1000).map(|_| x.par_iter().map(|&x| clip(x)).sum::<f64>()).sum::<f64>()
    }
    assert_eq!(on_threads(2, || gradient!(clipped, &[1.0, 2.0][..])), [2000.0; 2]);
}

static CALLS: AtomicUsize = AtomicUsize::new(0);

fn noisy_pullback(x: f64) -> (f64, impl Fn(f64) -> f64) {
    let factor = CALLS.fetch_add(1, Ordering::Relaxed) as f64;
    (x * factor, move |d| d * factor)
}

#[differentiable(pullback = noisy_pullback)]
fn noisy(x: f64) -> f64 {
    x
}

#[test]
#[should_panic(expected = "gave other results when it was run again")]
fn a_rule_that_does_not_repeat_itself_is_caught() {
    #[differentiable(compiled)]
    fn many(x: &[f64]) -> f64 {
        (0..2000).map(|_| x.par_iter().map(|&x| noisy(x)).sum::<f64>()).sum()
    }
    on_threads(2, || gradient!(many, &[1.0, 2.0][..]));
}

#[test]
fn a_panic_in_a_worker_reaches_the_caller_and_spoils_nothing() {
    let xs = vec![2.0; 1000];
    on_threads(2, || {
        let panic = std::panic::catch_unwind(|| gradient!(|w: &[f64]| squared_error(w, &xs), &[1.0])).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("index out of bounds"));
        assert_eq!(gradient!(|w: &[f64]| squared_error(w, &xs), &[1.0, 1.0]), [12e3, 6e3]);
    });
}

/// The name is rayon's, and the meaning is not.
mod lookalike {
    pub trait EveryOther<T> {
        fn par_iter(&self) -> std::iter::StepBy<std::slice::Iter<'_, T>>;
    }

    impl<T> EveryOther<T> for [T] {
        fn par_iter(&self) -> std::iter::StepBy<std::slice::Iter<'_, T>> {
            self.iter().step_by(2)
        }
    }

    #[cotangent::differentiable]
    pub fn total(x: &[f64]) -> f64 {
        x.par_iter().sum()
    }

    #[cotangent::differentiable(compiled)]
    pub fn imported_inside(x: Vec<f64>) -> f64 {
        use rayon::prelude::*;
        x.into_par_iter().map(|x| x * x).sum()
    }
}

#[test]
fn only_rayons_own_methods_are_compiled() {
    let explanation = explain!(lookalike::total);
    assert!(explanation.to_string().contains("other than the compiler assumed"), "{explanation}");
    assert_eq!(gradient!(lookalike::total, &[1.0, 2.0, 3.0][..]), [1.0, 0.0, 1.0]);
    assert_eq!(gradient!(lookalike::imported_inside, vec![1.0, 2.0]), [2.0, 4.0]);
}

#[test]
fn what_is_not_known_is_left_to_the_twin() {
    #[differentiable]
    fn backwards(x: &[f64]) -> f64 {
        x.par_iter().rev().map(|x| x * x).sum()
    }
    assert_eq!(explain!(backwards).tier(), Tier::General);
}
