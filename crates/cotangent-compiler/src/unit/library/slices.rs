// Slices, arrays and `Vec`.

// Its first scalars are those of a slice, which is how lowering dereferences it.
struct Vec<T> { start: *mut T, length: usize, capacity: usize }

fn part<T>(whole: &[T], from: usize, length: usize) -> &mut [T] { slice(offset(start(whole), from), length) }
fn element<T>(whole: &[T], index: usize) -> &mut T { &mut *offset(start(whole), index) }

// What a slice can be indexed with, besides a position.
trait Bounds {
    #[hidden] fn subslice<T>(self, whole: &[T]) -> &mut [T];
}
impl Bounds for Range<usize> {
    fn subslice<T>(self, whole: &[T]) -> &mut [T] {
        assert!(self.start <= self.end, "slice index starts at {} but ends at {}", self.start, self.end);
        assert!(self.end <= length(whole), "range end index {} out of range for slice of length {}", self.end, length(whole));
        part(whole, self.start, minus(self.end, self.start))
    }
}
impl Bounds for RangeInclusive<usize> {
    fn subslice<T>(self, whole: &[T]) -> &mut [T] {
        assert!(self.last < length(whole), "range end index {} out of range for slice of length {}", self.last, length(whole));
        (self.first..plus(self.last, 1)).subslice(whole)
    }
}
impl Bounds for RangeFrom<usize> {
    fn subslice<T>(self, whole: &[T]) -> &mut [T] {
        assert!(self.start <= length(whole), "range start index {} out of range for slice of length {}", self.start, length(whole));
        part(whole, self.start, minus(length(whole), self.start))
    }
}
impl Bounds for RangeTo<usize> {
    fn subslice<T>(self, whole: &[T]) -> &mut [T] { (0usize..self.end).subslice(whole) }
}
impl Bounds for RangeToInclusive<usize> {
    fn subslice<T>(self, whole: &[T]) -> &mut [T] { (0usize..=self.end).subslice(whole) }
}
impl Bounds for RangeFull {
    fn subslice<T>(self, whole: &[T]) -> &mut [T] { transmute(whole) }
}

impl<T> [T] {
    fn len(&self) -> usize { length(self) }
    fn is_empty(&self) -> bool { length(self) == 0 }
    fn iter(&self) -> Elements<T> { Elements { slice: self } }
    fn iter_mut(&mut self) -> ElementsMut<T> { ElementsMut { slice: self } }
    fn get(&self, index: usize) -> Option<&T> { if index < length(self) { Some(&*element(self, index)) } else { None } }
    fn get_mut(&mut self, index: usize) -> Option<&mut T> { if index < length(self) { Some(element(self, index)) } else { None } }
    fn first(&self) -> Option<&T> { self.get(0) }
    fn first_mut(&mut self) -> Option<&mut T> { self.get_mut(0) }
    fn last(&self) -> Option<&T> { self.get(minus(length(self), 1)) }
    fn last_mut(&mut self) -> Option<&mut T> { self.get_mut(minus(length(self), 1)) }
    fn split_at(&self, middle: usize) -> (&[T], &[T]) { transmute(slice(start(self), length(self)).split_at_mut(middle)) }
    fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        assert!(middle <= length(self), "mid > len");
        (part(self, 0, middle), part(self, middle, minus(length(self), middle)))
    }
    fn split_first(&self) -> Option<(&T, &[T])> { if let [first, rest @ ..] = self { Some((first, rest)) } else { None } }
    fn split_last(&self) -> Option<(&T, &[T])> { if let [rest @ .., last] = self { Some((last, rest)) } else { None } }
    fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
    }
    fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if let [rest @ .., last] = self { Some((last, rest)) } else { None }
    }
    fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        if length(self) < N { return None; }
        Some((<&[T; N]>::try_from(&*part(self, 0, N)).ok()?, &*part(self, N, minus(length(self), N))))
    }
    fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        let count = length(self) / N;
        (&*slice::<[T; N]>(transmute(start(self)), count), &*part(self, times(count, N), length(self) % N))
    }
    fn windows(&self, width: usize) -> Parts<T, &[T]> {
        assert!(width != 0, "window size must be non-zero");
        Parts { slice: self, count: length(self).saturating_sub(minus(width, 1)), step: 1, width, is_ragged: false }
    }
    fn chunks(&self, width: usize) -> Parts<T, &[T]> { chunked(self, width, true) }
    fn chunks_mut(&mut self, width: usize) -> Parts<T, &mut [T]> { chunked(self, width, true) }
    fn chunks_exact(&self, width: usize) -> Parts<T, &[T]> { chunked(self, width, false) }
    fn chunks_exact_mut(&mut self, width: usize) -> Parts<T, &mut [T]> { chunked(self, width, false) }
    fn swap(&mut self, a: usize, b: usize) { let old = self[a]; self[a] = self[b]; self[b] = old; }
    fn reverse(&mut self) {
        count_to(length(self) / 2, |index| swap(element(self, index), element(self, minus(minus(length(self), 1), index))));
    }
    fn fill(&mut self, value: T) { count_to(length(self), |index| *element(self, index) = T::clone(&value)); }
    fn copy_from_slice(&mut self, source: &[T]) {
        assert!(
            length(self) == length(source),
            "copy_from_slice: source slice length ({}) does not match destination slice length ({})", length(source), length(self)
        );
        count_to(length(self), |index| *element(self, index) = *element(source, index));
    }
    fn clone_from_slice(&mut self, source: &[T]) {
        assert!(length(self) == length(source), "destination and source slices have different lengths");
        count_to(length(self), |index| *element(self, index) = T::clone(element(source, index)));
    }
    fn swap_with_slice(&mut self, other: &mut [T]) {
        assert!(length(self) == length(other), "destination and source slices have different lengths");
        count_to(length(self), |index| swap(element(self, index), element(other, index)));
    }
    fn copy_within<B: Bounds>(&mut self, source: B, to: usize) {
        let copy = source.subslice(self).to_vec();
        assert!(to <= minus(length(self), copy.len()), "dest is out of bounds");
        part(self, to, copy.len()).copy_from_slice(&copy);
    }
    fn rotate_left(&mut self, middle: usize) {
        let (head, tail) = self.split_at_mut(middle);
        head.reverse();
        tail.reverse();
        self.reverse();
    }
    fn rotate_right(&mut self, count: usize) { assert!(count <= length(self)); self.rotate_left(minus(length(self), count)); }
    fn to_vec(&self) -> Vec<T> { vec_from_fn(length(self), |index| T::clone(element(self, index))) }
    fn contains(&self, wanted: &T) -> bool { self.iter().any(|each| each == wanted) }
    // A stable sort has one result for each total order, so any will do that `compare` cannot tell from std's.
    fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        needs_purity(is_pure(&compare));
        let (count, mut width) = (length(self), 1usize);
        let merged = slice(allocate::<T>(count), count);
        while width < count {
            for run in 0..count.div_ceil(times(width, 2)) {
                let mut left = times(run, times(width, 2));
                let (middle, end) = (plus(left, width).min(count), plus(left, times(width, 2)).min(count));
                let mut right = middle;
                for to in left..end {
                    let is_right = left == middle || right < end && compare(element(self, right), element(self, left)).is_lt();
                    *element(merged, to) = *element(self, select(is_right, right, left));
                    (left, right) = (plus(left, !is_right as usize), plus(right, is_right as usize));
                }
            }
            self.copy_from_slice(merged);
            width = times(width, 2);
        }
    }
    fn sort_by_key<K, F: FnMut(&T) -> K>(&mut self, key: F) {
        self.sort_by(|a, b| ordering(key(a), key(b)));
    }
    fn sort(&mut self) { self.sort_by(|a, b| ordering(a, b)); }
    // These are the probes of std's binary search, which matter where the slice has ties or is not sorted.
    fn binary_search_by<F: FnMut(&T) -> Ordering>(&self, mut compare: F) -> Result<usize, usize> {
        let (mut base, mut size) = (0usize, length(self));
        if size == 0 { return Err(0); }
        while size > 1 {
            let middle = plus(base, size / 2);
            base = select(compare(element(self, middle)).is_gt(), base, middle);
            size = minus(size, size / 2);
        }
        let order = compare(element(self, base));
        if order == Ordering::Equal { Ok(base) } else { Err(plus(base, order.is_lt() as usize)) }
    }
    fn partition_point<F: FnMut(&T) -> bool>(&self, mut is_before: F) -> usize {
        match self.binary_search_by(|each| if is_before(each) { Ordering::Less } else { Ordering::Greater }) {
            Ok(index) | Err(index) => index,
        }
    }
}

// The checker admits only orders in which ties are equal numbers, so that any sort gives one result.
impl<T: Number> [T] {
    fn sort_unstable(&mut self) { self.sort(); }
    fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F) { self.sort_by(compare); }
}

impl<T> [&[T]] {
    fn concat(&self) -> Vec<T> {
        let mut all = Vec::new();
        for part in self { all.extend_from_slice(part); }
        all
    }
}

impl<T> [Vec<T>] {
    fn concat(&self) -> Vec<T> { self.iter().flatten().cloned().collect() }
}
impl<T, const N: usize> [[T; N]] {
    fn concat(&self) -> Vec<T> { self.as_flattened().to_vec() }
    fn as_flattened(&self) -> &[T] { slice::<T>(transmute(start(self)), times(length(self), N)) }
    fn as_flattened_mut(&mut self) -> &mut [T] { slice::<T>(transmute(start(self)), times(length(self), N)) }
}

trait ToOwned {
    type Owned;
    fn to_owned(&self) -> Self::Owned;
}
impl<T> ToOwned for [T] {
    type Owned = Vec<T>;
    fn to_owned(&self) -> Vec<T> { self.to_vec() }
}
impl<T> ToOwned for Vec<T> {
    type Owned = Vec<T>;
    fn to_owned(&self) -> Vec<T> { self.to_vec() }
}
impl<T, const N: usize> ToOwned for [T; N] {
    type Owned = [T; N];
    fn to_owned(&self) -> [T; N] { self.clone() }
}

fn chunked<T, Part>(slice: &[T], width: usize, is_ragged: bool) -> Parts<T, Part> {
    assert!(width != 0, "chunk size must be non-zero");
    let count = if is_ragged { length(slice).div_ceil(width) } else { length(slice) / width };
    Parts { slice, count, step: width, width, is_ragged }
}

impl<T, const N: usize> [T; N] {
    fn map<U, F: FnMut(T) -> U>(self, mut f: F) -> [U; N] { from_fn(|index| f(*element(&self, index))) }
    fn as_slice(&self) -> &[T] { self }
    fn as_mut_slice(&mut self) -> &mut [T] { self }
}
impl<T, const N: usize> TryFrom<&[T]> for [T; N] {
    fn try_from(slice: &[T]) -> Result<Self, Misfit> {
        if length(slice) == N { Ok(from_fn(|index| *element(slice, index))) } else { Err(Misfit) }
    }
}
impl<T, const N: usize> TryFrom<&[T]> for &[T; N] {
    fn try_from(slice: &[T]) -> Result<Self, Misfit> {
        if length(slice) == N { Ok(&*transmute::<*mut T, *mut [T; N]>(start(slice))) } else { Err(Misfit) }
    }
}

fn vec_from_fn<T, F: FnMut(usize) -> T>(length: usize, mut element: F) -> Vec<T> {
    let start = allocate::<T>(length);
    count_to(length, |index| *offset(start, index) = element(index));
    Vec { start, length, capacity: length }
}
fn vec_of<T, const N: usize>(array: [T; N]) -> Vec<T> { transmute(boxed(array)) }
#[intrinsic] fn boxed<T, const N: usize>(array: [T; N]) -> (*mut T, usize, usize) {}
fn vec_repeating<T>(value: T, length: usize) -> Vec<T> { vec_from_fn(length, |_| T::clone(&value)) }

impl<T> Vec<T> {
    fn new() -> Self { Self::with_capacity(0) }
    fn with_capacity(capacity: usize) -> Self { Vec { start: allocate(capacity), length: 0, capacity } }
    fn len(&self) -> usize { self.length }
    fn is_empty(&self) -> bool { self.length == 0 }
    fn as_slice(&self) -> &[T] { self }
    fn as_mut_slice(&mut self) -> &mut [T] { self }
    fn reserve(&mut self, more: usize) {
        if more > minus(self.capacity, self.length) {
            let capacity = self.length.saturating_add(more).max(times(self.capacity, 2)).max(4);
            let (old, new) = (self.start, allocate::<T>(capacity));
            count_to(self.length, |index| *offset(new, index) = *offset(old, index));
            self.start = new;
            self.capacity = capacity;
        }
    }
    fn push(&mut self, value: T) {
        self.reserve(1);
        *offset(self.start, self.length) = value;
        self.length = plus(self.length, 1);
    }
    fn pop(&mut self) -> Option<T> {
        if self.length == 0 { return None; }
        self.length = minus(self.length, 1);
        Some(*offset(self.start, self.length))
    }
    fn insert(&mut self, index: usize, value: T) {
        assert!(index <= self.length, "insertion index (is {}) should be <= len (is {})", index, self.length);
        self.reserve(1);
        let (start, last) = (self.start, self.length);
        count_to(minus(last, index), |back| *offset(start, minus(last, back)) = *offset(start, minus(minus(last, back), 1)));
        *offset(start, index) = value;
        self.length = plus(last, 1);
    }
    fn remove(&mut self, index: usize) -> T {
        assert!(index < self.length, "removal index (is {}) should be < len (is {})", index, self.length);
        let (hole, removed) = (offset(self.start, index), *offset(self.start, index));
        self.length = minus(self.length, 1);
        count_to(minus(self.length, index), |step| *offset(hole, step) = *offset(hole, plus(step, 1)));
        removed
    }
    fn swap_remove(&mut self, index: usize) -> T {
        assert!(index < self.length, "swap_remove index (is {}) should be < len (is {})", index, self.length);
        self.length = minus(self.length, 1);
        replace(&mut *offset(self.start, index), *offset(self.start, self.length))
    }
    fn retain<F: FnMut(&T) -> bool>(&mut self, mut keeps: F) {
        let (start, mut kept) = (self.start, 0usize);
        count_to(self.length, |index| if keeps(&*offset(start, index)) {
            *offset(start, kept) = *offset(start, index);
            kept = plus(kept, 1);
        });
        self.length = kept;
    }
    fn append(&mut self, other: &mut Self) {
        self.append_from_fn(other.length, |index| *offset(other.start, index));
        other.length = 0;
    }
    fn clear(&mut self) { self.length = 0; }
    fn truncate(&mut self, length: usize) { self.length = self.length.min(length); }
    fn resize(&mut self, length: usize, value: T) {
        self.append_from_fn(length.saturating_sub(self.length), |_| T::clone(&value));
        self.length = length;
    }
    fn extend_from_slice(&mut self, more: &[T]) { self.append_from_fn(length(more), |index| T::clone(element(more, index))); }
    fn extend<U: Entry<T>, J: Iterator<Item = U>, I: IntoIterator<IntoIter = J>>(&mut self, more: I) {
        let mut more = I::into_iter(more);
        if J::is_indexed() {
            self.append_from_fn(more.size(), |index| U::entry(more.at(index)));
        } else {
            more.for_each(|item| self.push(U::entry(item)));
        }
    }
    #[hidden] fn append_from_fn<F: FnMut(usize) -> T>(&mut self, count: usize, mut element: F) {
        self.reserve(count);
        let end = offset(self.start, self.length);
        count_to(count, |index| *offset(end, index) = element(index));
        self.length = plus(self.length, count);
    }
}

// What a `Vec<T>` can be extended with.
trait Entry<T> {
    #[hidden] fn entry(self) -> T;
}
impl<T> Entry<T> for T {
    fn entry(self) -> T { self }
}
impl<T> Entry<T> for &T {
    fn entry(self) -> T { *self }
}

impl<T> Clone for Vec<T> {
    fn clone(&self) -> Self { self.to_vec() }
}
impl<T> Default for Vec<T> {
    fn default() -> Self { Vec::new() }
}
impl<T> From<&[T]> for Vec<T> {
    fn from(slice: &[T]) -> Self { slice.to_vec() }
}
impl<T, const N: usize> From<[T; N]> for Vec<T> {
    fn from(array: [T; N]) -> Self { vec_of(array) }
}
