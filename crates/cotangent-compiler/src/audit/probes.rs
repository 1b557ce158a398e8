//! Questions about names, which need no copy of the body.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::spelling::{raw, spell};
use super::{question, slot};
use crate::ir::Type;
use crate::syntax::private;
use crate::types::tree::{Body, MethodClaim, Passing, TypeId};
use crate::types::{Head, Ty, Types};
use crate::unit::{Assumption, FunctionId, Owner, ScopeId};

/// By their text, which drops repeats.
#[derive(Default)]
struct Probes(BTreeMap<String, Probe>);

struct Probe {
    items: TokenStream,
    /// Has a method `cotangent_agrees`.
    subject: TokenStream,
    answer: &'static str,
}

impl Probes {
    fn add(&mut self, probe: Probe) {
        self.0.insert(format!("{} {}", probe.items, probe.subject), probe);
    }

    fn same(&mut self, found: TokenStream, meant: TokenStream) {
        self.add(Probe { items: quote!(), subject: quote!(cotangent_audit::Pair(#found, #meant)), answer: "Yes" });
    }

    fn type_name(&mut self, (assumption, count): &(Assumption, usize)) {
        let arguments = vec![quote!(()); *count];
        if let Some([written, meant]) = paths(assumption) {
            let ty = |path| if *count == 0 { path } else { quote!(#path<#(#arguments),*>) };
            let [written, meant] = [ty(written), ty(meant)];
            self.same(quote!(cotangent_audit::slot::<#written>()), quote!(cotangent_audit::slot::<#meant>()));
        }
    }

    /// Calls the method where a decoy is the last that rustc would try before the one that was found. Any other
    /// answer than the decoy's comes from a method that rustc prefers.
    fn method(&mut self, types: &Types, body: &Body, claim: &MethodClaim) {
        let (name, spelled) = (raw(&claim.name), |ty: &TypeId| spell(types, &body.types[ty.0]));
        let arguments: Vec<TokenStream> =
            claim.arguments.iter().map(|ty| spelled(ty).unwrap_or_else(|| quote!(fn()))).collect();
        for (ty, passing) in &claim.searched {
            let Some(owner) = spelled(ty) else { continue };
            let value = match (passing, body.types[ty.0].head()) {
                (Passing::Value, Head::Slice) => continue,
                (_, Head::Slice) => quote!((*cotangent_audit::any::<&mut #owner>())),
                _ => quote!(cotangent_audit::any::<#owner>()),
            };
            let receiver = match passing {
                Passing::Value => quote!(self),
                Passing::Shared => quote!(&self),
                Passing::Mutable => quote!(&mut self),
            };
            let head = quote!(fn #name(#receiver #(, _: #arguments)*) -> cotangent_audit::No);
            let items = quote! {
                trait CotangentDecoy { #head; }
                impl CotangentDecoy for #owner { #head { cotangent_audit::No } }
            };
            let call = quote!(#value.#name(#(cotangent_audit::any::<#arguments>()),*));
            self.add(Probe {
                items,
                subject: quote!(cotangent_audit::Pair(#call, cotangent_audit::No)),
                answer: "Yes",
            });
        }
    }

    /// An impl outside the unit may give the type a method of the same name, which its path would then mean.
    fn trait_method(&mut self, types: &Types, id: FunctionId, owner: &Ty) {
        let is_inherent = |other: FunctionId| matches!(types.unit[other].owner, Owner::Impl(_));
        // The path does not compile if the method is generic, or if two traits have it.
        if let Owner::Trait(of) = types.unit[id].owner
            && types.unit[of].scope == ScopeId::ROOT
            && types.signature(id).is_ok_and(|signature| signature.context.parameters.len() == 1)
            && types.unit.members_named(&types.unit[id].name()).iter().all(|&other| other == id || is_inherent(other))
            && let Some(owner) = spell(types, owner)
        {
            let (of, name) = (raw(&types.unit[of].name), raw(&types.unit[id].name()));
            self.same(quote!(<#owner>::#name), quote!(<#owner as #of>::#name));
        }
    }

    /// With the trait in scope, a call is ambiguous if another has the method for the same receiver. The decoys rule
    /// out one that rustc would find sooner.
    fn rayon_trait(&mut self, types: &Types, (name, scope): &(String, ScopeId)) {
        let items = types.unit.enclosing(*scope).flat_map(|scope| &types.unit[scope].items);
        let imports = items.filter_map(|item| match item {
            syn::Item::Use(syn::ItemUse { leading_colon, tree: syn::UseTree::Path(path), attrs, .. })
                if path.ident == "rayon" && attrs.iter().all(|each| !each.path().is_ident("cfg")) =>
            {
                Some(quote!(use #leading_colon #path;))
            }
            _ => None,
        });
        let name = syn::Ident::new(name, proc_macro2::Span::call_site());
        let call =
            imports.fold(quote!(cotangent_audit::call_to_rayon!(#name)), |call, import| quote!({ #import #call }));
        self.add(Probe {
            items: quote!(),
            subject: quote!(cotangent_audit::Pair(#call, cotangent_audit::No)),
            answer: "No",
        });
    }

    fn finish(self) -> TokenStream {
        let answers: Vec<&str> = self.0.values().map(|probe| probe.answer).collect();
        let statements = self.0.values().zip((0..).map(slot)).map(|(Probe { items, subject, .. }, slot)| {
            quote!({ #items cotangent_audit::witness(#slot, (&#subject).cotangent_agrees()); })
        });
        question(&answers, quote!(move || { #(#statements)* }))
    }
}

/// A path that starts with `::` needs no check.
fn paths(Assumption { written, meant }: &Assumption) -> Option<[TokenStream; 2]> {
    Some([written.parse().ok().filter(|_| !written.starts_with("::"))?, meant.parse().ok()?])
}

/// Arguments that make one of std's generic functions or variants a value.
fn instance(path: &str) -> TokenStream {
    match path.rsplit("::").next().unwrap_or_default() {
        _ if path.contains("::primitive::") || path.contains("::Ordering::") => quote!(),
        _ if path.contains("::special::") => quote!(::<::core::primitive::f64>),
        "from_fn" => quote!(::<(), 0, fn(::core::primitive::usize)>),
        "Ok" | "Err" | "zip" => quote!(::<[(); 0], [(); 0]>),
        _ => quote!(::<()>),
    }
}

/// That the names of std's types are std's, and that no type of the unit has a `Drop` outside it.
pub(super) fn of_types(types: &Types, used: &[Ty]) -> TokenStream {
    let mut probes = Probes::default();
    types.assumed.borrow().iter().for_each(|name| probes.type_name(name));
    let users = used.iter().filter(|ty| matches!(ty.head(), Head::Adt(_)) && types.library_name(ty).is_none());
    for ty in users.filter_map(|ty| spell(types, ty)) {
        let subject = quote!(cotangent_audit::Destructor(cotangent_audit::slot::<#ty>()));
        probes.add(Probe { items: quote!(), subject, answer: "No" });
    }
    probes.finish()
}

pub(super) fn of_body(types: &Types, body: &Body) -> TokenStream {
    let (mut probes, claims) = (Probes::default(), &body.claims);
    claims.types.iter().for_each(|name| probes.type_name(name));
    claims.methods.iter().for_each(|claim| probes.method(types, body, claim));
    claims.trait_methods.iter().for_each(|(id, owner)| probes.trait_method(types, *id, &body.types[owner.0]));
    claims.rayon.iter().for_each(|claim| probes.rayon_trait(types, claim));
    for assumption in &claims.values {
        if let Some([written, meant]) = paths(assumption) {
            let instance = instance(&assumption.meant);
            probes.same(written, quote!(#meant #instance));
        }
    }
    for (path, ty) in &claims.externals {
        let (path, ty) = (path.parse::<TokenStream>().ok(), spell(types, &body.types[ty.0]));
        probes.same(quote!(cotangent_audit::slot_of(&#path)), quote!(cotangent_audit::slot::<#ty>()));
    }
    for &is_repeated in &claims.vecs {
        let count = is_repeated.then(|| quote!(; 1));
        probes.same(quote!(vec![0f64 #count]), quote!(cotangent_audit::Vec::<::core::primitive::f64>::new()));
    }
    // A closure takes up room only if the name in it is a variable, and not a constant that the pattern compared with.
    let variables = claims.refutable.iter().filter_map(|(name, ty)| {
        let (name, ty) = (raw(name), &body.types[ty.0]);
        let spelled = spell(types, ty)?;
        let zero = if ty.as_scalar()? == Type::Bool { quote!(false) } else { quote!(0 as #spelled) };
        Some(quote!((match #zero { #name => ::core::mem::size_of_val(&move || #name) != 0, _ => false })))
    });
    let (private, probes) = (private(), probes.finish());
    quote!(#private::audit::all(&[#probes #(, #variables)*]))
}
