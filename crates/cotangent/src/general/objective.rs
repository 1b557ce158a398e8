//! What a function may return to `gradient!` and its kin, and how that is taken apart and put together again.

use core::convert::Infallible;
use core::marker::PhantomData;

use super::shift::Layer;
use crate::scalar::{Mode, Num, Real};

/// What a function must return to have a gradient: a float, perhaps with a by-product, perhaps in a `Result`.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a function that returns one float",
    label = "this does not return a float, a pair of a float and a by-product, or a `Result` of either",
    note = "for several outputs use `jacobian!` or `pullback!`"
)]
pub trait Objective<M> {
    /// Unknown if the trait is not implemented, which silences further errors.
    type Itself;
    type Float: Real;
    type ByProduct;
    type Error;
    /// The function's value, given its float and its by-product.
    type Value<N, B>;
    /// What the macro returns, given the plain error.
    type Outcome<T, E>;

    fn split(self) -> Split<Self, M>;
    fn value<N, B>(float: N, by_product: B) -> Self::Value<N, B>;
    fn outcome<T, E>(result: Result<T, E>) -> Self::Outcome<T, E>;
}

type Split<O, M> =
    Result<(Num<<O as Objective<M>>::Float, M>, <O as Objective<M>>::ByProduct), <O as Objective<M>>::Error>;

macro_rules! infallible {
    ($([$($generics:tt)*] $Objective:ty, $ByProduct:ty, $Value:ty, $split:expr, $join:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<F: Real, M: Mode, $($generics)*> Objective<M> for $Objective {
            type Itself = Self;
            type Float = F;
            type ByProduct = $ByProduct;
            type Error = Infallible;
            type Value<N, B> = $Value;
            type Outcome<T, E> = T;

            #[inline(always)]
            fn split(self) -> Split<Self, M> {
                Ok($split(self))
            }

            #[inline(always)]
            fn value<N, B>(float: N, by_product: B) -> $Value {
                $join(float, by_product)
            }

            #[inline(always)]
            fn outcome<T, E>(result: Result<T, E>) -> T {
                result.unwrap_or_else(|_| unreachable!("`split` gives no error"))
            }
        }
    )*};
}
infallible! {
    [] Num<F, M>, (), N, |number| (number, ()), |float, _| float;
    [P] (Num<F, M>, P), P, (N, B), core::convert::identity, |float, by_product| (float, by_product);
}

#[diagnostic::do_not_recommend]
impl<M: Mode, O: Objective<M, Error = Infallible>, X> Objective<M> for Result<O, X> {
    type Itself = Self;
    type Float = O::Float;
    type ByProduct = O::ByProduct;
    type Error = X;
    type Value<N, B> = O::Value<N, B>;
    type Outcome<T, E> = Result<T, E>;

    #[inline(always)]
    fn split(self) -> Split<Self, M> {
        self.map(|objective| objective.split().unwrap_or_else(|never| match never {}))
    }

    #[inline(always)]
    fn value<N, B>(float: N, by_product: B) -> O::Value<N, B> {
        O::value(float, by_product)
    }

    #[inline(always)]
    fn outcome<T, E>(result: Result<T, E>) -> Result<T, E> {
        result
    }
}

/// Remembers an objective's type, to put its parts together again.
pub struct Form<O, M>(PhantomData<(O, M)>);

impl<O, M> Default for Form<O, M> {
    fn default() -> Self {
        Form(PhantomData)
    }
}

#[inline(always)]
pub fn split<M, O: Objective<M, Itself = P>, P>(output: O) -> (Form<P, M>, Split<O, M>) {
    (Form(PhantomData), output.split())
}

impl<M: Mode, O: Objective<M>> Form<O, M> {
    #[inline(always)]
    pub fn value<B>(&self, number: Num<O::Float, M>, by_product: B) -> O::Value<O::Float, B> {
        O::value(number.value, by_product)
    }

    #[inline(always)]
    pub fn twin_value<B>(&self, number: Num<O::Float, M>, by_product: B) -> O::Value<Num<O::Float, M::Outer>, B>
    where
        M: Layer,
    {
        O::value(Num { value: number.value, derivative: number.derivative.outer() }, by_product)
    }

    #[inline(always)]
    pub fn outcome<T, E>(&self, result: Result<T, E>) -> O::Outcome<T, E> {
        O::outcome(result)
    }
}
