// Iterators.
//
// Note [Indexed iterators]
// Nothing is built on `next`. An iterator runs its consumer in `for_each`, which calls closures in the order that std does.
// Most iterators are also indexed: they know their `size` and give the item `at` any position, so that a whole chain
// is one counted loop. `zip`, `rev`, `skip` and `step_by` need that of what they wrap. Std computes some items that
// those then drop, and this does not, so they also need it to be `pure`: to change nothing by computing an item.
// The few that can `advance` past their first item also have `next`, and can be lent with `by_ref`.

#[intrinsic] fn needs_index<T>() -> T {}
#[intrinsic] fn needs_advance() {}
#[intrinsic] fn needs_purity(is_pure: bool) {}

trait Iterator {
    type Item;
    #[hidden] fn is_indexed() -> bool { true }
    #[hidden] fn pure(&self) -> bool { true }
    #[hidden] fn size(&self) -> usize { needs_index() }
    #[hidden] fn at(&mut self, index: usize) -> Self::Item { needs_index() }
    #[hidden] fn advance(&mut self) { needs_advance() }
    fn for_each<F: FnMut(Self::Item)>(self, f: F) { each_index(self, f) }
    fn next(&mut self) -> Option<Self::Item> {
        if Self::size(self) == 0 { return None; }
        let item = Self::at(self, 0);
        Self::advance(self);
        Some(item)
    }
    fn by_ref(&mut self) -> &mut Self { self }
    fn len(&self) -> usize { Self::size(self) }

    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> { Map { inner: self, f } }
    fn filter<F: FnMut(&Self::Item) -> bool>(self, test: F) -> Filter<Self, F> { Filter { inner: self, test } }
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> { FilterMap { inner: self, f } }
    fn flat_map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Flatten<Map<Self, F>> { self.map(f).flatten() }
    fn flatten(self) -> Flatten<Self> { Flatten { inner: self } }
    fn take_while<F: FnMut(&Self::Item) -> bool>(self, test: F) -> TakeWhile<Self, F> { TakeWhile { inner: self, test } }
    fn map_while<B, F: FnMut(Self::Item) -> Option<B>>(self, mut f: F) -> impl Iterator<Item = B> {
        self.scan((), move |_, item| f(item))
    }
    fn skip_while<F: FnMut(&Self::Item) -> bool>(self, mut test: F) -> impl Iterator<Item = Self::Item> {
        let mut has_begun = false;
        self.filter(move |item| { has_begun = has_begun || !test(item); has_begun })
    }
    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(self, state: S, f: F) -> Scan<Self, S, F> {
        Scan { inner: self, state, f }
    }
    fn copied(self) -> Copied<Self> { Copied { inner: self } }
    fn cloned(self) -> Cloned<Self> { Cloned { inner: self } }
    fn enumerate(self) -> Enumerate<Self> { Enumerate { inner: self } }
    fn zip<J: Iterator, U: IntoIterator<IntoIter = J>>(self, other: U) -> Zip<Self, J> {
        let b = U::into_iter(other);
        needs_purity(self.pure() & b.pure());
        Zip { a: self, b }
    }
    fn chain<J, U: IntoIterator<IntoIter = J>>(self, other: U) -> Chain<Self, J> { Chain { a: self, b: U::into_iter(other) } }
    fn rev(self) -> Rev<Self> { Rev { last: minus(self.size(), 1), inner: self } }
    fn take(self, count: usize) -> Take<Self> { Take { inner: self, count } }
    fn skip(self, count: usize) -> Strided<Self> {
        needs_purity(self.pure());
        Strided { count: self.size().saturating_sub(count), first: count, step: 1, inner: self }
    }
    fn step_by(self, step: usize) -> Strided<Self> {
        needs_purity(self.pure());
        assert!(step != 0);
        Strided { count: self.size().div_ceil(step), first: 0, step, inner: self }
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, initial: B, mut f: F) -> B {
        let mut total = initial;
        for item in self { total = f(total, item); }
        total
    }
    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(mut self, mut f: F) -> Option<Self::Item> {
        if !Self::is_indexed() {
            return self.fold(None, |total, item| Some(match total { Some(total) => f(total, item), None => item }));
        }
        let size = self.size();
        if size == 0 { return None; }
        let mut total = self.at(0);
        count_to(minus(size, 1), |index| total = f(total, self.at(plus(index, 1))));
        Some(total)
    }
    fn sum<S: Sum<Self::Item>>(self) -> S { S::sum(self) }
    fn product<P: Product<Self::Item>>(self) -> P { P::product(self) }
    fn collect<C: FromIterator<Self::Item>>(self) -> C { C::from_iter(self) }
    fn unzip<A, B>(self) -> (Vec<A>, Vec<B>) where Self: Iterator<Item = (A, B)> {
        let (mut left, mut right) = (Vec::<A>::new(), Vec::<B>::new());
        self.for_each(|pair| { let (a, b): (A, B) = transmute(pair); left.push(a); right.push(b); });
        (left, right)
    }
    fn count(self) -> usize { needs_purity(self.pure()); self.fold(0, |count, _| plus(count, 1)) }
    fn last(self) -> Option<Self::Item> { needs_purity(self.pure()); self.fold(None, |_, item| Some(item)) }
    fn max(self) -> Option<Self::Item> { self.reduce(|best, item| select(item < best, best, item)) }
    fn min(self) -> Option<Self::Item> { self.reduce(|best, item| select(item < best, item, best)) }
    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut compare: F) -> Option<Self::Item> {
        self.reduce(|best, item| if compare(&best, &item).is_gt() { best } else { item })
    }
    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut compare: F) -> Option<Self::Item> {
        self.reduce(|best, item| if compare(&best, &item).is_gt() { item } else { best })
    }
    fn max_by_key<K, F: FnMut(&Self::Item) -> K>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(|item| (key(&item), item)).reduce(|best, next| if next.0 < best.0 { best } else { next })?.1)
    }
    fn min_by_key<K, F: FnMut(&Self::Item) -> K>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(|item| (key(&item), item)).reduce(|best, next| if next.0 < best.0 { next } else { best })?.1)
    }
    #[borrows] fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> Option<B> { self.filter_map(f).find(|_| true) }
    #[borrows] fn any<F: FnMut(Self::Item) -> bool>(self, mut test: F) -> bool {
        for item in self { if test(item) { return true; } }
        false
    }
    #[borrows] fn all<F: FnMut(Self::Item) -> bool>(self, mut test: F) -> bool { !self.any(|item| !test(item)) }
    #[borrows] fn find<F: FnMut(&Self::Item) -> bool>(self, mut test: F) -> Option<Self::Item> {
        for item in self { if test(&item) { return Some(item); } }
        None
    }
    #[borrows] fn position<F: FnMut(Self::Item) -> bool>(self, mut test: F) -> Option<usize> {
        for (index, item) in self.enumerate() { if test(item) { return Some(index); } }
        None
    }
}

fn each_index<T, I: Iterator<Item = T>, F: FnMut(T)>(mut items: I, mut f: F) {
    count_to(items.size(), |index| f(items.at(index)));
}

trait IntoIterator {
    type IntoIter;
    fn into_iter(self) -> Self::IntoIter;
}
impl<I: Iterator> IntoIterator for I {
    type IntoIter = I;
    fn into_iter(self) -> I { self }
}
impl<T> IntoIterator for &[T] {
    type IntoIter = Elements<T>;
    fn into_iter(self) -> Elements<T> { self.iter() }
}
impl<T> IntoIterator for &Vec<T> {
    type IntoIter = Elements<T>;
    fn into_iter(self) -> Elements<T> { self.iter() }
}
impl<T, const N: usize> IntoIterator for &[T; N] {
    type IntoIter = Elements<T>;
    fn into_iter(self) -> Elements<T> { self.iter() }
}
impl<T> IntoIterator for &mut [T] {
    type IntoIter = ElementsMut<T>;
    fn into_iter(self) -> ElementsMut<T> { self.iter_mut() }
}
impl<T> IntoIterator for &mut Vec<T> {
    type IntoIter = ElementsMut<T>;
    fn into_iter(self) -> ElementsMut<T> { self.iter_mut() }
}
impl<T, const N: usize> IntoIterator for &mut [T; N] {
    type IntoIter = ElementsMut<T>;
    fn into_iter(self) -> ElementsMut<T> { self.iter_mut() }
}
impl<T> IntoIterator for Vec<T> {
    type IntoIter = Copied<Elements<T>>;
    fn into_iter(self) -> Copied<Elements<T>> { self.iter().copied() }
}
impl<T, const N: usize> IntoIterator for [T; N] {
    type IntoIter = Copied<Elements<T>>;
    fn into_iter(self) -> Copied<Elements<T>> { self.iter().copied() }
}

impl<T> IntoIterator for Option<T> {
    type IntoIter = Maybe<T>;
    fn into_iter(self) -> Maybe<T> { Maybe { item: self } }
}

struct Maybe<T> { item: Option<T> }
impl<T> Iterator for Maybe<T> {
    type Item = T;
    fn is_indexed() -> bool { false }
    fn for_each<G: FnMut(T)>(self, mut g: G) { if let Some(item) = self.item { g(item); } }
}

trait FromIterator<T> {
    fn from_iter<I: Iterator<Item = T>>(items: I) -> Self;
}
impl<T> FromIterator<T> for Vec<T> {
    fn from_iter<I: Iterator<Item = T>>(mut items: I) -> Self {
        if I::is_indexed() { return vec_from_fn(items.size(), |index| items.at(index)); }
        let mut all = Vec::new();
        for item in items { all.push(item); }
        all
    }
}

trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}
impl<T: Number> Sum<T> for T {
    fn sum<I: Iterator<Item = T>>(items: I) -> T { items.fold(-0.0 as T, |sum, item| sum + item) }
}
impl<T: Number> Sum<&T> for T {
    fn sum<I: Iterator<Item = &T>>(items: I) -> T { items.fold(-0.0 as T, |sum, item| sum + *item) }
}
trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}
impl<T: Number> Product<T> for T {
    fn product<I: Iterator<Item = T>>(items: I) -> T { items.fold(1 as T, |product, item| product * item) }
}
impl<T: Number> Product<&T> for T {
    fn product<I: Iterator<Item = &T>>(items: I) -> T { items.fold(1 as T, |product, item| product * *item) }
}

fn zip<I: Iterator, J: Iterator, A: IntoIterator<IntoIter = I>, B: IntoIterator<IntoIter = J>>(a: A, b: B) -> Zip<I, J> {
    A::into_iter(a).zip(b)
}
fn repeat<T>(value: T) -> Repeat<T> { repeat_n(value, !0usize) }
fn repeat_n<T>(value: T, count: usize) -> Repeat<T> { Repeat { value, count } }
fn once<T>(value: T) -> Copied<Elements<T>> { [value].into_iter() }

struct Range<T> { pub start: T, pub end: T }
struct RangeInclusive<T> { first: T, last: T }
struct RangeFrom<T> { pub start: T }
struct RangeTo<T> { pub end: T }
struct RangeToInclusive<T> { pub end: T }
struct RangeFull;

impl<T> Range<T> {
    fn contains(&self, item: &T) -> bool { (self.start <= *item) & (*item < self.end) }
}
impl<T> RangeInclusive<T> {
    fn contains(&self, item: &T) -> bool { (self.first <= *item) & (*item <= self.last) }
}
impl<T> Clone for Range<T> {
    fn clone(&self) -> Self { T::clone(&self.start)..T::clone(&self.end) }
}
// How many integers lie from `start` up to `end`, if any.
#[intrinsic] fn distance<T>(start: T, end: T) -> usize {}

impl<T> Iterator for Range<T> {
    type Item = T;
    fn size(&self) -> usize { distance(self.start, self.end) }
    fn at(&mut self, index: usize) -> T { plus(self.start, index as T) }
    fn advance(&mut self) { self.start = plus(self.start, 1 as T); }
}
impl<T> Iterator for RangeInclusive<T> {
    type Item = T;
    fn size(&self) -> usize { distance(self.first, self.last).saturating_add((self.first <= self.last) as usize) }
    fn at(&mut self, index: usize) -> T { plus(self.first, index as T) }
}
impl<T> Iterator for RangeFrom<T> {
    type Item = T;
    fn size(&self) -> usize { !0usize }
    fn at(&mut self, index: usize) -> T { self.start + index as T }
}

struct Repeat<T> { value: T, count: usize }
impl<T> Iterator for Repeat<T> {
    type Item = T;
    fn size(&self) -> usize { self.count }
    fn at(&mut self, index: usize) -> T { T::clone(&self.value) }
}

struct Elements<T> { slice: &[T] }
impl<T> Iterator for Elements<T> {
    type Item = &T;
    fn size(&self) -> usize { length(self.slice) }
    fn at(&mut self, index: usize) -> &T { element(self.slice, index) }
    fn count(self) -> usize { length(self.slice) }
    fn last(self) -> Option<&T> { self.slice.last() }
    fn advance(&mut self) { self.slice = part(self.slice, 1, minus(length(self.slice), 1)); }
}

struct ElementsMut<T> { slice: &mut [T] }
impl<T> Iterator for ElementsMut<T> {
    type Item = &mut T;
    fn size(&self) -> usize { length(self.slice) }
    fn at(&mut self, index: usize) -> &mut T { element(self.slice, index) }
    fn advance(&mut self) { self.slice = part(self.slice, 1, minus(length(self.slice), 1)); }
}

// Windows or chunks. `Part` is a slice, shared or mutable.
struct Parts<T, Part> { slice: &[T], count: usize, step: usize, width: usize, is_ragged: bool }
impl<T, Part> Iterator for Parts<T, Part> {
    type Item = Part;
    fn size(&self) -> usize { self.count }
    fn at(&mut self, index: usize) -> Part {
        let from = times(index, self.step);
        let width = if self.is_ragged { self.width.min(minus(length(self.slice), from)) } else { self.width };
        transmute(part(self.slice, from, width))
    }
}

impl<T, I: Iterator<Item = T>> Iterator for &mut I {
    type Item = T;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { false }
    fn next(&mut self) -> Option<T> { I::next(*self) }
    fn for_each<G: FnMut(T)>(self, mut g: G) { while let Some(item) = I::next(self) { g(item); } }
}

struct Map<I, F> { inner: I, f: F }
impl<T, B, I: Iterator<Item = T>, F: FnMut(T) -> B> Iterator for Map<I, F> {
    type Item = B;
    fn is_indexed() -> bool { I::is_indexed() }
    fn pure(&self) -> bool { self.inner.pure() & is_pure(&self.f) }
    fn size(&self) -> usize { self.inner.size() }
    fn at(&mut self, index: usize) -> B { (self.f)(self.inner.at(index)) }
    fn advance(&mut self) { self.inner.advance(); }
    fn for_each<G: FnMut(B)>(mut self, mut g: G) { for item in self.inner { g((self.f)(item)); } }
}

struct Copied<I> { inner: I }
impl<T, I: Iterator<Item = &T>> Iterator for Copied<I> {
    type Item = T;
    fn is_indexed() -> bool { I::is_indexed() }
    fn pure(&self) -> bool { self.inner.pure() }
    fn size(&self) -> usize { self.inner.size() }
    fn at(&mut self, index: usize) -> T { *self.inner.at(index) }
    fn advance(&mut self) { self.inner.advance(); }
    fn for_each<G: FnMut(T)>(self, mut g: G) { for item in self.inner { g(*item); } }
}

struct Cloned<I> { inner: I }
impl<T, I: Iterator<Item = &T>> Iterator for Cloned<I> {
    type Item = T;
    fn is_indexed() -> bool { I::is_indexed() }
    fn pure(&self) -> bool { self.inner.pure() }
    fn size(&self) -> usize { self.inner.size() }
    fn at(&mut self, index: usize) -> T { T::clone(self.inner.at(index)) }
    fn advance(&mut self) { self.inner.advance(); }
    fn for_each<G: FnMut(T)>(self, mut g: G) { for item in self.inner { g(T::clone(item)); } }
}

struct Enumerate<I> { inner: I }
impl<T, I: Iterator<Item = T>> Iterator for Enumerate<I> {
    type Item = (usize, T);
    fn is_indexed() -> bool { I::is_indexed() }
    fn pure(&self) -> bool { self.inner.pure() }
    fn size(&self) -> usize { self.inner.size() }
    fn at(&mut self, index: usize) -> (usize, T) { (index, self.inner.at(index)) }
    fn for_each<G: FnMut((usize, T))>(self, mut g: G) {
        if I::is_indexed() { return each_index(self, g); }
        let mut count = 0usize;
        for item in self.inner { g((count, item)); count = plus(count, 1); }
    }
}

struct Zip<A, B> { a: A, b: B }
impl<T, U, A: Iterator<Item = T>, B: Iterator<Item = U>> Iterator for Zip<A, B> {
    type Item = (T, U);
    fn is_indexed() -> bool { A::is_indexed() }
    fn size(&self) -> usize { self.a.size().min(self.b.size()) }
    fn at(&mut self, index: usize) -> (T, U) { (self.a.at(index), self.b.at(index)) }
    fn advance(&mut self) { self.a.advance(); self.b.advance(); }
    fn for_each<G: FnMut((T, U))>(mut self, mut g: G) {
        if A::is_indexed() { return each_index(self, g); }
        let size = self.b.size();
        for (index, item) in self.a.enumerate() {
            if index == size { break; }
            g((item, self.b.at(index)));
        }
    }
}

struct Rev<I> { inner: I, last: usize }
impl<T, I: Iterator<Item = T>> Iterator for Rev<I> {
    type Item = T;
    fn pure(&self) -> bool { self.inner.pure() }
    fn size(&self) -> usize { self.inner.size() }
    fn at(&mut self, index: usize) -> T { self.inner.at(minus(self.last, index)) }
}

struct Strided<I> { inner: I, first: usize, step: usize, count: usize }
impl<T, I: Iterator<Item = T>> Iterator for Strided<I> {
    type Item = T;
    fn size(&self) -> usize { self.count }
    fn at(&mut self, index: usize) -> T { self.inner.at(plus(self.first, times(index, self.step))) }
}

// Reversed, std would compute the items beyond `count`.
struct Take<I> { inner: I, count: usize }
impl<T, I: Iterator<Item = T>> Iterator for Take<I> {
    type Item = T;
    fn is_indexed() -> bool { I::is_indexed() }
    fn pure(&self) -> bool { self.inner.pure() }
    fn size(&self) -> usize { needs_purity(self.inner.pure()); self.inner.size().min(self.count) }
    fn at(&mut self, index: usize) -> T { self.inner.at(index) }
    fn for_each<G: FnMut(T)>(self, mut g: G) {
        if I::is_indexed() { return each_index(self, g); }
        if self.count == 0 { return; }
        for (index, item) in self.inner.enumerate() {
            g(item);
            if plus(index, 1) == self.count { break; }
        }
    }
}

struct Filter<I, F> { inner: I, test: F }
impl<T, I: Iterator<Item = T>, F: FnMut(&T) -> bool> Iterator for Filter<I, F> {
    type Item = T;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { self.inner.pure() & is_pure(&self.test) }
    fn for_each<G: FnMut(T)>(mut self, mut g: G) { for item in self.inner { if (self.test)(&item) { g(item); } } }
}

struct FilterMap<I, F> { inner: I, f: F }
impl<T, B, I: Iterator<Item = T>, F: FnMut(T) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { self.inner.pure() & is_pure(&self.f) }
    fn for_each<G: FnMut(B)>(mut self, mut g: G) { for item in self.inner { if let Some(item) = (self.f)(item) { g(item); } } }
}

struct TakeWhile<I, F> { inner: I, test: F }
impl<T, I: Iterator<Item = T>, F: FnMut(&T) -> bool> Iterator for TakeWhile<I, F> {
    type Item = T;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { self.inner.pure() & is_pure(&self.test) }
    fn for_each<G: FnMut(T)>(mut self, mut g: G) { for item in self.inner { if !(self.test)(&item) { break; } g(item); } }
}

struct Scan<I, S, F> { inner: I, state: S, f: F }
impl<T, S, B, I: Iterator<Item = T>, F: FnMut(&mut S, T) -> Option<B>> Iterator for Scan<I, S, F> {
    type Item = B;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { false }
    fn for_each<G: FnMut(B)>(mut self, mut g: G) {
        for item in self.inner { let Some(item) = (self.f)(&mut self.state, item) else { break }; g(item); }
    }
}

struct Flatten<I> { inner: I }
impl<T, J: Iterator<Item = T>, U: IntoIterator<IntoIter = J>, I: Iterator<Item = U>> Iterator for Flatten<I> {
    type Item = T;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { false }
    fn for_each<G: FnMut(T)>(self, mut g: G) { for group in self.inner { for item in group { g(item); } } }
}

struct Chain<A, B> { a: A, b: B }
impl<T, A: Iterator<Item = T>, B: Iterator<Item = T>> Iterator for Chain<A, B> {
    type Item = T;
    fn is_indexed() -> bool { false }
    fn pure(&self) -> bool { self.a.pure() & self.b.pure() }
    fn for_each<G: FnMut(T)>(self, mut g: G) { for item in self.a { g(item); } for item in self.b { g(item); } }
}

impl<T> Clone for Elements<T> {
    fn clone(&self) -> Self { *self }
}
// The copy of the closure shares any buffers that it owns.
impl<I, F> Clone for Map<I, F> {
    fn clone(&self) -> Self { needs_purity(is_pure(&self.f)); Map { inner: I::clone(&self.inner), f: self.f } }
}
impl<A, B> Clone for Zip<A, B> {
    fn clone(&self) -> Self { Zip { a: A::clone(&self.a), b: B::clone(&self.b) } }
}
