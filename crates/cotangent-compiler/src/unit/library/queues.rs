// `VecDeque`. Its items are those of a `Vec` from `head` on, since buffers are not freed anyway.

struct VecDeque<T> { items: Vec<T>, head: usize }

fn queued<T>(queue: &VecDeque<T>) -> &mut [T] { part(&queue.items, queue.head, minus(queue.items.len(), queue.head)) }
fn queue_of<T>(items: Vec<T>) -> VecDeque<T> { VecDeque { items, head: 0 } }

impl<T> VecDeque<T> {
    fn new() -> Self { queue_of(Vec::new()) }
    fn with_capacity(capacity: usize) -> Self { queue_of(Vec::with_capacity(capacity)) }
    fn len(&self) -> usize { length(queued(self)) }
    fn is_empty(&self) -> bool { self.len() == 0 }
    fn clear(&mut self) { self.head = self.items.len(); }
    fn iter(&self) -> Elements<T> { queued(self).iter() }
    fn iter_mut(&mut self) -> ElementsMut<T> { queued(self).iter_mut() }
    fn get(&self, index: usize) -> Option<&T> { queued(self).get(index) }
    fn front(&self) -> Option<&T> { queued(self).first() }
    fn back(&self) -> Option<&T> { queued(self).last() }
    fn push_back(&mut self, value: T) { self.items.push(value); }
    fn pop_back(&mut self) -> Option<T> { if self.is_empty() { None } else { self.items.pop() } }
    fn pop_front(&mut self) -> Option<T> {
        if self.is_empty() { return None; }
        self.head = plus(self.head, 1);
        Some(*element(&self.items, minus(self.head, 1)))
    }
    fn push_front(&mut self, value: T) {
        if self.head == 0 {
            let (count, old) = (self.items.len(), self.items.start);
            self.head = plus(count, 4);
            let (total, head) = (plus(self.head, count), self.head);
            let new = allocate::<T>(total);
            count_to(count, |index| *offset(new, plus(head, index)) = *offset(old, index));
            self.items = Vec { start: new, length: total, capacity: total };
        }
        self.head = minus(self.head, 1);
        *element(&self.items, self.head) = value;
    }
}
impl<T> Index<usize> for VecDeque<T> {
    type Output = T;
    fn index(&self, index: usize) -> &T { self.get(index).expect("Out of bounds access") }
}
impl<T> IndexMut<usize> for VecDeque<T> {
    fn index_mut(&mut self, index: usize) -> &mut T { queued(self).get_mut(index).expect("Out of bounds access") }
}
impl<T> IntoIterator for &VecDeque<T> {
    type IntoIter = Elements<T>;
    fn into_iter(self) -> Elements<T> { self.iter() }
}
impl<T> IntoIterator for &mut VecDeque<T> {
    type IntoIter = ElementsMut<T>;
    fn into_iter(self) -> ElementsMut<T> { self.iter_mut() }
}
impl<T> IntoIterator for VecDeque<T> {
    type IntoIter = Copied<Elements<T>>;
    fn into_iter(self) -> Copied<Elements<T>> { self.iter().copied() }
}
impl<T> FromIterator<T> for VecDeque<T> {
    fn from_iter<I: Iterator<Item = T>>(items: I) -> Self { queue_of(items.collect::<Vec<T>>()) }
}
impl<T> From<Vec<T>> for VecDeque<T> {
    fn from(items: Vec<T>) -> Self { queue_of(items) }
}
impl<T, const N: usize> From<[T; N]> for VecDeque<T> {
    fn from(items: [T; N]) -> Self { queue_of(vec_of(items)) }
}
impl<T> Clone for VecDeque<T> {
    fn clone(&self) -> Self { queue_of(queued(self).to_vec()) }
}
impl<T> Default for VecDeque<T> {
    fn default() -> Self { queue_of(Vec::new()) }
}
