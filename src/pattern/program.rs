//! A compiled pattern and its matcher.

use core::ops::Range;

use super::case::Case;
use super::infixes::Infixes;
use super::segment::Segment;
use super::segment_buf::SegmentBuf;
use super::syntax;

/// A pattern as a prefix, zero or more infixes and a suffix, separated by star groups.
///
/// The prefix and the suffix are anchored to the ends of the subject. The leftmost occurrence of
/// each infix leaves the longest window for the later infixes, so matching never backtracks.
///
/// Invariant: no infix is empty.
#[derive(Clone)]
pub(crate) struct Program {
    pub segments: SegmentBuf,
    pub case: Case,
    /// Spares a match the decoding of `segments`.
    pub has_infixes: bool,
}

impl Program {
    /// Returns the prefix followed by the suffix.
    #[inline(always)]
    pub fn affixes(&self) -> Segment<'_> {
        self.segments.affixes(self.case)
    }

    #[inline(always)]
    pub fn infixes(&self) -> Infixes<'_> {
        self.segments.infixes(self.case)
    }

    /// Returns the tokens before the first star, or all tokens if there is no star.
    pub fn prefix(&self) -> Segment<'_> {
        self.segments.split_affixes(self.case).0
    }

    /// Returns whether exactly one subject matches. That subject is `self.prefix().bytes()`.
    pub fn is_exact(&self) -> bool {
        let prefix = self.prefix();
        !self.has_star()
            && (prefix.is_case_sensitive_literal()
                || (0..prefix.len()).all(|i| prefix.is_exact_at(i)))
    }

    /// Returns whether `source`, the pattern that `self` was compiled from, has only unescaped
    /// literals.
    #[inline]
    pub fn is_unescaped_literal(&self, source: &[u8]) -> bool {
        // An escape or a class makes `source` longer than the tokens, and `?` adds widths.
        let affixes = self.affixes();
        !self.has_star() && affixes.len() == source.len() && affixes.is_literal()
    }

    #[inline(always)]
    pub fn has_star(&self) -> bool {
        self.segments.split_offset().is_some()
    }

    /// Returns whether no subject matches. Every such pattern compiles to a single empty class.
    pub fn is_unmatchable(&self) -> bool {
        self.affixes().len() == 1 && self.affixes().byte_set_at(0).len() == 0
    }

    /// Returns whether the pattern matches `subject`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_match(&self, subject: &[u8]) -> bool {
        self.match_star_groups(subject, |_| {})
    }

    /// Returns whether the pattern matches `subject`, and calls `visit` with the range of each star
    /// group in order. On a mismatch, `visit` may have been called for the first groups.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn match_star_groups(&self, subject: &[u8], mut visit: impl FnMut(Range<usize>)) -> bool {
        if !self.segments.matches_affixes(subject, self.case) {
            return false;
        }
        if self.has_infixes {
            return self.match_infixes(subject, visit);
        }
        if self.has_star() {
            visit(self.segments.infix_window(subject.len()));
        }
        syntax::stars_can_match(subject) || !self.has_star()
    }

    /// Finds the infixes in order in `subject`, whose affixes must already match.
    #[inline(never)]
    fn match_infixes(&self, subject: &[u8], mut visit: impl FnMut(Range<usize>)) -> bool {
        let window = self.segments.infix_window(subject.len());
        let mut rest = &subject[window.clone()];
        for infix in self.infixes() {
            let Some(offset) = infix.find(rest) else { return false };
            let start = window.end - rest.len();
            visit(start..start + offset);
            rest = &rest[offset + infix.len()..];
        }
        visit(window.end - rest.len()..window.end);
        true
    }
}
