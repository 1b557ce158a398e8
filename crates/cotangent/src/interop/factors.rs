//! The probe around `*`, which finds a product of two matrices.
//!
//! Note [Probing a product]
//! The operator stays in the twin, and the operands keep their types, so rustc infers what it did. An operand's type may
//! not be known yet. A probe then applies, and its bound must hold for whatever the type becomes. So [`Pair`] also holds
//! if either operand is a scalar. Its cases are told apart by the type of an integer literal, which falls back to `i32`
//! where two apply.

use core::marker::PhantomData;
use core::ops::Mul;

use crate::scalar::Num;

pub struct Factors<A, B, Case, Product>(A, B, PhantomData<(Case, Product)>);

/// The bound tells the right operand what type is expected, as the operator would.
#[inline(always)]
pub fn factors<A: Mul<B>, B, Case>(a: A, b: B, _: Case) -> Factors<A, B, Case, A::Output> {
    Factors(a, b, PhantomData)
}

type ScalarOnLeft = i32;
type ScalarOnRight = u32;
pub(crate) type BothMatrices = u8;

pub trait Pair<Case, Product>: Sized {
    /// The product, or else the operands.
    #[inline(always)]
    fn by_rule(self) -> Result<Product, Self> {
        Err(self)
    }
}

impl<A: Scalar, B, Product> Pair<ScalarOnLeft, Product> for (A, B) {}
impl<A, B: Scalar, Product> Pair<ScalarOnRight, Product> for (A, B) {}

pub trait Scalar {}

impl<F, M> Scalar for Num<F, M> {}
impl<T: Scalar> Scalar for &T {}

macro_rules! scalars {
    ($($T:ty)*) => {$(impl Scalar for $T {})*};
}
scalars!(f64 f32 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl<A, B, Case, Product> Factors<A, B, Case, Product>
where
    (A, B): Pair<Case, Product>,
{
    #[inline(always)]
    pub fn __by_rule(self) -> Result<Product, (A, B)> {
        (self.0, self.1).by_rule()
    }
}

pub trait OtherFactors<A, B, Product> {
    fn __by_rule(self) -> Result<Product, (A, B)>;
}

impl<A, B, Case, Product> OtherFactors<A, B, Product> for Factors<A, B, Case, Product> {
    #[inline(always)]
    fn __by_rule(self) -> Result<Product, (A, B)> {
        Err((self.0, self.1))
    }
}
