//! Patterns, with their default binding modes.

use proc_macro2::Span;
use syn::Pat;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::Checker;
use crate::ir::Comparison;
use crate::types::tree::{Expr, Kind, LocalId, Pattern};
use crate::types::{Head, Ty};
use crate::unit::{Meaning, Namespace, Sure, decline, identifier, member_name, unmarked, unsupported};

#[derive(Clone, Copy, Default)]
struct Mode {
    /// Bindings are references, mutable or not.
    by_reference: Option<bool>,
    /// The pattern need not match.
    is_refutable: bool,
    /// An earlier alternative has declared the variables.
    is_redeclared: bool,
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(binding) => binding.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}

impl Checker<'_> {
    pub(super) fn pattern(&mut self, written: &Pat, ty: &Ty) -> Sure<Pattern> {
        self.subpattern(written, ty, Mode::default())
    }

    pub(super) fn refutable(&mut self, written: &Pat, ty: &Ty) -> Sure<Pattern> {
        self.subpattern(written, ty, Mode { is_refutable: true, ..Mode::default() })
    }

    /// The pattern of an arm, split at its outermost `|` if the arm can tell the alternatives apart.
    pub(super) fn alternatives(&mut self, written: &Pat, ty: &Ty, is_guarded: bool) -> Sure<Vec<Pattern>> {
        let cases = if let Pat::Or(either) = written { either.cases.iter().collect() } else { vec![written] };
        let check = |(position, case)| {
            self.subpattern(case, ty, Mode { by_reference: None, is_refutable: true, is_redeclared: position > 0 })
        };
        let cases = cases.into_iter().enumerate().map(check).collect::<Sure<Vec<_>>>()?;
        if is_guarded && cases.iter().any(|case| case.any(&|part| matches!(part, Pattern::Either(_)))) {
            return unsupported(written, "a guard on a pattern with nested alternatives");
        }
        Ok(if is_guarded || cases.len() == 1 || cases.iter().any(Pattern::binds) {
            cases
        } else {
            vec![Pattern::Either(cases)]
        })
    }

    fn subpattern(&mut self, written: &Pat, ty: &Ty, mode: Mode) -> Sure<Pattern> {
        match written {
            Pat::Wild(_) | Pat::Rest(_) => Ok(Pattern::Wild),
            Pat::Paren(inner) => self.subpattern(&inner.pat, ty, mode),
            Pat::Type(typed) => {
                let span = typed.colon_token.span;
                let declared = self.written(&typed.ty, span)?;
                self.inference.unify(ty, &declared, span)?;
                self.subpattern(&typed.pat, ty, mode)
            }
            Pat::Ident(binding) if !self.is_item(binding, mode) => self.binding(binding, ty, mode),
            Pat::Reference(reference) => {
                let target = self.fresh();
                self.inference.unify(
                    ty,
                    &target.reference(reference.mutability.is_some()),
                    reference.and_token.span,
                )?;
                Ok(Pattern::Deref(Box::new(self.subpattern(
                    &reference.pat,
                    &target,
                    Mode { by_reference: None, ..mode },
                )?)))
            }
            Pat::Or(either) => {
                let cases =
                    either.cases.iter().map(|case| self.subpattern(case, ty, mode)).collect::<Sure<Vec<_>>>()?;
                if cases.iter().any(Pattern::binds) {
                    unsupported(written, "a variable in these alternatives")
                } else {
                    Ok(Pattern::Either(cases))
                }
            }
            _ => match self.revealed(ty)? {
                ty if ty.is_reference() => {
                    let by_reference = Some(ty.head() == Head::Mut && mode.by_reference != Some(false));
                    Ok(Pattern::Deref(Box::new(self.subpattern(written, ty.inner(), Mode { by_reference, ..mode })?)))
                }
                ty => self.structure(written, &ty, mode),
            },
        }
    }

    /// Whether a name in a pattern is a constant or a variant. One from outside the unit shows by its capital, where
    /// the pattern may fail.
    fn is_item(&self, binding: &syn::PatIdent, mode: Mode) -> bool {
        let name = identifier(&binding.ident);
        let is_plain = binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        is_plain
            && match self.unit.resolve(self.scope, std::slice::from_ref(&name), Namespace::Value).meaning {
                Meaning::Function(id) => self.unit[id].is_constant,
                Meaning::Variant(..) => true,
                _ => mode.is_refutable && name.starts_with(char::is_uppercase),
            }
    }

    fn binding(&mut self, binding: &syn::PatIdent, ty: &Ty, mode: Mode) -> Sure<Pattern> {
        let is_mut = binding.mutability.is_some();
        let by_reference = if binding.by_ref.is_some() { Some(is_mut) } else { mode.by_reference.filter(|_| !is_mut) };
        let bound = by_reference.map_or_else(|| ty.clone(), |is_mutable| ty.reference(is_mutable));
        if mode.is_refutable && !is_mut && binding.by_ref.is_none() && binding.subpat.is_none() {
            let matched = self.inference.table.without_references(ty);
            let matched = self.record(&matched, binding.ident.span());
            self.claims.refutable.push((unmarked(&identifier(&binding.ident)).to_owned(), matched));
        }
        let local = match self.earlier(&binding.ident, mode)? {
            Some(local) => {
                let declared = self.local(local, binding.ident.span());
                self.inference.unify(&bound, &self.type_of(&declared), declared.span).map(|()| local)?
            }
            None => self.declare(&binding.ident, &bound, is_mut && binding.by_ref.is_none()),
        };
        let inner = binding.subpat.as_ref().map_or(Ok(Pattern::Wild), |(_, inner)| self.subpattern(inner, ty, mode))?;
        Ok(Pattern::Bind(local, by_reference, Box::new(inner)))
    }

    fn earlier(&self, name: &syn::Ident, mode: Mode) -> Sure<Option<LocalId>> {
        if mode.is_redeclared { self.variable(name) } else { Ok(None) }
    }

    /// A pattern that looks through references, at what is behind them.
    fn structure(&mut self, written: &Pat, ty: &Ty, mode: Mode) -> Sure<Pattern> {
        match written {
            Pat::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }) => unsupported(written, "comparing text"),
            Pat::Lit(literal) => self.literal(&literal.lit).and_then(|value| self.equal(value, ty)),
            Pat::Ident(name) => {
                let value = self.item_value(None, &name.ident.clone().into())?;
                if matches!(&value.kind, Kind::External(path) if name.ident == path) {
                    self.bring_into_scope(&name.ident, None);
                }
                self.equal(value, ty)
            }
            Pat::Path(path) => self.item_value(path.qself.as_ref(), &path.path).and_then(|value| self.equal(value, ty)),
            Pat::Range(range) => {
                let upper =
                    if matches!(range.limits, syn::RangeLimits::Closed(_)) { Comparison::Le } else { Comparison::Lt };
                let ends = [(Comparison::Ge, &range.start), (upper, &range.end)].into_iter();
                let ends = ends
                    .filter_map(|(comparison, end)| Some(self.coerced(end.as_ref()?, ty).map(|end| (comparison, end))));
                Ok(Pattern::Compare(ends.collect::<Sure<_>>()?))
            }
            Pat::Tuple(tuple) => {
                let span = tuple.paren_token.span.join();
                if !tuple.elems.iter().any(is_rest) {
                    let shape = Ty::new(Head::Tuple, self.inference.table.fresh_list(tuple.elems.len()));
                    self.inference.unify(ty, &shape, span)?;
                }
                let ty = self.known(ty, span)?;
                self.positional(&tuple.elems, &ty, 0, ty.arguments().len(), mode, span)
            }
            Pat::TupleStruct(tuple) => {
                let constructor = self.item_value(tuple.qself.as_ref(), &tuple.path)?;
                let function = self.type_of(&constructor);
                let Head::Constructor(id, variant) = function.head() else {
                    return unsupported(&tuple.path, "this pattern");
                };
                let owner = Ty::new(Head::Adt(id), function.arguments());
                self.inference.unify(ty, &owner, constructor.span)?;
                self.positional(
                    &tuple.elems,
                    &owner,
                    variant,
                    self.unit[id].variants[variant].fields.len(),
                    mode,
                    constructor.span,
                )
            }
            Pat::Struct(record) => {
                let ((owner, variant), span) =
                    (self.variant(record.qself.as_ref(), &record.path)?, record.brace_token.span.join());
                self.inference.unify(ty, &owner, span)?;
                let fields = record.fields.iter().map(|field| {
                    let (position, ty) = self.field_of(&owner, variant, &member_name(&field.member), span)?;
                    Ok((position, self.subpattern(&field.pat, &ty, mode)?))
                });
                Ok(Pattern::Fields { variant, fields: fields.collect::<Sure<_>>()? })
            }
            Pat::Slice(slice) => self.sequence(slice, ty, mode),
            _ => unsupported(written, "this pattern"),
        }
    }

    fn equal(&mut self, value: Expr, ty: &Ty) -> Sure<Pattern> {
        self.inference.unify(&self.type_of(&value), ty, value.span)?;
        match value.kind {
            Kind::Construct { variant, .. } => Ok(Pattern::Fields { variant, fields: Vec::new() }),
            _ if self.inference.is_scalar(&self.type_of(&value)) => Ok(Pattern::Compare(vec![(Comparison::Eq, value)])),
            _ => decline(value.span, "a constant pattern that is not a number is not supported"),
        }
    }

    fn positional(
        &mut self,
        parts: &Punctuated<Pat, syn::Token![,]>,
        owner: &Ty,
        variant: usize,
        count: usize,
        mode: Mode,
        span: Span,
    ) -> Sure<Pattern> {
        let rest = parts.iter().position(is_rest).unwrap_or(usize::MAX);
        let fields = parts.iter().enumerate().filter(|&(index, _)| index != rest).map(|(index, part)| {
            let position = if index < rest { index } else { (count + index).wrapping_sub(parts.len()) };
            let (position, ty) = self.field_of(owner, variant, &position.to_string(), span)?;
            Ok((position, self.subpattern(part, &ty, mode)?))
        });
        Ok(Pattern::Fields { variant, fields: fields.collect::<Sure<_>>()? })
    }

    fn sequence(&mut self, slice: &syn::PatSlice, ty: &Ty, mode: Mode) -> Sure<Pattern> {
        let (span, count) = (slice.span(), |count| Ty::new(Head::Count(count), []));
        let position = slice.elems.iter().position(is_rest);
        if position.is_none() && ty.head() != Head::Slice {
            let array = Ty::new(Head::Array, [self.fresh(), count(slice.elems.len())]);
            self.inference.unify(ty, &array, span)?;
        }
        let ty = self.known(ty, span)?;
        let remainder =
            match (ty.head(), ty.arguments().get(1).map(|length| self.inference.table.shallow(length).head())) {
                (Head::Slice, _) => ty.clone(),
                (Head::Array, Some(Head::Count(length))) if length + 1 >= slice.elems.len() => {
                    Ty::new(Head::Array, [ty.inner().clone(), count(length + 1 - slice.elems.len())])
                }
                _ => return unsupported(slice, "this pattern"),
            };
        let parts = slice
            .elems
            .iter()
            .map(|part| self.subpattern(part, if is_rest(part) { &remainder } else { ty.inner() }, mode));
        let mut before = parts.collect::<Sure<Vec<_>>>()?;
        let after = before.split_off(position.map_or(before.len(), |position| position + 1));
        let rest = position.and_then(|_| before.pop()).map(Box::new);
        Ok(Pattern::Sequence { before, rest, after })
    }
}
