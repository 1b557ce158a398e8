//! Inputs with zeros, on which `nalgebra` skips work.

use cotangent::{HazardKind, check_derivatives, differentiable, gradient};
use nalgebra::{DMatrix, Matrix2, Matrix3, Vector2, Vector3, vector};

use crate::{assert_near, assert_two_orders};

/// Each score is the same for either sign of a vector, and for any order of the values.
#[differentiable]
mod scores {
    use nalgebra::{Complex, ComplexField, DMatrix, DVector, Matrix3, SVD, SymmetricEigen, Vector3};

    fn weighed(m: &DMatrix<f64>) -> f64 {
        m.iter().enumerate().map(|(k, entry)| entry * (1.0 + k as f64).sin()).sum()
    }

    pub fn eigen(x: &[f64]) -> f64 {
        let m = DMatrix::from_row_slice(3, 3, x);
        let SymmetricEigen { eigenvalues, eigenvectors: q } = SymmetricEigen::new(m.clone());
        let root = &q * DMatrix::from_diagonal(&eigenvalues.map(f64::sqrt)) * q.transpose();
        weighed(&root) + m.symmetric_eigenvalues().min()
    }

    pub fn singular(x: &[f64]) -> f64 {
        let tall = DMatrix::from_row_slice(x.len() / 3, 3, x);
        let SVD { u, v_t, singular_values } = tall.transpose().svd(true, true);
        let squared = u.unwrap() * DMatrix::from_diagonal(&singular_values.map(|s| s * s)) * v_t.unwrap();
        let fixed = Matrix3::from_row_slice(&x[..9]);
        let polar = fixed.polar().1 * Vector3::new(1.0, 2.0, 3.0);
        weighed(&squared) + weighed(&tall.pseudo_inverse(1e-9).unwrap()) + fixed.singular_values()[0] + polar.x
    }

    pub fn unordered(x: &[f64]) -> f64 {
        let m = DMatrix::from_row_slice(3, 3, x);
        let tried = m.clone().try_svd_unordered(true, true, 1e-15, 0).unwrap().recompose().unwrap();
        let made = SVD::new_unordered(m.clone(), true, true).recompose().unwrap();
        weighed(&(tried * made * m.try_polar(1e-15, 0).unwrap().1))
    }

    pub fn direct(x: &[f64]) -> f64 {
        let (m, b) = (DMatrix::from_row_slice(3, 3, x), DVector::from_vec(vec![1.0, 0.0, 2.0]));
        let solved = m.clone().lu().solve(&b).unwrap()
            + m.clone().full_piv_lu().solve(&b).unwrap()
            + m.clone().qr().solve(&b).unwrap()
            + m.solve_lower_triangular(&b).unwrap();
        solved.norm() + weighed(&m.clone().qr().r()) + weighed(&m.cholesky().unwrap().l())
    }

    pub fn spectrum(x: &[f64]) -> f64 {
        let m = DMatrix::from_row_slice(3, 3, x);
        let real = m.eigenvalues().map_or(0.0, |values| values.max() - values.min().powi(3));
        real + m.complex_eigenvalues().iter().map(|z| z.re.sin() * (1.0 + z.im * z.im)).sum::<f64>()
    }

    fn lowest<T: ComplexField>(hamiltonian: DMatrix<T>) -> (T::RealField, DVector<T>) {
        let eigen = DMatrix::symmetric_eigen(hamiltonian);
        let (index, energy) = eigen.eigenvalues.argmin();
        (energy, eigen.eigenvectors.column(index).into_owned())
    }

    /// `phased` weighs a term that depends on the vector's phase.
    fn hermitian(x: &[f64], phased: f64) -> f64 {
        let entry = |i: usize, j: usize| Complex::new(x[3 * i + j], if i == j { 0.0 } else { x[3 * j + i] });
        let (energy, state) = lowest(DMatrix::from_fn(3, 3, entry));
        let overlap = state[0] * state[1].conj();
        energy + overlap.re + 2.0 * overlap.im + phased * state[2].re * state[1].im
    }

    pub fn observable(x: &[f64]) -> f64 {
        hermitian(x, 0.0)
    }

    pub fn amplitudes(x: &[f64]) -> f64 {
        hermitian(x, 1.0)
    }

    pub fn pivoted(x: &[f64]) -> f64 {
        DMatrix::from_row_slice(3, 3, x).full_piv_lu().determinant()
    }

    pub fn exponential(x: &[f64]) -> f64 {
        weighed(&DMatrix::from_row_slice(3, 3, x).exp())
    }
}

const DIAGONAL: [f64; 9] = [2.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 3.0];
const DENSE: [f64; 9] = [2.0, 0.3, -0.1, 0.4, 1.0, 0.2, 0.5, -0.3, 3.0];

#[test]
fn decompositions_are_right_on_diagonal_matrices() {
    for point in [DIAGONAL, DENSE] {
        assert_two_orders!(scores::eigen, point);
        assert_two_orders!(scores::unordered, point);
        assert_two_orders!(scores::direct, point);
        assert_two_orders!(scores::observable, point);
        for rows in [&[][..], &[0.0; 3], &[0.5, 0.1, -1.0]] {
            assert_two_orders!(scores::singular, [&point, rows].concat());
        }
    }
}

#[test]
fn a_complex_eigenvector_keeps_the_phase_that_nalgebra_gives_it() {
    assert_two_orders!(scores::amplitudes, DENSE);
}

#[test]
fn the_eigenvalues_of_any_matrix_are_right_where_its_schur_form_is_ready() {
    let triangular = [2.0, 0.3, -0.1, 0.0, 1.0, 0.2, 0.0, 0.0, 3.0];
    let spiral = [0.5, -2.0, 0.3, 1.0, 0.2, 0.4, 0.0, 0.0, 3.0];
    for point in [DIAGONAL, triangular, spiral, DENSE, [0.5, -2.0, 0.3, 1.0, 0.2, 0.4, 0.7, -0.6, 3.0]] {
        assert_two_orders!(scores::spectrum, point);
    }
}

#[test]
fn a_repeated_eigenvalue_spoils_only_its_own_slopes() {
    let total = gradient!(|m: &DMatrix<f64>| m.eigenvalues().unwrap().sum(), &DMatrix::identity(3, 3));
    assert_near(total.as_slice(), Matrix3::identity().as_slice(), 1e-15);
    let defective = nalgebra::dmatrix![1.0, 1.0, 0.0; 0.0, 1.0, 1.0; 0.0, 0.0, 2.0];
    let [largest, least] =
        [1.0, -1.0].map(|sign: f64| gradient!(|m: &DMatrix<f64>| (m.eigenvalues().unwrap() * sign).max(), &defective));
    assert_near(largest.as_slice(), &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0], 1e-15);
    assert!(least[(1, 0)].is_nan());
}

#[test]
fn a_fully_pivoted_determinant_is_right_at_every_rank() {
    for point in
        [[0.0, 2.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0], [1.0, 2.0, 4.0, 2.0, 4.0, 8.0, 0.0, 0.0, 0.0], [0.0; 9]]
    {
        assert_two_orders!(scores::pivoted, point);
    }
}

#[test]
fn the_exponential_is_right_at_zero_and_far_from_it() {
    for scale in [0.0, 1.0, -5.0] {
        assert_two_orders!(scores::exponential, DENSE.map(|entry| entry * scale));
    }
}

#[test]
fn equal_eigenvalues_have_a_slope_together_and_their_vectors_have_none() {
    let g = gradient!(|m: Matrix3<f64>| m.symmetric_eigenvalues().map(f64::ln).sum(), Matrix3::identity() * 2.0);
    assert_near(g.as_slice(), (Matrix3::identity() * 0.5).as_slice(), 1e-15);
    let g = gradient!(|m: Matrix2<f64>| m.symmetric_eigen().recompose().m21, Matrix2::identity());
    assert!(g.m21.is_nan());
}

#[test]
fn a_norm_is_flat_at_zero() {
    assert_eq!(gradient!(|v: Vector3<f64>| v.norm() + v.x, Vector3::zeros()), Vector3::x());
}

#[test]
fn the_checker_names_the_short_cuts_that_have_no_rule() {
    #[differentiable]
    fn accumulated(beta: f64) -> Vector2<f64> {
        let mut y = vector![1.0, 2.0];
        y.gemv(1.0, &Matrix2::identity(), &vector![3.0, 4.0], beta);
        y
    }
    let reports = [
        check_derivatives!(accumulated, 0.0),
        check_derivatives!(
            |m: Matrix3<f64>| m.schur().eigenvalues().unwrap().max(),
            Matrix3::from_row_slice(&DENSE).upper_triangle()
        ),
    ];
    for report in reports {
        assert!(report.unwrap_err().hazards().iter().any(|hazard| hazard.kind == HazardKind::Equality));
    }
}

#[test]
fn a_complex_matrix_has_an_exponential() {
    #[differentiable]
    fn amplitude(x: &[f64]) -> f64 {
        let entry = |i: usize, j: usize| nalgebra::Complex::new(x[2 * i + j], x[i + 2 * j + 1]);
        let u = DMatrix::from_fn(2, 2, entry).exp();
        u[(0, 1)].re + 2.0 * u[(1, 0)].im + u[(1, 1)].norm_sqr()
    }
    for point in [[0.0; 5], [0.3, -0.7, 1.1, 0.4, 0.9]] {
        assert_two_orders!(amplitude, point);
    }
}
