//! Parameters that several threads share.

use std::sync::Barrier;
use std::thread;

use cotangent::{Grads, Param, Params, differentiable, gradient, params};

#[test]
fn threads_take_gradients_by_the_same_parameters() {
    fn shared<T: Send + Sync>() {}
    shared::<(Param<Vec<f64>>, Params, Grads)>();
    let (w, scratch, all_inside) = (Param::new(3.0), Param::new(0.0), Barrier::new(4));
    let set = params![w];
    let batch = |x: f64| {
        gradient!(
            || {
                scratch.set(x * *w.read());
                all_inside.wait();
                *scratch.read() * *w.read()
            },
            &set
        )
    };
    let each =
        thread::scope(|scope| [1.0, 2.0, 3.0, 4.0].map(|x| scope.spawn(move || batch(x))).map(|t| t.join().unwrap()));
    assert_eq!(each.map(|grads| grads[&w]), [6.0, 12.0, 18.0, 24.0]);
}

#[test]
fn a_call_keeps_its_values_while_another_thread_reads_and_assigns() {
    fn interfere(w: &Param<f64>) {
        thread::scope(|scope| drop(scope.spawn(|| w.set(*w.read() + 1.0))));
    }
    let w = Param::new(3.0);
    let grads = gradient!(
        || {
            let before = *w.read();
            interfere(&w);
            before * *w.read()
        },
        &params![w]
    );
    assert_eq!((grads[&w], *w.read()), (6.0, 4.0));
}

#[test]
fn no_change_is_lost() {
    let (a, b) = (Param::new(0.0), Param::new(0.0));
    let step = gradient!(|| *a.read() + *b.read(), &params![a, b]);
    thread::scope(|scope| {
        for set in [params![a, b], params![b, a]] {
            let step = &step;
            scope.spawn(move || (0..500).for_each(|_| set.move_by(step)));
        }
        (0..500).for_each(|_| *a.write() += 1.0);
    });
    assert_eq!((*a.read(), *b.read()), (1500.0, 1000.0));
}

#[differentiable]
fn read_elsewhere(w: &Param<f64>) -> f64 {
    match thread::scope(|scope| scope.spawn(|| *w.read()).join()) {
        Ok(value) => value,
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

#[test]
#[should_panic(expected = "on another thread")]
fn a_spawned_thread_cannot_read_a_listed_parameter() {
    let w = Param::new(3.0);
    gradient!(|| read_elsewhere(&w), &params![w]);
}

#[test]
fn a_spawned_thread_can_read_any_other() {
    let (w, other) = (Param::new(3.0), Param::new(2.0));
    assert_eq!(gradient!(|| *w.read() * read_elsewhere(&other), &params![w])[&w], 2.0);
}
