//! A positional index of a long subject, for when very many candidates would each search it.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::wavelet::WaveletMatrix;
use crate::index::config::SUFFIX_KEY_LEN;
use crate::pattern::Case;

/// A suffix array of a subject shorter than 4 GiB. At its peak it takes under 24 bytes for each
/// byte of the subject.
pub(super) struct SuffixIndex<'s> {
    folded: Cow<'s, [u8]>,
    /// The start offsets of all suffixes, sorted by their first [`SUFFIX_KEY_LEN`] bytes.
    offsets: Vec<u32>,
    offset_matrix: WaveletMatrix,
}

impl<'s> SuffixIndex<'s> {
    /// Takes O(n log n) time for a subject of n bytes.
    #[cold]
    pub fn new(subject: &'s [u8], case: Case) -> Self {
        let folded: Cow<'_, [u8]> = match case {
            Case::Sensitive => subject.into(),
            Case::Insensitive => subject.to_ascii_lowercase().into(),
        };
        let mut offsets = Vec::from_iter(0..subject.len() as u32);
        offsets.sort_unstable_by(|&first, &second| {
            let [first, second] =
                [first, second].map(|offset| get_key(&folded, offset, SUFFIX_KEY_LEN));
            // Most comparisons end within 8 bytes, and then need no call to `memcmp`.
            match [first, second].map(|key| key.first_chunk().copied().map(u64::from_be_bytes)) {
                [Some(first), Some(second)] if first != second => first.cmp(&second),
                _ => first.cmp(second),
            }
        });
        SuffixIndex { folded, offset_matrix: WaveletMatrix::new(offsets.clone()), offsets }
    }

    /// The first offset from `start` on where the subject has `literal`, which must be folded and
    /// at most [`SUFFIX_KEY_LEN`] bytes long. Takes O(log n) time.
    pub fn find(&self, literal: &[u8], start: usize) -> Option<usize> {
        let get_key = |offset| get_key(&self.folded, offset, literal.len());
        let first = self.offsets.partition_point(|&offset| get_key(offset) < literal);
        if get_key(*self.offsets.get(first)?) != literal {
            return None;
        }
        let count = self.offsets[first..].partition_point(|&offset| get_key(offset) == literal);
        self.offset_matrix.find_successor(first..first + count, start)
    }
}

#[inline(always)]
fn get_key(subject: &[u8], offset: u32, max_len: usize) -> &[u8] {
    let suffix = &subject[offset as usize..];
    &suffix[..suffix.len().min(max_len)]
}
