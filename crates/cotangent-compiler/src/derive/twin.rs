//! The twin type, its macro, and the standard traits in which it follows the original.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Fields, GenericParam, Generics, TypeParamBound, WherePredicate};

use super::model::{Field, Kind, Model};
use super::{conversions, direct_name, drop_marker};
use crate::syntax::names::STD_TRAITS;
use crate::syntax::{Key, generated, located, mentions, private, respanned, without_clippy};
use crate::twin::{Rewriter, mode_parameter, named_macro, with_mode};

/// The twin's declaration, as its impls need it.
pub struct Twin<'a> {
    pub model: &'a Model<'a>,
    pub generics: Generics,
    /// Each field's type, by variant.
    pub types: Vec<Vec<TokenStream>>,
}

pub fn expand(model: &Model) -> TokenStream {
    let mut rewriter = Rewriter::new(model.key);
    rewriter.declare_generics(&model.input.generics);
    let generics = match model.projects() {
        true => rewriter.guessed_generics(&model.input.generics),
        false => unbounded(&model.input.generics),
    };
    let generics = with_mode(&generics);
    // A declaration cannot ask about names, so a field that needs to gets its type from an impl that can.
    let (private, holder, (_, arguments, bounds)) = (private(), model.key.name("Fields"), generics.split_for_impl());
    let mut asked = Vec::new();
    let mut twin_type = |field: &Field| match field.kind {
        Kind::NoDerivative => field.ty.to_token_stream(),
        _ => rewriter.certain_type(&field.ty).map(ToTokens::into_token_stream).unwrap_or_else(|| {
            let (index, ty) = (asked.len(), rewriter.twin_type(&field.ty));
            asked.push(
                quote!(impl #generics #private::FieldType<#index> for #holder #arguments #bounds { type Type = #ty; }),
            );
            quote!(<#holder #arguments as #private::FieldType<#index>>::Type)
        }),
    };
    let types = model.variants.iter().map(|variant| variant.fields.iter().map(&mut twin_type).collect()).collect();
    let asked = (!asked.is_empty()).then(|| {
        let lifetimes = generics.lifetimes().map(|parameter| &parameter.lifetime);
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let impls = rewriter.anonymous(quote!(#(#asked)*));
        quote!(struct #holder #generics(#(&#lifetimes (),)* #(*const #types,)*) #bounds; #impls)
    });
    let twin = Twin { model, generics, types };
    let parts = [
        twin.constructor(),
        twin.clone_impl(),
        twin.copy_impl(),
        twin.delegated(),
        twin.cuts(),
        conversions::expand(&twin),
    ];
    let (declaration, answers) = (twin.declaration(), twin.answers());
    let lints = without_clippy();
    quote!(#asked #lints #declaration #answers #lints const _: () = { use #private::probes::*; #(#parts)* };)
}

/// `generics` with only the bounds that a declaration cannot do without.
fn unbounded(generics: &Generics) -> Generics {
    let mut bare = Generics { where_clause: None, ..generics.clone() };
    for parameter in bare.type_params_mut() {
        let is_needed =
            |bound: &TypeParamBound| !matches!(bound, TypeParamBound::Trait(bound) if bound.maybe.is_none());
        parameter.bounds = std::mem::take(&mut parameter.bounds).into_iter().filter(is_needed).collect();
    }
    bare
}

impl Twin<'_> {
    pub fn ty(&self) -> TokenStream {
        let (name, (_, arguments, _)) = (self.model.twin_name(), self.generics.split_for_impl());
        quote!(#name #arguments)
    }

    pub fn bounds(&self) -> TokenStream {
        let bounds = self.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        quote!(#(#bounds,)*)
    }

    /// A struct without fields gets one, to hold the mode.
    pub fn has_marker(&self) -> bool {
        !self.model.is_enum() && self.model.fields().next().is_none()
    }

    /// The arm for the variant that an enum without fields gets, to hold the mode.
    pub fn impossible_arm(&self) -> Option<TokenStream> {
        let name = self.model.twin_name();
        (self.model.is_enum() && self.model.fields().next().is_none())
            .then(|| quote!(#name::__Mode(never, _) => match *never {},))
    }

    /// The twin, built from each field's value.
    pub fn build(&self, variant: usize, mut each: impl FnMut(&Field, &TokenStream) -> TokenStream) -> TokenStream {
        let (name, mut types) = (self.model.twin_name(), self.types[variant].iter());
        let variant = &self.model.variants[variant];
        match self.has_marker() {
            true => quote!(#name { __mode: ::core::marker::PhantomData }),
            false => {
                variant.of(name, &variant.fields, |field| each(field, types.next().expect("each field has a type")))
            }
        }
    }

    pub fn pattern(&self, variant: usize) -> TokenStream {
        let name = self.model.twin_name();
        if self.has_marker() { quote!(#name { .. }) } else { self.model.variants[variant].pattern(name) }
    }

    pub fn declaration(&self) -> TokenStream {
        let (private, mode, model) = (private(), mode_parameter(), self.model);
        let (name, visibility, generics) = (model.twin_name(), respanned(&model.input.vis), &self.generics);
        let bounds = &generics.where_clause;
        // Whether a macro's answer mentions the mode is not known here, so only a float proves that it is used.
        let is_float = |field: &Field| {
            field.kind != Kind::NoDerivative && mentions(&field.ty, &|word| word == "f64" || word == "f32")
        };
        let mut uses_mode = model.fields().any(is_float);
        let mut variants = model.variants.iter().zip(&self.types).map(|(variant, types)| {
            let types = types.iter().map(|ty| match std::mem::replace(&mut uses_mode, true) {
                true => ty.clone(),
                false => quote!(#private::InMode<#ty, #mode>),
            });
            let (name, fields) = (respanned(variant.name), variant.declaration(variant.fields.iter().zip(types)));
            quote!(#name #fields)
        });
        let body = match (model.is_enum(), model.variants.first().map(|variant| variant.shape)) {
            (true, _) => {
                let marker = self
                    .impossible_arm()
                    .map(|_| quote!(__Mode(::core::convert::Infallible, ::core::marker::PhantomData<#mode>)));
                quote!(enum #name #generics #bounds { #(#variants,)* #marker })
            }
            _ if self.has_marker() => {
                quote!(struct #name #generics #bounds { __mode: ::core::marker::PhantomData<#mode> })
            }
            (_, Some(Fields::Unnamed(_))) => quote!(struct #name #generics #(#variants)* #bounds;),
            _ => variants.next().map(|fields| quote!(struct #name #generics #bounds #fields)).unwrap_or_default(),
        };
        let (direct, marker) = (direct_name(&model.input.ident), drop_marker(&model.input.ident));
        quote! {
            #[doc(hidden)]
            #visibility #body
            #[doc(hidden)]
            #visibility use #name as #direct;
            // This keeps the import of the marker's macro from failing when there is none.
            #[allow(non_upper_case_globals)]
            const #marker: () = ();
        }
    }

    /// Whether every twin argument would meet the original's bounds, so that the twin can be found by projection.
    fn has_only_std_bounds(&self) -> bool {
        let generics = &self.model.input.generics;
        let in_clause =
            generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(
                |predicate| match predicate {
                    WherePredicate::Type(predicate) => Some(&predicate.bounds),
                    _ => None,
                },
            );
        let mut bounds = generics.type_params().map(|parameter| &parameter.bounds).chain(in_clause).flatten();
        bounds.all(|bound| match bound {
            TypeParamBound::Trait(bound) => {
                bound.path.segments.last().is_some_and(|last| STD_TRAITS.has(&last.ident))
                    && !mentions(bound, &|word| word == "f64" || word == "f32" || word.to_string().starts_with("Fn"))
            }
            _ => true,
        })
    }

    /// The type's macro. Arguments are `<>` in a type that has none, and absent where they are to be inferred.
    fn answers(&self) -> TokenStream {
        let (private, mode, input) = (private(), mode_parameter(), self.model.input);
        let (direct, name) = (direct_name(&input.ident), &input.ident);
        let projects = self.has_only_std_bounds() && !self.model.projects();
        let is_inferred = |parameter: &&GenericParam| !matches!(parameter, GenericParam::Lifetime(_));
        let inferred: TokenStream = input.generics.params.iter().filter(is_inferred).map(|_| quote!(_,)).collect();
        let twin = |arguments: &TokenStream| match projects {
            true => quote!(<$($path)*<#arguments> as #private::Derived>::Twin<$M>),
            false => quote!($($prefix)* #direct<#arguments $M>),
        };
        let head = quote!($M:ty, [$($prefix:tt)*] [$($path:tt)*]);
        let given = quote!($($argument)*);
        let mut arms = TokenStream::new();
        let bare = inferred.is_empty().then(|| (quote!(<>), quote!()));
        let (defaulted, defaults) = super::defaults::expand(self.model);
        let written = [(quote!(), inferred), (quote!($($argument:tt)*), given)];
        for (pattern, arguments) in bare.into_iter().chain(defaulted).chain(written) {
            let twin = twin(&arguments);
            arms.extend(quote! {
                (type #head [#pattern] $plain:tt $($rest:tt)*) => { #private::Same::<#twin> $($rest)* };
                (constructor #head [#pattern] $plain:tt) => { <#twin>::__new };
                (direct #head [#pattern] $plain:tt) => { $($prefix)* #direct<#arguments $M> };
            });
        }
        arms.extend(quote!((derived else $otherwise:tt { $($then:tt)* }) => { $($then)* };));
        arms.extend(quote!((projects else $otherwise:tt) => { #projects };));
        for variant in &self.model.variants {
            let (name, members) =
                (variant.name, variant.fields.iter().filter(|field| field.is_cut()).map(|field| &field.member));
            arms.extend(members.map(|member| {
                quote!((field $M:ty, [#name #member] $value:tt) => { #private::twin_argument!($M, (no_derivative owned) $value) };)
            }));
        }
        let answers = named_macro(name, self.model.key, &input.vis, &[], arms);
        let (generics, arguments, bounds) = input.generics.split_for_impl();
        let twin = self.ty();
        let projection = projects.then(|| {
            quote!(#[doc(hidden)] impl #generics #private::Derived for #name #arguments #bounds { type Twin<#mode: #private::Mode> = #twin; })
        });
        quote!(#answers #projection #defaults)
    }

    /// An alias cannot be called like a tuple struct, nor be the value of a struct without fields.
    pub fn constructor(&self) -> TokenStream {
        let (generics, ty, bounds) = (&self.generics, self.ty(), self.bounds());
        let Some(variant) = self.model.variants.first().filter(|_| !self.model.is_enum()) else { return quote!() };
        let built = self.build(0, |field, _| field.binding.to_token_stream());
        let (names, types) = (variant.fields.iter().map(|field| &field.binding), &self.types[0]);
        let constructor = match variant.shape {
            Fields::Named(_) if !self.has_marker() => return quote!(),
            Fields::Named(_) | Fields::Unit => quote!(#[allow(non_upper_case_globals)] pub const __new: Self = #built;),
            Fields::Unnamed(_) => {
                let is_public = |field: &Field| matches!(field.source.vis, syn::Visibility::Public(_));
                let visibility = if variant.fields.iter().all(is_public) { quote!(pub) } else { quote!(pub(crate)) };
                quote!(#[inline(always)] #visibility const fn __new(#(#names: #types),*) -> Self { #built })
            }
        };
        quote!(#[doc(hidden)] impl #generics #ty where #bounds { #constructor })
    }

    /// The bounds under which the original has a derivable trait. A bound with a binder may be false without an error.
    fn if_original_is(&self, bound: &TokenStream) -> TokenStream {
        let input = self.model.input;
        let (name, (_, arguments, _), bounds) = (&input.ident, input.generics.split_for_impl(), self.bounds());
        let stored = self.model.stored();
        match input.generics.type_params().next() {
            None => quote!(#bounds for<'__a> #name #arguments: #bound,),
            Some(_) => quote!(#bounds #(#stored: #bound,)*),
        }
    }

    /// A derive cannot see a written impl. An annotated one adds an inherent `__clone`, which wins over the trait's.
    fn clone_impl(&self) -> TokenStream {
        let (private, generics, ty) = (private(), &self.generics, self.ty());
        let bounds = self.if_original_is(&quote!(::core::clone::Clone));
        let arms = (0..self.types.len()).map(|variant| {
            let (pattern, built) = (
                self.pattern(variant),
                self.build(variant, |Field { binding, .. }, _| quote!(#private::Cloning(#binding).field())),
            );
            quote!(#pattern => #built,)
        });
        let impossible = self.impossible_arm();
        quote! {
            impl #generics #private::Fieldwise for #ty where #bounds {
                #[inline]
                fn __clone(&self) -> Self {
                    match self { #(#arms)* #impossible }
                }
            }
            #[automatically_derived]
            impl #generics ::core::clone::Clone for #ty where #bounds {
                #[inline]
                fn clone(&self) -> Self {
                    Self::__clone(self)
                }
            }
        }
    }

    /// Even a conditional `Copy` rules `Drop` out, so the marker of an annotated `impl Drop` is asked first.
    fn copy_impl(&self) -> TokenStream {
        let (input, generics, ty) = (self.model.input, &self.generics, self.ty());
        let bounds = self.if_original_is(&quote!(::core::marker::Copy));
        let is_recursive = |ty: &&TokenStream| mentions(ty, &|word| *word == input.ident);
        let types: Vec<_> = self.types.iter().flatten().collect();
        let copy = (!types.iter().any(is_recursive)).then(|| {
            quote!(#[automatically_derived] impl #generics ::core::marker::Copy for #ty where #bounds #(for<'__a> #types: ::core::marker::Copy,)* {})
        });
        let check = self.refusal_of_plain_drop();
        let mut rewriter = Rewriter::new(Key::of(&input.ident));
        let marker = drop_marker(&input.ident);
        let answer = rewriter.ask(&marker.clone().into());
        let answered = rewriter.anonymous(quote!((#answer! { dropped else { { #copy #check } } })));
        quote!(let () = #marker; #answered)
    }

    /// A `Drop` impl has the bounds of its type, so the probe finds it without knowing the arguments.
    fn refusal_of_plain_drop(&self) -> TokenStream {
        let (private, input) = (private(), self.model.input);
        let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
        let refusal = located(quote!(<#private::Probe<Self>>::refuse_drop()), generated(name.span()));
        quote! {
            trait __Undropped {
                fn __check();
            }
            impl #generics __Undropped for #name #arguments #bounds {
                fn __check() {
                    #refusal;
                }
            }
        }
    }

    fn cuts(&self) -> TokenStream {
        let (private, generics, ty, bounds) = (private(), &self.generics, self.ty(), self.bounds());
        let fields = self.model.fields().filter(|field| field.is_cut() && !self.model.is_enum());
        let keys = fields.map(|field| crate::twin::field_key(&field.member));
        quote!(#(impl #generics #private::Cuts<#keys> for #ty where #bounds {})*)
    }

    fn delegated(&self) -> TokenStream {
        let (private, mode, generics, ty, bounds) =
            (private(), mode_parameter(), &self.generics, self.ty(), self.bounds());
        quote! {
            (#private::delegated! { #mode, [#generics] #ty, [#bounds] });
        }
    }
}
