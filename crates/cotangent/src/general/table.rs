//! The twins of a constant table, which live as long as the program.
//!
//! Note [Constants in a closure]: in the closure of a call macro, `X` may be a variable from around it, and `Kind::X` may
//! belong to a type parameter. A static would keep the twin of their first value. So the first gets one only if a closure
//! that mentions it captures nothing, and the second never does. Otherwise the twin is kept in a cell, for one call.

use alloc::boxed::Box;
use core::any::Any;
use core::cell::OnceCell;

/// A static at the place where a twin mentions a constant. It holds one value for each mode that got there.
#[derive(Default)]
pub struct Table {
    #[cfg(feature = "std")]
    first: std::sync::OnceLock<(Untyped, Box<Table>)>,
    #[cfg(not(feature = "std"))]
    entries: super::local::Exclusive<alloc::vec::Vec<&'static (dyn Any + Send + Sync)>>,
}

pub(super) type Untyped = Box<dyn Any + Send + Sync>;

#[inline(always)]
pub fn untyped_cell() -> OnceCell<Untyped> {
    OnceCell::new()
}

#[inline(always)]
pub fn captures_nothing(closure: impl Fn()) -> bool {
    size_of_val(&closure) == 0
}

/// A reference to a value made of literals, which rustc would have promoted to a static.
#[inline]
pub fn promoted<T: Any + Copy + Send + Sync>(table: &'static Table, value: T) -> &'static T {
    table.get_or_init(|| value)
}

#[cfg(feature = "std")]
impl Table {
    pub const fn new() -> Self {
        Table { first: std::sync::OnceLock::new() }
    }

    #[inline]
    pub fn get_or_init<T: Any + Send + Sync>(&'static self, make: impl Fn() -> T) -> &'static T {
        let mut table = self;
        loop {
            let (entry, rest) = table.first.get_or_init(|| (Box::new(make()), Box::default()));
            match entry.downcast_ref() {
                Some(found) => return found,
                None => table = rest,
            }
        }
    }
}

#[cfg(not(feature = "std"))]
impl Table {
    pub const fn new() -> Self {
        Table { entries: super::local::Exclusive::new(alloc::vec::Vec::new()) }
    }

    pub fn get_or_init<T: Any + Send + Sync>(&'static self, make: impl Fn() -> T) -> &'static T {
        self.entries.with(|entries| {
            entries.iter().find_map(|&entry| entry.downcast_ref()).unwrap_or_else(|| {
                let entry = &*Box::leak(Box::new(make()));
                entries.push(entry);
                entry
            })
        })
    }
}
