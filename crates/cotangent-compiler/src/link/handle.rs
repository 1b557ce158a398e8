//! Writes the handle of one function.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

use super::candidates::Candidate;
use super::chain::Answer;
use super::compile::{Compilation, foreign, reachable};
use super::entry::entry;
use super::explain::explanation_name;
use super::fused;
use super::shapes::Shape;
use super::writing::{Writes, unique_parameters};
use crate::emit::{Head, method_name, sweep_name};
use crate::ir::{self, Sweep};
use crate::lower::Compiled;
use crate::syntax::{generated, private};
use crate::unit::{Decline, Unit};

fn place(span: Span) -> String {
    format!("{}:{}", span.file(), span.start().line)
}

pub struct Handle<'a> {
    pub name: Ident,
    pub candidate: &'a Candidate<'a>,
    pub compilation: &'a Compilation,
    /// With the text of its adjoint.
    pub outcome: Result<(&'a Compiled, String), Decline>,
}

impl Handle<'_> {
    fn function_name(&self) -> String {
        self.candidate.signature.ident.unraw().to_string()
    }

    fn foreign(&self) -> Vec<&ir::Foreign> {
        self.outcome.iter().flat_map(|(compiled, _)| foreign(&self.compilation.lowered, compiled.index)).collect()
    }

    fn has_parallel_loop(&self) -> bool {
        let module = &self.compilation.lowered;
        self.outcome
            .iter()
            .flat_map(|(compiled, _)| reachable(module, &[compiled.index]))
            .any(|callee| module.is_parallel(callee))
    }

    /// What stands in the module of sweeps.
    pub fn definition(&self, seen_from_outside: Option<&ir::Signature>) -> String {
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
        let parameters: Vec<(Shape, Writes)> = parameters.collect::<Option<_>>()?;
        let (module, result) = (&self.compilation.simplified, Shape::passed(&compiled.result)?);
        entry(&self.name, self.candidate.key, module, compiled.index, &parameters, &result)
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
    pub fn in_users_scope(&self, unit: &Unit, answers: &[Answer]) -> TokenStream {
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
