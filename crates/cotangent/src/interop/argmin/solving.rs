//! The traits through which solvers see a problem.

use core::ops::IndexMut;

use argmin::core::{CostFunction, Error, Gradient, Hessian, Jacobian, Operator};

use super::ArgminProblem;
use super::steps::{Copyable, Function, Request, Scalar, Vector};
use crate::Matrix;

/// An executor consumes its problem, so a reference has each trait too, and leaves the problem to read the result.
macro_rules! solver_traits {
    ($($Kind:ident: $Trait:ident::$method:ident, $request:ident => $Name:ident = $Type:ty, $convert:expr;)*) => {$(
        solver_traits!(@for ArgminProblem<T, F, V, M>, $Kind $Trait $method $request $Name $Type, $convert);
        solver_traits!(@for &ArgminProblem<T, F, V, M>, $Kind $Trait $method $request $Name $Type, $convert);
    )*};
    (@for $Problem:ty, $Kind:ident $Trait:ident $method:ident $request:ident $Name:ident $Type:ty, $convert:expr) => {
        impl<T: Copyable, F: Function<T, Kind = $Kind>, V, M> $Trait for $Problem
        where
            for<'v> &'v V: IntoIterator<Item = &'v f64>,
            M: IndexMut<(usize, usize), Output = f64>,
        {
            type Param = V;
            type $Name = $Type;

            fn $method(&self, vector: &V) -> Result<$Type, Error> {
                self.answer(vector, Request::$request).map(|answer| $convert(self, answer))
            }
        }
    };
}

solver_traits! {
    Scalar: CostFunction::cost, Value => Output = f64, |_, value: Matrix| value[(0, 0)];
    Scalar: Gradient::gradient, Gradient => Gradient = V, ArgminProblem::vector;
    Scalar: Hessian::hessian, Hessian => Hessian = M, ArgminProblem::matrix;
    Vector: Operator::apply, Value => Output = V, ArgminProblem::vector;
    Vector: Jacobian::jacobian, Jacobian => Jacobian = M, ArgminProblem::matrix;
}
