//! Keeps the memory of large matrices with the process from one derivative to the next.
//!
//! glibc gives the top of its heap back to the system once that is twice the largest block that was ever freed (see
//! `M_MMAP_THRESHOLD` in mallopt(3)). A derivative frees more than that, in twins and cotangents, so the next one would
//! fault on each page again, which takes longer than a product does. Freeing one larger block, untouched, raises the bar.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Half of what the twins, values and cotangents around one operation may take, for each entry of an operand.
const BYTES_PER_ENTRY: usize = 128;

/// glibc takes no notice of a block of 32 MiB or more.
const MOST_BYTES: usize = 31 << 20;

pub(super) fn keep_room_for(entries: usize) {
    static LARGEST: AtomicUsize = AtomicUsize::new(128 << 10);
    let bytes = entries.saturating_mul(BYTES_PER_ENTRY).min(MOST_BYTES);
    if LARGEST.load(Relaxed) < bytes {
        LARGEST.store(bytes, Relaxed);
        core::hint::black_box(Vec::<u8>::with_capacity(bytes));
    }
}
