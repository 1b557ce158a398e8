//! The two ends of the chain of macros that brings a unit the signatures of its outside callees.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{
    FnArg, Item, ItemFn, ItemImpl, ItemTrait, LitBool, LitInt, Path, ReturnType, Signature, Type, braced, bracketed,
    parenthesized, parse_quote,
};

use super::assemble::assemble;
use super::candidates::candidates;
use super::{bridge, fused, rules, writing};
use crate::syntax::names::FLOATS;
use crate::syntax::{Key, Options, mentions, private};
use crate::twin::{Member, Rewriter, is_nameable};
use crate::unit::Unit;

/// Each link takes two of the 128 levels to which rustc expands macros. Further callees count as unknown.
const MOST_CALLEES: usize = 40;

/// A callee's key and signature, if it has the attribute.
pub type Answer = Option<(u64, Signature)>;

/// What a callee's macro says of it.
enum Reply {
    /// It is the function of this name in `cotangent::special`.
    Special(String),
    Other(Box<Answer>),
}

/// What the compiled tier adds to a unit.
pub fn start(members: &[Member]) -> TokenStream {
    if candidates(members).is_empty() {
        return TokenStream::new();
    }
    let (private, unit) = (private(), Unit::new(&items_of(members)));
    let callees = unit.outside_callees();
    if callees.is_empty() {
        return assemble(members, &unit, &[]);
    }
    let mut rewriter = Rewriter::new(members[0].key);
    let askers: Vec<Ident> = callees.iter().take(MOST_CALLEES).map(|callee: &Path| rewriter.ask(callee)).collect();
    let members = members.iter().map(|Member { item, key, options, left_plain, .. }| {
        let fast_math = options.is_some_and(|options| options.fast_math);
        let options = match options.map(|options| options.compiled) {
            None => format_ident!("no_derivative"),
            Some(None) => format_ident!("any"),
            Some(Some(span)) => Ident::new("compiled", span),
        };
        quote!(#key #options #fast_math [#(#left_plain)*] { #item })
    });
    rewriter.anonymous(quote!(#private::ask_signatures! { [#(#askers)*] [] { #(#members)* } }))
}

/// The end of the chain: `[answers] { members }`.
pub fn link(input: TokenStream) -> TokenStream {
    let parser = |input: ParseStream| {
        let (answers, members);
        bracketed!(answers in input);
        braced!(members in input);
        Ok((each(&answers, reply)?, each(&members, member)?))
    };
    match parser.parse2(input) {
        Ok((replies, members)) => {
            let items = items_of(&members);
            let (unit, mut special, mut answers) = (Unit::new(&items), Vec::new(), Vec::new());
            for (callee, reply) in unit.outside_callees().into_iter().zip(replies) {
                match reply {
                    Reply::Special(name) => special.push((callee, name)),
                    Reply::Other(answer) => answers.push(*answer),
                }
            }
            let unit = if special.is_empty() { unit } else { Unit::calling(&items, &special) };
            answers.resize(unit.outside_callees().len(), None);
            assemble(&members, &unit, &answers)
        }
        Err(error) => error.into_compile_error(),
    }
}

fn items_of(members: &[Member]) -> Vec<Item> {
    let item = |member: &Member| {
        let mut item = rules::without_ruled_bodies(member);
        if let Item::Fn(ItemFn { attrs, .. })
        | Item::Impl(ItemImpl { attrs, .. })
        | Item::Trait(ItemTrait { attrs, .. }) = &mut item
            && member.options.is_some_and(|options| options.fast_math)
        {
            attrs.push(parse_quote!(#[differentiable(fast_math)]));
        }
        item
    };
    members.iter().map(item).collect()
}

fn each<T>(input: ParseStream, parse: fn(ParseStream) -> syn::Result<T>) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| parse(input))).collect()
}

fn reply(input: ParseStream) -> syn::Result<Reply> {
    let content;
    parenthesized!(content in input);
    if let Some(name) = content.parse::<Option<Ident>>()? {
        return Ok(Reply::Special(name.to_string()));
    }
    let answer = |key: LitInt| syn::Result::Ok((key.base10_parse()?, content.parse()?));
    Ok(Reply::Other(Box::new(content.parse::<Option<LitInt>>()?.map(answer).transpose()?)))
}

fn member(input: ParseStream) -> syn::Result<Member> {
    let (key, options) = (Key(input.parse::<LitInt>()?.base10_parse()?), input.parse::<Ident>()?);
    let compiled: Option<Span> = (options == "compiled").then(|| options.span());
    let fast_math = input.parse::<LitBool>()?.value;
    let (left_plain, item);
    bracketed!(left_plain in input);
    braced!(item in input);
    Ok(Member {
        item: Item::parse(&item)?,
        key,
        options: (options != "no_derivative").then_some(Options { compiled, fast_math, checkpoint: None }),
        is_marked: false,
        left_plain: each(&left_plain, Ident::parse)?,
    })
}

/// The answers of a free function's macro that concern the compiled tier.
pub fn function_arms(signature: &Signature, key: Key) -> TokenStream {
    let (private, bridge) = (private(), bridge());
    let handle = quote!(#bridge::callee::<#key, _>());
    let asked_for_handle = quote!((handle else $otherwise:tt) => { #handle };);
    if mentions(signature, &|word| word == "$crate") {
        return asked_for_handle;
    }
    let mut bare = signature.clone();
    for input in &mut bare.inputs {
        if let FnArg::Typed(parameter) = input {
            *parameter.pat = parse_quote!(_);
        }
    }
    let direct = float_result(signature).filter(|_| is_nameable(signature)).map(|float| {
        let check = quote!(let _ = <#private::Key<#key> as #private::Registered<_>>::HANDLE.at::<#private::Plain>(&$($function)*););
        if writing::unique_parameters(signature).contains(&true) {
            return writing::arm(signature, float, &handle, &check);
        }
        let arguments =
            (0..signature.inputs.len()).map(|position| format_ident!("argument{position}")).collect::<Vec<_>>();
        let fused = fused::takes_scalars(signature).then(|| fused::arm(signature, float, &handle, &check));
        quote! {
            #fused
            (direct else $otherwise:tt $step:ident [$($function:tt)*] (#($#arguments:expr,)*) $($rest:tt)*) => {{
                #check
                #bridge::$step(#handle, ::core::marker::PhantomData::<::core::primitive::#float>, (#($#arguments,)*), $($rest)*)
            }};
        }
    });
    quote! {
        #asked_for_handle
        #direct
        (signature else $otherwise:tt $later:tt [$($answer:tt)*] $unit:tt) => {
            #private::ask_signatures! { $later [$($answer)* (#key #bare)] $unit }
        };
    }
}

pub(super) fn float_result(signature: &Signature) -> Option<&Ident> {
    let ReturnType::Type(_, ty) = &signature.output else { return None };
    let Type::Path(path) = &**ty else { return None };
    path.path.get_ident().filter(|name| FLOATS.has(name))
}
