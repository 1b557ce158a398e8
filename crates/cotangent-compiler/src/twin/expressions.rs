//! Expressions, by how their context uses them: as a value, as a borrowed place, or as a place that is written.

use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprCast, ExprMatch, ExprStruct, Pat, Type, UnOp};

use super::Rewriter;
use super::constants::{Quiet, Root, is_compound_assignment, unparenthesised, variable};
use super::scope::Binding;
use super::types::{float, last_name};
use super::{matrices, watching};
use crate::syntax::names::{FLOATLESS_TYPES, is_capitalised};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{generated, private, private_at};

/// The operands of an expression that needs no rewriting itself.
struct Operands<'a>(&'a mut Rewriter);

impl VisitMut for Operands<'_> {
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.0.value(expr);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.0.block(block);
    }
}

/// The name of the field that `place` is, or is an element of.
fn field_holding(place: &Expr) -> Option<proc_macro2::Span> {
    match place {
        Expr::Field(field) => Some(field.member.span()),
        Expr::Index(index) if !matches!(*index.index, Expr::Range(_)) => field_holding(&index.expr),
        _ => None,
    }
}

impl Rewriter {
    pub(super) fn value(&mut self, expr: &mut Expr) {
        if let Some(twin) = self.lasting(expr) {
            return *expr = twin;
        }
        if self.root(expr).is_some() && !matches!(expr, Expr::Paren(_)) {
            return self.read(expr);
        }
        match (self.quiet(expr), &*expr) {
            (Some(Quiet::Plain), Expr::Lit(literal)) => {
                let (private, hint) = (private_at(generated(literal.span())), self.hint());
                return *expr =
                    Expr::Verbatim(quote_spanned!(generated(literal.span())=> #private::literal(#hint, #literal)));
            }
            (Some(Quiet::Plain), _) | (Some(Quiet::Cast), Expr::Path(_)) => {
                self.leave_plain(expr);
                return *expr = self.lifted(unparenthesised(expr));
            }
            _ => {}
        }
        match expr {
            Expr::Path(_) if let Some(level) = self.outer_level(expr) => *expr = self.read_outer(expr, level),
            Expr::Path(path) => {
                let is_variable = |name| self.binding(name).is_some() || self.is_length(name) || self.in_unknown_macro;
                if path.qself.is_some() || !path.path.get_ident().is_some_and(is_variable) {
                    *expr = Expr::Verbatim(self.path_value(path));
                }
            }
            // A field may be `#[no_derivative]`, or belong to a type without a twin.
            Expr::Field(_) | Expr::Index(_) if let Some(field_span) = field_holding(expr) => {
                self.borrowed(expr);
                let hint = self.hint();
                let span = generated(field_span);
                let private = private_at(span);
                *expr = Expr::Verbatim(quote_spanned!(span=> #private::Lift(#expr.__reborrow()).float().finish(#hint)));
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: reference, .. }) if self.may_be_data(reference) => {
                let private = private();
                let adapted = self.leaning(expr, &quote!(#private::Unswayed));
                *expr = Expr::Verbatim(quote!((#adapted)));
            }
            Expr::Index(_) | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. }) => self.borrowed(expr),
            Expr::Reference(reference) if reference.mutability.is_some() => self.written(&mut reference.expr),
            Expr::Reference(reference) => self.borrowed(&mut reference.expr),
            Expr::RawAddr(address) => self.written(&mut address.expr),
            Expr::Assign(assignment) => {
                let sink = self.sink(&assignment.left, &assignment.right);
                self.assigned(&assignment.left, &mut assignment.right);
                self.assignee(&mut assignment.left);
                if let Some(sink) = sink {
                    *assignment.right = sink.pass(&*assignment.right);
                    *expr = sink.around(&*assignment);
                }
            }
            Expr::Binary(binary) => {
                if let Some(reordered) = self.binary(binary) {
                    *expr = reordered;
                }
            }
            Expr::Cast(cast) => {
                if let Some(converted) = self.cast(cast) {
                    *expr = converted;
                }
            }
            Expr::Call(call) => *expr = self.call(call, true),
            Expr::MethodCall(call) => *expr = self.method_call(call, true),
            Expr::Struct(literal) => *expr = self.struct_literal(literal),
            Expr::Macro(call) => self.macro_call(&mut call.mac),
            Expr::Closure(closure) => self.closure(closure, Binding::Open),
            Expr::Match(choice) => self.choice(choice),
            Expr::Let(test) => {
                self.scrutinee(&mut test.expr);
                self.refutable(&mut test.pat, Binding::Part);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    let notes = this.watch_condition(&mut branch.cond);
                    this.value(&mut branch.cond);
                    this.block(&mut branch.then_branch);
                    branch.then_branch.stmts.splice(..0, notes.iter().map(|note| syn::parse_quote!(#note;)));
                });
                branch.else_branch.iter_mut().for_each(|(_, otherwise)| self.value(otherwise));
            }
            Expr::While(_) => self.scoped(|this| visit_mut::visit_expr_mut(&mut Operands(this), expr)),
            Expr::ForLoop(each) => self.scoped(|this| {
                this.value(&mut each.expr);
                this.pattern(&mut each.pat, Binding::Part);
                this.block(&mut each.body);
            }),
            Expr::Repeat(syn::ExprRepeat { expr: element, len, .. }) => match &mut **element {
                // Its twin is no constant, and may not be `Copy`.
                Expr::Const(syn::ExprConst { block, .. }) => {
                    self.block(block);
                    let len = if matches!(**len, Expr::Infer(_)) { quote!(_) } else { quote!({ #len }) };
                    *expr = Expr::Verbatim(quote!(::core::array::from_fn::<_, #len, _>(|_| #block)));
                }
                element => self.value(element),
            },
            Expr::Const(_) => *expr = self.lifted(&*expr),
            _ => visit_mut::visit_expr_mut(&mut Operands(self), expr),
        }
    }

    /// Whether `expr` is a variable that a pattern may have taken out of a `#[no_derivative]` parameter.
    fn may_be_data(&self, expr: &Expr) -> bool {
        variable(expr).is_some_and(|name| self.binding(name) == Some(Binding::Part))
            && self.locals.iter().any(|(_, binding)| *binding == Binding::NoDerivative)
    }

    /// Whether `operand` is a lower-case name that nothing here binds. Where no function can stand it is misspelt, and
    /// leaving it alone makes the twin's error the same as the original's.
    pub(super) fn is_unknown_variable(&self, operand: &Expr) -> bool {
        variable(operand).is_some_and(|name| self.binding(name).is_none() && !is_capitalised(name))
            && self.root(operand).is_none()
    }

    /// A place that is read without being moved.
    pub(super) fn borrowed(&mut self, place: &mut Expr) {
        self.place(place, true);
    }

    /// A place that stays where it is, even if that is in plain data.
    pub(super) fn written(&mut self, place: &mut Expr) {
        self.place(place, false);
    }

    fn place(&mut self, place: &mut Expr, lends: bool) {
        let outer_level = self.outer_level(place).filter(|_| lends);
        match place {
            Expr::Path(_) if let Some(level) = outer_level => *place = self.lend_outer(place, level),
            Expr::Field(field) if self.is_unknown_variable(&field.base) => {}
            Expr::Index(index) if self.is_unknown_variable(&index.expr) => self.value(&mut index.index),
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. }) => self.place(inner, lends),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                // Lending peels a reference off, which would leave nothing to dereference.
                if lends && self.root(&unary.expr).is_some_and(|root| root != Root::NoDerivative) {
                    self.written(&mut unary.expr);
                    *place = self.lend(place, false);
                } else if let Some(level) = outer_level.filter(|_| variable(&unary.expr).is_some()) {
                    *place = self.lend_outer(place, level);
                } else {
                    self.place(&mut unary.expr, lends);
                }
            }
            Expr::Index(index) => {
                self.place(&mut index.expr, lends);
                self.value(&mut index.index);
            }
            Expr::Path(_) => match self.root(place) {
                Some(Root::Constant | Root::Captured | Root::GenericConstant) if lends => {
                    *place = self.lend(place, true)
                }
                Some(_) => {}
                None if !lends && variable(place).is_some_and(|name| self.binding(name).is_some()) => {}
                None => self.value(place),
            },
            _ => self.value(place),
        }
    }

    /// A place that is compared or matched. A lone constant is cheaper to read than to lend.
    pub(super) fn scrutinee(&mut self, place: &mut Expr) {
        match self.root(place) {
            Some(Root::Constant) if matches!(place, Expr::Path(_)) => *place = self.lifted(&*place),
            _ => self.borrowed(place),
        }
    }

    /// The right side of an assignment, which is plain if the place is.
    fn assigned(&mut self, place: &Expr, value: &mut Expr) {
        let is_plain = variable(place).is_some_and(|name| self.binding(name) == Some(Binding::Plain));
        if is_plain || self.root(place).is_some() { self.plain_or_twin(value) } else { self.preferably_plain(value) }
    }

    fn binary(&mut self, binary: &mut ExprBinary) -> Option<Expr> {
        let is_probed = self.may_multiply_matrices(binary);
        let ExprBinary { left, op, right, .. } = binary;
        if !is_compound_assignment(op) {
            let is_comparison =
                matches!(op, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_));
            for side in [left, right] {
                match is_comparison {
                    _ if self.is_unknown_variable(side) => {}
                    true => self.scrutinee(side),
                    false => self.operand(side),
                }
                watching::keep_line(side, op);
            }
            return is_probed.then(|| matrices::product(binary));
        }
        let borrows_nothing = matches!(**right, Expr::Lit(_) | Expr::Path(_));
        let sink = self.sink(left, right);
        self.assigned(left, right);
        self.written(left);
        let operand = syn::Ident::new("__operand", watching::place_of(op));
        if let Some(sink) = sink {
            let right = sink.pass(&**right);
            return Some(sink.around(quote!(match #right { #operand => #left #op #operand })));
        }
        if borrows_nothing {
            watching::keep_assigned_line(right, op);
            return None;
        }
        // The right side goes first, as it does for a primitive. An overloaded `-=` would borrow `a` twice in
        // `a[i] -= a[j]`.
        Some(Expr::Verbatim(quote!((match #right { #operand => #left #op #operand }))))
    }

    fn cast(&mut self, cast: &mut ExprCast) -> Option<Expr> {
        let span = generated(cast.as_token.span);
        let (private, mode) = (private_at(span), self.mode.clone());
        while let Type::Group(group) = &*cast.ty {
            cast.ty = group.elem.clone();
        }
        let aliased = match &*cast.ty {
            Type::Path(path) => self.aliased(&path.path),
            _ => None,
        };
        let (target, operand) = (aliased.as_ref().unwrap_or(&cast.ty), &mut cast.expr);
        let is_literal = self.quiet(operand) == Some(Quiet::Integer);
        match target {
            Type::Path(path) if FLOATLESS_TYPES.has(last_name(&path.path)) => {
                self.plain_or_twin(operand);
                if !is_literal {
                    **operand = Expr::Verbatim(self.truncated(unparenthesised(operand), cast.as_token.span));
                }
                None
            }
            Type::Infer(_) => {
                self.value(operand);
                let operand = unparenthesised(operand);
                Some(Expr::Verbatim(
                    quote_spanned!(span=> #private::Cast(#operand).inferred::<#mode, _>(|plain| plain as _)),
                ))
            }
            Type::Path(path)
                if path.path.segments.iter().all(|segment| segment.arguments.is_none())
                    && !self.is_projection(path) =>
            {
                self.plain_or_twin(operand);
                let (ty, operand) = (&cast.ty, unparenthesised(operand));
                Some(Expr::Verbatim(match float(target) {
                    Some(float) => {
                        quote_spanned!(span=> #private::CastToFloat::<#mode>::cast::<::core::primitive::#float>(#operand))
                    }
                    // An alias out of sight may be a float or an integer, so both casts are ready.
                    None => {
                        quote_spanned!(span=> <#ty as #private::CastTarget<#mode>>::cast(#operand, |plain| plain as #ty))
                    }
                }))
            }
            _ => {
                self.value(operand);
                *cast.ty = self.twin_type(&cast.ty);
                None
            }
        }
    }

    fn is_projection(&self, ty: &syn::TypePath) -> bool {
        ty.qself.is_some() || ty.path.segments.len() > 1 && self.is_generic(&ty.path.segments[0].ident)
    }

    fn struct_literal(&mut self, literal: &mut ExprStruct) -> Expr {
        let owner = self.owner(&literal.path).filter(|_| literal.qself.is_none());
        for field in &mut literal.fields {
            field.colon_token.get_or_insert_default();
            self.configured(&field.attrs, |this| match &owner {
                Some(owner) => this.field_value(owner, &field.member, &mut field.expr),
                None => this.argument(&mut field.expr, true),
            });
        }
        // The base is only partly moved.
        literal
            .rest
            .iter_mut()
            .for_each(|rest| if self.root(rest).is_some() { self.value(rest) } else { self.written(rest) });
        if literal.qself.is_some() {
            return Expr::Verbatim(literal.to_token_stream());
        }
        let ExprStruct { path, fields, dot2_token, rest, .. } = &*literal;
        // The twin of a struct without fields has one.
        if fields.is_empty()
            && rest.is_none()
            && let Some(constructor) = self.constructor(path, quote!({}))
        {
            return Expr::Verbatim(constructor);
        }
        let twin = self.shaped(path, quote!({ #fields #dot2_token #rest }));
        Expr::Verbatim(quote!((#twin)))
    }

    fn choice(&mut self, choice: &mut ExprMatch) {
        self.scrutinee(&mut choice.expr);
        let has_catch_all =
            choice.arms.last().is_some_and(|arm| matches!(arm.pat, Pat::Wild(_)) && arm.attrs.is_empty());
        let watchers = self.watching_arms(&choice.arms);
        for arm in &mut choice.arms {
            arm.comma.get_or_insert_default();
            self.configured(&arm.attrs, |this| {
                this.scoped(|this| {
                    this.refutable(&mut arm.pat, Binding::Part);
                    this.value(&mut arm.body);
                });
            });
        }
        for (position, arm) in watchers.into_iter().rev() {
            choice.arms.insert(position, arm);
        }
        // The twin of an enum without fields has one more variant, which holds the mode and cannot be made.
        if !has_catch_all {
            choice.arms.push(syn::parse_quote!(_ => ::core::unreachable!(),));
        }
    }
}
