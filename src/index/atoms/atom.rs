//! The literal bytes that the prefilter scans for.

use crate::index::chunk::load_partial_chunk;

/// The maximum number of bytes in a word.
pub(in crate::index) const MAX_WORD_LEN: usize = 8;
/// The maximum number of members of a class in an atom.
pub(super) const MAX_CLASS_LEN: usize = 3;

/// From 1 to 8 bytes as one integer, with the last byte most significant.
///
/// A shorter word has its length in the lowest byte, so an 8-byte word must not start with a byte
/// below 8. Eight subject bytes that start so can equal only a shorter word that is their suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Word(pub u64);

impl Word {
    /// The AND mask and the OR mask that turn 8 bytes into the word of their highest `len` bytes.
    #[inline(always)]
    pub fn get_mask_and_tag(len: usize) -> (u64, u64) {
        (u64::MAX.wrapping_shl(64 - 8 * len as u32), (len % MAX_WORD_LEN) as u64)
    }

    #[inline]
    pub fn len(self) -> usize {
        usize::from(self.0 as u8).min(MAX_WORD_LEN)
    }

    /// Returns 8 bytes, of which the last [`len`](Self::len) are the word's.
    #[inline(always)]
    pub fn to_bytes(self) -> [u8; MAX_WORD_LEN] {
        self.0.to_le_bytes()
    }
}

/// A word that a pattern requires, or two or three alternative words that differ in one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::index) struct Atom {
    /// The first word, stored as bytes so that `Atom` needs no alignment padding.
    word: [u8; MAX_WORD_LEN],
    /// The index in `word` of the byte that varies.
    class_index: u8,
    /// The XOR mask of the varying byte for each further word, or zero for no word.
    class_deltas: [u8; MAX_CLASS_LEN - 1],
}

impl Atom {
    /// The atom of 1 to 8 `bytes`. The first byte is omitted if a [`Word`] cannot start with it.
    #[inline]
    pub fn from_literal(bytes: &[u8]) -> Atom {
        let is_reserved = bytes.len() == MAX_WORD_LEN && usize::from(bytes[0]) < MAX_WORD_LEN;
        let high_bytes = (load_partial_chunk(bytes) as u64) << (64 - 8 * bytes.len());
        let (mask, tag) = Word::get_mask_and_tag(bytes.len() - usize::from(is_reserved));
        Atom {
            word: Word(high_bytes & mask | tag).to_bytes(),
            class_index: 0,
            class_deltas: [0; _],
        }
    }

    /// The atom of fewer than 8 `bytes`, with any of the distinct `members` at `index`.
    pub fn from_class(bytes: &[u8], index: usize, members: &[u8]) -> Atom {
        let mut atom = Atom::from_literal(bytes);
        atom.class_index = (MAX_WORD_LEN - bytes.len() + index) as u8;
        atom.word[usize::from(atom.class_index)] = members[0];
        for (delta, member) in atom.class_deltas.iter_mut().zip(&members[1..]) {
            *delta = member ^ members[0];
        }
        atom
    }

    #[inline]
    pub fn len(self) -> usize {
        self.first_word().len()
    }

    #[inline]
    pub fn has_class(self) -> bool {
        self.class_deltas[0] != 0
    }

    #[inline]
    pub(super) fn first_word(self) -> Word {
        Word(u64::from_le_bytes(self.word))
    }

    #[inline(always)]
    pub(super) fn iter_words(self) -> impl Iterator<Item = Word> {
        let (mut next, mut deltas) =
            (Some(self.first_word()), u16::from_le_bytes(self.class_deltas));
        core::iter::from_fn(move || {
            let word = next?;
            next = (deltas != 0).then(|| {
                Word(self.first_word().0 ^ u64::from(deltas as u8) << (8 * self.class_index))
            });
            deltas >>= 8;
            Some(word)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_literal_keeps_words_of_different_lengths_distinct() {
        let lens = [&b"\0"[..], b"ab", b"\0\0\0\0\0ab", b"\x02\0\0\0\0\0ab", b"\x08\0\0\0\0\0ab"];
        assert_eq!(lens.map(|bytes| Atom::from_literal(bytes).len()), [1, 2, 7, 7, 8]);
    }

    #[test]
    fn iter_words_substitutes_each_member() {
        let expected = [b" -s", b" /s"].map(|bytes| Atom::from_literal(bytes).first_word());
        assert!(Atom::from_class(b" ?s", 1, b"-/").iter_words().eq(expected));
    }
}
