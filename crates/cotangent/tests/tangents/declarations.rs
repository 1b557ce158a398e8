//! Declarations that a tangent and its twin must follow.

use cotangent::{Differentiable, TangentVector, gradient};

#[deny(missing_docs, unreachable_pub, missing_debug_implementations)]
mod library {
    use std::collections::BTreeMap;
    use std::fmt::Debug;

    use cotangent::Differentiable;

    #[derive(Differentiable)]
    pub(crate) struct Table<T = f64, const N: usize = 1> {
        pub(crate) rows: BTreeMap<u8, Row<Vec<T>>>,
        pub(crate) fixed: [T; N],
    }

    #[derive(Differentiable)]
    pub(crate) struct Row<T>(pub(crate) T, pub(crate) Option<Box<Row<T>>>);

    #[derive(Differentiable)]
    pub(crate) struct Bounded<T, F>
    where
        T: Debug,
        F: Clone,
    {
        pub(crate) value: T,
        #[no_derivative]
        pub(crate) setting: F,
    }

    #[derive(Differentiable)]
    pub(crate) enum Never {}
}

#[test]
fn generic_tangents_are_reached_through_their_module() {
    let rows = [(0, library::Row(vec![2.0], None))].into();
    let table: library::Table = library::Table { rows, fixed: [3.0] };
    let t = library::TableTangent::zero().canonical(&table).map_scalars(|_| 2.0);
    let g = gradient!(|t: &library::TableTangent<f64, 1>| t.rows[&0].0[0] * t.fixed[0] + t.inner_product(t), &t);
    assert_eq!(g.to_flat(), [6.0, 6.0]);
}

#[test]
fn a_parameter_without_floats_is_dropped() {
    let mut bounded = library::Bounded { value: 1.0_f32, setting: 2.0 };
    bounded.move_by(&library::BoundedTangent::<f32> { value: 1.0 });
    assert_eq!((bounded.value, bounded.setting), (2.0, 2.0));
    assert!(None::<library::Never>.to_flat().is_empty());
}

#[test]
fn a_tangent_has_annotated_methods() {
    #[derive(Differentiable)]
    struct Point(f64, f64);
    #[cotangent::differentiable]
    impl PointTangent {
        fn length(&self) -> f64 {
            self.inner_product(self).sqrt()
        }
    }
    assert_eq!(PointTangent(0.0, 4.0).length(), Point(0.0, 4.0).1);
    assert_eq!(gradient!(|t: &PointTangent| t.length(), &PointTangent(0.0, 4.0)), PointTangent(0.0, 1.0));
}

#[cotangent::differentiable]
mod unit {
    use cotangent::{Differentiable, Tangent, TangentVector};

    #[derive(Clone, Differentiable)]
    pub struct Mass {
        pub position: f64,
    }

    fn force(mass: &Mass) -> Tangent<Mass> {
        MassTangent { position: -mass.position }
    }

    pub fn settle(start: f64) -> f64 {
        let mut mass = Mass { position: start };
        for _ in 0..2 {
            let step = force(&mass).scaled(0.5);
            mass.move_by(&step);
        }
        mass.position
    }
}

#[test]
fn an_annotated_module_steps_its_own_types() {
    assert_eq!((unit::settle(8.0), gradient!(unit::settle, 8.0)), (2.0, 0.25));
}

#[test]
fn a_captured_tangent_is_a_constant() {
    let (t, start) = (unit::MassTangent { position: 3.0 }, unit::Mass { position: 1.0 });
    let slope = gradient!(
        |rate: f64| {
            let mut mass = start.clone();
            mass.move_by(&(&t * rate));
            mass.move_by(&t.scaled(rate * rate));
            mass.position + t.inner_product(&t) * rate
        },
        2.0
    );
    assert_eq!(slope, 3.0 + 12.0 + 9.0);
}
