//! The bounds that let a generic function run on the twins of its type arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Generics, Type, TypeParamBound, WherePredicate, parse_quote};

use super::body::Level;
use super::model::Derivative;
use super::request::Kind;
use crate::syntax::names::{FLOATS, STD_TRAITS};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{Key, mentions, private, substitute};
use crate::twin::{Rewriter, mode_parameter};

pub struct Lifted {
    /// The new function's own parameters.
    pub declared: Generics,
    /// Those and the ones of the impl or trait around it.
    all: Generics,
    /// The types that have twins in the derivative. The others reach the function as they are.
    names: Vec<Ident>,
}

/// Whether a type with these bounds is of no concern to a derivative, unless an active value has it.
fn are_inert<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>, generics: &Generics) -> bool {
    let varies = |word: &Ident| FLOATS.has(word) || generics.type_params().any(|parameter| parameter.ident == *word);
    bounds.into_iter().all(|bound| match bound {
        TypeParamBound::Trait(bound) => {
            bound.path.segments.last().is_some_and(|last| STD_TRAITS.has(&last.ident)) && !mentions(bound, &varies)
        }
        _ => true,
    })
}

/// Names each `impl Trait` that needs bounds on its twin.
struct Naming<'a> {
    generics: &'a mut Generics,
    is_active: bool,
}

impl VisitMut for Naming<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty
            && (self.is_active || !are_inert(&*bounds, self.generics))
        {
            let name = format_ident!("Impl{}", self.generics.params.len());
            self.generics.params.push(parse_quote!(#name: #bounds));
            *ty = parse_quote!(#name);
        }
    }
}

/// Each bounded type with its bounds, wherever they are written.
fn bounded(generics: &Generics) -> Vec<(TokenStream, Vec<&TypeParamBound>)> {
    let inline = generics.type_params().map(|each| (each.ident.to_token_stream(), each.bounds.iter().collect()));
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(|each| match each {
        WherePredicate::Type(syn::PredicateType { lifetimes, bounded_ty, bounds, .. }) => {
            Some((quote!(#lifetimes #bounded_ty), bounds.iter().collect()))
        }
        _ => None,
    });
    inline.chain(clauses).collect()
}

impl Lifted {
    /// In a trait, `outer` bounds `Self`.
    pub fn new(derivative: &mut Derivative, outer: &Generics) -> Self {
        let mut declared = derivative.primal.generics.clone();
        for parameter in &mut derivative.parameters {
            Naming { generics: &mut declared, is_active: parameter.kind != Kind::Const }
                .visit_type_mut(&mut parameter.ty);
        }
        let mut all = declared.clone();
        all.params.extend(outer.params.iter().cloned());
        all.make_where_clause().predicates.extend(outer.where_clause.iter().flat_map(|each| each.predicates.clone()));

        let active = derivative.parameters.iter().filter(|each| each.kind != Kind::Const).map(|each| &each.ty);
        let active: Vec<_> = active.chain(derivative.output.iter().map(|output| &output.ty)).collect();
        let is_lifted = |name: &Ident| {
            let is_it = |word: &Ident| word == name;
            outer.type_params().any(|parameter| parameter.ident == *name)
                || active.iter().any(|ty| mentions(ty, &is_it))
                || bounded(&all)
                    .into_iter()
                    .any(|(ty, bounds)| mentions(quote!(#ty #(#bounds)*), &is_it) && !are_inert(bounds, &all))
        };
        let mut names: Vec<_> = all.type_params().map(|parameter| parameter.ident.clone()).filter(is_lifted).collect();
        let bounds_self = bounded(outer).iter().any(|(ty, _)| ty.to_string() == "Self");
        names.extend(bounds_self.then(|| format_ident!("Self")));
        Lifted { declared, all, names }
    }

    /// `tokens` with each lifted type replaced by its twin in the derivative's mode.
    pub fn within(&self, tokens: impl ToTokens, level: &Level) -> TokenStream {
        substitute(tokens, &|word, _| self.names.contains(word).then(|| level.inner_type(word)))
    }

    pub fn predicates(&self, level: &Level) -> Vec<TokenStream> {
        let (private, Level { outer, mode, .. }) = (private(), level);
        let mut predicates = Vec::new();
        for name in &self.names {
            let (plain, inner) = (level.plain_type(name), level.inner_type(name));
            predicates.push(match level.is_twin {
                true => quote!(#name: #private::Lower<#outer, Plain: #private::Differentiable<Twin<#outer> = #name>>),
                false => quote!(#name: #private::Differentiable),
            });
            predicates.push(quote!(#inner: #private::Lower<#mode, Plain = #plain>));
        }
        let twins = Rewriter::new(Key::of(&format_ident!("bounds"))).guessed_generics(&self.all);
        for (ty, bounds) in bounded(&twins) {
            let bounds = bounds.into_iter().filter(|bound| !bound.to_token_stream().to_string().starts_with('?'));
            if mentions(&ty, &|word| self.names.contains(word)) {
                let in_mode = |word: &Ident, _: &[_]| (*word == mode_parameter()).then(|| mode.clone());
                predicates.push(self.within(substitute(quote!(#ty: #(#bounds)+*), &in_mode), level));
            }
        }
        predicates
    }
}
