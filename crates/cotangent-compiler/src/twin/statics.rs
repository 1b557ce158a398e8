//! Twin values that must last as long as the program, because their originals do.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Expr, ExprMethodCall, Type, UnOp, parse_quote};

use super::constants::{Root, is_arithmetic, is_float_literal, variable};
use super::function::Callers;
use super::scope::Declaration;
use super::types::last_name;
use super::{Rewriter, mode_parameter};
use crate::syntax::names::{FLOATS, LENDING_METHODS, is_capitalised};
use crate::syntax::visit::{self, Visit};
use crate::syntax::visit_mut::{self, VisitMut};
use crate::syntax::{cfgs, generated, mentions, private, without_clippy};

/// A place of its own, in which to keep one value for each mode.
pub fn table() -> TokenStream {
    let private = private();
    quote!({ static TABLE: #private::Table = #private::Table::new(); &TABLE })
}

/// Whether `expr` is all literals with a float among them, so that rustc would give a reference to it any lifetime.
fn is_promoted(expr: &Expr) -> bool {
    fn has_float(expr: &Expr) -> Option<bool> {
        match expr {
            Expr::Lit(literal) => Some(is_float_literal(&literal.lit)),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, mutability: None, .. })
            | Expr::Unary(syn::ExprUnary { expr, op: UnOp::Neg(_), .. }) => has_float(expr),
            Expr::Binary(binary) if is_arithmetic(&binary.op) => {
                Some(has_float(&binary.left)? | has_float(&binary.right)?)
            }
            Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                elems.iter().try_fold(false, |found, element| Some(found | has_float(element)?))
            }
            _ => None,
        }
    }
    has_float(expr) == Some(true)
}

/// Whether the value of a constant has a function in it, which no conversion can turn into its twin.
///
/// It stays plain if it names any but a float's methods and the `functions` beside it, since that may have no twin.
pub fn holds_code(ty: &Type, value: &Expr, functions: &[&Ident]) -> bool {
    struct Search<'a> {
        functions: &'a [&'a Ident],
        found: bool,
        is_foreign: bool,
    }
    impl<'ast> Visit<'ast> for Search<'_> {
        fn visit_expr(&mut self, expr: &'ast Expr) {
            match expr {
                Expr::Closure(_) => self.found = true,
                Expr::Path(syn::ExprPath { path, .. }) if !is_capitalised(last_name(path)) => {
                    let first = &path.segments[0].ident;
                    self.found = true;
                    self.is_foreign |= !FLOATS.has(first) && !self.functions.contains(&first);
                }
                Expr::Call(call) => call.args.iter().for_each(|argument| self.visit_expr(argument)),
                Expr::Array(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Reference(_) => visit::visit_expr(self, expr),
                Expr::Cast(_) | Expr::Paren(_) | Expr::Group(_) | Expr::Repeat(_) => visit::visit_expr(self, expr),
                _ => {}
            }
        }
    }
    let mut search = Search { functions, found: false, is_foreign: false };
    search.visit_expr(value);
    let has = |word: &str| mentions(ty, &|name| name.to_string().starts_with(word));
    // In a lazy cell the function only makes the value, and what a lock holds may change.
    let is_cell = ["Lazy", "Mutex", "RwLock"].into_iter().any(has);
    let can_be_shared = !has("dyn") || has("Sync");
    search.found && !search.is_foreign && !is_cell && can_be_shared
}

/// The type that makes the twin of a constant.
fn maker(constant: &Ident) -> Ident {
    format_ident!("__Twin{}", constant.to_string().replace('_', "0"), span = generated(constant.span()))
}

/// What a constant that [`holds_code`] gains: a function that evaluates the twin of its value, once for each mode.
pub fn expand(attributes: &[Attribute], name: &Ident, ty: &Type, value: &Expr, mut rewriter: Rewriter) -> TokenStream {
    struct Leak;
    impl VisitMut for Leak {
        fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}

        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            visit_mut::visit_expr_mut(self, expr);
            if let Expr::Reference(reference) = expr {
                let (private, referent) = (private(), &reference.expr);
                *expr = parse_quote!(&*#private::Box::leak(#private::Box::new(#referent)));
            }
        }
    }
    struct Static;
    impl VisitMut for Static {
        fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

        fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}

        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime.get_or_insert_with(|| parse_quote!('static));
            visit_mut::visit_type_reference_mut(self, reference);
        }
    }
    let (private, mode, maker, table) = (private(), mode_parameter(), maker(name), table());
    let (mut ty, mut value) = (ty.clone(), value.clone());
    Static.visit_type_mut(&mut ty);
    Leak.visit_expr_mut(&mut value);
    let (signature, body) =
        rewriter.function(&parse_quote!(fn make() -> #ty), &parse_quote!({ #value }), Callers::Informed);
    let twin = rewriter.twin_type(&ty);
    let (cfgs, lints) = (cfgs(attributes), without_clippy());
    let output = signature.output;
    let definition = rewriter.anonymous(quote! {
        impl<#mode: #private::Mode> #maker<#mode> {
            fn get() -> &'static #twin { #private::Table::get_or_init(#table, || #output { #body }) }
        }
    });
    quote!(#(#cfgs)* #lints struct #maker<#mode>(#mode); #(#cfgs)* #definition)
}

impl Rewriter {
    pub(super) fn is_code_constant(&self, path: &Expr) -> bool {
        variable(path).is_some_and(|name| {
            self.binding(name).is_none() && matches!(self.scope.declaration(name), Some(Declaration::Code))
        })
    }

    /// The twin of `expr` if it must outlive the statement, as the original does.
    pub(super) fn lasting(&mut self, expr: &mut Expr) -> Option<Expr> {
        let (private, mode) = (private(), self.mode.clone());
        match expr {
            Expr::Path(_) if self.is_code_constant(expr) => {
                let maker = maker(variable(expr)?);
                Some(Expr::Verbatim(quote!((*#maker::<#mode>::get()))))
            }
            Expr::Reference(reference) if reference.mutability.is_none() && is_promoted(&reference.expr) => {
                Some(self.promoted(&mut reference.expr))
            }
            Expr::MethodCall(call) if self.fills_a_static(call) => {
                let table = table();
                Some(Expr::Verbatim(quote!(#private::Lift(#call).tabulated::<#mode>(#table).0)))
            }
            Expr::MethodCall(call) if LENDING_METHODS.has(&call.method) => {
                if is_promoted(&call.receiver) {
                    *call.receiver = self.promoted(&mut call.receiver);
                }
                None
            }
            _ => None,
        }
    }

    fn promoted(&mut self, literals: &mut Expr) -> Expr {
        let (private, table) = (private(), table());
        self.value(literals);
        let literals = super::constants::unparenthesised(literals);
        Expr::Verbatim(quote!(#private::promoted(#table, #literals)))
    }

    /// `CELL.get_or_init(..)` with a value that depends on nothing here is a constant.
    fn fills_a_static(&self, call: &ExprMethodCall) -> bool {
        call.method == "get_or_init"
            && self.captures.is_none()
            && self.root(&call.receiver) == Some(Root::Constant)
            && !self.in_unknown_macro
            && !mentions(&call.args, &|name| self.binding(name).is_some() || self.is_generic(name))
    }
}
