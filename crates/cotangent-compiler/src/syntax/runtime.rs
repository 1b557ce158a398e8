//! How generated code names the run-time crate.
//!
//! Note [Naming the run-time crate]: a user may rename the dependency, and an attribute has no `$crate`. The name is
//! read from rustc's own `--extern` arguments, since a parser for the manifest would add a tenth to a user's cold build.
//!
//! An item's macro may expand in another crate, which has another name for ours. So its arms say [`ALIAS`], which the
//! code that calls the macro imports.

use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::{located, regroup};

const PACKAGE: &str = "cotangent";

/// The name that `__private::alias` gives to `__private`.
const ALIAS: &str = "__cotangent";

/// What the crate being compiled calls the run-time crate.
pub fn runtime_name() -> &'static str {
    static NAME: LazyLock<Option<String>> = LazyLock::new(|| {
        let arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
        name_among(arguments.flat_map(with_file_read))
    });
    NAME.as_deref().unwrap_or(PACKAGE)
}

/// rustdoc and long commands pass `@file`, which has an argument on each line.
fn with_file_read(argument: String) -> Vec<String> {
    match argument.strip_prefix('@') {
        Some(file) => std::fs::read_to_string(file).unwrap_or_default().lines().map(str::to_owned).collect(),
        None => vec![argument],
    }
}

/// Finds `[--extern=][options:]name=directory/libcotangent[-hash].rlib`. Among several, the package's own name wins.
fn name_among(arguments: impl IntoIterator<Item = String>) -> Option<String> {
    let mut previous = String::new();
    let names = arguments.into_iter().filter_map(|argument| {
        let follows_flag = std::mem::replace(&mut previous, argument.clone()) == "--extern";
        let (name, file) =
            if follows_flag { &argument } else { argument.strip_prefix("--extern=")? }.split_once('=')?;
        let library = Path::new(file).file_stem()?.to_str()?.strip_prefix("lib")?.split('-').next()?;
        name.rsplit(':').next().filter(|_| library == PACKAGE).map(str::to_owned)
    });
    names.min_by_key(|name| name != PACKAGE)
}

/// The path of the run-time crate.
pub fn runtime() -> TokenStream {
    let name = Ident::new(runtime_name(), Span::call_site());
    quote!(::#name)
}

/// The path of the run-time crate's hidden module.
pub fn private() -> TokenStream {
    let runtime = runtime();
    quote!(#runtime::__private)
}

/// The same, for an expression that starts with it and whose errors belong at `place`.
pub fn private_at(place: Span) -> TokenStream {
    located(private(), place)
}

/// What code must have in scope to call an item's macro.
pub fn import_alias() -> TokenStream {
    let private = private();
    quote!(use #private::alias::*;)
}

/// `arms` with [`ALIAS`] in place of each [`private`].
pub fn through_alias(arms: TokenStream) -> TokenStream {
    let mut output = Vec::new();
    for token in arms {
        match (token, &output[..]) {
            (TokenTree::Ident(last), [before @ .., _, _, TokenTree::Ident(name), _, _])
                if last == "__private" && name == runtime_name() =>
            {
                output.truncate(before.len());
                output.push(Ident::new(ALIAS, last.span()).into());
            }
            (TokenTree::Group(group), _) => output.push(regroup(&group, through_alias(group.stream()))),
            (token, _) => output.push(token),
        }
    }
    output.into_iter().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_name_is_that_of_our_library() {
        let cases = [
            ("--extern ad=/a=b/libcotangent-1f.rmeta", Some("ad")),
            ("--extern=priv:ad=deps/libcotangent.rlib", Some("ad")),
            ("--extern cotangent=libother-1f.rlib --extern ad=libcotangent-2e.rlib", Some("ad")),
            ("--extern old=libcotangent-1f.rlib --extern cotangent=libcotangent-2e.rlib", Some("cotangent")),
            ("--extern proc_macro --extern more=libcotangent_more-1f.rlib -L native=libcotangent.a", None),
        ];
        for (command, name) in cases {
            assert_eq!(super::name_among(command.split(' ').map(str::to_owned)).as_deref(), name, "{command}");
        }
    }
}
