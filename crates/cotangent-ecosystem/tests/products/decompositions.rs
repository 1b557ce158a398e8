use cotangent::{derivative, differentiable, gradient, hessian, hvp};
use nalgebra::{Cholesky, DMatrix, DVector, Dyn, LU, Matrix4};

use crate::{assert_near, check, numbers};

/// Not symmetric, but its lower triangle is that of a positive matrix.
#[differentiable]
fn dominant(x: &[f64]) -> DMatrix<f64> {
    let n = x.len().isqrt();
    DMatrix::from_column_slice(n, n, x) / n as f64 + DMatrix::identity(n, n)
}

#[differentiable]
fn weighted(matrix: &DMatrix<f64>) -> f64 {
    matrix.iter().enumerate().map(|(k, entry)| entry.sin() * (k as f64).cos()).sum()
}

#[differentiable]
fn by_lu(x: &[f64]) -> f64 {
    let mut a = dominant(x);
    let n = a.nrows();
    a.swap_rows(0, 2);
    a.swap_rows(2, n - 1);
    let (vector, wide) = (DVector::from_column_slice(&x[..n]), DMatrix::from_row_slice(n, n, x));
    let lu = a.clone().lu();
    let solutions = lu.solve(&vector).unwrap().norm() + weighted(&a.clone().lu().solve(&wide).unwrap());
    solutions
        + lu.determinant()
        + a.determinant()
        + weighted(&lu.try_inverse().unwrap())
        + a.try_inverse().unwrap().norm()
}

#[differentiable]
fn by_cholesky(x: &[f64]) -> f64 {
    let a = dominant(x);
    let n = a.nrows();
    let (vector, wide) = (DVector::from_column_slice(&x[..n]), DMatrix::from_row_slice(n, n, x));
    let factor = a.clone().cholesky().unwrap();
    let solutions = factor.solve(&vector).norm() + weighted(&factor.solve(&wide)) + weighted(&factor.inverse());
    let triangles = weighted(&factor.l()) + weighted(factor.l_dirty()) + Cholesky::new(a).unwrap().unpack().norm();
    solutions + triangles + factor.determinant() + factor.ln_determinant()
}

#[test]
fn decompositions_agree_with_the_plain_code() {
    for order in [4, 7, 51] {
        check!(by_lu, numbers(order * order));
        check!(by_cholesky, numbers(order * order));
    }
}

#[test]
fn reverse_mode_nests_over_the_rules() {
    #[differentiable]
    fn both(x: &[f64]) -> f64 {
        let a = dominant(x);
        a.determinant() * weighted(&a.cholesky().unwrap().l())
    }
    #[differentiable]
    fn slope_along(x: &[f64], direction: &[f64]) -> f64 {
        gradient!(both, x).iter().zip(direction).map(|(slope, v)| slope * v).sum()
    }
    let (x, direction) = (numbers(49), numbers(98).split_off(49));
    let bends = gradient!(|x: &[f64]| slope_along(x, &direction), &x);
    assert_near(&bends, &hvp!(both, &x[..] => &direction), 1e-12);
}

#[test]
fn a_failure_is_the_plain_code_s() {
    #[differentiable]
    fn failures(a: &DMatrix<f64>) -> f64 {
        let failed = a.clone().cholesky().is_none() && a.clone().lu().solve(a).is_none();
        if failed && a.clone().try_inverse().is_none() { a[0] } else { 0.0 }
    }
    assert_eq!(gradient!(failures, &DMatrix::from_element(8, 8, 1.0))[0], 1.0);
}

#[test]
fn rules_nest_to_the_third_order() {
    #[differentiable]
    fn scaled(t: f64) -> f64 {
        let a = DMatrix::from_fn(8, 8, |i, j| if i == j { t } else { 0.0 });
        (&a * &a).determinant() + a.clone().cholesky().unwrap().inverse().trace()
    }
    #[differentiable]
    fn slope(t: f64) -> f64 {
        gradient!(scaled, t)
    }
    #[differentiable]
    fn bend(t: f64) -> f64 {
        derivative!(slope, t)
    }
    assert_near(&[gradient!(bend, 1.0)], &[16.0 * 15.0 * 14.0 - 48.0], 1e-12);
}

#[differentiable]
fn determinant(a: &DMatrix<f64>) -> f64 {
    a.determinant()
}

fn cofactors(a: &DMatrix<f64>) -> DMatrix<f64> {
    let minor = |i, j| a.clone().remove_row(i).remove_column(j).determinant();
    DMatrix::from_fn(a.nrows(), a.nrows(), |i, j| if (i + j) % 2 == 0 { minor(i, j) } else { -minor(i, j) })
}

#[test]
fn a_singular_determinant_has_its_cofactors_for_a_gradient() {
    for n in [4, 8] {
        let regular = DMatrix::from_vec(n, n, numbers(n * n));
        let (mut zero_column, mut rounded) = (regular.clone(), regular.clone());
        zero_column.column_mut(1).fill(0.0);
        rounded.set_column(1, &(regular.column(0) * 0.3));
        let mut two_short = zero_column.clone();
        two_short.column_mut(2).fill(0.0);
        for a in [zero_column, rounded, two_short, DMatrix::zeros(n, n)] {
            assert_near(gradient!(determinant, &a).as_slice(), cofactors(&a).as_slice(), 1e-10);
            // Each entry occurs linearly, so a whole step is exact.
            let mut moved = a.clone();
            moved[(0, 1)] += 1.0;
            let bends = DMatrix::from(hessian!(determinant, &a)).column(n).into_owned();
            assert_near(bends.as_slice(), (cofactors(&moved) - cofactors(&a)).as_slice(), 1e-10);
        }
    }
    let corner = Matrix4::from_diagonal(&[0.0, 1.0, 2.0, 3.0].into());
    let slopes = gradient!(|a: Matrix4<f64>| a.determinant() + a.lu().determinant(), corner);
    assert_eq!(slopes, Matrix4::from_diagonal(&[12.0, 0.0, 0.0, 0.0].into()));
}

#[differentiable]
fn determinant_of(lu: LU<f64, Dyn, Dyn>) -> f64 {
    lu.determinant()
}

#[differentiable]
fn handing_on(a: &DMatrix<f64>) -> f64 {
    let lu = a.clone().lu();
    determinant_of(lu)
}

#[test]
fn a_decomposition_that_is_handed_on_keeps_its_type() {
    let a = DMatrix::from_vec(8, 8, numbers(64));
    assert_near(gradient!(handing_on, &a).as_slice(), cofactors(&a).as_slice(), 1e-10);
}

#[test]
#[should_panic = "call `determinant` on the matrix"]
fn a_singular_one_refuses_its_determinant() {
    gradient!(handing_on, &DMatrix::from_element(3, 3, 1.0));
}

#[test]
fn a_zero_cotangent_absorbs_an_infinite_solution() {
    let (a, mut b) = (DMatrix::identity(8, 8) * 2.0, DMatrix::from_element(8, 8, 4.0));
    b[(3, 7)] = f64::INFINITY;
    let slopes = gradient!(|a: &DMatrix<f64>| a.clone().lu().solve(&b).unwrap().column(0).sum(), &a);
    assert_eq!(slopes, DMatrix::from_element(8, 8, -1.0));
}
