//! The macros that ask for a derivative.

mod forward;
mod invocation;
mod model;
mod nested;
mod reverse;

pub(crate) use invocation::Input;
pub use model::{Argument, Call, Function, Kind};
use proc_macro2::TokenStream;
use quote::quote;

use crate::syntax::private;

pub fn expand(kind: Kind, input: TokenStream) -> syn::Result<TokenStream> {
    let (private, call) = (private(), Call::parse(kind, input)?);
    let expansion = match kind {
        Kind::Gradient | Kind::ValueAndGradient | Kind::GradientInto => reverse::gradient(&call),
        Kind::Pullback => reverse::pullback(&call),
        Kind::Jvp => forward::jvp(&call),
        Kind::Pushforward => forward::pushforward(&call),
        Kind::Derivative => forward::derivative(&call),
    };
    let outermost = (!call.surroundings.are_given).then(|| {
        quote! {
            use #private::Outermost as _;
            #private::Level.enter_level();
        }
    });
    Ok(quote!({ #outermost #expansion }))
}
