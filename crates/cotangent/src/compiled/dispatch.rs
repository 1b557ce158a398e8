//! Where a sweep becomes machine code: apart from its caller, or once for each vector unit.
//!
//! A debug build vectorises nothing, so it compiles each sweep once.

use super::workspace::Workspace;
use crate::scalar::Mode;

/// Runs a piece of a long sweep, as a function of its own.
#[inline(never)]
pub fn apart<M: Mode, R>(workspace: &mut Workspace<M>, piece: impl FnOnce(&mut Workspace<M>) -> R) -> R {
    piece(workspace)
}

/// Runs a sweep compiled for the processor's vector unit. Only a closure marked `#[inline(always)]` is compiled twice.
#[inline(always)]
pub fn with_vector_unit<M: Mode, R>(workspace: &mut Workspace<M>, sweep: impl FnOnce(&mut Workspace<M>) -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))]
    {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<M: Mode, R>(workspace: &mut Workspace<M>, sweep: impl FnOnce(&mut Workspace<M>) -> R) -> R {
            sweep(workspace)
        }
        if std::is_x86_feature_detected!("avx2") && std::is_x86_feature_detected!("fma") {
            // SAFETY: the processor has both features that the function is compiled for.
            return unsafe { with_avx2(workspace, sweep) };
        }
    }
    sweep(workspace)
}

/// The same for a sweep whose lanes fill the largest registers. NEON needs no dispatch, since every AArch64 has it.
#[inline(always)]
pub fn with_widest_vector_unit<M: Mode, R>(
    workspace: &mut Workspace<M>,
    sweep: impl FnOnce(&mut Workspace<M>) -> R,
) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))]
    {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
        fn with_avx512<M: Mode, R>(workspace: &mut Workspace<M>, sweep: impl FnOnce(&mut Workspace<M>) -> R) -> R {
            sweep(workspace)
        }
        use std::is_x86_feature_detected as has;
        if has!("avx512f") && has!("avx512dq") && has!("avx512vl") {
            // SAFETY: the processor has all the features that the function is compiled for.
            return unsafe { with_avx512(workspace, sweep) };
        }
    }
    with_vector_unit(workspace, sweep)
}
