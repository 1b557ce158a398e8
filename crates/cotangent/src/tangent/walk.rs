//! The walk that reads a value beside a tangent.
//!
//! Note [Walks]: each type spells out four walks, and every operation is written once on top of them. `__walk` reads a
//! value beside a tangent, and alone checks shapes. `__update` and `__rebuilt` give a value new floats, in place and in a
//! copy. `__zip` combines two tangents. Whatever writes is preceded by a `__walk`, so a wrong shape changes nothing.

use core::fmt::{self, Debug, Display};
use core::mem;

use super::{Addresses, Differentiable, Fits, Queue, Seeds, ShapeError};

/// The way to a float. It lives on the stack, and costs nothing until it is printed.
#[derive(Clone, Copy)]
pub enum ScalarPath<'a> {
    Root,
    Field(&'a ScalarPath<'a>, &'static str),
    /// The field `im` of a complex number.
    Imaginary(&'a ScalarPath<'a>),
    Index(&'a ScalarPath<'a>, usize),
    Key(&'a ScalarPath<'a>, &'a dyn Debug),
}

impl Display for ScalarPath<'_> {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ScalarPath::Root => Ok(()),
            ScalarPath::Field(owner, name) => write!(formatter, "{owner}.{name}"),
            ScalarPath::Imaginary(owner) => write!(formatter, "{owner}.im"),
            ScalarPath::Index(owner, index) => write!(formatter, "{owner}[{index}]"),
            ScalarPath::Key(owner, key) => write!(formatter, "{owner}[{key:?}]"),
        }
    }
}

/// A float of the value, and the tangent's entry for it.
pub struct Met<'a> {
    pub(crate) path: &'a ScalarPath<'a>,
    pub(crate) value: f64,
    pub(crate) tangent: f64,
    /// Whether it is in a shared value that was met at an earlier place.
    pub(crate) is_repeated: bool,
}

impl Met<'_> {
    /// Whether this is the float's first place, where its whole `tangent` must stand.
    #[inline(always)]
    pub(crate) fn is_first(&self, tangent: f64) -> Result<bool, ShapeError> {
        if self.is_repeated && tangent != 0.0 {
            let error = ShapeError::new("been met at an earlier place", "entries here that belong there");
            return Err(error.within(self.path));
        }
        Ok(!self.is_repeated)
    }
}

/// What a walk does at each float.
pub trait OnScalar {
    /// Whether the value stands in for a twin that is to be moved. See Note [Algebra on twins].
    const MOVES_TWIN: bool = false;

    fn meet(&mut self, met: Met<'_>) -> Fits;

    /// Comes before the floats of an enum, whose paths do not name the variant.
    #[inline(always)]
    fn enter_variant(&mut self, _name: &str) {}
}

impl<F: FnMut(Met<'_>) -> Fits> OnScalar for F {
    #[inline(always)]
    fn meet(&mut self, met: Met<'_>) -> Fits {
        self(met)
    }
}

/// What the tangent may have that the value lacks. The walk passes over it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Excess {
    Nothing,
    /// Parts that the value, itself a tangent, leaves out.
    Omitted,
    /// Other lengths and other variants too.
    Conflicting,
}

/// The state of one walk. See Note [Walks].
pub struct Walk<S> {
    on_scalar: S,
    allowed: Excess,
    shared: Addresses,
    is_repeated: bool,
    has_constructor: bool,
    /// Whether a sequence of the tangent may be longer than the value's, and may not be empty in its place.
    pub(crate) must_cover: bool,
}

impl<S: OnScalar> Walk<S> {
    #[inline(always)]
    pub(crate) fn new(allowed: Excess, on_scalar: S) -> Self {
        Walk {
            on_scalar,
            allowed,
            shared: Addresses::default(),
            is_repeated: false,
            has_constructor: false,
            must_cover: false,
        }
    }

    #[inline(always)]
    pub(crate) fn scalar(&mut self, path: &ScalarPath<'_>, value: f64, tangent: f64) -> Fits {
        self.on_scalar.meet(Met { path, value, tangent, is_repeated: self.is_repeated })
    }

    /// The tangent has something that the value lacks, which may be because the value `omits` it.
    pub(crate) fn excess(&self, omits: bool, path: &ScalarPath<'_>, error: impl FnOnce() -> ShapeError) -> Fits {
        let excess = if omits { Excess::Omitted } else { Excess::Conflicting };
        if excess <= self.allowed { Ok(()) } else { Err(error().within(path)) }
    }

    #[inline(always)]
    pub fn enter_variant(&mut self, name: &str) {
        self.on_scalar.enter_variant(name);
    }

    pub fn variants(&self, omits: bool, path: &ScalarPath<'_>, value: &str, tangent: &str) -> Fits {
        let error = || ShapeError::new(format_args!("variant `{value}`"), format_args!("variant `{tangent}`"));
        self.excess(omits, path, error)
    }

    pub(crate) fn shared(&mut self, address: usize, contents: impl FnOnce(&mut Self) -> Fits) -> Fits {
        let outer = self.is_repeated;
        self.is_repeated |= self.shared.is_repeated(address);
        let fits = contents(self);
        self.is_repeated = outer;
        fits
    }

    #[inline]
    pub fn constructor(&mut self) {
        const {
            assert!(
                !S::MOVES_TWIN,
                "differentiated code cannot move a type with `#[tangent(construct = ..)]`; call the constructor there"
            );
        }
        self.has_constructor = true;
    }

    /// Marks what a twin could not be put together from again: a cell has other owners, and an error's floats are not met.
    #[inline]
    pub(crate) fn plain_only(&self) {
        const {
            assert!(
                !S::MOVES_TWIN,
                "differentiated code cannot move a `Cell`, `RefCell` or `Result`; move what it holds"
            );
        }
    }
}

/// Walks over `value`, and tells whether a part of it has a constructor.
#[inline]
pub(crate) fn walk<T: Differentiable + ?Sized>(
    value: &T,
    tangent: Option<&T::Tangent>,
    allowed: Excess,
    on_scalar: impl FnMut(Met<'_>) -> Fits,
) -> Result<bool, ShapeError> {
    let mut walk = Walk::new(allowed, on_scalar);
    value.__walk(tangent, &ScalarPath::Root, &mut walk)?;
    Ok(walk.has_constructor)
}

/// Whether each sequence in the tangent of a shadow is long enough for `value`, and no variant is another.
pub(crate) fn covers<T: Differentiable + ?Sized>(value: &T, tangent: &T::Tangent) -> Fits {
    let mut walk = Walk { must_cover: true, ..Walk::new(Excess::Nothing, |_: Met<'_>| Ok(())) };
    value.__walk(Some(tangent), &ScalarPath::Root, &mut walk)
}

/// A walk that cannot fail.
#[inline]
pub(crate) fn visit<T: Differentiable + ?Sized>(value: &T, tangent: Option<&T::Tangent>, mut see: impl FnMut(Met<'_>)) {
    let seen = walk(value, tangent, Excess::Conflicting, |met| {
        see(met);
        Ok(())
    });
    debug_assert!(seen.is_ok(), "every excess is allowed");
}

/// Appends the tangent's entry for each float at its first place.
pub struct Seeding<'a>(&'a mut Queue<f64>);

impl OnScalar for Seeding<'_> {
    #[inline(always)]
    fn meet(&mut self, met: Met<'_>) -> Fits {
        if met.is_first(met.tangent)? {
            self.0.push(met.tangent);
        }
        Ok(())
    }
}

impl Seeds {
    /// Adds the seeds of one more value, which may share parts with the earlier ones.
    #[inline(always)]
    pub(crate) fn extend(&mut self, value: impl FnOnce(&mut Walk<Seeding<'_>>) -> Fits) -> Fits {
        let shared = mem::take(&mut self.shared);
        let mut walk = Walk { shared, ..Walk::new(Excess::Nothing, Seeding(&mut self.values)) };
        let fits = value(&mut walk);
        self.shared = walk.shared;
        fits
    }
}
