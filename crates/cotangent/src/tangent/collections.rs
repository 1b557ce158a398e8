//! Sequences and maps. An empty sequence and a missing key are zero.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::fmt::Debug;
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use super::{Cotangents, Differentiable, Liftable, Lifter, Lower, Mismatch, Seeds, TangentVector, Twinned, Visitor};
use crate::scalar::Mode;

pub(crate) fn flatten_each<'a, T: Differentiable + 'a>(
    items: impl ExactSizeIterator<Item = &'a T>,
    mut tangents: impl ExactSizeIterator<Item = &'a T::Tangent>,
    seeds: &mut Seeds,
) -> Result<(), Mismatch> {
    if ![0, items.len()].contains(&tangents.len()) {
        return Err(Mismatch::lengths(items.len(), tangents.len()));
    }
    items.enumerate().try_for_each(|(index, item)| {
        item.__flatten(tangents.next(), seeds).map_err(|mismatch| mismatch.within(format_args!("[{index}]")))
    })
}

macro_rules! sequence {
    ($Sequence:ty, $Twin:ty, $Plain:ty, |$this:ident, $tangent:ident, $cotangents:ident| $overwrite:expr) => {
        impl<T: Twinned> Twinned for $Sequence {
            type Twin<M: Mode> = $Twin;
        }

        impl<T: Differentiable> Differentiable for $Sequence {
            type Tangent = Vec<T::Tangent>;

            #[inline]
            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> $Twin {
                self.iter().map(|item| item.__twin(lifter)).collect()
            }

            #[inline]
            fn __overwrite(&self, $tangent: &mut Self::Tangent, $cotangents: &mut impl Cotangents) {
                $tangent.resize_with(self.len(), T::Tangent::zero);
                let $this = self;
                $overwrite
            }

            fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch> {
                flatten_each(self.iter(), tangent.map_or(&[][..], |tangent| tangent).iter(), seeds)
            }
        }

        impl<M: Mode, T: Lower<M>> Lower<M> for $Sequence {
            type Plain = $Plain;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> $Plain {
                self.iter().map(|item| item.lower(visitor)).collect()
            }
        }

        impl<T: Liftable> Liftable for $Sequence {}
    };
    ($Sequence:ty, $Twin:ty, $Plain:ty) => {
        sequence!($Sequence, $Twin, $Plain, |items, tangent, cotangents| T::__overwrite_each(
            items, tangent, cotangents
        ));
    };
}
sequence!([T], Vec<T::Twin<M>>, Vec<T::Plain>);
sequence!(Vec<T>, Vec<T::Twin<M>>, Vec<T::Plain>);
sequence!(Box<[T]>, Box<[T::Twin<M>]>, Box<[T::Plain]>);
sequence!(VecDeque<T>, VecDeque<T::Twin<M>>, VecDeque<T::Plain>, |items, tangent, cotangents| {
    items.iter().zip(tangent).for_each(|(item, tangent)| item.__overwrite(tangent, cotangents))
});

impl<T: TangentVector> TangentVector for Vec<T> {
    fn zero() -> Self {
        Vec::new()
    }
}

macro_rules! map {
    ($Map:ident, [$($Key:tt)*], [$($S:ident: $($Hasher:tt)*)?], $in_order:path) => {
        impl<K, T: Twinned $(, $S)?> Twinned for $Map<K, T $(, $S)?> {
            type Twin<M: Mode> = $Map<K, T::Twin<M> $(, $S)?>;
        }

        impl<K: Clone + Debug + $($Key)*, T: Differentiable $(, $S: $($Hasher)*)?> Differentiable for $Map<K, T $(, $S)?> {
            type Tangent = $Map<K, T::Tangent $(, $S)?>;

            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                $in_order(self).map(|(key, item)| (key.clone(), item.__twin(lifter))).collect()
            }

            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                tangent.retain(|key, _| self.contains_key(key));
                for (key, item) in $in_order(self) {
                    item.__overwrite(tangent.entry(key.clone()).or_insert_with(T::Tangent::zero), cotangents);
                }
            }

            fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch> {
                if let Some(key) = tangent.and_then(|tangent| tangent.keys().find(|key| !self.contains_key(key))) {
                    return Err(Mismatch::new(format_args!("no key {key:?}"), "it"));
                }
                $in_order(self).try_for_each(|(key, item)| {
                    item.__flatten(tangent.and_then(|tangent| tangent.get(key)), seeds)
                        .map_err(|mismatch| mismatch.within(format_args!("[{key:?}]")))
                })
            }
        }

        impl<M: Mode, K: Clone + $($Key)*, T: Lower<M> $(, $S: $($Hasher)*)?> Lower<M> for $Map<K, T $(, $S)?> {
            type Plain = $Map<K, T::Plain $(, $S)?>;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                $in_order(self).map(|(key, item)| (key.clone(), item.lower(visitor))).collect()
            }
        }

        impl<K: Clone + Debug + $($Key)*, T: TangentVector $(, $S: $($Hasher)*)?> TangentVector for $Map<K, T $(, $S)?> {
            fn zero() -> Self {
                Self::default()
            }
        }

        impl<K: Clone + Debug + $($Key)*, T: Liftable $(, $S: $($Hasher)*)?> Liftable for $Map<K, T $(, $S)?> {}
    };
}
map!(BTreeMap, [Ord], [], BTreeMap::iter);
#[cfg(feature = "std")]
map!(HashMap, [Eq + Hash], [S: BuildHasher + Clone + Default], by_fixed_hash);

/// A map, its twin and its tangent each iterate in an order of their own. This one depends only on the keys.
#[cfg(feature = "std")]
fn by_fixed_hash<K: Hash, T, S>(map: &HashMap<K, T, S>) -> impl Iterator<Item = (&K, &T)> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let mut entries: Vec<_> = map.iter().map(|entry| (hasher.hash_one(entry.0), entry)).collect();
    entries.sort_unstable_by_key(|&(hash, _)| hash);
    let distinct = entries.windows(2).all(|pair| pair[0].0 != pair[1].0);
    assert!(distinct, "two keys of a `HashMap` hash alike, so its floats have no fixed order; use a `BTreeMap`");
    entries.into_iter().map(|(_, entry)| entry)
}
