//! Byte ranges and byte sets: the bytes that one token matches.

use core::ops::Not;

use crate::store::iter_set_bits;

/// The bytes from `low` to `low + width`, wrapping from 0xFF to 0x00.
///
/// Wrapping lets one range represent a literal, `?`, `[a-z]` or `[^a-z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByteRange {
    pub low: u8,
    pub width: u8,
}

impl ByteRange {
    pub const ANY: ByteRange = ByteRange { low: 0, width: u8::MAX };

    pub const fn single(byte: u8) -> ByteRange {
        ByteRange { low: byte, width: 0 }
    }

    pub const fn new(low: u8, high: u8) -> ByteRange {
        ByteRange { low, width: high.wrapping_sub(low) }
    }

    /// Returns the complement, or `None` if it is empty.
    pub fn complement(self) -> Option<ByteRange> {
        let width = (u8::MAX - 1).checked_sub(self.width)?;
        Some(ByteRange { low: self.low.wrapping_add(self.width + 1), width })
    }

    #[inline]
    pub fn contains(self, byte: u8) -> bool {
        byte.wrapping_sub(self.low) <= self.width
    }

    /// Computes [`ByteSet::split_masks`] without building the set.
    #[inline]
    pub fn split_masks(self) -> (u32, u8) {
        let highs = (u32::from(self.low % 32) + u32::from(self.width)) / 32;
        let lows = (u32::MAX >> (31 - self.width.min(31))).rotate_left(self.low.into());
        (lows, (u8::MAX >> (7 - highs.min(7))).rotate_left((self.low / 32).into()))
    }
}

/// The bits of `A` to `Z` in word 1 of a [`ByteSet`]. Those of `a` to `z` are 32 bits higher.
const UPPERCASE_BITS: u64 = 0x07FF_FFFE;

/// A 256-bit set of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: ByteSet = ByteSet([0; 4]);
    pub const FULL: ByteSet = ByteSet([u64::MAX; 4]);

    /// Returns the set of bytes less than `limit`.
    #[inline]
    fn below(limit: u8) -> ByteSet {
        let (word, partial) = (usize::from(limit / 64), (1 << (limit % 64)) - 1);
        ByteSet(core::array::from_fn(|i| {
            let at_limit = if i == word { partial } else { 0 };
            if i < word { u64::MAX } else { at_limit }
        }))
    }

    #[inline]
    pub fn insert_range(&mut self, range: ByteRange) {
        if range.width == 0 {
            self.0[usize::from(range.low / 64)] |= 1 << (range.low % 64);
            return;
        }
        let end = range.low.wrapping_add(range.width).wrapping_add(1);
        let wrap_mask = if end <= range.low { u64::MAX } else { 0 };
        let (from, to) = (Self::below(range.low), Self::below(end));
        for (i, word) in self.0.iter_mut().enumerate() {
            *word |= from.0[i] ^ to.0[i] ^ wrap_mask;
        }
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline]
    pub fn intersection(self, other: ByteSet) -> ByteSet {
        ByteSet(core::array::from_fn(|i| self.0[i] & other.0[i]))
    }

    #[inline]
    pub fn difference(self, other: ByteSet) -> ByteSet {
        self.intersection(!other)
    }

    #[inline]
    pub fn intersects(self, other: ByteSet) -> bool {
        self.intersection(other) != ByteSet::EMPTY
    }

    #[inline]
    pub fn is_superset(self, other: ByteSet) -> bool {
        !other.intersects(!self)
    }

    /// Returns the minimum member.
    #[inline]
    pub fn first(self) -> Option<u8> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index as u8 * 64 + self.0[index].trailing_zeros() as u8)
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Iterates over the members in ascending order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..4).flat_map(move |i| iter_set_bits(self.0[i]).map(move |bit| (64 * i + bit) as u8))
    }

    /// Returns the range from the minimum to the maximum member, or `None` if the set is empty.
    pub fn bounding_range(&self) -> Option<ByteRange> {
        let last = self.0.iter().rposition(|&word| word != 0)?;
        let high = last as u8 * 64 + self.0[last].highest_one()? as u8;
        Some(ByteRange::new(self.first()?, high))
    }

    /// Returns the bytes `b` whose membership differs from that of `b - 1`, and 0 if it is a
    /// member.
    pub fn transitions(self) -> ByteSet {
        let carry = |i: usize| if i == 0 { 0 } else { self.0[i - 1] >> 63 };
        ByteSet(core::array::from_fn(|i| self.0[i] ^ (self.0[i] << 1 | carry(i))))
    }

    /// Returns the set with each uppercase letter replaced by its lowercase letter.
    pub fn folded(mut self) -> ByteSet {
        self.0[1] = self.0[1] & !UPPERCASE_BITS | (self.0[1] & UPPERCASE_BITS) << 32;
        self
    }

    /// Returns the bytes whose lowercase form is a member.
    #[inline]
    pub fn unfolded(mut self) -> ByteSet {
        self.0[1] = self.0[1] & !UPPERCASE_BITS | self.0[1] >> 32 & UPPERCASE_BITS;
        self
    }

    /// Returns two bitmasks: of the members' low five bits, and of their high three bits.
    #[inline]
    pub fn split_masks(self) -> (u32, u8) {
        let by_high: [u32; 8] = core::array::from_fn(|i| (self.0[i / 2] >> (i % 2 * 32)) as u32);
        let highs = by_high.iter().rfold(0, |highs, &lows| highs << 1 | u8::from(lows != 0));
        (by_high.iter().fold(0, |all, lows| all | lows), highs)
    }

    pub fn to_bytes(self) -> [u8; 32] {
        let words = self.0.map(u64::to_le_bytes);
        words.as_flattened().as_chunks().0[0]
    }

    #[inline]
    pub fn from_bytes(bytes: &[u8; 32]) -> ByteSet {
        ByteSet(core::array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i])))
    }
}

impl From<ByteRange> for ByteSet {
    #[inline]
    fn from(range: ByteRange) -> ByteSet {
        let mut set = ByteSet::EMPTY;
        match range.width {
            u8::MAX => set = ByteSet::FULL,
            _ => set.insert_range(range),
        }
        set
    }
}

impl Not for ByteSet {
    type Output = ByteSet;

    fn not(self) -> ByteSet {
        ByteSet(self.0.map(|word| !word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_masks_of_a_range_equal_those_of_its_set() {
        for [low, width] in (0..=u16::MAX).map(u16::to_le_bytes) {
            let range = ByteRange { low, width };
            assert_eq!(range.split_masks(), ByteSet::from(range).split_masks(), "{range:?}");
        }
    }
}
