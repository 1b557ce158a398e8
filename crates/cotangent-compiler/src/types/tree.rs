//! A body after checking: few kinds of node, and nothing implicit.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::iter::once;

use proc_macro2::Span;

use super::Ty;
use crate::ir::{Binary, Comparison};
use crate::unit::{Assumption, FunctionId, ScopeId};

#[derive(Debug)]
pub(crate) struct Body {
    /// In terms of the function's generic parameters. Nodes refer to these by position.
    pub types: Vec<Ty>,
    pub locals: Vec<Local>,
    pub closures: Vec<Closure>,
    pub parameters: Vec<Pattern>,
    pub value: Expr,
    pub result: Ty,
    pub claims: Claims,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LocalId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub usize);

#[derive(Debug)]
pub(crate) struct Local {
    pub name: String,
    /// No other node has the same position, so it also tells this local from all others.
    pub ty: TypeId,
    pub is_mutable: bool,
}

#[derive(Debug)]
pub(crate) struct Closure {
    pub parameters: Vec<Pattern>,
    pub value: Expr,
    pub kind: ClosureKind,
    /// Locals before this one are declared outside it.
    pub first_local: LocalId,
    pub captures: Vec<(LocalId, Capture)>,
    /// It may change what it captures, or what that points to.
    pub has_effects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ClosureKind {
    Borrowing,
    Moving,
    /// The body of a `for` loop. It captures nothing, but runs among the variables and labels around it.
    Inline,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Capture {
    Shared,
    Mutable,
    Owned,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: Kind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Kind {
    // Places. Any other node that stands where a place is wanted makes a temporary.
    Local(LocalId),
    /// Of a tuple or a struct.
    Field(Box<Expr>, usize),
    Deref(Box<Expr>),
    /// The slice that a `Vec` or an array holds.
    Elements(Box<Expr>),
    /// A slice at a position or a range, or a user's type at anything.
    Index(Box<Expr>, Box<Expr>),

    Integer(i128),
    /// Its digits, since rounding them to an `f32` by way of an `f64` could go wrong.
    Float(String),
    Bool(bool),
    External(String),
    /// The value of a const parameter.
    Count(TypeId),
    /// The value of a constant, given as the type of the function that it is.
    Constant(TypeId),
    /// A function as a value, which holds nothing.
    Function,
    Closure(usize),
    Borrow {
        is_mutable: bool,
        place: Box<Expr>,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// Its operands may be behind any number of shared references.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Cast(Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
    Update(Binary, Box<Expr>, Box<Expr>),
    /// A tuple, an array, a struct or a variant. Fields are in the order of evaluation, and `base` has the others.
    Construct {
        variant: usize,
        fields: Vec<(usize, Expr)>,
        base: Option<Box<Expr>>,
    },
    Repeat(Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),

    Block(Vec<Expr>),
    /// A `let`, with its value and its `else`.
    Let(Box<Pattern>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// All the conditions are joined by `&&`.
    If(Vec<Condition>, Box<Expr>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    /// Runs until an exit.
    Loop(Box<Expr>),
    Labelled(Label, Box<Expr>),
    /// A `break`, a `continue` or a `return`.
    Exit(Label, Box<Expr>),
    Panic(Vec<Piece>, Vec<Expr>),
}

/// A boolean, or a value that must match a pattern.
#[derive(Debug)]
pub(crate) struct Condition {
    pub pattern: Option<Pattern>,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct Arm {
    /// The guard is tried after each one that matches.
    pub alternatives: Vec<Pattern>,
    pub guard: Vec<Condition>,
    pub value: Expr,
}

/// Part of a panic's message.
#[derive(Debug)]
pub(crate) enum Piece {
    /// With its braces doubled.
    Text(String),
    /// A position among the arguments, and what follows the colon.
    Argument(usize, String),
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Wild,
    /// Binds the value or, with `Some(is_mutable)`, a reference to it. The value must also match the other pattern.
    Bind(LocalId, Option<bool>, Box<Pattern>),
    Deref(Box<Pattern>),
    Fields {
        variant: usize,
        fields: Vec<(usize, Pattern)>,
    },
    Sequence {
        before: Vec<Pattern>,
        rest: Option<Box<Pattern>>,
        after: Vec<Pattern>,
    },
    /// A scalar that compares so with each of these.
    Compare(Vec<(Comparison, Expr)>),
    /// None of them binds anything.
    Either(Vec<Pattern>),
}

/// What checking took for granted or worked out, for rustc to audit.
#[derive(Debug, Default)]
pub(crate) struct Claims {
    /// The type of each literal without a suffix, by the address of its expression.
    pub inferred: HashMap<*const syn::Expr, TypeId>,
    /// Those of the literals that nothing gave a type.
    pub defaulted: HashSet<TypeId>,
    pub externals: Vec<(String, TypeId)>,
    /// Types with their numbers of arguments, named in expressions and patterns.
    pub types: BTreeSet<(Assumption, usize)>,
    /// Functions and variants.
    pub values: BTreeSet<Assumption>,
    pub methods: Vec<MethodClaim>,
    /// The methods of users' traits that are called, each with a type that has no inherent one of its name.
    pub trait_methods: Vec<(FunctionId, TypeId)>,
    /// The traits of rayon whose methods are called, each with the scope of the call.
    pub rayon: BTreeSet<(String, ScopeId)>,
    /// Whether `vec!` is used with a count, and whether without.
    pub vecs: BTreeSet<bool>,
    /// Names that were taken for new variables, where a constant could stand too.
    pub refutable: Vec<(String, TypeId)>,
}

/// That no method comes before the one of std that was found.
#[derive(Debug)]
pub(crate) struct MethodClaim {
    pub name: String,
    /// Each type that rustc searches first, with the last way of passing it that it tries.
    pub searched: Vec<(TypeId, Passing)>,
    pub arguments: Vec<TypeId>,
}

/// How a receiver is passed, in the order that rustc tries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Passing {
    Value,
    Shared,
    Mutable,
}

impl Passing {
    pub fn previous(self) -> Option<Self> {
        match self {
            Self::Value => None,
            Self::Shared => Some(Self::Value),
            Self::Mutable => Some(Self::Shared),
        }
    }
}

impl Expr {
    pub fn is_place(&self) -> bool {
        matches!(self.kind, Kind::Local(_) | Kind::Field(..) | Kind::Deref(_) | Kind::Elements(_) | Kind::Index(..))
    }

    /// The expressions that it is made of, short of those in patterns.
    pub fn children<'a>(&'a self, body: &'a Body) -> Vec<&'a Self> {
        let values = |conditions: &'a [Condition]| conditions.iter().map(|condition| &condition.value);
        match &self.kind {
            Kind::Local(_) | Kind::Integer(_) | Kind::Float(_) | Kind::Bool(_) | Kind::External(_) => Vec::new(),
            Kind::Count(_) | Kind::Constant(_) | Kind::Function => Vec::new(),
            Kind::Closure(index) => vec![&body.closures[*index].value],
            Kind::Field(only, _) | Kind::Deref(only) | Kind::Elements(only) | Kind::Borrow { place: only, .. } => {
                vec![only]
            }
            Kind::Negate(only) | Kind::Not(only) | Kind::Cast(only) | Kind::Repeat(only) => vec![only],
            Kind::Loop(only) | Kind::Labelled(_, only) | Kind::Exit(_, only) => vec![only],
            Kind::Index(left, right) | Kind::Binary(_, left, right) | Kind::Compare(_, left, right) => {
                vec![left, right]
            }
            Kind::Assign(place, value) | Kind::Update(_, place, value) => vec![place, value],
            Kind::Construct { fields, base, .. } => {
                fields.iter().map(|(_, field)| field).chain(base.as_deref()).collect()
            }
            Kind::Call(callee, arguments) => once(&**callee).chain(arguments).collect(),
            Kind::Block(parts) | Kind::Panic(_, parts) => parts.iter().collect(),
            Kind::Let(_, value, otherwise) => value.iter().chain(otherwise).map(Box::as_ref).collect(),
            Kind::If(conditions, then, otherwise) => values(conditions).chain([&**then, otherwise]).collect(),
            Kind::Match(value, arms) => {
                once(&**value).chain(arms.iter().flat_map(|arm| values(&arm.guard).chain([&arm.value]))).collect()
            }
        }
    }
}

impl Pattern {
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Wild | Self::Compare(_) => Vec::new(),
            Self::Bind(_, _, inner) | Self::Deref(inner) => vec![inner],
            Self::Fields { fields, .. } => fields.iter().map(|(_, field)| field).collect(),
            Self::Sequence { before, rest, after } => before.iter().chain(rest.as_deref()).chain(after).collect(),
            Self::Either(cases) => cases.iter().collect(),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn binds(&self) -> bool {
        self.any(&|pattern| matches!(pattern, Self::Bind(..)))
    }

    pub fn borrows_mutably(&self) -> bool {
        self.any(&|pattern| matches!(pattern, Self::Bind(_, Some(true), _)))
    }
}
