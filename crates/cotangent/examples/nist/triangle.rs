//! Linear least squares by Givens rotations. The normal equations would square a condition that is already poor.

/// The rows of `[R | Qᵀb]`, for the equations `Ax = b` that were added so far.
#[derive(Clone)]
pub struct Triangle(Vec<Vec<f64>>);

impl Triangle {
    pub fn new(unknowns: usize) -> Self {
        Triangle(vec![vec![0.0; unknowns + 1]; unknowns])
    }

    pub fn add(&mut self, coefficients: &[f64], right: f64) {
        let mut equation = [coefficients, &[right]].concat();
        for (i, row) in self.0.iter_mut().enumerate() {
            if equation[i] != 0.0 {
                let length = row[i].hypot(equation[i]);
                let (cos, sin) = (row[i] / length, equation[i] / length);
                for (kept, new) in row[i..].iter_mut().zip(&mut equation[i..]) {
                    (*kept, *new) = (cos * *kept + sin * *new, cos * *new - sin * *kept);
                }
            }
        }
    }

    /// The norm of the part of `b` that `A` can reach.
    pub fn reach(&self) -> f64 {
        self.0.iter().map(|row| row[self.0.len()]).fold(0.0, f64::hypot)
    }

    pub fn solution(&self) -> Vec<f64> {
        self.substitute(|i| self.0[i][self.0.len()])
    }

    /// The square roots of the diagonal of `(AᵀA)⁻¹`, which are the norms of the rows of `R⁻¹`.
    pub fn uncertainties(&self) -> Vec<f64> {
        let size = self.0.len();
        let inverse: Vec<_> = (0..size).map(|column| self.substitute(|i| f64::from(i == column))).collect();
        (0..size).map(|i| inverse.iter().map(|column| column[i]).fold(0.0, f64::hypot)).collect()
    }

    fn substitute(&self, right: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut x = vec![0.0; self.0.len()];
        for (i, row) in self.0.iter().enumerate().rev() {
            x[i] = (right(i) - row.iter().zip(&x).skip(i + 1).map(|(r, x)| r * x).sum::<f64>()) / row[i];
        }
        x
    }
}
