//! The arithmetic of sweeps. Each operation on lanes is a loop that the compiler behind us turns into a few instructions.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::scalar::{self, Mode, Num, Real, constant};

/// The floats of one vector register, for the order of a sum.
const REGISTER: usize = 4;

const MASK_LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Lanes<F, M, const N: usize>(pub [Num<F, M>; N]);

impl<F: Real, M: Mode, const N: usize> Lanes<F, M, N> {
    pub const BLANK: Self = Self([constant(F::ZERO); N]);

    #[inline(always)]
    pub fn splat(value: Num<F, M>) -> Self {
        Self([value; N])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn gather<T>(cells: &[T; N], read: impl Fn(&T) -> Num<F, M>) -> Self {
        let (mut lanes, mut lane) = (Self::BLANK, 0);
        while lane < N {
            lanes.0[lane] = read(&cells[lane]);
            lane += 1;
        }
        lanes
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zip(mut self, other: Self, combine: impl Fn(Num<F, M>, Num<F, M>) -> Num<F, M>) -> Self {
        let mut lane = 0;
        while lane < N {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
            lane += 1;
        }
        self
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        self.product(other, scalar::times)
    }

    /// Guards are masks, and a product of duals needs four or six of them. One test for all the lanes is cheaper.
    #[inline(always)]
    fn product(self, other: Self, guarded: impl Fn(Num<F, M>, Num<F, M>) -> Num<F, M>) -> Self {
        if M::IS_PLAIN {
            return self.zip(other, guarded);
        }
        let lanes = self.zip(other, uniform_product);
        let [a, b, c, d] = lanes.in_one_register();
        if M::has_nan(a + c) | M::has_nan(b + d) { self.rarely(other, guarded) } else { lanes }
    }

    /// `self.times(Self::splat(factor))`. Only a factor that is zero or not finite needs the masks.
    #[inline(always)]
    pub fn scaled(self, factor: Num<F, M>) -> Self {
        match Self::splat(factor) {
            factors if !M::IS_PLAIN => self.times(factors),
            factors if factor.is_normal() => self * factors,
            factors => self.rarely(factors, scalar::times),
        }
    }

    /// `self.times(other).total()`. The masks change only a product that has a NaN without them.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Num<F, M> {
        let total = self.zip(other, M::unguarded_product).total();
        if M::has_nan(total) { self.rarely(other, scalar::times).total() } else { total }
    }

    /// A product that no derivative passes through.
    #[inline(always)]
    pub fn inactive_product(self, other: Self) -> Self {
        self.zip(other, |a, b| constant(a.value * b.value))
    }

    /// All but the first of these, and then the first lane of `high`.
    #[inline(always)]
    pub fn moved_down(self, high: Self) -> Self {
        // Without a store to lead to, LLVM would follow each lane to its new place, and vectorise little.
        let Self(lanes) = core::hint::black_box(self);
        Self(core::array::from_fn(|lane| if lane == N - 1 { high.0[0] } else { lanes[lane + 1] }))
    }

    /// `zip`, out of line. Fresh copies keep the operands out of memory on the usual path.
    #[inline(always)]
    pub(super) fn rarely(self, other: Self, combine: impl Fn(Num<F, M>, Num<F, M>) -> Num<F, M>) -> Self {
        #[cold]
        #[inline(never)]
        fn apart<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        let (a, b) = (self.zip(self, |a, _| a), other.zip(other, |b, _| b));
        apart(move || a.zip(b, combine))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_one_register(self) -> [Num<F, M>; REGISTER] {
        let (registers, _) = self.0.as_chunks::<REGISTER>();
        let mut sums = Lanes(registers[0]);
        for &register in &registers[1..] {
            sums = sums + Lanes(register);
        }
        sums.0
    }

    /// The sum of cotangents.
    #[inline(always)]
    pub fn total(self) -> Num<F, M> {
        // LLVM vectorises what leads to a store, and not what leads to a sum.
        let [a, b, c, d] = core::hint::black_box(self.in_one_register());
        (a + c) + (b + d)
    }
}

macro_rules! lanewise {
    ($($Operator:ident $method:ident),*) => {$(
        impl<F: Real, M: Mode, const N: usize> $Operator for Lanes<F, M, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $Operator::$method)
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Div div);

impl<F: Real, M: Mode, const N: usize> Mul for Lanes<F, M, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.product(other, Mul::mul)
    }
}

impl<F: Real, M: Mode, const N: usize> Neg for Lanes<F, M, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.zip(self, |lane, _| -lane)
    }
}

#[derive(Clone, Copy)]
pub struct Mask(pub [bool; MASK_LANES]);

impl Mask {
    pub const BLANK: Self = Self::splat(false);

    #[inline(always)]
    pub const fn splat(truth: bool) -> Self {
        Self([truth; MASK_LANES])
    }

    /// A choice that no derivative passes through.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inactive_select<F: Real, M: Mode>(
        self,
        mut then: Lanes<F, M, MASK_LANES>,
        otherwise: Lanes<F, M, MASK_LANES>,
    ) -> Lanes<F, M, MASK_LANES> {
        let mut lane = 0;
        while lane < MASK_LANES {
            let (a, b) = (then.0[lane].value, otherwise.0[lane].value);
            then.0[lane] = constant(if self.0[lane] { a } else { b });
            lane += 1;
        }
        then
    }

    #[inline(always)]
    pub fn to_word(self) -> u64 {
        (0..MASK_LANES).fold(0, |word, lane| word | u64::from(self.0[lane]) << lane)
    }

    #[inline(always)]
    pub fn from_word(word: u64) -> Self {
        Self(core::array::from_fn(|lane| word >> lane & 1 == 1))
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
