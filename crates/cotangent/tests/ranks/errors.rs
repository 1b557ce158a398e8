use std::collections::BTreeMap;

use cotangent::mpi::{self, broadcast, exchange, rank, sum};
use cotangent::{derivative, gradient, hessian, jacobian, pullback, sparse_jacobian};

use crate::tangents::LawTangent;
use crate::{assert_fails, cases, place};

cases![
    shapes_differ,
    a_tangent_does_not_fit,
    calls_differ,
    neighbours_do_not_match,
    a_rank_stops_early,
    objectives_differ,
    sweeps_differ,
    matrices_are_refused,
    another_thread_is_refused,
];

fn shapes_differ() {
    let lengths = ["same shape", "rank 0 sums 2 floats up to `[1]`", "rank 1 sums 3 floats up to `[2]`"];
    assert_fails(&lengths, || sum(vec![1.0; rank() + 2]));
    assert_fails(&lengths, || gradient!(|x: Vec<f64>| sum(x)[0], vec![1.0; rank() + 2]));
    assert_fails(&lengths, || mpi::sum_tangent(&vec![1.0; rank() + 2], &vec![]));
    assert_fails(&["same shape"], || broadcast(vec![1.0; rank()], 0));
    let is_first = usize::from(rank() == 0);
    assert_fails(&["same shape"], || sum((vec![1.0; 1 + is_first], vec![1.0; 2 - is_first])));
    assert_fails(&["same shape"], || sum(BTreeMap::from([(is_first, 1.0)])));
    assert_fails(&["same shape"], || sum(vec![[LawTangent::Linear(1.0), LawTangent::Cubic(1.0)][is_first].clone()]));
}

fn a_tangent_does_not_fit() {
    let words = ["has length 2, but its tangent has length 3"];
    assert_fails(&words, || mpi::sum_tangent(&vec![0.0; 2], &vec![1.0; 2 + usize::from(rank() == 1)]));
    assert_fails(&words, || mpi::sum_tangent(&vec![0.0; 2], &vec![1.0; 3]));
}

fn calls_differ() {
    assert_fails(&["rank 0 sums", "rank 1 broadcasts"], || if rank() == 0 { sum(1.0) } else { broadcast(1.0, 0) });
    assert_fails(&["from rank 0", "from rank 1"], || broadcast(1.0, rank()));
    assert_fails(&["the root 99"], || broadcast(1.0, 99));
    assert_fails(&["mode Rev<Plain>", "mode Fwd<Plain"], || match rank() {
        0 => gradient!(|x: f64| sum(x), 1.0),
        _ => derivative!(|x: f64| sum(x), 1.0),
    });
}

fn neighbours_do_not_match() {
    let (to, from) = ((rank() == 0).then_some(1), (rank() == 1).then_some(0));
    assert_fails(&["`mpi::exchange`", "to Some(1)"], || exchange(1.0, to, None));
    assert_fails(&["`mpi::exchange`", "to Some(99)"], || exchange(1.0, Some(99), Some(99)));
    assert_fails(&["`mpi::exchange`", "2 floats"], || exchange(vec![1.0; rank() + 1], to, from));
    // A rank that takes no part may have any shape.
    assert_eq!(exchange(vec![1.0; rank() / 2 + 1], to, from), from.map(|_| vec![1.0]));
}

fn a_rank_stops_early() {
    assert_fails(&["rank 0 has reached the end", "rank 1 sums"], || (0..rank()).map(|_| sum(1.0)).sum::<f64>());
    assert_fails(&["rank 0 has reached the end", "rank 1 sums"], || {
        gradient!(|x: f64| if rank() == 0 { x } else { sum(x) }, 1.0)
    });
    assert_fails(&[if rank() == 1 { "its own fault" } else { "rank 1 has panicked" }], || {
        assert!(rank() != 1, "its own fault");
        sum(1.0)
    });
}

fn objectives_differ() {
    let words = ["one objective", "`mpi::sum(..)`"];
    assert_fails(&words, || gradient!(|x: f64| x * sum(x), place().0));
}

fn sweeps_differ() {
    assert_fails(&["reverse sweep", "has reached the end"], || {
        let (_, pull) = pullback!(|x: f64| sum(x), 1.0);
        (0..=rank()).map(|_| pull(1.0)).collect::<Vec<_>>()
    });
    assert_fails(&["step 1", "step 2"], || {
        let ((_, first), (_, second)) = (pullback!(|x: f64| sum(x), 1.0), pullback!(|x: f64| sum(x), 2.0));
        if rank() == 0 { first(1.0) } else { second(1.0) }
    });
    let (_, pull) = pullback!(|x: f64| sum(x), 1.0);
    assert_fails(&["the `mpi::run` that made it"], || pull(1.0));
}

fn matrices_are_refused() {
    let (few, many) = (vec![1.0; 2], vec![1.0; 100 + rank()]);
    assert_fails(&["no Jacobian"], || jacobian!(|x: &[f64]| sum(x[0]), &few));
    assert_fails(&["no Jacobian"], || jacobian!(|x: &[f64]| sum(x[0]), &many));
    assert_fails(&["no Jacobian"], || sparse_jacobian!(|x: &[f64]| sum(x[0]), &many));
    assert_fails(&["no Jacobian"], || hessian!(|x: &[f64]| sum(x[0]), &many));
    let either = if rank() == 0 { &few } else { &many };
    assert_fails(&["mode Fwd", "mode Rev"], || jacobian!(|x: &[f64]| sum(x[0]), either));
}

fn another_thread_is_refused() {
    assert_fails(&["on its thread"], || std::thread::spawn(|| sum(1.0)).join().map_err(std::panic::resume_unwind));
}
