//! Allocation helpers that the containers share.

use alloc::boxed::Box;
use alloc::vec::Vec;

/// The capacity that a container should shrink to after a removal, if it is mostly empty.
///
/// The result exceeds `len`, so that edits near either size do not resize it back and forth.
#[inline]
pub(crate) fn shrink_capacity(len: usize, capacity: usize) -> Option<usize> {
    (capacity > 3 * len).then_some(len + len / 2)
}

/// Builds an array on the heap, where `Box::new` might overflow a small stack.
pub(super) fn build_boxed_array<T, const N: usize>(build_item: impl FnMut() -> T) -> Box<[T; N]> {
    let items: Box<[T]> = core::iter::repeat_with(build_item).take(N).collect();
    items.try_into().unwrap_or_else(|_| unreachable!("exactly {N} items were collected"))
}

/// Returns the heap bytes of `vec`'s own buffer.
#[inline]
pub(crate) fn vec_memory_usage<T>(vec: &Vec<T>) -> usize {
    vec.capacity() * size_of::<T>()
}
