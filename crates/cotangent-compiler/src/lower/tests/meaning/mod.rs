//! Each program runs twice: as Rust, and as the IR that its text lowers to. The two must agree to the bit, and in
//! whether they panic.

// The programs are about what Rust allows, not about what is good style.
#![allow(clippy::all, non_snake_case, unused_mut, unused_assignments)]

use std::panic::catch_unwind;

use super::{interpreter, lowered, objective};

const POINTS: [&[f64]; 6] = [
    &[1.5, -2.0, 0.75, 4.0, 3.0, -1.25, 2.5],
    &[-0.5, 2.25, 3.0, 0.125, -4.0, 1.0],
    &[2.0, 2.0, 0.0, 2.0, 1.0],
    &[3.0, 1.0, -1.0],
    &[0.5],
    &[],
];

fn agree(source: &str, native: fn(&[f64]) -> f64) {
    let lowered = lowered(source);
    let function = objective(&lowered).unwrap();
    for x in POINTS {
        let (found, expected) = (interpreter::run(&lowered.module, function, x), catch_unwind(|| native(x)));
        let is_same = found.as_ref().ok().map(|y| y.to_bits()) == expected.as_ref().ok().map(|y| y.to_bits());
        assert!(is_same, "at {x:?}: {found:?}, but Rust gives {expected:?}\n{}", lowered.module);
    }
    assert!(catch_unwind(|| native(POINTS[0])).is_ok(), "the program only panics");
}

macro_rules! programs {
    ($($name:ident { $($item:item)* })*) => {$(
        #[test]
        fn $name() {
            $($item)*
            agree(stringify!($($item)*), objective);
        }
    )*};
}

mod control;
mod iterators;
mod macros;
mod memory;
mod types;
