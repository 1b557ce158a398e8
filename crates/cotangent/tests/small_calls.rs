//! Small derivative calls allocate nothing, and those just too large for that are still right.

#[path = "common/allocations.rs"]
mod allocations;

use allocations::allocated_by;
use cotangent::{derivative, differentiable, gradient, jvp};

/// 3kx², twice over.
#[differentiable]
fn forward(k: f64, x: f64) -> f64 {
    jvp!(|p: (f64, [f64; 2])| k * p.0 * p.1[0] * p.1[1], (x, [x, x]) => (2.0, [2.0, 2.0])).1
}

/// 3kx².
#[differentiable]
fn reverse(k: f64, x: f64) -> f64 {
    gradient!(|p: [f64; 2]| k * p[0] * p[1].powi(3), [1.0, x])[1]
}

#[test]
fn forward_mode_allocates_nothing() {
    assert_eq!(allocated_by(|| forward(2.0, 3.0)), (0, 108.0));
    assert_eq!(allocated_by(|| derivative!(|x: f64| forward(x, x), 3.0)), (0, 162.0));
}

#[test]
fn reverse_mode_allocates_nothing_once_it_is_warm() {
    let calls: [(fn() -> f64, f64); 4] = [
        (|| reverse(2.0, 3.0), 54.0),
        (|| derivative!(|x: f64| reverse(x, x), 3.0), 81.0),
        (|| gradient!(|x: f64| forward(x, x), 3.0), 162.0),
        (|| gradient!(|x: f64| reverse(x, x), 3.0), 81.0),
    ];
    assert!(allocated_by(calls[0].0).0 > 0, "the first tape takes memory");
    for (call, expected) in calls {
        call();
        assert_eq!(allocated_by(call), (0, expected));
    }
}

#[test]
fn every_length_keeps_its_floats_in_order() {
    #[differentiable]
    fn cubes(x: &[f64]) -> f64 {
        x.iter().map(|x| x * x * x).sum()
    }
    for length in 0..40 {
        let x: Vec<f64> = (1..=length).map(f64::from).collect();
        let scaled = |factor: f64, power| x.iter().map(|x| factor * x.powi(power)).collect::<Vec<_>>();
        assert_eq!(jvp!(|x: &[f64]| gradient!(cubes, x), &x => x), (scaled(3.0, 2), scaled(6.0, 2)));
        assert_eq!(gradient!(|x: &[f64]| jvp!(cubes, x => x.to_vec()).1, &x), scaled(9.0, 2));
    }
}
