//! The procedural macros of `cotangent`, which re-exports and documents them. Depend on that crate instead.

use cotangent_compiler::Direction;
use cotangent_compiler::calls::{Gives, Kind};
use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn differentiable(options: TokenStream, item: TokenStream) -> TokenStream {
    cotangent_compiler::differentiable(options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn no_derivative(options: TokenStream, item: TokenStream) -> TokenStream {
    cotangent_compiler::no_derivative(options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn autodiff(arguments: TokenStream, item: TokenStream) -> TokenStream {
    cotangent_compiler::autodiff(None, arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn autodiff_forward(arguments: TokenStream, item: TokenStream) -> TokenStream {
    cotangent_compiler::autodiff(Some(Direction::Forward), arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn autodiff_reverse(arguments: TokenStream, item: TokenStream) -> TokenStream {
    cotangent_compiler::autodiff(Some(Direction::Reverse), arguments.into(), item.into()).into()
}

#[proc_macro]
pub fn differentiable_items(items: TokenStream) -> TokenStream {
    cotangent_compiler::differentiable_items(items.into()).into()
}

#[proc_macro_derive(Differentiable, attributes(no_derivative, tangent))]
pub fn derive_differentiable(item: TokenStream) -> TokenStream {
    cotangent_compiler::derive_differentiable(item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn resolve_traits(input: TokenStream) -> TokenStream {
    cotangent_compiler::resolve_traits(input.into()).into()
}

macro_rules! calls {
    ($($name:ident: $kind:expr,)*) => {$(
        #[proc_macro]
        pub fn $name(input: TokenStream) -> TokenStream {
            cotangent_compiler::call($kind, input.into()).into()
        }
    )*};
}

calls! {
    gradient: Kind::Gradient,
    value_and_gradient: Kind::ValueAndGradient,
    gradient_into: Kind::GradientInto,
    pullback: Kind::Pullback,
    jvp: Kind::Jvp,
    pushforward: Kind::Pushforward,
    derivative: Kind::Derivative,
    hvp: Kind::Hvp,
    value_and_hvp: Kind::ValueAndHvp,
    value_gradient_and_hvp: Kind::ValueGradientAndHvp,
    jacobian: Kind::Jacobian,
    value_and_jacobian: Kind::ValueAndJacobian,
    hessian: Kind::Hessian,
    value_and_hessian: Kind::ValueAndHessian,
    sparse_jacobian: Kind::SparseJacobian(Gives::Matrix),
    value_and_sparse_jacobian: Kind::SparseJacobian(Gives::ValueAndMatrix),
    sparse_jacobian_into: Kind::SparseJacobian(Gives::Value),
    sparse_hessian: Kind::SparseHessian(Gives::Matrix),
    value_and_sparse_hessian: Kind::SparseHessian(Gives::ValueAndMatrix),
    sparse_hessian_into: Kind::SparseHessian(Gives::Value),
    check_derivatives: Kind::Check,
    argmin_problem: Kind::Problem,
}

#[proc_macro]
pub fn explain(input: TokenStream) -> TokenStream {
    cotangent_compiler::explain(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn link(input: TokenStream) -> TokenStream {
    cotangent_compiler::link(input.into()).into()
}
