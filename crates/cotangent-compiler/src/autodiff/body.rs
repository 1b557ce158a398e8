//! The body of a generated function, and of its twin. See Note [Shadows] in the run-time crate.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Block, ExprClosure, FnArg, Path, parse_quote};

use super::generics::Lifted;
use super::model::{Derivative, Parameter};
use super::request::Kind;
use crate::syntax::{Key, continues_path, generated, generic_arguments, located, mentions, private, substitute};
use crate::twin::{Rewriter, is_nameable, mode_parameter};

/// Where the primal's twin is.
#[derive(Clone, Copy)]
pub enum Callee<'a> {
    Function(Key),
    /// On the twin of `Self`, perhaps as part of this trait.
    Method(Option<&'a Path>),
    /// Nowhere, since the impl has no attribute. It is made from this body.
    Inline(&'a Block),
}

/// The generated function itself, or its twin.
pub struct Level {
    pub is_twin: bool,
    /// The mode of its own numbers.
    pub outer: TokenStream,
    /// The mode that the primal runs in.
    pub mode: TokenStream,
}

impl Level {
    pub fn new(derivative: &Derivative, is_twin: bool) -> Self {
        let (private, width) = (private(), syn::Index::from(derivative.request.width));
        let outer = if is_twin { mode_parameter().into_token_stream() } else { quote!(#private::Plain) };
        let mode = match derivative.is_forward() {
            true => quote!(#private::Fwd<#outer, #width>),
            false => quote!(#private::Rev<#outer>),
        };
        Level { is_twin, outer, mode }
    }

    pub fn plain_type(&self, name: &Ident) -> TokenStream {
        let (private, outer) = (private(), &self.outer);
        if self.is_twin { quote!(<#name as #private::Lower<#outer>>::Plain) } else { quote!(#name) }
    }

    /// It is valid in a type and in an expression.
    pub fn inner_type(&self, name: &Ident) -> TokenStream {
        let (private, plain, mode) = (private(), self.plain_type(name), &self.mode);
        quote!(#private::Same::<<#plain as #private::Twinned>::Twin<#mode>>)
    }
}

/// A variable that belongs to the parameter or the shadow `name`.
fn local(stem: &str, name: &Ident) -> Ident {
    format_ident!("__{stem}_{}", name.unraw(), span = generated(name.span()))
}

pub struct Body<'a> {
    pub derivative: &'a Derivative<'a>,
    pub lifted: &'a Lifted,
    pub callee: Callee<'a>,
    pub level: &'a Level,
}

fn steps() -> TokenStream {
    let private = private();
    quote!(#private::autodiff)
}

fn primal(name: &Ident) -> TokenStream {
    let (private, passed) = (private(), local("passed", name));
    quote!(#private::Passing::primal(&#passed))
}

impl Body<'_> {
    /// The parameters that have twins. The others reach the primal as they are.
    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.derivative.parameters.iter().filter(|parameter| !self.stays_plain(parameter))
    }

    fn stays_plain(&self, parameter: &Parameter) -> bool {
        match self.callee {
            Callee::Function(_) => parameter.has_no_derivative,
            Callee::Method(_) => false,
            // The closure captures it, so its type needs no derive.
            Callee::Inline(_) => {
                parameter.name == "self"
                    && parameter.kind == Kind::Const
                    && parameter.is_reference()
                    && !parameter.is_unique()
            }
        }
    }

    pub fn tokens(&self) -> TokenStream {
        let (private, outer) = (private(), &self.level.outer);
        let own = self.parameters().flat_map(|each| [&each.name].into_iter().chain(&each.shadows));
        let names: Vec<_> = own.chain(self.derivative.seed()).collect();
        let open = |name: &&Ident| {
            let [copy, parts, passed] = ["copy", "parts", "passed"].map(|stem| local(stem, name));
            let sharing = quote!(&mut #private::Memo::new());
            match self.level.is_twin {
                false => quote! {
                    let (mut #passed, mut #parts) = (#private::Argument(#name).passed(), #private::Parts::<#outer>::CONSTANT);
                },
                true => quote! {
                    let (mut #copy, mut #parts) = #private::shift::<#outer, _>(#name)
                        .floatless().owned_floatless().split_borrowed(#sharing).split(#sharing);
                    let mut #passed = #private::Argument(#copy.stand_in()).passed();
                },
            }
        };
        let check = |parameter: &Parameter| {
            let passed = local("passed", &parameter.name);
            let role = if parameter.kind == Kind::Const { quote!(Constant) } else { quote!(Active) };
            located(quote!(let mut #passed = #private::#role(#passed).input();), passed.span())
        };
        let write_back = |parameter: &Parameter| {
            let [passed, held, parts] = ["passed", "held", "parts"].map(|stem| local(stem, &parameter.name));
            quote!(#passed.write_back_over(#held, &mut #parts);)
        };
        let rejoin = |name: &&Ident| {
            let [copy, parts] = ["copy", "parts"].map(|stem| local(stem, name));
            self.level.is_twin.then(|| quote!(#copy.rejoin(&#parts);))
        };
        let (opens, rejoins) = (names.iter().map(open), names.iter().map(rejoin));
        let (checks, write_backs) = (self.parameters().map(check), self.parameters().map(write_back));
        let shadows = self.parameters().flat_map(|each| self.lanes(each).map(move |lane| self.read_shadow(each, lane)));
        let (run, derivatives) = if self.derivative.is_forward() { self.forward() } else { self.reverse() };
        let result = self.derivative.gathered(self.value(), &derivatives);
        let steps = steps();
        quote! {
            use #private::probes::*;
            use #steps::Unchanged as _;
            #(#opens)*
            #(#checks)*
            #(#shadows)*
            #run
            let __result = #result;
            #(#write_backs)*
            #(#rejoins)*
            __result
        }
    }

    fn lanes(&self, parameter: &Parameter) -> std::ops::Range<usize> {
        0..if parameter.shadows.is_empty() { 0 } else { self.derivative.request.width }
    }

    /// Checks one lane's shadow, and binds its numbers.
    fn read_shadow(&self, parameter: &Parameter, lane: usize) -> TokenStream {
        let (steps, numbers, name) = (steps(), numbers(parameter, lane), parameter.name.unraw().to_string());
        let shadow = shadow(parameter, lane);
        let (value, own, parts) = (primal(&parameter.name), primal(shadow), local("parts", shadow));
        let width = self.derivative.request.width;
        match parameter.kind {
            Kind::Dualv => quote!(let #numbers = #steps::Shadow::block(#name, #value, #own, &#parts, #lane, #width);),
            _ => quote!(let mut #numbers = #steps::Shadow::new(#name, #value, #own, &#parts);),
        }
    }

    fn hold(&self, parameter: &Parameter) -> TokenStream {
        let (private, steps, mode, value) = (private(), steps(), &self.level.mode, primal(&parameter.name));
        let [held, parts] = ["held", "parts"].map(|stem| local(stem, &parameter.name));
        let lanes = self.lanes(parameter).map(|lane| numbers(parameter, lane));
        let lifter = match parameter.kind {
            Kind::Const => quote!(&mut #private::Constants::default()),
            Kind::Dual | Kind::Dualv => quote!(&mut #steps::Lanes::new([#(&#lanes),*])),
            Kind::Active | Kind::Duplicated => quote!(#steps::apart(&mut __inputs)),
        };
        quote!(let mut #held = #private::hold_over::<_, #mode>(#value, #lifter, &#parts);)
    }

    /// Binds `__output`, the result of the primal's twin.
    fn run(&self) -> TokenStream {
        let (private, mode, Derivative { primal, parameters, .. }) = (private(), &self.level.mode, self.derivative);
        let lend = |parameter: &Parameter| {
            let [passed, held] = ["passed", "held"].map(|stem| local(stem, &parameter.name));
            if self.stays_plain(parameter) {
                parameter.name.to_token_stream()
            } else {
                quote!(#passed.lend(&mut #held))
            }
        };
        let lent: Vec<_> = parameters.iter().map(lend).collect();
        let (name, generics) = (&primal.ident, generic_arguments(&primal.generics));
        let generics = self.lifted.within(quote!(::<#(#generics),*>), self.level);
        let this = self.level.inner_type(&format_ident!("Self"));
        let function = match self.callee {
            Callee::Function(key) => {
                let called = is_nameable(primal).then(|| quote!(&#name));
                quote!(<#private::Key<#key> as #private::Registered<_>>::HANDLE.at::<#mode>(#called).call)
            }
            Callee::Method(Some(path)) if primal.receiver().is_some() => quote!(#path::#name),
            Callee::Method(_) => quote!(<#this>::#name),
            Callee::Inline(block) => return scoped(&self.inline(block, &lent)),
        };
        scoped(&self.derivative.calling(quote!(#function #generics(#(#lent),*))))
    }

    /// A method's body as a closure, because a nested function could not name `Self`.
    fn inline(&self, block: &Block, lent: &[TokenStream]) -> TokenStream {
        let Derivative { primal, parameters, .. } = self.derivative;
        let captured = usize::from(self.stays_plain(&parameters[0]));
        let (parameters, lent) = (&parameters[captured..], &lent[captured..]);
        let inputs = primal.inputs.iter().skip(captured).zip(parameters).map(|(input, Parameter { ty, .. })| {
            let ty = (!mentions(input, &|word| word == "impl")).then(|| quote!(: #ty));
            match input {
                FnArg::Receiver(syn::Receiver { mutability, self_token, .. }) => quote!(#mutability #self_token #ty),
                FnArg::Typed(syn::PatType { pat, .. }) => quote!(#pat #ty),
            }
        });
        let output = Some(&primal.output).filter(|output| !mentions(output, &|word| word == "impl"));
        let closure = substitute(quote!(|#(#inputs),*| #output #block), &|word, after| {
            (word == "self" && !continues_path(after) && captured == 0)
                .then(|| Ident::new("__this", Span::call_site()).into_token_stream())
        });
        let closure: ExprClosure = syn::parse2(closure).unwrap_or_else(|error| {
            let error = error.into_compile_error();
            parse_quote!(|| { #error })
        });
        let mut rewriter = Rewriter::for_closure(Key::of(&primal.ident), self.level.mode.clone(), &closure);
        rewriter.declare_generics(&primal.generics);
        let names: Vec<_> = parameters.iter().map(|each| local("lent", &each.name)).collect();
        let (applied, cells) = (rewriter.applied(&closure, &names), rewriter.capture_cells());
        let block = self.lifted.within(rewriter.answered(applied), self.level);
        quote!({ #cells #(let #names = #lent;)* { #block } })
    }

    /// The primal's result, as the caller gets it.
    fn value(&self) -> TokenStream {
        let (private, mode) = (private(), &self.level.mode);
        match self.level.is_twin {
            false => quote!(#private::Lowering(__output).in_mode::<#mode>().returned()),
            true => quote!(#private::shift::<#mode, _>(__output).owned_floatless().converted(#private::Layer::outer).0),
        }
    }

    /// Binds `name` to what the caller gets for a `Returned`.
    fn bind(&self, name: &Ident, returned: TokenStream) -> TokenStream {
        let form = if self.level.is_twin { quote!(twin) } else { quote!(plain) };
        quote!(let #name = #returned.#form();)
    }

    /// The statements that write the shadows, and the names of the derivatives to return.
    fn forward(&self) -> (TokenStream, Vec<Ident>) {
        let (steps, width) = (steps(), self.derivative.request.width);
        let mut statements: TokenStream = self.parameters().map(|each| self.hold(each)).chain([self.run()]).collect();
        for (parameter, lane) in self.parameters().flat_map(|each| self.lanes(each).map(move |lane| (each, lane))) {
            let [passed, parts] = ["passed", "parts"].map(|stem| local(stem, shadow(parameter, lane)));
            let (held, numbers) = (local("held", &parameter.name), numbers(parameter, lane));
            let initial = primal(&parameter.name);
            statements.extend(quote!(#passed.take_tangents(&mut #parts, #numbers, (#initial, &#held), #lane);));
        }
        let is_active = self.derivative.output.iter().any(|output| output.kind != Kind::Const);
        let names: Vec<_> = (0..width).filter(|_| is_active).map(|lane| format_ident!("__tangent{lane}")).collect();
        for (lane, name) in names.iter().enumerate() {
            statements
                .extend(self.bind(name, located(quote!(#steps::tangent(&__output, #lane)), self.derivative.span())));
        }
        (statements, names)
    }

    /// One recording, and a sweep for each lane.
    fn reverse(&self) -> (TokenStream, Vec<Ident>) {
        let (private, steps, Level { outer, mode, .. }) = (private(), steps(), self.level);
        let (holds, run) = (self.parameters().map(|each| self.hold(each)), self.run());
        let seed = self.derivative.seed().map(|seed| {
            let (value, parts) = (primal(seed), local("parts", seed));
            located(quote!(#steps::seed(&__output, #value, &#parts, &mut __adjoints);), self.derivative.span())
        });
        let (mut sweeps, mut stores, mut names) = (TokenStream::new(), TokenStream::new(), Vec::new());
        for lane in 0..self.derivative.request.width {
            let (mut seeds, mut reads) = (TokenStream::new(), TokenStream::new());
            for parameter in self.parameters() {
                if parameter.kind == Kind::Active {
                    let [name, passed] = ["gradient", "passed"].map(|stem| local(stem, &parameter.name));
                    reads.extend(self.bind(&name, quote!(#steps::gradient::<_, #mode>(&#passed, &mut __cotangents))));
                    names.push(name);
                } else if let Some(shadow) = parameter.shadows.get(lane) {
                    let (numbers, held, own) =
                        (numbers(parameter, lane), local("held", &parameter.name), primal(shadow));
                    let [passed, parts] = ["passed", "parts"].map(|stem| local(stem, shadow));
                    seeds.extend(parameter.is_unique().then(|| quote!(#numbers.seed(&#held, #own, &mut __adjoints);)));
                    reads.extend(quote!(#numbers.accumulate(&mut __cotangents);));
                    stores.extend(quote!(#numbers.store(&mut #passed, &mut #parts);));
                }
            }
            sweeps.extend(quote! {
                let mut __adjoints = __tape.adjoints();
                #seed
                #seeds
                let mut __cotangents = __adjoints.sweep();
                #reads
                ::core::mem::drop(__adjoints);
            });
        }
        let statements = quote! {
            let mut __inputs = #private::Inputs::<#outer>::start();
            #(#holds)*
            let __recording = __inputs.record();
            #run
            let __tape = __recording.finish();
            #sweeps
            #stores
        };
        (statements, names)
    }
}

fn scoped(call: &TokenStream) -> TokenStream {
    let private = private();
    quote!(let __scope = #private::Scope::enter(); let __output = #call; __scope.leave();)
}

/// The shadow that holds a lane.
fn shadow(parameter: &Parameter, lane: usize) -> &Ident {
    parameter.shadows.get(lane).unwrap_or(&parameter.shadows[0])
}

fn numbers(parameter: &Parameter, lane: usize) -> Ident {
    local(&format!("lane{lane}"), &parameter.name)
}
