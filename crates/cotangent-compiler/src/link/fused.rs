//! The way into a fused function, and the calls that take it. See Note [Fusing] in the run-time crate.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Expr, FnArg, Signature, Type};

use super::bridge;
use super::direct::{Source, behind_reference, only_callee, typed_literals};
use crate::calls::Call;
use crate::emit::{Emitter, from_cell};
use crate::ir::{self, Int};
use crate::syntax::names::FLOATS;
use crate::syntax::{Key, private};
use crate::twin::Rewriter;

/// The run-time crate unrolls its loops over the scalars this far.
const MOST_SCALARS: usize = 24;

/// The most instructions that are copied into each caller, before they are differentiated.
const LARGEST: usize = 300;

pub fn is_worth_fusing(function: &ir::Function) -> bool {
    let gives_float = matches!(function.body.yields[..], [result] if function.values.ty(result).is_float());
    gives_float && (1..=MOST_SCALARS).contains(&function.body.parameters.len()) && function.body.size() <= LARGEST
}

/// The methods of `Fused`, for a function and its fused sweeps.
pub fn methods(emitter: &mut Emitter, function: &ir::Function, fused: &ir::Function) -> String {
    let types = function.values.types(&function.body.parameters);
    let (count, mut arguments, mut names, mut cotangents) = (types.len(), String::new(), String::new(), String::new());
    for (at, &ty) in types.iter().enumerate() {
        if ty.is_float() {
            arguments += &format!("convert(floats[{at}]),");
            names += &format!("d{at},");
            cotangents += &format!("convert(d{at}),");
        } else {
            arguments += &format!("{},", from_cell(&format!("words[{at}]"), ty));
            cotangents += "constant(0.0),";
        }
    }
    let names = if names.is_empty() { "result".to_owned() } else { format!("(result, {names})") };
    let head = format!("<M: Mode>(floats: [Num<f64, M>; {count}], words: [u64; {count}])");
    format!(
        "#[inline(always)] fn value{head} -> Num<f64, M> {{
            {}
            convert(primal::<M>({arguments}))
        }}
        #[inline(always)] fn gradient{head} -> (Num<f64, M>, [Num<f64, M>; {count}]) {{
            {}
            let {names} = sweeps::<M>({arguments} constant(1.0));
            (convert(result), [{cotangents}])
        }}",
        emitter.formula("primal", function),
        emitter.formula("sweeps", fused),
    )
}

/// The impl of `Fused` for `handle`, given its number of scalars and its [`methods`] if it has them.
pub fn entry(handle: &Ident, fused: Option<(usize, &String)>) -> String {
    let Some((count, methods)) = fused else { return format!("impl Fused<0> for {handle} {{}}") };
    format!(
        "impl Fused<{count}> for {handle} {{
            const IS_FUSED: bool = {handle}.is_ready(&mut Asked::nobody());
            {methods}
        }}"
    )
}

/// Whether the parameters are written as scalars, or as arrays and tuples of them. No coercion changes their tangents.
pub fn takes_scalars(signature: &Signature) -> bool {
    fn is_fixed(ty: &Type) -> bool {
        let is_word = |name: &Ident| name == "bool" || Int::ALL.iter().any(|int| name == int.name());
        match ty {
            Type::Path(path) => path.path.get_ident().is_some_and(|name| FLOATS.has(name) || is_word(name)),
            Type::Array(syn::TypeArray { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => is_fixed(elem),
            Type::Reference(reference) => reference.mutability.is_none() && is_fixed(&reference.elem),
            Type::Tuple(tuple) => tuple.elems.iter().all(is_fixed),
            _ => false,
        }
    }
    signature
        .inputs
        .iter()
        .all(|input| matches!(input, FnArg::Typed(typed) if typed.attrs.is_empty() && is_fixed(&typed.ty)))
}

/// The answer of the function's macro. `check` is given `$function`.
pub fn arm(signature: &Signature, float: &Ident, handle: &TokenStream, check: &TokenStream) -> TokenStream {
    let bridge = bridge();
    let names: Vec<_> = (0..signature.inputs.len()).map(|position| format_ident!("argument{position}")).collect();
    let list = names.iter().map(|name| quote!($#name)).reduce(|earlier, last| quote!((#earlier, #last)));
    let Some(list) = list else { return quote!() };
    quote! {
        (fused else $otherwise:tt $step:ident $M:ty, [$($function:tt)*] (#($#names:expr,)*) $($rest:tt)*) => {{
            #check
            #bridge::$step(#handle, ::core::marker::PhantomData::<(::core::primitive::#float, $M)>, #list, $($rest)*)
        }};
    }
}

/// A call whose function may turn out to be fused.
pub struct Fusible<'c> {
    path: &'c syn::Path,
    sources: Vec<Source<'c>>,
    mode: TokenStream,
}

impl<'c> Fusible<'c> {
    /// A twin would have rewritten any capture but a variable, and a variable may hide the function.
    pub fn new(call: &'c Call) -> Option<Self> {
        let (path, sources) = only_callee(&call.function, call.arguments.len())?;
        let Some(mode) = call.surroundings.mode().cloned() else {
            let private = private();
            return Some(Fusible { path, sources, mode: quote!(#private::Plain) });
        };
        let is_rewritten = |source: &Source| matches!(source, Source::Captured(place) if !matches!(behind_reference(place), Expr::Path(_)));
        let is_hidden = path.get_ident().is_some_and(|name| call.surroundings.has_variable(name));
        (!sources.iter().any(is_rewritten) && !is_hidden).then_some(Fusible { path, sources, mode })
    }

    /// The positions of the call's arguments, in the order in which the function takes them.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.sources.iter().filter_map(|source| if let Source::Input(at) = source { Some(*at) } else { None })
    }

    /// The probe of what `reference` points to.
    pub fn operand(&self, reference: &TokenStream) -> TokenStream {
        let (bridge, mode) = (bridge(), &self.mode);
        quote!(#bridge::Operand(#reference, ::core::marker::PhantomData::<#mode>))
    }

    /// An expression for what `step`, of the bridge, gives: `Some(result)`, or `None` if nothing has run. `input` gives
    /// the scalars of the call's argument at a position.
    pub fn call(&self, step: TokenStream, input: impl Fn(usize) -> TokenStream, last: TokenStream) -> TokenStream {
        let (bridge, Fusible { path, sources, mode }) = (bridge(), self);
        let (typing, constants) = typed_literals(path, sources);
        let arguments = sources.iter().zip(constants).map(|(source, constant)| match *source {
            Source::Input(at) => input(at),
            _ => {
                let operand = self.operand(&constant);
                quote!(#operand.as_scalars())
            }
        });
        let mut rewriter = Rewriter::new(Key::of(&format_ident!("fused")));
        let answer = rewriter.ask(path);
        let question = quote! {
            #typing
            (#answer! { fused else { ::core::option::Option::None } #step #mode, [#path] (#(#arguments,)*) #last })
        };
        let block = rewriter.close_scope(Default::default(), quote!(use #bridge::probes::*;), question);
        quote!({ #block })
    }
}
