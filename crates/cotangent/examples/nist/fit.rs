//! The method of Levenberg and Marquardt, which `argmin` lacks. Plain Gauss-Newton diverges from many of NIST's starts.

use cotangent::value_and_jacobian;

use crate::file::Dataset;
use crate::triangle::Triangle;

const MAX_STEPS: usize = 5000;

pub struct Fit {
    pub parameters: Vec<f64>,
    pub deviations: Vec<f64>,
    /// The standard deviation of the residuals.
    pub scatter: f64,
    pub steps: usize,
}

/// The model as a linear one, near `parameters`.
struct Point {
    parameters: Vec<f64>,
    residual_norm: f64,
    equations: Triangle,
}

impl Point {
    /// `None` if a residual or a derivative is not finite.
    fn at(parameters: Vec<f64>, Dataset { residual, rows, .. }: &Dataset) -> Option<Point> {
        let (residuals, jacobian) = value_and_jacobian!(|b: &[f64]| residual.values(b, rows), &parameters);
        let mut equations = Triangle::new(parameters.len());
        residuals.iter().enumerate().for_each(|(row, residual)| equations.add(jacobian.row(row), -residual));
        let is_finite = residuals.iter().chain(jacobian.as_slice()).all(|number| number.is_finite());
        is_finite.then(|| Point { parameters, residual_norm: residuals.into_iter().fold(0.0, f64::hypot), equations })
    }

    /// Where the linear model is least, if moving each parameter costs as much as its penalty.
    fn step(&self, penalties: impl IntoIterator<Item = f64>, data: &Dataset) -> Option<Point> {
        let mut equations = self.equations.clone();
        for (column, penalty) in penalties.into_iter().enumerate() {
            let mut coefficients = vec![0.0; self.parameters.len()];
            coefficients[column] = penalty;
            equations.add(&coefficients, 0.0);
        }
        Point::at(self.parameters.iter().zip(equations.solution()).map(|(b, step)| b + step).collect(), data)
    }
}

/// `None` if the model is not finite at `start`.
pub fn fit(data: &Dataset, start: Vec<f64>) -> Option<Fit> {
    // A step is measured against the start. The first are short, since a long one can cross a pole or reach a plateau.
    let units: Vec<f64> = start.iter().map(|&value| if value == 0.0 { 1.0 } else { value.abs() }).collect();
    let (mut point, mut damping, mut steps) = (Point::at(start, data)?, 10.0_f64, 0);
    while steps < MAX_STEPS && damping < 1e20 {
        match point.step(units.iter().map(|unit| damping * point.residual_norm / unit), data) {
            Some(next) if next.residual_norm < point.residual_norm => {
                (point, damping, steps) = (next, (damping / 2.0).max(f64::EPSILON), steps + 1);
            }
            _ => damping *= 1.5,
        }
    }
    // Rounding hides the last half of the digits from the norm, but not from the derivatives.
    while steps < MAX_STEPS
        && let Some(next) = point.step([], data)
        && next.equations.reach() < point.equations.reach()
    {
        (point, steps) = (next, steps + 1);
    }
    let scatter = point.residual_norm / ((data.rows.len() - units.len()) as f64).sqrt();
    let deviations = point.equations.uncertainties().into_iter().map(|uncertainty| scatter * uncertainty).collect();
    Some(Fit { parameters: point.parameters, deviations, scatter, steps })
}
