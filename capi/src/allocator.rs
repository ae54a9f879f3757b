//! The global allocator: the hooks of `globcast_set_allocator`, or else `malloc` and `free`.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_int, c_void};

use once_cell::race::OnceRef;
use static_cell::StaticCell;

use crate::error::GLOBCAST_ERROR_TOO_LATE;

/// Returns a block of `size` bytes that is aligned to 8 bytes, or NULL. `size` is never 0.
pub type AllocateFn = unsafe extern "C" fn(size: usize) -> *mut c_void;

/// Frees a `block` that the matching `globcast_allocate_fn` returned. `block` is never NULL.
pub type DeallocateFn = unsafe extern "C" fn(block: *mut c_void);

/// The alignment that [`AllocateFn`] guarantees.
const HOOK_ALIGN: usize = 8;

/// Makes the library use `allocate` and `deallocate` instead of malloc and free. Returns 0.
///
/// Call this once, before any other function. If an allocator is already set, or the library has
/// allocated on any thread, the call changes nothing and returns GLOBCAST_ERROR_TOO_LATE.
///
/// The hooks run on every thread that uses the library, including threads that only match. They
/// must not call the library, throw or longjmp.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn globcast_set_allocator(
    allocate: AllocateFn,
    deallocate: DeallocateFn,
) -> c_int {
    static CUSTOM_HOOKS: StaticCell<Hooks> = StaticCell::new();
    let hooks = CUSTOM_HOOKS.try_init(Hooks { allocate, deallocate });
    let is_installed = hooks.is_some_and(|hooks| ACTIVE_HOOKS.set(hooks).is_ok());
    if is_installed { 0 } else { GLOBCAST_ERROR_TOO_LATE }
}

/// `globcast_set_allocator` and the first allocation each try to set this with one
/// compare-and-swap. So even in a race, a block is freed by the hooks that allocated it.
static ACTIVE_HOOKS: OnceRef<'static, Hooks> = OnceRef::new();

static LIBC_HOOKS: Hooks = Hooks { allocate: libc::malloc, deallocate: libc::free };

#[global_allocator]
static ALLOCATOR: HookAllocator = HookAllocator;

/// Delegates to [`ACTIVE_HOOKS`].
struct HookAllocator;

impl HookAllocator {
    fn hooks(&self) -> &'static Hooks {
        ACTIVE_HOOKS.get_or_init(|| &LIBC_HOOKS)
    }
}

// SAFETY: `Hooks` implements `GlobalAlloc`, and `hooks` always returns the same instance.
unsafe impl GlobalAlloc for HookAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller upholds the contract of `GlobalAlloc::alloc`.
        unsafe { self.hooks().alloc(layout) }
    }

    unsafe fn dealloc(&self, data: *mut u8, layout: Layout) {
        // SAFETY: The caller upholds the contract of `GlobalAlloc::dealloc`.
        unsafe { self.hooks().dealloc(data, layout) }
    }
}

/// Adapts a pair of C functions to an allocator that supports any alignment.
///
/// Invariant: the functions uphold the contracts of [`AllocateFn`] and [`DeallocateFn`].
///
/// If the alignment exceeds [`HOOK_ALIGN`], the block is padded by that alignment. `data` is the
/// first aligned address above `block`, and the word before `data` stores `block`:
///
/// ```text
/// block              data
/// | unused | `block` | allocation | unused |
/// ```
struct Hooks {
    allocate: AllocateFn,
    deallocate: DeallocateFn,
}

const _: () = assert!(size_of::<*mut u8>() <= HOOK_ALIGN, "a pointer exceeds HOOK_ALIGN bytes");

// SAFETY: Each allocation is aligned and lies within its own block, as the diagram shows. The hooks
// do not unwind.
unsafe impl GlobalAlloc for Hooks {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let padding = if layout.align() > HOOK_ALIGN { layout.align() } else { 0 };
        // SAFETY: `layout.size()` is not 0. `Layout` bounds both terms, so the sum cannot overflow.
        let block = unsafe { (self.allocate)(layout.size() + padding) }.cast::<u8>();
        if padding == 0 || block.is_null() {
            return block;
        }
        let offset = padding - block.addr() % padding;
        // SAFETY: `offset <= padding`, so the allocation ends within the block. `offset` is a
        // nonzero multiple of `HOOK_ALIGN`, so an aligned pointer fits before `data`.
        unsafe {
            let data = block.add(offset);
            data.cast::<*mut u8>().sub(1).write(block);
            data
        }
    }

    unsafe fn dealloc(&self, data: *mut u8, layout: Layout) {
        let block = if layout.align() > HOOK_ALIGN {
            // SAFETY: `alloc` received the same `layout`, so it stored `block` before `data`.
            unsafe { data.cast::<*mut u8>().sub(1).read() }
        } else {
            data
        };
        // SAFETY: `block` came from `allocate`, and the caller frees `data` only once.
        unsafe { (self.deallocate)(block.cast()) }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::{ptr, thread_local};

    use super::*;

    thread_local! {
        static NEXT_BLOCK: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
        static REQUESTED_SIZE: Cell<usize> = const { Cell::new(0) };
        static FREED_BLOCK: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
    }

    extern "C" fn allocate(size: usize) -> *mut c_void {
        REQUESTED_SIZE.set(size);
        NEXT_BLOCK.get()
    }

    extern "C" fn deallocate(block: *mut c_void) {
        FREED_BLOCK.set(block);
    }

    const MOCK_HOOKS: Hooks = Hooks { allocate, deallocate };

    #[test]
    fn alloc_aligns_data_for_any_block_address() {
        #[repr(align(8))]
        struct Arena([u8; 512]);
        let mut arena = Arena([0; 512]);

        for align in [1, 8, 16, 64, 128] {
            for offset in (0..128).step_by(HOOK_ALIGN) {
                let block = arena.0[offset..].as_mut_ptr();
                NEXT_BLOCK.set(block.cast());
                let layout = Layout::from_size_align(100, align).unwrap();
                // SAFETY: The size is not 0, and `arena` can hold the allocation and its padding.
                let data = unsafe { MOCK_HOOKS.alloc(layout) };
                assert_eq!(data.addr() % align, 0);
                assert!(data.addr() - block.addr() + layout.size() <= REQUESTED_SIZE.get());
                // SAFETY: `data` was just allocated with `layout`.
                unsafe {
                    data.write_bytes(0xFF, layout.size());
                    MOCK_HOOKS.dealloc(data, layout);
                }
                assert_eq!(FREED_BLOCK.take(), block.cast(), "align {align}, offset {offset}");
            }
        }
    }

    #[test]
    fn alloc_returns_null_when_an_overaligned_allocation_fails() {
        // SAFETY: The size is not 0.
        assert!(unsafe { MOCK_HOOKS.alloc(Layout::from_size_align(1, 64).unwrap()) }.is_null());
    }
}
