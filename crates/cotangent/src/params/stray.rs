//! Differentiated code that has left the thread of its derivative call, other than in a parallel loop.

#[cfg(feature = "std")]
use super::calls::Calls;
use crate::scalar::Mode;

/// Lives while a twin's closure runs that was handed to `spawn`, `join` or the like. It cannot see its call's parameters,
/// so reading one that has a derivative is a panic, also in the plain code that it calls.
pub struct Stray {
    /// The thread's own calls, which may be anyone's if it stole this job.
    #[cfg(feature = "std")]
    interrupted: Option<Calls>,
}

impl Stray {
    pub fn enter<M: Mode>() -> Self {
        #[cfg(feature = "std")]
        let mut interrupted = (!M::IS_PLAIN).then(Calls::stray);
        #[cfg(feature = "std")]
        interrupted.iter_mut().for_each(Calls::swap);
        Stray {
            #[cfg(feature = "std")]
            interrupted,
        }
    }
}

#[cfg(feature = "std")]
impl Drop for Stray {
    #[inline]
    fn drop(&mut self) {
        self.interrupted.iter_mut().for_each(Calls::swap);
    }
}
