use cotangent::__private::alias::*;
use cotangent::__private::sweeps::{Heap, Source, Store, Workspace, constant, value};
use cotangent::__private::{Fwd, Plain};
use cotangent::differentiable;

use crate::{assert_close, point};

#[differentiable(compiled)]
fn cubes(x: &[f64]) -> f64 {
    x.iter().map(|v| v * v * v).sum::<f64>().powi(2)
}

/// The Hessian of `s²`, with `s = Σ x³`, is `2 ∇s ∇sᵀ + 2 s diag(6 x)`.
#[test]
fn sweeps_on_duals_give_a_hessian_vector_product() {
    type Dual = Fwd<Plain>;
    let x = point(11);
    let direction: Vec<f64> = x.iter().rev().map(|v| v - 0.5).collect();
    let (sweeps, mut workspace) = (cubes!(handle else {}), Workspace::<Dual>::new());
    let start = workspace.f64.allocate(x.len());
    for (at, (&x, &v)) in x.iter().zip(&direction).enumerate() {
        workspace.f64.values().store(start + at, Dual::dual(constant(x), [constant(v)]));
    }
    sweeps.forward(&mut workspace, Heap, start, x.len());
    sweeps.reverse(&mut workspace, Heap, constant(1.0));
    let product = (0..x.len()).map(|at| value(Dual::tangents(workspace.f64.shadows().load(start + at))[0]));

    let sum: f64 = x.iter().map(|x| x.powi(3)).sum();
    let slope: f64 = x.iter().zip(&direction).map(|(x, v)| 3.0 * x * x * v).sum();
    let expected = x.iter().zip(&direction).map(|(x, v)| 6.0 * x * x * slope + 12.0 * sum * x * v);
    assert_close(&product.collect::<Vec<_>>(), &expected.collect::<Vec<_>>(), 1e-12);
}
