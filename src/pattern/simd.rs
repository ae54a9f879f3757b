//! SIMD loads and comparisons.

use wide::u8x16;

use super::case::Case;

/// The bitmask with all 16 lanes set.
pub(super) const ALL_LANES: u32 = 0xFFFF;

/// Loads `bytes[offset..offset + N]`, and zeroes the other lanes.
#[inline(always)]
pub(crate) fn load<const N: usize>(bytes: &[u8], offset: usize) -> u8x16 {
    let mut lanes = [0; 16];
    lanes[..N].copy_from_slice(&bytes[offset..offset + N]);
    u8x16::from_array(lanes)
}

/// Returns a bitmask of the lanes in which `bytes` is in the wrapping range `lows..=lows + widths`.
#[inline(always)]
pub(crate) fn range_mask(bytes: u8x16, lows: u8x16, widths: u8x16) -> u32 {
    (bytes - lows).saturating_sub(widths).simd_eq(u8x16::ZERO).to_bitmask()
}

/// Returns `a == b` for slices of equal length. Short slices avoid the call to `memcmp`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn eq_bytes(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn eq_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    let b = &b[..a.len()];
    match a.len() {
        0 => true,
        1..4 => eq_ends::<1>(a, b) & (a[a.len() / 2] == b[a.len() / 2]),
        4..8 => eq_ends::<4>(a, b),
        8..=16 => eq_ends::<8>(a, b),
        17..=32 => eq_ends::<16>(a, b),
        _ => eq_ends::<16>(a, b) && a == b,
    }
}

/// Returns whether `window`, lowercased, equals `folded`. The slices must have equal lengths.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn eq_folded(folded: &[u8], window: &[u8]) -> bool {
    #[inline(always)]
    fn load_ends<const N: usize>(bytes: &[u8]) -> u8x16 {
        let mut lanes = [0; 16];
        lanes[..N].copy_from_slice(&bytes[..N]);
        lanes[8..8 + N].copy_from_slice(&bytes[bytes.len() - N..]);
        u8x16::from_array(lanes)
    }
    let window = &window[..folded.len()];
    let eq_vector = |folded, window| folded == Case::Insensitive.fold_vector(window);
    let eq_at = |offset| eq_vector(load::<16>(folded, offset), load::<16>(window, offset));
    match folded.len() {
        0 => true,
        1 => folded[0] == window[0].to_ascii_lowercase(),
        2..4 => eq_vector(load_ends::<2>(folded), load_ends::<2>(window)),
        4..8 => eq_vector(load_ends::<4>(folded), load_ends::<4>(window)),
        8..=16 => eq_vector(load_ends::<8>(folded), load_ends::<8>(window)),
        len => eq_at(0) & eq_at(len - 16) && (1..(len - 1) / 16).all(|i| eq_at(16 * i)),
    }
}
