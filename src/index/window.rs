//! A folded and padded copy of a subject, or of a part of a long subject.

use arrayvec::ArrayVec;
use core::mem::ManuallyDrop;
use wide::u8x16;

use super::chunk::CHUNK_LEN;
use super::config::MAX_WINDOW_LEN;
use crate::pattern::Case;

/// The number of zeros after the copied bytes, which let SIMD loads overrun them.
pub(super) const PADDING_LEN: usize = 3 * CHUNK_LEN - 1;

/// It owns no resource, and [`ManuallyDrop`] spares each search a call.
pub(super) struct Window(ManuallyDrop<ArrayVec<u8, { MAX_WINDOW_LEN + PADDING_LEN }>>);

impl Window {
    #[inline(always)]
    pub fn new() -> Window {
        Window(ManuallyDrop::new(ArrayVec::new()))
    }

    /// Replaces the contents with the folded `bytes`, of which there are at most [`MAX_WINDOW_LEN`].
    #[inline(never)]
    pub fn fill(&mut self, bytes: &[u8], case: Case) {
        self.0.clear();
        for part in [bytes, &[0; PADDING_LEN]] {
            self.0.try_extend_from_slice(part).expect("the length exceeds MAX_WINDOW_LEN");
        }
        if case == Case::Insensitive {
            for chunk in self.0.as_chunks_mut().0 {
                *chunk = case.fold_vector(u8x16::from_array(*chunk)).to_array();
            }
        }
    }

    /// The copied bytes and the padding. Empty until the window is filled.
    #[inline(always)]
    pub fn as_slice(&self) -> &[u8] {
        &self.0
    }
}
