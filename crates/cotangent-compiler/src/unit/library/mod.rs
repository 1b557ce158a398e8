//! The part of std that the compiler knows, as Rust that is checked and inlined like the user's.
//!
//! The other files here are not modules of this crate. They are in a dialect: references are not checked for
//! mutability or lifetime, `*mut T` is a pointer into the heap, and these attributes mean something:
//!
//! - `#[intrinsic]`: lowering supplies the body;
//! - `#[method]`: the body is an [`Op::Method`](crate::ir::Op::Method) of the same name;
//! - `#[hidden]`: std has no such member, so only the library may call it;
//! - `#[borrows]`: std takes `&mut self` where this takes `self`, so the receiver must be a temporary or a `&mut`;
//! - `#[rayon(Trait)]`: it stands for a method of this trait of rayon's, which the audit must find in scope.

mod select;

use super::{Meaning, Namespace, Unit};
use crate::syntax::runtime_name;

const SOURCES: [&str; 9] = [
    include_str!("basics.rs"),
    include_str!("numbers.rs"),
    include_str!("options.rs"),
    include_str!("slices.rs"),
    include_str!("iterators.rs"),
    include_str!("parallel.rs"),
    include_str!("queues.rs"),
    include_str!("text.rs"),
    include_str!("special.rs"),
];

/// The items that users can name: their module, and whether they are in scope everywhere.
const PUBLIC: &[(&str, bool, &[&str])] = &[
    ("array", false, &["from_fn"]),
    ("clone", true, &["Clone"]),
    ("cmp", true, &["Ord", "PartialEq", "PartialOrd"]),
    ("cmp", false, &["Ordering", "max", "min"]),
    ("collections", false, &["VecDeque"]),
    ("convert", true, &["From", "Into", "TryFrom", "TryInto"]),
    ("cotangent", true, &["stop_gradient"]),
    ("default", true, &["Default"]),
    ("iter", true, &["Iterator", "IntoIterator"]),
    ("iter", false, &["Product", "Sum", "once", "repeat", "repeat_n", "zip"]),
    ("marker", true, &["Copy"]),
    ("mem", false, &["replace", "swap", "take"]),
    ("ops", true, &["Fn", "FnMut", "FnOnce"]),
    ("ops", false, &["Add", "Sub", "Mul", "Div", "Rem", "Neg", "Not", "Index", "IndexMut", "Range"]),
    ("ops", false, &["AddAssign", "SubAssign", "MulAssign", "DivAssign", "RemAssign"]),
    ("option", true, &["Option"]),
    ("option::Option", true, &["None", "Some"]),
    ("primitive", true, &["str"]),
    ("result", true, &["Result"]),
    ("result::Result", true, &["Err", "Ok"]),
    ("string", true, &["String"]),
    ("vec", true, &["Vec"]),
];

/// The items of the library that these items may need, if they also call the functions `named`.
pub(super) fn items<'a>(users: &[syn::Item], named: impl Iterator<Item = &'a String>) -> Vec<syn::Item> {
    // Were the text not to parse, every function would be declined for want of it, and every test would fail.
    syn::parse_file(&select::needed(users, named)).map(|file| file.items).unwrap_or_default()
}

/// What a path that starts outside the unit means if it is std's, and the path that says so beyond doubt.
pub(super) fn find(unit: &Unit, path: &[String], namespace: Namespace) -> Option<(Meaning, String)> {
    let (name, modules) = path.split_last()?;
    let &(module, is_everywhere, _) = PUBLIC.iter().find(|(.., names)| names.contains(&name.as_str()))?;
    let is_there = match modules {
        [] => is_everywhere,
        [only] if module == "cotangent" => only == runtime_name(),
        [only] => only == module,
        [root, only] => only == module && matches!(root.as_str(), "std" | "core" | "alloc"),
        _ => false,
    };
    let module = match module {
        "cotangent" => runtime_name().to_owned(),
        "collections" | "string" | "vec" => format!("{}::__private::audit", runtime_name()),
        _ => format!("core::{module}"),
    };
    Some((unit.in_library(name, namespace).filter(|_| is_there)?, format!("::{module}::{name}")))
}

pub(super) fn needs_import(name: &str) -> bool {
    PUBLIC.iter().any(|&(_, is_everywhere, names)| !is_everywhere && names.contains(&name))
}

/// A name that the library declares, with the lifetime that the IR wants of it.
pub(crate) fn static_name(name: &str) -> Option<&'static str> {
    SOURCES.iter().find_map(|source| source.find(name).map(|start| &source[start..start + name.len()]))
}

#[cfg(test)]
mod tests {
    use crate::types::Types;
    use crate::unit::{FunctionId, Unit};

    #[test]
    fn the_whole_library_checks() {
        // A body that mentions every word of the library needs all of it.
        let everything = super::SOURCES.concat();
        let words = everything.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words: Vec<&str> = words.filter(|word| word.starts_with(char::is_alphabetic)).collect();
        let unit = Unit::new(&[syn::parse_str(&format!("words!({});", words.join(" "))).unwrap()]);
        let types = Types::new(&unit, &[]);
        let defined: Vec<_> = (0..unit.functions.len()).map(FunctionId).filter(|&id| unit[id].body.is_some()).collect();
        let fault = |&id: &FunctionId| Some(format!("{}: {}", unit[id].name(), types.body(id).err()?.reason));
        assert_eq!(defined.iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
        assert!(defined.len() > 400, "only {} functions were selected", defined.len());
    }
}
