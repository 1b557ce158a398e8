//! What `std` would supply. If any crate linked `std`, its panic handler would clash with this one.

use core::alloc::{GlobalAlloc, Layout};
use core::panic::PanicInfo;

#[link(name = "c")]
#[link(name = "gcc_s")]
unsafe extern "C" {
    safe fn abort() -> !;
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn free(block: *mut u8);
    fn write(descriptor: i32, bytes: *const u8, count: usize) -> isize;
}

struct Heap;

// SAFETY: C's allocator keeps the same contract, for a size that is a multiple of the alignment.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { aligned_alloc(layout.align(), layout.pad_to_align().size()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block) }
    }
}

#[global_allocator]
static HEAP: Heap = Heap;

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let message = alloc::format!("{info}\n");
    // SAFETY: the pointer and the count are those of one string.
    unsafe { write(2, message.as_ptr(), message.len()) };
    abort()
}

/// The prebuilt `alloc` refers to this, although nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
