// `Option`, `Result` and `?`.

use Option::{None, Some};
use Result::{Err, Ok};

#[derive(Copy)] enum Option<T> { None, Some(T) }
#[derive(Copy)] enum Result<T, E> { Ok(T), Err(E) }

impl<T> Option<T> {
    fn is_some(&self) -> bool { if let Some(_) = self { true } else { false } }
    fn is_none(&self) -> bool { !self.is_some() }
    fn is_some_and<F: FnOnce(T) -> bool>(self, test: F) -> bool { self.map_or(false, test) }
    fn is_none_or<F: FnOnce(T) -> bool>(self, test: F) -> bool { self.map_or(true, test) }
    fn unwrap(self) -> T { self.unwrap_or_else(|| panic!("called `Option::unwrap()` on a `None` value")) }
    fn unwrap_or(self, other: T) -> T { match self { Some(value) => value, None => other } }
    fn unwrap_or_default(self) -> T { match self { Some(value) => value, None => T::default() } }
    fn unwrap_or_else<F: FnOnce() -> T>(self, other: F) -> T { match self { Some(value) => value, None => other() } }
    // The checker turns the message into a closure that panics with it.
    fn expect<F: FnOnce() -> T>(self, fail: F) -> T { self.unwrap_or_else(fail) }
    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> { match self { Some(value) => Some(f(value)), None => None } }
    fn map_or<U, F: FnOnce(T) -> U>(self, other: U, f: F) -> U { match self { Some(value) => f(value), None => other } }
    fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, other: D, f: F) -> U {
        match self { Some(value) => f(value), None => other() }
    }
    fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> { self.map_or(None, f) }
    fn filter<F: FnOnce(&T) -> bool>(self, test: F) -> Self { match self { Some(value) if test(&value) => self, _ => None } }
    fn or(self, other: Self) -> Self { match self { Some(_) => self, None => other } }
    fn ok_or<E>(self, error: E) -> Result<T, E> { match self { Some(value) => Ok(value), None => Err(error) } }
    fn as_ref(&self) -> Option<&T> { match self { Some(value) => Some(value), None => None } }
    fn as_mut(&mut self) -> Option<&mut T> { match self { Some(value) => Some(value), None => None } }
    fn take(&mut self) -> Self { let old = *self; *self = None; old }
    fn replace(&mut self, value: T) -> Self { let old = *self; *self = Some(value); old }
}
impl<T> Option<&T> {
    fn copied(self) -> Option<T> { match self { Some(value) => Some(*value), None => None } }
    fn cloned(self) -> Option<T> { match self { Some(value) => Some(T::clone(value)), None => None } }
}
impl<T> Clone for Option<T> {
    fn clone(&self) -> Self { match self { Some(value) => Some(T::clone(value)), None => None } }
}
impl<T> Default for Option<T> {
    fn default() -> Self { None }
}
impl<T> PartialEq for Option<T> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) { (Some(a), Some(b)) => a == b, (None, None) => true, _ => false }
    }
}

impl<T, E> Result<T, E> {
    fn is_ok(&self) -> bool { if let Ok(_) = self { true } else { false } }
    fn is_err(&self) -> bool { !self.is_ok() }
    fn ok(self) -> Option<T> { match self { Ok(value) => Some(value), Err(_) => None } }
    fn unwrap(self) -> T { self.ok().unwrap_or_else(|| panic!("called `Result::unwrap()` on an `Err` value")) }
    fn unwrap_or(self, other: T) -> T { self.ok().unwrap_or(other) }
    fn expect<F: FnOnce() -> T>(self, fail: F) -> T { self.ok().unwrap_or_else(fail) }
    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Result<U, E> {
        match self { Ok(value) => Ok(f(value)), Err(error) => Err(error) }
    }
}
