//! A queue of output bytes, with global memory accounting.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::{Buf, Bytes};

/// The minimum length at which a bulk string is shared among its recipients instead of copied.
pub const MIN_SHARED_LEN: usize = 16 << 10;
/// The target length of a block of copied bytes, and the maximum length of one write.
const BLOCK_LEN: usize = 64 << 10;
/// The minimum capacity to reserve, which is enough for most replies.
const MIN_GROWTH: usize = 128;

static TOTAL_SIZE: AtomicUsize = AtomicUsize::new(0);

/// Returns the memory of all queues in bytes. A shared block counts once.
pub fn total_size() -> usize {
    TOTAL_SIZE.load(Relaxed)
}

/// A buffer that contributes `size` to [`total_size`] until it is dropped.
#[derive(Default)]
struct Tracked<B> {
    bytes: B,
    size: usize,
}

impl<B> Tracked<B> {
    fn set_size(&mut self, size: usize) {
        TOTAL_SIZE.fetch_add(size - self.size, Relaxed);
        self.size = size;
    }
}

impl<B> Drop for Tracked<B> {
    fn drop(&mut self) {
        if self.size > 0 {
            TOTAL_SIZE.fetch_sub(self.size, Relaxed);
        }
    }
}

impl<B: AsRef<[u8]>> AsRef<[u8]> for Tracked<B> {
    fn as_ref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

/// A byte queue: immutable `blocks`, which other queues may share, followed by a growable `tail`.
///
/// Invariant: no block is empty, and `len` is the total length of `blocks` and `tail`.
#[derive(Default)]
pub struct ByteQueue {
    blocks: VecDeque<Bytes>,
    tail: Tracked<Vec<u8>>,
    len: usize,
}

impl ByteQueue {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push_copy(&mut self, bytes: &[u8]) {
        if bytes.len() > self.tail.bytes.capacity() - self.tail.bytes.len() {
            self.reserve(bytes.len());
        }
        self.tail.bytes.extend_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Appends `bytes`, by reference if its length is at least [`MIN_SHARED_LEN`].
    pub fn push_shared(&mut self, bytes: &Bytes) {
        if bytes.len() < MIN_SHARED_LEN {
            return self.push_copy(bytes);
        }
        let mut block = Tracked { bytes: bytes.clone(), size: 0 };
        block.set_size(bytes.len());
        self.push_block(Bytes::from_owner(block));
    }

    /// Appends the contents of `other`, sharing its blocks.
    pub fn append(&mut self, other: &ByteQueue) {
        other.blocks.iter().for_each(|block| self.push_block(block.clone()));
        self.push_copy(&other.tail.bytes);
    }

    /// Returns the first [`BLOCK_LEN`] bytes of the first block, or `None` if the queue is empty.
    pub fn front(&mut self) -> Option<Bytes> {
        if self.blocks.is_empty() {
            self.freeze_tail();
        }
        self.blocks.front().map(|block| block.slice(..block.len().min(BLOCK_LEN)))
    }

    /// Removes `len` of the bytes that [`front`](Self::front) returned. Does nothing if the queue
    /// has been cleared since.
    pub fn advance(&mut self, len: usize) {
        let Some(block) = self.blocks.front_mut() else { return };
        block.advance(len);
        self.len -= len;
        if block.is_empty() {
            self.blocks.pop_front();
        }
    }

    #[cold]
    fn reserve(&mut self, len: usize) {
        if self.tail.bytes.len() + len > BLOCK_LEN {
            self.freeze_tail();
        }
        self.tail.bytes.reserve(len.max(MIN_GROWTH));
        self.tail.set_size(self.tail.bytes.capacity());
    }

    fn push_block(&mut self, block: Bytes) {
        self.freeze_tail();
        self.len += block.len();
        self.blocks.push_back(block);
    }

    fn freeze_tail(&mut self) {
        if !self.tail.bytes.is_empty() {
            self.blocks.push_back(Bytes::from_owner(take(&mut self.tail)));
        }
    }
}
