//! Moving a twin from one mode to another, which is all that a nested derivative needs beyond an outermost one.
//!
//! Note [Nesting]: a derivative call in a twin of mode `M` runs its function in `Rev<M>` or `Fwd<M>`, so numbers of two
//! levels have two types and cannot be confused. The call's steps work on plain values, as they do outside any twin.
//! What those leave out travels beside them, in the order of their floats: [`Parts`] for a value and [`Marks`] for a
//! tangent.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::reverse::Rev;
use crate::scalar::{Fwd, Mode, Num, Real, constant, convert, is_zero};
use crate::tangent::{
    Addresses, Constants, Cotangents, Differentiable, Lifter, Lower, Memo, Queue, Rare, TangentVector, Twinned, Visitor,
};

/// A mode that adds one derivative to another mode.
pub trait Layer: Mode {
    type Outer: Mode;

    fn outer(self) -> Self::Outer;

    fn over(self, outer: Self::Outer) -> Self;

    /// The part of a number that is a constant to this layer.
    #[inline(always)]
    fn embed(outer: Self::Outer) -> Self {
        Self::CONSTANT.over(outer)
    }
}

macro_rules! layers {
    ($([$($generics:tt)*] $Layer:ty;)*) => {$(
        impl<M: Mode, $($generics)*> Layer for $Layer {
            type Outer = M;

            #[inline(always)]
            fn outer(self) -> M {
                self.outer
            }

            #[inline(always)]
            fn over(self, outer: M) -> Self {
                Self { outer, ..self }
            }
        }
    )*};
}
layers! {
    [] Rev<M>;
    [const LANES: usize] Fwd<M, LANES>;
}

/// What `T`, a twin in mode `A`, is in mode `B`.
pub type Shifted<T, A, B> = <<T as Lower<A>>::Plain as Twinned>::Twin<B>;

#[inline]
pub fn shifted<A: Mode, B: Mode, T>(twin: &T, change: impl Fn(A) -> B) -> Shifted<T, A, B>
where
    T: Lower<A, Plain: Differentiable> + ?Sized,
{
    let (plain, parts) = Parts::split(twin, change, &mut Memo::new());
    parts.join(&plain)
}

/// The derivative part of each float of a plain value. With none at all, the value is a constant.
#[derive(Clone)]
pub struct Parts<M> {
    pub(crate) floats: Queue<M>,
    /// See Note [Floats in an error].
    in_errors: Rare<Vec<M>>,
}

impl<M: Mode> Default for Parts<M> {
    fn default() -> Self {
        Self::CONSTANT
    }
}

impl<M: Mode> Parts<M> {
    pub const CONSTANT: Self = Parts { floats: Queue::EMPTY, in_errors: Rare::NONE };

    /// Values that are split with one `sharing` keep what they share.
    #[inline(always)]
    pub fn split<A: Mode, T: Lower<A> + ?Sized>(
        twin: &T,
        change: impl Fn(A) -> M,
        sharing: &mut Memo,
    ) -> (T::Plain, Self) {
        let mut collector = Collector { parts: Self::CONSTANT, change, sharing };
        (twin.lower(&mut collector), collector.parts)
    }

    #[inline(always)]
    pub fn join<T: Differentiable + ?Sized>(&self, plain: &T) -> T::Twin<M> {
        self.replay(plain, &mut Constants::default(), |_, part| part)
    }

    /// The twin of `plain` with these parts, under whatever `lifter` gives it.
    #[inline(always)]
    pub fn under<T: Differentiable + ?Sized, L: Layer<Outer = M>>(
        &self,
        plain: &T,
        lifter: &mut impl Lifter<L>,
    ) -> T::Twin<L> {
        self.replay(plain, lifter, L::over)
    }

    #[inline(always)]
    fn replay<T: Differentiable + ?Sized, B: Mode>(
        &self,
        plain: &T,
        lifter: &mut impl Lifter<B>,
        combine: impl Fn(B, M) -> B,
    ) -> T::Twin<B> {
        let mut replay = Replay { parts: self, count: 0, count_in_errors: 0, lifter, combine };
        let twin = plain.__twin(&mut replay);
        let given = self.floats.len() + self.in_errors.get().map_or(0, Vec::len);
        if given != 0 && (self.floats.len() != replay.count || given > replay.count + replay.count_in_errors) {
            miscounted(given, replay.count + replay.count_in_errors);
        }
        twin
    }
}

impl<M: Mode> FromIterator<M> for Parts<M> {
    fn from_iter<I: IntoIterator<Item = M>>(parts: I) -> Self {
        Parts { floats: parts.into_iter().collect(), in_errors: Rare::NONE }
    }
}

#[cold]
fn miscounted(given: usize, coerced: usize) -> ! {
    panic!(
        "an argument of a nested derivative has {given} floats, but {coerced} after it is coerced to its parameter's \
         type; pass the part that the function takes"
    )
}

struct Collector<'a, M, C> {
    parts: Parts<M>,
    change: C,
    sharing: &'a mut Memo,
}

impl<A: Mode, M: Mode, C: Fn(A) -> M> Visitor<A> for Collector<'_, M, C> {
    #[inline(always)]
    fn visit<F: Real>(&mut self, number: Num<F, A>) {
        self.parts.floats.push((self.change)(number.derivative));
    }

    fn visit_in_error(&mut self, number: Num<f64, A>) {
        self.parts.in_errors.needed().push((self.change)(number.derivative));
    }

    fn memo(&mut self) -> Option<&mut Memo> {
        Some(self.sharing)
    }
}

struct Replay<'a, M, L, C> {
    parts: &'a Parts<M>,
    count: usize,
    count_in_errors: usize,
    lifter: &'a mut L,
    combine: C,
}

impl<M: Mode, B: Mode, L: Lifter<B>, C: Fn(B, M) -> B> Lifter<B> for Replay<'_, M, L, C> {
    const ACTIVE: bool = L::ACTIVE;

    #[inline(always)]
    fn lift<F: Real>(&mut self, value: F) -> Num<F, B> {
        let part = self.parts.floats.get(self.count).unwrap_or(M::CONSTANT);
        self.count += 1;
        Num { value, derivative: (self.combine)(self.lifter.lift(value).derivative, part) }
    }

    fn part_in_error(&mut self) -> B {
        let part = self.parts.in_errors.get().and_then(|parts| parts.get(self.count_in_errors));
        self.count_in_errors += 1;
        (self.combine)(B::CONSTANT, part.copied().unwrap_or(M::CONSTANT))
    }

    fn memo(&mut self) -> &mut Memo {
        self.lifter.memo()
    }
}

/// The numbers of a tangent. A tangent may leave entries out or gain zeros on its way, so the plain one that stands for
/// it has a one at the place of each of these, and zeros elsewhere.
pub struct Marks<M, I = Queue<Num<f64, M>>> {
    numbers: I,
    shared: Addresses,
    memo: Memo,
    mode: PhantomData<M>,
}

impl<M: Mode> Marks<M> {
    #[inline(always)]
    pub fn new(numbers: impl IntoIterator<Item = Num<f64, M>>) -> Self {
        Self::reading(numbers.into_iter().collect())
    }

    /// Appends the numbers of `twin`, and gives the tangent that stands for it.
    #[inline(always)]
    pub fn mark<T: Lower<M, Plain: TangentVector> + ?Sized>(&mut self, twin: &T) -> T::Plain {
        let (plain, Parts { floats: mut parts, .. }) = Parts::split(twin, |part| part, &mut Memo::new());
        plain.map_scalars(
            #[inline(always)]
            |value| {
                let number = Num { value, derivative: parts.next().expect("there is a part for each float") };
                if !is_zero(number) {
                    self.numbers.push(number);
                }
                f64::from(!is_zero(number))
            },
        )
    }
}

impl<M: Mode, I: Iterator<Item = Num<f64, M>>> Marks<M, I> {
    #[inline(always)]
    pub fn reading(numbers: I) -> Self {
        Marks { numbers, shared: Addresses::default(), memo: Memo::new(), mode: PhantomData }
    }

    /// Takes the next numbers, as the twin of a tangent of `primal`.
    #[inline(always)]
    pub fn tangent_of<T: Differentiable + ?Sized>(&mut self, primal: &T) -> <T::Tangent as Twinned>::Twin<M> {
        primal.__tangent(self).__twin(self)
    }
}

impl<M: Mode, I> Cotangents for Marks<M, I> {
    #[inline]
    fn next<F: Real>(&mut self) -> F {
        F::ONE
    }

    fn is_repeated(&mut self, address: usize) -> bool {
        self.shared.is_repeated(address)
    }
}

impl<M: Mode, I: Iterator<Item = Num<f64, M>>> Lifter<M> for Marks<M, I> {
    const ACTIVE: bool = false;

    #[inline(always)]
    fn lift<F: Real>(&mut self, mark: F) -> Num<F, M> {
        match mark == F::ZERO {
            true => constant(F::ZERO),
            false => convert(self.numbers.next().expect("there is a number for each mark")),
        }
    }

    fn memo(&mut self) -> &mut Memo {
        &mut self.memo
    }
}
