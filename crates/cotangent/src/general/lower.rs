//! Where a value of unknown type leaves a twin, and becomes plain.

use core::marker::PhantomData;

use crate::scalar::watch::{self, watched};
use crate::scalar::{Mode, Plain};
use crate::tangent::{Constants, Differentiable, Discard, Lower, Twinned};

#[inline]
pub fn lower<M: Mode, T: Lower<M>>(twin: &T) -> T::Plain {
    twin.lower(&mut Discard::default())
}

/// A copy that needs no `Clone`, and shares nothing with the original.
pub fn copied<T: Differentiable<Twin<Plain>: Lower<Plain, Plain = T>>>(value: &T) -> T {
    lower::<Plain, _>(&value.__twin::<Plain>(&mut Constants::default()))
}

/// A value of unknown type that loses its derivatives. See Note [Probes].
pub struct Lowering<T>(pub T);

impl<T> Lowering<T> {
    #[inline(always)]
    pub fn in_mode<M>(self) -> Lowered<T, M> {
        Lowered(self.0, PhantomData)
    }
}

impl<'a, T: Twinned + ?Sized> Lowering<&'a T> {
    /// Plain data needs no copy. Only plain data has a twin.
    #[inline(always)]
    pub fn unless_plain(self) -> AlreadyPlain<&'a T> {
        AlreadyPlain(self.0)
    }
}

impl<T: Twinned> Lowering<T> {
    /// A copy of plain data would no longer share what it points to.
    #[inline(always)]
    pub fn unless_owned_plain(self) -> AlreadyPlain<T> {
        AlreadyPlain(self.0)
    }
}

pub trait MaybeTwin: Sized {
    #[inline(always)]
    fn unless_owned_plain(self) -> Self {
        self
    }

    #[inline(always)]
    fn unless_plain(self) -> Self {
        self
    }
}

impl<T> MaybeTwin for Lowering<T> {}

/// Takes the remaining steps of a [`Lowering`] without doing anything.
pub struct AlreadyPlain<T>(pub(super) T);

impl<T> MaybeTwin for AlreadyPlain<T> {}

impl<T> AlreadyPlain<T> {
    #[inline(always)]
    pub fn in_mode<M>(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn owned(self) -> T {
        self.0
    }

    #[inline(always)]
    pub fn borrowed(self) -> T {
        self.0
    }
}

pub struct Lowered<T, M>(T, PhantomData<M>);

impl<M: Mode, T: Lower<M>> Lowered<T, M> {
    #[inline(always)]
    #[track_caller]
    pub fn owned(self) -> T::Plain {
        watched!(M, watch::cut("#[no_derivative]", &self.0));
        self.returned()
    }

    /// For the operand of a cast to an integer.
    #[inline(always)]
    #[track_caller]
    pub fn truncated(self) -> T::Plain {
        watched!(M, watch::truncation(&self.0));
        self.returned()
    }

    /// For what a call macro hands back, where no cut was asked for.
    #[inline(always)]
    pub fn returned(self) -> T::Plain {
        self.0.lower(&mut Discard::default())
    }
}

impl<M: Mode, T: Lower<M> + ?Sized> Lowered<&T, M> {
    /// Something that derefs to the plain referent.
    #[inline]
    #[track_caller]
    pub fn borrowed(self) -> Temporary<T::Plain> {
        watched!(M, watch::cut("#[no_derivative]", self.0));
        Temporary(self.0.lower(&mut Discard::default()))
    }
}

pub trait Unlowered<T>: Sized {
    fn owned(self) -> T;
    fn borrowed(self) -> T;
    fn returned(self) -> T;

    #[inline(always)]
    fn truncated(self) -> T {
        self.owned()
    }
}

impl<T, M: Mode> Unlowered<T> for Lowered<T, M> {
    #[inline(always)]
    #[track_caller]
    fn owned(self) -> T {
        assert_nothing_to_cut::<T, M>();
        self.0
    }

    #[inline(always)]
    #[track_caller]
    fn borrowed(self) -> T {
        self.owned()
    }

    #[inline(always)]
    fn returned(self) -> T {
        self.0
    }
}

/// Behind a type parameter a twin cannot be lowered, and only its name gives it away. The name of code may mention
/// the mode though it holds no number.
#[inline]
#[track_caller]
fn assert_nothing_to_cut<T, M: Mode>() {
    let name = core::any::type_name::<T>();
    let is_twin = !M::IS_PLAIN && name.contains(core::any::type_name::<M>());
    assert!(
        !is_twin || ["{{closure}}", "fn(", "dyn "].iter().any(|code| name.contains(code)),
        "`#[no_derivative]` cannot reach the floats of a value whose type is a type parameter; use a concrete type"
    );
}

pub struct Temporary<T>(pub(crate) T);

impl<T> core::ops::Deref for Temporary<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
