//! The attributes that cotangent reads, and those that generated items inherit.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprPath, Item, Meta, Path, Token, TraitItem, parse_quote};

const UNKNOWN_OPTION: &str = "unknown option; `#[differentiable]` takes `checkpoint`, `compiled`, `fast_math`, \
                              `derivative`, `pullback`, `pushforward` and `root_of`";

/// What stands in the parentheses of `#[differentiable(..)]`, apart from a [`Rule`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Where the user demanded the compiled tier.
    pub compiled: Option<Span>,
    /// Whether sweeps may change the last bits of the value. See Note [Fast math].
    pub fast_math: bool,
    /// Where the user asked that reverse mode run the body again. It is a function's own, and is not handed down.
    pub checkpoint: Option<Span>,
}

/// What replaces a function's body in a derivative.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a function has one at most")]
pub enum Rule {
    Derivative(Expr),
    /// Each is a path, and one at least is there.
    Linear {
        pullback: Option<Expr>,
        pushforward: Option<Expr>,
    },
    /// The residual that is zero at the function's result.
    Root(ExprPath),
}

impl Rule {
    pub fn span(&self) -> Span {
        match self {
            Self::Derivative(expression) => expression.span(),
            Self::Linear { pullback, pushforward } => pullback.as_ref().or(pushforward.as_ref()).span(),
            Self::Root(residual) => residual.span(),
        }
    }

    pub fn try_map(self, change: impl Fn(Expr) -> syn::Result<Expr>) -> syn::Result<Self> {
        Ok(match self {
            Self::Derivative(expression) => Self::Derivative(change(expression)?),
            Self::Linear { pullback, pushforward } => Self::Linear {
                pullback: pullback.map(&change).transpose()?,
                pushforward: pushforward.map(&change).transpose()?,
            },
            Self::Root(residual) => Self::Root(syn::parse2(change(Expr::Path(residual))?.into_token_stream())?),
        })
    }
}

impl Options {
    pub fn parse(tokens: TokenStream) -> syn::Result<(Self, Option<Rule>)> {
        let mut options = Options::default();
        let [mut derivative, mut pullback, mut pushforward, mut root_of] = [const { None }; _];
        let parser = syn::meta::parser(|option| {
            let name = option.path.get_ident().map(ToString::to_string).unwrap_or_default();
            let (value, example) = match name.as_str() {
                "checkpoint" => {
                    options.checkpoint = Some(option.path.span());
                    return Ok(());
                }
                "compiled" => {
                    options.compiled = Some(option.path.span());
                    return Ok(());
                }
                "fast_math" => {
                    options.fast_math = true;
                    return Ok(());
                }
                "derivative" => (&mut derivative, "an expression, as in `derivative = 2.0 * x`"),
                "pullback" => (&mut pullback, "a function's name, as in `pullback = f_pullback`"),
                "pushforward" => (&mut pushforward, "a function's name, as in `pushforward = f_pushforward`"),
                "root_of" => (&mut root_of, "a function's name, as in `root_of = residual`"),
                _ => return Err(option.error(UNKNOWN_OPTION)),
            };
            if value.is_some() {
                return Err(option.error(format!("`{name}` is given twice")));
            }
            let advice = format!("`{name}` takes {example}");
            let mut expression: Expr = option.value().map_err(|_| option.error(&advice))?.parse()?;
            while let Expr::Group(group) = expression {
                expression = *group.expr;
            }
            if name != "derivative" && !matches!(expression, Expr::Path(_)) {
                return Err(syn::Error::new_spanned(expression, advice));
            }
            *value = Some(expression);
            match (&root_of, &derivative, pullback.as_ref().or(pushforward.as_ref())) {
                (Some(_), Some(_), _) | (Some(_), _, Some(_)) => {
                    Err(option.error("`root_of` gives every mode; write either it, or another rule"))
                }
                (_, Some(_), Some(_)) => {
                    Err(option.error("`derivative` gives every mode; write either it, or `pullback` and `pushforward`"))
                }
                _ => Ok(()),
            }
        });
        parser.parse2(tokens)?;
        let linear = (pullback.is_some() || pushforward.is_some()).then_some(Rule::Linear { pullback, pushforward });
        let root = if let Some(Expr::Path(residual)) = root_of { Some(Rule::Root(residual)) } else { None };
        let rule = derivative.map(Rule::Derivative).or(linear).or(root);
        match options.checkpoint.filter(|_| rule.is_some()) {
            Some(span) => Err(syn::Error::new(span, "a rule replaces the body, so remove `checkpoint`")),
            None => Ok((options, rule)),
        }
    }

    /// An item's own options over those of the module or impl around it.
    pub fn within(self, outer: Options) -> Self {
        Options { compiled: self.compiled.or(outer.compiled), fast_math: self.fast_math || outer.fast_math, ..self }
    }
}

/// What an item, a parameter or a field says about itself.
#[derive(Clone, Copy, Debug)]
pub enum Marking {
    Unmarked,
    Differentiable(Options),
    NoDerivative,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

fn is_ours(attribute: &Attribute) -> bool {
    is_named(attribute.path(), "differentiable") || is_named(attribute.path(), "no_derivative")
}

pub fn marking(attributes: &[Attribute]) -> syn::Result<Marking> {
    let mut ours = attributes.iter().filter(|attribute| is_ours(attribute));
    let Some(attribute) = ours.next() else { return Ok(Marking::Unmarked) };
    if let Some(second) = ours.next() {
        return Err(syn::Error::new_spanned(second, "write one of `#[differentiable]` and `#[no_derivative]`, once"));
    }
    match &attribute.meta {
        meta if is_named(meta.path(), "no_derivative") => meta.require_path_only().map(|_| Marking::NoDerivative),
        Meta::Path(_) => Ok(Marking::Differentiable(Options::default())),
        meta => {
            Options::parse(meta.require_list()?.tokens.clone()).map(|(options, _)| Marking::Differentiable(options))
        }
    }
}

/// The rule among a function's attributes. [`marking`] reports one that does not parse.
pub fn rule(attributes: &[Attribute]) -> Option<Rule> {
    let lists = attributes.iter().filter(|attribute| is_named(attribute.path(), "differentiable"));
    lists.filter_map(|list| list.meta.require_list().ok()).find_map(|list| Options::parse(list.tokens.clone()).ok()?.1)
}

pub fn has_no_derivative(attributes: &[Attribute]) -> bool {
    matches!(marking(attributes), Ok(Marking::NoDerivative))
}

/// Where a function's attributes say `checkpoint`.
pub fn checkpoint(attributes: &[Attribute]) -> Option<Span> {
    if let Ok(Marking::Differentiable(options)) = marking(attributes) { options.checkpoint } else { None }
}

/// The error for a rule or a `checkpoint` on anything but a function with a body of its own.
pub fn misplaced(item: &Item) -> Option<syn::Error> {
    let refusal = |attributes: &[Attribute]| {
        let rule = rule(attributes).map(|rule| (rule.span(), "a rule"));
        let (span, what) = rule.or_else(|| Some((checkpoint(attributes)?, "`checkpoint`")))?;
        Some(syn::Error::new(span, format!("{what} goes on a function, or on a method in an `impl`")))
    };
    let in_trait = |inner: &TraitItem| if let TraitItem::Fn(method) = inner { refusal(&method.attrs) } else { None };
    match item {
        Item::Trait(item) => refusal(&item.attrs).or_else(|| item.items.iter().find_map(in_trait)),
        Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. })
        | Item::Type(syn::ItemType { attrs, .. }) => refusal(attrs),
        _ => None,
    }
}

/// Removes cotangent's attributes, and gives their paths.
pub fn take_marking(attributes: &mut Vec<Attribute>) -> Vec<Path> {
    attributes.extract_if(.., |attribute| is_ours(attribute)).map(|attribute| attribute.path().clone()).collect()
}

pub fn derives_differentiable(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let mut derives =
        lists.flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)).flatten();
    derives.any(|path| is_named(&path, "Differentiable"))
}

pub fn cfgs(attributes: &[Attribute]) -> Vec<Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect()
}

/// The attributes that a copy of an item's code needs too. A lint that the original expects may not fire in the copy.
pub fn inherited(attributes: &[Attribute]) -> Vec<Attribute> {
    let inherit = |attribute: &Attribute| match (attribute.path().get_ident()?.to_string().as_str(), &attribute.meta) {
        ("expect" | "allow", Meta::List(list)) => {
            let lints = &list.tokens;
            Some(parse_quote!(#[allow(#lints)]))
        }
        ("cfg" | "inline" | "cold" | "track_caller" | "target_feature", meta) => Some(parse_quote!(#[#meta])),
        _ => None,
    };
    attributes.iter().filter_map(inherit).collect()
}
