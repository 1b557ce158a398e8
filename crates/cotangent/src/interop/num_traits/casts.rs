//! Conversions. Those between numbers of one mode have slope 1, and those to integers are flat, as with `as`.
//!
//! Note [Leaving by a trait]: `Float` demands ways to a plain float, so they cannot be compile errors. They panic unless
//! the number is constant. A dual whose tangents all happen to be zero passes for one, and that is sound: whatever is
//! computed from it has zero tangents too. So the direction can decide whether a call panics, but never its result.

use core::any::TypeId;

use num_traits::{AsPrimitive, FromPrimitive, NumCast, ToPrimitive};

use crate::general::CastToFloat;
use crate::scalar::watch::{self, watched};
use crate::scalar::{Mode, Num, Real, constant, convert};

/// The value of a constant. See Note [Leaving by a trait].
#[inline]
#[track_caller]
pub(crate) fn plain<F: Real, M: Mode>(x: Num<F, M>, method: &str) -> F {
    assert!(
        x.derivative.is_constant(),
        "`{method}` would lose the derivative of {x}; pass `stop_gradient(..)` of it, or give the function that calls \
         `{method}` a custom rule"
    );
    x.value
}

/// The value of a number that is about to become an integer.
#[inline(always)]
#[track_caller]
pub(crate) fn truncated<F: Real, M: Mode>(x: Num<F, M>) -> F {
    watched!(M, watch::step("as", &[x]));
    x.value
}

/// `source`, if it is a `Num<F, M>`. `NumCast` takes sources that are not `'static`, which rules out `Any`.
///
/// The safe way is for `to_f64` to leave a boxed copy with the thread. That makes a loop of casts two to four times as slow.
#[inline(always)]
fn as_number<F: Real, M: Mode, T>(source: &T) -> Option<Num<F, M>> {
    // SAFETY: the types are equal but for lifetimes, and no float or mode has one. `Num` is `Copy`.
    (typeid::of::<T>() == TypeId::of::<Num<F, M>>()).then(|| unsafe { core::mem::transmute_copy(source) })
}

impl<F: Real + NumCast, M: Mode> NumCast for Num<F, M> {
    #[inline]
    fn from<T: ToPrimitive>(source: T) -> Option<Self> {
        let wide = as_number::<f64, M, T>(&source).map(convert);
        let narrow = as_number::<f32, M, T>(&source).map(convert);
        wide.or(narrow).or_else(|| <F as NumCast>::from(source).map(constant))
    }
}

macro_rules! primitives {
    (integers { $($Integer:ident $to_integer:ident $from_integer:ident)* } floats { $($Float:ident $to:ident $from:ident)* }) => {
        impl<F: Real + ToPrimitive, M: Mode> ToPrimitive for Num<F, M> {
            $(#[inline]
            #[track_caller]
            fn $to_integer(&self) -> Option<$Integer> {
                truncated(*self).$to_integer()
            })*

            $(#[inline]
            #[track_caller]
            fn $to(&self) -> Option<$Float> {
                plain(*self, stringify!($to)).$to()
            })*
        }

        impl<F: Real + FromPrimitive, M: Mode> FromPrimitive for Num<F, M> {
            $(primitives!(@from $Integer $from_integer);)*
            $(primitives!(@from $Float $from);)*
        }

        $(primitives!(@as $Integer |x| truncated(x));)*
        $(primitives!(@as $Float |x| plain(x, "as_"));)*
    };
    (@from $Primitive:ident $from:ident) => {
        #[inline]
        fn $from(source: $Primitive) -> Option<Self> {
            F::$from(source).map(constant)
        }
    };
    (@as $Primitive:ident |$x:ident| $value:expr) => {
        impl<F: Real + AsPrimitive<$Primitive>, M: Mode> AsPrimitive<$Primitive> for Num<F, M> {
            #[inline]
            #[track_caller]
            fn as_(self) -> $Primitive {
                let $x = self;
                $value.as_()
            }
        }

        impl<F: Real, M: Mode> AsPrimitive<Num<F, M>> for $Primitive {
            #[inline]
            fn as_(self) -> Num<F, M> {
                CastToFloat::cast(self)
            }
        }
    };
}

primitives! {
    integers {
        u8 to_u8 from_u8  u16 to_u16 from_u16  u32 to_u32 from_u32  u64 to_u64 from_u64  u128 to_u128 from_u128
        i8 to_i8 from_i8  i16 to_i16 from_i16  i32 to_i32 from_i32  i64 to_i64 from_i64  i128 to_i128 from_i128
        usize to_usize from_usize  isize to_isize from_isize
    }
    floats { f32 to_f32 from_f32  f64 to_f64 from_f64 }
}

impl<F: Real, G: Real, M: Mode> AsPrimitive<Num<G, M>> for Num<F, M> {
    #[inline]
    fn as_(self) -> Num<G, M> {
        convert(self)
    }
}
