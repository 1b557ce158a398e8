//! Where a value leaves a twin: by the user's wish, or else with an error that says what to write.

use core::marker::PhantomData;

use super::lift::Hint;
use crate::scalar::watch::{self, watched};
use crate::scalar::{Mode, Num, Real};
use crate::tangent::{Discard, Lower, Twinned};

/// Makes `value` a constant: derivatives do not flow through the result.
///
/// In differentiated code it is also the way to hand a float to a function that has no derivative.
///
/// ```
/// use cotangent::{gradient, stop_gradient};
///
/// assert_eq!(gradient!(|x: f64| x * stop_gradient(x), 3.0), 3.0);
/// ```
#[inline(always)]
pub fn stop_gradient<T>(value: T) -> T {
    value
}

/// Finds `stop_gradient` under another name, or as a value. See Note [Asking a name].
#[doc(hidden)]
#[macro_export]
macro_rules! __stop_gradient {
    (call $M:ty, $guess:ident [$($function:tt)*] $generics:tt [$form:ident $twin:expr $(, $plain:expr)? $(; $($check:tt)*)?]) => {
        $crate::__private::lifted!(
            $M,
            $crate::__private::Cut::enter().leave($($function)*($crate::__private::stop::<$M, _, _>($twin)))
        )
    };
    (value $M:ty, $function:tt $generics:tt) => {
        |value| $crate::__stop_gradient!(call $M, concrete $function $generics [any value])
    };
    ($($question:tt)*) => { $crate::__private::unannotated! { $($question)* } };
}

/// What `stop_gradient` can find every float in.
#[diagnostic::on_unimplemented(
    message = "`stop_gradient` cannot reach the floats of `{Self}`",
    note = "give it a float or owned `Differentiable` data, as in `&stop_gradient(slice.to_vec())`"
)]
pub trait Stop<M> {
    type Plain;
    fn stop(self) -> Self::Plain;
}

#[diagnostic::do_not_recommend]
impl<M: Mode, T: Lower<M>> Stop<M> for T {
    type Plain = T::Plain;

    #[inline(always)]
    #[track_caller]
    fn stop(self) -> T::Plain {
        watched!(M, watch::cut("stop_gradient", &self));
        lower(&self)
    }
}

#[inline(always)]
#[track_caller]
pub fn stop<M, T: Stop<M, Plain = P>, P>(twin: T) -> P {
    twin.stop()
}

#[inline]
pub fn lower<M: Mode, T: Lower<M>>(twin: &T) -> T::Plain {
    twin.lower(&mut Discard::default())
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
pub struct AlreadyPlain<T>(T);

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

/// A twin whose field with this key is `#[no_derivative]`.
pub trait Cuts<const FIELD: u64> {}

impl<const FIELD: u64, T: Cuts<FIELD>> Cuts<FIELD> for &mut T {}
impl<const FIELD: u64, T: Cuts<FIELD>> Cuts<FIELD> for alloc::boxed::Box<T> {}
impl<const FIELD: u64, T: Cuts<FIELD>> Cuts<FIELD> for core::cell::RefMut<'_, T> {}

/// A field that is about to be stored into. See Note [Probes].
pub struct FieldOf<const FIELD: u64, T: ?Sized>(pub PhantomData<T>);

pub fn type_of<T: ?Sized>(_: &T) -> PhantomData<T> {
    PhantomData
}

pub struct Cutting;
pub struct Keeping;

impl<const FIELD: u64, T: Cuts<FIELD>> FieldOf<FIELD, T> {
    #[inline(always)]
    pub fn sink(self) -> Cutting {
        Cutting
    }
}

pub trait Uncut: Sized {
    #[inline(always)]
    fn sink(self) -> Keeping {
        Keeping
    }
}

impl<const FIELD: u64, T: ?Sized> Uncut for FieldOf<FIELD, T> {}

impl Cutting {
    #[inline(always)]
    pub fn pass<T>(self, value: T) -> Lowering<T> {
        Lowering(value)
    }
}

impl Keeping {
    #[inline(always)]
    pub fn pass<T>(self, value: T) -> AlreadyPlain<T> {
        AlreadyPlain(value)
    }
}

/// Methods, because a receiver is reborrowed where a function would move a `&mut`.
pub trait Passed: Sized {
    #[inline(always)]
    fn __reborrow(self) -> Self {
        self
    }

    /// Marks an argument of a callee that has no twin.
    #[inline(always)]
    fn __enter<M>(self, _: &Hint<Num<f64, M>>) -> Self {
        self
    }
}

impl<T> Passed for T {}

#[diagnostic::on_unimplemented(
    message = "this float may have a derivative, but the callee is not `#[differentiable]`",
    label = "its derivative would be lost here",
    note = "mark the callee `#[differentiable]`, or pass `stop_gradient(..)` to make the float a constant"
)]
pub trait KeepsDerivative<F, M> {
    fn keep(number: Num<F, M>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<F, M> KeepsDerivative<F, M> for Num<F, M> {
    #[inline(always)]
    fn keep(number: Self) -> Self {
        number
    }
}

/// Nothing implements this.
#[diagnostic::on_unimplemented(
    message = "taking the bits of a float would lose its derivative",
    label = "this float may have a derivative",
    note = "write `stop_gradient(..)` around the float to make it a constant"
)]
pub trait HasBits {
    type Bits;
}

macro_rules! bits {
    ($($name:ident)*) => {$(
        pub fn $name<Bits>(self) -> Bits
        where
            Self: HasBits<Bits = Bits>,
        {
            unreachable!("nothing implements `HasBits`")
        }
    )*};
}

impl<F: Real, M: Mode> Num<F, M> {
    /// A generic callee takes the number as it is. One that expects a plain float gets the error above.
    #[inline(always)]
    pub fn __enter<T: KeepsDerivative<F, M>>(self, _: &Hint<T>) -> T {
        T::keep(self)
    }

    bits!(to_bits to_le_bytes to_be_bytes to_ne_bytes);
}

/// Panics unless the function that a twin calls is the one whose macro it found.
#[inline(always)]
#[track_caller]
pub fn assert_same_function<A: 'static, B: 'static>(_: &A, _: &B, name: &str) {
    if core::any::TypeId::of::<A>() != core::any::TypeId::of::<B>() {
        panic!("a function without `#[differentiable]` hides the annotated `{name}`; rename one of them");
    }
}
