//! Notes which side of each kink a traced program is on. Between points with the same notes, it is smooth.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};

thread_local!(static PATH: RefCell<DefaultHasher> = RefCell::default());

/// Gives the result of `run`, and a hash of all that it noted.
pub(super) fn traced<T>(run: impl FnOnce() -> T) -> (T, u64) {
    PATH.take();
    (run(), PATH.take().finish())
}

pub fn branch<T: Hash>(side: T) -> T {
    PATH.with_borrow_mut(|path| side.hash(path));
    side
}

pub trait Kinks: Copy {
    /// Notes how it compares with `other`.
    fn versus(self, other: Self) -> Self;
    /// Notes between which multiples of `step` it lies.
    fn steps(self, step: Self) -> Self;
    fn traced_max(self, other: Self) -> Self;
    fn traced_min(self, other: Self) -> Self;
}

macro_rules! kinks {
    ($($Float:ty),*) => {$(
        impl Kinks for $Float {
            fn versus(self, other: Self) -> Self {
                branch(self.partial_cmp(&other));
                self
            }

            fn steps(self, step: Self) -> Self {
                branch([(self / step).floor() as i64, (self / step).ceil() as i64]);
                self
            }

            fn traced_max(self, other: Self) -> Self {
                self.versus(other).max(other)
            }

            fn traced_min(self, other: Self) -> Self {
                self.versus(other).min(other)
            }
        }
    )*};
}

kinks!(f32, f64);
