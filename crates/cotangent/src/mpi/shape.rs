//! The shape of a value, as ranks compare it.

use alloc::format;
use alloc::string::{String, ToString};
use core::any::type_name;

use crate::tangent::{Differentiable, Excess, Fits, Met, OnScalar, ScalarPath, Walk, visit};

/// A hash of the type, of its enums' variants, and of the path to each float.
pub(super) fn shape<T: Differentiable>(value: &T) -> u64 {
    let mut hash = of_text(type_name::<T>());
    let mut walk = Walk::new(Excess::Nothing, Hashing(&mut hash));
    value.__walk(None, &ScalarPath::Root, &mut walk).expect("zero has every shape");
    hash
}

/// The same in words. The hash tells apart shapes that the words do not.
pub(super) fn described<T: Differentiable>(value: &T) -> String {
    let (mut count, mut last) = (0, String::new());
    visit(value, None, |met| (count, last) = (count + 1, met.path.to_string()));
    let (plural, hash) = (if count == 1 { "" } else { "s" }, shape(value) as u16);
    let end = if last.is_empty() { last } else { format!(" up to `{last}`") };
    format!("{count} float{plural}{end} (shape {hash:04x} of `{}`)", type_name::<T>())
}

struct Hashing<'a>(&'a mut u64);

impl OnScalar for Hashing<'_> {
    #[inline]
    fn meet(&mut self, met: Met<'_>) -> Fits {
        *self.0 = mixed(*self.0, of_path(met.path));
        Ok(())
    }

    fn enter_variant(&mut self, name: &str) {
        *self.0 = mixed(*self.0, of_text(name));
    }
}

#[inline]
fn of_path(path: &ScalarPath<'_>) -> u64 {
    match *path {
        ScalarPath::Root => 1,
        ScalarPath::Field(owner, name) => mixed(of_path(owner), of_text(name)),
        ScalarPath::Imaginary(owner) => mixed(of_path(owner), of_text("im")),
        ScalarPath::Index(owner, index) => mixed(of_path(owner), index as u64),
        ScalarPath::Key(owner, key) => mixed(of_path(owner), of_text(&format!("{key:?}"))),
    }
}

#[inline]
fn of_text(text: &str) -> u64 {
    text.bytes().map(u64::from).fold(1, mixed)
}

/// This runs for each float, where std's hasher would cost more than the message.
#[inline]
fn mixed(hash: u64, word: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    (hash ^ word).wrapping_add(GOLDEN).wrapping_mul(GOLDEN).rotate_left(32)
}
