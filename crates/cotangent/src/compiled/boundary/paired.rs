//! Arguments whose floats can be met again in the order of their cells, in place or in a shadow of their own type.

use alloc::vec::Vec;
use core::slice;

use super::argument::crossing_tuples;
use super::cursor::Cursor;
use crate::general::Unique;

/// The derive adds users' structs.
pub trait Paired {
    /// Whether `shadow` has a float for each of this value's.
    fn is_covered_by(&self, shadow: &Self) -> bool;

    fn skip(&self, cursor: &mut Cursor);

    /// Shows the cursor the floats of `shadow` that stand for this value's.
    fn beside(&self, shadow: &mut Self, cursor: &mut Cursor);

    fn own(&mut self, cursor: &mut Cursor);

    /// Floats override this and the next two with one step.
    #[inline]
    fn skip_each(items: &[Self], cursor: &mut Cursor)
    where
        Self: Sized,
    {
        items.iter().for_each(|item| item.skip(cursor));
    }

    #[inline]
    fn beside_each(items: &[Self], shadows: &mut [Self], cursor: &mut Cursor)
    where
        Self: Sized,
    {
        items.iter().zip(shadows).for_each(|(item, shadow)| item.beside(shadow, cursor));
    }

    #[inline]
    fn own_each(items: &mut [Self], cursor: &mut Cursor)
    where
        Self: Sized,
    {
        items.iter_mut().for_each(|item| item.own(cursor));
    }
}

/// An impl from the body of each method. The names are those of the value, its shadow and the cursor.
macro_rules! paired {
    ([$($generics:tt)*] $T:ty, |$this:pat_param, $shadow:pat_param, $cursor:pat_param|
        $covered:expr, $skip:expr, $beside:expr, $own:expr; $($more:item)*) => {
        impl<$($generics)*> Paired for $T {
            #[inline]
            fn is_covered_by(&self, shadow: &Self) -> bool {
                #[allow(unused_variables)]
                let ($this, $shadow) = (self, shadow);
                $covered
            }

            #[inline]
            fn skip(&self, $cursor: &mut Cursor) {
                let $this = self;
                $skip
            }

            #[inline]
            fn beside(&self, $shadow: &mut Self, $cursor: &mut Cursor) {
                let $this = self;
                $beside
            }

            #[inline]
            fn own(&mut self, $cursor: &mut Cursor) {
                let $this = self;
                $own
            }

            $(#[inline] $more)*
        }
    };
}

macro_rules! floats {
    ($($F:ty),*) => {$(
        paired! {
            [] $F, |this, shadow, cursor| true,
            Self::skip_each(slice::from_ref(this), cursor),
            Self::beside_each(slice::from_ref(this), slice::from_mut(shadow), cursor),
            cursor.transfer(slice::from_mut(this));

            fn skip_each(items: &[$F], cursor: &mut Cursor) {
                cursor.advance::<$F>(items.len());
            }

            fn beside_each(items: &[$F], shadows: &mut [$F], cursor: &mut Cursor) {
                cursor.transfer(&mut shadows[..items.len()]);
            }

            fn own_each(items: &mut [$F], cursor: &mut Cursor) {
                cursor.transfer(items);
            }
        }
    )*};
}
floats!(f64, f32);

macro_rules! words {
    ($($Word:ty),*) => {$(paired!([] $Word, |_, _, _| true, {}, {}, {};);)*};
}
words!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, bool);

macro_rules! sequences {
    ($([$($generics:tt)*] $Sequence:ty;)*) => {$(
        paired! {
            [T: Paired, $($generics)*] $Sequence, |this, shadow, cursor|
            this.len() <= shadow.len() && this.iter().zip(shadow).all(|(item, shadow)| item.is_covered_by(shadow)),
            T::skip_each(this, cursor),
            T::beside_each(this, shadow, cursor),
            T::own_each(this, cursor);
        }
    )*};
}
sequences! {
    [] [T];
    [] Vec<T>;
    [const N: usize] [T; N];
}

macro_rules! tuples {
    ($(($($T:ident $position:tt),+))*) => {$(
        paired! {
            [$($T: Paired),+] ($($T,)+), |this, shadow, cursor|
            $(this.$position.is_covered_by(&shadow.$position))&&+,
            { $(this.$position.skip(cursor);)+ },
            { $(this.$position.beside(&mut shadow.$position, cursor);)+ },
            { $(this.$position.own(cursor);)+ };
        }
    )*};
}
crossing_tuples!(tuples);

/// A reference to a value of any type. The inherent methods win wherever that is [`Paired`]. See Note [Probes].
pub struct Pairing<R>(pub R);

impl<T: Paired + ?Sized> Pairing<&T> {
    #[inline(always)]
    pub fn is_covered_by(self, shadow: &T) -> bool {
        self.0.is_covered_by(shadow)
    }

    #[inline(always)]
    pub fn pass_over(self, cursor: &mut Cursor) {
        self.0.skip(cursor);
    }

    #[inline(always)]
    pub fn beside(self, shadow: &mut T, cursor: &mut Cursor) {
        self.0.beside(shadow, cursor);
    }
}

impl<T: Paired + ?Sized> Pairing<&mut T> {
    #[inline(always)]
    pub fn own(self, cursor: &mut Cursor) {
        self.0.own(cursor);
    }
}

impl<T: Paired + ?Sized> Pairing<&mut Unique<'_, T>> {
    #[inline(always)]
    pub fn own_referent(self, cursor: &mut Cursor) {
        self.0.0.own(cursor);
    }
}

/// Nothing covers such a value, so the other methods never run.
pub trait Unpaired: Sized {
    #[inline(always)]
    #[expect(clippy::wrong_self_convention, reason = "a probe takes the receiver of the method that it stands in for")]
    fn is_covered_by<T: ?Sized>(self, _: &T) -> bool {
        false
    }

    fn pass_over(self, _: &mut Cursor) {}

    fn beside<T: ?Sized>(self, _: &mut T, _: &mut Cursor) {}

    fn own(self, _: &mut Cursor) {}

    fn own_referent(self, _: &mut Cursor) {}
}

impl<R> Unpaired for Pairing<R> {}
