//! The arithmetic of sweeps. Lanes are written so that the compiler behind us makes each operation one instruction.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::workspace::Workspace;
use crate::scalar::{self, Mode, Num, Real};

pub const LANES: usize = 4;

#[derive(Clone, Copy)]
pub struct Lanes<F, M>(pub [Num<F, M>; LANES]);

impl<F: Real, M: Mode> Lanes<F, M> {
    #[inline(always)]
    pub fn splat(value: Num<F, M>) -> Self {
        Self([value, value, value, value])
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        self.product(other, scalar::times)
    }

    /// Guards are masks, and a product of duals needs four or six of them. One test for all the lanes is cheaper.
    #[inline(always)]
    fn product(self, Self(b): Self, guarded: impl Fn(Num<F, M>, Num<F, M>) -> Num<F, M>) -> Self {
        let Self(a) = self;
        if !M::IS_PLAIN {
            let quick = uniform_product;
            let lanes = [quick(a[0], b[0]), quick(a[1], b[1]), quick(a[2], b[2]), quick(a[3], b[3])];
            if !(M::has_nan(lanes[0] + lanes[2]) | M::has_nan(lanes[1] + lanes[3])) {
                return Self(lanes);
            }
            core::hint::cold_path();
        }
        Self([guarded(a[0], b[0]), guarded(a[1], b[1]), guarded(a[2], b[2]), guarded(a[3], b[3])])
    }
}

/// The value gains a zero of its own sign. That gives it a tangent's operations, so one instruction can do both.
#[inline(always)]
fn uniform_product<F: Real, M: Mode>(a: Num<F, M>, b: Num<F, M>) -> Num<F, M> {
    let product = M::unguarded_product(a, b);
    Num { value: product.value + a.value * F::ZERO.copysign(b.value), ..product }
}

/// The product in which a zero absorbs, for one float. Outside lanes, a branch that is never taken beats masks.
#[inline(always)]
pub fn times<F: Real, M: Mode>(a: Num<F, M>, b: Num<F, M>) -> Num<F, M> {
    let product = M::unguarded_product(a, b);
    if !M::has_nan(product) {
        return product;
    }
    core::hint::cold_path();
    scalar::times(a, b)
}

macro_rules! lanewise {
    ($($Operator:ident $method:ident),*) => {$(
        impl<F: Real, M: Mode> $Operator for Lanes<F, M> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self(b): Self) -> Self {
                let Self(a) = self;
                Self([a[0].$method(b[0]), a[1].$method(b[1]), a[2].$method(b[2]), a[3].$method(b[3])])
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Div div);

impl<F: Real, M: Mode> Mul for Lanes<F, M> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.product(other, Mul::mul)
    }
}

impl<F: Real, M: Mode> Neg for Lanes<F, M> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let Self([a, b, c, d]) = self;
        Self([-a, -b, -c, -d])
    }
}

/// Runs a piece of a long sweep, as a function of its own.
#[inline(never)]
pub fn apart<M: Mode, R>(workspace: &mut Workspace<M>, piece: impl FnOnce(&mut Workspace<M>) -> R) -> R {
    piece(workspace)
}

/// Runs a sweep compiled for the processor's vector unit. Only a closure marked `#[inline(always)]` is compiled twice.
#[inline(always)]
pub fn with_vector_unit<M: Mode, R>(workspace: &mut Workspace<M>, sweep: impl FnOnce(&mut Workspace<M>) -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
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
