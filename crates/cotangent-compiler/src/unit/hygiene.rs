//! Expands one call of a user's macro, and keeps its variables apart from its caller's.
//!
//! Note [Marked names]
//! Each lower-case word that a macro writes gets the number of the expansion. Once that is parsed, only the variables
//! that it binds keep their mark. A name that it uses without binding means what it did beside the definition, so it is
//! followed only where no other variable of the function could be taken for it.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::parse::Parser;
use syn::{Block, Expr, Stmt};

use super::matching::{Unsure, apply, parenthesised};
use crate::syntax::names::is_capitalised;
use crate::syntax::visit::{self, Visit};
use crate::syntax::visit_mut::{self, VisitMut};

const MARK: &str = "__cotangent_expansion_";

/// A name as the user wrote it.
pub(crate) fn unmarked(name: &str) -> &str {
    name.split(MARK).next().unwrap_or(name)
}

/// The macros in scope, the latest last.
#[derive(Clone, Default)]
pub(super) struct Definitions(pub Vec<Definition>);

#[derive(Clone)]
pub(super) struct Definition {
    pub name: Ident,
    /// `None` if an attribute may remove or change it.
    pub rules: Option<TokenStream>,
    /// The variables in scope beside it.
    pub sees: Vec<String>,
}

impl Definitions {
    pub fn find(&self, name: &Ident) -> Option<&Definition> {
        self.0.iter().rfind(|each| super::identifier(&each.name) == unmarked(&super::identifier(name)))
    }

    /// Takes note of an item. Another macro's call, or a module, may define any macro again.
    pub fn meet(&mut self, item: &syn::Item, sees: &[String]) {
        match item {
            syn::Item::Macro(syn::ItemMacro { ident: Some(name), attrs, mac, .. }) => {
                let rules = super::attributes::unsure_of(attrs).is_none().then(|| mac.tokens.clone());
                self.0.push(Definition { name: name.clone(), rules, sees: sees.to_vec() });
            }
            syn::Item::Mod(module) if super::attributes::unsure_of(&module.attrs).is_none() => {}
            syn::Item::Macro(_) | syn::Item::Mod(_) | syn::Item::Verbatim(_) => {
                self.0.iter_mut().for_each(|definition| definition.rules = None);
            }
            _ => {}
        }
    }

    /// The expansion with this number, with all its words marked.
    pub fn expand(&self, definition: &Definition, input: TokenStream, number: usize) -> Result<Expr, Unsure> {
        let own = |token: &TokenTree| match token {
            TokenTree::Ident(word) if word == "self" || word.to_string().starts_with("r#") => Err(Unsure),
            TokenTree::Ident(word) if may_be_variable(word) => {
                Ok(format_ident!("{word}{MARK}{number}", span = word.span()).into())
            }
            // Labels, and the names in a format string, have hygiene too.
            TokenTree::Punct(punct) if punct.as_char() == '\'' => Err(Unsure),
            TokenTree::Literal(text) if text.to_string().replace("{}", "").contains('{') => Err(Unsure),
            _ => Ok(token.clone()),
        };
        let tokens = apply(definition.rules.clone().ok_or(Unsure)?, input, &own)?;
        let stmts = Block::parse_within.parse2(parenthesised(&tokens, &|name| self.find(name).is_some()));
        let stmts = stmts.map_err(|_| Unsure)?;
        // What these declare would outlive the call.
        if stmts.iter().any(|statement| matches!(statement, Stmt::Local(_) | Stmt::Item(_))) {
            return Err(Unsure);
        }
        let expr = Box::new(match &stmts[..] {
            [Stmt::Expr(only, None)] => only.clone(),
            _ => Expr::Block(syn::ExprBlock {
                attrs: Vec::new(),
                label: None,
                block: Block { brace_token: Default::default(), stmts },
            }),
        });
        Ok(Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token: Default::default(), expr }))
    }
}

fn may_be_variable(word: &Ident) -> bool {
    !is_capitalised(word) && syn::parse2::<Ident>(word.to_token_stream()).is_ok()
}

/// How often each name is bound in a tree.
#[derive(Default)]
pub(super) struct Bindings(pub HashMap<String, usize>);

impl Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        *self.0.entry(super::identifier(&binding.ident)).or_default() += 1;
        visit::visit_pat_ident(self, binding);
    }
}

/// Takes the marks off a body in which all macros are expanded. `sees` are the variables beside the definition of each
/// expansion's macro.
pub(super) struct Unmarker<'a> {
    pub bound: Bindings,
    pub sees: &'a [Vec<String>],
    pub doubt: Option<Ident>,
}

impl VisitMut for Unmarker<'_> {
    fn visit_ident_mut(&mut self, word: &mut Ident) {
        let text = word.to_string();
        if text.contains(MARK) {
            *word = Ident::new(unmarked(&text), word.span());
        }
    }

    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        binding.subpat.iter_mut().for_each(|(_, inner)| self.visit_pat_mut(inner));
    }

    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        let word = path.path.get_ident().filter(|_| path.qself.is_none());
        // A word with a capital has no mark, so it must not be a variable's.
        let is_bound = |word: &&Ident| *word != "None" && self.bound.0.contains_key(&super::identifier(word));
        if let Some(word) = word.filter(|word| is_capitalised(word)).filter(is_bound) {
            self.doubt = Some(word.clone());
        }
        if let Some(word) = word
            && let Some((name, number)) = word.to_string().split_once(MARK)
        {
            if self.bound.0.contains_key(&word.to_string()) {
                return;
            }
            let is_seen = number
                .parse()
                .ok()
                .and_then(|at: usize| self.sees.get(at))
                .map(|sees| sees.iter().any(|each| each == name));
            if is_seen.map(usize::from) != Some(self.bound.0.get(name).copied().unwrap_or(0)) {
                self.doubt = Some(Ident::new(name, word.span()));
            }
        }
        visit_mut::visit_expr_path_mut(self, path);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }

    /// Its macros are not expanded here, so their arguments would keep their marks.
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let marked = |word: &Ident| word.to_string().contains(MARK);
        if crate::syntax::mentions(&*item, &marked) {
            self.doubt = Some(format_ident!("item"));
        }
    }
}
