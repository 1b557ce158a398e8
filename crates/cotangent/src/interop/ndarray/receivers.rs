//! An array's methods are those of the `ArrayRef` that it points to, so any trait's come first. See Note [Rivals].

use ndarray::linalg::Dot;
use ndarray::{ArrayBase, ArrayRef, Data};

use crate::interop::divert::name::rival::sum::CallYourOwnMethodAsAPath;
use crate::interop::divert::{Receiver, Uncontested};

impl<Name, A, S: Data<Elem = A>, D> Receiver<Name> for ArrayBase<S, D, A>
where
    ArrayRef<A, D>: Receiver<Name>,
{
    type Target = ArrayRef<A, D>;
    type Contested = Self;
    type Behind<Reference> = Reference;

    #[inline(always)]
    fn target(&self) -> &ArrayRef<A, D> {
        self
    }
}

impl<A, S: Data<Elem = A>, D> CallYourOwnMethodAsAPath for &ArrayBase<S, D, A> {}
impl<A, D> CallYourOwnMethodAsAPath for &mut ArrayRef<A, D> {}

/// The decoy for `dot` is the crate's own trait, so that a user may have that in scope.
macro_rules! decoys {
    ($([$($generics:tt)*] $Contested:ty;)*) => {$(
        impl<$($generics)*> Dot<Uncontested> for $Contested {
            type Output = ();

            fn dot(&self, _: &Uncontested) {}
        }
    )*};
}
decoys! {
    [A, S: Data<Elem = A>, D] ArrayBase<S, D, A>;
    [A, D] ArrayRef<A, D>;
}
