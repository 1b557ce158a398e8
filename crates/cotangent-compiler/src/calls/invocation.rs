//! What all call macros do: evaluate the arguments, give them twins, and run the function's twin on those.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprClosure, Pat, parse_quote};

use super::model::{Argument, Call, Function};
use crate::syntax::{Key, located, private, row, with_arguments, without_clippy};
use crate::twin::Rewriter;

/// The variables of one argument.
pub struct Input {
    /// The argument, as it is passed.
    pub passed: Ident,
    /// Its twin.
    pub held: Ident,
    /// In a nested call, its derivatives in the mode around the call.
    pub parts: Ident,
    /// What follows its `=>`.
    pub companion: Option<Ident>,
    pub is_active: bool,
    /// How the user wrote it.
    pub text: String,
    pub span: Span,
}

impl Input {
    pub fn primal(&self) -> TokenStream {
        let (private, passed) = (located(private(), self.span), &self.passed);
        quote_spanned!(self.span=> #private::Passing::primal(&#passed))
    }

    /// Reads or writes the companion.
    pub fn with_companion(&self) -> TokenStream {
        let (private, primal, text) = (private(), self.primal(), &self.text);
        quote!((#private::Companion { primal: #primal, name: #text }))
    }
}

/// A variable that the user's code cannot see.
pub fn hidden(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::call_site())
}

pub struct Invocation<'a> {
    pub call: &'a Call,
    pub inputs: Vec<Input>,
}

impl<'a> Invocation<'a> {
    pub fn new(call: &'a Call) -> Self {
        let input = |(index, argument): (usize, &Argument)| {
            let span = argument.value.span();
            let [passed, held, parts, companion] = ["input", "held", "parts", "companion"]
                .map(|stem| format_ident!("__{stem}{index}", span = Span::call_site().located_at(span)));
            Input {
                passed,
                held,
                parts,
                companion: argument.companion.as_ref().map(|_| companion),
                is_active: call.is_active(argument),
                text: argument.value.to_token_stream().to_string().replace("& mut ", "").replace("& ", ""),
                span: Span::call_site().located_at(span),
            }
        };
        Invocation { call, inputs: call.arguments.iter().enumerate().map(input).collect() }
    }

    /// The mode of the twin that the call stands in, if it is nested.
    pub fn outer(&self) -> Option<&'a TokenStream> {
        self.call.surroundings.mode()
    }

    /// `name`, a type of the run-time crate, over the mode around the call.
    pub fn over_outer(&self, name: TokenStream) -> TokenStream {
        let private = private();
        let outer = self.outer().cloned().unwrap_or_else(|| quote!(#private::Plain));
        quote!(#private::#name::<#outer>)
    }

    /// `values` as a tuple, coerced to the types that the function declares.
    fn coerced(&self, values: &[impl ToTokens]) -> TokenStream {
        let private = private();
        let parameters = match &self.call.function {
            Function::Path(path) => {
                let holes = self.inputs.iter().map(|_| quote!(_));
                quote!(#private::parameters::<(#(#holes,)*)>(&#path))
            }
            Function::Closure(closure) => {
                let types = closure.inputs.iter().map(|parameter| match parameter {
                    Pat::Type(typed) => typed.ty.to_token_stream(),
                    _ => quote!(_),
                });
                quote!(::core::marker::PhantomData::<(#(#types,)*)>)
            }
        };
        quote!(#private::coerced(#parameters, (#(#values,)*)))
    }

    /// Runs `body` with each input's `passed` and `companion` bound. A `match` keeps the arguments' temporaries alive.
    pub fn with_inputs(&self, body: TokenStream) -> TokenStream {
        let values: Vec<_> = self.call.arguments.iter().map(|argument| &argument.value).collect();
        let companions = self.call.arguments.iter().filter_map(|argument| argument.companion.as_ref());
        let companions = companions.map(|companion| match self.call.kind {
            kind if kind.has_destination() => quote!(&mut *#companion),
            _ => quote!(&#companion),
        });
        let companions: Vec<_> = companions.collect();
        match self.outer() {
            None => self.with_plain_inputs(&values, &companions, body),
            Some(outer) => self.with_twin_inputs(outer, &values, &companions, body),
        }
    }

    pub(super) fn with_plain_inputs(
        &self,
        values: &[impl ToTokens],
        companions: &[impl ToTokens],
        body: TokenStream,
    ) -> TokenStream {
        let (private, arguments) = (private(), self.coerced(values));
        let names: Vec<_> = self.inputs.iter().map(|input| &input.passed).collect();
        let companion_names = self.inputs.iter().filter_map(|input| input.companion.as_ref());
        let mut rewriter = Rewriter::new(Key::of(&hidden("inputs")));
        // Only a free function's macro knows of `#[no_derivative]` parameters.
        let answer = match self.call.function.free_path() {
            Some(path) => rewriter.ask(path).into_token_stream(),
            None => quote!(#private::unannotated),
        };
        let passed = rewriter.answered(quote!((#answer!(inputs #(#names),*))));
        let checked = self.inputs.iter().map(|Input { passed, is_active, span, .. }| match is_active {
            true => located(quote!(#private::Active(#passed).input()), *span),
            false => quote!(#private::Constant(#passed).input()),
        });
        // The closure as the user wrote it settles the types of captured literals, which no probe can.
        let as_written = match &self.call.function {
            Function::Closure(closure) if self.outer().is_none() => {
                let (closure, lints) = (with_arguments(closure, &names), without_clippy());
                quote!(#lints if false {
                    let _ = #closure;
                    ::core::unreachable!()
                })
            }
            _ => quote!(),
        };
        quote! {
            match (#arguments, #(#companions,)*) {
                ((#(#names,)*), #(#companion_names,)*) => {
                    #as_written
                    {
                        use #private::probes::*;
                        let (#(#names,)*) = { #passed };
                        #(let mut #names = #checked;)*
                        #body
                    }
                }
            }
        }
    }

    /// Gives each input its twin: the active ones from `lifter`, and the others as constants.
    pub fn hold(&self, mode: &TokenStream, lifter: &Ident) -> TokenStream {
        let private = private();
        let hold = |input: &Input| {
            let (Input { held, parts, .. }, primal) = (input, input.primal());
            let lifter = if input.is_active { quote!(#lifter) } else { quote!(#private::Constants::default()) };
            let (hold, parts) = match self.outer() {
                None => (quote!(#private::hold), quote!()),
                Some(_) => (quote!(#private::hold_over), quote!(&#parts)),
            };
            let hold = located(hold, input.span);
            quote!(let mut #held = #hold::<_, #mode>(#primal, &mut #lifter, #parts);)
        };
        self.inputs.iter().map(hold).collect()
    }

    /// The result of the function's twin.
    pub fn run(&self, mode: &TokenStream) -> TokenStream {
        let lent: Vec<_> =
            self.inputs.iter().map(|Input { passed, held, .. }| quote!(#passed.lend(&mut #held))).collect();
        let closure: ExprClosure = match &self.call.function {
            Function::Closure(closure) => closure.clone(),
            Function::Path(path) => {
                let span = Span::call_site().located_at(path.span());
                let names: Vec<_> =
                    (0..lent.len()).map(|index| format_ident!("__argument{index}", span = span)).collect();
                parse_quote!(|#(#names),*| #path(#(#names),*))
            }
        };
        let mut rewriter = Rewriter::for_closure(Key::of(&hidden("closure")), mode.clone(), &closure);
        rewriter.nest(&self.call.surroundings, &closure.body);
        let names = row("lent", lent.len());
        let (applied, cells) = (rewriter.applied(&closure, &names), rewriter.capture_cells());
        let block = rewriter.answered(applied);
        let (private, output, lints) = (private(), hidden("output"), without_clippy());
        quote!(#cells #(let #names = #lent;)* let __scope = #private::Scope::enter(); #lints let #output = { #block }; __scope.leave();)
    }

    /// Gives each `&mut` argument what the function wrote.
    pub fn write_back(&self) -> TokenStream {
        let write_back = |Input { passed, held, parts, .. }: &Input| match self.outer() {
            None => quote!(#passed.write_back(#held);),
            Some(_) => quote!(#passed.write_back_over(#held, &mut #parts);),
        };
        self.inputs.iter().map(write_back).collect()
    }

    /// A copy of each argument that can outlive the call.
    pub fn snapshots(&self) -> (TokenStream, Vec<Ident>) {
        let (private, context) = (private(), hidden("copying"));
        let names = row("snapshot", self.inputs.len());
        let primals = self.inputs.iter().map(Input::primal);
        (
            quote!(let mut #context = ::core::default::Default::default(); #(let #names = #private::snapshot(#primals, &mut #context);)*),
            names,
        )
    }
}
