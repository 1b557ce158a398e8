use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

#[cotangent::differentiable]
fn counted(x: f64) -> f64 {
    static TABLE: [f64; 2] = [1.0, 2.0];
    static CALLS: AtomicU32 = AtomicU32::new(0);
    thread_local!(static SEED: Cell<u32> = const { Cell::new(1) });
    x * TABLE[1] * f64::from(CALLS.fetch_add(SEED.get(), Ordering::Relaxed))
}

fn main() {
    counted(1.0);
}
