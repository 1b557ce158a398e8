//! The derivatives of a small compiled function, with no tape and no workspace.
//!
//! Note [Fusing]: a function of a few scalars that has no loop, call or memory once it is simplified needs nowhere to keep
//! its values. Its two sweeps become one function, which is inlined where the gradient is asked for. That is generic over
//! the mode, so it serves a nested call too, which then needs none of the steps of Note [Nesting].

use core::marker::PhantomData;

use super::exchange::same;
use super::scalars::{Scalar, Scalars, Slopes};
use crate::general::{Formula, Results, Rev, Sparse, Taped, apply_formula};
use crate::scalar::{Mode, Num, Plain, Real, constant, convert};
use crate::tangent::{unrolled, unrolled_array};

/// A function of `N` scalars, each at its place in one of two arrays. The defaults are for one that is not fused.
pub trait Fused<const N: usize>: Copy {
    const IS_FUSED: bool = false;

    fn value<M: Mode>(_: [Num<f64, M>; N], _: [u64; N]) -> Num<f64, M> {
        unreachable!("the function is not fused")
    }

    fn gradient<M: Mode>(_: [Num<f64, M>; N], _: [u64; N]) -> Results<M, N> {
        unreachable!("the function is not fused")
    }
}

/// The modes that watch or trace a function, and those of higher orders, run its twin.
const fn fuses<M: Mode, E: Fused<N>, A: Scalars<M>, const N: usize>() -> bool {
    E::IS_FUSED && A::COUNT == N && (M::RUNS_SWEEPS || M::IS_TAPED)
}

/// One `part` of each scalar.
#[inline(always)]
fn each<M: Mode, T: Copy, const N: usize>(arguments: &impl Scalars<M>, part: impl Fn(Scalar<M>) -> T) -> [T; N] {
    unrolled_array(
        #[inline(always)]
        |index| part(arguments.scalar(index)),
    )
}

#[derive(Clone, Copy)]
struct Gradient<E, const N: usize> {
    function: PhantomData<E>,
    words: [u64; N],
    is_input: [bool; N],
    gives_value: bool,
}

/// What is not asked for is a constant, which is neither computed nor recorded.
impl<E: Fused<N>, const N: usize> Formula<N, N> for Gradient<E, N> {
    #[inline(always)]
    fn evaluate<M: Mode>(self, inputs: [Num<f64, M>; N]) -> Results<M, N> {
        let (value, cotangents) = E::gradient(inputs, self.words);
        let (mut slopes, mut count) = ([constant(0.0); N], 0);
        unrolled::<N>(
            #[inline(always)]
            |index| {
                if self.is_input[index] {
                    slopes[count] = cotangents[index];
                    count += 1;
                }
            },
        );
        (if self.gives_value { value } else { constant(0.0) }, slopes)
    }
}

/// Lets `collect` take the value and the inputs' cotangents. Runs nothing if it gives `None`.
#[inline(always)]
pub fn fused_gradient<M: Mode, E: Fused<N>, A: Scalars<M>, F: Real, T, const N: usize>(
    _: E,
    _: PhantomData<(F, M)>,
    arguments: A,
    gives_value: bool,
    collect: impl FnOnce(Num<F, M>, Slopes<'_, M>) -> T,
) -> Option<T> {
    if const { !fuses::<M, E, A, N>() } {
        return None;
    }
    let (words, is_input) = (each(&arguments, |it| it.word.unwrap_or(0)), each(&arguments, |it| it.is_input));
    let formula = Gradient::<E, N> { function: PhantomData, words, is_input, gives_value };
    let (value, slopes) = apply_formula(formula, each(&arguments, |it| it.number));
    Some(collect(convert(value), Slopes(&slopes)))
}

/// Stands in for a twin on the tape, and records only the gradient. Runs nothing if it gives `None`.
#[inline(always)]
pub fn fused_twin<M: Mode, E: Fused<N>, A: Scalars<M>, F: Real, const N: usize>(
    _: E,
    _: PhantomData<(F, M)>,
    arguments: A,
) -> Option<Num<F, M>> {
    if const { !fuses::<M, E, A, N>() || !M::IS_TAPED || !M::Swept::IS_PLAIN } {
        return None;
    }
    #[cfg(feature = "std")]
    if !super::node::are_sweeps_allowed() {
        core::hint::cold_path();
        return None;
    }
    let operands: [Num<f64, Taped>; N] = each(&arguments, |it| same(it.number));
    let words = each(&arguments, |it| it.word.unwrap_or(0));
    let (primals, mut is_constant) = (unrolled_array(|index| Rev::primal(operands[index])), true);
    unrolled::<N>(|index| is_constant &= operands[index].derivative.is_constant());
    if is_constant {
        return Some(constant(F::narrow(E::value(primals, words).value)));
    }
    let formula = Gradient::<E, N> { function: PhantomData, words, is_input: [true; N], gives_value: true };
    let (value, slopes) = apply_formula(formula, primals);
    let slot = Rev::combination(&operands, unrolled_array(|index| Some(slopes[index].value)));
    Some(same(Rev::taped(convert::<F, _, Plain>(value), slot)))
}

#[derive(Clone, Copy)]
struct Directional<E, const N: usize> {
    function: PhantomData<E>,
    words: [u64; N],
    direction: [f64; N],
    gives_value: bool,
}

impl<E: Fused<N>, const N: usize> Formula<N, 1> for Directional<E, N> {
    #[inline(always)]
    fn evaluate<M: Mode>(self, inputs: [Num<f64, M>; N]) -> Results<M, 1> {
        let duals = unrolled_array(
            #[inline(always)]
            |index| {
                let seed = self.direction[index];
                Sparse::dual(inputs[index], [(seed != 0.0).then_some(constant(seed))])
            },
        );
        let output = E::value(duals, self.words);
        (if self.gives_value { Sparse::primal(output) } else { constant(0.0) }, [output.derivative.tangent(0)])
    }
}

/// Lets `collect` take the value and its tangent, unless the direction itself has a derivative. Runs nothing if it gives `None`.
#[inline(always)]
pub fn fused_jvp<M: Mode, E: Fused<N>, A: Scalars<M>, F: Real, T, const N: usize>(
    _: E,
    _: PhantomData<(F, M)>,
    arguments: A,
    gives_value: bool,
    collect: impl FnOnce(Num<F, M>, Num<F, M>) -> T,
) -> Option<T> {
    if const { !fuses::<M, E, A, N>() } {
        return None;
    }
    let (direction, mut is_constant): ([_; N], _) = (each(&arguments, |it| it.direction), true);
    unrolled::<N>(|index| is_constant &= direction[index].derivative.is_constant());
    if !is_constant {
        return None;
    }
    let (words, direction) = (each(&arguments, |it| it.word.unwrap_or(0)), each(&arguments, |it| it.direction.value));
    let formula = Directional::<E, N> { function: PhantomData, words, direction, gives_value };
    let (value, [slope]) = apply_formula(formula, each(&arguments, |it| it.number));
    Some(collect(convert(value), convert(slope)))
}
