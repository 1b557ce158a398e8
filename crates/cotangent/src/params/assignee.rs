//! The argument of a method named `set` in a twin.
//!
//! Note [Setting a parameter]: `Param::set` takes a plain value, so that `collect()` and literals infer their types. A
//! twin therefore hands it the plain value, and leaves the derivative with the thread, where `set` picks it up at once.

use core::marker::PhantomData;

/// The type of the receiver, and the mode. See Note [Probes].
pub struct Assignee<R: ?Sized, M>(PhantomData<R>, PhantomData<M>);

impl<R: ?Sized, M> Assignee<R, M> {
    pub const UNKNOWN: Self = Assignee(PhantomData, PhantomData);

    /// Only settles the type: the call stands in code that never runs.
    pub fn is(&self, _: &R) {}
}

pub trait OtherAssignee: Sized {
    #[inline(always)]
    fn assigned<V>(self, value: V) -> V {
        value
    }
}

impl<R: ?Sized, M> OtherAssignee for Assignee<R, M> {}

#[cfg(feature = "std")]
mod of_a_param {
    use std::{boxed::Box, rc::Rc, sync::Arc, sync::LazyLock};

    use super::Assignee;
    use crate::params::Param;
    use crate::params::derivative::{PENDING, separate};
    use crate::scalar::Mode;
    use crate::tangent::{Differentiable, Lower};

    /// A receiver whose `set` is certainly that of a `Param`. Any other pointer may have a `set` of its own.
    pub trait Settable {
        type Value;
    }

    impl<T> Settable for Param<T> {
        type Value = T;
    }

    macro_rules! pointers {
        ($($Pointer:ty),*) => {$(
            impl<P: Settable> Settable for $Pointer {
                type Value = P::Value;
            }
        )*};
    }
    pointers!(&P, &mut P, Box<P>, Rc<P>, Arc<P>, LazyLock<P>);

    impl<T: Differentiable + 'static, R: Settable<Value = T>, M: Mode> Assignee<R, M> {
        pub fn assigned(self, twin: T::Twin<M>) -> T
        where
            T::Twin<M>: Lower<M, Plain = T>,
        {
            let (plain, derivative) = separate(twin);
            PENDING.set(derivative);
            plain
        }
    }
}
