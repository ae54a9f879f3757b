//! The encoding of a pattern's infixes.
//!
//! Each infix is a header and the [encoded](Segment::encode) segment. The header of most infixes is
//! one byte: the number of tokens, plus [`HAS_WIDTHS`] if there is a wildcard token. Any other
//! header is [`HAS_WIDTHS`], the number of tokens as a `u32` and the segment's size as a `u64`.
//! The infixes end at a zero header, or with the buffer.

use smallvec::SmallVec;
use wide::u8x16;

use super::case::Case;
use super::segment::Segment;

const HAS_WIDTHS: u8 = 0x80;
const LONG_HEADER_SIZE: usize = 1 + size_of::<u32>() + size_of::<u64>();
/// The number of bytes in a SIMD vector.
const CHUNK_LEN: usize = 16;

/// The infixes of a pattern that is being compiled.
pub(super) struct InfixEncoder {
    bytes: SmallVec<u8, 128>,
    len: usize,
    /// The offset up to which [`Infixes::next_short`] reads.
    read_limit: usize,
}

impl InfixEncoder {
    #[inline(always)]
    pub fn new() -> InfixEncoder {
        InfixEncoder { bytes: SmallVec::new(), len: 0, read_limit: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends `infix`, which must not be empty.
    #[inline(always)]
    pub fn push(&mut self, infix: Segment<'_>) {
        let (len, size) = (infix.len(), infix.encoded_size());
        self.len += 1;
        self.read_limit = self.bytes.len() + 1 + infix.widths().len().min(CHUNK_LEN) + CHUNK_LEN;
        if len < HAS_WIDTHS.into() && size <= 2 * len {
            self.bytes.push(len as u8 | if size > len { HAS_WIDTHS } else { 0 });
        } else {
            self.bytes.push(HAS_WIDTHS);
            self.bytes.extend_from_slice_copy(&(len as u32).to_le_bytes());
            self.bytes.extend_from_slice_copy(&(size as u64).to_le_bytes());
        }
        infix.encode(|part| self.bytes.extend_from_slice_copy(part));
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The size to which the bytes must be padded with zeros.
    #[inline(always)]
    pub fn padded_size(&self) -> usize {
        self.bytes.len().max(self.read_limit)
    }
}

/// An iterator over the infixes of a pattern, in order.
#[derive(Clone)]
pub(crate) struct Infixes<'p> {
    /// The encoding of the remaining infixes.
    rest: &'p [u8],
    case: Case,
}

/// An infix of byte ranges that fits in a SIMD vector, and starts and ends with a literal. The lanes
/// from `len` on are arbitrary.
pub(crate) struct ShortInfix<'p> {
    pub lows: &'p [u8; CHUNK_LEN],
    pub widths: u8x16,
    pub len: usize,
}

impl<'p> Infixes<'p> {
    #[inline(always)]
    pub(super) fn new(encoded: &'p [u8], case: Case) -> Self {
        Infixes { rest: encoded, case }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rest.first().is_none_or(|&header| header == 0)
    }

    /// An upper bound on the number of tokens in the remaining infixes.
    #[inline]
    pub fn size(&self) -> usize {
        self.rest.len()
    }

    /// Consumes the next infix if it is a [`ShortInfix`].
    #[inline(always)]
    pub fn next_short(&mut self) -> Option<ShortInfix<'p>> {
        let [header, lows @ ..] = self.rest.first_chunk::<{ 1 + CHUNK_LEN }>()?;
        let len = usize::from(*header);
        if (1..=CHUNK_LEN).contains(&len) {
            self.rest = &self.rest[1 + len..];
            return Some(ShortInfix { lows, widths: u8x16::ZERO, len });
        }
        let len = usize::from(header ^ HAS_WIDTHS);
        if !(1..=CHUNK_LEN).contains(&len) {
            return None;
        }
        let widths: &[u8; CHUNK_LEN] = self.rest[1 + len..].first_chunk()?;
        if widths[0] | widths[len - 1] != 0 {
            return None;
        }
        self.rest = &self.rest[1 + 2 * len..];
        Some(ShortInfix { lows, widths: u8x16::from_array(*widths), len })
    }
}

impl<'p> Iterator for Infixes<'p> {
    type Item = Segment<'p>;

    #[inline(always)]
    fn next(&mut self) -> Option<Segment<'p>> {
        let (rest, len, size) = match *self.rest.first()? {
            0 => return None,
            HAS_WIDTHS => {
                let (header, rest) = self.rest.split_first_chunk::<LONG_HEADER_SIZE>()?;
                let len = u32::from_le_bytes(*header[1..].first_chunk()?);
                (rest, len as usize, u64::from_le_bytes(*header.last_chunk()?) as usize)
            }
            header => {
                let len = usize::from(header & !HAS_WIDTHS);
                (&self.rest[1..], len, len << (header / HAS_WIDTHS))
            }
        };
        let encoded;
        (encoded, self.rest) = rest.split_at(size);
        Some(Segment::decode(encoded, len, self.case))
    }
}
