//! Derivative calls inside a twin, and what their closures take from it. See Note [Nesting] in the run-time crate.

use std::collections::{BTreeMap, HashSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, Token};

use super::Rewriter;
use super::captures::changed_variables;
use super::constants::{base, variable};
use super::scope::{Binding, Scope};
use super::types::last_name;
use crate::syntax::names::{DERIVATIVE_MACROS, WRITING_METHODS, text};
use crate::syntax::visit_mut::VisitMut;
use crate::syntax::{generated, is_punct, mentions, private, private_at, regroup, substitute};

/// The twins around a derivative call, outermost first. A twin puts this before the input of each call in it.
#[derive(Clone, Default)]
pub struct Surroundings {
    levels: Vec<Level>,
    /// Whether a twin wrote them. If none did, none may be around.
    are_given: bool,
}

#[derive(Clone)]
struct Level {
    mode: TokenStream,
    /// The variables of this twin that the call's function mentions.
    variables: Vec<String>,
}

impl Surroundings {
    /// The mode of the twin that the call stands in.
    pub fn mode(&self) -> Option<&TokenStream> {
        self.levels.last().map(|level| &level.mode)
    }

    /// Whether the call's function mentions a variable of this name from one of the twins.
    pub fn has_variable(&self, name: &Ident) -> bool {
        self.levels.iter().any(|level| level.variables.contains(&text(name)))
    }

    /// Statements that fail to compile if a twin is around the call and has not said so.
    pub fn check(&self) -> Option<TokenStream> {
        let private = private();
        (!self.are_given).then(|| quote!(use #private::Outermost as _; #private::Level.enter_level();))
    }
}

impl ToTokens for Surroundings {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let levels = self.levels.iter().map(|Level { mode, variables }| quote!((#mode) [#(#variables)*]));
        tokens.extend(quote!(@[#(#levels)*]));
    }
}

impl Parse for Surroundings {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.parse::<Option<Token![@]>>()?.is_none() {
            return Ok(Surroundings::default());
        }
        let list;
        syn::bracketed!(list in input);
        let mut levels = Vec::new();
        while !list.is_empty() {
            let (mode, names);
            syn::parenthesized!(mode in list);
            syn::bracketed!(names in list);
            let variables = std::iter::from_fn(|| names.parse::<syn::LitStr>().ok()).map(|name| name.value()).collect();
            levels.push(Level { mode: mode.parse()?, variables });
        }
        Ok(Surroundings { levels, are_given: true })
    }
}

/// A call's input as the user wrote it.
pub fn without_surroundings(input: TokenStream) -> TokenStream {
    let rest = |input: ParseStream| input.parse::<Surroundings>().and_then(|_| input.parse());
    rest.parse2(input.clone()).unwrap_or(input)
}

/// Tells the calls in an item's plain copy that they are outermost, though the item is declared in a twin.
pub struct Outermost<'a>(pub &'a Scope);

impl Outermost<'_> {
    fn input_of(&self, name: &Ident, input: TokenStream) -> TokenStream {
        if !is_derivative_macro(&name.clone().into(), self.0) {
            return self.within(input);
        }
        let (none, input) = (Surroundings::default(), self.within(without_surroundings(input)));
        quote!(#none #input)
    }

    fn within(&self, tokens: TokenStream) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let tell = |end: usize| match &tokens[..=end] {
            [.., TokenTree::Ident(name), bang, TokenTree::Group(input)] if is_punct(Some(bang), '!') => {
                regroup(input, self.input_of(name, input.stream()))
            }
            [.., TokenTree::Group(group)] => regroup(group, self.within(group.stream())),
            _ => tokens[end].clone(),
        };
        (0..tokens.len()).map(tell).collect()
    }
}

impl VisitMut for Outermost<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = self.input_of(last_name(&call.path), call.tokens.clone());
    }
}

/// The same for a plain copy of a call's closure.
pub fn as_outermost(body: &Expr) -> Expr {
    let mut body = body.clone();
    Outermost(&Scope::default()).visit_expr_mut(&mut body);
    body
}

pub fn is_derivative_macro(path: &syn::Path, scope: &Scope) -> bool {
    scope.macro_named(last_name(path)).is_none() && DERIVATIVE_MACROS.has(last_name(&scope.in_full(path)))
}

/// The variables of outer twins in a nested call's closure.
#[derive(Default)]
pub struct Outer {
    surroundings: Surroundings,
    /// Those that it may change, whose copies in its own mode therefore cannot be kept.
    changed: HashSet<String>,
    /// The others, each with its level and the cell for its copy.
    cells: BTreeMap<Ident, (usize, Ident)>,
}

/// Whether a method runs on an outer variable itself. Any other gets a copy in the closure's mode, to read.
fn runs_in_place(call: &ExprMethodCall) -> bool {
    WRITING_METHODS.has(&call.method) || matches!(*call.receiver, Expr::Paren(_))
}

impl Rewriter {
    /// What a call's input starts with in this twin: its surroundings, and its function as the user wrote it.
    pub(super) fn nested_function(&self, function: &Expr) -> TokenStream {
        let mut surroundings = self.outer.surroundings.clone();
        surroundings.levels.push(Level { mode: self.mode.clone(), variables: Vec::new() });
        surroundings.levels.iter_mut().for_each(|level| level.variables.clear());
        let (own_level, mut seen) = (surroundings.levels.len() - 1, HashSet::new());
        for (name, binding) in self.locals.iter().rev().filter(|(name, _)| seen.insert(name)) {
            let level = match *binding {
                Binding::Plain | Binding::NoDerivative => continue,
                Binding::Outer(level) => level,
                Binding::Twin | Binding::Part | Binding::Open => own_level,
            };
            if mentions(function, &|word| text(word) == *name) {
                surroundings.levels[level].variables.push(name.clone());
            }
        }
        // `Self` is a twin here, and the call needs the original.
        let original =
            |word: &Ident, _: &[_]| self.self_type.as_ref().filter(|_| word == "Self").map(ToTokens::to_token_stream);
        let function = substitute(function, &original);
        quote!(#surroundings #function)
    }

    /// Makes this the rewriter of a closure with `body`, in a call that has these surroundings.
    pub fn nest(&mut self, surroundings: &Surroundings, body: &Expr) {
        for (index, level) in surroundings.levels.iter().enumerate() {
            self.locals.extend(level.variables.iter().map(|name| (name.clone(), Binding::Outer(index))));
        }
        let changed = changed_variables(body, runs_in_place);
        self.outer = Outer { surroundings: surroundings.clone(), changed, cells: BTreeMap::new() };
    }

    /// The level of the outer variable that `place` is, or is part of.
    pub(super) fn outer_level(&self, place: &Expr) -> Option<usize> {
        match self.binding(variable(base(place))?)? {
            Binding::Outer(level) => Some(level),
            _ => None,
        }
    }

    pub(super) fn is_changed_in_place(&self, call: &ExprMethodCall) -> bool {
        self.outer_level(&call.receiver).is_some() && runs_in_place(call)
    }

    /// The function from a derivative part of `level` to one of this closure.
    fn embedding(&self, level: usize) -> TokenStream {
        let (private, levels) = (private(), &self.outer.surroundings.levels);
        let modes = levels[level + 1..].iter().map(|level| &level.mode).chain([&self.mode]);
        let embedded = modes.fold(quote!(__part), |part, mode| quote!(<#mode as #private::Layer>::embed(#part)));
        quote!(|__part| #embedded)
    }

    /// The step of `Shift` that lends a variable's copy, if that can be kept.
    fn viewing_step(&mut self, place: &Expr, level: usize) -> Option<TokenStream> {
        let name = variable(place).filter(|name| !self.outer.changed.contains(&text(name)))?;
        let next = format_ident!("__outer_cell{}", self.outer.cells.len());
        let embedding = self.embedding(level);
        let (_, cell) = self.outer.cells.entry(name.clone()).or_insert((level, next));
        Some(quote!(view(#cell, #embedding)))
    }

    fn shift(&self, value: TokenStream, level: usize) -> TokenStream {
        let (private, mode) = (private_at(generated(value.span())), &self.outer.surroundings.levels[level].mode);
        quote!(#private::shift::<#mode, _>(#value))
    }

    /// An outer variable that is read by value, in this closure's mode.
    pub(super) fn read_outer(&mut self, name: &Expr, level: usize) -> Expr {
        let (viewed, embedding) = (self.viewing_step(name, level).into_iter(), self.embedding(level));
        let shift = self.shift(quote!(#name.__reborrow()), level);
        Expr::Verbatim(quote_spanned! {generated(name.span())=>
            #shift.floatless().owned_floatless().read_only() #(.#viewed)* .converted(#embedding).0
        })
    }

    /// A place in an outer variable, as a place in this closure's mode.
    pub(super) fn lend_outer(&mut self, place: &Expr, level: usize) -> Expr {
        let embedding = self.embedding(level);
        let step = self.viewing_step(place, level).unwrap_or_else(|| quote!(copied(#embedding)));
        let shift = self.shift(quote!(&#place), level);
        Expr::Verbatim(quote_spanned!(generated(place.span())=> (*#shift.peel().floatless().#step.0)))
    }

    pub(super) fn outer_cells(&self) -> TokenStream {
        let (mode, wrapper) = (&self.mode, self.cell_wrapper());
        let declare = |(name, (level, cell)): (&Ident, &(usize, Ident))| {
            let shift = self.shift(quote!(&#name), *level);
            quote!(let #cell = &#wrapper(#shift.peel().floatless().cell::<#mode>());)
        };
        self.outer.cells.iter().map(declare).collect()
    }
}
