//! Whole programs from ten fields, which have only the attribute and the derive added.

mod climate;
mod earthquake;
mod life_insurance;
mod pharmacokinetics;
mod phylogeny;
mod quantum_circuit;
mod river_routing;
mod thin_film;
mod traffic;
mod wing;

/// Holds each value to the plain program's, and both modes to central differences.
macro_rules! programs {
    (step $step:literal, tolerance $tolerance:literal: $($program:ident)*) => {$(
        #[test]
        fn $program() {
            let point = $program::point();
            let (value, gradient) = cotangent::value_and_gradient!($program::objective, &point);
            assert_eq!(value, $program::objective(&point));
            for (index, &slope) in gradient.iter().enumerate() {
                let axis: Vec<f64> = (0..point.len()).map(|other| f64::from(other == index)).collect();
                let moved = |step: f64| point.iter().zip(&axis).map(|(x, d)| x + step * d).collect::<Vec<_>>();
                let expected = ($program::objective(&moved($step)) - $program::objective(&moved(-$step))) / (2.0 * $step);
                let (forward_value, forward): (f64, f64) = cotangent::jvp!($program::objective, &point => &axis);
                assert_eq!(forward_value, value);
                for found in [slope, forward] {
                    assert!((found - expected).abs() <= $tolerance * expected.abs(), "[{index}]: {found} for {expected}");
                }
            }
        }
    )*};
}

programs!(step 1e-6, tolerance 1e-5:
    earthquake life_insurance pharmacokinetics phylogeny quantum_circuit river_routing thin_film traffic wing);
// Single precision needs a longer step.
programs!(step 1e-2, tolerance 2e-3: climate);
