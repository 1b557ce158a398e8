//! A user's function may have the name of one that has a rule.

use cotangent::{differentiable, gradient};

#[differentiable]
mod own {
    use cotangent::Differentiable;

    #[derive(Differentiable)]
    pub struct Diagonal(pub Vec<f64>);

    impl Diagonal {
        pub fn determinant(self) -> f64 {
            self.0.into_iter().product()
        }

        pub fn solve(&mut self, load: f64) -> &[f64] {
            self.0.iter_mut().for_each(|entry| *entry = load / *entry);
            &self.0
        }

        pub fn tr_mul(&self, factor: impl Fn(&f64) -> f64) -> f64 {
            self.0.iter().map(factor).sum()
        }

        pub fn inverse(&self) -> &f64 {
            &self.0[0]
        }
    }

    pub trait Dot {
        fn dot(&self, other: &[f64]) -> f64;
    }

    impl Dot for [f64] {
        fn dot(&self, other: &[f64]) -> f64 {
            self.iter().zip(other).map(|(a, b)| a * b).sum()
        }
    }

    #[derive(Differentiable)]
    pub struct Rotation3(pub f64);

    impl Rotation3 {
        pub fn new(angles: &mut [f64]) -> Self {
            Rotation3(angles.iter().sum())
        }
    }

    pub fn receivers(x: f64) -> f64 {
        let mut diagonal = Diagonal(vec![x, 1.0]);
        let solved = diagonal.solve(2.0)[0];
        let lent = *Diagonal(vec![x]).inverse() + diagonal.tr_mul(|entry| entry.powi(0));
        solved + lent + diagonal.determinant()
    }

    pub fn places(x: &[f64]) -> f64 {
        let mut next = 0;
        let mut advance = || {
            next += 1;
            next
        };
        x[advance()].sqrt() + x[advance()..].dot(&[3.0]) + Rotation3::new(&mut [x[0], 1.0]).0
    }
}

#[test]
fn a_receiver_is_moved_borrowed_or_changed_as_written() {
    assert_eq!(gradient!(own::receivers, 2.0), 1.0 - 6.0 / 4.0);
}

#[test]
fn a_place_is_evaluated_once() {
    assert_eq!(gradient!(own::places, &[1.0, 4.0, 1.0][..]), [1.0, 0.25, 3.0]);
}

#[test]
fn a_trait_that_lookup_does_not_choose_is_no_rival() {
    use nalgebra::{Matrix2, RealField};
    use ndarray::linalg::Dot;

    trait Corner<T> {
        fn determinant(self) -> T;
    }
    impl<T: RealField + Copy> Corner<T> for Matrix2<T> {
        fn determinant(self) -> T {
            self.m12
        }
    }
    #[differentiable]
    fn both(m: &Matrix2<f64>) -> f64 {
        let row = ndarray::array![m.m21];
        m.determinant() + Corner::determinant(*m) + row.dot(&row) + Dot::dot(&row, &row)
    }
    assert_eq!(gradient!(both, &Matrix2::new(1.0, 0.0, 1.0, 2.0)), Matrix2::new(2.0, 0.0, 4.0, 1.0));
}

#[test]
fn a_deep_nest_of_calls_compiles() {
    #[differentiable]
    fn tower(x: f64) -> f64 {
        let (one, mut diagonal) = (x.powi(0), own::Diagonal(vec![2.0]));
        #[rustfmt::skip]
        let solved = diagonal.solve(x.powf(one.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(
            x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.powf(x.sqrt())))))))))))))))))))));
        solved[0]
    }
    assert_eq!(gradient!(tower, 1.25), 0.5);
}
