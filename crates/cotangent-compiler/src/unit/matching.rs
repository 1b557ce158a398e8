//! Matches and transcribes the `macro_rules!` that a unit defines.
//!
//! Only the plain part of the language is followed: `expr`, `ident`, `literal` and `tt`, and repetitions. Wherever rustc
//! might pick another rule than this would, the answer is [`Unsure`].

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

pub(super) struct Unsure;

/// What the user passed, or one of these for each turn of a repetition.
#[derive(Clone)]
enum Fragment {
    One(TokenTree),
    Many(Vec<Fragment>),
}

type Fragments = HashMap<String, Fragment>;

/// Part of a matcher or a transcriber.
enum Piece {
    Token(TokenTree),
    Group(Group, Vec<Piece>),
    /// With its kind, in a matcher.
    Variable(String, String),
    Repetition {
        body: Vec<Piece>,
        separator: Option<TokenTree>,
        operator: char,
    },
}

fn symbol(token: Option<&TokenTree>) -> Option<char> {
    if let TokenTree::Punct(punct) = token? { Some(punct.as_char()) } else { None }
}

fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn regrouped(like: &Group, delimiter: Delimiter, stream: TokenStream) -> TokenTree {
    let mut group = Group::new(delimiter, stream);
    group.set_span(like.span());
    group.into()
}

/// Puts parentheses for the invisible brackets around passed expressions, short of the arguments of these macros.
pub(super) fn parenthesised(tokens: &[TokenTree], is_followed: &dyn Fn(&Ident) -> bool) -> TokenStream {
    let each = |at: usize| match &tokens[..=at] {
        [.., TokenTree::Ident(name), bang, arguments] if symbol(Some(bang)) == Some('!') && is_followed(name) => {
            arguments.clone()
        }
        [.., TokenTree::Group(group)] => {
            let delimiter = Some(group.delimiter()).filter(|&each| each != Delimiter::None);
            let inside = parenthesised(&trees(group.stream()), is_followed);
            regrouped(group, delimiter.unwrap_or(Delimiter::Parenthesis), inside)
        }
        _ => tokens[at].clone(),
    };
    (0..tokens.len()).map(each).collect()
}

fn pieces(stream: TokenStream, is_matcher: bool) -> Result<Vec<Piece>, Unsure> {
    let (mut tokens, mut read) = (stream.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        read.push(match token {
            TokenTree::Punct(dollar) if dollar.as_char() == '$' => match tokens.next().ok_or(Unsure)? {
                TokenTree::Ident(name) => {
                    let kind = is_matcher.then(|| tokens.nth(1)).flatten();
                    Piece::Variable(name.to_string(), kind.map(|kind| kind.to_string()).unwrap_or_default())
                }
                TokenTree::Group(body) => {
                    let operator = |token: &Option<TokenTree>| symbol(token.as_ref()).filter(|&c| "*+?".contains(c));
                    let (first, mut ahead) = (tokens.next(), tokens.clone());
                    let (separator, operator) = match (operator(&first), operator(&ahead.next())) {
                        (Some(operator), None) => (None, operator),
                        (None, Some(operator)) => {
                            tokens = ahead;
                            (first, operator)
                        }
                        _ => return Err(Unsure),
                    };
                    Piece::Repetition { body: pieces(body.stream(), is_matcher)?, separator, operator }
                }
                _ => return Err(Unsure),
            },
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => return Err(Unsure),
            TokenTree::Group(group) => Piece::Group(group.clone(), pieces(group.stream(), is_matcher)?),
            token => Piece::Token(token),
        });
    }
    Ok(read)
}

fn variables(pieces: &[Piece]) -> Vec<&String> {
    let of = |piece| match piece {
        &Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![name],
        Piece::Group(_, inner) | Piece::Repetition { body: inner, .. } => variables(inner),
    };
    pieces.iter().flat_map(of).collect()
}

/// What the first of these rules that fits `input` expands to. `own` is applied to each token that the rule writes itself.
pub(super) fn apply(
    rules: TokenStream,
    input: TokenStream,
    own: &dyn Fn(&TokenTree) -> Result<TokenTree, Unsure>,
) -> Result<Vec<TokenTree>, Unsure> {
    for rule in trees(rules).split(|token| symbol(Some(token)) == Some(';')) {
        let [TokenTree::Group(pattern), _, _, TokenTree::Group(body)] = rule else { break };
        let (mut matcher, mut found) = (Matcher::default(), Fragments::new());
        if matcher.sequence(&pieces(pattern.stream(), true)?, &trees(input.clone()), &mut found)? == Some(0) {
            return transcribe(&pieces(body.stream(), false)?, &found, own);
        } else if matcher.has_repeated {
            break;
        }
    }
    Err(Unsure)
}

#[derive(Default)]
struct Matcher {
    /// A repetition takes all that it can. Rustc also tries less, so a failure after one proves nothing.
    has_repeated: bool,
}

impl Matcher {
    /// How many tokens are left, if the pieces match the first ones.
    fn sequence(
        &mut self,
        pieces: &[Piece],
        all: &[TokenTree],
        found: &mut Fragments,
    ) -> Result<Option<usize>, Unsure> {
        let mut input = all;
        for (at, piece) in pieces.iter().enumerate() {
            let taken = match (piece, input.first()) {
                (Piece::Repetition { body, separator, operator }, _) => {
                    self.repetition(body, separator.as_ref(), *operator, input, found)?
                }
                (Piece::Variable(name, kind), Some(_)) => fragment(kind, input)?.map(|(value, taken)| {
                    found.insert(name.clone(), Fragment::One(value));
                    taken
                }),
                (Piece::Group(wanted, inner), Some(TokenTree::Group(group)))
                    if wanted.delimiter() == group.delimiter() =>
                {
                    (self.sequence(inner, &trees(group.stream()), found)? == Some(0)).then_some(1)
                }
                (Piece::Token(wanted), Some(token)) if is_same(wanted, token) => {
                    let next = if let Some(Piece::Token(next)) = pieces.get(at + 1) { Some(next) } else { None };
                    (is_glued(wanted, next) == is_glued(token, input.get(1))).then_some(Some(1)).ok_or(Unsure)?
                }
                _ => None,
            };
            let Some(taken) = taken else { return Ok(None) };
            input = &input[taken..];
        }
        Ok(Some(input.len()))
    }

    /// How many tokens it takes.
    fn repetition(
        &mut self,
        body: &[Piece],
        separator: Option<&TokenTree>,
        operator: char,
        input: &[TokenTree],
        found: &mut Fragments,
    ) -> Result<Option<usize>, Unsure> {
        let (mut turns, mut taken) = (Vec::new(), 0);
        while operator != '?' || turns.is_empty() {
            let start = match separator.filter(|_| !turns.is_empty()) {
                Some(separator) if input.get(taken).is_some_and(|token| is_same(separator, token)) => taken + 1,
                Some(_) => break,
                None => taken,
            };
            let mut turn = Fragments::new();
            match self.sequence(body, &input[start..], &mut turn)? {
                Some(left) if input.len() - left > start => taken = input.len() - left,
                _ => break,
            }
            turns.push(turn);
        }
        self.has_repeated |= !turns.is_empty();
        for name in variables(body) {
            found.insert(name.clone(), Fragment::Many(turns.iter_mut().filter_map(|turn| turn.remove(name)).collect()));
        }
        Ok((operator != '+' || !turns.is_empty()).then_some(taken))
    }
}

fn is_same(a: &TokenTree, b: &TokenTree) -> bool {
    match b {
        TokenTree::Group(_) => false,
        TokenTree::Ident(word) => a.to_string() == super::unmarked(&word.to_string()),
        _ => a.to_string() == b.to_string(),
    }
}

/// Whether rustc may read the two as one operator.
fn is_glued(token: &TokenTree, next: Option<&TokenTree>) -> bool {
    let TokenTree::Punct(punct) = token else { return false };
    punct.spacing() == Spacing::Joint && !",;@".contains(punct.as_char()) && symbol(next).is_some()
}

/// A fragment of this kind at the start of `input`, and how many tokens it has.
fn fragment(kind: &str, input: &[TokenTree]) -> Result<Option<(TokenTree, usize)>, Unsure> {
    let opaque = |count: usize| (Group::new(Delimiter::None, input[..count].iter().cloned().collect()).into(), count);
    Ok(match (kind, &input[0]) {
        ("tt", TokenTree::Punct(_)) => return Err(Unsure),
        ("tt", token) => Some((token.clone(), 1)),
        ("ident", TokenTree::Ident(name)) if name != "_" => Some((input[0].clone(), 1)),
        ("ident", _) => None,
        ("literal", TokenTree::Literal(_)) => Some(opaque(1)),
        ("literal", TokenTree::Ident(name)) if name != "true" && name != "false" => None,
        ("expr", TokenTree::Ident(name)) if name == "_" || name == "let" || name == "const" => return Err(Unsure),
        ("expr", TokenTree::Punct(punct)) if ",;@=".contains(punct.as_char()) => None,
        ("expr", _) => {
            let left = |input: ParseStream| input.parse::<syn::Expr>().and_then(|_| input.parse::<TokenStream>());
            let left = left.parse2(parenthesised(input, &|_| false)).map_err(|_| Unsure)?;
            Some(opaque(input.len().checked_sub(left.into_iter().count()).ok_or(Unsure)?))
        }
        _ => return Err(Unsure),
    })
}

fn transcribe(
    pieces: &[Piece],
    found: &Fragments,
    own: &dyn Fn(&TokenTree) -> Result<TokenTree, Unsure>,
) -> Result<Vec<TokenTree>, Unsure> {
    let mut tokens = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Token(token) => tokens.push(own(token)?),
            Piece::Group(group, inner) => {
                tokens.push(regrouped(group, group.delimiter(), transcribe(inner, found, own)?.into_iter().collect()));
            }
            Piece::Variable(name, _) => match found.get(name) {
                Some(Fragment::One(token)) => tokens.push(token.clone()),
                _ => return Err(Unsure),
            },
            Piece::Repetition { body, separator, .. } => {
                let used: Vec<_> = variables(body).into_iter().filter_map(|name| found.get_key_value(name)).collect();
                let count = |(_, fragment): &(_, &Fragment)| match fragment {
                    Fragment::Many(turns) => Some(turns.len()),
                    Fragment::One(_) => None,
                };
                for turn in 0..used.iter().filter_map(count).min().ok_or(Unsure)? {
                    let this_turn = |&(name, fragment): &(&String, &Fragment)| match fragment {
                        Fragment::Many(turns) => (name.clone(), turns[turn].clone()),
                        Fragment::One(_) => (name.clone(), fragment.clone()),
                    };
                    tokens.extend(separator.as_ref().filter(|_| turn > 0).map(own).transpose()?);
                    tokens.extend(transcribe(body, &used.iter().map(this_turn).collect(), own)?);
                }
            }
        }
    }
    Ok(tokens)
}
