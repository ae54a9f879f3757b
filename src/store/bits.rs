//! Bit manipulation.

/// The indices of the set bits of `word`, in ascending order.
#[inline(always)]
pub(crate) fn iter_set_bits(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word = word.into();
    core::iter::from_fn(move || {
        let bit = word.lowest_one()?;
        word &= word - 1;
        Some(bit as usize)
    })
}
