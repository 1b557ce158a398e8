//! The twins of `as`. A cast between floats has slope 1, and any other is flat.

use crate::scalar::watch::{self, watched};
use crate::scalar::{Mode, Num, Plain, Real, constant};

/// The source of `as f64` or `as f32`.
pub trait CastToFloat<M> {
    fn cast<G: Real>(self) -> Num<G, M>;
}

impl<F: Real, M: Mode> CastToFloat<M> for Num<F, M> {
    #[inline(always)]
    fn cast<G: Real>(self) -> Num<G, M> {
        crate::scalar::convert(self)
    }
}

macro_rules! casts {
    ($($T:ty)*) => {$(
        impl<M: Mode> CastToFloat<M> for $T {
            #[inline(always)]
            fn cast<G: Real>(self) -> Num<G, M> {
                // Going through `f64` to `f32` would round twice.
                constant(G::narrow(if size_of::<G>() == size_of::<f32>() { f64::from(self as f32) } else { self as f64 }))
            }
        }
    )*};
}
casts!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

impl<M: Mode> CastToFloat<M> for bool {
    #[inline(always)]
    fn cast<G: Real>(self) -> Num<G, M> {
        CastToFloat::cast(u8::from(self))
    }
}

/// The target of `as`, when it is an alias of a float or of an integer.
pub trait CastTarget<M: Mode>: Sized {
    type Twin;
    fn cast<S: CastToFloat<M> + Source>(source: S, plainly: impl FnOnce(S::Plain) -> Self) -> Self::Twin;
}

/// The operand of `as`, which may or may not be a twin.
pub trait Source {
    type Plain;
    fn plain(self) -> Self::Plain;
}

impl<F: Real, M: Mode> Source for Num<F, M> {
    type Plain = F;

    #[inline(always)]
    fn plain(self) -> F {
        watched!(M, watch::step("as", &[self]));
        self.value
    }
}

macro_rules! cast_targets {
    ($($T:ty)* => $Twin:ty, |$source:ident, $plainly:pat_param| $cast:expr) => {$(
        impl Source for $T {
            type Plain = $T;

            #[inline(always)]
            fn plain(self) -> $T {
                self
            }
        }

        impl<M: Mode> CastTarget<M> for $T {
            type Twin = $Twin;

            #[inline(always)]
            fn cast<S: CastToFloat<M> + Source>($source: S, $plainly: impl FnOnce(S::Plain) -> Self) -> Self::Twin {
                $cast
            }
        }
    )*};
}
cast_targets!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool => Self, |source, plainly| plainly(source.plain()));
cast_targets!(f32 f64 => Num<Self, M>, |source, _| CastToFloat::cast(source));

/// A cast that stays plain unless its source is a `Num`. See Note [Probes].
pub struct Cast<T>(pub T);

impl<F: Real, M: Mode> Cast<Num<F, M>> {
    #[inline(always)]
    pub fn to<G: Real>(self) -> Num<G, M> {
        CastToFloat::cast(self.0)
    }
}

pub trait PlainCast {
    fn to<G: Real>(self) -> G;
}

impl<T: CastToFloat<Plain>> PlainCast for Cast<T> {
    #[inline(always)]
    fn to<G: Real>(self) -> G {
        CastToFloat::cast(self.0).value
    }
}

/// The type that rustc infers for `as _` on a number of type `S`.
pub trait InferredTarget<S: Source, M> {
    type Plain;
    fn cast(source: S, plainly: impl FnOnce(S::Plain) -> Self::Plain) -> Self;
}

impl<S: Source + CastToFloat<M>, G: Real, M: Mode> InferredTarget<S, M> for Num<G, M> {
    type Plain = G;

    #[inline(always)]
    fn cast(source: S, _: impl FnOnce(S::Plain) -> G) -> Self {
        source.cast()
    }
}

macro_rules! plain_targets {
    ($($T:ty)* => $Source:path) => {$(
        impl<S: $Source, M> InferredTarget<S, M> for $T {
            type Plain = $T;

            #[inline(always)]
            fn cast(source: S, plainly: impl FnOnce(S::Plain) -> $T) -> $T {
                plainly(source.plain())
            }
        }
    )*};
}
plain_targets!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize char => Source);
// A plain float cannot hold a derivative, so its source must have none.
plain_targets!(f32 f64 => Source<Plain = S>);

impl<S: Source> Cast<S> {
    #[inline(always)]
    pub fn inferred<M, T: InferredTarget<S, M>>(self, plainly: impl FnOnce(S::Plain) -> T::Plain) -> T {
        T::cast(self.0, plainly)
    }
}

/// `as _` on an enum or a pointer.
pub trait OtherCast<S> {
    fn inferred<M, T>(self, cast: impl FnOnce(S) -> T) -> T;
}

impl<S> OtherCast<S> for Cast<S> {
    #[inline(always)]
    fn inferred<M, T>(self, cast: impl FnOnce(S) -> T) -> T {
        cast(self.0)
    }
}
