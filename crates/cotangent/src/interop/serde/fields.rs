//! The fields of a derived tangent.
//!
//! Note [Storing a tangent]: any crate in a build can turn the feature on, so a tangent whose fields serde cannot store
//! must still compile. Bounds on the fields' types would allow that, but overflow on a recursive type. So the impls have
//! none, and each field is probed: one that cannot be stored is an error only where code tries to.
//!
//! serde stops at arrays of 32, and knows none of generic length. So a field has a *form*, which the derive reads off its
//! written type, and which leads through `Vec`s and arrays to what serde does know.

use alloc::vec::Vec;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A way to store a `T`.
pub trait Form<T>: Sized {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>;
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>;
}

/// A value, or a reference to one, that is stored in the form `F`.
pub struct Formed<V, F>(V, PhantomData<F>);

impl<T, F: Form<T>> Serialize for Formed<&T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        F::write(self.0, serializer)
    }
}

impl<'de, T, F: Form<T>> Deserialize<'de> for Formed<T, F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        F::read(deserializer).map(|value| Formed(value, PhantomData))
    }
}

pub struct Itself;

impl<T: Serialize + DeserializeOwned> Form<T> for Itself {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

pub struct List<F>(F);

impl<T, F: Form<T>> Form<Vec<T>> for List<F> {
    fn write<S: Serializer>(list: &Vec<T>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(list.iter().map(Field::<T, F>::writer))
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().map(Field::<T, F>::read).collect())
    }
}

/// A tuple, as serde stores a short array.
pub struct Array<F>(F);

impl<T, F: Form<T>, const N: usize> Form<[T; N]> for Array<F> {
    fn write<S: Serializer>(array: &[T; N], serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        array.iter().try_for_each(|element| tuple.serialize_element(&Field::<T, F>::writer(element)))?;
        tuple.end()
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[T; N], D::Error> {
        deserializer.deserialize_tuple(N, Field::<[T; N], F>(PhantomData))
    }
}

impl<'de, T, F: Form<T>, const N: usize> Visitor<'de> for Field<[T; N], F> {
    type Value = [T; N];

    fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "an array of length {N}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<[T; N], A::Error> {
        let mut elements = Vec::with_capacity(N);
        while let Some(element) = sequence.next_element()? {
            elements.push(Field::<T, F>::read(element));
        }
        elements.try_into().map_err(|elements: Vec<T>| Error::invalid_length(elements.len(), &self))
    }
}

/// The probe of a field of type `T` in the form `F`. Where the functions below do not apply, [`Unstorable`]'s do.
pub struct Field<T, F>(PhantomData<(T, F)>);

impl<T, F: Form<T>> Field<T, F> {
    pub fn writer(value: &T) -> Formed<&T, F> {
        Formed(value, PhantomData)
    }

    pub fn read(value: Formed<T, F>) -> T {
        value.0
    }
}

pub trait Unstorable<T> {
    fn writer(value: &T) -> Formed<&T, Refusal> {
        Formed(value, PhantomData)
    }

    fn read(value: Formed<T, Refusal>) -> T {
        value.0
    }
}

impl<T, F> Unstorable<T> for Field<T, F> {}

pub struct Refusal;

const REFUSAL: &str = "this tangent cannot be stored, because a field's tangent lacks `Serialize` or `Deserialize`: \
                       derive both for the keys of its maps, turn on nalgebra's `serde-serialize` for its dynamic \
                       matrices, or store `to_flat()`";

impl<T> Form<T> for Refusal {
    fn write<S: Serializer>(_: &T, _: S) -> Result<S::Ok, S::Error> {
        const { panic!("{}", REFUSAL) }
    }

    fn read<'de, D: Deserializer<'de>>(_: D) -> Result<T, D::Error> {
        const { panic!("{}", REFUSAL) }
    }
}
