//! Macro calls in a twin.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, ItemMacro, Macro, Pat, Token};

use super::Rewriter;
use super::arrays::Zipped;
use super::constants::variable;
use super::macro_definitions::REPETITION;
use super::nesting::{is_derivative_macro, without_surroundings};
use super::scope::Binding;
use super::types::last_name;
use crate::syntax::names::{
    FLOATS, FORMATTING_MACROS, INERT_MACROS, JOINING_MACROS, LISTING_MACROS, TOLERANT_MACROS, is_capitalised, text,
};
use crate::syntax::{mentions, private_at};

/// A macro's input is cut into expressions and the tokens between them.
enum Piece {
    Expression(Box<Expr>),
    Other(TokenTree),
}

impl ToTokens for Piece {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Piece::Expression(expr) => expr.to_tokens(tokens),
            Piece::Other(token) => token.to_tokens(tokens),
        }
    }
}

/// An expression counts only if it fills the space between two separators.
fn pieces(tokens: TokenStream) -> Vec<Piece> {
    fn at_separator(input: ParseStream) -> bool {
        input.is_empty()
            || input.peek(Token![,])
            || input.peek(Token![;])
            || input.peek(Token![=>])
            || input.peek(Token![in])
    }
    let parser = |input: ParseStream| {
        let mut pieces = Vec::new();
        while !input.is_empty() {
            let ahead = input.fork();
            if ahead.parse::<Expr>().is_ok() && at_separator(&ahead) {
                pieces.push(Piece::Expression(input.parse()?));
            }
            while !at_separator(input) {
                pieces.push(Piece::Other(input.parse()?));
            }
            for _ in 0..usize::from(!input.is_empty()) + usize::from(input.peek(Token![=>])) {
                pieces.push(Piece::Other(input.parse()?));
            }
        }
        Ok(pieces)
    };
    parser.parse2(tokens.clone()).unwrap_or_else(|_| tokens.into_iter().map(Piece::Other).collect())
}

pub fn expressions(call: &Macro) -> Vec<Expr> {
    if let Some(zipped) = Zipped::of(call) {
        return zipped.expressions();
    }
    let expression = |piece| match piece {
        Piece::Expression(expr) => Some(*expr),
        Piece::Other(_) => None,
    };
    pieces(without_surroundings(call.tokens.clone())).into_iter().filter_map(expression).collect()
}

pub fn is_std(call: &Macro) -> bool {
    FORMATTING_MACROS.has(last_name(&call.path)) || LISTING_MACROS.has(last_name(&call.path))
}

impl Rewriter {
    pub(super) fn macro_call(&mut self, call: &mut Macro) {
        let name = last_name(&call.path).clone();
        if name == REPETITION {
            return self.repetition(call);
        }
        let is_users = self.scope.macro_named(&name).is_some();
        if !is_users && (INERT_MACROS.has(&name) || name == "matches" && self.matches(call).is_ok()) {
            return;
        }
        if is_derivative_macro(&call.path, &self.scope) {
            return self.nested_call(call);
        }
        if !is_users && let Some(twin) = self.within_tolerance(call) {
            return *call = twin;
        }
        if !is_users && let Some(zipped) = Zipped::of(call) {
            return call.tokens = self.zipped(zipped);
        }
        let is_known = !is_users && (is_std(call) || name == "dbg");
        let mut pieces = pieces(call.tokens.clone());
        // The message would show the twin's code.
        let message = match (&pieces[..], name.to_string().trim_start_matches("debug_")) {
            ([Piece::Expression(condition)], "assert") if is_known => {
                quote!(, "assertion failed: {}", ::core::stringify!(#condition))
            }
            _ => quote!(),
        };
        let in_unknown_macro = self.in_unknown_macro;
        let wants_tokens =
            |definition: &ItemMacro| mentions(&definition.mac.tokens, &|word| word == "literal" || word == "tt");
        let takes_expressions = self.scope.macro_named(&name).is_some_and(|definition| !wants_tokens(definition));
        let mut is_first = true;
        self.scoped(|this| {
            for piece in &mut pieces {
                let Piece::Expression(expr) = piece else { continue };
                match &mut **expr {
                    expr @ Expr::Lit(_) if takes_expressions => this.value(expr),
                    expr if !is_users && JOINING_MACROS.has(&name) && this.root(expr).is_some() => this.borrowed(expr),
                    expr if !is_known => this.unknown_macro_argument(expr),
                    Expr::Assign(named) if FORMATTING_MACROS.has(&name) => this.written(&mut named.right),
                    expr if is_first && name.to_string().starts_with("write") => this.written(expr),
                    expr if name.to_string().contains("assert_") => this.scrutinee(expr),
                    expr if FORMATTING_MACROS.has(&name) => this.written(expr),
                    expr => this.value(expr),
                }
                is_first = false;
            }
        });
        self.in_unknown_macro = in_unknown_macro;
        call.tokens = quote!(#(#pieces)* #message);
    }

    /// The twin of `relative_eq!` or its kin. See Note [Comparing within a tolerance] in the run-time crate.
    fn within_tolerance(&mut self, call: &Macro) -> Option<Macro> {
        let (path, span) = (&call.path, last_name(&call.path).span());
        let written = text(last_name(path));
        let name = written.strip_prefix("assert_").unwrap_or(&written);
        syn::parse_str(name).ok().filter(|name| TOLERANT_MACROS.has(name))?;
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        let mut arguments: Vec<_> = arguments.into_iter().collect();
        let (operands, options) = arguments.split_at_mut_checked(2)?;
        for option in options {
            let Expr::Assign(option) = option else { return None };
            self.value(&mut option.right);
        }
        operands.iter_mut().for_each(|operand| self.scrutinee(operand));
        // The user's span names the line for the checker.
        let (private, mode) = (private_at(span), &self.mode);
        Some(syn::parse_quote_spanned!(span=> #private::within_tolerance!(#mode, #name [#path] #(#arguments),*)))
    }

    /// The arguments of a derivative call are code of this twin. The call rewrites its function itself.
    fn nested_call(&mut self, call: &mut Macro) {
        let [Piece::Expression(function), rest @ ..] = &mut pieces(without_surroundings(call.tokens.clone()))[..]
        else {
            return;
        };
        for piece in rest.iter_mut() {
            if let Piece::Expression(argument) = piece {
                self.argument(argument, true);
            }
        }
        let function = self.nested_function(function);
        call.tokens = quote!(#function #(#rest)*);
    }

    /// The macro may want a name, a literal or a place, so each of those keeps its form.
    fn unknown_macro_argument(&mut self, argument: &mut Expr) {
        match variable(argument) {
            Some(float) if FLOATS.has(float) => *argument = Expr::Verbatim(self.number_type(float)),
            // A name that is new here is most likely one that the macro binds for its later arguments.
            Some(name) if !is_capitalised(name) && self.binding(name).is_none() => self.in_unknown_macro = true,
            Some(_) => {}
            None if matches!(argument, Expr::Lit(_) | Expr::Path(_)) => {}
            None => self.written(argument),
        }
    }

    fn matches(&mut self, call: &mut Macro) -> syn::Result<()> {
        let (mut subject, mut pattern, mut guard) = call.parse_body_with(|input: ParseStream| {
            let subject: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((subject, pattern, guard))
        })?;
        self.scrutinee(&mut subject);
        let watchers = self.watching_patterns(&pattern);
        self.scoped(|this| {
            this.refutable(&mut pattern, Binding::Part);
            guard.iter_mut().for_each(|guard| this.value(guard));
        });
        let guard = guard.iter();
        call.tokens = match watchers.is_empty() {
            true => quote!(#subject, #pattern #(if #guard)*),
            false => quote!(match (#subject) { #(#watchers)* #pattern #(if #guard)* => true, _ => false }, true),
        };
        Ok(())
    }
}
