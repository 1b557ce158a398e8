//! How compiled functions find each other.
//!
//! Note [Asking for signatures]
//! A macro cannot look at a function in another unit, but each annotated function has a macro of its own name. A unit
//! with outside callees therefore expands to a chain that asks each of their macros for a key and a signature, and ends
//! in the compiler. The key leads to the callee's sweeps. Whether those can be trusted is known only to rustc, after
//! the callee's own chain and audit, so that is a constant, which each caller folds into its own. A special function
//! answers with its name instead, which the compiler's library has.

use crate::general::Registered;

/// Registers the handle of the function with key `K`, whether it was compiled or declined.
pub struct Sweeps<const K: u64>;

#[inline(always)]
pub const fn callee<const K: u64, Handle>() -> Handle
where
    Sweeps<K>: Registered<Handle>,
{
    <Sweeps<K> as Registered<Handle>>::HANDLE
}

/// An argument of a call that is only type-checked.
pub fn absent<T>() -> T {
    unreachable!("the call never runs")
}

/// A constant of the type that the compiler took it for. This compiles even where the audit finds that to be wrong.
#[inline(always)]
pub fn constant_as<T: Copy + 'static>(constant: &impl core::any::Any) -> T {
    *(constant as &dyn core::any::Any).downcast_ref().expect("the audit has checked the constant's type")
}

/// The most functions that one gradient's compiled code may reach in other units.
const MOST_LINKED: usize = 512;

/// The functions whose readiness is being found out, so that a recursion ends.
pub struct Asked {
    keys: [u64; MOST_LINKED],
    count: usize,
}

impl Asked {
    pub const fn nobody() -> Self {
        Self { keys: [0; MOST_LINKED], count: 0 }
    }

    /// Notes a question. Gives the answer if the function need not be asked: none is asked twice, since a "no" ends
    /// the whole inquiry.
    pub const fn ask(&mut self, key: u64) -> Option<bool> {
        let mut position = 0;
        while position < self.count {
            if self.keys[position] == key {
                return Some(true);
            }
            position += 1;
        }
        if self.count == MOST_LINKED {
            return Some(false);
        }
        self.keys[self.count] = key;
        self.count += 1;
        None
    }
}

/// Asks the next macro of a chain, or hands the answers to the compiler.
#[doc(hidden)]
#[macro_export]
macro_rules! __ask_signatures {
    ([] $answers:tt $unit:tt) => { $crate::__private::link! { $answers $unit } };
    ([$next:ident $($later:ident)*] [$($answer:tt)*] $unit:tt) => {
        $next! {
            signature else { $crate::__private::ask_signatures! { [$($later)*] [$($answer)* ()] $unit } }
            [$($later)*] [$($answer)*] $unit
        }
    };
}
