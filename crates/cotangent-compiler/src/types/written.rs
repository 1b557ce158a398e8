//! Reads the types and bounds that the source spells out.

use syn::spanned::Spanned;
use syn::{Expr, GenericArgument, PathArguments, Type, TypeParamBound};

use super::table::{Kind, Table};
use super::{Bound, Context, Head, Ty, Types};
use crate::unit::{Meaning, Namespace, Resolution, ScopeId, Sure, decline, identifier, last_name, unsupported};

/// The most elements that an array may have, and the most cells that a value of any type may take.
pub(crate) const CELL_LIMIT: usize = 1 << 24;

/// Bounds that bring no method that the compiler knows.
const IDLE_TRAITS: &[&str] = &["Debug", "Display", "Eq", "Send", "Sized", "Sync"];

pub(super) struct Reader<'a> {
    pub types: &'a Types<'a>,
    pub context: &'a Context,
    pub scope: ScopeId,
    pub position: Position<'a>,
    /// How many aliases and constants are being expanded.
    pub depth: usize,
}

/// Where a type is written, which decides what `_` and `impl Trait` mean.
pub(super) enum Position<'a> {
    Declaration,
    Body(&'a mut Table),
    /// Each `impl Trait` takes the head that `head` makes of its number, and adds its bounds.
    Signature {
        head: fn(usize) -> Head,
        count: &'a mut usize,
        bounds: &'a mut Vec<Bound>,
    },
}

pub(super) fn path_text(path: &syn::Path) -> String {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>().join("::")
}

impl<'a> Reader<'a> {
    pub fn new(types: &'a Types<'a>, context: &'a Context, position: Position<'a>) -> Self {
        Self { types, context, scope: context.scope, position, depth: 0 }
    }

    pub fn ty(&mut self, written: &Type) -> Sure<Ty> {
        Ok(match written {
            Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => self.ty(elem)?,
            Type::Never(_) => Ty::never(),
            Type::Tuple(tuple) => Ty::new(Head::Tuple, self.list(&tuple.elems)?),
            Type::Array(array) => Ty::new(Head::Array, [self.ty(&array.elem)?, self.count(&array.len)?]),
            Type::Slice(slice) => Ty::new(Head::Slice, [self.ty(&slice.elem)?]),
            Type::Reference(reference) => self.ty(&reference.elem)?.reference(reference.mutability.is_some()),
            Type::Ptr(pointer) if self.scope == ScopeId::LIBRARY => Ty::new(Head::Pointer, [self.ty(&pointer.elem)?]),
            Type::Infer(_) => self.hole(written)?,
            Type::ImplTrait(opaque) => self.opaque(opaque)?,
            Type::Path(syn::TypePath { qself: None, path, .. }) => self.path(path)?,
            Type::TraitObject(_) => return unsupported(written, "a `dyn` type"),
            Type::FnPtr(_) => return unsupported(written, "a function pointer"),
            _ => return unsupported(written, "this kind of type"),
        })
    }

    pub fn result(&mut self, written: &syn::ReturnType) -> Sure<Ty> {
        if let syn::ReturnType::Type(_, ty) = written { self.ty(ty) } else { Ok(Ty::unit()) }
    }

    fn list<'t>(&mut self, written: impl IntoIterator<Item = &'t Type>) -> Sure<Vec<Ty>> {
        written.into_iter().map(|ty| self.ty(ty)).collect()
    }

    fn hole(&mut self, node: &impl Spanned) -> Sure<Ty> {
        match &mut self.position {
            Position::Body(table) => Ok(table.fresh(Kind::Any)),
            _ => unsupported(node, "a type with arguments left out"),
        }
    }

    fn opaque(&mut self, opaque: &syn::TypeImplTrait) -> Sure<Ty> {
        let Position::Signature { head, count, .. } = &mut self.position else {
            return unsupported(opaque, "`impl Trait` in this position");
        };
        let ty = Ty::new(head(**count), []);
        **count += 1;
        let read = self.bounds(&ty, &opaque.bounds)?;
        // Callers see the type behind it, whose own methods could win over those of a user's trait.
        if matches!(ty.head(), Head::Opaque(_)) && read.iter().any(|bound| self.types.builtin(bound.of).is_empty()) {
            return unsupported(opaque, "a result that is `impl` of a user's trait");
        }
        if let Position::Signature { bounds, .. } = &mut self.position {
            bounds.extend(read);
        }
        Ok(ty)
    }

    /// A generic parameter or `Self`.
    pub fn parameter(&self, name: &syn::Ident) -> Option<Ty> {
        if name == "Self" {
            return self.context.self_type.clone();
        }
        let name = identifier(name);
        self.context.parameters.iter().position(|each| *each == name).map(|index| Ty::new(Head::Parameter(index), []))
    }

    fn path(&mut self, path: &syn::Path) -> Sure<Ty> {
        let segments = &path.segments;
        if let Some(base) = self.parameter(&segments[0].ident).filter(|_| path.leading_colon.is_none()) {
            return match segments.len() {
                1 => Ok(base),
                2 => self.associated(&base, &segments[1].ident),
                _ => unsupported(path, "this associated type"),
            };
        }
        let resolution = self.types.unit.resolve_path(self.scope, path, Namespace::Type);
        if resolution.rest != 0 {
            return unsupported(path, "this associated type");
        }
        let arguments = &segments[segments.len() - 1].arguments;
        let ty = self.named(&resolution, path, arguments, false)?;
        self.types.assumed.borrow_mut().extend(resolution.assumed.map(|name| (name, ty.arguments().len())));
        Ok(ty)
    }

    fn associated(&self, base: &Ty, name: &syn::Ident) -> Sure<Ty> {
        let has_it = |bound: &&Bound| {
            bound.arguments[0] == *base && self.types.unit[bound.of].associated == Some(identifier(name))
        };
        let bound = self.context.implemented.iter().chain(&self.context.bounds).find(has_it);
        bound.map_or_else(
            || unsupported(name, "this associated type"),
            |bound| Ok(Ty::new(Head::Associated(bound.of), bound.arguments.clone())),
        )
    }

    /// In an expression or a pattern, a type's arguments may be left out.
    pub fn named(&mut self, name: &Resolution, path: &syn::Path, written: &PathArguments, infers: bool) -> Sure<Ty> {
        let unit = self.types.unit;
        let generics = match name.meaning {
            Meaning::Primitive(scalar) => return Ok(Ty::scalar(scalar)),
            Meaning::Adt(id) | Meaning::Variant(id, _) => unit[id].doubt.clone().map_or(Ok(&unit[id].generics), Err)?,
            Meaning::Alias(id) => &unit[id].item.generics,
            _ => {
                return decline(
                    path.span(),
                    format!("the type `{}` is not one that the attribute sees", path_text(path)),
                );
            }
        };
        let inner = Context::named(generics, ScopeId::ROOT)?;
        let mut arguments = self.arguments(written)?;
        while infers && written.is_none() && arguments.len() < inner.parameters.len() {
            arguments.push(self.hole(path)?);
        }
        match name.meaning {
            _ if arguments.len() != inner.parameters.len() => {
                decline(path.span(), format!("`{}` has other arguments than expected", path_text(path)))
            }
            Meaning::Adt(id) | Meaning::Variant(id, _) => Ok(Ty::new(Head::Adt(id), arguments)),
            Meaning::Alias(id) => {
                Ok(self.within(&inner, unit[id].scope, path)?.ty(&unit[id].item.ty)?.substitute(&arguments))
            }
            _ => unsupported(path, "this type"),
        }
    }

    fn within<'b>(&'b self, context: &'b Context, scope: ScopeId, node: &impl Spanned) -> Sure<Reader<'b>> {
        if self.depth == 12 {
            return unsupported(node, "so long a chain of aliases or constants");
        }
        Ok(Reader { types: self.types, context, scope, position: Position::Declaration, depth: self.depth + 1 })
    }

    /// The types and constants between angle brackets.
    pub fn arguments(&mut self, written: &PathArguments) -> Sure<Vec<Ty>> {
        match written {
            PathArguments::None => Ok(Vec::new()),
            PathArguments::AngleBracketed(list) => self.bracketed(list),
            PathArguments::Parenthesized(list) => {
                Ok(vec![Ty::new(Head::Tuple, self.list(list.inputs.iter().map(|input| &input.ty))?)])
            }
        }
    }

    pub fn bracketed(&mut self, list: &syn::AngleBracketedGenericArguments) -> Sure<Vec<Ty>> {
        let read = |argument: &GenericArgument| match argument {
            GenericArgument::Lifetime(_) | GenericArgument::AssocType(_) => None,
            // A bare name parses as a type even where it is a constant.
            GenericArgument::Type(ty @ Type::Path(name)) => {
                Some(self.ty(ty).or_else(|decline| self.named_count(&name.path).map_err(|_| decline)))
            }
            GenericArgument::Type(ty) => Some(self.ty(ty)),
            GenericArgument::Const(count) => Some(self.count(count)),
            _ => Some(unsupported(argument, "this generic argument")),
        };
        list.args.iter().filter_map(read).collect()
    }

    /// The length of an array.
    pub fn count(&mut self, written: &Expr) -> Sure<Ty> {
        let count = match written {
            Expr::Infer(_) => return self.hole(written),
            Expr::Path(syn::ExprPath { qself: None, path, .. }) => return self.named_count(path),
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                return self.count(expr);
            }
            Expr::Block(block) if let [syn::Stmt::Expr(expr, None)] = &block.block.stmts[..] => {
                return self.count(expr);
            }
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Binary(binary) => {
                match (self.count(&binary.left)?.head(), binary.op, self.count(&binary.right)?.head()) {
                    (Head::Count(a), syn::BinOp::Add(_), Head::Count(b)) => a.checked_add(b),
                    (Head::Count(a), syn::BinOp::Sub(_), Head::Count(b)) => a.checked_sub(b),
                    (Head::Count(a), syn::BinOp::Mul(_), Head::Count(b)) => a.checked_mul(b),
                    (Head::Count(a), syn::BinOp::Div(_), Head::Count(b)) => a.checked_div(b),
                    _ => None,
                }
            }
            _ => None,
        };
        match count {
            Some(count) if count <= CELL_LIMIT => Ok(Ty::new(Head::Count(count), [])),
            _ => unsupported(written, "this length of an array"),
        }
    }

    fn named_count(&mut self, path: &syn::Path) -> Sure<Ty> {
        if let Some(parameter) = path.get_ident().and_then(|name| self.parameter(name)) {
            return Ok(parameter);
        }
        let unit = self.types.unit;
        if let Resolution { meaning: Meaning::Function(id), rest: 0, .. } =
            unit.resolve_path(self.scope, path, Namespace::Value)
            && unit[id].is_constant
            && unit[id].doubt.is_none()
            && let Some([syn::Stmt::Expr(value, None)]) = unit[id].body.as_ref().map(|body| &body.stmts[..])
        {
            return self.within(&Context::library(), unit[id].scope, path)?.count(value);
        }
        decline(path.span(), format!("the length `{}` is not a constant that the attribute sees", path_text(path)))
    }

    /// With the supertraits of each.
    pub fn bounds<'b>(&mut self, ty: &Ty, written: impl IntoIterator<Item = &'b TypeParamBound>) -> Sure<Vec<Bound>> {
        let mut bounds = Vec::new();
        for bound in written {
            match bound {
                TypeParamBound::Trait(bound) if !IDLE_TRAITS.contains(&last_name(&bound.path).as_str()) => {
                    bounds.extend(self.types.elaborate(self.bound(ty, &bound.path)?)?);
                }
                TypeParamBound::Trait(_) | TypeParamBound::Lifetime(_) | TypeParamBound::PreciseCapture(_) => {}
                _ => return unsupported(bound, "this bound"),
            }
        }
        Ok(bounds)
    }

    pub fn bound(&mut self, ty: &Ty, path: &syn::Path) -> Sure<Bound> {
        let unit = self.types.unit;
        let Resolution { meaning: Meaning::Trait(of), rest: 0, .. } =
            unit.resolve_path(self.scope, path, Namespace::Type)
        else {
            return decline(path.span(), format!("the trait `{}` is not one that the attribute sees", path_text(path)));
        };
        let written = &path.segments[path.segments.len() - 1].arguments;
        let mut arguments = [vec![ty.clone()], self.arguments(written)?].concat();
        for parameter in unit[of].generics.type_params().skip(arguments.len() - 1) {
            match &parameter.default {
                Some((_, Type::Path(default))) if default.path.is_ident("Self") => arguments.push(ty.clone()),
                _ => return unsupported(path, "this default argument of a trait"),
            }
        }
        let mut output = None;
        match written {
            PathArguments::Parenthesized(list) => output = Some(self.result(&list.output)?),
            PathArguments::AngleBracketed(list) => {
                for argument in &list.args {
                    let GenericArgument::AssocType(binding) = argument else { continue };
                    if unit[of].associated != Some(identifier(&binding.ident)) {
                        return unsupported(binding, "this associated type");
                    }
                    output = Some(self.ty(&binding.ty)?);
                }
            }
            PathArguments::None => {}
        }
        Ok(Bound { of, arguments, output })
    }
}
