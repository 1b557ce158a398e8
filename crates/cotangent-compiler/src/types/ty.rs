//! Types, as a head applied to arguments.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use crate::ir;
use crate::unit::{AdtId, FunctionId, TraitId, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Scalar(ir::Type),
    Never,
    Tuple,
    /// Of an element and a count.
    Array,
    Count(usize),
    Slice,
    Ref,
    Mut,
    /// The library's `*mut T`.
    Pointer,
    Adt(AdtId),
    /// A closure of a body, by position. Of a tuple of its inputs, its output, and the arguments of that function.
    Closure(FunctionId, usize),
    Function(FunctionId),
    /// One of the unit's outside callees, by position.
    Foreign(usize),
    /// A tuple struct or variant, as a function.
    Constructor(AdtId, usize),
    Parameter(usize),
    /// The trait's associated type. Of `Self` and the trait's arguments.
    Associated(TraitId),
    /// An `impl Trait` in a result, by position.
    Opaque(usize),
    Variable(usize),
}

#[derive(Clone, Debug, Eq)]
pub(crate) struct Ty(Rc<Node>);

#[derive(Debug, PartialEq, Eq)]
struct Node {
    hash: u64,
    head: Head,
    arguments: Vec<Ty>,
    is_concrete: bool,
    has_closure: bool,
    depth: usize,
}

/// That `arguments[0]` implements a trait, and what its associated type is.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub of: TraitId,
    pub arguments: Vec<Ty>,
    pub output: Option<Ty>,
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ty {
    pub fn new(head: Head, arguments: impl Into<Vec<Self>>) -> Self {
        let arguments = arguments.into();
        let is_open = matches!(head, Head::Parameter(_) | Head::Associated(_) | Head::Opaque(_) | Head::Variable(_));
        Self(Rc::new(Node {
            hash: BuildHasherDefault::<DefaultHasher>::default().hash_one((head, &arguments)),
            is_concrete: !is_open && arguments.iter().all(Self::is_concrete),
            has_closure: matches!(head, Head::Closure(..)) || arguments.iter().any(Self::has_closure),
            depth: 1 + arguments.iter().map(Self::depth).max().unwrap_or(0),
            head,
            arguments,
        }))
    }

    pub fn scalar(ty: ir::Type) -> Self {
        Self::new(Head::Scalar(ty), [])
    }

    pub fn unit() -> Self {
        Self::new(Head::Tuple, [])
    }

    pub fn never() -> Self {
        Self::new(Head::Never, [])
    }

    pub fn bool() -> Self {
        Self::scalar(ir::Type::Bool)
    }

    pub fn usize() -> Self {
        Self::scalar(ir::Type::USIZE)
    }

    pub fn parameters(count: usize) -> Vec<Self> {
        (0..count).map(|index| Self::new(Head::Parameter(index), [])).collect()
    }

    pub fn reference(&self, is_mutable: bool) -> Self {
        Self::new(if is_mutable { Head::Mut } else { Head::Ref }, [self.clone()])
    }

    pub fn head(&self) -> Head {
        self.0.head
    }

    pub fn arguments(&self) -> &[Self] {
        &self.0.arguments
    }

    /// What a reference points to, or the element of a sequence.
    pub fn inner(&self) -> &Self {
        self.0.arguments.first().unwrap_or(self)
    }

    pub fn is_concrete(&self) -> bool {
        self.0.is_concrete
    }

    pub fn has_closure(&self) -> bool {
        self.0.has_closure
    }

    pub fn depth(&self) -> usize {
        self.0.depth
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.head(), Head::Ref | Head::Mut)
    }

    pub fn without_references(&self) -> &Self {
        if self.is_reference() { self.inner().without_references() } else { self }
    }

    pub fn as_scalar(&self) -> Option<ir::Type> {
        if let Head::Scalar(ty) = self.head() { Some(ty) } else { None }
    }

    pub fn mentions(&self, test: &dyn Fn(Head) -> bool) -> bool {
        test(self.head()) || self.arguments().iter().any(|ty| ty.mentions(test))
    }

    /// Replaces the parts that are not concrete, from the inside out.
    pub fn map(&self, replace: &mut dyn FnMut(Self) -> Self) -> Self {
        if self.is_concrete() {
            return self.clone();
        }
        let arguments: Vec<Self> = self.arguments().iter().map(|ty| ty.map(replace)).collect();
        replace(if arguments.is_empty() { self.clone() } else { Self::new(self.head(), arguments) })
    }

    pub fn substitute(&self, arguments: &[Self]) -> Self {
        self.map(&mut |ty| match ty.head() {
            Head::Parameter(index) if index < arguments.len() => arguments[index].clone(),
            _ => ty,
        })
    }

    /// For a reason to decline. Deep types are cut short.
    pub fn describe(&self, unit: &Unit) -> String {
        const DEPTH_SHOWN: usize = 4;
        let show = |ty: &Self| if ty.depth() > DEPTH_SHOWN { "_".to_owned() } else { ty.describe(unit) };
        let list = |separator| self.arguments().iter().map(show).collect::<Vec<_>>().join(separator);
        match self.head() {
            Head::Scalar(ty) => ty.to_string(),
            Head::Never => "!".to_owned(),
            Head::Tuple => format!("({})", list(", ")),
            Head::Array | Head::Slice => format!("[{}]", list("; ")),
            Head::Count(count) => count.to_string(),
            Head::Ref => format!("&{}", list("")),
            Head::Mut | Head::Pointer => format!("&mut {}", list("")),
            Head::Adt(id) if self.arguments().is_empty() => unit[id].name.clone(),
            Head::Adt(id) => format!("{}<{}>", unit[id].name, list(", ")),
            Head::Closure(..) => "{closure}".to_owned(),
            Head::Function(_) | Head::Foreign(_) | Head::Constructor(..) => "{function}".to_owned(),
            Head::Parameter(_) | Head::Associated(_) | Head::Opaque(_) | Head::Variable(_) => "_".to_owned(),
        }
    }
}

impl Bound {
    pub fn map(&self, mut change: impl FnMut(&Ty) -> Ty) -> Self {
        let arguments = self.arguments.iter().map(&mut change).collect();
        Self { of: self.of, arguments, output: self.output.as_ref().map(change) }
    }
}
