//! The feature `serde` reaches the tangents of other crates' types, and special functions reach their elements.

use cotangent::special::{log_sum_exp, logistic, softplus};
use cotangent::{Differentiable, gradient};
use nalgebra::Vector2;
use ndarray::{Array1, array};
use num_complex::Complex;

#[derive(Differentiable)]
struct Mixed {
    vector: Vector2<f64>,
    array: Array1<f64>,
    complex: Complex<f64>,
}

#[test]
fn a_gradient_by_other_crates_types_is_stored() {
    let mixed = Mixed { vector: Vector2::zeros(), array: array![0.0], complex: Complex::new(1.0, 2.0) };
    let g = gradient!(
        |m: &Mixed| {
            let vector = m.vector.map(softplus).sum() + log_sum_exp(m.vector.as_slice());
            vector + m.array.mapv(logistic).sum() + m.complex.norm_sqr()
        },
        &mixed
    );
    let read: MixedTangent = serde_json::from_str(&serde_json::to_string(&g).unwrap()).unwrap();
    assert_eq!(read.to_flat(), [1.0, 1.0, 0.25, 2.0, 4.0]);
}
