//! `Option`, `Result`, pointers and cells. A pointer or a cell has the tangent of what it holds.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use super::{
    Cotangents, Differentiable, Liftable, Lifter, Lower, Mismatch, Seeds, TangentVector, Twinned, Visitor, Zeros,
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

    fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch> {
        match (self, tangent.and_then(Option::as_ref)) {
            (Some(item), tangent) => item.__flatten(tangent, seeds),
            (None, None) => Ok(()),
            (None, Some(_)) => Err(Mismatch::new("variant `None`", "variant `Some`")),
        }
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
}

impl<T: Liftable> Liftable for Option<T> {}

impl<T: Twinned, E: Twinned> Twinned for Result<T, E> {
    type Twin<M: Mode> = Result<T::Twin<M>, E::Twin<M>>;
}

/// An error has no derivative.
impl<T: Differentiable, E: Differentiable> Differentiable for Result<T, E> {
    type Tangent = Option<T::Tangent>;

    fn __twin<M: Mode>(&self, lifter: &mut impl Lifter<M>) -> Self::Twin<M> {
        self.as_ref().map(|item| item.__twin(lifter)).map_err(|error| error.__twin(&mut super::Constants::default()))
    }

    fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
        match self {
            Ok(item) => item.__overwrite(tangent.get_or_insert_with(T::Tangent::zero), cotangents),
            Err(_) => *tangent = None,
        }
    }

    fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch> {
        match (self, tangent.and_then(Option::as_ref)) {
            (Ok(item), tangent) => item.__flatten(tangent, seeds),
            (Err(_), None) => Ok(()),
            (Err(_), Some(_)) => Err(Mismatch::new("variant `Err`", "variant `Some`")),
        }
    }
}

impl<M: Mode, T: Lower<M>, E: Lower<M>> Lower<M> for Result<T, E> {
    type Plain = Result<T::Plain, E::Plain>;

    fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
        self.as_ref().map(|item| item.lower(visitor)).map_err(|error| error.lower(&mut super::Discard::default()))
    }
}

impl<T: Liftable, E: Differentiable> Liftable for Result<T, E> {}

macro_rules! holder {
    ($Holder:ident $(: $Bound:ident)?, $Tangent:ty, |$this:ident| $held:expr) => {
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

            fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch> {
                let $this = self;
                T::__flatten(&$held, tangent.map(core::borrow::Borrow::borrow), seeds)
            }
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
holder!(Box, Box<T::Tangent>, |this| **this);
holder!(Cell: Copy, T::Tangent, |this| this.get());
holder!(RefCell, T::Tangent, |this| this.borrow());

impl<T: TangentVector> TangentVector for Box<T> {
    fn zero() -> Self {
        Box::new(T::zero())
    }
}

impl<T: Liftable> Liftable for Box<T> {}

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
                if let Some(twin) = lifter.memo().get(&address).and_then(|twin| twin.downcast_ref()) {
                    return $Pointer::clone(twin);
                }
                let twin = $Pointer::new(T::__twin(self, lifter));
                lifter.memo().insert(address, Box::new($Pointer::clone(&twin)));
                twin
            }

            fn __overwrite(&self, tangent: &mut Self::Tangent, cotangents: &mut impl Cotangents) {
                if cotangents.is_repeated($Pointer::as_ptr(self).addr()) {
                    T::__overwrite(self, tangent, &mut Zeros);
                } else {
                    T::__overwrite(self, tangent, cotangents);
                }
            }

            fn __flatten(&self, tangent: Option<&Self::Tangent>, seeds: &mut Seeds) -> Result<(), Mismatch> {
                let tangent = tangent.map(|tangent| &**tangent);
                if seeds.shared.insert($Pointer::as_ptr(self).addr()) {
                    return T::__flatten(self, tangent, seeds);
                }
                let mut repeated = Seeds::default();
                T::__flatten(self, tangent, &mut repeated)?;
                match repeated.values.iter().all(|&seed| seed == 0.0) {
                    true => Ok(()),
                    false => Err(Mismatch::new("been met at an earlier place", "entries here that belong there")),
                }
            }
        }

        impl<M: Mode, T: Lower<M, Plain: 'static>> Lower<M> for $Pointer<T> {
            type Plain = $Pointer<T::Plain>;

            fn lower(&self, visitor: &mut impl Visitor<M>) -> Self::Plain {
                let address = $Pointer::as_ptr(self).addr();
                if let Some(plain) = visitor.memo().and_then(|memo| memo.get(&address)?.downcast_ref()) {
                    return $Pointer::clone(plain);
                }
                let plain = $Pointer::new(T::lower(self, visitor));
                if let Some(memo) = visitor.memo() {
                    memo.insert(address, Box::new($Pointer::clone(&plain)));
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
