//! Checkpoints in code that the compiled tier declines.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cotangent::{Differentiable, Param, Params, derivative, differentiable, gradient, hessian, no_derivative};
use rayon::prelude::*;

use crate::{assert_close, check};

#[derive(Clone)]
struct Generator(u32);

impl Generator {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0 >> 24
    }
}

#[differentiable(checkpoint)]
fn wander(u: &mut [f64], (pull, push): (f64, f64), noise: &mut Generator, #[no_derivative] table: &[f64], _: &str) {
    for u in u {
        *u = (*u * pull).sin() + push * table[noise.next() as usize % table.len()];
    }
}

#[differentiable]
fn random_walk(x: &[f64]) -> f64 {
    let (mut u, mut noise) = (x.to_vec(), Generator(7));
    for _ in 0..4 {
        wander(&mut u, (x[0], x[1]), &mut noise, &[0.1, -0.2, 0.4], "walk");
    }
    u.iter().product::<f64>() * f64::from(noise.next())
}

#[test]
fn a_generator_among_the_arguments_repeats_itself() {
    check!(random_walk, 3);
}

#[derive(Differentiable)]
struct Layer {
    weights: BTreeMap<u32, f64>,
    shared: Rc<f64>,
}

#[differentiable]
trait Forward {
    fn forward(&self, x: Vec<f64>) -> Vec<f64>;
}

#[differentiable]
impl Forward for Layer {
    #[differentiable(checkpoint)]
    fn forward(&self, x: Vec<f64>) -> Vec<f64> {
        x.iter().zip(self.weights.values()).map(|(x, w)| (x * w + *self.shared).tanh()).collect()
    }
}

#[differentiable]
impl Layer {
    /// It has the name of the trait's method, which must not call it.
    fn forward(&self, _: Vec<f64>) -> Vec<f64> {
        Vec::new()
    }

    #[differentiable(checkpoint)]
    fn decay<const TIMES: i32>(&mut self, rate: f64) -> Result<f64, std::fmt::Error> {
        self.weights.values_mut().for_each(|weight| *weight *= rate.powi(TIMES));
        if rate > 0.0 { Ok(self.weights[&0]) } else { Err(std::fmt::Error) }
    }
}

#[differentiable]
fn network(x: &[f64]) -> f64 {
    let mut layer = Layer { weights: BTreeMap::from([(0, x[0]), (1, x[1])]), shared: Rc::new(x[2]) };
    let first = layer.decay::<2>(x[2]).unwrap();
    let hidden = Forward::forward(&layer, x.to_vec());
    first * Forward::forward(&layer, hidden).iter().sum::<f64>() + layer.forward(Vec::new()).len() as f64
}

#[test]
fn methods_of_types_and_of_traits() {
    check!(network, 3);
}

thread_local!(static RUNS: Cell<usize> = const { Cell::new(0) });

#[no_derivative]
fn count_run() -> usize {
    RUNS.replace(RUNS.get() + 1)
}

#[differentiable(checkpoint)]
fn cube(x: f64) -> f64 {
    count_run();
    x * x * x
}

#[differentiable(checkpoint)]
fn ninth_power(x: f64) -> f64 {
    cube(cube(x))
}

#[test]
fn each_checkpoint_around_a_body_runs_it_once_more() {
    assert_eq!((gradient!(cube, 2.0), RUNS.take()), (12.0, 2));
    assert_eq!((gradient!(ninth_power, 2.0), RUNS.take()), (2304.0, 6));
    assert_eq!((derivative!(ninth_power, 2.0), RUNS.take()), (2304.0, 2));
}

#[test]
fn every_order_and_every_mix_of_modes() {
    assert_eq!(gradient!(|x: f64| gradient!(ninth_power, x), 2.0), 9216.0);
    assert_eq!(derivative!(|x: f64| gradient!(ninth_power, x), 2.0), 9216.0);
    assert_eq!(gradient!(|x: f64| derivative!(ninth_power, x), 2.0), 9216.0);
    assert_eq!(gradient!(|x: f64| gradient!(|y: f64| gradient!(ninth_power, y), x), 2.0), 32256.0);
    assert_eq!(hessian!(|x: &[f64]| cube(x[0]) * x[1], &[2.0, 3.0])[(0, 1)], 12.0);
}

#[differentiable(checkpoint)]
fn parallel_squares(x: &[f64], scale: f64) -> f64 {
    x.par_iter().map(|x| cube(x * scale)).sum()
}

#[test]
fn a_parallel_loop_inside_and_around() {
    let x = vec![1.0; 300];
    let slope = gradient!(|s: f64| (0..4).into_par_iter().map(|_| parallel_squares(&x, s)).sum::<f64>(), 2.0);
    assert_eq!(slope, 4.0 * 300.0 * 12.0);
}

#[derive(Differentiable)]
struct Model {
    gain: Param<f64>,
    unused: Param<f64>,
}

#[differentiable]
impl Model {
    #[differentiable(checkpoint)]
    fn amplify(&self, x: f64) -> f64 {
        x * *self.gain.read()
    }

    #[differentiable(checkpoint)]
    fn twice(&self, x: f64) -> f64 {
        self.amplify(self.amplify(x))
    }
}

#[test]
fn the_parameters_that_it_reads_are_inputs() {
    let model = Model { gain: Param::new(3.0), unused: Param::new(1.0) };
    let params = Params::from_iter([&model.gain, &model.unused]);
    let grads = gradient!(|| model.twice(5.0) * *model.gain.read(), &params);
    assert_close(&[grads[&model.gain]], &[135.0]);
}

#[differentiable(checkpoint)]
fn drifting(x: f64) -> f64 {
    x * count_run() as f64
}

#[test]
#[should_panic(expected = "the checkpoint `drifting` gave another result when it ran again")]
fn a_body_that_does_not_repeat_itself_is_refused() {
    gradient!(drifting, 2.0);
}

#[differentiable(checkpoint)]
fn tally(total: &Cell<f64>, x: f64) -> f64 {
    total.set(total.get() + x);
    x
}

#[test]
#[should_panic(expected = "writes to a cell in `total`")]
fn a_write_that_the_caller_would_not_see_is_refused() {
    gradient!(|x: f64| tally(&Cell::new(x), x), 2.0);
}

#[differentiable(checkpoint)]
fn gives_up(start: Result<f64, f64>) -> Result<f64, (usize, f64)> {
    Err((3, start.unwrap_or_else(|best| best * best)))
}

#[test]
fn floats_in_errors_keep_their_derivatives() {
    assert_eq!(gradient!(|x: f64| gives_up(Err(x)).unwrap_or_else(|(_, best)| x * best), 2.0), 12.0);
}
