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

/// Holds each value to the plain program's, bit for bit, and every derivative to differences that can tell 1%.
macro_rules! programs {
    ($($program:ident)*) => {$(
        #[test]
        fn $program() {
            let point = $program::point();
            assert_eq!(cotangent::value_and_gradient!($program::objective, &point).0, $program::objective(&point));
            let report = cotangent::check_derivatives!($program::objective, &point).unwrap();
            assert!(!report.to_string().contains("too coarse"), "{report}");
        }
    )*};
}

programs!(climate earthquake life_insurance pharmacokinetics phylogeny quantum_circuit river_routing thin_film traffic wing);
