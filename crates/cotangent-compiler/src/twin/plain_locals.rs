//! Which variables stay plain floats: those that only quiet expressions reach, and that a callee may need plain.
//!
//! The analysis goes by name, so a name qualifies only if all its bindings in the function do.

use std::collections::{HashMap, HashSet};

use proc_macro2::Ident;
use syn::{Expr, Pat};

use super::constants::{Quiet, base, is_compound_assignment, parent, quiet, variable};
use super::types::{float, last_name};
use crate::syntax::mentions;
use crate::syntax::names::{FLOAT_METHODS, TO_BITS, is_constant, is_std_method, text};
use crate::syntax::visit::{self, Visit};

#[derive(Default)]
pub struct PlainLocals(HashMap<String, Quiet>);

/// The variables of a `let` with their values, if each has one of its own.
pub fn simple_bindings<'a>(pattern: &'a Pat, value: &'a Expr) -> Option<Vec<(&'a Ident, &'a Expr)>> {
    match (pattern, value) {
        (Pat::Ident(name), _) if name.by_ref.is_none() && name.subpat.is_none() => Some(vec![(&name.ident, value)]),
        (Pat::Type(typed), _) if float(&typed.ty).is_some() => simple_bindings(&typed.pat, value),
        (Pat::Tuple(names), Expr::Tuple(values)) if names.elems.len() == values.elems.len() => {
            let each = names.elems.iter().zip(&values.elems).map(|(name, value)| simple_bindings(name, value));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

#[derive(Default)]
pub struct Uses {
    /// Everything that each name is bound or assigned to.
    sources: HashMap<String, Vec<Expr>>,
    /// Names whose type cannot depend on whether a cast's operand is active.
    of_fixed_type: HashSet<String>,
    /// Names that are bound or used in some other way than by value.
    ruled_out: HashSet<String>,
    /// Names in the arguments of a call that may have no twin.
    wanted: HashSet<String>,
    in_arguments: bool,
}

impl Uses {
    fn rule_out(&mut self, place: &Expr) {
        self.ruled_out.extend(variable(base(place)).map(text));
    }

    fn assign(&mut self, place: &Expr, value: &Expr) {
        match (variable(place), place) {
            (Some(name), _) => {
                self.sources.entry(text(name)).or_default().push(value.clone());
                self.of_fixed_type.insert(text(name));
            }
            (_, Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. })) => {
                elems.iter().for_each(|element| self.assign(element, place));
            }
            (_, Expr::Struct(record)) => record.fields.iter().for_each(|field| self.assign(&field.expr, place)),
            (_, Expr::Call(tuple)) => tuple.args.iter().for_each(|element| self.assign(element, place)),
            _ => self.rule_out(place),
        }
    }
}

impl<'ast> Visit<'ast> for Uses {
    fn visit_item(&mut self, _: &'ast syn::Item) {}

    fn visit_pat_ident(&mut self, name: &'ast syn::PatIdent) {
        self.ruled_out.insert(text(&name.ident));
        self.sources.entry(text(&name.ident)).or_default();
        visit::visit_pat_ident(self, name);
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        let Some(init) = &local.init else { return visit::visit_local(self, local) };
        let Some(bindings) = simple_bindings(&local.pat, &init.expr) else {
            self.rule_out(&init.expr);
            return visit::visit_local(self, local);
        };
        for (name, value) in bindings {
            self.sources.entry(text(name)).or_default().push(value.clone());
            self.of_fixed_type.extend(matches!(local.pat, Pat::Type(_)).then(|| text(name)));
        }
        self.visit_local_init(init);
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        let outer = self.in_arguments;
        match expr {
            Expr::Assign(assignment) => self.assign(&assignment.left, &assignment.right),
            Expr::Binary(binary) if is_compound_assignment(&binary.op) => self.assign(&binary.left, &binary.right),
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Match(syn::ExprMatch { expr, .. })
            | Expr::Let(syn::ExprLet { expr, .. }) => self.rule_out(expr),
            Expr::Field(_) | Expr::Index(_) => parent(expr).into_iter().for_each(|parent| self.rule_out(parent)),
            Expr::MethodCall(call) if TO_BITS.has(&call.method) => self.in_arguments = true,
            Expr::MethodCall(call) if !FLOAT_METHODS.has(&call.method) => {
                self.rule_out(&call.receiver);
                self.in_arguments |= !is_std_method(&call.method);
            }
            Expr::Call(_) | Expr::Struct(_) => self.in_arguments = true,
            Expr::Path(_) if self.in_arguments => self.wanted.extend(variable(expr).map(text)),
            _ => {}
        }
        visit::visit_expr(self, expr);
        self.in_arguments = outer;
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        if super::macros::is_std(call) {
            return super::macros::expressions(call).iter().for_each(|expr| Visit::visit_expr(self, expr));
        }
        let mentioned = |name: &&String| mentions(&call.tokens, &|other| text(other) == **name);
        self.ruled_out.extend(self.sources.keys().filter(mentioned).cloned());
    }

    /// A macro defined in the body can mention the variables before it.
    fn visit_stmt(&mut self, statement: &'ast syn::Stmt) {
        match statement {
            syn::Stmt::Item(syn::Item::Macro(definition)) => self.visit_macro(&definition.mac),
            _ => visit::visit_stmt(self, statement),
        }
    }
}

impl PlainLocals {
    pub fn of(visit: &dyn Fn(&mut Uses)) -> Self {
        let mut uses = Uses::default();
        visit(&mut uses);
        let mut wanted: Vec<_> = uses.wanted.iter().cloned().collect();
        let mut plain = HashMap::new();
        while let Some(name) = wanted.pop() {
            let Some(sources) = uses.sources.get(&name).filter(|_| !uses.ruled_out.contains(&name)) else { continue };
            if plain.insert(name, Quiet::Integer).is_none() {
                let mut operands = Uses { in_arguments: true, ..Uses::default() };
                sources.iter().for_each(|source| operands.visit_expr(source));
                wanted.extend(operands.wanted);
            }
        }
        // Each round only raises a name's level or removes it. Going in source order settles a chain in one round.
        let mut names: Vec<_> = plain.keys().cloned().collect();
        names.sort_by_cached_key(|name| syn::spanned::Spanned::span(&uses.sources[name][0]).byte_range().start);
        loop {
            let mut settled = true;
            for name in &names {
                let Some(&before) = plain.get(name) else { continue };
                let place = |place: &Expr| match (variable(place).and_then(|name| plain.get(&text(name))), base(place))
                {
                    (Some(&level), _) => Some(level),
                    (None, Expr::Path(root)) => {
                        let is_bound = uses.sources.contains_key(&text(last_name(&root.path)));
                        let is_generic = root.qself.is_some() || root.path.segments[0].ident == "Self";
                        (is_constant(last_name(&root.path)) && !is_bound && !is_generic).then_some(Quiet::Plain)
                    }
                    _ => None,
                };
                let level =
                    uses.sources[name].iter().try_fold(before, |level, source| Some(level.max(quiet(source, &place)?)));
                let level = level.filter(|&level| level < Quiet::Cast || !uses.of_fixed_type.contains(name));
                settled &= level == Some(before);
                match level {
                    Some(level) => plain.insert(name.clone(), level),
                    None => plain.remove(name),
                };
            }
            let count = plain.len();
            if settled {
                plain.retain(|_, level| *level > Quiet::Integer);
                if plain.len() == count {
                    return PlainLocals(plain);
                }
            }
        }
    }

    pub fn has(&self, name: &Ident) -> bool {
        self.0.contains_key(&text(name))
    }

    pub fn casts(&self, name: &Ident) -> bool {
        self.0.get(&text(name)) == Some(&Quiet::Cast)
    }
}
