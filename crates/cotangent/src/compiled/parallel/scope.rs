//! Asks whether one of rayon's traits is in scope.
//!
//! If it is, a method of another trait for the same receiver would be ambiguous, so the user's call is rayon's.

/// A call of a method that only this trait of rayon's has for its receiver. If the trait is not in scope, the call
/// finds a decoy that takes `&mut self`, and gives `No`.
#[cfg(feature = "rayon")]
#[doc(hidden)]
#[macro_export]
macro_rules! __call_to_rayon {
    (ParallelIterator) => { $crate::__call_to_rayon!(@ any::<Items>().opt_len()) };
    (IndexedParallelIterator) => { $crate::__call_to_rayon!(@ any::<Items>().with_max_len(1)) };
    (IntoParallelIterator) => { $crate::__call_to_rayon!(@ any::<Collection>().into_par_iter()) };
    (IntoParallelRefIterator) => { $crate::__call_to_rayon!(@ any::<Collection>().par_iter()) };
    (ParallelSlice) => { $crate::__call_to_rayon!(@ (*any::<&mut Collection>()).as_parallel_slice()) };
    (@ $call:expr) => {{
        use $crate::__private::audit::{any, rayon::{Collection, Decoys as _, Items}};
        $call
    }};
}

#[cfg(not(feature = "rayon"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __call_to_rayon {
    ($Trait:ident) => {
        $crate::__private::audit::No
    };
}

#[cfg(feature = "rayon")]
pub mod receivers {
    use rayon::iter::{Empty, IntoParallelIterator, empty};
    use rayon::slice::ParallelSlice;

    use crate::compiled::audit::No;

    pub struct Collection;

    pub type Items = Empty<Collection>;

    impl IntoParallelIterator for Collection {
        type Iter = Items;
        type Item = Collection;

        fn into_par_iter(self) -> Items {
            empty()
        }
    }

    impl IntoParallelIterator for &Collection {
        type Iter = Items;
        type Item = Collection;

        fn into_par_iter(self) -> Items {
            empty()
        }
    }

    impl ParallelSlice<Collection> for Collection {
        fn as_parallel_slice(&self) -> &[Collection] {
            &[]
        }
    }

    macro_rules! decoys {
        ($($method:ident($($Argument:ty)?)),*) => {
            #[expect(clippy::wrong_self_convention)]
            pub trait Decoys {
                $(fn $method(&mut self $(, _: $Argument)?) -> No { No })*
            }
        };
    }
    decoys!(opt_len(), with_max_len(usize), into_par_iter(), par_iter(), as_parallel_slice());

    impl Decoys for Collection {}
    impl Decoys for Items {}
}
