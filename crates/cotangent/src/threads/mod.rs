//! Rayon's parallel iterators in the general tier. See Note [Strands] for what they do to the tape.

#[cfg(feature = "rayon")]
mod bridge;
#[cfg(feature = "rayon")]
mod crew;
#[cfg(feature = "rayon")]
mod iterator;

#[cfg(feature = "rayon")]
pub(crate) use crew::in_parallel;

/// For a lock behind which a panic leaves nothing half done.
#[cfg(feature = "std")]
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// What a method such as `par_iter` gives in a twin, or the range or serial iterator that it is called on. See Note [Probes].
pub struct Source<T>(pub T);

/// The steps of [`Source`] for anything but rayon's iterators, and for those too without the feature.
pub trait Serial: Sized {
    #[inline(always)]
    fn __counted(self) -> Self {
        self
    }

    #[inline(always)]
    fn __bridged<M>(self) -> Self {
        self
    }

    #[inline(always)]
    fn __indexed<M>(self) -> Self {
        self
    }

    #[inline(always)]
    fn __unindexed<M>(self) -> Self {
        self
    }
}

impl<T> Serial for Source<T> {}
