//! What stands in the parentheses of an attribute.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitInt, Token};

/// Each number of forward mode holds this many tangents at most, and lives on the stack.
const WIDEST: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Reverse,
}

impl Direction {
    fn named(word: &Ident) -> Option<Self> {
        match word.to_string().as_str() {
            "Forward" | "ForwardFirst" => Some(Self::Forward),
            "Reverse" | "ReverseFirst" => Some(Self::Reverse),
            _ => None,
        }
    }

    fn choices(self) -> &'static str {
        match self {
            Self::Forward => "forward mode has `Const`, `Dual`, `DualOnly`, `Dualv` and `DualvOnly`",
            Self::Reverse => "reverse mode has `Const`, `Active`, `ActiveOnly`, `Duplicated` and `DuplicatedOnly`",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Const,
    Dual,
    Dualv,
    Active,
    Duplicated,
}

#[derive(Clone)]
pub struct Activity {
    pub kind: Kind,
    /// Whether its name ends in `Only`.
    pub is_only: bool,
    pub word: Ident,
}

impl Activity {
    fn named(word: &Ident) -> Option<Self> {
        let name = word.to_string();
        let stem = name.strip_suffix("Only");
        let kind = match stem.unwrap_or(&name) {
            "Const" if stem.is_none() => Kind::Const,
            "Dual" => Kind::Dual,
            "Dualv" => Kind::Dualv,
            "Active" => Kind::Active,
            "Duplicated" => Kind::Duplicated,
            _ => return None,
        };
        Some(Activity { kind, is_only: stem.is_some(), word: word.clone() })
    }

    fn direction(&self) -> Option<Direction> {
        match self.kind {
            Kind::Const => None,
            Kind::Dual | Kind::Dualv => Some(Direction::Forward),
            Kind::Active | Kind::Duplicated => Some(Direction::Reverse),
        }
    }

    fn parse(input: ParseStream, direction: Direction) -> syn::Result<Self> {
        let choices = direction.choices();
        let word: Ident = input.parse().map_err(|error| {
            Error::new(error.span(), format!("expected an activity, or before those an integer width; {choices}"))
        })?;
        let complaint = match Self::named(&word) {
            Some(activity) if activity.direction().is_none_or(|own| own == direction) => return Ok(activity),
            Some(_) => format!("`{word}` is an activity of the other mode; {choices}"),
            None if word == "None" => "remove `None`: a function without a result has no activity for it".to_owned(),
            None => format!("`{word}` is neither an activity nor a literal width; {choices}"),
        };
        Err(Error::new(word.span(), complaint))
    }

    pub fn refuse<T>(&self, complaint: &str) -> syn::Result<T> {
        Err(Error::new(self.word.span(), format!("`{}` {complaint}", self.word)))
    }
}

pub struct Request {
    pub name: Ident,
    pub direction: Direction,
    pub width: usize,
    pub activities: Vec<Activity>,
}

impl Request {
    /// Without a `direction`, the mode follows the name.
    pub fn parse(direction: Option<Direction>, tokens: TokenStream) -> syn::Result<Self> {
        let parser = |input: ParseStream| {
            let advice = "start with the new function's name, one identifier, as in `d_square`";
            let name: Ident = input.parse().map_err(|error| Error::new(error.span(), advice))?;
            if input.peek(Token![::]) {
                return Err(Error::new(name.span(), advice));
            }
            let direction = direction.map_or_else(|| mode(input, name.span()), Ok)?;
            let (mut width, mut activities) = (None, Vec::new());
            while has_more(input)? {
                match input.peek(LitInt) && width.is_none() && activities.is_empty() {
                    true => width = Some(lanes(&input.parse()?)?),
                    false => activities.push(Activity::parse(input, direction)?),
                }
            }
            Ok(Request { name, direction, width: width.unwrap_or(1), activities })
        };
        parser.parse2(tokens)
    }

    /// The `direction` to parse `tokens` with, if they can only be those of one of our attributes under another name.
    pub fn recognise(tokens: TokenStream) -> Option<Option<Direction>> {
        let mut words = Vec::new();
        for token in tokens {
            match token {
                TokenTree::Ident(word) => words.push(word),
                TokenTree::Punct(comma) if comma.as_char() == ',' => {}
                TokenTree::Literal(_) => {}
                _ => return None,
            }
        }
        let [_name, first, ..] = &words[..] else { return None };
        let has_mode = Direction::named(first).is_some();
        let activities: Vec<_> =
            words[1 + usize::from(has_mode)..].iter().map(Activity::named).collect::<Option<_>>()?;
        Some((!has_mode).then(|| activities.iter().find_map(Activity::direction).unwrap_or(Direction::Reverse)))
    }
}

/// As `#[autodiff]` takes it.
impl ToTokens for Request {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mode = if self.direction == Direction::Forward { quote!(Forward) } else { quote!(Reverse) };
        let (name, width) = (&self.name, syn::Index::from(self.width));
        let activities = self.activities.iter().map(|activity| &activity.word);
        tokens.extend(quote!(#name, #mode, #width #(, #activities)*));
    }
}

fn has_more(input: ParseStream) -> syn::Result<bool> {
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(!input.is_empty())
}

fn mode(input: ParseStream, name: Span) -> syn::Result<Direction> {
    let place = if has_more(input)? { input.span() } else { name };
    let direction = input.parse().ok().and_then(|word| Direction::named(&word));
    direction.ok_or_else(|| Error::new(place, "after the name, write the mode: `Forward` or `Reverse`"))
}

fn lanes(width: &LitInt) -> syn::Result<usize> {
    let lanes = width.base10_parse().ok().filter(|lanes| (1..=WIDEST).contains(lanes) && width.suffix().is_empty());
    lanes.ok_or_else(|| Error::new(width.span(), format!("the width is an integer from 1 to {WIDEST}, with no suffix")))
}
