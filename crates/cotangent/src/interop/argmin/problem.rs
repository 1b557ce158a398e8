//! A function with its start, and the way between its parameters and a solver's vectors.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::convert::identity;
use core::fmt::{self, Debug};
use core::ops::IndexMut;

use argmin::core::Error;

use super::steps::{Answer, Copyable, Function, Request};
use crate::Matrix;
use crate::tangent::visit;

/// What [`argmin_problem!`](crate::argmin_problem) gives: a function of parameters `T`, for the solvers of `argmin`.
///
/// For a function that returns a float, it is a `CostFunction`, a `Gradient` and a `Hessian`. For any other, it is an
/// `Operator` and a `Jacobian`. So is a reference to it. The solver sees vectors `V`, in the order of
/// [`to_flat`](crate::Differentiable::to_flat), and matrices `M`.
///
/// ```
/// use argmin::core::{Executor, State};
/// use argmin::solver::newton::Newton;
///
/// let problem = cotangent::argmin_problem!(|(a, b): (f64, f64)| (a - 1.0).powi(2) + (a + b).powi(2), (0.0, 0.0));
/// let solved = Executor::new(&problem, Newton::<f64>::new()).configure(|s| s.param(problem.start()).max_iters(1)).run()?;
/// assert_eq!(problem.parameters(solved.state.get_param().unwrap())?, (1.0, -1.0));
/// # Ok::<(), argmin::core::Error>(())
/// ```
#[derive(Clone)]
pub struct ArgminProblem<T, F, V = Vec<f64>, M = Matrix> {
    start: T,
    function: F,
    vector: fn(Vec<f64>) -> V,
    zeros: fn(usize, usize) -> M,
}

impl<T, F> ArgminProblem<T, F> {
    pub(super) fn new(start: T, function: F) -> Self {
        let zeros = |rows, columns| Matrix::from_rows(rows, columns, vec![0.0; rows * columns]);
        ArgminProblem { start, function, vector: identity, zeros }
    }

    /// The same problem on the types of another backend of `argmin-math`, of whichever version.
    ///
    /// `vector` converts a `Vec`. `zeros` makes a matrix with the given numbers of rows and of columns. The problem then
    /// sets each entry by its `(row, column)`, so the backend's layout does not matter. For `nalgebra`, write
    /// `with_backend(DVector::from_vec, DMatrix::zeros)`.
    ///
    /// ```
    /// use argmin::core::Jacobian;
    /// use cotangent::{Matrix, argmin_problem};
    ///
    /// let problem = argmin_problem!(|x: &[f64]| [x[0] * x[1]], &[2.0, 3.0])
    ///     .with_backend(Vec::from, |rows, columns| Matrix::from_rows(rows, columns, vec![0.0; rows * columns]));
    /// assert_eq!(problem.jacobian(&problem.start())?.row(0), [3.0, 2.0]);
    /// # Ok::<(), argmin::core::Error>(())
    /// ```
    pub fn with_backend<V, M: IndexMut<(usize, usize), Output = f64>>(
        self,
        vector: fn(Vec<f64>) -> V,
        zeros: fn(usize, usize) -> M,
    ) -> ArgminProblem<T, F, V, M> {
        ArgminProblem { start: self.start, function: self.function, vector, zeros }
    }
}

impl<T: Copyable, F, V, M> ArgminProblem<T, F, V, M> {
    /// The start, as the solver's vector.
    ///
    /// ```
    /// let problem = cotangent::argmin_problem!(|p: &(f64, [f64; 2])| p.0 * p.1[0], &(1.0, [2.0, 3.0]));
    /// assert_eq!(problem.start(), [1.0, 2.0, 3.0]);
    /// ```
    pub fn start(&self) -> V {
        (self.vector)(self.start.to_flat())
    }

    /// The parameters that a solver's vector stands for. Whatever has no derivative is as in the start.
    ///
    /// # Errors
    ///
    /// If the length is wrong, or a `#[tangent(construct = ..)]` function refuses a float or changes one.
    ///
    /// ```
    /// let problem = cotangent::argmin_problem!(|(x, n): (f64, i32)| x.powi(n), (1.0, 4));
    /// assert_eq!(problem.parameters(&vec![0.5])?, (0.5, 4));
    /// assert!(problem.parameters(&vec![0.5, 0.5]).is_err());
    /// # Ok::<(), argmin::core::Error>(())
    /// ```
    pub fn parameters<'v>(&self, vector: impl IntoIterator<Item = &'v f64>) -> Result<T, Error> {
        let (flat, mut parameters): (Vec<f64>, _) = (vector.into_iter().copied().collect(), self.start.copy());
        parameters.copy_from_flat(&flat)?;
        unchanged(&parameters, &flat)?;
        Ok(parameters)
    }

    pub(super) fn answer<'v>(&self, vector: impl IntoIterator<Item = &'v f64>, request: Request) -> Answer
    where
        F: Function<T>,
    {
        self.function.answer(self.parameters(vector)?, request)
    }

    pub(super) fn vector(&self, column: Matrix) -> V {
        (self.vector)(column.into_vec())
    }

    pub(super) fn matrix(&self, matrix: Matrix) -> M
    where
        M: IndexMut<(usize, usize), Output = f64>,
    {
        let mut converted = (self.zeros)(matrix.nrows(), matrix.ncols());
        for row in 0..matrix.nrows() {
            for (column, &entry) in matrix.row(row).iter().enumerate() {
                converted[(row, column)] = entry;
            }
        }
        converted
    }
}

/// Derivatives are by the parameters, so they are those by `flat` only if no constructor has changed a float.
fn unchanged(parameters: &impl Copyable, flat: &[f64]) -> Result<(), Error> {
    let (mut given, mut outcome) = (flat.iter(), Ok(()));
    visit(parameters, None, |met| {
        let (path, value, given) = (met.path, met.value, given.next().copied().unwrap_or(f64::NAN));
        let is_kept = value == given || value == f64::from(given as f32) || value.is_nan() && given.is_nan();
        if !is_kept && !met.is_repeated && outcome.is_ok() {
            outcome = Err(Error::msg(format!(
                "a constructor changed `{path}` from {given} to {value}, which the derivatives would miss; \
                 optimise free parameters, and call the constructor in the function"
            )));
        }
    });
    outcome
}

impl<T: Debug, F, V, M> Debug for ArgminProblem<T, F, V, M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ArgminProblem").field("start", &self.start).finish_non_exhaustive()
    }
}
