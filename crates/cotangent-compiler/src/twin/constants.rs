//! Plain values in a twin: literals, constants, captures, and arithmetic on them.
//!
//! Note [Quiet expressions]: arithmetic on literals, constants, casts and plain locals is left as the user wrote it,
//! and its result is lifted to whatever the context expects. So it can go to a callee that has no twin.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprPath, Lit, UnOp};

use super::Rewriter;
use super::scope::Binding;
use super::types::{float, last_name, prefix};
use crate::syntax::names::{ADAPTERS, FLOAT_METHODS, FLOATS, is_capitalised, is_constant};
use crate::syntax::{generated, is_free, mentions, private, private_at};

/// The plain value that a place is part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    Constant,
    /// A constant that may differ between instances of generic code.
    GenericConstant,
    Captured,
    NoDerivative,
}

/// How plain a quiet expression is, least demanding first.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Quiet {
    Integer,
    Plain,
    /// It has a cast, which keeps a derivative if its operand has one.
    Cast,
}

pub fn is_float_literal(literal: &Lit) -> bool {
    match literal {
        Lit::Int(integer) => matches!(integer.suffix(), "f64" | "f32"),
        other => matches!(other, Lit::Float(_)),
    }
}

pub fn is_arithmetic(operator: &BinOp) -> bool {
    matches!(operator, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_))
}

pub fn is_compound_assignment(operator: &BinOp) -> bool {
    let text = operator.to_token_stream().to_string();
    text.ends_with('=') && !matches!(text.as_str(), "==" | "!=" | "<=" | ">=")
}

/// The place that `place` is a field, an element or the referent of.
pub fn parent(place: &Expr) -> Option<&Expr> {
    match place {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Group(group) => Some(&group.expr),
        Expr::Paren(parenthesised) => Some(&parenthesised.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

/// For an operand that becomes an argument, where its parentheses would draw a warning.
pub fn unparenthesised(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(parenthesised) => unparenthesised(&parenthesised.expr),
        _ => expr,
    }
}

pub fn base(place: &Expr) -> &Expr {
    parent(place).map_or(place, base)
}

pub fn variable(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        Expr::Group(group) => variable(&group.expr),
        _ => None,
    }
}

/// The operand and the target of `x as f64` or `f64::from(x)`.
pub fn float_cast(expr: &Expr) -> Option<(&Expr, &Ident)> {
    match expr {
        Expr::Cast(cast) => Some((&cast.expr, float(&cast.ty)?)),
        Expr::Call(call) if call.args.len() == 1 => {
            let Expr::Path(callee) = &*call.func else { return None };
            let [owner, name] = callee.path.segments.iter().collect::<Vec<_>>()[..] else { return None };
            let is_place = matches!(base(&call.args[0]), Expr::Path(_));
            (FLOATS.has(&owner.ident) && name.ident == "from" && is_place).then(|| (&call.args[0], &owner.ident))
        }
        _ => None,
    }
}

pub fn stopped(expr: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = expr else { return None };
    let Expr::Path(callee) = &*call.func else { return None };
    (last_name(&callee.path) == "stop_gradient" && call.args.len() == 1).then(|| &call.args[0])
}

/// Whether `expr` is quiet, given which places are. See Note [Quiet expressions].
pub fn quiet(expr: &Expr, place: &dyn Fn(&Expr) -> Option<Quiet>) -> Option<Quiet> {
    match expr {
        Expr::Lit(literal) if is_float_literal(&literal.lit) => Some(Quiet::Plain),
        Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_)).then_some(Quiet::Integer),
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => quiet(expr, place),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => quiet(&unary.expr, place),
        Expr::Binary(binary) if is_arithmetic(&binary.op) => {
            Some(quiet(&binary.right, place)?.max(quiet(&binary.left, place)?))
        }
        Expr::MethodCall(call) if FLOAT_METHODS.has(&call.method) => {
            let is_plain = |argument| quiet(argument, place).is_some_and(|quiet| quiet < Quiet::Cast);
            (call.method == "powi" || call.args.iter().all(is_plain)).then(|| quiet(&call.receiver, place))?
        }
        _ if stopped(expr).is_some() => Some(Quiet::Plain),
        _ if float_cast(expr).is_some() => Some(Quiet::Cast),
        _ => place(expr),
    }
}

impl Rewriter {
    pub(super) fn root(&self, place: &Expr) -> Option<Root> {
        let Expr::Path(root) = base(place) else { return None };
        if self.is_code_constant(base(place)) || self.scope.declares_variant(&root.path) {
            return None;
        }
        let name = last_name(&root.path);
        match variable(base(place)).map(|name| self.binding(name)) {
            Some(Some(Binding::NoDerivative)) => return Some(Root::NoDerivative),
            Some(Some(_)) => return None,
            Some(None) if self.is_length(name) => return None,
            Some(None) if !is_capitalised(name) => {
                return (self.captures.is_some() && !self.in_unknown_macro).then_some(Root::Captured);
            }
            // A variable, a constant or a unit struct: each is a plain value. But `&mut Unit` must lend a twin.
            Some(None) if let Some(captures) = self.captures.as_ref().filter(|_| self.may_be_captured(name)) => {
                return match captures.assigns(name) {
                    true => is_constant(name).then_some(Root::Captured),
                    false => Some(Root::Constant),
                };
            }
            _ => {}
        }
        let has_owner = root.qself.is_some() || root.path.segments.len() > 1;
        let is_generic = has_owner && mentions(root, &|name| name == "Self" || self.is_generic(name));
        is_constant(name).then_some(if is_generic { Root::GenericConstant } else { Root::Constant })
    }

    fn may_be_captured(&self, name: &Ident) -> bool {
        is_constant(name) || !self.in_unknown_macro && name != "Self" && self.may_be_variable(name)
    }

    pub(super) fn quiet(&self, expr: &Expr) -> Option<Quiet> {
        quiet(expr, &|place| match variable(place).and_then(|name| self.binding(name)) {
            Some(Binding::Plain) => {
                Some(if self.plain_locals.casts(variable(place)?) { Quiet::Cast } else { Quiet::Plain })
            }
            _ => (self.root(place)? != Root::GenericConstant).then_some(Quiet::Plain),
        })
    }

    /// Rewrites a quiet expression without lifting it.
    pub(super) fn leave_plain(&mut self, expr: &mut Expr) {
        let span = generated(expr.span());
        let private = private_at(span);
        if let Some((operand, target)) = float_cast(expr) {
            let (mut operand, target) = (unparenthesised(operand).clone(), target.clone());
            self.plain_or_twin(&mut operand);
            return *expr =
                Expr::Verbatim(quote_spanned!(span=> #private::Cast(#operand).to::<::core::primitive::#target>()));
        }
        if let (Some(operand), Expr::Call(call)) = (stopped(expr), &*expr) {
            let (mut operand, function) = (operand.clone(), &call.func);
            self.plain_or_twin(&mut operand);
            let mode = &self.mode;
            let stopped = quote_spanned!(span=> #function(#private::stop::<#mode, _, _>(#operand)));
            return *expr = Expr::Verbatim(quote_spanned!(span=> #private::Cut::enter().leave(#stopped)));
        }
        match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.leave_plain(expr)
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => self.leave_plain(&mut unary.expr),
            Expr::Binary(binary) => {
                [&mut binary.left, &mut binary.right].into_iter().for_each(|side| self.leave_plain(side))
            }
            Expr::MethodCall(call) => {
                let may_be_number = self.quiet(&call.receiver) == Some(Quiet::Cast) && call.method != "powi";
                self.leave_plain(&mut call.receiver);
                for argument in &mut call.args {
                    self.plain_or_twin(argument);
                    if may_be_number {
                        let plain = unparenthesised(argument);
                        *argument = Expr::Verbatim(quote_spanned!(span=> #private::Scalar::from_constant(#plain)));
                    }
                }
            }
            Expr::Lit(_) => {}
            _ => self.written(expr),
        }
    }

    /// Rewrites `expr` for a context that takes both plain and twin values.
    pub(super) fn plain_or_twin(&mut self, expr: &mut Expr) {
        if self.quiet(expr).is_some() { self.leave_plain(expr) } else { self.value(expr) }
    }

    /// Rewrites `expr` for a context that may expect a plain float.
    pub(super) fn preferably_plain(&mut self, expr: &mut Expr) {
        if self.quiet(expr) == Some(Quiet::Cast) {
            self.leave_plain(expr);
            *expr = self.lifted(unparenthesised(expr));
        } else {
            self.value(expr);
        }
    }

    pub(super) fn lifted(&self, plain: impl ToTokens) -> Expr {
        self.lifted_with(plain, None)
    }

    /// The same, with one more `step` for a value that is no float.
    pub(super) fn lifted_with(&self, plain: impl ToTokens, step: Option<TokenStream>) -> Expr {
        let span = generated(plain.span());
        let (private, mode, hint) = (private_at(span), &self.mode, self.hint());
        Expr::Verbatim(
            quote_spanned!(span=> #private::Lift(#plain).float() #step.data::<#mode>().success::<#mode>().finish(#hint)),
        )
    }

    /// The step of `Lift` that lends the twin of `root`, from wherever that can be kept.
    pub(super) fn lending_step(&mut self, root: &Expr) -> Option<TokenStream> {
        let is_constant = self.constant_test(root);
        self.lending_step_given(root, is_constant)
    }

    fn lending_step_given(&mut self, root: &Expr, is_constant: Option<TokenStream>) -> Option<TokenStream> {
        let (mode, table) = (self.mode.clone(), super::statics::table());
        match (self.root(root)?, is_constant) {
            (Root::Constant, None) => Some(quote!(tabulated::<#mode>(#table))),
            (Root::Constant, Some(is_constant)) => {
                let cell = self.captures.as_mut()?.untyped_cell();
                Some(quote!(tabulated_if::<#mode>(#is_constant, #table, #cell)))
            }
            (Root::Captured, _) => {
                let cell = self.captures.as_mut()?.cell(variable(root)?)?;
                Some(quote!(view::<#mode>(#cell)))
            }
            (Root::GenericConstant | Root::NoDerivative, _) => None,
        }
    }

    /// Whether `root` is the same in every call, if only rustc can tell. See Note [Constants in a closure] in the
    /// run-time crate.
    fn constant_test(&self, root: &Expr) -> Option<TokenStream> {
        let (Expr::Path(ExprPath { qself, path, .. }), Some(_)) = (root, &self.captures) else { return None };
        let private = private();
        match (qself, path.get_ident()) {
            _ if self.root(root) != Some(Root::Constant) => None,
            (None, Some(name)) => Some(quote!(#private::captures_nothing(|| { let _ = &#name; }))),
            (None, None) if is_free(&prefix(path, path.segments.len() - 1)) => None,
            _ => Some(quote!(false)),
        }
    }

    /// The twin of a plain place that is read by value.
    pub(super) fn read(&mut self, place: &mut Expr) {
        let (private, test) = (private(), self.constant_test(place));
        let answer = test.as_ref().map(|_| quote!(__is_constant));
        let step = matches!(place, Expr::Path(_)).then(|| self.lending_step_given(place, answer)).flatten();
        self.written(place);
        let mut plain = quote!((#place).__reborrow());
        if let Some(step) = step {
            plain = quote!(#private::Lift(#plain).#step.0);
        }
        // The test borrows the place, so it goes before the move.
        *place = self.lifted(match test {
            Some(test) => quote_spanned!(generated(place.span())=> match #test { __is_constant => #plain }),
            None => plain,
        });
    }

    /// The twin of a plain place, as a place. It is the whole root's if that can be kept, or else a temporary.
    pub(super) fn lend(&mut self, place: &Expr, whole: bool) -> Expr {
        let (private, mode) = (private(), self.mode.clone());
        let step = whole.then(|| self.lending_step(place)).flatten().unwrap_or_else(|| quote!(copied::<#mode>()));
        Expr::Verbatim(quote_spanned!(generated(place.span())=> (*#private::Lift(&#place).peel().#step.0)))
    }

    /// Whether the last argument of this call names a function, where it could also name a captured variable.
    pub(super) fn passes_function(&self, call: &syn::ExprMethodCall) -> bool {
        ADAPTERS.has(&call.method)
            && call.args.last().and_then(variable).is_some_and(|name| self.binding(name).is_none())
    }
}
