//! A request beside the signature that it is for, and the reasons to refuse the pair.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, FnArg, Pat, ReturnType, Signature, Type};

use super::request::{Activity, Direction, Kind, Request};
use crate::syntax::visit::Visit;
use crate::syntax::{Passing, bare, generated, has_no_derivative, input_type, is_floatless, is_unit, referent};
use crate::twin::{float, refusal};

pub struct Parameter {
    /// Its name in the new function, where it cannot hide an item.
    pub name: Ident,
    pub ty: Type,
    /// `Const` for `ActiveOnly`.
    pub kind: Kind,
    pub shadows: Vec<Ident>,
    pub has_no_derivative: bool,
}

impl Parameter {
    pub fn is_reference(&self) -> bool {
        Passing::of(&self.ty) != Passing::Owned
    }

    pub fn is_unique(&self) -> bool {
        Passing::of(&self.ty) == Passing::Unique
    }

    pub fn shadow_type(&self) -> Type {
        let mut ty = bare(&self.ty).clone();
        if let (Kind::Duplicated, Type::Reference(reference)) = (self.kind, &mut ty) {
            reference.mutability.get_or_insert_default();
        }
        ty
    }
}

pub struct Output {
    pub ty: Type,
    pub kind: Kind,
    /// Whether the new function returns it.
    pub has_value: bool,
    /// The last parameter, in reverse mode.
    pub seed: Option<Ident>,
}

pub struct Derivative<'a> {
    pub request: &'a Request,
    pub primal: &'a Signature,
    pub parameters: Vec<Parameter>,
    /// `None` where the primal has no `->`.
    pub output: Option<Output>,
    pub is_unsafe: bool,
}

/// Names that differ from each other.
struct Names(Vec<String>);

impl Names {
    fn fresh(&mut self, mut name: String) -> Ident {
        while self.0.contains(&name) {
            name.insert(0, '_');
        }
        self.0.push(name.clone());
        Ident::new(&name, Span::mixed_site())
    }
}

fn written_name(input: &FnArg) -> Option<Ident> {
    let parameter = match input {
        FnArg::Typed(parameter) => parameter,
        FnArg::Receiver(receiver) => return Some(receiver.self_token.into()),
    };
    let Pat::Ident(binding) = &*parameter.pat else { return None };
    let mut name = binding.ident.clone();
    name.set_span(Span::mixed_site().located_at(name.span()));
    Some(name)
}

impl<'a> Derivative<'a> {
    pub fn new(request: &'a Request, primal: &'a Signature) -> syn::Result<Self> {
        let result = match &primal.output {
            ReturnType::Type(_, ty) => Some(&**ty),
            ReturnType::Default => None,
        };
        check_function(request, primal, result.is_some_and(|ty| !is_unit(ty)))?;
        let mut names = Names(primal.inputs.iter().filter_map(written_name).map(|n| n.unraw().to_string()).collect());
        let prefix = if request.direction == Direction::Forward { 'b' } else { 'd' };
        let mut parameters = Vec::new();
        for (position, (input, activity)) in primal.inputs.iter().zip(&request.activities).enumerate() {
            let name = written_name(input).unwrap_or_else(|| names.fresh(format!("argument{position}")));
            let kind = if activity.kind == Kind::Active && activity.is_only { Kind::Const } else { activity.kind };
            let count = match kind {
                Kind::Dual | Kind::Duplicated => request.width,
                Kind::Dualv => 1,
                Kind::Const | Kind::Active => 0,
            };
            let shadows = (0..count).map(|lane| names.fresh(format!("{prefix}{}_{lane}", name.unraw()))).collect();
            let has_no_derivative = matches!(input, FnArg::Typed(typed) if has_no_derivative(&typed.attrs));
            let parameter = Parameter { name, ty: input_type(input), kind, shadows, has_no_derivative };
            check_parameter(&parameter, activity, request.width)?;
            parameters.push(parameter);
        }
        let (own, last) = request.activities.split_at(parameters.len());
        if let (Some(ty), [activity]) = (result, last) {
            check_result(ty, activity, request, &parameters)?;
        }
        let output = result.map(|ty| {
            let (kind, is_only) = last.first().map_or((Kind::Const, false), |last| (last.kind, last.is_only));
            let seed = (kind == Kind::Active).then(|| names.fresh("dret".to_owned()));
            Output { ty: ty.clone(), kind, has_value: !is_only, seed }
        });
        let is_unsafe = own.iter().any(|each| each.is_only && matches!(each.kind, Kind::Dual | Kind::Duplicated));
        Ok(Derivative { request, primal, parameters, output, is_unsafe })
    }

    pub fn is_forward(&self) -> bool {
        self.request.direction == Direction::Forward
    }

    pub fn seed(&self) -> Option<&Ident> {
        self.output.as_ref()?.seed.as_ref()
    }

    /// The new function's result, or its type, from the primal's `value` and the `derivatives` that are returned.
    pub fn gathered(&self, value: impl ToTokens, derivatives: &[impl ToTokens]) -> proc_macro2::TokenStream {
        let value = self.output.iter().filter(|output| output.has_value).map(|_| value.to_token_stream());
        let parts: Vec<_> = value.chain(derivatives.iter().map(ToTokens::to_token_stream)).collect();
        match &parts[..] {
            [only] => only.clone(),
            _ if self.returns_array() => quote::quote!([#(#parts),*]),
            _ => quote::quote!((#(#parts),*)),
        }
    }

    pub fn returns_array(&self) -> bool {
        self.is_forward() && self.request.width > 1 && self.output.iter().any(|output| output.kind != Kind::Const)
    }

    /// The name that an error about the whole attribute points at.
    pub fn span(&self) -> Span {
        generated(self.request.name.span())
    }
}

fn check_function(request: &Request, primal: &Signature, has_result: bool) -> syn::Result<()> {
    if let Some(keyword) = primal.constness {
        return Err(Error::new(keyword.span, "a `const fn` cannot have an `autodiff` attribute; remove `const`"));
    }
    refusal(primal).map_or(Ok(()), Err)?;
    if request.name == primal.ident {
        return Err(taken(&request.name));
    }
    let (expected, found) = (primal.inputs.len() + usize::from(has_result), request.activities.len());
    if expected == found {
        return Ok(());
    }
    let place = request.activities.get(expected).or(request.activities.last()).map_or(&request.name, |last| &last.word);
    let result = if has_result { ", and then one for the result" } else { "" };
    let complaint = format!("expected {expected} activities, but found {found}; write one for each parameter{result}");
    Err(Error::new(place.span(), complaint))
}

pub fn taken(name: &Ident) -> Error {
    Error::new(name.span(), format!("the name `{name}` is already taken; give the derivative another"))
}

/// Whether a type holds a reference to anything but text.
fn holds_reference(ty: &Type) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
            self.0 |= !matches!(&*reference.elem, Type::Path(path) if path.path.is_ident("str"));
        }
        fn visit_type_param_bound(&mut self, _: &syn::TypeParamBound) {}
    }
    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

fn check_parameter(parameter: &Parameter, activity: &Activity, width: usize) -> syn::Result<()> {
    let ty = bare(&parameter.ty);
    let target = bare(referent(ty));
    let complaint = match parameter.kind {
        Kind::Const => return Ok(()),
        _ if parameter.has_no_derivative => "contradicts the parameter's `#[no_derivative]`; write `Const`",
        _ if matches!(ty, Type::Ptr(_)) => "cannot follow a raw pointer, whose extent is unknown; take a slice",
        Kind::Active if parameter.is_reference() => "is for a parameter that is passed by value; write `Duplicated`",
        Kind::Active if is_floatless(ty) => "needs a type with floats; write `Const`",
        Kind::Active if width > 1 => {
            "has one place for the gradients of several lanes; take a reference, and write `Duplicated`"
        }
        Kind::Duplicated if !parameter.is_reference() => {
            "needs a type that is written as a reference; for one that is passed by value, write `Active`"
        }
        Kind::Dualv if !(parameter.is_reference() && matches!(target, Type::Slice(_))) => "needs a slice; write `Dual`",
        _ if holds_reference(target) => {
            "cannot reach floats behind an inner `&`; let the value own them, as a `Vec` does"
        }
        _ => return Ok(()),
    };
    activity.refuse(complaint)
}

fn check_result(ty: &Type, activity: &Activity, request: &Request, parameters: &[Parameter]) -> syn::Result<()> {
    let mut varying = parameters.iter().filter(|parameter| parameter.kind != Kind::Const).peekable();
    let is_only_outlet = float(ty).is_some() && varying.peek().is_some() && !varying.any(Parameter::is_unique);
    let complaint = match (activity.kind, request.direction) {
        (Kind::Const, Direction::Forward) if is_only_outlet => {
            "on this result lets no derivative out; write `DualOnly` for the tangent, or `Dual` for the value too"
        }
        (Kind::Const, Direction::Reverse) if is_only_outlet => {
            "on this result lets no derivative out; write `Active`, and pass 1.0 as the last argument"
        }
        (Kind::Const, _) => return Ok(()),
        (Kind::Duplicated, _) => "is for parameters; for the result, write `Active`",
        (Kind::Dualv, _) if request.width > 1 && !activity.is_only => {
            "has one place for the tangents of several lanes; write `Dual` or `DualvOnly`"
        }
        (Kind::Active, _) if is_floatless(ty) => "needs a type with floats; write `Const`",
        _ if holds_reference(ty) || matches!(bare(ty), Type::Ptr(_)) => "needs a result that owns its floats",
        _ => return Ok(()),
    };
    activity.refuse(complaint)
}
