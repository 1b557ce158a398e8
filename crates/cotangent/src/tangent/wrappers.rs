//! `Option`, pointers and cells. A pointer or a cell has the tangent of what it holds.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use super::{
    Cotangents, Differentiable, Fits, Liftable, Lifter, Lower, Mover, OnScalar, ScalarPath, ShapeError, TangentVector,
    Twinned, Visitor, Walk, Zeros,
};
use crate::scalar::Mode;

impl<T: Twinned> Twinned for Option<T> {
    type Twin<M: Mode> = Option<T::Twin<M>>;
}

impl<T: Differentiable> Differentiable for Option<T> {
    type Tangent = Option<T::Tangent>;

    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
        self.as_ref().map(|item| item.__twin(lifter))
    }

    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
        match self {
            Some(item) => item.__overwrite(tangent.get_or_insert_with(T::Tangent::zero), cotangents),
            None => *tangent = None,
        }
    }

    fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
        match (self, tangent.and_then(Option::as_ref)) {
            (Some(item), tangent) => item.__walk(tangent, path, walk),
            (None, None) => Ok(()),
            (None, Some(_)) => walk.variants(true, path, "None", "Some"),
        }
    }

    fn __update(&mut self, mover: &mut Mover) -> Fits {
        self.as_mut().map_or(Ok(()), |item| item.__update(mover))
    }

    fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
        self.as_ref().map(|item| item.__rebuilt(mover)).transpose()
    }
}

impl<M: Mode, T: Lower<M>> Lower<M> for Option<T> {
    type Plain = Option<T::Plain>;

    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        self.as_ref().map(|item| item.lower(visitor))
    }
}

impl<T: TangentVector> TangentVector for Option<T> {
    fn zero() -> Self {
        None
    }

    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        match (self, other.and_then(Option::as_ref)) {
            (None, None) => {}
            (item, other) => item.get_or_insert_with(T::zero).__zip(other, combine),
        }
    }
}

impl<T: Liftable> Liftable for Option<T> {}

macro_rules! holder {
    ($Holder:ident $(: $Bound:ident)?, $Tangent:ty, |$this:ident| $held:expr, $unique:path $(, $kind:ident: $swap:path)?) => {
        impl<T: Twinned> Twinned for $Holder<T> {
            type Twin<M: Mode> = $Holder<T::Twin<M>>;
        }

        impl<T: Differentiable $(+ $Bound)?> Differentiable for $Holder<T> {
            type Tangent = $Tangent;

            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                let $this = self;
                $Holder::new(T::__twin(&$held, lifter))
            }

            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                let $this = self;
                T::__overwrite(&$held, tangent, cotangents);
            }

            fn __walk(&self, tangent: Option<&Self::Tangent>, path: &ScalarPath<'_>, walk: &mut Walk<impl OnScalar>) -> Fits {
                let $this = self;
                $(walk.$kind();)?
                T::__walk(&$held, tangent.map(core::borrow::Borrow::borrow), path, walk)
            }

            fn __update(&mut self, mover: &mut Mover) -> Fits {
                T::__update($unique(self), mover)
            }

            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                let $this = self;
                T::__rebuilt(&$held, mover).map($Holder::new)
            }

            $(fn __swapper() -> Option<fn(&Self, &Self)> {
                Some($swap)
            })?
        }

        impl<M: Mode, T: Lower<M> $(+ $Bound)?> Lower<M> for $Holder<T> {
            type Plain = $Holder<T::Plain>;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                let $this = self;
                $Holder::new(T::lower(&$held, visitor))
            }
        }
    };
}
// The box stays in the tangent, which a recursive type needs.
holder!(Box, Box<T::Tangent>, |this| **this, Box::as_mut);
holder!(Cell: Copy, T::Tangent, |this| this.get(), Cell::get_mut, plain_only: Cell::swap);
holder!(RefCell, T::Tangent, |this| this.borrow(), RefCell::get_mut, plain_only: RefCell::swap);

impl<T: TangentVector> TangentVector for Box<T> {
    fn zero() -> Self {
        Box::new(T::zero())
    }

    fn __zip(&mut self, other: Option<&Self>, combine: &mut impl FnMut(f64, f64) -> f64) {
        T::__zip(self, other.map(|other| &**other), combine);
    }
}

impl<T: Liftable> Liftable for Box<T> {}

fn has_floats(value: &impl Differentiable) -> bool {
    // The first float ends the walk.
    super::walk(value, None, super::Excess::Nothing, |_| Err(ShapeError::saying(""))).is_err()
}

/// A value reached twice stays one value, and its whole tangent stands at its first place.
macro_rules! shared {
    ($Pointer:ident) => {
        impl<T: Twinned> Twinned for $Pointer<T> {
            type Twin<M: Mode> = $Pointer<T::Twin<M>>;
        }

        impl<T: Differentiable + 'static> Differentiable for $Pointer<T> {
            type Tangent = Box<T::Tangent>;

            fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
                let address = $Pointer::as_ptr(self).addr();
                if let Some(twin) = lifter.memo().get(address) {
                    return $Pointer::clone(twin);
                }
                let twin = $Pointer::new(T::__twin(self, lifter));
                lifter.memo().insert(address, $Pointer::clone(&twin));
                twin
            }

            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                if cotangents.is_repeated($Pointer::as_ptr(self).addr()) {
                    T::__overwrite(self, tangent, &mut Zeros);
                } else {
                    T::__overwrite(self, tangent, cotangents);
                }
            }

            fn __walk(
                &self,
                tangent: Option<&Self::Tangent>,
                path: &ScalarPath<'_>,
                walk: &mut Walk<impl OnScalar>,
            ) -> Fits {
                let tangent = tangent.map(|tangent| &**tangent);
                walk.shared($Pointer::as_ptr(self).addr(), |walk| T::__walk(self, tangent, path, walk))
            }

            fn __update(&mut self, mover: &mut Mover) -> Fits {
                // The last place of a shared value may be its only owner by the time that it is reached.
                let has_moved = mover.memo.contains($Pointer::as_ptr(self).addr());
                match $Pointer::get_mut(self) {
                    Some(unique) if !has_moved => unique.__update(mover),
                    _ => self.__rebuilt(mover).map(|moved| *self = moved),
                }
            }

            /// A cell is written where it is, for all its owners to see. Anything else is copied on writing.
            fn __rebuilt(&self, mover: &mut Mover) -> Result<Self, ShapeError> {
                let address = $Pointer::as_ptr(self).addr();
                if let Some(moved) = mover.memo.get(address) {
                    return Ok($Pointer::clone(moved));
                }
                let (contents, mut moved) = (T::__rebuilt(self, mover)?, $Pointer::clone(self));
                match T::__swapper() {
                    Some(swap) => {
                        swap(self, &contents);
                        let cell = $Pointer::clone(self);
                        mover.undo.push(Box::new(move || swap(&cell, &contents)));
                    }
                    None if !has_floats(&contents) => {}
                    None => moved = $Pointer::new(contents),
                }
                mover.memo.insert(address, $Pointer::clone(&moved));
                Ok(moved)
            }
        }

        impl<M: Mode, T: Lower<M, Plain: 'static>> Lower<M> for $Pointer<T> {
            type Plain = $Pointer<T::Plain>;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                let address = $Pointer::as_ptr(self).addr();
                if let Some(plain) = visitor.memo().and_then(|memo| memo.get(address)) {
                    return $Pointer::clone(plain);
                }
                let plain = $Pointer::new(T::lower(self, visitor));
                if let Some(memo) = visitor.memo() {
                    memo.insert(address, $Pointer::clone(&plain));
                }
                plain
            }
        }
    };
}
shared!(Rc);
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
#[cfg(target_has_atomic = "ptr")]
shared!(Arc);
