//! Sequences and maps. An empty sequence and a missing key are zero.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt::Debug;
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use super::mover::rebuilt_each;
use super::vector::Entries;
use super::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, Seeds, ShapeError,
    TangentVector, Twinned, Visitor, Walk,
};
use crate::scalar::Mode;

#[inline(always)]
pub(crate) fn flatten_each<'a, T: Differentiable + 'a>(
    items: impl ExactSizeIterator<Item = &'a T>,
    tangents: impl ExactSizeIterator<Item = &'a T::Tangent>,
    seeds: &mut Seeds,
) -> Fits {
    seeds.extend(
        #[inline(always)]
        |walk| walk_each(items, tangents, &ScalarPath::Root, walk),
    )
}

#[inline(always)]
pub(super) fn walk_each<'a, T: Differentiable + 'a>(
    items: impl ExactSizeIterator<Item = &'a T>,
    mut tangents: impl ExactSizeIterator<Item = &'a T::Tangent>,
    path: &ScalarPath<'_>,
    walk: &mut Walk<impl OnScalar>,
) -> Fits {
    let fits = match walk.must_cover {
        true => tangents.len() >= items.len(),
        false => [0, items.len()].contains(&tangents.len()),
    };
    if !fits {
        walk.excess(items.len() == 0, path, || ShapeError::lengths(items.len(), tangents.len()))?;
    }
    for (index, item) in items.enumerate() {
        item.__walk(tangents.next(), &ScalarPath::Index(path, index), walk)?;
    }
    Ok(())
}

#[inline]
fn zip_each<T: TangentVector>(items: &mut [T], others: &[T], combine: &mut impl FnMut(f64, f64) -> f64) {
    match others {
        [] => items.iter_mut().for_each(|item| item.__zip(None, combine)),
        _ => items.iter_mut().zip(others).for_each(|(item, other)| item.__zip(Some(other), combine)),
    }
}

macro_rules! sequence {
    ($Sequence:ty, $Twin:ty, $Plain:ty, [$($rebuilt:ident)?], |$this:ident, $tangent:ident, $cotangents:ident| $overwrite:expr) => {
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

            #[inline]
            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                walk_each(self.iter(), tangent.map_or(&[][..], |tangent| tangent).iter(), path, walk)
            }

            #[inline]
            fn __update(&mut self, mover: &mut Mover) -> Fits {
                self.iter_mut().try_for_each(|item| item.__update(mover))
            }

            $(fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                $rebuilt(self.iter(), mover)
            })?
        }

        impl<M: Mode, T: Lower<M>> Lower<M> for $Sequence {
            type Plain = $Plain;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> $Plain {
                self.iter().map(|item| item.lower(visitor)).collect()
            }
        }

        impl<T: Liftable> Liftable for $Sequence {}
    };
    ($Sequence:ty, $Twin:ty, $Plain:ty, $rebuilt:tt) => {
        sequence!($Sequence, $Twin, $Plain, $rebuilt, |items, tangent, cotangents| T::__overwrite_each(
            items, tangent, cotangents
        ));
    };
}
sequence!([T], Vec<T::Twin<M>>, Vec<T::Plain>, []);
sequence!(Vec<T>, Vec<T::Twin<M>>, Vec<T::Plain>, [rebuilt_each]);
sequence!(Box<[T]>, Box<[T::Twin<M>]>, Box<[T::Plain]>, [rebuilt_each]);
sequence!(VecDeque<T>, VecDeque<T::Twin<M>>, VecDeque<T::Plain>, [rebuilt_each], |items, tangent, cotangents| {
    items.iter().zip(tangent).for_each(|(item, tangent)| item.__overwrite(tangent, cotangents))
});

impl<T: TangentVector> TangentVector for Vec<T> {
    fn zero() -> Self {
        Vec::new()
    }

    #[inline]
    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        let others = other.map_or(&[][..], |other| other);
        if self.is_empty() {
            self.resize_with(others.len(), T::zero);
        }
        zip_each(self, others, combine);
    }
}

impl<T: TangentVector> Entries<usize> for Vec<T> {
    type Entry = T;

    fn stored(&self, index: usize) -> Option<&T> {
        self.get(index)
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

            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                if let Some(key) = tangent.and_then(|tangent| tangent.keys().find(|key| !self.contains_key(key))) {
                    walk.excess(true, path, || ShapeError::new(format_args!("no key {key:?}"), "it"))?;
                }
                $in_order(self).try_for_each(|(key, item)| {
                    item.__walk(tangent.and_then(|tangent| tangent.get(key)), &ScalarPath::Key(path, key), walk)
                })
            }

            fn __update(&mut self, mover: &mut Mover) -> Fits {
                $in_order(self).try_for_each(|(_, item)| item.__update(mover))
            }

            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                let rebuilt = |(key, item): (&K, &T)| match item.__rebuilt(mover) {
                    Ok(item) => Ok((key.clone(), item)),
                    Err(error) => Err(error.within(format_args!("[{key:?}]"))),
                };
                $in_order(self).map(rebuilt).collect()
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

            fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
                for key in other.into_iter().flat_map(Self::keys) {
                    if !self.contains_key(key) {
                        self.insert(key.clone(), T::zero());
                    }
                }
                $in_order(self).for_each(|(key, item)| item.__zip(other.and_then(|other| other.get(key)), combine));
            }
        }

        impl<K, Q, T: TangentVector $(, $S: $($Hasher)*)?> Entries<&Q> for $Map<K, T $(, $S)?>
        where
            K: Borrow<Q> + $($Key)*,
            Q: ?Sized + $($Key)*,
        {
            type Entry = T;

            fn stored(&self, key: &Q) -> Option<&T> {
                self.get(key)
            }
        }

        impl<K: Clone + Debug + $($Key)*, T: Liftable $(, $S: $($Hasher)*)?> Liftable for $Map<K, T $(, $S)?> {}
    };
}
map!(BTreeMap, [Ord], [], IntoIterator::into_iter);
#[cfg(feature = "std")]
map!(HashMap, [Eq + Hash], [S: BuildHasher + Clone + Default], by_fixed_hash);

/// A map, its twin and its tangent each iterate in an order of their own. This one depends only on the keys.
#[cfg(feature = "std")]
fn by_fixed_hash<'a, K: Hash + 'a, T>(map: impl IntoIterator<Item = (&'a K, T)>) -> impl Iterator<Item = (&'a K, T)> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let mut entries: Vec<_> = map.into_iter().map(|entry| (hasher.hash_one(entry.0), entry)).collect();
    entries.sort_unstable_by_key(|&(hash, _)| hash);
    let distinct = entries.windows(2).all(|pair| pair[0].0 != pair[1].0);
    assert!(distinct, "two keys of a `HashMap` hash alike, so its floats have no fixed order; use a `BTreeMap`");
    entries.into_iter().map(|(_, entry)| entry)
}
