//! What a reference points to: how its twin is lent, and how it takes back what was written to that.

use alloc::string::String;
use alloc::vec::Vec;

use crate::scalar::Mode;
use crate::tangent::Twinned;

/// What a reference can point to. The twin of a slice is kept as a `Vec`, and lent as a slice again.
pub trait Referent: Twinned {
    type View<M: Mode>: ?Sized;
    fn view<M: Mode>(twin: &Self::Twin<M>) -> &Self::View<M>;
    fn view_mut<M: Mode>(twin: &mut Self::Twin<M>) -> &mut Self::View<M>;
}

macro_rules! referents {
    ($([$($generics:tt)*] $T:ty => $View:ty;)*) => {$(
        impl<$($generics)*> Referent for $T {
            type View<M: Mode> = $View;

            #[inline(always)]
            fn view<M: Mode>(twin: &Self::Twin<M>) -> &$View {
                twin
            }

            #[inline(always)]
            fn view_mut<M: Mode>(twin: &mut Self::Twin<M>) -> &mut $View {
                twin
            }
        }
    )*};
}
referents! {
    [T: Twinned] T => T::Twin<M>;
    [T: Twinned] [T] => [T::Twin<M>];
    [] str => str;
}

/// Overwrites a referent with its lowered twin.
pub trait Assign<Owned> {
    fn assign(&mut self, value: Owned);
}

impl<T> Assign<T> for T {
    fn assign(&mut self, value: T) {
        *self = value;
    }
}

impl<T> Assign<Vec<T>> for [T] {
    fn assign(&mut self, values: Vec<T>) {
        assert!(self.len() == values.len(), "a slice of length {} cannot take {} values", self.len(), values.len());
        self.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    }
}

impl Assign<String> for str {
    fn assign(&mut self, value: String) {
        assert!(*self == value, "a `&mut str` cannot be written through a derivative; pass a `&mut String`");
    }
}
