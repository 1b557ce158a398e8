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

#[proc_macro]
pub fn gradient(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Gradient, input.into()).into()
}

#[proc_macro]
pub fn value_and_gradient(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::ValueAndGradient, input.into()).into()
}

#[proc_macro]
pub fn gradient_into(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::GradientInto, input.into()).into()
}

#[proc_macro]
pub fn pullback(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Pullback, input.into()).into()
}

#[proc_macro]
pub fn jvp(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Jvp, input.into()).into()
}

#[proc_macro]
pub fn pushforward(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Pushforward, input.into()).into()
}

#[proc_macro]
pub fn derivative(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Derivative, input.into()).into()
}

#[proc_macro]
pub fn hvp(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Hvp, input.into()).into()
}

#[proc_macro]
pub fn value_and_hvp(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::ValueAndHvp, input.into()).into()
}

#[proc_macro]
pub fn value_gradient_and_hvp(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::ValueGradientAndHvp, input.into()).into()
}

#[proc_macro]
pub fn jacobian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Jacobian, input.into()).into()
}

#[proc_macro]
pub fn value_and_jacobian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::ValueAndJacobian, input.into()).into()
}

#[proc_macro]
pub fn hessian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Hessian, input.into()).into()
}

#[proc_macro]
pub fn value_and_hessian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::ValueAndHessian, input.into()).into()
}

#[proc_macro]
pub fn sparse_jacobian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::SparseJacobian(Gives::Matrix), input.into()).into()
}

#[proc_macro]
pub fn value_and_sparse_jacobian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::SparseJacobian(Gives::ValueAndMatrix), input.into()).into()
}

#[proc_macro]
pub fn sparse_jacobian_into(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::SparseJacobian(Gives::Value), input.into()).into()
}

#[proc_macro]
pub fn sparse_hessian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::SparseHessian(Gives::Matrix), input.into()).into()
}

#[proc_macro]
pub fn value_and_sparse_hessian(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::SparseHessian(Gives::ValueAndMatrix), input.into()).into()
}

#[proc_macro]
pub fn sparse_hessian_into(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::SparseHessian(Gives::Value), input.into()).into()
}

#[proc_macro]
pub fn check_derivatives(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Check, input.into()).into()
}

#[proc_macro]
pub fn argmin_problem(input: TokenStream) -> TokenStream {
    cotangent_compiler::call(Kind::Problem, input.into()).into()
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
