//! A call macro's input.

use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ExprClosure, ExprPath, Token};

use crate::syntax::is_free;
use crate::twin::Surroundings;

/// The most arguments for which the run-time crate has impls.
const MAX_ARGUMENTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gradient,
    ValueAndGradient,
    GradientInto,
    Pullback,
    Jvp,
    Pushforward,
    Derivative,
    Hvp,
    ValueAndHvp,
    ValueGradientAndHvp,
    Jacobian,
    ValueAndJacobian,
    Hessian,
    ValueAndHessian,
    SparseJacobian(Gives),
    SparseHessian(Gives),
    Check,
    /// Its gradient, Hessian and Jacobian each come with the value.
    Problem,
}

/// What the macro of a sparse matrix gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Matrix,
    ValueAndMatrix,
    /// The matrix follows `=>`.
    Value,
}

#[derive(Clone)]
pub enum Function {
    Path(ExprPath),
    Closure(ExprClosure),
}

#[derive(Clone)]
pub struct Argument {
    pub value: Expr,
    /// What follows `=>`: a destination or a direction.
    pub companion: Option<Expr>,
}

#[derive(Clone)]
pub struct Call {
    pub kind: Kind,
    pub surroundings: Surroundings,
    pub function: Function,
    pub arguments: Vec<Argument>,
}

impl Kind {
    /// Whether `=>` marks the arguments whose derivative is wanted. Otherwise all are.
    pub fn has_companions(self) -> bool {
        self.has_destination() || self == Kind::Jvp || self.is_hvp()
    }

    /// Whether what follows `=>` is written to.
    pub fn has_destination(self) -> bool {
        matches!(self, Kind::GradientInto | Kind::SparseJacobian(Gives::Value) | Kind::SparseHessian(Gives::Value))
    }

    fn is_hvp(self) -> bool {
        matches!(self, Kind::Hvp | Kind::ValueAndHvp | Kind::ValueGradientAndHvp)
    }
}

impl Function {
    fn new(expr: Expr) -> syn::Result<Self> {
        match expr {
            Expr::Path(path) => Ok(Function::Path(path)),
            Expr::Closure(closure) if closure.asyncness.is_none() => Ok(Function::Closure(closure)),
            Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => Function::new(*expr),
            other => {
                Err(syn::Error::new_spanned(other, "expected the name of a `#[differentiable]` function, or a closure"))
            }
        }
    }

    /// The path of a free function, which alone may have a macro. See Note [Asking a name].
    pub fn free_path(&self) -> Option<&syn::Path> {
        match self {
            Function::Path(ExprPath { qself: None, path, .. }) if is_free(path) => Some(path),
            _ => None,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Function::Path(path) => syn::spanned::Spanned::span(path),
            Function::Closure(closure) => syn::spanned::Spanned::span(&closure.body),
        }
    }
}

impl Call {
    pub fn parse(kind: Kind, input: TokenStream) -> syn::Result<Self> {
        let parser = |input: ParseStream| {
            let surroundings = input.parse()?;
            if input.is_empty() {
                return Err(input.error("expected a function, and then its arguments"));
            }
            let mut call = Call { kind, surroundings, function: Function::new(input.parse()?)?, arguments: Vec::new() };
            while !input.is_empty() && input.parse::<Token![,]>().map(|_| !input.is_empty())? {
                let value = input.parse()?;
                let arrow = input.parse::<Option<Token![=>]>>()?;
                if let Some(arrow) = arrow.filter(|_| !kind.has_companions()) {
                    return Err(syn::Error::new_spanned(
                        arrow,
                        "only `jvp!`, `hvp!` and the `_into!` macros take `=>`",
                    ));
                }
                call.arguments.push(Argument { value, companion: arrow.map(|_| input.parse()).transpose()? });
            }
            Ok(call)
        };
        let call = parser.parse2(input)?;
        call.fault().map_or(Ok(call), |fault| Err(syn::Error::new(Span::call_site(), fault)))
    }

    fn fault(&self) -> Option<String> {
        let given = if self.kind == Kind::Derivative { self.arguments.len().max(1) } else { self.arguments.len() };
        let has_companion = self.arguments.iter().any(|argument| argument.companion.is_some());
        Some(match (self.kind, &self.function) {
            _ if given == 0 => "after the function, give the point at which to differentiate it".into(),
            _ if given > MAX_ARGUMENTS => {
                format!("at most {MAX_ARGUMENTS} arguments can be given; group some in a tuple or a struct")
            }
            (Kind::Derivative, _) if given > 1 => {
                "`derivative!` takes a function of one float; for more, use `jvp!`".into()
            }
            (Kind::Problem, _) if given > 1 => {
                "a problem has one argument, its start; capture data in a closure, and group parameters in a tuple"
                    .into()
            }
            (Kind::SparseJacobian(_) | Kind::SparseHessian(_), _) if self.surroundings.mode().is_some() => {
                "a sparse matrix cannot be differentiated; use `jacobian!`, or take it in a `#[no_derivative]` function"
                    .into()
            }
            (Kind::SparseJacobian(Gives::Value) | Kind::SparseHessian(Gives::Value), _)
                if self.arguments.iter().filter(|argument| argument.companion.is_some()).count() != 1 =>
            {
                "write `=> &mut matrix` after the one argument that gives the columns; group several in a tuple".into()
            }
            (Kind::GradientInto, _) if !has_companion => {
                "write `=> &mut gradient` after each argument whose gradient you want".into()
            }
            (Kind::Hessian | Kind::ValueAndHessian, _) if self.surroundings.mode().is_some() => {
                "`hessian!` cannot be differentiated; write `jacobian!(|x| gradient!(f, x), x)`, which can".into()
            }
            (kind, _) if kind.is_hvp() && self.surroundings.mode().is_some() => {
                "`hvp!` cannot be differentiated; write `jvp!(|x| gradient!(f, x), x => direction)`, which can".into()
            }
            (kind, _) if (kind == Kind::Jvp || kind.is_hvp()) && !has_companion => {
                "write `=> direction` after each argument that moves".into()
            }
            (_, Function::Closure(closure)) if closure.inputs.is_empty() && self.may_list_params() => return None,
            (_, Function::Closure(closure)) if closure.inputs.len() != given => {
                format!("the closure's parameters number {}, but its arguments {given}", closure.inputs.len())
            }
            _ => return None,
        })
    }

    /// Whether the derivative by `argument` is wanted.
    pub fn is_active(&self, argument: &Argument) -> bool {
        !self.kind.has_companions() || argument.companion.is_some()
    }
}
