//! ASCII case folding.

use wide::u8x16;

/// The bit that is set in a lowercase letter and clear in its uppercase letter.
pub(crate) const CASE_BIT: u8 = 0x20;

/// Whether `A` to `Z` equal `a` to `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Case {
    Sensitive,
    Insensitive,
}

impl Case {
    /// Returns the form of `byte` that compiled patterns store: lowercase if case-insensitive.
    #[inline(always)]
    pub fn fold(self, byte: u8) -> u8 {
        if self == Case::Insensitive { byte.to_ascii_lowercase() } else { byte }
    }

    /// Applies [`Case::fold`] to each lane of `bytes`.
    #[inline(always)]
    pub fn fold_vector(self, bytes: u8x16) -> u8x16 {
        if self == Case::Sensitive {
            return bytes;
        }
        let above_z = (bytes - u8x16::splat(b'A')).saturating_sub(u8x16::splat(b'Z' - b'A'));
        bytes | above_z.simd_eq(u8x16::ZERO) & u8x16::splat(CASE_BIT)
    }

    /// Applies [`Case::fold`] to each byte of `chunk`.
    #[inline(always)]
    pub fn fold_chunk(self, chunk: u128) -> u128 {
        if self == Case::Sensitive {
            return chunk;
        }
        u128::from_le_bytes(self.fold_vector(u8x16::from_array(chunk.to_le_bytes())).to_array())
    }
}
