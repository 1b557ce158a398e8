//! The layout of arguments and results, as the run-time crate's `Shape` describes it.

use std::fmt;

use crate::ir::{Bank, Width};
use crate::lower::{self, Layout};

pub enum Shape {
    Scalar(Bank),
    /// A tuple has no name.
    Record(String, Vec<Shape>),
    /// An enum, with a record for each variant.
    Choice(String, Vec<Shape>),
    Array(Box<Shape>, usize),
    Pointer(Box<Shape>),
    Slice(Box<Shape>),
    Vec(Box<Shape>),
}

impl Shape {
    /// A value as it is passed, unless it has a part that cannot cross. See Note [Layout].
    pub fn passed(layout: &Layout) -> Option<Self> {
        let stored = Self::stored(layout)?;
        Some(if layout.is_large { Self::Pointer(Box::new(stored)) } else { stored })
    }

    pub fn stored(layout: &Layout) -> Option<Self> {
        let boxed = |part: &Layout| Self::stored(part).map(Box::new);
        let record = |name: &str, variant: &lower::Variant| {
            let fields = variant.fields.iter().map(|field| Self::stored(&field.layout));
            Some(Self::Record(name.to_owned(), fields.collect::<Option<_>>()?))
        };
        let choice = |name: &str| {
            let variants = layout.variants.iter().map(|variant| record("", variant));
            Some(Self::Choice(name.to_owned(), variants.collect::<Option<_>>()?))
        };
        Some(match &layout.shape {
            lower::Shape::Scalar(ty) => Self::Scalar(ty.bank()),
            lower::Shape::Tuple => record("", &layout.variants[0])?,
            lower::Shape::Struct(name) => record(name, &layout.variants[0])?,
            lower::Shape::Enum(name) => choice(name)?,
            lower::Shape::Option => choice("Option")?,
            lower::Shape::Opaque => match layout.variants.first()?.name.as_str() {
                "Ok" => choice("Result")?,
                text @ ("str" | "String") => Self::Record(text.to_owned(), Vec::new()),
                _ => return None,
            },
            lower::Shape::Array(element, length) => Self::Array(boxed(element)?, *length),
            lower::Shape::Vec(element) => Self::Vec(boxed(element)?),
            lower::Shape::Slice { element, is_mutable: false } => Self::Slice(boxed(element)?),
            lower::Shape::Shared(target) => Self::passed(target)?,
            _ => return None,
        })
    }

    /// The bank of each of its scalars, in order.
    pub fn banks(&self) -> Vec<Bank> {
        let words = |target: &Self, more: usize| {
            vec![Bank::Word; Bank::ALL.into_iter().filter(|&bank| target.uses(bank)).count() + more]
        };
        match self {
            Self::Scalar(bank) => vec![*bank],
            Self::Record(_, fields) => fields.iter().flat_map(Self::banks).collect(),
            Self::Choice(_, variants) => {
                let tag = (variants.len() > 1).then_some(Bank::Word);
                tag.into_iter().chain(variants.iter().flat_map(Self::banks)).collect()
            }
            Self::Array(element, length) => element.banks().repeat(*length),
            Self::Pointer(target) => words(target, 0),
            Self::Slice(element) => words(element, 1),
            Self::Vec(element) => words(element, 2),
        }
    }

    fn uses(&self, bank: Bank) -> bool {
        match self {
            Self::Record(_, fields) => fields.iter().any(|field| field.uses(bank)),
            Self::Choice(_, variants) => {
                bank == Bank::Word && variants.len() > 1 || variants.iter().any(|variant| variant.uses(bank))
            }
            Self::Array(element, length) => *length > 0 && element.uses(bank),
            _ => self.banks().contains(&bank),
        }
    }

    /// The width of the floats of a sequence that holds nothing else.
    pub fn only_floats(&self) -> Option<Width> {
        let (Self::Slice(element) | Self::Vec(element)) = self else { return None };
        match Bank::ALL.into_iter().filter(|&bank| element.uses(bank)).collect::<Vec<_>>()[..] {
            [Bank::Float(width)] => Some(width),
            _ => None,
        }
    }

    /// For each sequence in it, the position of its length among the scalars, unless it lies behind a pointer.
    pub fn lengths(&self) -> Vec<Option<usize>> {
        let hidden = |target: &Self| target.lengths().into_iter().map(|_| None).collect::<Vec<_>>();
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Record(_, fields) => {
                let (mut lengths, mut first) = (Vec::new(), 0);
                for field in fields {
                    lengths.extend(field.lengths().into_iter().map(|at| Some(first + at?)));
                    first += field.banks().len();
                }
                lengths
            }
            Self::Choice(_, variants) => variants.iter().flat_map(hidden).collect(),
            Self::Array(target, _) | Self::Pointer(target) => hidden(target),
            Self::Slice(element) => [hidden(element), vec![Some(self.banks().len() - 1)]].concat(),
            Self::Vec(element) => [hidden(element), vec![Some(self.banks().len() - 2)]].concat(),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(Bank::Float(width)) => write!(formatter, "Shape::{width:?}"),
            Self::Scalar(Bank::Word) => write!(formatter, "Shape::Word"),
            Self::Record(name, fields) | Self::Choice(name, fields) => {
                let kind = if matches!(self, Self::Record(..)) { "Record" } else { "Choice" };
                let fields: String = fields.iter().map(|field| format!("{field},")).collect();
                write!(formatter, "Shape::{kind}({name:?}, &[{fields}])")
            }
            Self::Array(element, length) => write!(formatter, "Shape::Array(&{element}, {length})"),
            Self::Pointer(target) => write!(formatter, "Shape::Pointer(&{target})"),
            Self::Slice(element) => write!(formatter, "Shape::Slice(&{element})"),
            Self::Vec(element) => write!(formatter, "Shape::Vec(&{element})"),
        }
    }
}
