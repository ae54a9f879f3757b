//! The size of one batch of a removal or a scan, which bounds how long a lock is held.

/// The maximum number of names in a batch.
const MAX_BATCH_LEN: usize = 256;
/// A batch ends with the name that brings its total length to this many bytes.
const MAX_BATCH_BYTES: usize = 64 << 10;

/// Returns a `take_while` predicate over name lengths that accepts the names of one batch.
pub(super) fn new_batch_predicate() -> impl FnMut(usize) -> bool {
    let (mut name_count, mut byte_count) = (0, 0);
    move |name_len| {
        let is_in_batch = name_count < MAX_BATCH_LEN && byte_count < MAX_BATCH_BYTES;
        name_count += 1;
        byte_count += name_len;
        is_in_batch
    }
}
