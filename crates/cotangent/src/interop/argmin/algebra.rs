//! What Newton's method and its kin ask of a [`Matrix`]. The `Vec<Vec<f64>>` of `argmin-math` has no inverse.

use alloc::format;
use alloc::vec::Vec;

use argmin_math::{ArgminDot, ArgminInv, ArgminTranspose, Error};

use crate::Matrix;
use crate::roots::inverse;

impl ArgminDot<Vec<f64>, Vec<f64>> for Matrix {
    fn dot(&self, vector: &Vec<f64>) -> Vec<f64> {
        self.mul_vec(vector)
    }
}

impl ArgminDot<Matrix, Matrix> for Matrix {
    fn dot(&self, right: &Matrix) -> Matrix {
        let [rows, inner, depth, columns] = [self.nrows(), self.ncols(), right.nrows(), right.ncols()];
        assert!(inner == depth, "a {rows} × {inner} matrix cannot multiply a {depth} × {columns} matrix");
        let transposed = right.clone().t();
        Matrix::from_rows(rows, columns, (0..rows).flat_map(|row| transposed.mul_vec(self.row(row))).collect())
    }
}

impl ArgminTranspose<Matrix> for Matrix {
    fn t(self) -> Matrix {
        let (rows, columns) = (self.nrows(), self.ncols());
        Matrix::from_rows(columns, rows, (0..rows * columns).map(|at| self[(at % rows, at / rows)]).collect())
    }
}

impl ArgminInv<Matrix> for Matrix {
    fn inv(&self) -> Result<Matrix, Error> {
        let (rows, columns) = (self.nrows(), self.ncols());
        let refusal = |cause| Error::msg(format!("a {rows} × {columns} matrix has no inverse: it is {cause}"));
        if rows != columns {
            return Err(refusal("not square"));
        }
        if !self.as_slice().iter().all(|entry| entry.is_finite()) {
            return Err(refusal("not finite"));
        }
        inverse(self).ok_or_else(|| refusal("singular"))
    }
}
