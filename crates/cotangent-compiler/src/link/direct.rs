//! A gradient with no tape: of a compiled function, or of a closure that only calls one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Expr, ExprClosure, Pat, Path, Stmt};

use super::bridge;
use crate::calls::{Function, Input};
use crate::syntax::names::{FLOATS, is_capitalised};
use crate::syntax::{Key, mentions};
use crate::twin::Rewriter;

/// An argument of the compiled function.
pub(super) enum Source<'c> {
    /// The call macro's argument at this position.
    Input(usize),
    Captured(&'c Expr),
    Literal(&'c Expr),
}

/// An expression for `Some(result)`, or for `None` if nothing has run. `read` gives the statement that takes an input's
/// gradient from `__stream`, and `result` may use what those bind, and `__value`. A function with `&mut` parameters
/// runs only if it `may_write`.
pub fn direct_gradient(
    function: &Function,
    inputs: &[Input],
    read: impl Fn(usize) -> TokenStream,
    result: TokenStream,
    may_write: bool,
) -> Option<TokenStream> {
    let last = |order: &[usize]| {
        let reads = order.iter().map(|&at| read(at));
        quote!(|__value, mut __stream| { #(#reads)* __stream.finish(); #result })
    };
    direct(function, inputs, quote!(gradient), last, may_write.then_some((&read, &result)))
}

/// The same for a second-order pass, which reads and writes `__pass`. `result` may use that, and `__value`.
pub fn direct_products(function: &Function, inputs: &[Input], result: &TokenStream) -> Option<TokenStream> {
    let last = |order: &[usize]| {
        let among_active = order.iter().map(|&at| inputs[..at].iter().filter(|input| input.is_active).count());
        quote!(__pass, &[#(#among_active),*], |__value, __pass| { #result })
    };
    direct(function, inputs, quote!(products), last, None)
}

/// The `read` and the `result` of a gradient, for a function with `&mut` parameters.
type Writing<'a> = (&'a dyn Fn(usize) -> TokenStream, &'a TokenStream);

/// Calls `step`, of the bridge. Its last arguments are made from the active inputs, in the compiled function's order.
fn direct(
    function: &Function,
    inputs: &[Input],
    step: TokenStream,
    last: impl FnOnce(&[usize]) -> TokenStream,
    writing: Option<Writing>,
) -> Option<TokenStream> {
    let (bridge, (path, sources)) = (bridge(), only_callee(function, inputs.len())?);
    let (typing, constants) = typed_literals(path, &sources);
    let (mut offers, mut order) = (Vec::new(), Vec::new());
    for (source, constant) in sources.iter().zip(constants) {
        offers.push(match *source {
            Source::Input(at) if inputs[at].is_active => {
                let primal = inputs[at].primal();
                order.push(at);
                quote!(#bridge::Offer(#primal).offer_input())
            }
            Source::Input(at) => {
                let primal = inputs[at].primal();
                quote!(#bridge::Offer(#primal).offer_constant())
            }
            _ => quote!(#bridge::Offer(#constant).offer_constant()),
        });
    }
    let mut rewriter = Rewriter::new(Key::of(&format_ident!("direct")));
    let (answer, last) = (rewriter.ask(path), last(&order));
    let none = quote!(::core::option::Option::None);
    let otherwise = writing.map_or(none.clone(), |(read, result)| {
        let steps = sources.iter().zip(&offers).map(|(source, offer)| match *source {
            Source::Input(at) => super::writing::steps(offer, Some((&inputs[at], read(at)))),
            _ => super::writing::steps(offer, None),
        });
        quote!((#answer! { writing else { #none } [#path] #(#steps)* __value __stream { #result } }))
    });
    let question = quote! {
        #typing
        (#answer! { direct else { #otherwise } #step [#path] (#(#offers,)*) #last })
    };
    let block = rewriter.close_scope(Default::default(), quote!(use #bridge::probes::*;), question);
    Some(quote!({ #block }))
}

/// The one function that is called, and where its arguments come from, in a call macro that has `count` of its own.
pub(super) fn only_callee(function: &Function, count: usize) -> Option<(&Path, Vec<Source<'_>>)> {
    match function {
        Function::Path(path) => Some((free_function(path)?, (0..count).map(Source::Input).collect())),
        Function::Closure(closure) => only_call(closure),
    }
}

/// Statements that bind the literals, and a reference to each source that is not an input.
pub(super) fn typed_literals(path: &Path, sources: &[Source]) -> (Option<TokenStream>, Vec<TokenStream>) {
    let (bridge, mut literals, mut typing, mut references) = (bridge(), Vec::new(), Vec::new(), Vec::new());
    for (position, source) in sources.iter().enumerate() {
        let name = format_ident!("__literal{position}");
        typing.push(if let Source::Literal(_) = source { quote!(#name) } else { quote!(#bridge::absent()) });
        references.push(match source {
            Source::Input(_) => quote!(),
            Source::Captured(place) => quote!(&#place),
            Source::Literal(value) => {
                literals.push(quote!(let #name = #value;));
                quote!(&#name)
            }
        });
    }
    // A call that never runs gives each literal the type of its parameter.
    ((!literals.is_empty()).then(|| quote!(#(#literals)* let _ = || #path(#(#typing),*);)), references)
}

fn free_function(path: &syn::ExprPath) -> Option<&Path> {
    let is_plain = |segment: &syn::PathSegment| {
        segment.arguments.is_none() && !is_capitalised(&segment.ident) && !FLOATS.has(&segment.ident)
    };
    (path.qself.is_none() && path.path.segments.iter().all(is_plain)).then_some(&path.path)
}

/// The closure's one call, if each of its parameters is one whole argument of that and the rest are constants.
fn only_call(closure: &ExprClosure) -> Option<(&Path, Vec<Source<'_>>)> {
    let names: Vec<&Ident> = closure.inputs.iter().map(parameter_name).collect::<Option<_>>()?;
    let Expr::Call(call) = bare(&closure.body) else { return None };
    let Expr::Path(path) = bare(&call.func) else { return None };
    let uses_parameter = |expr: &Expr| mentions(expr, &|word| names.contains(&word));
    let source = |argument| match behind_reference(argument) {
        Expr::Path(path) if uses_parameter(argument) => {
            names.iter().position(|&name| path.path.is_ident(name)).map(Source::Input)
        }
        _ if is_literal(argument) => Some(Source::Literal(argument)),
        _ => (!uses_parameter(argument) && is_repeatable(argument)).then_some(Source::Captured(argument)),
    };
    let sources: Vec<Source> = call.args.iter().map(source).collect::<Option<_>>()?;
    let is_used_once =
        |at| sources.iter().filter(|source| matches!(source, Source::Input(used) if *used == at)).count() == 1;
    let is_sound = (0..names.len()).all(is_used_once)
        && !uses_parameter(&call.func)
        && matches!(closure.output, syn::ReturnType::Default);
    Some((free_function(path).filter(|_| is_sound)?, sources))
}

fn parameter_name(parameter: &Pat) -> Option<&Ident> {
    match parameter {
        Pat::Type(typed) => parameter_name(&typed.pat),
        Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => Some(&binding.ident),
        _ => None,
    }
}

fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => bare(expr),
        Expr::Block(block) if let [Stmt::Expr(only, None)] = &block.block.stmts[..] => bare(only),
        other => other,
    }
}

pub(super) fn behind_reference(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Reference(reference) if reference.mutability.is_none() => bare(&reference.expr),
        other => other,
    }
}

fn is_literal(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Unary(unary) => is_literal(&unary.expr),
        Expr::Binary(binary) => is_literal(&binary.left) && is_literal(&binary.right),
        _ => false,
    }
}

/// Whether borrowing the expression moves nothing and does nothing, so that the tape may evaluate it again.
fn is_repeatable(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => true,
        Expr::Reference(reference) => reference.mutability.is_none() && is_repeatable(&reference.expr),
        Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)) && is_repeatable(&unary.expr),
        Expr::Field(field) => is_repeatable(&field.base),
        Expr::Index(index) => is_repeatable(&index.expr) && is_index(&index.index),
        Expr::MethodCall(call) => {
            (call.method == "len" || call.method == "as_slice") && call.args.is_empty() && is_repeatable(&call.receiver)
        }
        _ => false,
    }
}

/// A lone variable is not one, since it could be a range, which indexing moves.
fn is_index(expr: &Expr) -> bool {
    fn is_number(expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Binary(binary) => is_number(&binary.left) && is_number(&binary.right),
            other => is_literal(other) || is_repeatable(other),
        }
    }
    match bare(expr) {
        Expr::Range(range) => range.start.iter().chain(&range.end).all(|bound| is_number(bound)),
        other => is_literal(other),
    }
}
