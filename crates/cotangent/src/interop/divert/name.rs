//! The names that have a rule, as types. The compiler lists them too. See Note [Diversions].

#![allow(non_camel_case_types)]

use super::{Method, Receiver, Ruled, StandIn, Summed};
use crate::scalar::Mode;

macro_rules! functions {
    ($($name:ident)*) => {$(pub struct $name;)*};
}
functions!(new new_eps new_unordered try_new try_new_unordered new_rotation new_rotation_wrt_point rotation);
functions!(from_axis_angle from_matrix from_matrix_eps from_scaled_axis from_scaled_axis_eps);
functions!(rotation_between rotation_between_axis scaled_rotation_between scaled_rotation_between_axis);

/// One method of `Ruled` serves all the types that have that name. A row has its arguments and its [`StandIn`].
macro_rules! methods {
    ($($arguments:tt $StandIn:ty: $($name:ident)*;)*) => {
        $($(methods!(@one $name $arguments $StandIn);)*)*

        /// The decoys of Note [Rivals].
        pub mod rival {$($(
            pub mod $name {
                #[cfg(feature = "ndarray")]
                pub use ndarray::linalg::Dot as _;

                use crate::interop::divert::{Receiver, Uncontested, name};

                pub trait CallYourOwnMethodAsAPath: Sized {
                    fn $name(self, _: &Uncontested) {}
                }

                impl CallYourOwnMethodAsAPath for Uncontested {}
                impl<R: Receiver<name::$name, Target: Sized>> CallYourOwnMethodAsAPath for R {}
            }
        )*)*}
    };
    (@one $name:ident ($($argument:ident: $A:ident),*) $StandIn:ty) => {
        pub struct $name;

        impl<T: ?Sized> StandIn<T> for $name {
            type Type = $StandIn;
        }

        impl<R: Receiver<$name>, M: Mode> Ruled<R, $name, M> {
            #[inline(always)]
            #[track_caller]
            pub fn $name<$($A),*>(&self $(, $argument: $A)*) -> <R::Target as Method<$name, ($($A,)*)>>::Output
            where
                R::Target: Method<$name, ($($A,)*)>,
            {
                self.0.target().rule::<M>(($($argument,)*))
            }
        }
    };
}
methods! {
    () Summed: sum;
    () T: cholesky determinant inverse lu norm norm_squared try_inverse;
    () T: acos acosh asin asinh cbrt exp ln scaled_axis sqrt;
    () T: complex_eigenvalues eigenvalues polar singular_values singular_values_unordered;
    () T: symmetric_eigen symmetric_eigenvalues;
    (a: A) T: dot exp_eps powc powf pseudo_inverse solve tr_mul;
    (a: A, b: B) T: lerp_slerp slerp svd svd_unordered try_polar try_symmetric_eigen;
    (a: A, b: B, c: C) T: try_lerp_slerp try_slerp;
    (a: A, b: B, c: C, d: D) T: try_svd try_svd_unordered;
}
