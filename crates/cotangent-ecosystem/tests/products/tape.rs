//! An operation with a rule puts only its results on the tape.

use cotangent::__private::{Plain, Recording, Slot, Tape};
use cotangent::{differentiable, value_and_gradient};
use nalgebra::{DMatrix, DVector};
use ndarray::Array2;

fn next_slot() -> Slot {
    Tape::<Plain>::inputs(0)
}

fn slots_since(start: Slot) -> usize {
    (0..).position(|count| start.offset(count) == next_slot()).unwrap()
}

#[differentiable]
fn counted(a: &DMatrix<f64>, v: &DVector<f64>, array: &Array2<f64>) -> (f64, Vec<usize>) {
    let (start, mut counts) = (next_slot(), Vec::new());
    let _ = (a * a, a.tr_mul(a), array.dot(array), a * v);
    counts.push(slots_since(start));
    let start = next_slot();
    let lu = a.clone().lu();
    let _ = (lu.solve(v), a.clone().lu().solve(v), lu.determinant(), a.determinant(), a.clone().try_inverse());
    counts.push(slots_since(start));
    let start = next_slot();
    let factor = a.clone().cholesky().unwrap();
    let _ = (factor.solve(v), factor.inverse(), factor.l());
    counts.push(slots_since(start));
    let start = next_slot();
    let _: [f64; 5] = [a.sum(), a.dot(a), a.norm_squared(), array.sum(), array.flatten().dot(&array.flatten())];
    counts.push(slots_since(start));
    (0.0, counts)
}

#[test]
#[should_panic = "outside the derivative call"]
fn a_matrix_of_another_tape_is_refused() {
    fn another_tape() -> Box<dyn std::any::Any> {
        Box::new(Recording::<Plain>::start())
    }
    let _ = value_and_gradient!(
        |v: &DVector<f64>| {
            let _tape = another_tape();
            v.sum()
        },
        &DVector::zeros(200)
    );
}

#[test]
fn each_operation_is_one_call() {
    let (a, v) = (DMatrix::identity(16, 16), DVector::zeros(16));
    let ((_, counts), _) = value_and_gradient!(counted, &a, &v, &Array2::eye(16));
    assert_eq!(counts, [3 * 256 + 16, 2 * 16 + 2 + 256, 2 * 256 + 16, 5]);
}
