//! Derivatives through `set` and `write`.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use cotangent::{Differentiable, Param, derivative, differentiable, gradient, jvp, params, pullback};

#[test]
fn a_listed_global_is_assigned() {
    static GAIN: LazyLock<Param<f64>> = LazyLock::new(|| Param::new(3.0));
    #[differentiable]
    fn square_gain() -> f64 {
        let squared = GAIN.read().powi(2);
        GAIN.set(squared);
        2.0 * *GAIN.read()
    }
    let grads = gradient!(square_gain, &params![GAIN]);
    assert_eq!((grads[&*GAIN], *GAIN.read()), (12.0, 9.0));
}

#[test]
fn an_unlisted_parameter_carries_a_derivative() {
    let (w, scratch) = (Param::new(vec![1.0, 2.0]), Param::new(Vec::<f64>::new()));
    let grads = gradient!(
        || {
            scratch.set(w.read().iter().map(|w| w * w).collect());
            scratch.read().iter().sum::<f64>()
        },
        &params![w]
    );
    assert_eq!((&grads[&w], &*scratch.read()), (&vec![2.0, 4.0], &vec![1.0, 4.0]));
}

#[differentiable]
fn accumulate(state: &Param<f64>, x: f64) -> f64 {
    state.set(1.0);
    for _ in 0..3 {
        *state.write() *= x;
    }
    *state.read()
}

#[test]
fn calls_that_list_nothing_follow_assignments_and_leave_constants() {
    let state = Param::new(0.0);
    assert_eq!(gradient!(|x: f64| accumulate(&state, x), 2.0), 12.0);
    assert_eq!(gradient!(|x: f64| x * *state.read(), 2.0), 8.0);
    assert_eq!(jvp!(|x: f64| accumulate(&state, x), 2.0 => 1.0), (8.0, 12.0));
    assert_eq!(derivative!(|x: f64| x * *state.read(), 2.0), 8.0);
    assert_eq!(pullback!(|x: f64| accumulate(&state, x), 3.0).1(2.0), 54.0);
}

#[test]
fn a_reading_keeps_its_value_and_its_derivative() {
    let w = Param::new(3.0);
    let grads = gradient!(
        || {
            let before = w.read();
            w.set(5.0);
            *before * *before * *w.read()
        },
        &params![w]
    );
    assert_eq!((grads[&w], *w.read()), (30.0, 5.0));
}

#[test]
fn a_write_can_change_the_shape() {
    let w = Param::new(vec![2.0, 3.0]);
    let grads = gradient!(
        || {
            let mut values = w.write();
            values[0] *= w.read()[1];
            values.push(w.read()[0]);
            drop(values);
            w.read().iter().sum::<f64>()
        },
        &params![w]
    );
    assert_eq!((&grads[&w], &*w.read()), (&vec![4.0, 3.0], &vec![6.0, 3.0, 2.0]));
}

#[derive(Differentiable)]
struct Recurrent {
    states: Vec<Param<f32>>,
    #[no_derivative]
    last: Param<f32>,
    steps: Param<u32>,
    cell: Cell<f32>,
}

#[differentiable]
impl Recurrent {
    fn step(&self, x: f32) -> f32 {
        self.states.iter().for_each(|state| state.set(x));
        self.states.last().unwrap().set(x * x);
        self.last.set(3.0 * x);
        self.steps.set(*self.steps.read() + 1);
        self.cell.set(5.0 * x);
        *self.states[0].read() + *self.states[1].read() + *self.last.read() + self.cell.get()
    }
}

#[test]
fn set_finds_a_parameter_behind_any_receiver() {
    let states = vec![Param::default(), Param::default()];
    let net = Recurrent { states, last: Param::default(), steps: Param::new(0), cell: Cell::new(0.0) };
    assert_eq!((gradient!(|x: f32| net.step(x), 2.0), *net.steps.read()), (13.0, 1));
}

#[derive(Differentiable)]
struct Builder(f64);

#[differentiable]
impl Builder {
    fn set(&mut self, value: f64) -> &mut Self {
        self.0 += value;
        self
    }
}

#[test]
fn other_methods_named_set_are_left_alone() {
    #[differentiable]
    fn build(x: f64) -> f64 {
        let mut all = [Builder(0.0)];
        all[0].set(x).set(x);
        all[0].set(x * x);
        all[0].0 + Builder(1.0).set(x).0
    }
    assert_eq!(gradient!(build, 3.0), 9.0);
}

#[test]
fn a_panic_discards_a_write_and_leaves_the_parameter_usable() {
    let w = Param::new(vec![2.0_f64]);
    let set = params![w];
    let failing = || {
        gradient!(
            || {
                w.write()[0] *= 2.0;
                let mut values = w.write();
                values[0] = 100.0;
                values[1]
            },
            &set
        )
    };
    assert!(catch_unwind(AssertUnwindSafe(failing)).is_err());
    assert_eq!(*w.read(), [4.0]);
    w.write()[0] += 1.0;
    assert_eq!(gradient!(|| w.read()[0].powi(2), &set)[&w], [10.0]);
}

#[test]
#[should_panic(expected = "being changed already")]
fn a_second_change_on_one_thread_does_not_deadlock() {
    let w = Param::new(1.0);
    let _first = w.write();
    w.set(2.0);
}

#[test]
fn set_takes_constants_and_copies() {
    let (w, copy, data) = (Param::new(vec![1.0, 2.0]), Param::new(vec![0.0]), vec![3.0, 4.0]);
    let grads = gradient!(
        || {
            copy.set(w.read().clone());
            w.set(data.clone());
            copy.read().iter().zip(w.read().iter()).map(|(a, b)| a * b).sum::<f64>()
        },
        &params![w]
    );
    assert_eq!(grads[&w], data);
}

#[test]
fn a_float_in_an_error_is_no_input_but_keeps_what_it_is_assigned() {
    let (last, w) = (Param::new(Err::<f64, f64>(2.0)), Param::new(3.0));
    let grads = gradient!(
        || {
            let before = last.read().unwrap_err();
            last.set(Err(before * *w.read()));
            last.read().unwrap_err() * *w.read()
        },
        &params![last, w]
    );
    assert_eq!((grads[&last], grads[&w]), (None, 12.0));
}
