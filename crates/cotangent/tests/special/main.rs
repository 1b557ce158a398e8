//! `cotangent::special`: its numbers, and the ways to call it.

mod calls;
mod limits;
mod reference;
mod sums;

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64]) {
    assert_eq!(got.len(), expected.len());
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= 1e-13 * expected.abs(), "entry {at} is {got}, not {expected}");
    }
}

/// The value and the first four derivatives, by nested calls of `$by`.
macro_rules! orders {
    ($by:ident, $function:ident, $F:ident) => {
        |x: $F| {
            [
                $function(x),
                $by!(|x: $F| $function(x), x),
                $by!(|x: $F| $by!(|x: $F| $function(x), x), x),
                $by!(|x: $F| derivative!(|x: $F| $by!(|x: $F| $function(x), x), x), x),
                derivative!(|x: $F| $by!(|x: $F| derivative!(|x: $F| $by!(|x: $F| $function(x), x), x), x), x),
            ]
        }
    };
}
use orders;
