// What lowering supplies, the operators, and the traits that every type has.

#[intrinsic] fn allocate<T>(count: usize) -> *mut T {}
#[intrinsic] fn offset<T>(start: *mut T, count: usize) -> *mut T {}
#[intrinsic] fn slice<T>(start: *mut T, length: usize) -> &mut [T] {}
#[intrinsic] fn start<T>(slice: &[T]) -> *mut T {}
#[intrinsic] fn length<T>(slice: &[T]) -> usize {}
// Calls `body` with each index below `count`: every loop over an iterator comes down to this.
#[intrinsic] fn count_to<F: FnMut(usize)>(count: usize, body: F) {}
#[intrinsic] fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(element: F) -> [T; N] {}
// Whether calling a closure can change nothing.
#[intrinsic] fn is_pure<F>(closure: &F) -> bool {}
// The same scalars, as another type.
#[intrinsic] fn transmute<A, B>(value: A) -> B {}
#[intrinsic] fn stop_gradient<T>(value: T) -> T {}
// Arithmetic that is known not to overflow.
#[intrinsic] fn plus<T>(a: T, b: T) -> T {}
#[intrinsic] fn minus<T>(a: T, b: T) -> T {}
#[intrinsic] fn times<T>(a: T, b: T) -> T {}
#[intrinsic] fn select<T>(condition: bool, then: T, otherwise: T) -> T {}

// The compiler decides which types have these.
trait Number {}
trait Float {}
trait Integer {}
trait Copy {}
trait Fn<Arguments> { type Output; }
trait FnMut<Arguments> { type Output; }
trait FnOnce<Arguments> { type Output; }

trait Add<Rhs = Self> { type Output; fn add(self, rhs: Rhs) -> Self::Output; }
trait Sub<Rhs = Self> { type Output; fn sub(self, rhs: Rhs) -> Self::Output; }
trait Mul<Rhs = Self> { type Output; fn mul(self, rhs: Rhs) -> Self::Output; }
trait Div<Rhs = Self> { type Output; fn div(self, rhs: Rhs) -> Self::Output; }
trait Rem<Rhs = Self> { type Output; fn rem(self, rhs: Rhs) -> Self::Output; }
trait Neg { type Output; fn neg(self) -> Self::Output; }
trait Not { type Output; fn not(self) -> Self::Output; }
trait Bits<Rhs> { type Output; }
trait Shift<Rhs> { type Output; }
trait AddAssign<Rhs = Self> { fn add_assign(&mut self, rhs: Rhs); }
trait SubAssign<Rhs = Self> { fn sub_assign(&mut self, rhs: Rhs); }
trait MulAssign<Rhs = Self> { fn mul_assign(&mut self, rhs: Rhs); }
trait DivAssign<Rhs = Self> { fn div_assign(&mut self, rhs: Rhs); }
trait RemAssign<Rhs = Self> { fn rem_assign(&mut self, rhs: Rhs); }
trait Index<I> { type Output; fn index(&self, index: I) -> &Self::Output; }
trait IndexMut<I>: Index<I> { fn index_mut(&mut self, index: I) -> &mut Self::Output; }
trait PartialEq<Rhs = Self> { fn eq(&self, other: &Rhs) -> bool; fn ne(&self, other: &Rhs) -> bool { !Self::eq(self, other) } }

trait Clone {
    fn clone(&self) -> Self;
}
impl<T: Number> Clone for T {
    fn clone(&self) -> T { *self }
}
impl Clone for bool {
    fn clone(&self) -> bool { *self }
}
impl<T> Clone for &T {
    fn clone(&self) -> &T { *self }
}
impl<A, B> Clone for (A, B) {
    fn clone(&self) -> Self { (A::clone(&self.0), B::clone(&self.1)) }
}
impl<A, B, C> Clone for (A, B, C) {
    fn clone(&self) -> Self { (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2)) }
}
impl<T, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self { from_fn(|index| T::clone(&*offset(start(self), index))) }
}

impl<A, B> PartialEq for (A, B) {
    fn eq(&self, other: &Self) -> bool { self.0 == other.0 && self.1 == other.1 }
}

trait Default {
    fn default() -> Self;
}
impl<T: Number> Default for T {
    fn default() -> T { 0 as T }
}
impl Default for bool {
    fn default() -> bool { false }
}
impl<A, B> Default for (A, B) {
    fn default() -> Self { (A::default(), B::default()) }
}
impl<T, const N: usize> Default for [T; N] {
    fn default() -> Self { from_fn(|_| T::default()) }
}

trait From<T> {
    fn from(value: T) -> Self;
}
trait Into<T> {
    fn into(self) -> T;
}
impl<A, B: From<A>> Into<B> for A {
    fn into(self) -> B { B::from(self) }
}

fn swap<T>(a: &mut T, b: &mut T) { let old = *a; *a = *b; *b = old; }
fn replace<T>(place: &mut T, value: T) -> T { let old = *place; *place = value; old }
fn take<T>(place: &mut T) -> T { replace(place, T::default()) }
