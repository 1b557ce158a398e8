//! Converts between flat numbers and what the user's rule functions take and give.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::flat::{Flat, Refill};
use crate::scalar::{Mode, Num, Real, constant};
use crate::tangent::{Differentiable, Lower, Ones, Seeds, Visitor, Zeros};

/// The shape of an argument or an output, as its filled-out zero tangent, and what the user calls it.
pub struct Form<T> {
    zero: T,
    name: &'static str,
}

impl<T> Form<T> {
    pub fn of(primal: &impl Differentiable<Tangent = T>, name: &'static str) -> Self {
        Self { zero: primal.__tangent(&mut Zeros), name }
    }
}

/// How a rule function is called in mode `M`: as its twin if it `HAS_TWIN`, which gives every order, or else as it is.
#[derive(Clone, Copy)]
pub struct Calling<const HAS_TWIN: bool, M> {
    function: &'static str,
    rule: &'static str,
    mode: PhantomData<M>,
}

impl<const HAS_TWIN: bool, M: Mode> Calling<HAS_TWIN, M> {
    pub fn new(function: &'static str, rule: &'static str) -> Self {
        Self { function, rule, mode: PhantomData }
    }

    /// Starts on numbers that the rule function is to be given.
    pub fn refill(self, numbers: &[Num<f64, M>]) -> Refill<'_, M> {
        let Self { function, rule, .. } = self;
        assert!(
            HAS_TWIN || numbers.iter().all(|number| number.derivative.is_constant()),
            "the rule of `{function}` gives only first derivatives; for higher ones put `#[differentiable]` on `{rule}`"
        );
        Refill::new(numbers)
    }

    /// One float for each of the form's.
    fn filled_out<T: Differentiable<Tangent = T>>(self, form: &Form<T>, tangent: &T) -> Vec<f64> {
        let (Self { function, rule, .. }, mut seeds) = (self, Seeds::default());
        if let Err(error) = form.zero.__flatten(Some(tangent), &mut seeds) {
            panic!(
                "`{rule}`, the rule of `{function}`, gave a tangent of the wrong shape: {}",
                error.within(form.name)
            );
        }
        seeds.values.collect()
    }
}

impl<M: Mode> Calling<false, M> {
    pub fn argument<T>(self, plain: T, _: &mut Refill<M>) -> T {
        plain
    }

    pub fn output<T: Differentiable>(self, plain: T, numbers: &mut Flat<M>) -> T {
        numbers.push_constants(&plain);
        plain
    }

    pub fn tangent<T: Differentiable<Tangent = T>>(self, form: &Form<T>, refill: &mut Refill<M>) -> T {
        form.zero.__tangent(refill)
    }

    pub fn spread<T: Differentiable<Tangent = T>>(self, form: &Form<T>, tangent: T, numbers: &mut Flat<M>) {
        numbers.extend(self.filled_out(form, &tangent).into_iter().map(constant));
    }
}

impl<M: Mode> Calling<true, M> {
    pub fn argument<T: Differentiable>(self, plain: T, refill: &mut Refill<M>) -> T::Twin<M> {
        refill.twin(&plain)
    }

    pub fn output<T: Lower<M>>(self, twin: T, numbers: &mut Flat<M>) -> T::Plain {
        numbers.take(&twin)
    }

    pub fn tangent<T: Differentiable>(self, form: &Form<T>, refill: &mut Refill<M>) -> T::Twin<M> {
        refill.twin(&form.zero)
    }

    /// Filling out a tangent of ones shows where the twin's numbers belong, and where it leaves zeros out.
    pub fn spread<T>(self, form: &Form<T>, twin: T::Twin<M>, numbers: &mut Flat<M>)
    where
        T: Differentiable<Tangent = T, Twin<M>: Lower<M, Plain = T>>,
    {
        let mut given = Flat::new();
        let ones = given.take(&twin).__tangent(&mut Ones::default());
        let mut given = Refill::new(&given);
        let number = |mark: f64| if mark == 0.0 { constant(0.0) } else { given.number() };
        numbers.extend(self.filled_out(form, &ones).into_iter().map(number));
    }
}

/// An argument by which a `derivative =` gives no derivative, though it may hold floats. See Note [Probes].
pub struct Unmentioned<'a, T: ?Sized, M>(pub &'a T, pub PhantomData<M>);

impl<M: Mode, T: Lower<M> + ?Sized> Unmentioned<'_, T, M> {
    pub fn require_constant(self, function: &str, parameter: &str) {
        struct AllConstant(bool);
        impl<M: Mode> Visitor<M> for AllConstant {
            fn visit<F: Real>(&mut self, number: Num<F, M>) {
                self.0 &= number.derivative.is_constant();
            }
        }
        let mut all = AllConstant(true);
        self.0.lower(&mut all);
        assert!(
            all.0,
            "the rule of `{function}` gives no derivative by `{parameter}`, because `derivative =` covers only `f64` \
             and `f32` parameters; write `pullback =` and `pushforward =`, or mark `{parameter}` `#[no_derivative]`"
        );
    }
}

pub trait Unwatched: Sized {
    #[inline(always)]
    fn require_constant(self, _: &str, _: &str) {}
}

impl<T: ?Sized, M> Unwatched for Unmentioned<'_, T, M> {}
