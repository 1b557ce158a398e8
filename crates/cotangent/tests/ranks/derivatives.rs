use ::mpi::topology::{Color, Communicator, SimpleCommunicator};
use cotangent::mpi::{self, broadcast, exchange, sum};
use cotangent::{derivative, differentiable, gradient, hvp, jvp, pullback, value_and_gradient};

use crate::{assert_close, cases, place};

cases![
    the_objective_counts_once,
    copies_of_an_argument_get_shares,
    a_sum_may_be_used_differently_on_each_rank,
    a_broadcast_returns_every_cotangent_to_its_root,
    a_value_may_be_constant_on_some_ranks,
    a_result_may_be_unused_on_some_ranks,
    ranks_may_return_constants,
    a_pullback_takes_every_ranks_cotangent,
    a_stencil_agrees_with_differences,
    second_derivatives_agree_with_differences,
    modes_nest_in_every_order,
    a_compiled_callee_joins_the_tape,
    single_precision_and_structures_travel,
    types_are_inferred_as_in_plain_code,
    a_communicator_has_its_own_objective,
    a_checkpoint_communicates_again,
];

fn the_objective_counts_once() {
    let (rank, size) = place();
    let (value, slope) = value_and_gradient!(|x: f64| sum(x * x).ln(), rank + 1.0);
    let total = size * (size + 1.0) * (2.0 * size + 1.0) / 6.0;
    assert_close(value, total.ln());
    assert_close(slope, 2.0 * (rank + 1.0) / total);
}

fn copies_of_an_argument_get_shares() {
    let (rank, size) = place();
    let expected = size * (size - 1.0) / 2.0 + 6.0;
    assert_eq!(sum(gradient!(|w: f64| sum(w * rank) + w * w, 3.0)), expected);
    assert_eq!(derivative!(|w: f64| sum(w * rank) + w * w, 3.0), expected);
}

fn a_sum_may_be_used_differently_on_each_rank() {
    let (rank, size) = place();
    let slope = gradient!(|x: f64| sum(rank * (x - sum(x) / size)), 1.0);
    assert_close(slope, rank - (size - 1.0) / 2.0);
}

fn a_broadcast_returns_every_cotangent_to_its_root() {
    let ((rank, size), root) = (place(), mpi::size() - 1);
    let slope = gradient!(|x: f64| sum((rank + 1.0) * broadcast(x, root)), 7.0 + rank);
    assert_eq!(slope, if mpi::rank() == root { size * (size + 1.0) / 2.0 } else { 0.0 });
    assert_eq!(jvp!(|x: f64| broadcast(x * x, root), rank => 1.0), ((size - 1.0).powi(2), 2.0 * (size - 1.0)));
}

#[differentiable]
fn from_the_last(x: f64) -> f64 {
    let last = mpi::size() - 1;
    let shared = if mpi::rank() == last { broadcast(x * x, last) } else { broadcast(0.0, last) };
    sum(shared)
}

fn a_value_may_be_constant_on_some_ranks() {
    let (rank, size) = place();
    assert_eq!(gradient!(from_the_last, 3.0), if rank == size - 1.0 { 6.0 * size } else { 0.0 });
    assert_eq!(derivative!(from_the_last, 3.0), 6.0 * size);
    assert_eq!(jvp!(|x: f64| sum(x), 1.0 => rank).1, size * (size - 1.0) / 2.0);
}

#[differentiable]
fn used_by_the_last(x: f64) -> f64 {
    let total = sum(x * x);
    sum(x.ln());
    sum(if mpi::rank() + 1 == mpi::size() { total } else { 0.0 })
}

fn a_result_may_be_unused_on_some_ranks() {
    let (rank, _) = place();
    assert_eq!(gradient!(used_by_the_last, rank), 2.0 * rank);
}

fn ranks_may_return_constants() {
    let (rank, size) = place();
    let slope = gradient!(|x: f64| [0.0, sum(x * x)][usize::from(rank == size - 1.0)], rank + 1.0);
    assert_eq!(slope, 2.0 * (rank + 1.0));
    assert_eq!(gradient!(|x: f64| [sum(x), 1.0][1], 1.0), 0.0);
}

#[differentiable]
fn rotated(x: Vec<f64>) -> Vec<f64> {
    let (rank, size) = (mpi::rank(), mpi::size());
    exchange(x, Some((rank + 1) % size), Some((rank + size - 1) % size)).unwrap()
}

fn a_pullback_takes_every_ranks_cotangent() {
    let (rank, size) = place();
    // Too long for MPI to send before the receiver is ready.
    let (value, pull) = pullback!(rotated, vec![rank; 20_000]);
    assert_eq!(value, vec![(rank + size - 1.0) % size; 20_000]);
    assert_eq!(pull(vec![rank; 20_000]), vec![(rank + 1.0) % size; 20_000]);
    let only_the_first = if rank == 0.0 { vec![1.0; 20_000] } else { vec![] };
    assert_eq!(pull(only_the_first), vec![f64::from(rank == size - 1.0); 20_000]);
}

#[differentiable]
pub fn step(cells: &[f64]) -> Vec<f64> {
    let rank = mpi::rank();
    let (left, right) = (rank.checked_sub(1), Some(rank + 1).filter(|&right| right < mpi::size()));
    let mut padded = vec![mpi::exchange(cells[cells.len() - 1], right, left).unwrap_or(0.0)];
    padded.extend_from_slice(cells);
    padded.push(mpi::exchange(cells[0], left, right).unwrap_or(1.0));
    padded.windows(3).map(|u| u[1] + 0.3 * (u[0] * u[2]).sin() - 0.2 * u[0]).collect()
}

#[differentiable]
pub fn stencil(start: &[f64]) -> f64 {
    let cells = step(&step(&step(start)));
    sum(cells.iter().map(|u| u * u).sum::<f64>()).sqrt()
}

/// The ranks have different numbers of cells.
pub fn cells() -> Vec<f64> {
    (0..mpi::rank() + 2).map(|cell| (1.0 + (cell + 3 * mpi::rank()) as f64).cos()).collect()
}

/// Checks this rank's `slopes` of `function` at its `cells`, while the ranks move one cell at a time.
pub fn assert_differences(slopes: &[f64], function: impl Fn(&[f64]) -> f64) {
    for (owner, cell) in (0..mpi::size()).flat_map(|owner| (0..owner + 2).map(move |cell| (owner, cell))) {
        let moved = |by: f64| {
            let mut cells = cells();
            if owner == mpi::rank() {
                cells[cell] += by;
            }
            function(&cells)
        };
        let difference = (moved(1e-5) - moved(-1e-5)) / 2e-5;
        if owner == mpi::rank() {
            assert_close(slopes[cell], difference);
        }
    }
}

fn a_stencil_agrees_with_differences() {
    let x = cells();
    let slopes = gradient!(stencil, &x);
    assert_differences(&slopes, stencil);
    assert_close(jvp!(stencil, &x => &x).1, sum(slopes.iter().zip(&x).map(|(g, x)| g * x).sum()));
}

#[differentiable]
fn steepness(x: &[f64]) -> f64 {
    sum(gradient!(stencil, x).iter().map(|g| g * g).sum::<f64>())
}

fn second_derivatives_agree_with_differences() {
    let (x, v) = (cells(), cells());
    assert_differences(&hvp!(stencil, &x => &v), |x| jvp!(stencil, x => &v).1);
    assert_differences(&gradient!(steepness, &x), steepness);
}

#[differentiable]
fn cubed(x: f64) -> f64 {
    sum(x).powi(3)
}

/// Forward mode moves every rank's `x`, and reverse mode one at a time.
fn modes_nest_in_every_order() {
    let (_, size) = place();
    let curvature = 6.0 * 2.0 * size;
    assert_eq!(derivative!(|x: f64| derivative!(cubed, x), 2.0), curvature * size * size);
    assert_eq!(derivative!(|x: f64| gradient!(cubed, x), 2.0), curvature * size);
    assert_eq!(gradient!(|x: f64| derivative!(cubed, x), 2.0), curvature * size);
    assert_eq!(gradient!(|x: f64| gradient!(cubed, x), 2.0), curvature);
    assert_eq!(gradient!(|x: f64| derivative!(|x: f64| gradient!(cubed, x), x), 2.0), 6.0 * size);
}

#[differentiable]
fn squares(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

fn a_compiled_callee_joins_the_tape() {
    assert_eq!(gradient!(|x: &[f64]| sum(squares(x)), &[1.5; 500]), [3.0; 500]);
}

fn single_precision_and_structures_travel() {
    let (_, size) = place();
    let product = gradient!(
        |x: f32, y: f64| {
            let (a, [b, c]) = sum((x, [y, 1.0]));
            f64::from(a) * b * c
        },
        2.0,
        3.0
    );
    assert_eq!(product, (3.0 * (size * size) as f32, 2.0 * size * size));
}

fn types_are_inferred_as_in_plain_code() {
    let ((_, size), data) = (place(), vec![(2.0, 3.0)]);
    let slopes = gradient!(
        |x: &[f64]| {
            let mut total: f64 = sum(x.iter().sum());
            for &(a, b) in &data {
                total *= sum(a) + sum((b, x[0])).0 + sum(data[0].1);
            }
            total
        },
        &[1.0, 2.0]
    );
    assert_eq!(slopes, [8.0 * size; 2]);
}

fn a_communicator_has_its_own_objective() {
    let parity = mpi::rank() % 2;
    let half = SimpleCommunicator::world().split_by_color(Color::with_value(parity as i32)).unwrap();
    let members = (parity..mpi::size()).step_by(2).count() as f64;
    let slope = mpi::run_on(&half, || gradient!(|x: f64| sum(x).powi(2), 1.0 + parity as f64));
    assert_eq!(slope, 2.0 * members * (1.0 + parity as f64));
}

fn a_checkpoint_communicates_again() {
    #[differentiable(checkpoint)]
    fn sum_of_squares(x: f64) -> f64 {
        sum(x * x)
    }
    let (rank, size) = place();
    let slope = gradient!(|x: f64| sum_of_squares(rank * sum_of_squares(x)), 1.0);
    let weights = (size - 1.0) * size * (2.0 * size - 1.0) / 6.0;
    assert_close(slope, 4.0 * size * weights);

    // Only the first rank has a derivative going in, and only the last uses what comes out.
    let slope = gradient!(
        |x: f64| {
            let total = sum_of_squares(if rank == 0.0 { x } else { 1.0 });
            sum(if rank + 1.0 == size { total } else { 0.0 })
        },
        3.0
    );
    assert_eq!(slope, if rank == 0.0 { 6.0 } else { 0.0 });
}
