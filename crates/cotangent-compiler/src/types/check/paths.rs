//! Paths in expressions and patterns.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::{Checker, Unknown};
use crate::ir::{Int, Type};
use crate::types::tree::{Expr, Kind};
use crate::types::written::path_text;
use crate::types::{Head, Ty};
use crate::unit::{
    Assumption, Meaning, Namespace, Owner, Resolution, Sure, decline, identifier, primitive, unsupported,
};

fn last(path: &syn::Path) -> &syn::PathSegment {
    &path.segments[path.segments.len() - 1]
}

/// The type that std gives a constant of this path. The audit checks it.
fn likely_type(path: &[String]) -> Option<Type> {
    let (name, modules) = path.split_last()?;
    let module = modules.iter().find_map(|module| primitive(module))?;
    Some(match name.as_str() {
        "BITS" | "DIGITS" | "MANTISSA_DIGITS" | "RADIX" => Type::Int(Int::U32),
        name if name.ends_with("_EXP") => Type::Int(Int::I32),
        _ => module,
    })
}

impl Checker<'_> {
    pub(super) fn path_value(&mut self, written: &syn::ExprPath) -> Sure<Expr> {
        match written
            .path
            .get_ident()
            .filter(|_| written.qself.is_none())
            .map(|name| self.variable(name))
            .transpose()?
        {
            Some(Some(local)) => Ok(self.local(local, last(&written.path).ident.span())),
            _ => self.item_value(written.qself.as_ref(), &written.path),
        }
    }

    pub(super) fn item_value(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Sure<Expr> {
        let (segment, span) = (last(path), last(path).ident.span());
        if let Some(owner) = self.owner(qself, path)? {
            return match (owner.head(), path.segments.len() - usize::from(qself.is_none())) {
                (Head::Parameter(_), 0) => {
                    let count = self.record(&owner, span);
                    Ok(self.node(Kind::Count(count), &Ty::usize(), span))
                }
                (Head::Adt(id), 0) if !self.unit[id].is_enum => Ok(self.constructor(&owner, 0, span)),
                _ => self.member_value(&owner, segment),
            };
        }
        let resolution = self.unit.resolve_path(self.scope, path, Namespace::Value);
        match (&resolution.meaning, resolution.rest) {
            (&Meaning::Function(id), 0) => {
                self.claims.values.extend(resolution.assumed);
                let explicit = self.read(|reader| reader.arguments(&segment.arguments))?;
                self.function(id, &[], &explicit, span)
            }
            (&Meaning::Variant(_, variant), 0) => {
                let ty = self.named_type(&resolution, path)?;
                Ok(self.constructor(&ty, variant, span))
            }
            (Meaning::Adt(_) | Meaning::Alias(_) | Meaning::Primitive(_), 1) => {
                let owner = self.named_type(&resolution, path)?;
                let member = self.member_value(&owner, segment)?;
                // A module named `f64` may stand beside the type, so it is the function that the audit must check.
                // It can name one that has no other generic argument than that type.
                if let (Meaning::Primitive(_), Some(Assumption { written, meant })) =
                    (&resolution.meaning, resolution.assumed)
                    && self.type_of(&member).arguments().len() <= 1
                {
                    let [written, meant] = [written, meant].map(|ty| format!("{ty}::{}", segment.ident));
                    self.claims.values.insert(Assumption { written, meant });
                }
                Ok(member)
            }
            (&Meaning::Trait(of), 1) if path.segments.iter().all(|segment| segment.arguments.is_none()) => {
                let members = self.unit.members_named(&identifier(&segment.ident));
                match members.iter().find(|&&id| self.unit[id].owner == Owner::Trait(of)) {
                    Some(&id) if !self.unit[id].has_attribute("borrows") => self.function(id, &[], &[], span),
                    _ => decline(span, format!("`{}` is not known", path_text(path))),
                }
            }
            (Meaning::Outside(target), _) if path.segments.iter().all(|segment| segment.arguments.is_none()) => {
                self.outside(target, span)
            }
            _ => decline(span, format!("it is not certain what `{}` means", path_text(path))),
        }
    }

    /// The type that a path starts with, if that is `<Type>`, `Self` or a generic parameter.
    fn owner(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Sure<Option<Ty>> {
        let owner = match qself {
            Some(qself) if qself.position == 0 && path.segments.len() == 1 => {
                Some(self.written(&qself.ty, path.span())?)
            }
            Some(_) => return unsupported(path, "a path qualified by a trait"),
            None if path.leading_colon.is_some() => None,
            None => self.read(|reader| Ok(reader.parameter(&path.segments[0].ident)))?,
        };
        if owner.is_some() && path.segments.len() > 2 { unsupported(path, "this path") } else { Ok(owner) }
    }

    /// The type that a path names or starts with.
    fn named_type(&mut self, resolution: &Resolution, path: &syn::Path) -> Sure<Ty> {
        let mut segments = path.segments.iter().rev().skip(resolution.rest).map(|segment| &segment.arguments);
        let arguments = segments.find(|arguments| !arguments.is_none()).unwrap_or(&syn::PathArguments::None);
        let ty = self.read(|reader| reader.named(resolution, path, arguments, true))?;
        match (resolution.assumed.clone(), &resolution.meaning) {
            (Some(assumed), Meaning::Variant(..)) => _ = self.claims.values.insert(assumed),
            (Some(assumed), Meaning::Adt(_) | Meaning::Primitive(_)) => {
                _ = self.claims.types.insert((assumed, ty.arguments().len()))
            }
            _ => {}
        }
        Ok(ty)
    }

    fn variant_named(&self, ty: &Ty, name: &syn::Ident) -> Option<usize> {
        let Head::Adt(id) = ty.head() else { return None };
        self.unit.variant(id, &identifier(name))
    }

    fn member_value(&mut self, owner: &Ty, segment: &syn::PathSegment) -> Sure<Expr> {
        match self.variant_named(owner, &segment.ident) {
            Some(variant) => Ok(self.constructor(owner, variant, segment.ident.span())),
            None => self.associated(owner, segment),
        }
    }

    fn constructor(&mut self, ty: &Ty, variant: usize, span: Span) -> Expr {
        match ty.head() {
            Head::Adt(id) if matches!(self.unit[id].variants[variant].fields, syn::Fields::Unnamed(_)) => {
                self.node(Kind::Function, &Ty::new(Head::Constructor(id, variant), ty.arguments()), span)
            }
            _ => self.construct(ty, variant, Vec::new(), span),
        }
    }

    /// The struct or variant that a literal or a pattern with braces names.
    pub(super) fn variant(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Sure<(Ty, usize)> {
        let (ty, is_member) = match self.owner(qself, path)? {
            Some(owner) => (owner, qself.is_some() || path.segments.len() == 2),
            None => {
                let resolution = self.unit.resolve_path(self.scope, path, Namespace::Type);
                let ty = self.named_type(&resolution, path)?;
                if let Meaning::Variant(_, variant) = resolution.meaning {
                    return Ok((ty, variant));
                }
                (ty, resolution.rest != 0)
            }
        };
        let is_struct = matches!(ty.head(), Head::Adt(id) if !self.unit[id].is_enum);
        let variant = if is_member { self.variant_named(&ty, &last(path).ident) } else { is_struct.then_some(0) };
        variant.map_or_else(|| unsupported(path, "this path"), |variant| Ok((ty, variant)))
    }

    /// A function of another unit, or what is taken for a scalar constant.
    fn outside(&mut self, path: &[String], span: Span) -> Sure<Expr> {
        let text = path.join("::");
        if let Some(index) = self.unit.outside_callee(path) {
            self.types.foreign_signature(index).map_err(|cause| cause.through(&text, span))?;
            return Ok(self.node(Kind::Function, &Ty::new(Head::Foreign(index), []), span));
        }
        if path.last().is_none_or(|name| *name != name.to_uppercase()) {
            return decline(span, format!("`{text}` is not something that the attribute sees"));
        }
        let same =
            self.claims.externals.iter().find(|(other, _)| *other == text).map(|(_, ty)| self.recorded[ty.0].0.clone());
        let ty = same.clone().or_else(|| likely_type(path).map(Ty::scalar));
        let ty = ty.unwrap_or_else(|| self.inference.table.fresh(Unknown::Scalar));
        let value = self.node(Kind::External(text.clone()), &ty, span);
        if same.is_none() {
            self.claims.externals.push((text, value.ty));
        }
        Ok(value)
    }
}
