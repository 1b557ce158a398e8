//! Forward passes on the vector unit.

#[inline]
pub(super) fn has_vector_unit() -> bool {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    return std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("fma");
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    return true;
}

/// Runs a wide pass, compiled for the vector unit as far as the twin is inlined. An older processor makes narrow passes
/// instead: a second copy of this one would give the twin a second caller, and keep it from being inlined.
#[inline(always)]
pub fn wide<R>(pass: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<R>(pass: impl FnOnce() -> R) -> R {
            pass()
        }
        assert!(has_vector_unit(), "a wide pass is asked only of a processor that can run it");
        // SAFETY: the processor has both features that the function is compiled for.
        unsafe { with_avx2(pass) }
    }
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    pass()
}
