//! Small derivative calls allocate nothing, and those just too large for that are still right.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use cotangent::{derivative, differentiable, gradient, jvp};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn with_allocations<T>(call: impl Fn() -> T) -> (T, usize) {
    let before = ALLOCATIONS.get();
    (call(), ALLOCATIONS.get() - before)
}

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
    assert_eq!(with_allocations(|| forward(2.0, 3.0)), (108.0, 0));
    assert_eq!(with_allocations(|| derivative!(|x: f64| forward(x, x), 3.0)), (162.0, 0));
}

#[test]
fn reverse_mode_allocates_nothing_once_it_is_warm() {
    let calls: [(fn() -> f64, f64); 4] = [
        (|| reverse(2.0, 3.0), 54.0),
        (|| derivative!(|x: f64| reverse(x, x), 3.0), 81.0),
        (|| gradient!(|x: f64| forward(x, x), 3.0), 162.0),
        (|| gradient!(|x: f64| reverse(x, x), 3.0), 81.0),
    ];
    assert!(with_allocations(calls[0].0).1 > 0, "the first tape takes memory");
    for (call, expected) in calls {
        call();
        assert_eq!(with_allocations(call), (expected, 0));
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
