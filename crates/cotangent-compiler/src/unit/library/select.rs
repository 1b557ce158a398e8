//! Picks the text of the library that a unit may need. Parsing all of it for each attribute would slow users' builds.
//!
//! The sources are laid out for this: an item starts in the first column, and a member of it in the fifth.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

/// What the compiler itself asks for, whatever the user wrote, and what it asks for on meeting a word.
const IMPLIED: &[(&str, &str)] = &[
    (
        "",
        "Vec Option Result Range Ordering Fn FnMut FnOnce Number Float Integer Add Sub Mul Div Rem Neg Not Index IndexMut index index_mut",
    ),
    ("", "AddAssign SubAssign MulAssign DivAssign RemAssign add sub mul div rem neg not PartialEq eq ne"),
    ("", "add_assign sub_assign mul_assign div_assign rem_assign Copy Bits Shift str needs_output"),
    ("..", "Range RangeInclusive RangeFrom RangeTo RangeToInclusive RangeFull subslice"),
    ("for", "into_iter for_each"),
    ("vec", "vec_of vec_repeating"),
    ("in_pieces", "piece fast_piece"),
    ("derive", "clone default"),
];

struct Piece<'a> {
    text: &'a str,
    /// The piece is needed once each of these words is.
    keys: Vec<&'a str>,
    /// The header of the trait or impl that it is a member of.
    parent: Option<usize>,
}

static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(|| pieces(&super::SOURCES));

pub(super) fn needed<'a>(users: &[syn::Item], named: impl Iterator<Item = &'a String>) -> String {
    let pieces = &*PIECES;
    let mut waiting: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        piece.keys.iter().for_each(|key| waiting.entry(key).or_default().push(index));
    }
    let mut written: HashSet<String> = named.cloned().chain([String::new()]).collect();
    users.iter().for_each(|item| note_words(item.to_token_stream(), &mut written));
    let mut queue: Vec<&str> = written.iter().map(String::as_str).collect();
    let mut missing: Vec<usize> = pieces.iter().map(|piece| piece.keys.len()).collect();
    let (mut is_needed, mut seen) = (vec![false; pieces.len()], HashSet::new());
    while let Some(word) = queue.pop() {
        if !seen.insert(word) {
            continue;
        }
        queue.extend(IMPLIED.iter().filter(|(cause, _)| *cause == word).flat_map(|(_, implied)| words(implied)));
        for &index in waiting.get(word).into_iter().flatten() {
            missing[index] -= 1;
            for index in [Some(index), pieces[index].parent].into_iter().flatten().filter(|_| missing[index] == 0) {
                if !std::mem::replace(&mut is_needed[index], true) {
                    let text = pieces[index].text;
                    queue.extend(words(text).filter(|&word| word != "for" || !text.starts_with("impl")));
                    queue.extend([".."].into_iter().filter(|symbol| text.contains(symbol)));
                }
            }
        }
    }
    let is_kept = |index: usize| {
        is_needed[index]
            || pieces[index].keys.is_empty() && pieces[index].parent.is_some_and(|parent| is_needed[parent])
    };
    (0..pieces.len()).filter(|&index| is_kept(index)).map(|index| pieces[index].text).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .filter(|word| !word.is_empty())
}

fn note_words(tokens: TokenStream, words: &mut HashSet<String>) {
    let mut previous = ' ';
    for token in tokens {
        let symbol = if let TokenTree::Punct(punct) = &token { punct.as_char() } else { ' ' };
        match (token, previous, symbol) {
            (TokenTree::Group(group), ..) => note_words(group.stream(), words),
            (TokenTree::Ident(name), ..) => _ = words.insert(crate::unit::identifier(&name)),
            (_, '.', '.') => _ = words.insert("..".to_owned()),
            _ => {}
        }
        previous = symbol;
    }
}

/// The word after the first of these keywords.
fn declared<'a>(text: &'a str, keywords: &[&str]) -> Option<&'a str> {
    words(text).skip_while(|word| !keywords.contains(word)).nth(1)
}

/// The trait and the type of an impl.
fn after_generics(header: &str) -> &str {
    let mut depth = 0;
    let end = header.char_indices().position(|(at, letter)| {
        depth += i32::from(letter == '<') - i32::from(letter == '>' && !header[..at].ends_with('-'));
        depth == 0 && letter == ' '
    });
    &header[end.unwrap_or(0)..]
}

fn pieces(sources: &[&'static str]) -> Vec<Piece<'static>> {
    let types: HashSet<&str> = (sources.iter().flat_map(|source| source.lines()))
        .filter(|line| {
            line.starts_with("#[derive")
                || line.starts_with("struct")
                || line.starts_with("enum")
                || line.starts_with("trait")
        })
        .filter_map(|line| declared(line, &["struct", "enum", "trait"]))
        .collect();
    let mut pieces: Vec<Piece> = Vec::new();
    for text in sources.iter().flat_map(|source| split(source, "")) {
        let (header, members) = text.split_at(text.find('\n').map_or(text.len(), |end| end + 1));
        let is_impl = header.starts_with("impl");
        let mut keys: Vec<&str> = match is_impl {
            true => words(after_generics(header)).filter(|word| types.contains(word)).collect(),
            false => declared(text, &["fn", "struct", "enum", "trait"]).into_iter().collect(),
        };
        keys.sort_unstable();
        keys.dedup();
        if text.starts_with("use") {
            keys.push("");
        }
        if !(is_impl || header.starts_with("trait")) || members.trim().is_empty() {
            pieces.push(Piece { text, keys, parent: None });
            continue;
        }
        // An impl of a trait waits for the types in its header. A member of an inherent impl needs only its name,
        // unless its type is a rare one.
        let is_inherent = is_impl && !header.contains(" for ");
        let is_rare = keys.iter().any(|key| ["Parallel", "String", "VecDeque"].contains(key));
        let inherited = if is_impl && (!is_inherent || is_rare) { keys.clone() } else { Vec::new() };
        let (members, closing) = members.split_at(members.rfind('}').unwrap_or_default());
        let parent = Some(pieces.len());
        pieces.push(Piece { text: header, keys: if is_inherent { Vec::new() } else { keys }, parent: None });
        for text in split(members, "    ").into_iter().chain([closing]) {
            let keys = match declared(text, &["fn"]) {
                Some(name) => [&inherited[..], &[name]].concat(),
                None => inherited.clone(),
            };
            pieces.push(Piece { text, keys, parent });
        }
    }
    pieces
}

/// Cuts text before each line that starts something at this indentation, and drops comments between the cuts.
fn split<'a>(text: &'a str, indentation: &str) -> Vec<&'a str> {
    let (mut starts, mut position) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let rest = line.strip_prefix(indentation).unwrap_or(" ");
        if rest.starts_with(|first: char| first.is_alphabetic() || matches!(first, '#' | '/')) {
            starts.push(position);
        }
        position += line.len();
    }
    starts.push(text.len());
    let parts = starts.windows(2).map(|range| &text[range[0]..range[1]]);
    parts.filter(|part| !part.trim().is_empty() && !part.trim_start().starts_with("//")).collect()
}
