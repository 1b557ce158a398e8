//! Hands a solver's result to its residual, in whichever way that takes it.

use alloc::vec::Vec;

#[diagnostic::on_unimplemented(
    message = "the first parameter of this residual does not take the solver's result",
    note = "a residual takes the result, by value or by reference, and then the solver's arguments"
)]
pub trait Takes<'a, Root> {
    fn take(root: &'a mut Option<Root>) -> Self;
}

const PASSED_ONCE: &str = "a root is passed once";

#[diagnostic::do_not_recommend]
impl<T> Takes<'_, T> for T {
    fn take(root: &mut Option<T>) -> T {
        root.take().expect(PASSED_ONCE)
    }
}

macro_rules! lent {
    ($([$($generics:tt)*] $Root:ty => $Referent:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($generics)*> Takes<'a, $Root> for &'a $Referent {
            fn take(root: &'a mut Option<$Root>) -> Self {
                root.as_ref().expect(PASSED_ONCE)
            }
        }
    )*};
}
lent! {
    [T] T => T;
    [T] Vec<T> => [T];
    [T, const N: usize] [T; N] => [T];
}

pub fn passed<'a, Root, Parameter: Takes<'a, Root>>(root: &'a mut Option<Root>) -> Parameter {
    Parameter::take(root)
}

/// What a solver that can fail has found.
pub trait Success<T> {
    fn found(self) -> Option<T>;
}

impl<T> Success<T> for Option<T> {
    fn found(self) -> Self {
        self
    }
}

impl<T, E> Success<T> for Result<T, E> {
    fn found(self) -> Option<T> {
        self.ok()
    }
}
