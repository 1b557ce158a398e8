//! The macros that ask for a derivative.

mod check;
mod forward;
mod fused;
mod invocation;
mod jacobian;
mod model;
mod nested;
mod params;
mod passes;
mod problem;
mod reverse;
mod second_order;
mod sparse;

pub(crate) use invocation::Input;
pub(crate) use model::{Call, Function};
pub use model::{Gives, Kind};
use proc_macro2::TokenStream;
use quote::quote;

pub(crate) fn expand(kind: Kind, input: TokenStream) -> syn::Result<TokenStream> {
    let call = Call::parse(kind, input)?;
    let expansion = params::or_else(&call, || match kind {
        Kind::Gradient | Kind::ValueAndGradient | Kind::GradientInto => reverse::gradient(&call),
        Kind::Pullback => reverse::pullback(&call),
        Kind::Jvp => forward::jvp(&call),
        Kind::Pushforward => forward::pushforward(&call),
        Kind::Derivative => forward::derivative(&call),
        Kind::Hvp | Kind::ValueAndHvp | Kind::ValueGradientAndHvp => second_order::hvp(&call),
        Kind::Jacobian | Kind::ValueAndJacobian => jacobian::dense(&call),
        Kind::Hessian | Kind::ValueAndHessian => second_order::hessian(&call),
        Kind::SparseJacobian(gives) => sparse::jacobian(&call, gives),
        Kind::SparseHessian(gives) => sparse::hessian(&call, gives),
        Kind::Problem => problem::problem(&call),
        Kind::Check => check::check(&call),
    })?;
    let check = call.surroundings.check();
    Ok(quote!({ #check #expansion }))
}
