//! Reads of up to 16 bytes at either end of a slice.

use core::ops::Range;

/// The number of bytes in a chunk.
pub(super) const CHUNK_LEN: usize = 16;

/// The direction in which an affix is read from its end of the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    /// The prefix, from the start.
    Forward,
    /// The suffix, from the end.
    Reverse,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Forward, Side::Reverse];

    /// Up to 16 bytes from this side's end of `bytes`, in reading order and padded with zeros.
    #[inline(always)]
    pub fn load_chunk(self, bytes: &[u8]) -> u128 {
        let len = bytes.len().min(CHUNK_LEN);
        match self {
            Side::Forward => load_partial_chunk(&bytes[..len]),
            Side::Reverse => {
                let chunk = load_partial_chunk(&bytes[bytes.len() - len..]);
                chunk.swap_bytes().unbounded_shr(8 * (CHUNK_LEN - len) as u32)
            }
        }
    }

    /// `range` without its `len` offsets at this side.
    #[inline(always)]
    pub fn trim(self, range: Range<usize>, len: usize) -> Range<usize> {
        if self == Side::Forward {
            range.start + len..range.end
        } else {
            range.start..range.end - len
        }
    }

    /// The index of the item at `distance` from this side's end of `len` items. It is out of bounds
    /// if `distance` is.
    #[inline(always)]
    pub fn to_index(self, distance: usize, len: usize) -> usize {
        if self == Side::Forward { distance } else { len.wrapping_sub(distance + 1) }
    }
}

/// Up to 16 `bytes` as a little-endian integer, padded with zeros.
///
/// Two overlapping loads are quicker than a copy of variable length.
#[inline(always)]
pub(super) fn load_partial_chunk(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let high = u64::from_le_bytes(last).unbounded_shr(8 * (CHUNK_LEN - len) as u32);
        u128::from(u64::from_le_bytes(first)) | u128::from(high) << 64
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(half)));
        (first | last << (8 * (len - 4))).into()
    } else if len > 0 {
        let read_byte = |index: usize| u32::from(bytes[index]) << (8 * index);
        (read_byte(0) | read_byte(len / 2) | read_byte(len - 1)).into()
    } else {
        0
    }
}
