//! `vec!`, and the macros that panic or print.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::Checker;
use super::expr::unwrapped;
use crate::ir::Comparison;
use crate::types::Ty;
use crate::types::tree::{Expr, Kind, Pattern, Piece};
use crate::unit::{Sure, decline, identifier, last_name, macros, unsupported};

fn text(written: &syn::Expr) -> Sure<syn::LitStr> {
    match unwrapped(written) {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Ok(text.clone()),
        other => unsupported(other, "a message that is not a literal"),
    }
}

fn verbatim(text: &str) -> Piece {
    Piece::Text(text.replace('{', "{{").replace('}', "}}"))
}

/// An expression as `assert!` quotes it.
fn source_text(expr: &syn::Expr) -> String {
    let file = syn::parse2(quote::quote!(const C: T = #expr;));
    let text = file.map(|file| prettyplease::unparse(&file)).unwrap_or_default();
    text.split_whitespace().skip(4).collect::<Vec<_>>().join(" ").trim_end_matches(';').to_owned()
}

impl Checker<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::ExprCall, expected: Option<&Ty>) -> Sure<Expr> {
        let Some((mac, arguments)) = macros::expanded(call) else { return unsupported(call, "this macro") };
        let (name, span) = (last_name(&mac.path), mac.path.span());
        let is_std = if mac.path.segments.len() == 1 { self.unit.is_std_macro(self.scope, &name) } else { Some(true) };
        if is_std == Some(false) {
            return decline(span, format!("the macro `{name}!` is not std's"));
        }
        let check = match (name.strip_prefix("debug_").unwrap_or(&name), &arguments[..]) {
            ("vec", [array]) => {
                self.claims.vecs.extend(is_std.is_none().then_some(matches!(array, syn::Expr::Repeat(_))));
                return self.vec(array, expected, span);
            }
            ("matches", [choice]) => self.coerced(choice, &Ty::bool())?,
            ("assert", [condition, message @ ..]) => {
                let holds = self.coerced(condition, &Ty::bool())?;
                let prefix = if message.is_empty() {
                    format!("assertion failed: {}", source_text(condition))
                } else {
                    String::new()
                };
                let (fail, pass) = (self.panic(&prefix, message, span)?, self.unit_value(span));
                self.if_else(holds, pass, fail, &Ty::unit())
            }
            ("assert_eq", [left, right, message @ ..]) => {
                self.assert_comparison(Comparison::Eq, [left, right], message, span)?
            }
            ("assert_ne", [left, right, message @ ..]) => {
                self.assert_comparison(Comparison::Ne, [left, right], message, span)?
            }
            ("print" | "println" | "eprint" | "eprintln", message) => {
                let Kind::Panic(_, mut statements) = self.panic("", message, span)?.kind else {
                    return unsupported(call, "this macro");
                };
                statements.push(self.library_call("needs_output", Vec::new(), span)?);
                self.node(Kind::Block(statements), &Ty::unit(), span)
            }
            ("panic", []) => self.panic("explicit panic", &[], span)?,
            ("panic", message) => self.panic("", message, span)?,
            ("unreachable", message) => self.panic("internal error: entered unreachable code", message, span)?,
            ("unimplemented", message) => self.panic("not implemented", message, span)?,
            ("todo", message) => self.panic("not yet implemented", message, span)?,
            _ => return unsupported(&mac.path, "this macro"),
        };
        if !name.starts_with("debug_") {
            return Ok(check);
        }
        let is_on = self.node(Kind::External("::core::cfg!(debug_assertions)".to_owned()), &Ty::bool(), span);
        let skip = self.unit_value(span);
        Ok(self.if_else(is_on, check, skip, &Ty::unit()))
    }

    fn vec(&mut self, array: &syn::Expr, expected: Option<&Ty>, span: Span) -> Sure<Expr> {
        let expected =
            expected.map(|ty| self.inference.table.shallow(ty)).filter(|ty| self.types.library_name(ty) == Some("Vec"));
        let element = expected.map_or_else(|| self.fresh(), |ty| ty.inner().clone());
        if let syn::Expr::Repeat(repeat) = array {
            let arguments = vec![self.coerced(&repeat.expr, &element)?, self.coerced(&repeat.len, &Ty::usize())?];
            return self.library_call("vec_repeating", arguments, span);
        }
        let array = self.array(array, Some(&element))?;
        self.library_call("vec_of", vec![array], span)
    }

    fn assert_comparison(
        &mut self,
        comparison: Comparison,
        sides: [&syn::Expr; 2],
        message: &[&syn::Expr],
        span: Span,
    ) -> Sure<Expr> {
        let (mut statements, mut locals) = (Vec::new(), Vec::new());
        for side in sides {
            let value = self.expr(side, None)?;
            let local = self.hidden("", &self.type_of(&value).reference(false), false, span);
            let pattern = Pattern::Bind(local, Some(false), Box::new(Pattern::Wild));
            statements.push(self.node(Kind::Let(Box::new(pattern), Some(Box::new(value)), None), &Ty::unit(), span));
            locals.push(local);
        }
        let (left, right) = (self.local(locals[0], span), self.local(locals[1], span));
        let holds = self.compare(comparison, left, right, span)?;
        let mut fail = self.panic(&format!("assertion `left {} right` failed", comparison.symbol()), message, span)?;
        if let Kind::Panic(pieces, arguments) = &mut fail.kind {
            for (label, local) in ["\n  left: ", "\n right: "].into_iter().zip(locals) {
                pieces.extend([verbatim(label), Piece::Argument(arguments.len(), "?".to_owned())]);
                arguments.push(self.local(local, span));
            }
        }
        let pass = self.unit_value(span);
        statements.push(self.if_else(holds, pass, fail, &Ty::unit()));
        Ok(self.node(Kind::Block(statements), &Ty::unit(), span))
    }

    /// A closure that panics with the message of an `expect`.
    pub(super) fn failure(&mut self, message: &syn::Expr, span: Span) -> Sure<Expr> {
        let (fail, output) = (self.panic(&text(message)?.value(), &[], span)?, self.fresh());
        Ok(self.inline_closure(Vec::new(), fail, &output, span))
    }

    /// `message` is a format string and its arguments, if there are any.
    fn panic(&mut self, prefix: &str, message: &[&syn::Expr], span: Span) -> Sure<Expr> {
        let (mut pieces, mut arguments, mut names) = (vec![verbatim(prefix)], Vec::new(), Vec::new());
        if let [format, written @ ..] = message {
            for argument in written {
                let (name, value) = match argument {
                    syn::Expr::Assign(named) if let syn::Expr::Path(name) = &*named.left => {
                        (name.path.get_ident(), &*named.right)
                    }
                    other => (None, *other),
                };
                let value = self.expr(value, None)?;
                arguments.push(self.borrow(value, false));
                names.push(name.map(identifier));
            }
            pieces.extend((!prefix.is_empty()).then(|| verbatim(": ")));
            pieces.extend(self.format(&text(format)?, &mut arguments, &names)?);
        }
        Ok(self.node(Kind::Panic(pieces, arguments), &Ty::never(), span))
    }

    /// Adds the variables that the string captures to the arguments.
    fn format(
        &mut self,
        format: &syn::LitStr,
        arguments: &mut Vec<Expr>,
        names: &[Option<String>],
    ) -> Sure<Vec<Piece>> {
        let (whole, mut pieces, mut implicit) = (format.value(), Vec::new(), 0..);
        let mut rest = whole.as_str();
        while let Some((before, after)) = rest.split_once('{') {
            if let Some(after) = after.strip_prefix('{') {
                pieces.push(Piece::Text(format!("{before}{{{{")));
                rest = after;
                continue;
            }
            let Some((inside, after)) = after.split_once('}') else { return unsupported(format, "this format") };
            let (name, style) = inside.split_once(':').unwrap_or((inside, ""));
            let declared = names.iter().position(|each| each.as_deref() == Some(name));
            let position = match if name.is_empty() { implicit.next() } else { name.parse().ok().or(declared) } {
                Some(position) => position,
                None => {
                    let Ok(mut ident) = syn::parse_str::<syn::Ident>(name) else {
                        return unsupported(format, "this format");
                    };
                    ident.set_span(format.span());
                    let value =
                        self.path_value(&syn::ExprPath { attrs: Vec::new(), qself: None, path: ident.into() })?;
                    arguments.push(self.borrow(value, false));
                    arguments.len() - 1
                }
            };
            if position >= arguments.len() || style.contains(['$', '*']) {
                return unsupported(format, "this format");
            }
            pieces.extend([Piece::Text(before.to_owned()), Piece::Argument(position, style.to_owned())]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(pieces)
    }
}
