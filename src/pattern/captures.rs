//! The parts of a subject that a pattern's star groups matched.

use core::fmt;
use core::ops::{Index, Range};
use smallvec::SmallVec;

use super::glob::Glob;

/// The number of star groups that [`Captures`] holds without allocating.
const MAX_INLINE_GROUPS: usize = 8;

impl Glob {
    /// Returns the bytes that each star group matched, or `None` if `subject` does not match.
    ///
    /// Consecutive stars are one group, and `?` and classes capture nothing. Each group, from left
    /// to right, matches as few bytes as it can. Has the complexity of [`Glob::is_match`], and
    /// stores up to 8 groups without allocating.
    ///
    /// ```
    /// let glob = globcast::Glob::new("user:*:cart:*");
    /// let captures = glob.captures("user:7:cart:a:cart:b").unwrap();
    /// assert_eq!(&captures[0], b"7");
    /// assert_eq!(&captures[1], b"a:cart:b");
    /// assert_eq!(captures.range(0), Some(5..6));
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn captures<'s, S: AsRef<[u8]> + ?Sized>(&self, subject: &'s S) -> Option<Captures<'s>> {
        let subject = subject.as_ref();
        if self.program.has_infixes {
            return self.capture_groups(subject);
        }
        // With at most one group, the range stays in registers and the result is not copied.
        let mut group = None;
        if !self.program.match_star_groups(subject, |range| group = Some(range)) {
            return None;
        }
        Some(match group {
            Some(range) => Captures { subject, ranges: SmallVec::inline([range]) },
            None => Captures { subject, ranges: SmallVec::new() },
        })
    }

    /// The general case of [`Glob::captures`], out of line so that the caller stays small.
    #[inline(never)]
    fn capture_groups<'s>(&self, subject: &'s [u8]) -> Option<Captures<'s>> {
        let mut ranges = SmallVec::new();
        let is_match = self.program.match_star_groups(subject, |range| ranges.push(range));
        is_match.then_some(Captures { subject, ranges })
    }
}

/// The bytes that each star group matched, indexed from 0. See [`Glob::captures`].
///
/// Every method takes O(1) time.
#[derive(Clone, PartialEq, Eq)]
pub struct Captures<'s> {
    subject: &'s [u8],
    ranges: SmallVec<Range<usize>, MAX_INLINE_GROUPS>,
}

impl<'s> Captures<'s> {
    /// Returns the number of star groups in the pattern.
    #[inline]
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// Returns whether the pattern has no star group.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Returns the bytes of group `index`, or `None` if `index` is out of bounds.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'s [u8]> {
        self.range(index).map(|range| &self.subject[range])
    }

    /// Returns the byte offsets of group `index` in the subject, or `None` if `index` is out of
    /// bounds. In a `str` they may split a character, since `?` and classes match single bytes.
    #[inline]
    pub fn range(&self, index: usize) -> Option<Range<usize>> {
        self.ranges.get(index).cloned()
    }

    /// Iterates over the bytes of each group, from left to right.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'s [u8]> + ExactSizeIterator + Clone {
        self.ranges.iter().map(|range| &self.subject[range.clone()])
    }
}

impl Index<usize> for Captures<'_> {
    type Output = [u8];

    /// Like [`Captures::get`], but panics if `index` is out of bounds.
    #[inline]
    fn index(&self, index: usize) -> &[u8] {
        &self.subject[self.ranges[index].clone()]
    }
}

impl fmt::Debug for Captures<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for (range, bytes) in self.ranges.iter().zip(self.iter()) {
            map.entry(range, &format_args!("\"{}\"", bytes.escape_ascii()));
        }
        map.finish()
    }
}
