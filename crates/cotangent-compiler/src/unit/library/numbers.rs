// The methods of floats, integers and booleans.

impl<T: Float> T {
    #[method] fn recip(self) -> T {}
    #[method] fn fract(self) -> T {}
    #[method] fn next_up(self) -> T {}
    #[method] fn next_down(self) -> T {}
    #[method] fn to_degrees(self) -> T {}
    #[method] fn to_radians(self) -> T {}
    #[method] fn abs(self) -> T {}
    #[method] fn sqrt(self) -> T {}
    #[method] fn cbrt(self) -> T {}
    #[method] fn exp(self) -> T {}
    #[method] fn exp2(self) -> T {}
    #[method] fn exp_m1(self) -> T {}
    #[method] fn ln(self) -> T {}
    #[method] fn ln_1p(self) -> T {}
    #[method] fn log2(self) -> T {}
    #[method] fn log10(self) -> T {}
    #[method] fn sin(self) -> T {}
    #[method] fn cos(self) -> T {}
    #[method] fn tan(self) -> T {}
    #[method] fn asin(self) -> T {}
    #[method] fn acos(self) -> T {}
    #[method] fn atan(self) -> T {}
    #[method] fn sinh(self) -> T {}
    #[method] fn cosh(self) -> T {}
    #[method] fn tanh(self) -> T {}
    #[method] fn asinh(self) -> T {}
    #[method] fn acosh(self) -> T {}
    #[method] fn atanh(self) -> T {}
    #[method] fn floor(self) -> T {}
    #[method] fn ceil(self) -> T {}
    #[method] fn round(self) -> T {}
    #[method] fn round_ties_even(self) -> T {}
    #[method] fn trunc(self) -> T {}
    #[method] fn signum(self) -> T {}
    #[method] fn rem_euclid(self, other: T) -> T {}
    #[method] fn div_euclid(self, other: T) -> T {}
    #[method] fn midpoint(self, other: T) -> T {}
    #[method] fn copysign(self, other: T) -> T {}
    #[method] fn max(self, other: T) -> T {}
    #[method] fn min(self, other: T) -> T {}
    #[method] fn hypot(self, other: T) -> T {}
    #[method] fn powf(self, other: T) -> T {}
    #[method] fn log(self, other: T) -> T {}
    #[method] fn atan2(self, other: T) -> T {}
    #[method] fn is_nan(self) -> bool {}
    #[method] fn is_infinite(self) -> bool {}
    #[method] fn is_finite(self) -> bool {}
    #[method] fn is_normal(self) -> bool {}
    #[method] fn is_subnormal(self) -> bool {}
    #[method] fn is_sign_positive(self) -> bool {}
    #[method] fn is_sign_negative(self) -> bool {}
    #[method] fn mul_add(self, factor: T, addend: T) -> T {}
    #[method] fn clamp(self, low: T, high: T) -> T {}
    #[method] fn powi(self, exponent: i32) -> T {}
    fn sin_cos(self) -> (T, T) { (self.sin(), self.cos()) }
    // Nothing here reads a NaN's payload, so NaNs of one sign tie.
    fn total_cmp(&self, other: &T) -> Ordering {
        if *self < *other { return Ordering::Less; }
        if *self > *other { return Ordering::Greater; }
        let rank = |x: T| select(x.is_sign_negative(), -1, 1) * select(x.is_nan(), 2i32, 1);
        ordering(rank(*self), rank(*other))
    }
}

impl<T: Integer> T {
    #[method] fn abs(self) -> T {}
    #[method] fn signum(self) -> T {}
    #[method] fn isqrt(self) -> T {}
    #[method] fn wrapping_neg(self) -> T {}
    #[method] fn next_power_of_two(self) -> T {}
    #[method] fn reverse_bits(self) -> T {}
    #[method] fn swap_bytes(self) -> T {}
    #[method] fn rem_euclid(self, other: T) -> T {}
    #[method] fn div_euclid(self, other: T) -> T {}
    #[method] fn div_ceil(self, other: T) -> T {}
    #[method] fn next_multiple_of(self, other: T) -> T {}
    #[method] fn midpoint(self, other: T) -> T {}
    #[method] fn saturating_add(self, other: T) -> T {}
    #[method] fn saturating_sub(self, other: T) -> T {}
    #[method] fn saturating_mul(self, other: T) -> T {}
    #[method] fn pow(self, by: u32) -> T {}
    #[method] fn wrapping_pow(self, by: u32) -> T {}
    #[method] fn wrapping_shl(self, by: u32) -> T {}
    #[method] fn wrapping_shr(self, by: u32) -> T {}
    #[method] fn rotate_left(self, by: u32) -> T {}
    #[method] fn rotate_right(self, by: u32) -> T {}
    #[method] fn count_ones(self) -> u32 {}
    #[method] fn count_zeros(self) -> u32 {}
    #[method] fn leading_zeros(self) -> u32 {}
    #[method] fn leading_ones(self) -> u32 {}
    #[method] fn trailing_zeros(self) -> u32 {}
    #[method] fn trailing_ones(self) -> u32 {}
    #[method] fn ilog2(self) -> u32 {}
    #[method] fn ilog10(self) -> u32 {}
    #[method] fn is_power_of_two(self) -> bool {}
    #[method] fn is_positive(self) -> bool {}
    #[method] fn is_negative(self) -> bool {}
    #[method] fn is_multiple_of(self, other: T) -> bool {}
    fn wrapping_add(self, other: T) -> T { plus(self, other) }
    fn wrapping_sub(self, other: T) -> T { minus(self, other) }
    fn wrapping_mul(self, other: T) -> T { times(self, other) }
    fn abs_diff<U>(self, other: T) -> U where T: Unsigned<Output = U> {
        select(self < other, minus(other, self), minus(self, other)) as U
    }
    fn unsigned_abs<U>(self) -> U where T: Unsigned<Output = U> { self.abs_diff(0 as T) }
    fn checked_sub(self, other: T) -> Option<T> {
        let difference = minus(self, other);
        if (difference > self) == (other < 0 as T) { Some(difference) } else { None }
    }
    fn checked_add(self, other: T) -> Option<T> {
        let sum = plus(self, other);
        if (sum < self) == (other < 0 as T) { Some(sum) } else { None }
    }
}

// The compiler knows the unsigned type of each width.
trait Unsigned { type Output; }

impl bool {
    fn then<T, F: FnOnce() -> T>(self, value: F) -> Option<T> { if self { Some(value()) } else { None } }
    fn then_some<T>(self, value: T) -> Option<T> { if self { Some(value) } else { None } }
}

impl<A: Number, B: Number> From<A> for B {
    fn from(value: A) -> B { value as B }
}
impl<B: Number> From<bool> for B {
    fn from(value: bool) -> B { value as u8 as B }
}

#[derive(Clone, Copy, PartialEq)] enum Ordering { Less, Equal, Greater }

impl Ordering {
    fn reverse(self) -> Self { match self { Self::Less => Self::Greater, Self::Greater => Self::Less, _ => self } }
    fn is_lt(self) -> bool { self == Self::Less }
    fn is_gt(self) -> bool { self == Self::Greater }
}

fn ordering<T>(a: T, b: T) -> Ordering {
    if a < b { Ordering::Less } else if a > b { Ordering::Greater } else { Ordering::Equal }
}

trait PartialOrd<Rhs = Self> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;
}
impl<T: Number> PartialOrd for T {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        if (self <= other) | (self > other) { Some(ordering(self, other)) } else { None }
    }
}
impl<T: PartialOrd> PartialOrd for &T {
    fn partial_cmp(&self, other: &&T) -> Option<Ordering> { T::partial_cmp(*self, *other) }
}

trait Ord {
    fn cmp(&self, other: &Self) -> Ordering { ordering(self, other) }
    fn max(self, other: Self) -> Self { select(other < self, self, other) }
    fn min(self, other: Self) -> Self { select(other < self, other, self) }
    fn clamp(self, low: Self, high: Self) -> Self {
        assert!(low <= high);
        select(self < low, low, select(self > high, high, self))
    }
}
impl<T: Integer> Ord for T {
    #[method] fn max(self, other: T) -> T {}
    #[method] fn min(self, other: T) -> T {}
}
impl<T: Ord> Ord for &T {}

fn max<T: Ord>(a: T, b: T) -> T { T::max(a, b) }
fn min<T: Ord>(a: T, b: T) -> T { T::min(a, b) }

// The error stands for any of std's, which no compiled code can look into.
#[derive(Clone, Copy)] struct Misfit;

trait TryFrom<T> {
    fn try_from(value: T) -> Result<Self, Misfit>;
}
trait TryInto<T> {
    fn try_into(self) -> Result<T, Misfit>;
}
impl<A, B: TryFrom<A>> TryInto<B> for A {
    fn try_into(self) -> Result<B, Misfit> { B::try_from(self) }
}
impl<A: Integer, B: Integer> TryFrom<A> for B {
    fn try_from(value: A) -> Result<B, Misfit> {
        let cast = value as B;
        if (cast as A == value) & ((cast < 0 as B) == (value < 0 as A)) { Ok(cast) } else { Err(Misfit) }
    }
}
