//! Asks rustc whether the compiler read a function as rustc does.
//!
//! Each function gets a constant `bool`. It is false if a literal or an outside constant has another type than was
//! inferred, if a name that was taken for std's is not, or if a trait in scope takes over a method. The code must
//! compile even then, and all its tokens are the macro's, so that lints pass it by.

mod copy;
mod probes;
mod spelling;

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::syntax::{located, private};
use crate::types::{Ty, Types};
use crate::unit::FunctionId;

fn name(function: FunctionId) -> Ident {
    format_ident!("COTANGENT_AUDIT_{}", function.0)
}

/// Whether these functions, and the types of the unit, were read correctly.
pub(crate) fn verdict(functions: &BTreeSet<FunctionId>) -> TokenStream {
    let (private, names) = (private(), functions.iter().copied().map(name));
    quote!(#private::audit::all(&[COTANGENT_AUDIT_TYPES #(, #names)*]))
}

/// The constants that verdicts name. `used` are the types of which values were lowered.
pub(crate) fn constants(types: &Types, functions: &BTreeSet<FunctionId>, used: &[Ty]) -> TokenStream {
    if functions.is_empty() {
        return TokenStream::new();
    }
    let constants = functions.iter().filter_map(|&id| {
        let (body, name) = (types.body(id).ok()?, name(id));
        let (probes, literals) = (probes::of_body(types, &body), copy::literals(types, id, &body).into_iter());
        let lints = copy::lints(&types.unit[id].attributes);
        Some(quote!(#(#lints)* const #name: ::core::primitive::bool = #probes #(&& #literals)*;))
    });
    let shared = probes::of_types(types, used);
    let items = quote!(const COTANGENT_AUDIT_TYPES: ::core::primitive::bool = #shared; #(#constants)*);
    located(items, Span::call_site())
}

/// A constant expression: whether each slot comes to have the type of its code, once `closure` is checked.
fn question(codes: &[&str], closure: TokenStream) -> TokenStream {
    let slots: Vec<Ident> = (0..codes.len()).map(slot).collect();
    let (private, codes) = (private(), codes.iter().map(|code| format_ident!("{code}")));
    quote!(({
        use #private::audit::{self as cotangent_audit, Agrees as _, Disagrees as _};
        #(let #slots = cotangent_audit::slot();)*
        let _ = &#closure;
        cotangent_audit::all(&[#(cotangent_audit::is(#slots, cotangent_audit::Code::#codes)),*])
    }))
}

fn slot(position: usize) -> Ident {
    format_ident!("cotangent_slot_{position}")
}
