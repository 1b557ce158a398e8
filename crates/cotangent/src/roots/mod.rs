//! The run time of `root_of =`: derivatives of a solver's result, from the equation that it solves.
//!
//! Note [Roots]
//! The solver runs on plain values, and the residual's Jacobian `J` by the unknowns is factored there, once. The caller's
//! mode then runs the chord iteration `x ← x − J⁻¹ R(x, arguments)` with the value of `x` pinned. Each step makes one more
//! order of derivatives exact. It is ordinary arithmetic, so it serves every mode, and sees each `Param` that `R` reads.

mod factors;
mod graph;
#[cfg(feature = "argmin")]
mod inverse;
mod ordering;
mod passing;
mod swept;
mod system;
mod verdict;

use alloc::vec::Vec;

#[cfg(feature = "argmin")]
pub(crate) use inverse::inverse;
pub use passing::{Success, passed};

use crate::params::Cut;
use crate::rules::Flat;
use crate::scalar::{Mode, Num, constant};
use crate::tangent::Differentiable;

/// One call of a solver, which holds its arguments as plain values.
pub trait Equation {
    /// What the user calls the solver.
    const SOLVER: &str;
    const RESIDUAL: &str;

    type Root: Differentiable;

    fn solve(&mut self) -> Self::Root;

    /// `unknowns` stand for the floats of `root`, and `inputs` for those of the arguments.
    fn residual<M: Mode>(&mut self, root: &Self::Root, unknowns: &[Num<f64, M>], inputs: &[Num<f64, M>]) -> Flat<M>;
}

/// The solver's result, and the numbers in it. See Note [Roots].
pub fn solve<E: Equation, M: Mode>(mut equation: E, inputs: &[Num<f64, M>]) -> (E::Root, Flat<M>) {
    let (root, mut unknowns) = (Cut::enter().leave(equation.solve()), Flat::new());
    unknowns.push_constants(&root);
    if M::ORDER == 0 || unknowns.is_empty() {
        return (root, unknowns);
    }
    let mut residual = equation.residual(&root, &unknowns, inputs);
    let (equations, count) = (residual.len(), unknowns.len());
    assert!(
        equations == count,
        "the residual `{}` gives {equations} floats, but the result of `{}` has {count}; there must be one equation for \
         each unknown",
        E::RESIDUAL,
        E::SOLVER,
    );
    if inputs.iter().chain(&*residual).all(|number| number.derivative.is_constant()) {
        return (root, unknowns);
    }

    let constants: Vec<_> = inputs.iter().map(|input| constant(input.value)).collect();
    let point: Vec<f64> = unknowns.iter().map(|unknown| unknown.value).collect();
    let precision = verdict::Precision::of(&root);
    let linearise = |point: &[f64]| {
        graph::Linearisation::at(point, precision.epsilon, |unknowns| equation.residual(&root, unknowns, &constants))
    };
    let factors = verdict::factors_at_root(&point, precision, linearise).unwrap_or_else(|fault| {
        panic!("`{}` has no derivative here: its residual `{}` {fault}", E::SOLVER, E::RESIDUAL)
    });
    for order in 1..=M::ORDER {
        for (unknown, step) in unknowns.iter_mut().zip(factors.solve(&residual)) {
            unknown.derivative = unknown.derivative.sub(step.derivative);
        }
        if order < M::ORDER {
            residual = equation.residual(&root, &unknowns, inputs);
        }
    }
    (root, unknowns)
}
