//! The segments of one pattern, in one buffer.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::case::Case;
use super::infixes::{InfixEncoder, Infixes};
use super::segment::Segment;

/// The largest inline capacity that keeps a [`SegmentBuf`] at 36 bytes.
const INLINE_CAPACITY: usize = 32;

/// A pattern's [encoded](Segment::encode) affixes, followed by its [`Infixes`].
///
/// The *affixes* are the prefix followed by the suffix, as one segment of `len` tokens, and
/// `split_offset` is the length of the prefix. A pattern with no star has no `split_offset`.
#[derive(Clone)]
pub(crate) enum SegmentBuf {
    /// A `split_offset` of `u8::MAX` encodes `None`.
    Inline {
        len: u8,
        split_offset: u8,
        has_wildcards: bool,
        bytes: [u8; INLINE_CAPACITY],
    },
    Heap(HeapBuf),
}

/// A `split_offset` of `u32::MAX` encodes `None`. The reduced alignment leaves no padding in the
/// index's records.
#[repr(Rust, packed(4))]
pub(crate) struct HeapBuf {
    len: u32,
    split_offset: u32,
    affix_size: usize,
    bytes: Box<[u8]>,
}

impl Clone for HeapBuf {
    fn clone(&self) -> HeapBuf {
        HeapBuf { bytes: Box::from(&*self.bytes), ..*self }
    }
}

impl SegmentBuf {
    #[inline(always)]
    pub(super) fn new(
        affixes: Segment<'_>,
        split_offset: Option<usize>,
        infixes: &InfixEncoder,
    ) -> Self {
        let (len, affix_size) = (affixes.len(), affixes.encoded_size());
        let size = affix_size + infixes.padded_size();
        if size > INLINE_CAPACITY {
            let mut bytes = Vec::with_capacity(size);
            affixes.encode(|part| bytes.extend_from_slice(part));
            bytes.extend_from_slice(infixes.as_bytes());
            bytes.resize(size, 0);
            let split_offset = split_offset.map_or(u32::MAX, |offset| offset as u32);
            let (len, bytes) = (len as u32, bytes.into());
            return SegmentBuf::Heap(HeapBuf { len, split_offset, affix_size, bytes });
        }
        let (mut bytes, mut offset) = ([0; INLINE_CAPACITY], 0);
        let mut append = |part: &[u8]| {
            if !part.is_empty() {
                bytes[offset..][..part.len()].copy_from_slice(part);
                offset += part.len();
            }
        };
        affixes.encode(&mut append);
        append(infixes.as_bytes());
        SegmentBuf::Inline {
            len: len as u8,
            split_offset: split_offset.map_or(u8::MAX, |offset| offset as u8),
            has_wildcards: affix_size > len,
            bytes,
        }
    }

    #[inline(always)]
    pub fn split_offset(&self) -> Option<usize> {
        match *self {
            SegmentBuf::Inline { split_offset, .. } => {
                (split_offset != u8::MAX).then_some(split_offset.into())
            }
            SegmentBuf::Heap(HeapBuf { split_offset, .. }) => {
                (split_offset != u32::MAX).then_some(split_offset as usize)
            }
        }
    }

    /// Returns the number of tokens in the affixes.
    #[inline(always)]
    pub fn affix_len(&self) -> usize {
        match *self {
            SegmentBuf::Inline { len, .. } => len.into(),
            SegmentBuf::Heap(HeapBuf { len, .. }) => len as usize,
        }
    }

    /// Returns the whole buffer, and the size of the affixes at its start.
    #[inline(always)]
    fn get_layout(&self) -> (&[u8], usize) {
        match self {
            SegmentBuf::Inline { len, has_wildcards, bytes, .. } => {
                (bytes, usize::from(*len) << u8::from(*has_wildcards))
            }
            SegmentBuf::Heap(heap) => (&*heap.bytes, heap.affix_size),
        }
    }

    /// Returns the heap bytes that the buffer owns.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        if let SegmentBuf::Heap(_) = self { self.get_layout().0.len() } else { 0 }
    }

    #[inline(always)]
    pub fn has_infixes(&self) -> bool {
        !self.infixes(Case::Sensitive).is_empty()
    }

    #[inline(always)]
    pub fn infixes(&self, case: Case) -> Infixes<'_> {
        let (buffer, affix_size) = self.get_layout();
        Infixes::new(buffer.get(affix_size..).unwrap_or_default(), case)
    }

    #[inline(always)]
    pub fn affixes(&self, case: Case) -> Segment<'_> {
        let (buffer, affix_size) = self.get_layout();
        Segment::decode(&buffer[..affix_size], self.affix_len(), case)
    }

    /// Returns the prefix and the suffix. With no star, the suffix is empty.
    #[inline(always)]
    pub fn split_affixes(&self, case: Case) -> (Segment<'_>, Segment<'_>) {
        let all = self.affixes(case);
        let split_offset = self.split_offset().unwrap_or(all.len());
        (all.slice(0..split_offset), all.slice(split_offset..all.len()))
    }

    /// Returns whether the prefix matches the start of `subject` and the suffix matches its end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches_affixes(&self, subject: &[u8], case: Case) -> bool {
        match self.as_literal_affixes(Case::Sensitive).filter(|_| case == Case::Sensitive) {
            Some(literal) => match_affixes(literal, self.split_offset(), subject),
            None => self.matches_affixes_general(subject, case),
        }
    }

    /// Returns the range between the prefix and the suffix in a matching subject of `len` bytes.
    #[inline(always)]
    pub fn infix_window(&self, len: usize) -> Range<usize> {
        let split_offset = self.split_offset().unwrap_or(self.affix_len());
        split_offset..len - (self.affix_len() - split_offset)
    }

    /// Returns the affixes if they have only literals, so that inlined callers omit the wildcard
    /// code.
    #[inline(always)]
    fn as_literal_affixes(&self, case: Case) -> Option<Segment<'_>> {
        let bytes = match self {
            SegmentBuf::Inline { len, has_wildcards: false, bytes, .. } => {
                bytes.get(..usize::from(*len))?
            }
            SegmentBuf::Heap(heap) if heap.affix_size == heap.len as usize => {
                heap.bytes.get(..heap.affix_size)?
            }
            _ => return None,
        };
        Some(Segment { case, ..Segment::literal(bytes) })
    }

    /// Is out of line to keep the general case out of its inlined callers.
    #[inline(never)]
    fn matches_affixes_general(&self, subject: &[u8], case: Case) -> bool {
        match self.as_literal_affixes(Case::Insensitive).filter(|_| case == Case::Insensitive) {
            Some(literal) => match_affixes(literal, self.split_offset(), subject),
            None => match_affixes(self.affixes(case), self.split_offset(), subject),
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn match_affixes(affixes: Segment<'_>, split_offset: Option<usize>, subject: &[u8]) -> bool {
    let len = affixes.len();
    let Some(split_offset) = split_offset else {
        return subject.len() == len && affixes.matches(subject);
    };
    subject.len() >= len && affixes.matches_split(split_offset, subject)
}
