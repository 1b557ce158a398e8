//! Structs and enums, which cross as one of their variants. The cells of every other variant hold zero.

use super::argument::{Argument, Fields, Returned};
use super::exchange::{Intake, Outlet, Role};
use super::shape::Shape;
use crate::scalar::Mode;

/// The variants of the type of this name.
#[inline(always)]
fn variants<'s>(shape: &'s Shape, name: &str) -> Option<&'s [Shape]> {
    match *shape {
        Shape::Record(found, _) if found == name => Some(core::slice::from_ref(shape)),
        Shape::Choice(found, variants) if found == name => Some(variants),
        _ => None,
    }
}

impl<M: Mode> Intake<'_, M> {
    /// Writes the variant at this position, all of whose fields `write` must write.
    #[inline(always)]
    pub fn variant(
        &mut self,
        shape: &Shape,
        (name, position): (&str, usize),
        write: impl FnOnce(&mut Fields, &mut Self) -> Option<()>,
    ) -> Option<()> {
        let variants = variants(shape, name)?;
        let mut fields = Fields::all(variants.get(position)?)?;
        if variants.len() > 1 {
            self.word(position as u64);
        }
        variants[..position].iter().for_each(|other| self.blank(other));
        write(&mut fields, self)?;
        variants[position + 1..].iter().for_each(|other| self.blank(other));
        fields.shape().is_none().then_some(())
    }
}

impl<M: Mode> Outlet<'_, M> {
    /// `read` is given the position of the variant that is there, and must read all its fields.
    #[inline(always)]
    pub fn variant<T>(
        &mut self,
        shape: &Shape,
        name: &str,
        read: impl FnOnce(usize, &mut Fields, &mut Self) -> Option<T>,
    ) -> Option<T> {
        let variants = variants(shape, name)?;
        let position = if variants.len() > 1 { self.word() as usize } else { 0 };
        let mut fields = Fields::all(variants.get(position)?)?;
        variants[..position].iter().for_each(|other| self.pass_over(other));
        let value = read(position, &mut fields, self)?;
        variants[position + 1..].iter().for_each(|other| self.pass_over(other));
        fields.shape().is_none().then_some(value)
    }
}

impl<T: Argument> Argument for Option<T> {
    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        intake.variant(shape, ("Option", self.is_some().into()), |fields, intake| {
            self.iter().try_for_each(|value| value.write(fields.shape()?, intake))
        })
    }
}

impl<T: Returned> Returned for Option<T> {
    #[inline]
    fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
        outlet.variant(shape, "Option", |position, fields, outlet| match position {
            0 => Some(None),
            _ => T::read(fields.shape()?, outlet).map(Some),
        })
    }
}

impl<T: Argument, E: Argument> Argument for Result<T, E> {
    #[inline]
    fn write_in_place(&self, shape: &Shape, intake: &mut Intake<impl Mode>) -> Option<()> {
        intake.variant(shape, ("Result", self.is_err().into()), |fields, intake| match self {
            Ok(value) => value.write(fields.shape()?, intake),
            // An error has no tangent, so its floats must not be counted among the inputs.
            Err(_) if intake.role == Role::Input => None,
            Err(error) => error.write(fields.shape()?, intake),
        })
    }
}

impl<T: Returned, E: Returned> Returned for Result<T, E> {
    #[inline]
    fn read_in_place(shape: &Shape, outlet: &mut Outlet<impl Mode>) -> Option<Self> {
        outlet.variant(shape, "Result", |position, fields, outlet| match position {
            0 => T::read(fields.shape()?, outlet).map(Ok),
            _ => E::read(fields.shape()?, outlet).map(Err),
        })
    }
}

/// Compiled code cannot look into text, so text enters as nothing and never leaves.
macro_rules! nothing {
    ($($T:ty: $name:literal),*) => {$(
        impl Argument for $T {
            #[inline]
            fn write_in_place(&self, shape: &Shape, _: &mut Intake<impl Mode>) -> Option<()> {
                Fields::of(shape, $name, 0).map(drop)
            }
        }
    )*};
}
nothing!((): "", str: "str", alloc::string::String: "String");

impl Returned for () {
    #[inline]
    fn read_in_place(shape: &Shape, _: &mut Outlet<impl Mode>) -> Option<Self> {
        Fields::of(shape, "", 0).map(drop)
    }
}
