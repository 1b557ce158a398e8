//! The way into a fused function, and the calls that take it. See Note [Fusing] in the run-time crate.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, FnArg, Signature, Type};

use super::bridge;
use super::chain::float_result;
use super::direct::{Source, behind_reference, only_callee, typed_literals};
use crate::calls::Call;
use crate::emit::{Emitter, from_cell};
use crate::ir::{self, Int};
use crate::syntax::names::FLOATS;
use crate::syntax::{Key, private};
use crate::twin::{Rewriter, mode_parameter};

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
    let Some(list) = pairs(names.iter().map(|name| quote!($#name))) else { return quote!() };
    quote! {
        (fused else $otherwise:tt $step:ident $M:ty, [$($function:tt)*] (#($#names:expr,)*) $($rest:tt)*) => {{
            #check
            #bridge::$step(#handle, ::core::marker::PhantomData::<(::core::primitive::#float, $M)>, #list, $($rest)*)
        }};
    }
}

/// Any number of arguments, as one value with their scalars.
fn pairs(arguments: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    arguments.reduce(|earlier, last| quote!((#earlier, #last)))
}

/// The statement with which a twin on the tape leaves its work to the fused function.
pub fn join(key: Key, signature: &Signature, arguments: &[TokenStream]) -> Option<TokenStream> {
    let (bridge, mode) = (bridge(), mode_parameter());
    let float = float_result(signature).filter(|_| takes_scalars(signature))?;
    let list = pairs(
        arguments
            .iter()
            .map(|argument| operand(&quote!(&#argument), &mode))
            .map(|operand| quote!(#operand.offer_scalars())),
    )?;
    Some(quote! {
        let __types = ::core::marker::PhantomData::<(::core::primitive::#float, #mode)>;
        if let ::core::option::Option::Some(__result) = #bridge::fused_twin(#bridge::callee::<#key, _>(), __types, #list) {
            return __result;
        }
    })
}

/// The probe of what `reference` points to, in code of this mode.
fn operand(reference: &TokenStream, mode: &impl ToTokens) -> TokenStream {
    let bridge = bridge();
    quote!(#bridge::Operand(#reference, ::core::marker::PhantomData::<#mode>))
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

    pub fn operand(&self, reference: &TokenStream) -> TokenStream {
        operand(reference, &self.mode)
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
                quote!(#operand.offer_scalars())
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
