//! Pairs the floats of a value with those of its shadow. See Note [Shadows].

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use crate::general::Parts;
use crate::scalar::{Mode, Num};
use crate::tangent::{Differentiable, Ones, covers, overwrite, visit};

/// The numbers of one lane's shadow.
pub struct Shadow<M> {
    /// The parameter.
    pub(super) name: &'static str,
    pub(super) numbers: Vec<Num<f64, M>>,
    /// The position among them for each float that the argument came with.
    pub(super) places: Vec<usize>,
}

impl<M: Mode> Shadow<M> {
    #[track_caller]
    pub fn new<T: Differentiable + ?Sized>(name: &'static str, primal: &T, shadow: &T, parts: &Parts<M>) -> Self {
        Shadow { name, places: fitted(name, primal, shadow), numbers: numbers(shadow, parts) }
    }

    /// One of the `width` blocks of a `Dualv` shadow.
    #[track_caller]
    pub fn block<T: Differentiable>(
        name: &'static str,
        primal: &[T],
        shadow: &[T],
        parts: &Parts<M>,
        lane: usize,
        width: usize,
    ) -> Self {
        let (length, needed) = (primal.len(), primal.len().saturating_mul(width));
        assert!(
            shadow.len() >= needed,
            "`{name}` has length {length}, so at width {width} its shadow needs length {needed}, but it has length {}",
            shadow.len()
        );
        let (start, end) = (lane * length, (lane + 1) * length);
        let (before, block) = (count(&shadow[..start]), &shadow[start..end]);
        assert!(before + count(block) == count(&shadow[..end]), "the lanes of the shadow of `{name}` share a value");
        let places = fitted(name, primal, block).into_iter().map(|place| before + place).collect();
        Shadow { name, places, numbers: numbers(shadow, parts) }
    }
}

/// How many floats a value has. A shared one counts once.
pub(super) fn count<T: Differentiable + ?Sized>(value: &T) -> usize {
    let mut count = 0;
    visit(value, None, |met| count += usize::from(!met.is_repeated));
    count
}

pub(super) fn numbers<T: Differentiable + ?Sized, M: Mode>(value: &T, parts: &Parts<M>) -> Vec<Num<f64, M>> {
    let (mut numbers, mut parts) = (vec![], parts.floats.clone());
    visit(value, None, |met| {
        if !met.is_repeated {
            numbers.push(Num { value: met.value, derivative: parts.next().unwrap_or(M::CONSTANT) });
        }
    });
    numbers
}

/// The inverse of [`numbers`].
pub(super) fn store<T: Differentiable + ?Sized, M: Mode>(value: &mut T, numbers: &[Num<f64, M>]) -> Parts<M> {
    overwrite(value, numbers.iter().map(|number| number.value).collect());
    numbers.iter().map(|number| number.derivative).collect()
}

/// The position in `shadow` for each float of `primal`, or else the complaint.
pub(super) fn places<T: Differentiable + ?Sized>(name: &str, primal: &T, shadow: &T) -> Result<Vec<usize>, String> {
    let ones = |value: &T| value.__tangent(&mut Ones::default());
    let (mut places, mut position) = (Vec::new(), 0);
    covers(primal, &ones(shadow))
        .map_err(|error| error.within(name).to_string().replace("its tangent", "its shadow"))?;
    visit(shadow, Some(&ones(primal)), |met| {
        if !met.is_repeated {
            places.extend((met.tangent != 0.0).then_some(position));
            position += 1;
        }
    });
    match (count(primal), places.len()) {
        (needed, found) if needed == found => Ok(places),
        (needed, found) => Err(format!("`{name}` has {needed} floats, but its shadow has a place for {found} of them")),
    }
}

#[track_caller]
pub(super) fn fitted<T: Differentiable + ?Sized>(name: &str, primal: &T, shadow: &T) -> Vec<usize> {
    match places(name, primal, shadow) {
        Ok(places) => places,
        Err(complaint) => panic!("{complaint}"),
    }
}

/// A derivative that is returned, in the type of its primal.
pub struct Returned<T, M>(T, Parts<M>);

impl<T: Differentiable, M: Mode> Returned<T, M> {
    pub(super) fn new(mut shape: T, numbers: &[Num<f64, M>]) -> Self {
        let parts = store(&mut shape, numbers);
        Returned(shape, parts)
    }

    pub fn plain(self) -> T {
        self.0
    }

    pub fn twin(self) -> T::Twin<M> {
        self.1.join(&self.0)
    }
}
