//! Types, bounds and generics.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Expr, GenericArgument, Generics, Lifetime, Path, PathArguments, Type, TypeParamBound, TypePath, parse_quote,
};

use super::scope::Declaration;
use super::{Rewriter, mode_parameter};
use crate::syntax::names::{
    CONTAINERS, FLOATLESS_TYPES, FLOATS, FOREIGN_TRAITS, GENERIC_OWNERS, NUMERIC_CRATES, NUMERIC_TRAITS, OPEN_RESULTS,
    STD_TRAITS, is_constant,
};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{generated, mentions, private, private_at, substitute};

/// How deeply aliases are written out. Only a cycle, which rustc reports, gets this far.
const MAX_ALIAS_DEPTH: usize = 32;

/// What the place of a type allows.
#[derive(Clone, Default)]
pub struct Flavour {
    /// The parameter of the trait being declared that says whether its types are the originals or their twins.
    pub world: Option<TokenStream>,
    /// A named item has no scope of its own to import into. There a trait is taken to be annotated unless it is well
    /// known, and a generic type with bounds of the user's to be derived only if it is in sight.
    pub cannot_ask: bool,
    /// An impl's header must name a derived type's twin, and cannot project to it.
    pub direct: bool,
    /// Whether `cannot_ask` has led to a guess.
    guessed: bool,
    /// Whether the generic arguments being rewritten are known to be types.
    takes_types: bool,
    alias_depth: usize,
}

/// The types of a piece of syntax. Expressions in them are constants, and stay as they are.
pub struct Types<'a>(pub &'a mut Rewriter);

impl VisitMut for Types<'_> {
    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(path) => {
                if let Some(twin) = self.0.path_type(path) {
                    *ty = Type::Verbatim(twin);
                }
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
        let takes_types = [CONTAINERS, GENERIC_OWNERS, STD_TRAITS].iter().any(|set| set.has(&segment.ident));
        let outer = std::mem::replace(&mut self.0.types.takes_types, takes_types);
        visit_mut::visit_path_segment_mut(self, segment);
        self.0.types.takes_types = outer;
    }

    /// A lone name in a list of arguments may be a constant, which parses as a type.
    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        let is_type = |name: &Ident| {
            self.0.types.takes_types || self.0.scope.declares_type(name) || self.0.concrete_types.contains(name)
        };
        let is_short_type =
            |name: &Ident| matches!(name.to_string().as_bytes(), [_, b'0'..=b'9'] | [_, _, b'0'..=b'9']);
        let is_constant = |name: &Ident| is_constant(name) && !is_type(name) && !is_short_type(name);
        match argument {
            GenericArgument::Type(Type::Path(path)) if path.path.get_ident().is_some_and(is_constant) => {}
            _ => visit_mut::visit_generic_argument_mut(self, argument),
        }
    }

    fn visit_type_param_bound_mut(&mut self, bound: &mut TypeParamBound) {
        match bound {
            TypeParamBound::Trait(inner) => {
                let path = self.0.trait_path(&inner.path);
                let (lifetimes, maybe) = (&inner.lifetimes, &inner.maybe);
                *bound = TypeParamBound::Verbatim(quote!(#lifetimes #maybe #path));
            }
            TypeParamBound::PreciseCapture(capture) => {
                capture.params.push(syn::CapturedParam::Ident(mode_parameter()));
            }
            _ => {}
        }
    }
}

pub fn last_name(path: &Path) -> &Ident {
    &path.segments[path.segments.len() - 1].ident
}

/// The first `length` segments of `path`.
pub fn prefix(path: &Path, length: usize) -> Path {
    Path { leading_colon: path.leading_colon, segments: path.segments.iter().take(length).cloned().collect() }
}

pub fn without_arguments(path: &Path) -> Path {
    let mut bare = path.clone();
    bare.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    bare
}

/// The name of a float type.
pub fn float(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Path(TypePath { qself: None, path, .. }) => Some(last_name(path)).filter(|name| FLOATS.has(name)),
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => float(elem),
        _ => None,
    }
}

/// A constant that says whether `ty` has `property`. It cannot mention generics, so any lifetime and length will do.
pub fn probe(ty: &Type, constants: &dyn Fn(&Ident) -> bool, property: &str) -> TokenStream {
    struct Static;
    impl VisitMut for Static {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = parse_quote!('_);
        }
        fn visit_bound_lifetimes_mut(&mut self, lifetimes: &mut syn::BoundLifetimes) {
            lifetimes.lifetimes.clear();
        }
    }
    let mut ty = ty.clone();
    Static.visit_type_mut(&mut ty);
    let ty = substitute(ty, &|name, _| constants(name).then(|| quote!(1)));
    let (private, property) = (private(), Ident::new(property, proc_macro2::Span::call_site()));
    // The first operand is false. It uses the import, which would otherwise draw a warning inside a local macro.
    quote!({ use #private::Unproven; <() as Unproven>::TWINNED | <#private::Probe<#ty>>::#property })
}

impl Rewriter {
    pub fn twin_type(&mut self, ty: &Type) -> Type {
        let mut twin = ty.clone();
        Types(self).visit_type_mut(&mut twin);
        twin
    }

    pub fn twin_generics(&mut self, generics: &Generics) -> Generics {
        self.declare_generics(generics);
        let mut twin = generics.clone();
        Types(self).visit_generics_mut(&mut twin);
        twin
    }

    /// The twin of a type in a named item, unless that would take a guess.
    pub fn certain_type(&mut self, ty: &Type) -> Option<Type> {
        self.flavoured(
            |flavour| flavour.cannot_ask = true,
            |this| Some(this.twin_type(ty)).filter(|_| !this.types.guessed),
        )
    }

    pub(super) fn turbofish(&mut self, call: &mut syn::ExprMethodCall) {
        let (takes_types, Some(arguments)) = (OPEN_RESULTS.has(&call.method), &mut call.turbofish) else { return };
        self.flavoured(
            |flavour| flavour.takes_types = takes_types,
            |this| Types(this).visit_angle_bracketed_generic_arguments_mut(arguments),
        );
    }

    /// For the bounds of a named item.
    pub fn guessed_generics(&mut self, generics: &Generics) -> Generics {
        self.flavoured(|flavour| flavour.cannot_ask = true, |this| this.twin_generics(generics))
    }

    pub(super) fn flavoured<R>(
        &mut self,
        change: impl FnOnce(&mut Flavour),
        rewrite: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer = self.types.clone();
        change(&mut self.types);
        let result = rewrite(self);
        self.types = Flavour { guessed: self.types.guessed && outer.cannot_ask, ..outer };
        result
    }

    pub(super) fn number_type(&self, float: &Ident) -> TokenStream {
        let (private, mode) = (private_at(generated(float.span())), &self.mode);
        quote_spanned!(generated(float.span())=> #private::Num<::core::primitive::#float, #mode>)
    }

    pub(super) fn twin_arguments(&mut self, path: &Path) -> Path {
        let mut twin = path.clone();
        Types(self).visit_path_mut(&mut twin);
        twin
    }

    /// Whether `path` is most likely another crate's trait.
    fn is_foreign(&self, path: &Path) -> bool {
        let (name, full) = (last_name(path), self.scope.in_full(path));
        NUMERIC_CRATES.has(&full.segments[0].ident) || FOREIGN_TRAITS.has(name) || NUMERIC_TRAITS.has(name)
    }

    pub(super) fn trait_path(&mut self, path: &Path) -> TokenStream {
        let name = last_name(path);
        let plain = self.twin_arguments(path);
        if (STD_TRAITS.has(name) || self.types.cannot_ask && self.is_foreign(path)) && !self.scope.declares_type(name) {
            return plain.into_token_stream();
        }
        let world = self.types.world.clone().unwrap_or_else(|| self.number_type(&parse_quote!(f64)));
        let mut annotated = plain.clone();
        let arguments = &mut annotated.segments.last_mut().expect("a path has a segment").arguments;
        if arguments.is_none() {
            *arguments = PathArguments::AngleBracketed(parse_quote!(::<>));
        }
        if let PathArguments::AngleBracketed(list) = arguments {
            let positional = |argument: &&GenericArgument| {
                matches!(argument, GenericArgument::Lifetime(_) | GenericArgument::Type(_) | GenericArgument::Const(_))
            };
            list.args
                .insert(list.args.iter().take_while(positional).count(), GenericArgument::Type(Type::Verbatim(world)));
        }
        if self.types.cannot_ask {
            self.types.guessed = true;
            return annotated.into_token_stream();
        }
        self.if_annotated(path, annotated.into_token_stream(), plain.into_token_stream())
    }

    /// `<T as Trait>::rest`, in a type or an expression.
    pub(super) fn qualified_path(&mut self, qself: &syn::QSelf, path: &Path) -> TokenStream {
        let ty = self.twin_type(&qself.ty);
        let twin = self.twin_arguments(path);
        let rest = twin.segments.iter().skip(qself.position);
        let as_trait = (qself.position > 0).then(|| self.trait_path(&prefix(path, qself.position))).into_iter();
        quote!(<#ty #(as #as_trait)*> #(::#rest)*)
    }

    /// What an alias in sight stands for.
    pub(super) fn aliased(&self, path: &Path) -> Option<Type> {
        let [segment] = &path.segments.iter().collect::<Vec<_>>()[..] else { return None };
        let Declaration::Alias(alias) = self.scope.declaration(&segment.ident)? else { return None };
        let arguments: Vec<_> = match &segment.arguments {
            PathArguments::AngleBracketed(list) => list.args.iter().collect(),
            _ => Vec::new(),
        };
        if arguments.len() != alias.generics.params.len() || self.is_generic(&segment.ident) {
            return None;
        }
        let argument_for = |name: &Ident, _: &[_]| {
            alias.generics.params.iter().zip(&arguments).find_map(|pair| match pair {
                (syn::GenericParam::Lifetime(parameter), GenericArgument::Lifetime(argument)) => {
                    (parameter.lifetime.ident == *name).then(|| argument.ident.to_token_stream())
                }
                (syn::GenericParam::Type(syn::TypeParam { ident, .. }), argument)
                | (syn::GenericParam::Const(syn::ConstParam { ident, .. }), argument) => {
                    (ident == name).then(|| argument.to_token_stream())
                }
                _ => None,
            })
        };
        syn::parse2(substitute(&alias.ty, &argument_for)).ok()
    }

    /// Whether `path` names a type that may be derived, or an alias.
    pub(super) fn is_users_type(&self, path: &Path) -> bool {
        let name = last_name(path);
        let is_std = FLOATS.has(name) || FLOATLESS_TYPES.has(name) || CONTAINERS.has(name);
        !self.is_generic(&path.segments[0].ident) && (!is_std || self.scope.declares_type(name))
    }

    fn path_type(&mut self, ty: &TypePath) -> Option<TokenStream> {
        let (private, mode, path) = (private(), self.mode.clone(), &ty.path);
        if let Some(qself) = &ty.qself {
            return Some(self.qualified_path(qself, path));
        }
        if let Some(aliased) = self.aliased(path).filter(|_| self.types.alias_depth < MAX_ALIAS_DEPTH) {
            let twin = self.flavoured(|flavour| flavour.alias_depth += 1, |this| this.twin_type(&aliased));
            return Some(if matches!(aliased, Type::TraitObject(_)) { quote!((#twin)) } else { quote!(#twin) });
        }
        if self.captures.is_some() && path.is_ident("Self") {
            return Some(quote!(<Self as #private::Twinned>::Twin<#mode>));
        }
        let is_float = FLOATS.has(last_name(path));
        if !is_float && !self.is_users_type(path) {
            return Some(self.twin_arguments(path).into_token_stream());
        }
        if let Some(world) = self.types.world.clone() {
            let twin = self.flavoured(|flavour| flavour.world = None, |this| this.path_type(ty));
            return Some(quote!(<#world as #private::World>::Pick<#ty, #twin>));
        }
        if is_float {
            return Some(self.number_type(last_name(path)));
        }
        self.concrete_types.extend(path.get_ident().cloned());
        let structural = self.twin_arguments(path);
        let original = Type::Path(ty.clone());
        let is_open = |name: &Ident| name == "_" || name == "impl" || self.is_generic(name) && !self.is_length(name);
        let is_open = mentions(ty, &is_open);
        // Naming a view twice would give it two lifetimes, of which a result cannot borrow one unnamed.
        let is_view = last_name(path).to_string().contains("View") && mentions(ty, &|name| FLOATS.has(name));
        let underived = if is_open || is_view || self.types.direct {
            structural.to_token_stream()
        } else {
            let twinned = probe(&original, &|name| self.is_length(name), "TWINNED");
            quote!(#private::TwinOr<#twinned, #original, #structural, #mode>)
        };
        if self.types.cannot_ask && !(is_open && self.scope.declares_type(last_name(path))) {
            self.types.guessed |= is_open || !path.segments.iter().all(|segment| segment.arguments.is_none());
            return Some(if is_open { self.projected_if_derived(&structural) } else { underived });
        }
        let question = if self.types.direct { quote!(direct) } else { quote!(type) };
        Some(self.ask_type(question, &structural, quote!(<>), underived, quote!()))
    }

    /// The twin of a generic type in a named item. A constant argument is a scope, so it can ask for a yes or a no.
    fn projected_if_derived(&mut self, structural: &Path) -> TokenStream {
        let outer = self.open_scope();
        let answer = self.ask(&without_arguments(structural));
        let projects = self.close_scope(outer, quote!(), quote!(#answer! { projects else { false } }));
        let (private, mode) = (private(), &self.mode);
        quote!(<#structural as #private::DerivedIf<{ #projects }, #mode>>::Twin)
    }

    /// Asks for the twin of the type at `path`, whose arguments are twins or else `omitted`, followed by `rest`.
    pub(super) fn ask_type(
        &mut self,
        question: TokenStream,
        path: &Path,
        omitted: TokenStream,
        underived: TokenStream,
        rest: TokenStream,
    ) -> TokenStream {
        let bare = without_arguments(path);
        let arguments = match &path.segments[path.segments.len() - 1].arguments {
            PathArguments::AngleBracketed(list) => {
                let arguments = list.args.iter();
                quote!(#(#arguments,)*)
            }
            _ => omitted,
        };
        let full = self.scope.in_full(&bare);
        let (root, modules) = (full.leading_colon, full.segments.iter().take(full.segments.len() - 1));
        let answer = if self.types.cannot_ask { last_name(&bare).clone() } else { self.ask(&bare) };
        let mode = &self.mode;
        quote_spanned!(answer.span()=> #answer!(#question #mode, [#root #(#modules::)*] [#bare] [#arguments] [#underived] #rest))
    }
}
