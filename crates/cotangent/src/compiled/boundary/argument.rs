//! The types that can be copied into the workspace, and out of it. The derive adds users' structs and enums.

use alloc::vec::Vec;
use core::any::TypeId;
use core::marker::PhantomData;
use core::mem::offset_of;
use core::slice;

use super::exchange::{Intake, Outlet, Role};
use super::shape::Shape;
use crate::scalar::{Mode, Num, Real};

/// Every method gives `None` if the shape is not this type's.
pub trait Argument {
    /// Writes the value where `shape` is not a pointer to it.
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()>;

    #[inline]
    fn write(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        match shape {
            Shape::Pointer(target) => intake.pointers(target, 1, |intake| self.write(target, intake)),
            _ => self.write_in_place(shape, intake),
        }
    }

    /// The length of a sequence.
    #[inline]
    fn elements(&self) -> usize {
        0
    }

    /// Floats override this with one copy.
    #[inline]
    fn write_each(items: &[Self], shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()>
    where
        Self: Sized,
    {
        items.iter().try_for_each(|item| item.write(shape, intake))
    }

    /// Proof that a value of this type is nothing but floats in the order of `shape`.
    #[inline]
    fn packed(_shape: &Shape) -> Option<Packed<Self>>
    where
        Self: Sized,
    {
        None
    }

    /// The floats of a sequence of packed elements, and the number of elements.
    #[inline]
    fn as_floats<F: Real>(&self, _element: &Shape) -> Option<(&[F], usize)> {
        None
    }
}

/// The type of the floats that a `T` consists of. Only this module makes one, so no other impl can lie about that.
pub struct Packed<T>(TypeId, PhantomData<T>);

pub trait Returned: Sized {
    fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self>;

    #[inline]
    fn read(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
        let Shape::Pointer(target) = shape else { return Self::read_in_place(shape, outlet) };
        let record = outlet.pointers(target);
        outlet.at(record, |outlet| Self::read(target, outlet))
    }
}

/// The shapes of the fields of a struct or a tuple that are yet to be written or read.
pub struct Fields(slice::Iter<'static, Shape>);

impl Fields {
    #[inline]
    pub fn of(shape: &Shape, name: &str, count: usize) -> Option<Self> {
        match *shape {
            Shape::Record(found, fields) if found == name && fields.len() == count => Some(Self(fields.iter())),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn all(record: &Shape) -> Option<Self> {
        if let Shape::Record(_, fields) = *record { Some(Self(fields.iter())) } else { None }
    }

    #[inline]
    pub fn shape(&mut self) -> Option<&'static Shape> {
        self.0.next()
    }
}

macro_rules! floats {
    ($($F:ident $Shape:ident),*) => {$(
        impl Argument for $F {
            #[inline]
            fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
                intake.floats(slice::from_ref(self), shape)
            }

            #[inline]
            fn write_each(items: &[Self], shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
                intake.floats(items, shape)
            }

            #[inline]
            fn packed(shape: &Shape) -> Option<Packed<Self>> {
                matches!(shape, Shape::$Shape).then(|| Packed(TypeId::of::<$F>(), PhantomData))
            }
        }

        impl Returned for $F {
            #[inline]
            fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
                outlet.float(shape)
            }
        }
    )*};
}
floats!(f64 F64, f32 F32);

impl<F: Real, M: Mode> Argument for Num<F, M> {
    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        intake.numbers(slice::from_ref(self), shape)
    }

    #[inline]
    fn write_each(items: &[Self], shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        intake.numbers(items, shape)
    }
}

impl<F: Real, M: Mode> Returned for Num<F, M> {
    #[inline]
    fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
        outlet.number(shape)
    }
}

macro_rules! words {
    ($($Word:ty),* => $from_word:expr) => {$(
        impl Argument for $Word {
            #[inline]
            fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
                matches!(shape, Shape::Word).then(|| intake.word(*self as u64))
            }
        }

        impl Returned for $Word {
            #[inline]
            fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
                matches!(shape, Shape::Word).then(|| outlet.word()).map($from_word)
            }
        }
    )*};
}
words!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |word| word as Self);
words!(bool => |word| word != 0);

/// A reference inside an input has no tangent, so its floats must not be counted among the inputs.
impl<T: Argument + ?Sized> Argument for &T {
    #[inline]
    fn elements(&self) -> usize {
        T::elements(self)
    }

    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        if intake.role == Role::Input { None } else { T::write(self, shape, intake) }
    }

    #[inline]
    fn as_floats<F: Real>(&self, element: &Shape) -> Option<(&[F], usize)> {
        T::as_floats(self, element)
    }
}

impl<T: Argument> Argument for [T] {
    #[inline]
    fn elements(&self) -> usize {
        self.len()
    }

    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        match *shape {
            Shape::Array(element, length) if length == self.len() => T::write_each(self, element, intake),
            Shape::Slice(element) | Shape::Vec(element) => {
                intake.pointers(element, self.len(), |intake| T::write_each(self, element, intake))?;
                intake.length(self.len(), shape);
                Some(())
            }
            _ => None,
        }
    }

    #[inline]
    fn as_floats<F: Real>(&self, element: &Shape) -> Option<(&[F], usize)> {
        T::packed(element).filter(|packed| packed.0 == TypeId::of::<F>())?;
        // SAFETY: `Packed` shows that `T` is `F`, or arrays and tuples of `F` without padding. So these bytes are
        // initialised, aligned `F`s that nothing can change while they are borrowed.
        let floats = unsafe { slice::from_raw_parts(self.as_ptr().cast::<F>(), size_of_val(self) / size_of::<F>()) };
        Some((floats, self.len()))
    }
}

impl<T: Argument> Argument for Vec<T> {
    #[inline]
    fn elements(&self) -> usize {
        self.len()
    }

    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        self[..].write_in_place(shape, intake)
    }

    #[inline]
    fn as_floats<F: Real>(&self, element: &Shape) -> Option<(&[F], usize)> {
        self[..].as_floats(element)
    }
}

impl<T: Returned> Returned for Vec<T> {
    fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
        let Shape::Vec(element) = shape else { return None };
        let (elements, length, _capacity) = (outlet.pointers(element), outlet.word(), outlet.word());
        outlet.at(elements, |outlet| (0..length).map(|_| T::read(element, outlet)).collect())
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    #[inline]
    fn elements(&self) -> usize {
        N
    }

    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        self[..].write_in_place(shape, intake)
    }

    #[inline]
    fn packed(shape: &Shape) -> Option<Packed<Self>> {
        let Shape::Array(element, length) = *shape else { return None };
        T::packed(element).filter(|_| length == N).map(|packed| Packed(packed.0, PhantomData))
    }

    #[inline]
    fn as_floats<F: Real>(&self, element: &Shape) -> Option<(&[F], usize)> {
        self[..].as_floats(element)
    }
}

impl<T: Returned, const N: usize> Returned for [T; N] {
    fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
        let Shape::Array(element, length) = *shape else { return None };
        (0..length).map(|_| T::read(element, outlet)).collect::<Option<Vec<T>>>()?.try_into().ok()
    }
}

/// Calls a macro with each tuple that can cross, as its element types and their positions.
macro_rules! crossing_tuples {
    ($impls:ident) => {
        $impls! {
            (A 0)
            (A 0, B 1)
            (A 0, B 1, C 2)
            (A 0, B 1, C 2, D 3)
            (A 0, B 1, C 2, D 3, E 4)
            (A 0, B 1, C 2, D 3, E 4, G 5)
        }
    };
}
pub(super) use crossing_tuples;

macro_rules! tuples {
    ($(($($T:ident $position:tt),+))*) => {$(
        impl<$($T: Argument),+> Argument for ($($T,)+) {
            #[inline]
            fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
                let mut fields = Fields::of(shape, "", [$($position),+].len())?;
                $(self.$position.write(fields.shape()?, intake)?;)+
                Some(())
            }

            #[inline]
            fn packed(shape: &Shape) -> Option<Packed<Self>> {
                let mut shapes = Fields::of(shape, "", [$($position),+].len())?;
                let fields = [$(($T::packed(shapes.shape()?)?.0, offset_of!(Self, $position), size_of::<$T>())),+];
                let (float, mut end) = (fields[0].0, 0);
                let are_in_order = fields.iter().all(|&(each, offset, size)| {
                    end += size;
                    each == float && offset + size == end
                });
                (are_in_order && end == size_of::<Self>()).then_some(Packed(float, PhantomData))
            }
        }

        impl<$($T: Returned),+> Returned for ($($T,)+) {
            #[inline]
            fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
                let mut fields = Fields::of(shape, "", [$($position),+].len())?;
                Some(($($T::read(fields.shape()?, outlet)?,)+))
            }
        }
    )*};
}
crossing_tuples!(tuples);
