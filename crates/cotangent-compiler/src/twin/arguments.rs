//! Calls of functions and methods. See Note [Argument forms] in the run-time crate.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath};

use super::Rewriter;
use super::arrays::reads_array;
use super::blocks::is_open_call;
use super::captures::takes_twin;
use super::constants::{Quiet, Root, base, parent, variable};
use super::diversions::Diversion;
use super::entries::{is_conversion, may_borrow_matrix};
use super::lu::{is_lu, is_lu_method};
use super::matrices::BINARY_METHODS;
use super::paths::{Named, turbofish};
use super::scope::Binding;
use super::setters;
use super::types::last_name;
use crate::syntax::names::{
    ACCESSORS, CONSUMING_METHODS, FLOAT_METHODS, FLOAT_ONLY_METHODS, FROM_FLOATS, GENERIC_FUNCTIONS, GENERIC_OWNERS,
    NUMERIC_TRAITS, OPEN_OWNERS, OPEN_RESULTS, STD_TRAITS, STORING_METHODS, TO_BITS, is_capitalised, is_matrix_crate,
    is_std_method, joins_arrays,
};
use crate::syntax::visit::{self, Visit};
use crate::syntax::{private, private_at};

impl Rewriter {
    pub(super) fn call(&mut self, call: &mut ExprCall, is_used: bool) -> Expr {
        self.guard_threads_of_function(call);
        let callee = match &*call.func {
            Expr::Group(group) => &group.expr,
            callee => callee,
        };
        let is_local =
            variable(callee).is_some_and(|name| self.binding(name).is_some()) || self.is_code_constant(callee);
        let (Expr::Path(callee), false) = (callee.clone(), is_local) else {
            let is_plain = self.root(&call.func).is_some();
            self.written(&mut call.func);
            call.args.iter_mut().for_each(|argument| self.argument(argument, is_plain));
            return if is_plain { self.lifted(&*call) } else { Expr::Call(call.clone()) };
        };
        let named = if callee.qself.is_some() { Named::Generic } else { self.named(&callee.path) };
        let full = self.scope.in_full(&callee.path);
        let owner = full.segments.iter().nth_back(1).map(|owner| &owner.ident);
        let is_std_module = self.is_in_std(&callee.path);
        let is_std = owner.is_some_and(|owner| {
            [GENERIC_OWNERS, STD_TRAITS, NUMERIC_TRAITS].iter().any(|set| set.has(owner))
                && (is_capitalised(owner) && !self.scope.declares_type(owner) || is_std_module)
        });
        if is_conversion(&full) {
            call.args.iter_mut().for_each(|argument| self.plain_or_twin(argument));
            *call.func = Expr::Verbatim(quote::ToTokens::into_token_stream(self.twin_arguments(&callee.path)));
            return Expr::Call(call.clone());
        }
        if matches!(named, Named::Function) && !is_std {
            // One type of entry serves all the arguments, so a constant cannot stay plain beside another.
            if is_matrix_crate(&full.segments[0].ident.to_string()) && call.args.len() > 1 || joins_arrays(call) {
                call.args.iter_mut().for_each(|argument| self.operand(argument));
                *call.func = Expr::Verbatim(quote::ToTokens::into_token_stream(self.twin_arguments(&callee.path)));
                return Expr::Call(call.clone());
            }
            return self.function_call(&callee, call, is_used);
        }
        let is_generic = is_std || matches!(named, Named::Generic);
        let is_constructor = callee.qself.is_none() && is_capitalised(last_name(&callee.path));
        for (index, argument) in call.args.iter_mut().enumerate() {
            match is_constructor.then(|| self.owner(&callee.path)).flatten() {
                Some(owner) => self.field_value(&owner, &index.into(), argument),
                None => self.argument(argument, !is_generic || FROM_FLOATS.has(last_name(&callee.path))),
            }
        }
        let function = match named {
            Named::Function => quote::ToTokens::into_token_stream(self.twin_arguments(&callee.path)),
            _ => self.path_value(&callee),
        };
        *call.func = Expr::Verbatim(function);
        let name = last_name(&callee.path);
        let is_open = OPEN_RESULTS.has(name) || owner.is_some_and(|owner| OPEN_OWNERS.has(owner));
        if is_generic || is_capitalised(name) || is_open { Expr::Call(call.clone()) } else { self.constructed(call) }
    }

    fn is_in_std(&self, path: &syn::Path) -> bool {
        let full = self.scope.in_full(path);
        ["std", "core", "alloc"].iter().any(|root| full.segments[0].ident == root)
    }

    /// An argument whose callee gets it in one form, annotated or not.
    pub(super) fn argument(&mut self, argument: &mut Expr, may_expect_plain: bool) {
        match argument {
            Expr::Closure(closure) => self.closure(closure, Binding::Part),
            _ if may_expect_plain => self.preferably_plain(argument),
            _ => self.value(argument),
        }
    }

    fn function_call(&mut self, callee: &ExprPath, call: &ExprCall, is_used: bool) -> Expr {
        let may_be_active = !call.args.iter().all(|argument| self.is_inert(argument));
        let forms = |(position, argument): (usize, &Expr)| match self.root(argument) {
            Some(_) if may_be_active => self.rooted_forms(argument, Some(self.sway(call, position))),
            _ => self.forms(argument),
        };
        let arguments: Vec<_> = call.args.iter().enumerate().map(forms).collect();
        let twin = self.twin_arguments(&callee.path);
        if let Some(name) = twin.get_ident().filter(|_| self.captures.is_some() && arguments.is_empty()) {
            return self.isolated_call(name);
        }
        // Lifting a result hides the expected type, which a generic callee may need, and is unreachable after one that
        // diverges.
        let name = last_name(&twin);
        let is_generic = GENERIC_FUNCTIONS.has(name) || OPEN_RESULTS.has(name) || self.is_in_std(&twin);
        let guess = if is_generic || !is_used { quote!(generic) } else { quote!(concrete) };
        let (answer, mode, generics, path) = (self.ask(&callee.path), &self.mode, turbofish(&twin), &twin);
        Expr::Verbatim(
            quote_spanned!(answer.span()=> (#answer!(call #mode, #guess [#path] [#generics] #(#arguments)*))),
        )
    }

    /// rustc refuses to import a function that hides a glob's, if a macro such as `#[test]` has emitted it. A dummy in
    /// between stops that, but hides the function from the arguments, so it serves only a call that has none.
    fn isolated_call(&mut self, name: &syn::Ident) -> Expr {
        let outer = self.open_scope();
        let (answer, dummy, mode) = (self.ask(&name.clone().into()), crate::syntax::respanned(name), &self.mode);
        let call = quote!((#answer!(call #mode, concrete [__callee] [])));
        let scope = self.close_scope(outer, quote!(fn #dummy() {}), call);
        Expr::Verbatim(quote!((match #name { __callee => { #scope } })))
    }

    /// An argument in the forms that a callee's macro chooses from.
    pub(super) fn forms(&mut self, argument: &Expr) -> TokenStream {
        let mut twin = argument.clone();
        let (place, is_lent) = match argument {
            Expr::Reference(reference) if reference.mutability.is_none() => (&*reference.expr, true),
            place => (place, false),
        };
        if self.root(place).is_some() {
            if !is_lent {
                return self.rooted_forms(argument, None);
            }
            let mut plain = place.clone();
            self.written(&mut plain);
            // A part of a data set costs its own size, not the whole's.
            let is_whole = parent(place).is_none() || self.root(place) == Some(Root::Constant);
            if is_whole && self.root(place) != Some(Root::NoDerivative) {
                self.value(&mut twin);
                return quote!([constant #twin, &#plain]);
            }
            let lent = self.lend(&plain, false);
            return quote!([constant &#lent, &#plain]);
        }
        self.argument(&mut twin, true);
        let is_aggregate = !matches!(argument, Expr::Path(_)) && self.quiet(argument).is_none();
        if is_aggregate && self.is_inert(argument) {
            let form = if matches!(place, Expr::Closure(_)) { quote!(constant) } else { quote!(computed) };
            return quote!([#form #twin, #argument]);
        }
        let binding = variable(base(place)).and_then(|name| self.binding(name));
        let form = match (binding, place) {
            (None | Some(Binding::Plain), _) => quote!(any),
            (Some(Binding::Part), _) | (Some(Binding::Twin), Expr::Field(_)) => quote!(borrowed),
            _ => quote!(variable),
        };
        let has_known_type = match argument {
            Expr::Binary(_) | Expr::Unary(_) => !mentions_open(self, argument),
            Expr::MethodCall(call) => FLOAT_METHODS.has(&call.method),
            _ => !is_lent && matches!(binding, Some(Binding::Twin | Binding::Part)) && !matches!(place, Expr::Field(_)),
        };
        if has_known_type && self.quiet(argument).is_none() {
            let (private, mode) = (private_at(argument.span()), &self.mode);
            return quote_spanned!(argument.span()=> [#form #twin; __enter(#private::hint::<_, #mode>())]);
        }
        quote!([#form #twin])
    }

    /// A constant or a capture, passed by value. A float adapts to its callee. A reference does not, and only its callee
    /// tells the two apart.
    ///
    /// Beside other twins it has a `sway`, since even a callee without a twin may want a number. See Note [Leaning].
    fn rooted_forms(&mut self, place: &Expr, sway: Option<TokenStream>) -> TokenStream {
        let (mut twin, mut plain) = (place.clone(), place.clone());
        self.written(&mut plain);
        self.value(&mut twin);
        let plain = sway.map_or_else(|| quote!(#plain), |sway| self.leaning(&plain, &sway));
        quote!([rooted #twin, #plain])
    }

    /// The value of `place`. A plain float becomes what its context expects, or failing that what `sway` says.
    pub(super) fn leaning(&self, place: &Expr, sway: &TokenStream) -> TokenStream {
        let (private, mode) = (private(), &self.mode);
        quote!(match #private::Lift((#place).__reborrow()).float() {
            __constant => {
                let __leaning = __constant.leaning::<#mode, _>(#sway);
                __constant.settle(&__leaning)
            }
        })
    }

    /// Whether an argument that rustc checks after the one at `position` may hold a number. It checks closures last.
    fn sway(&self, call: &ExprCall, position: usize) -> TokenStream {
        let private = private();
        let is_later = |&(at, argument): &(usize, &Expr)| at > position || matches!(argument, Expr::Closure(_));
        let later = call.args.iter().enumerate().filter(is_later);
        later.fold(quote!(#private::Unswayed), |so_far, (_, argument)| self.swayed_by(argument, so_far))
    }

    fn swayed_by(&self, argument: &Expr, so_far: TokenStream) -> TokenStream {
        let private = private();
        let has_known_type = |name| matches!(self.binding(name), Some(Binding::Twin | Binding::Part));
        match argument {
            _ if self.is_inert(argument) || self.root(argument).is_some() => so_far,
            _ if self.quiet(argument).is_some_and(|quiet| quiet < Quiet::Cast) => so_far,
            _ if variable(argument).is_some_and(has_known_type) => {
                quote!(#private::Lift(&#argument).peel().floatless().sways(#so_far))
            }
            Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
                self.swayed_by(expr, so_far)
            }
            Expr::Binary(binary) => self.swayed_by(&binary.left, self.swayed_by(&binary.right, so_far)),
            Expr::MethodCall(call) if call.method == "len" => so_far,
            _ => quote!(#private::Swayed),
        }
    }

    /// Whether `expr` means the same in plain code: it mentions no variable of the twin and no generic type.
    fn is_inert(&self, expr: &Expr) -> bool {
        struct Search<'a>(&'a Rewriter, bool);
        impl<'ast> Visit<'ast> for Search<'_> {
            fn visit_ident(&mut self, name: &'ast syn::Ident) {
                self.1 |= self.0.binding(name).is_some() || self.0.is_generic(name) && !self.0.is_length(name);
            }
            fn visit_expr(&mut self, expr: &'ast Expr) {
                self.1 |= matches!(expr, Expr::Return(_) | Expr::Try(_));
                if !self.1 {
                    visit::visit_expr(self, expr);
                }
            }
            fn visit_member(&mut self, _: &'ast syn::Member) {}
            fn visit_macro(&mut self, call: &'ast syn::Macro) {
                self.1 |= !call.path.is_ident("vec")
                    || crate::syntax::mentions(&call.tokens, &|name| self.0.binding(name).is_some());
            }
        }
        let mut search = Search(self, self.in_unknown_macro);
        search.visit_expr(expr);
        !search.1
    }

    pub(super) fn diverted_call(
        &mut self,
        call: &mut ExprMethodCall,
        is_used: bool,
        diversion: Option<Diversion>,
    ) -> Expr {
        self.guard_threads_of_method(call);
        let (is_std, is_open) = (is_std_method(&call.method), is_open_call(call));
        self.lookups.uses_algebra |= crate::syntax::names::ALGEBRA_METHODS.has(&call.method);
        let (is_float, may_set_param) = (FLOAT_METHODS.has(&call.method), setters::may_set_param(call, is_used));
        let (root, takes_twin) = (self.root(&call.receiver), takes_twin(call, self.lists_params()));
        let function = self.passes_function(call).then(|| call.args.pop()).flatten();
        let stores = STORING_METHODS.has(&call.method);
        let sink = call.args.last().filter(|_| stores).and_then(|value| self.sink(&call.receiver, value));
        let (is_in_place, is_lu_method) = (self.is_changed_in_place(call), is_lu_method(call));
        let reads_array = !takes_twin && reads_array(call);
        let may_borrow = may_borrow_matrix(call);
        let receiver = &mut *call.receiver;
        match root {
            _ if self.is_unknown_variable(receiver) => {}
            _ if is_lu_method && is_lu(receiver) => self.factorisation(receiver),
            _ if is_in_place => self.written(receiver),
            _ if self.outer_level(receiver).is_some() && CONSUMING_METHODS.has(&call.method) => self.value(receiver),
            _ if TO_BITS.has(&call.method) => self.plain_or_twin(receiver),
            Some(_) if may_borrow => self.unmoved_receiver(receiver),
            Some(_) if is_float || CONSUMING_METHODS.has(&call.method) => self.value(receiver),
            Some(Root::Captured | Root::NoDerivative) if reads_array => self.array_receiver(receiver, &call.method),
            Some(Root::Captured) if !takes_twin => self.written(receiver),
            Some(Root::NoDerivative) if !is_std && takes_twin => {
                self.written(receiver);
                *receiver = self.lend(receiver, false);
            }
            None if FLOAT_ONLY_METHODS.has(&call.method) => self.maybe_plain_float(receiver),
            _ => self.borrowed(receiver),
        }
        for argument in &mut call.args {
            match argument {
                _ if is_float => self.maybe_plain_float(argument),
                _ if BINARY_METHODS.has(&call.method) && self.may_borrow_plain_matrix(argument) => {
                    self.operand(argument)
                }
                _ => self.argument(argument, !is_std || root.is_some()),
            }
        }
        if let Some(Expr::Path(function)) = function {
            call.args.push(Expr::Verbatim(self.path_value(&function)));
        }
        self.turbofish(call);
        let probe = may_set_param.then(|| setters::probe(call, &self.mode));
        let may_be_plain = !is_std && !TO_BITS.has(&call.method) || root.is_some() && !is_float;
        let twin = if let (Some(sink), Some(value)) = (sink, call.args.last_mut()) {
            *value = sink.pass(&*value);
            sink.around(&*call)
        } else if let Some(parallel) = self.parallel_source(call) {
            parallel
        } else if let Some(diverted) = diversion.map(|diversion| diversion.around(call, &self.mode)) {
            if may_be_plain && !is_open { self.lifted(diverted) } else { diverted }
        } else if may_be_plain && !is_open {
            self.lifted(&*call)
        } else if ACCESSORS.has(&call.method) {
            let (private, hint) = (private(), self.hint());
            Expr::Verbatim(quote!(#private::Lift(#call).float().finish(#hint)))
        } else {
            Expr::MethodCall(call.clone())
        };
        match probe {
            Some(around) => around(twin),
            None => twin,
        }
    }

    /// An operand of a float's method. One that a pattern took out of plain data is lifted.
    fn maybe_plain_float(&mut self, operand: &mut Expr) {
        let is_part = variable(base(operand)).is_some_and(|name| self.binding(name) == Some(Binding::Part));
        self.value(operand);
        if is_part {
            let (private, hint) = (private(), self.hint());
            *operand = Expr::Verbatim(quote!(#private::Lift(#operand).by_value().float().finish(#hint)));
        }
    }
}

pub fn mentions_open(rewriter: &Rewriter, expr: &Expr) -> bool {
    crate::syntax::mentions(expr, &|name| rewriter.binding(name) == Some(Binding::Open))
}
