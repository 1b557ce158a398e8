//! Which attributes leave the meaning of code as it is written.

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Token};

use super::{Decline, last_name};
use crate::syntax::visit::Visit;

/// The attribute that gives the key of a function's rule. See Note [Rules in sweeps].
pub(crate) const RULE_KEY: &str = "cotangent_rule";

const INERT: &[&str] = &[
    RULE_KEY,
    "allow",
    "cold",
    "default",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "forbid",
    "inline",
    "must_use",
    "no_derivative",
    "non_exhaustive",
    "repr",
    "serde",
    "skip",
    "tangent",
    "track_caller",
    "warn",
];

/// The names in an attribute's list, if it has nothing else.
fn listed(attribute: &Attribute) -> Option<Vec<String>> {
    if let Meta::Path(_) = attribute.meta {
        return Some(Vec::new());
    }
    let paths = attribute.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated).ok()?;
    Some(paths.iter().map(last_name).collect())
}

pub(crate) fn is_no_derivative(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| last_name(attribute.path()) == "no_derivative")
}

pub(super) fn asks_for(wanted: &str, attributes: &[Attribute]) -> bool {
    let ours = attributes.iter().filter(|attribute| last_name(attribute.path()) == "differentiable");
    ours.filter_map(listed).flatten().any(|option| option == wanted)
}

pub(super) fn derived(attributes: &[Attribute]) -> Vec<String> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("derive")).filter_map(listed).flatten().collect()
}

/// The first attribute that could remove or rewrite what it stands on.
pub(super) fn unsure_of(attributes: &[Attribute]) -> Option<Decline> {
    attributes.iter().find_map(|attribute| {
        let keeps_body = |option: &String| matches!(option.as_str(), "checkpoint" | "compiled" | "fast_math");
        let reason = match last_name(attribute.path()).as_str() {
            name if INERT.contains(&name) || crate::autodiff::is_spent(attribute) => return None,
            "differentiable" if listed(attribute).is_some_and(|options| options.iter().all(keeps_body)) => return None,
            "differentiable" => "it has a rule of its own, and is generic or inside a function".to_owned(),
            name => format!("the attribute `{name}` may change what the code means"),
        };
        Some(Decline::new(attribute.span(), reason))
    })
}

/// Applies [`unsure_of`] throughout a tree, short of the items nested in it.
#[derive(Default)]
pub(super) struct Search(pub Option<Decline>);

impl Visit<'_> for Search {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        self.0 = self.0.take().or_else(|| unsure_of(std::slice::from_ref(attribute)));
    }

    /// The compiler keeps paths as text, in which this one has no meaning.
    fn visit_ident(&mut self, name: &syn::Ident) {
        self.0 = self.0.take().or_else(|| (name == "$crate").then(|| Decline::new(name.span(), "it names `$crate`")));
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
