//! The arguments of a fused function, as one list of scalars. See Note [Fusing].

use core::marker::PhantomData;

use crate::scalar::{Mode, Num, Real, constant, convert};
use crate::tangent::{Cotangents, NoTangent, array_of};

/// A float, an integer or a boolean, in a call from code in mode `M`.
#[derive(Clone, Copy)]
pub struct Scalar<M> {
    pub(super) number: Num<f64, M>,
    /// `None` for a float.
    pub(super) word: Option<u64>,
    pub(super) direction: Num<f64, M>,
    /// Whether its cotangent is asked for.
    pub(super) is_input: bool,
}

impl<M: Mode> Scalar<M> {
    const ZERO: Self = Scalar { number: constant(0.0), word: None, direction: constant(0.0), is_input: false };
}

/// A fixed number of scalars. Each is found from its index alone, so that no cursor has to be optimised away.
pub trait Scalars<M: Mode> {
    const COUNT: usize;

    fn scalar(&self, index: usize) -> Scalar<M>;
}

/// Scalars whose tangent, in a twin of mode `M`, has a number for each float.
pub trait Shaped<M: Mode>: Scalars<M> {
    type Tangent;

    fn tangent(slopes: &mut Slopes<'_, M>) -> Self::Tangent;
}

/// The cotangents of the inputs, in order.
pub struct Slopes<'a, M>(pub(super) &'a [Num<f64, M>]);

impl<M: Mode> Slopes<'_, M> {
    #[inline(always)]
    fn number<F: Real>(&mut self) -> Num<F, M> {
        let first = self.0[0];
        self.0 = &self.0[1..];
        convert(first)
    }
}

impl<M: Mode> Cotangents for Slopes<'_, M> {
    #[inline(always)]
    fn next<F: Real>(&mut self) -> F {
        self.number().value
    }

    #[inline(always)]
    fn fill<F: Real>(&mut self, tangents: &mut [F]) {
        let (first, rest) = self.0.split_at(tangents.len());
        (0..first.len()).for_each(|index| tangents[index] = F::narrow(first[index].value));
        self.0 = rest;
    }
}

macro_rules! scalars {
    ($([$($generics:tt)*] $($T:ty),* => $Tangent:ty, |$value:ident| $field:ident: $contents:expr, $tangent:expr;)*) => {
        $(scalars!(@each [$($generics)*] [$($T),*] $Tangent, |$value| $field: $contents, $tangent);)*
    };
    (@each $generics:tt [$($T:ty),*] $Tangent:ty, |$value:ident| $field:ident: $contents:expr, $tangent:expr) => {
        $(scalars!(@one $generics $T, $Tangent, |$value| $field: $contents, $tangent);)*
    };
    (@one [$($generics:tt)*] $T:ty, $Tangent:ty, |$value:ident| $field:ident: $contents:expr, $tangent:expr) => {
        impl<M: Mode, $($generics)*> Scalars<M> for $T {
            const COUNT: usize = 1;

            #[inline(always)]
            fn scalar(&self, _: usize) -> Scalar<M> {
                let $value = *self;
                Scalar { $field: $contents, ..Scalar::ZERO }
            }
        }

        impl<M: Mode, $($generics)*> Shaped<M> for $T {
            type Tangent = $Tangent;

            #[inline(always)]
            fn tangent(slopes: &mut Slopes<'_, M>) -> $Tangent {
                $tangent(slopes)
            }
        }
    };
}
scalars! {
    [F: Real] Num<F, M> => Self, |number| number: convert(number), Slopes::number;
    [] f64, f32 => Num<Self, M>, |float| number: constant(float.widen()), Slopes::number;
    [] bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => NoTangent, |word| word: Some(word as u64), |_| NoTangent;
}

impl<M: Mode, T: Scalars<M>> Scalars<M> for &T {
    const COUNT: usize = T::COUNT;

    #[inline(always)]
    fn scalar(&self, index: usize) -> Scalar<M> {
        T::scalar(self, index)
    }
}

impl<M: Mode, T: Shaped<M>> Shaped<M> for &T {
    type Tangent = T::Tangent;

    #[inline(always)]
    fn tangent(slopes: &mut Slopes<'_, M>) -> T::Tangent {
        T::tangent(slopes)
    }
}

impl<M: Mode, T: Scalars<M>, const N: usize> Scalars<M> for [T; N] {
    const COUNT: usize = T::COUNT.saturating_mul(N);

    #[inline(always)]
    fn scalar(&self, index: usize) -> Scalar<M> {
        self[index / T::COUNT.max(1)].scalar(index % T::COUNT.max(1))
    }
}

impl<M: Mode, T: Shaped<M>, const N: usize> Shaped<M> for [T; N] {
    type Tangent = [T::Tangent; N];

    #[inline(always)]
    fn tangent(slopes: &mut Slopes<'_, M>) -> Self::Tangent {
        array_of(
            #[inline(always)]
            |_| T::tangent(slopes),
        )
    }
}

macro_rules! tuples {
    ($(($($T:ident $position:tt),+))*) => {$(
        impl<M: Mode, $($T: Scalars<M>),+> Scalars<M> for ($($T,)+) {
            const COUNT: usize = 0_usize $(.saturating_add($T::COUNT))+;

            #[inline(always)]
            fn scalar(&self, index: usize) -> Scalar<M> {
                $(let Some(index) = index.checked_sub($T::COUNT) else { return self.$position.scalar(index) };)+
                unreachable!("{index} scalars too far")
            }
        }

        impl<M: Mode, $($T: Shaped<M>),+> Shaped<M> for ($($T,)+) {
            type Tangent = ($($T::Tangent,)+);

            #[inline(always)]
            fn tangent(slopes: &mut Slopes<'_, M>) -> Self::Tangent {
                ($($T::tangent(slopes),)+)
            }
        }
    )*};
}
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// An argument whose cotangents are asked for.
pub struct Sought<T>(pub T);

impl<M: Mode, T: Scalars<M>> Scalars<M> for Sought<T> {
    const COUNT: usize = T::COUNT;

    #[inline(always)]
    fn scalar(&self, index: usize) -> Scalar<M> {
        let scalar = self.0.scalar(index);
        Scalar { is_input: scalar.word.is_none(), ..scalar }
    }
}

/// An argument and its direction.
pub struct Moving<T, D>(pub T, pub D);

impl<M: Mode, T: Scalars<M>, D: Scalars<M>> Scalars<M> for Moving<T, D> {
    const COUNT: usize = if T::COUNT == D::COUNT { T::COUNT } else { usize::MAX };

    #[inline(always)]
    fn scalar(&self, index: usize) -> Scalar<M> {
        Scalar { direction: self.1.scalar(index).number, ..self.0.scalar(index) }
    }
}

/// Stands for any other value. No function takes as many scalars.
pub struct Unfit;

impl<M: Mode> Scalars<M> for Unfit {
    const COUNT: usize = usize::MAX;

    fn scalar(&self, _: usize) -> Scalar<M> {
        unreachable!("the call is refused")
    }
}

/// A value of any type. The inherent methods win wherever it is [`Shaped`]. See Note [Probes].
pub struct Operand<'a, M, T: ?Sized>(pub &'a T, pub PhantomData<M>);

impl<'a, M: Mode, T: Shaped<M>> Operand<'a, M, T> {
    #[inline(always)]
    pub fn offer_scalars(self) -> &'a T {
        self.0
    }

    #[inline(always)]
    pub fn read_tangent(self, slopes: &mut Slopes<'_, M>) -> T::Tangent {
        T::tangent(slopes)
    }
}

pub trait Unshaped<M>: Sized {
    #[inline(always)]
    fn offer_scalars(self) -> Unfit {
        Unfit
    }

    fn read_tangent<T>(self, _: &mut Slopes<'_, M>) -> T {
        unreachable!("the call is refused")
    }
}

impl<M, T: ?Sized> Unshaped<M> for Operand<'_, M, T> {}
