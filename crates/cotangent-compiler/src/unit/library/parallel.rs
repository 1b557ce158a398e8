// Rayon's iterators. Each is a serial one over shares of its sources, which are narrowed to a piece when it runs.
// See Note [Parallel loops] in the run-time crate.

// Joins what `finish` gives for each piece of the items.
#[intrinsic] fn in_pieces<I, T, F: FnMut(I) -> Vec<T>>(count: usize, items: I, finish: F) -> Vec<T> {}
fn piece<I, T, F: FnMut(I) -> Vec<T>>(count: usize, items: I, mut finish: F) -> Vec<T> { finish(items) }
#[differentiable(fast_math)] fn fast_piece<I, T, F: FnMut(I) -> Vec<T>>(count: usize, items: I, mut finish: F) -> Vec<T> { finish(items) }

// What `count` iterations from `first` on read. Each takes `width` elements, and starts `step` after the last.
struct Share<T> { slice: &[T], step: usize, width: usize, first: usize, count: usize }

struct SharedElements<T> { share: Share<T> }
impl<T> Iterator for SharedElements<T> {
    type Item = &T;
    fn size(&self) -> usize { self.share.count }
    fn at(&mut self, index: usize) -> &T { element(self.share.slice, index) }
}
fn shared_elements<T>(slice: &[T]) -> Parallel<SharedElements<T>> {
    let count = length(slice);
    Parallel { count, items: SharedElements { share: Share { slice, step: 1, width: 1, first: 0, count } } }
}

struct SharedParts<T> { share: Share<T> }
impl<T> Iterator for SharedParts<T> {
    type Item = &[T];
    fn size(&self) -> usize { self.share.count }
    fn at(&mut self, index: usize) -> &[T] {
        let from = times(index, self.share.step);
        &*part(self.share.slice, from, self.share.width.min(minus(length(self.share.slice), from)))
    }
}
fn shared_parts<T>(parts: Parts<T, &[T]>) -> Parallel<SharedParts<T>> {
    let share = Share { slice: parts.slice, step: parts.step, width: parts.width, first: 0, count: parts.count };
    Parallel { count: parts.count, items: SharedParts { share } }
}

struct SharedRange<T> { start: T, share: Share<()> }
impl<T> Iterator for SharedRange<T> {
    type Item = T;
    fn size(&self) -> usize { self.share.count }
    fn at(&mut self, index: usize) -> T { plus(plus(self.start, self.share.first as T), index as T) }
}
fn shared_range<T>(start: T, count: usize) -> Parallel<SharedRange<T>> {
    let share = Share { slice: &*slice(allocate::<()>(0), 0), step: 0, width: 0, first: 0, count };
    Parallel { count, items: SharedRange { start, share } }
}

impl<T> [T] {
    #[rayon(IntoParallelRefIterator)] fn par_iter(&self) -> Parallel<SharedElements<T>> { shared_elements(self) }
    #[rayon(ParallelSlice)] fn par_chunks(&self, width: usize) -> Parallel<SharedParts<T>> { shared_parts(self.chunks(width)) }
    #[rayon(ParallelSlice)] fn par_chunks_exact(&self, width: usize) -> Parallel<SharedParts<T>> { shared_parts(self.chunks_exact(width)) }
    #[rayon(ParallelSlice)] fn par_windows(&self, width: usize) -> Parallel<SharedParts<T>> { shared_parts(self.windows(width)) }
}
impl<T> Vec<T> {
    #[rayon(IntoParallelRefIterator)] fn par_iter(&self) -> Parallel<SharedElements<T>> { shared_elements(self.as_slice()) }
}
impl<T, const N: usize> [T; N] {
    #[rayon(IntoParallelRefIterator)] fn par_iter(&self) -> Parallel<SharedElements<T>> { shared_elements(self.as_slice()) }
}

trait IntoParallelIterator {
    type Iter;
    #[rayon(IntoParallelIterator)] fn into_par_iter(self) -> Self::Iter;
}
impl<I> IntoParallelIterator for Parallel<I> {
    type Iter = Parallel<I>;
    fn into_par_iter(self) -> Parallel<I> { self }
}
impl<T> IntoParallelIterator for &[T] {
    type Iter = Parallel<SharedElements<T>>;
    fn into_par_iter(self) -> Parallel<SharedElements<T>> { self.par_iter() }
}
impl<T> IntoParallelIterator for &Vec<T> {
    type Iter = Parallel<SharedElements<T>>;
    fn into_par_iter(self) -> Parallel<SharedElements<T>> { self.par_iter() }
}
impl<T, const N: usize> IntoParallelIterator for &[T; N] {
    type Iter = Parallel<SharedElements<T>>;
    fn into_par_iter(self) -> Parallel<SharedElements<T>> { self.par_iter() }
}
impl<T> IntoParallelIterator for Vec<T> {
    type Iter = Parallel<Copied<SharedElements<T>>>;
    fn into_par_iter(self) -> Parallel<Copied<SharedElements<T>>> { self.par_iter().copied() }
}
impl<T, const N: usize> IntoParallelIterator for [T; N] {
    type Iter = Parallel<Copied<SharedElements<T>>>;
    fn into_par_iter(self) -> Parallel<Copied<SharedElements<T>>> { self.par_iter().copied() }
}
impl<T> IntoParallelIterator for Range<T> {
    type Iter = Parallel<SharedRange<T>>;
    fn into_par_iter(self) -> Parallel<SharedRange<T>> { shared_range(self.start, self.size()) }
}
impl<T> IntoParallelIterator for RangeInclusive<T> {
    type Iter = Parallel<SharedRange<T>>;
    fn into_par_iter(self) -> Parallel<SharedRange<T>> { shared_range(self.first, self.size()) }
}

// `count` is that of the iterations, of which a filter may drop some.
struct Parallel<I> { count: usize, items: I }
impl<T, I: Iterator<Item = T>> Parallel<I> {
    #[rayon(ParallelIterator)] fn map<B, F: FnMut(T) -> B>(self, f: F) -> Parallel<Map<I, F>> {
        Parallel { count: self.count, items: Map { inner: self.items, f } }
    }
    #[rayon(ParallelIterator)] fn filter<F: FnMut(&T) -> bool>(self, test: F) -> Parallel<Filter<I, F>> {
        Parallel { count: self.count, items: Filter { inner: self.items, test } }
    }
    #[rayon(ParallelIterator)] fn filter_map<B, F: FnMut(T) -> Option<B>>(self, f: F) -> Parallel<FilterMap<I, F>> {
        Parallel { count: self.count, items: FilterMap { inner: self.items, f } }
    }
    #[rayon(ParallelIterator)] fn copied(self) -> Parallel<Copied<I>> { Parallel { count: self.count, items: Copied { inner: self.items } } }
    #[rayon(ParallelIterator)] fn cloned(self) -> Parallel<Cloned<I>> { Parallel { count: self.count, items: Cloned { inner: self.items } } }
    #[rayon(IndexedParallelIterator)] fn enumerate(self) -> Parallel<Zip<SharedRange<usize>, I>> {
        Parallel { count: self.count, items: Zip { a: shared_range(0usize, self.count).items, b: self.items } }
    }
    #[rayon(IndexedParallelIterator)] fn zip<J, U: IntoParallelIterator<Iter = Parallel<J>>>(self, other: U) -> Parallel<Zip<I, J>> {
        let other: Parallel<J> = U::into_par_iter(other);
        Parallel { count: self.count.min(other.count), items: Zip { a: self.items, b: other.items } }
    }
    #[rayon(IndexedParallelIterator)] fn with_min_len(self, length: usize) -> Self { self }
    #[rayon(IndexedParallelIterator)] fn with_max_len(self, length: usize) -> Self { self }

    #[rayon(ParallelIterator)] fn sum<S: Sum<T>>(self) -> S {
        let totals: Vec<S> = in_pieces(self.count, self.items, |items: I| vec_of([items.sum::<S>()]));
        sum_of_totals(totals)
    }
    #[rayon(ParallelIterator)] fn reduce<G: FnMut() -> T, F: FnMut(T, T) -> T>(self, identity: G, f: F) -> T {
        let totals: Vec<T> = in_pieces(self.count, self.items, |items: I| vec_of([items.fold(identity(), &f)]));
        totals.into_iter().fold(identity(), &f)
    }
    #[rayon(ParallelIterator)] fn collect<C: FromPieces<T>>(self) -> C {
        C::from_pieces(in_pieces(self.count, self.items, |items: I| items.collect::<Vec<T>>()))
    }
}
fn sum_of_totals<S>(totals: Vec<S>) -> S { totals.into_iter().sum::<S>() }

trait FromPieces<T> {
    #[hidden] fn from_pieces(items: Vec<T>) -> Self;
}
impl<T> FromPieces<T> for Vec<T> {
    fn from_pieces(items: Vec<T>) -> Self { items }
}
