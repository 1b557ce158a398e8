//! The shape of a value, as ranks compare it.

use alloc::format;
use alloc::string::{String, ToString};
use core::any::type_name;
use core::hash::Hasher;
use std::hash::DefaultHasher;

use crate::tangent::{Differentiable, Excess, Fits, Met, OnScalar, ScalarPath, Walk, visit};

/// A hash of the type, of its enums' variants, and of the path to each float.
pub(super) fn shape<T: Differentiable>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(type_name::<T>().as_bytes());
    let mut walk = Walk::new(Excess::Nothing, Hashing(&mut hasher));
    value.__walk(None, &ScalarPath::Root, &mut walk).expect("zero has every shape");
    hasher.finish()
}

struct Hashing<'a>(&'a mut DefaultHasher);

impl OnScalar for Hashing<'_> {
    fn meet(&mut self, met: Met<'_>) -> Fits {
        hash_path(met.path, self.0);
        Ok(())
    }

    fn enter_variant(&mut self, name: &str) {
        self.0.write(name.as_bytes());
    }
}

fn hash_path(path: &ScalarPath<'_>, hasher: &mut DefaultHasher) {
    let owner = match *path {
        ScalarPath::Root => return,
        ScalarPath::Field(owner, name) => {
            hasher.write(name.as_bytes());
            owner
        }
        ScalarPath::Index(owner, index) => {
            hasher.write_usize(index);
            owner
        }
        ScalarPath::Key(owner, key) => {
            hasher.write(format!("{key:?}").as_bytes());
            owner
        }
    };
    hasher.write_u8(0xff);
    hash_path(owner, hasher);
}

/// The same in words. The hash tells apart shapes that the words do not.
pub(super) fn described<T: Differentiable>(value: &T) -> String {
    let (mut count, mut last) = (0, String::new());
    visit(value, None, |met| (count, last) = (count + 1, met.path.to_string()));
    let (plural, hash) = (if count == 1 { "" } else { "s" }, shape(value) as u16);
    let end = if last.is_empty() { last } else { format!(" up to `{last}`") };
    format!("{count} float{plural}{end} (shape {hash:04x} of `{}`)", type_name::<T>())
}
