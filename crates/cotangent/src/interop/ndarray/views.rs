//! Views on their way into differentiated code. A view's twin is a view, of an array of twins that is kept elsewhere.

use core::cell::OnceCell;
#[cfg(not(feature = "std"))]
use core::cell::OnceCell as ViewCell;
#[cfg(feature = "std")]
use std::sync::OnceLock as ViewCell;

use ndarray::{Array, ArrayRef, ArrayView, Dimension};

use crate::general::{Active, Constant, Held, Inert, Lift, Once, Owned, Passing, Temporary, Unwritten};
use crate::matrix::ReadOnly;
use crate::scalar::Mode;
use crate::tangent::{Constants, Differentiable, Liftable, Lower, Twinned, Visitor};

/// The twin of a captured view, beside the array that it borrows.
pub struct Kept<'a, T, D> {
    array: Array<T, D>,
    view: ViewCell<ArrayView<'a, T, D>>,
}

pub(super) fn constants<T: Liftable, D: Dimension, M: Mode>(array: &ArrayRef<T, D>) -> Array<T::Twin<M>, D> {
    array.__twin(&mut Constants::default())
}

/// The steps that a reference to an array has.
impl<T: Liftable, D: Dimension> Lift<&ArrayView<'_, T, D>> {
    pub fn cell<'c, M: Mode>(self) -> OnceCell<Kept<'c, T::Twin<M>, D>> {
        OnceCell::new()
    }

    pub fn view<'c, M: Mode>(
        self,
        cell: &'c impl Once<Kept<'c, T::Twin<M>, D>>,
    ) -> Lift<&'c ArrayView<'c, T::Twin<M>, D>> {
        let kept = cell.get_or_init(|| Kept { array: constants::<T, D, M>(self.0), view: ViewCell::new() });
        Lift(kept.view.get_or_init(|| kept.array.view()))
    }

    pub fn copied<M: Mode>(self) -> Lift<Temporary<Array<T::Twin<M>, D>>> {
        Lift(Temporary(constants::<T, D, M>(self.0)))
    }
}

impl<T: Liftable, D: Dimension + 'static> Lift<ArrayView<'_, T, D>> {
    pub fn view<'c, M: Mode>(self, cell: &'c impl Once<Kept<'c, T::Twin<M>, D>>) -> Lift<ArrayView<'c, T::Twin<M>, D>> {
        Lift(Lift(&self.0).view::<M>(cell).0.clone())
    }
}

impl<M: Mode, T: Lower<M>, D: Dimension> Lower<M> for ArrayView<'_, T, D> {
    type Plain = Array<T::Plain, D>;

    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        ArrayRef::lower(self, visitor)
    }
}

/// A view that is an argument of a call macro. It is passed as a reference to its items is.
pub struct Viewed<'a, T, D>(ArrayView<'a, T, D>);

macro_rules! inputs {
    ($($Role:ident)*) => {$(
        impl<'a, T: Differentiable, D: Dimension> $Role<Owned<ArrayView<'a, T, D>>> {
            pub fn input(self) -> Viewed<'a, T, D> {
                Viewed(self.0.0)
            }
        }
    )*};
}
inputs!(Active Constant);

impl<'a, T, D> Passing for Viewed<'a, T, D> {
    type Primal = ArrayRef<T, D>;
    type Original = ArrayView<'a, T, D>;

    fn primal(&self) -> &ArrayRef<T, D> {
        &self.0
    }

    fn into_inert(self) -> Inert<Self::Original> {
        Inert(Some(self.0))
    }
}

impl<T: Twinned, D: Dimension> Viewed<'_, T, D> {
    pub fn lend<'h, M: Mode>(&mut self, held: &'h mut Held<ArrayRef<T, D>, M>) -> ArrayView<'h, T::Twin<M>, D> {
        held.twin().view()
    }

    pub fn for_pass(&self) -> Self {
        Viewed(self.0.clone())
    }

    pub fn style(&self) -> AsView {
        AsView
    }
}

/// Passes a copy of a view as a view again.
pub struct AsView;

impl AsView {
    pub fn pass<'a, T, D: Dimension>(&self, copy: &'a mut Option<Array<T, D>>) -> Viewed<'a, T, D> {
        Viewed(copy.as_ref().expect("a copy is only lent").view())
    }
}

impl<T, D> Unwritten for Viewed<'_, T, D> {}
impl<T, D> ReadOnly for Viewed<'_, T, D> {}

/// The steps of `check_derivatives!`.
#[cfg(feature = "std")]
mod checked {
    use super::*;
    use crate::check::{Copier, Unchanged};
    use crate::general::Shared;
    use crate::scalar::Plain;

    impl<'a, T: Differentiable, D: Dimension> Viewed<'a, T, D> {
        pub fn copied_by(&self, copier: &mut Copier<'_>) -> Array<T, D>
        where
            T::Twin<Plain>: Lower<Plain, Plain = T>,
        {
            Shared(self.primal()).copied_by(copier)
        }

        pub fn again<'c>(&self, copy: &'c mut Option<Array<T, D>>) -> Viewed<'c, T, D> {
            AsView.pass(copy)
        }

        pub fn into_plain(self) -> ArrayView<'a, T, D> {
            self.0
        }
    }

    impl<T, D> Unchanged for Viewed<'_, T, D> {}
}
