use std::collections::HashMap;

use cotangent::{Differentiable, Param, TangentVector, gradient, mpi, params};

use crate::{cases, place};

cases![the_empty_zero_adds_nothing, each_rank_may_leave_out_other_parts, parameters_have_their_gradients_summed];

#[derive(Clone, Differentiable)]
pub enum Law {
    Linear(f64),
    Cubic(f64),
}

#[derive(Differentiable)]
struct Model {
    layers: Vec<Vec<f64>>,
    bias: Option<f32>,
    law: Law,
}

fn the_empty_zero_adds_nothing() {
    let model = Model { layers: vec![vec![1.0], vec![2.0, 3.0]], bias: Some(4.0), law: Law::Cubic(5.0) };
    let given = ModelTangent { layers: vec![vec![], vec![6.0, 7.0]], bias: Some(8.0), law: LawTangent::Cubic(9.0) };
    let own = if mpi::rank() + 1 == mpi::size() { given } else { ModelTangent::zero() };
    assert_eq!(mpi::sum_tangent(&model, &own).to_flat(), [0.0, 6.0, 7.0, 8.0, 9.0]);
    assert!(mpi::sum(Vec::<f64>::new()).is_empty());
}

fn each_rank_may_leave_out_other_parts() {
    let table: HashMap<_, _> = (0..mpi::size()).map(|key| (key, key as f64 + 1.0)).collect();
    assert_eq!(mpi::sum_tangent(&table, &HashMap::from([(mpi::rank(), place().0 + 1.0)])), table);
}

fn parameters_have_their_gradients_summed() {
    let (rank, size) = place();
    let (a, b) = (Param::new(2.0), Param::new(vec![3.0, 4.0]));
    let own = gradient!(|| if rank == 0.0 { *a.read() * b.read()[1] } else { *a.read() }, &params![a, b]);
    assert_eq!(mpi::sum_grads(&own).to_flat(), [4.0 + size - 1.0, 0.0, 2.0]);
}
