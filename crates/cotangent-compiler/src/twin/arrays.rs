//! The syntax of `ndarray`: arrays that are borrowed from plain data, and `azip!`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, ExprMethodCall, Macro, Pat, Token, Type};

use super::Rewriter;
use super::constants::variable;
use super::scope::Binding;
use super::types::last_name;
use crate::syntax::names::Words;
use crate::syntax::{generated, private_at};

/// Methods whose results borrow the items, and so cannot be lifted afterwards.
const VIEWING_METHODS: Words = Words("view t rows columns diag outer_iter indexed_iter");

const SHAPE_METHODS: Words = Words("nrows ncols dim ndim raw_dim shape");

/// Whether `ty` is a shared view, whose plain form must borrow from somewhere.
pub fn is_view(ty: &Type) -> bool {
    const VIEWS: Words =
        Words("ArrayView ArrayView0 ArrayView1 ArrayView2 ArrayView3 ArrayView4 ArrayView5 ArrayView6 ArrayViewD");
    cfg!(feature = "ndarray") && matches!(ty, Type::Path(ty) if VIEWS.has(last_name(&ty.path)))
}

/// Whether this may be a method that only reads an array.
pub fn reads_array(call: &ExprMethodCall) -> bool {
    cfg!(feature = "ndarray")
        && call.args.is_empty()
        && (VIEWING_METHODS.has(&call.method) || SHAPE_METHODS.has(&call.method))
}

/// `pattern in producer`, or `index pattern`.
struct Clause {
    index: Option<syn::Ident>,
    pattern: Pat,
    producer: Option<Expr>,
}

impl Parse for Clause {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let is_index = input.cursor().ident().is_some_and(|(word, _)| word == "index") && !input.peek2(Token![in]);
        Ok(Clause {
            index: is_index.then(|| input.parse()).transpose()?,
            pattern: Pat::parse_single(input)?,
            producer: input.parse::<Option<Token![in]>>()?.map(|_| input.parse()).transpose()?,
        })
    }
}

impl ToTokens for Clause {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (index, pattern, producer) = (&self.index, &self.pattern, self.producer.iter());
        tokens.extend(quote!(#index #pattern #(in #producer)*));
    }
}

/// The input of `azip!`.
pub struct Zipped {
    clauses: Punctuated<Clause, Token![,]>,
    body: Expr,
}

impl Zipped {
    pub fn of(call: &Macro) -> Option<Self> {
        let parse = |input: ParseStream| {
            let clauses;
            syn::parenthesized!(clauses in input);
            Ok(Zipped { clauses: Punctuated::parse_terminated(&clauses)?, body: input.parse()? })
        };
        (last_name(&call.path) == "azip").then(|| call.parse_body_with(parse).ok())?
    }

    pub fn expressions(self) -> Vec<Expr> {
        self.clauses.into_iter().filter_map(|clause| clause.producer).chain([self.body]).collect()
    }
}

impl Rewriter {
    /// Rewrites the plain receiver of a call that [`reads_array`]. An array that is viewed becomes its twin, and anything
    /// else is borrowed as it is.
    pub(super) fn array_receiver(&mut self, receiver: &mut Expr, method: &syn::Ident) {
        let span = generated(method.span());
        let (private, mode) = (private_at(span), self.mode.clone());
        let steps = VIEWING_METHODS.has(method).then(|| {
            let kept = variable(receiver).and_then(|_| self.lending_step(receiver));
            let step = kept.unwrap_or_else(|| quote!(copied::<#mode>()));
            quote!(.only_array().#step)
        });
        self.written(receiver);
        *receiver = Expr::Verbatim(quote_spanned!(span=> (*#private::Lift(&#receiver).peel() #steps.0)));
    }

    pub(super) fn zipped(&mut self, Zipped { mut clauses, mut body }: Zipped) -> TokenStream {
        clauses.iter_mut().flat_map(|clause| &mut clause.producer).for_each(|producer| self.value(producer));
        self.scoped(|this| {
            clauses.iter_mut().for_each(|clause| this.pattern(&mut clause.pattern, Binding::Part));
            this.value(&mut body);
        });
        quote!((#clauses) #body)
    }
}
