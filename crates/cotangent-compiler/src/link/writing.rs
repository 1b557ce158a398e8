//! The direct entry of a function with `&mut` parameters.
//!
//! Its floats are read back from the cells that they were copied to, so it must not be able to move those. That is so
//! for floats, for arrays and tuples of them, and for a slice of any of these.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Signature;

use super::bridge;
use super::shapes::Shape;
use crate::calls::Input;
use crate::ir::Bank;
use crate::lower::{self, Layout};
use crate::syntax::{Passing, input_type};

/// Whether each parameter is written as a `&mut`. Callers know of no others.
pub fn unique_parameters(signature: &Signature) -> Vec<bool> {
    signature.inputs.iter().map(|input| Passing::of(&input_type(input)) == Passing::Unique).collect()
}

/// How a function changes an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Writes {
    Not,
    /// Nor does it stop its derivative, so the argument must have none. See Note [Constant parameters].
    NotAndConstant,
    InPlace,
    /// It takes the floats, and returns their final values after its result.
    ToCopy,
}

impl Shape {
    /// A `&mut` parameter, if it can cross.
    pub fn lent(parameter: &lower::Parameter) -> Option<(Self, Writes)> {
        let fixed = |target: &Layout| Self::stored(target).filter(Self::is_fixed);
        Some(match &parameter.layout.shape {
            lower::Shape::Slice { element, .. } => (Self::Slice(Box::new(fixed(element)?)), Writes::InPlace),
            lower::Shape::Mutable(target) if parameter.is_copied_back => (fixed(target)?, Writes::ToCopy),
            lower::Shape::Mutable(target) => (Self::Pointer(Box::new(fixed(target)?)), Writes::InPlace),
            _ => return None,
        })
    }

    fn is_fixed(&self) -> bool {
        match self {
            Self::Scalar(bank) => *bank != Bank::Word,
            Self::Record(name, fields) => name.is_empty() && fields.iter().all(Self::is_fixed),
            Self::Array(element, _) => element.is_fixed(),
            Self::Choice(..) | Self::Pointer(_) | Self::Slice(_) | Self::Vec(_) => false,
        }
    }
}

/// What a gradient does with an argument if its parameter is shared or owned, and then if that is `&mut`: a condition,
/// the offer, the step after the forward sweep, and the step after the reverse one, which may be `read`.
pub fn steps(offer: &TokenStream, input: Option<(&Input, TokenStream)>) -> TokenStream {
    let (bridge, untouched) = (bridge(), quote!([{ true } { #offer } {} {}]));
    let Some((input, read)) = input else { return quote!(#untouched [{ false } { #offer } {} {}]) };
    let (primal, passed) = (input.primal(), &input.passed);
    let skip = quote!(#bridge::Pairing(#primal).pass_over(&mut __stream););
    let write = quote!(#bridge::Pairing(&mut #passed).own_referent(__stream.to(#bridge::Transfer::Value)););
    let as_input = |between: &TokenStream, after: &TokenStream| quote!([{ #bridge::Pairing(#primal).is_covered_by(#primal) } { #bridge::Offer(#primal).offer_input() } { #between } { #after }]);
    let alternatives = match input.is_active {
        true => [as_input(&skip, &read), as_input(&write, &read)],
        false => [untouched, as_input(&write, &skip)],
    };
    alternatives.into_iter().collect()
}

/// The answer of the function's macro, which picks each argument's [`steps`]. `check` is given `$function`.
pub fn arm(signature: &Signature, float: &Ident, handle: &TokenStream, check: &TokenStream) -> TokenStream {
    let (bridge, unique) = (bridge(), unique_parameters(signature));
    let names = |stem: &str| (0..unique.len()).map(|position| format_ident!("{stem}{position}")).collect::<Vec<_>>();
    let [fits, offers, between, after, unused] = ["fits", "offer", "between", "after", "unused"].map(names);
    let patterns = unique.iter().enumerate().map(|(at, &is_unique)| {
        let [fits, offer, between, after, unused] = [&fits, &offers, &between, &after, &unused].map(|names| &names[at]);
        let used = quote!([{ $#fits:expr } { $#offer:expr } { $($#between:tt)* } { $($#after:tt)* }]);
        if is_unique { quote!($#unused:tt #used) } else { quote!(#used $#unused:tt) }
    });
    quote! {
        (writing else $otherwise:tt [$($function:tt)*] #(#patterns)* $value:ident $stream:ident { $($result:tt)* }) => {{
            #check
            let forward = match #($#fits)&&* {
                true => #bridge::Sweeping::forward::<::core::primitive::#float, _, _>(#handle, (#($#offers,)*)),
                false => ::core::option::Option::None,
            };
            forward.map(|(mut sweeps, $value)| {
                sweeps.seed::<::core::primitive::#float>(1.0);
                let mut $stream = sweeps.cells();
                #($($#between)*)*
                sweeps.reverse();
                let mut $stream = sweeps.cells();
                #($($#after)*)*
                $stream.finish();
                sweeps.finish();
                $($result)*
            })
        }};
    }
}
