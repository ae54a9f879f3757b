//! aho-corasick's SIMD searcher, for few words in long subjects.

use alloc::boxed::Box;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::Span;
use aho_corasick::packed::{MatchKind, Searcher};
use once_cell::race::OnceBox;

use super::atom::{MAX_WORD_LEN, Word};
use crate::index::config::TEDDY_BUILD_COST;

/// A searcher for one set of words. It cannot be edited and takes microseconds to build, so it is
/// built only once the words have been scanned for long enough to amortize the build.
#[derive(Default)]
pub(super) struct Teddy {
    scanned_len: AtomicUsize,
    /// Holds `None` if the processor has no suitable SIMD.
    searcher: OnceBox<Option<Searcher>>,
}

impl Teddy {
    /// Returns the searcher once its cost is amortized, and until then counts `scan_len` bytes.
    #[inline]
    pub fn get_or_count<I: Iterator<Item = Word>>(
        &self,
        scan_len: usize,
        iter_words: impl FnOnce() -> I,
    ) -> Option<&Searcher> {
        if self.searcher.get().is_none()
            && self.scanned_len.fetch_add(scan_len, Ordering::Relaxed) < TEDDY_BUILD_COST
        {
            return None;
        }
        self.searcher.get_or_init(|| Box::new(build_searcher(iter_words()))).as_ref()
    }

    pub fn memory_usage(&self) -> usize {
        let searcher = self.searcher.get().and_then(Option::as_ref);
        searcher.map_or(0, |searcher| size_of_val(searcher) + searcher.memory_usage())
    }
}

#[cold]
fn build_searcher(words: impl Iterator<Item = Word>) -> Option<Searcher> {
    let mut builder = Searcher::config().match_kind(MatchKind::LeftmostLongest).builder();
    words.for_each(|word| _ = builder.add(&word.to_bytes()[MAX_WORD_LEN - word.len()..]));
    builder.build()
}

/// Calls `f` with the start offset and the length of the longest word at each offset of `range`
/// that has one. Stops after `max_count` calls, and then returns the offset to continue from.
#[inline]
pub(super) fn scan(
    searcher: &Searcher,
    subject: &[u8],
    range: Range<usize>,
    max_count: usize,
    mut f: impl FnMut(usize, usize),
) -> Option<usize> {
    let mut span = Span::from(range);
    for _ in 0..max_count {
        let found = searcher.find_in(subject, span)?;
        f(found.start(), found.len());
        span.start = found.start() + 1;
    }
    Some(span.start)
}
