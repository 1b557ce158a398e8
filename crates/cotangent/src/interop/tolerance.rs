//! `relative_eq!` and its kin in a twin. It needs no feature.
//!
//! Note [Comparing within a tolerance]: crates wrap these macros in their own, whose default tolerances are plain floats
//! out of our sight. The verdict has no derivative, so floats are compared by their values. Anything else, such as a
//! slice or a type parameter, is compared as a twin.

use crate::scalar::watch;
use crate::scalar::{Mode, Num, Real};

/// Calls a macro of `approx`. See Note [Comparing within a tolerance].
#[doc(hidden)]
#[macro_export]
macro_rules! __within_tolerance {
    ($M:ty, $name:literal [$($path:tt)*] $a:expr, $b:expr $(, $option:ident = $tolerance:expr)*) => {
        match (&$a, &$b) {
            (a, b) => {
                let form = $crate::__private::Comparand(a).form();
                let verdict = $($path)*!(*form.of(a), *form.of(b) $(, $option = *form.of(&$tolerance))*);
                $crate::__private::Verdict::noted::<$M>(verdict, $name, form.is_active(a) || form.is_active(b))
            }
        }
    };
}

/// An operand or a tolerance of a comparison of floats.
pub trait Comparable {
    type Plain;
    fn plain(&self) -> &Self::Plain;

    fn is_active(&self) -> bool {
        false
    }
}

impl<F: Real, M: Mode> Comparable for Num<F, M> {
    type Plain = F;

    fn plain(&self) -> &F {
        &self.value
    }

    fn is_active(&self) -> bool {
        !self.derivative.is_constant()
    }
}

impl<T: Comparable> Comparable for &T {
    type Plain = T::Plain;

    fn plain(&self) -> &T::Plain {
        T::plain(self)
    }

    fn is_active(&self) -> bool {
        T::is_active(self)
    }
}

macro_rules! plain {
    ($($T:ty)*) => {$(
        impl Comparable for $T {
            type Plain = $T;

            fn plain(&self) -> &$T {
                self
            }
        }
    )*};
}
plain!(f64 f32 u32);

/// The first operand, whose type decides the form of all. See Note [Probes].
pub struct Comparand<'a, T: ?Sized>(pub &'a T);

impl<T: Comparable> Comparand<'_, T> {
    pub fn form(self) -> Values {
        Values
    }
}

pub trait OtherComparand: Sized {
    fn form(self) -> AsTwins {
        AsTwins
    }
}

impl<T: ?Sized> OtherComparand for Comparand<'_, T> {}

#[derive(Clone, Copy)]
pub struct Values;

impl Values {
    pub fn of<T: Comparable>(self, operand: &T) -> &T::Plain {
        operand.plain()
    }

    pub fn is_active(self, operand: &impl Comparable) -> bool {
        operand.is_active()
    }
}

#[derive(Clone, Copy)]
pub struct AsTwins;

impl AsTwins {
    pub fn of<T: ?Sized>(self, operand: &T) -> &T {
        operand
    }

    /// The numbers inside tell the watcher themselves.
    pub fn is_active<T: ?Sized>(self, _: &T) -> bool {
        false
    }
}

/// What a comparison or an assertion gives. So a macro that only shares a name with one cannot lose a derivative.
pub trait Verdict: Sized {
    fn noted<M: Mode>(self, _name: &'static str, _is_active: bool) -> Self {
        self
    }
}

impl Verdict for () {}

impl Verdict for bool {
    #[track_caller]
    fn noted<M: Mode>(self, name: &'static str, is_active: bool) -> bool {
        watch::near::<M>(name, is_active && self == name.ends_with("_eq"));
        self
    }
}
