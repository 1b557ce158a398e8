//! Gives each candidate of a unit its handle.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::candidates::{Candidate, candidates};
use super::chain::Answer;
use super::compile::{Compilation, reachable};
use super::entry::entry;
use super::explain::explanation_name;
use super::fused;
use super::shapes::Shape;
use super::writing::{Writes, unique_parameters};
use crate::emit::{Head, method_name, sweep_name};
use crate::ir::{self, Callee, Sweep};
use crate::lower::{self, Compiled, LoweredItem};
use crate::syntax::{generated, private, without_clippy};
use crate::twin::Member;
use crate::unit::{Decline, Unit};

pub fn expand(members: &[Member], unit: &Unit, answers: &[Answer]) -> TokenStream {
    let (private, candidates) = (private(), candidates(members));
    let lower::Lowered { module, items, audits, rules, interfaces } = lower::lower(unit, answers);
    let (rules, unusable) = super::rules::handles(members, &rules);
    let with_usable_rules = |compiled| {
        let decline = foreign(&module, compiled).into_iter().find_map(|callee| unusable.get(&callee.key));
        decline.map_or(Ok(compiled), |decline| Err(decline.clone()))
    };
    let outcomes: Vec<Result<&Compiled, Decline>> =
        candidates.iter().map(|each| outcome(each, &items).and_then(with_usable_rules)).collect();
    let roots: Vec<usize> = outcomes.iter().flatten().map(|compiled| compiled.index).collect();
    let plain_types = super::plain_types::impls(members, &outcomes.iter().flatten().copied().collect::<Vec<_>>());
    let compilation = Compilation::new(module, &roots, &interfaces);

    let free = candidates.iter().map(|each| each.owner.is_none().then(|| (each.key.0, each.signature.clone())));
    let seen_from_outside = lower::foreign_signatures(unit, &free.collect::<Vec<_>>());

    let (mut inside, mut outside) = (compilation.text(), TokenStream::new());
    for (position, (candidate, outcome)) in candidates.iter().zip(outcomes).enumerate() {
        let outcome = outcome.and_then(|compiled| match compilation.adjoint(compiled.index) {
            Ok(adjoint) => Ok((compiled, adjoint)),
            Err(reason) => Err(Decline::new(candidate.signature.ident.span(), reason)),
        });
        let handle =
            Handle { name: format_ident!("Function{position}"), candidate, compilation: &compilation, outcome };
        inside += &handle.definition(seen_from_outside[position].as_ref());
        outside.extend(handle.in_users_scope(unit, answers));
    }
    let constants =
        compilation.externals.iter().enumerate().map(|(position, (text, ty))| external(position, text, *ty));
    let (inside, without_clippy) = (tokens(&inside), without_clippy());
    quote! {
        #without_clippy
        const _: () = {
            #[doc(hidden)]
            #[allow(arithmetic_overflow, unconditional_panic)]
            pub mod __sweeps {
                use #private::sweeps::*;
                pub struct Outside;
                #inside
            }
            impl __sweeps::Outside { #(#constants)* }
            #audits
            #rules
            #plain_types
            #outside
        };
    }
}

/// Text that this crate wrote, which is well formed unless it has a bug.
fn tokens(text: &str) -> TokenStream {
    text.parse()
        .unwrap_or_else(|_| quote!(::core::compile_error!("cotangent wrote code that does not parse, which is a bug");))
}

fn outcome<'i>(candidate: &Candidate, items: &'i [LoweredItem]) -> Result<&'i Compiled, Decline> {
    let name = &candidate.signature.ident;
    let text = |ty: &syn::Type| ty.to_token_stream().to_string();
    let owner = candidate.owner.map(|owner| text(&owner.self_ty));
    let mut same =
        items.iter().filter(|item| item.signature.ident == *name && item.self_type.as_ref().map(text) == owner);
    match (same.next(), same.next()) {
        _ if candidate.owner.is_some_and(|owner| owner.trait_.is_some()) => {
            Err(Decline::new(name.span(), "it implements a trait"))
        }
        (Some(item), None) => item.outcome.as_ref().map_err(Decline::clone),
        _ => Err(Decline::new(name.span(), "it is not the only function of its name")),
    }
}

/// The rules, and the functions of other units, that a function reaches.
fn foreign<'m>(module: &'m ir::Module, compiled: &Compiled) -> Vec<&'m ir::Foreign> {
    let reached = reachable(module, &[compiled.index]).into_iter();
    reached
        .filter_map(|callee| if let Callee::Foreign(index) = callee { Some(&module.foreign[index]) } else { None })
        .collect()
}

/// Reads a constant from outside the unit. The audit makes sure that it has the type.
fn external(position: usize, text: &str, ty: ir::Type) -> TokenStream {
    let (private, name, value, ty) =
        (private(), format_ident!("constant_{position}"), tokens(text), format_ident!("{ty}"));
    quote! {
        #[inline(always)]
        fn #name() -> ::core::primitive::#ty { #private::bridge::constant_as(&#value) }
    }
}

fn place(span: Span) -> String {
    format!("{}:{}", span.file(), span.start().line)
}

struct Handle<'a> {
    name: Ident,
    candidate: &'a Candidate<'a>,
    compilation: &'a Compilation,
    /// With the text of its adjoint.
    outcome: Result<(&'a Compiled, String), Decline>,
}

impl Handle<'_> {
    fn function_name(&self) -> String {
        self.candidate.signature.ident.unraw().to_string()
    }

    fn foreign(&self) -> Vec<&ir::Foreign> {
        self.outcome.iter().flat_map(|(compiled, _)| foreign(&self.compilation.lowered, compiled)).collect()
    }

    fn has_parallel_loop(&self) -> bool {
        let module = &self.compilation.lowered;
        self.outcome
            .iter()
            .flat_map(|(compiled, _)| reachable(module, &[compiled.index]))
            .any(|callee| module.is_parallel(callee))
    }

    /// What stands in the module of sweeps.
    fn definition(&self, seen_from_outside: Option<&ir::Signature>) -> String {
        let (name, key, function) = (&self.name, self.candidate.key.0, self.function_name());
        let (readiness, reason, texts) = match &self.outcome {
            Ok((compiled, adjoint)) => {
                let module = &self.compilation.simplified;
                let (readiness, reason) = self.conditions();
                (readiness, reason, [module.print(&module.functions[compiled.index]), adjoint.clone()])
            }
            Err(Decline { reason, span }) => {
                ("false".to_owned(), format!("Some({:?})", format!("{reason} ({})", place(*span))), Default::default())
            }
        };
        let entry =
            self.entry().unwrap_or_else(|| format!("impl<A, M: Mode> Entry<A, M> for {name} {{ type Roots = (); }}"));
        let fused = fused::entry(name, self.fused());
        format!(
            "#[derive(Clone, Copy)]
            pub struct {name};
            impl Registered<{name}> for Sweeps<{key}> {{ const HANDLE: {name} = {name}; }}
            impl {name} {{
                pub const fn is_ready(self, asked: &mut Asked) -> bool {{ {readiness} }}
                pub const fn reason(self) -> Option<&'static str> {{ {reason} }}
                #[inline]
                pub const fn explain(self) -> Explanation {{ explanation({function:?}, self.reason(), {texts:?}) }}
                {}
            }}
            {entry}
            {fused}",
            seen_from_outside.map(|signature| self.sweeps_for_other_units(signature)).unwrap_or_default(),
        )
    }

    /// The bodies of `is_ready` and `reason`, for a function that has sweeps.
    fn conditions(&self) -> (String, String) {
        let (key, place) = (self.candidate.key.0, place(self.candidate.signature.ident.span()));
        let misread = format!("rustc finds a type or a name in it to be other than the compiler assumed ({place})");
        let mut readiness = format!("if let Some(answer) = asked.ask({key}) {{ return answer; }} Self::AUDIT");
        let mut reason = format!("if !Self::AUDIT {{ return Some({misread:?}); }}");
        if self.has_parallel_loop() {
            // The audit fails too, since it cannot name rayon's traits.
            let lacking = format!("it has a parallel loop, which needs cotangent's feature `rayon` ({place})");
            reason = format!("if !HAS_THREADS {{ return Some({lacking:?}); }} {reason}");
        }
        for ir::Foreign { name, key, .. } in self.foreign() {
            let blame = format!("it calls `{name}`, which is not compiled ({place})");
            readiness += &format!("&& callee::<{key}, _>().is_ready(asked)");
            reason += &format!("if !callee::<{key}, _>().is_ready(&mut Asked::nobody()) {{ return Some({blame:?}); }}");
        }
        (readiness, reason + "None")
    }

    fn fused(&self) -> Option<(usize, &String)> {
        let (compiled, _) = self.outcome.as_ref().ok().filter(|_| fused::takes_scalars(self.candidate.signature))?;
        let scalars = self.compilation.simplified.functions[compiled.index].body.parameters.len();
        Some((scalars, self.compilation.fused.get(&compiled.index)?))
    }

    fn entry(&self) -> Option<String> {
        let (compiled, _) = self.outcome.as_ref().ok()?;
        let unique = unique_parameters(self.candidate.signature);
        let parameters = compiled.parameters.iter().zip(unique).map(|(each, is_unique)| match is_unique {
            true => Shape::lent(each),
            false if each.is_constant => Some((Shape::passed(&each.layout)?, Writes::NotAndConstant)),
            false => Some((Shape::passed(&each.layout)?, Writes::Not)),
        });
        let (parameters, writes): (Vec<_>, Vec<_>) = parameters.collect::<Option<_>>()?;
        entry(
            (&self.name.to_string(), self.candidate.key.0),
            &self.compilation.simplified,
            compiled.index,
            &parameters,
            &Shape::passed(&compiled.result)?,
            &writes,
        )
    }

    /// The sweeps under the signature that a caller in another unit reads. It names them even if they are never ready.
    fn sweeps_for_other_units(&self, signature: &ir::Signature) -> String {
        let module = &self.compilation.simplified;
        let index = self.outcome.as_ref().ok().map(|(compiled, _)| compiled.index);
        let index = index.filter(|&index| module.functions[index].signature() == *signature);
        let method = |sweep: Sweep, signature: &ir::Signature| {
            let parameters = signature
                .parameters
                .iter()
                .enumerate()
                .map(|(at, &(ty, access))| (format!("argument{at}"), ty, access));
            let Head { generics, parameters, result } = Head::new(parameters, &signature.results, sweep);
            let declared: String = parameters.iter().map(|(name, ty)| format!("{name}: {ty},")).collect();
            let passed: String = parameters.iter().map(|(name, _)| format!("{name},")).collect();
            let body = match index {
                Some(index) => {
                    format!("self.check_callees(); {}(workspace, {passed})", sweep_name(module, index, sweep))
                }
                None => "unreachable!(\"these sweeps are never ready\")".to_owned(),
            };
            let name = method_name(sweep);
            format!(
                "#[inline(always)] pub fn {name}<{generics}>(self, workspace: &mut Workspace<M>, {declared}) -> {result} {{ {body} }}"
            )
        };
        method(Sweep::Forward, signature) + &method(Sweep::Reverse, &signature.reversed())
    }

    /// What must see the user's names: the audit, and the checks that callees are what their macros say.
    fn in_users_scope(&self, unit: &Unit, answers: &[Answer]) -> TokenStream {
        let (private, name, cfgs) = (private(), &self.name, &self.candidate.cfgs);
        let audit = self.outcome.as_ref().ok().map(|(compiled, _)| {
            let (audit, foreign) = (&compiled.audit, self.foreign());
            let callees = unit.outside_callees().into_iter().zip(answers).filter_map(|(path, answer)| {
                let key = answer
                    .as_ref()
                    .map(|&(key, _)| key)
                    .filter(|key| foreign.iter().any(|callee| callee.key == *key))?;
                Some(quote!(let _ = <#private::Key<#key> as #private::Registered<_>>::HANDLE.at::<#private::Plain>(&#path);))
            });
            quote! {
                impl __sweeps::#name {
                    const AUDIT: ::core::primitive::bool = #audit;
                    #[inline(always)]
                    fn check_callees(self) { #(#callees)* }
                }
            }
        });
        let explanation = self.candidate.concrete_type().map(|ty| {
            let method = explanation_name(&self.candidate.signature.ident);
            quote! {
                #(#cfgs)*
                impl #ty {
                    #[doc(hidden)]
                    #[inline]
                    pub fn #method() -> #private::sweeps::Explanation { __sweeps::#name.explain() }
                }
            }
        });
        let demand = self.candidate.demand.map(|option| self.demand(option));
        quote!(#audit #explanation #(#cfgs)* const _: () = { #demand };)
    }

    /// Turns the reason for a decline into an error.
    fn demand(&self, option: Span) -> TokenStream {
        let (name, function) = (&self.name, self.function_name());
        match &self.outcome {
            Err(Decline { reason, span }) => {
                let advice =
                    format!("`{function}` cannot be compiled, because {reason}; change that, or remove `compiled`");
                syn::Error::new(*span, advice).into_compile_error()
            }
            Ok(_) => quote_spanned! {generated(option)=>
                if let ::core::option::Option::Some(reason) = __sweeps::#name.reason() {
                    ::core::panic!("{}", reason)
                }
            },
        }
    }
}
