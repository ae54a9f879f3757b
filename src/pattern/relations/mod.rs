//! Relations between the sets of subjects that two patterns match: coverage and overlap.
//!
//! [`tokens`] compares two patterns in polynomial time, which decides every overlap query and most
//! coverage queries. [`inclusion`] decides the rest.

mod budget;
mod inclusion;
mod tokens;

use alloc::vec::Vec;

pub use budget::WorkLimitError;

use super::byte_set::ByteSet;
use super::glob::Glob;
use super::options::Options;
use super::program::Program;
use budget::Budget;
use tokens::{Token, Tokens, match_tokens, strip_affixes};

impl Glob {
    /// Returns whether `self` matches every subject that `other` matches.
    ///
    /// The result is exact for [`Glob::is_match`], with each glob's own options. Every glob covers
    /// one that matches nothing. Typical patterns take time linear in their lengths.
    ///
    /// ```
    /// use globcast::Glob;
    ///
    /// let covers = |outer, inner| Glob::new(outer).covers(&Glob::new(inner));
    /// assert_eq!(covers("job:[0-9]*", "job:[0-4]*"), Ok(true));
    /// assert_eq!(covers("*?", "?*"), Ok(true));
    /// assert_eq!(covers("job:?", "job:*"), Ok(false));
    /// ```
    ///
    /// # Errors
    ///
    /// The worst case is exponential, so this returns [`WorkLimitError`] after
    /// [`WorkLimitError::LIMIT`] steps. If `other` is a [literal](Glob::as_literal), this is one
    /// call of [`Glob::is_match`] and never fails.
    pub fn covers(&self, other: &Glob) -> Result<bool, WorkLimitError> {
        if let Some(subject) = other.as_literal() {
            return Ok(self.is_match(subject));
        }
        if self == other {
            return Ok(true);
        }
        let (remainders, budget) = (&mut <[Tokens; 2]>::default(), &mut Budget::new());
        match compare_tokens(&self.program, &other.program, remainders, budget)? {
            Some(is_covered) => Ok(is_covered),
            None => inclusion::includes(&remainders[0], &remainders[1], budget),
        }
    }

    /// Returns whether some subject matches both `self` and `other`.
    ///
    /// The result is exact for [`Glob::is_match`], with each glob's own options. Takes O(m + n) time
    /// for patterns of m and n bytes, or up to O(m × n) if exactly one of them has a star.
    ///
    /// ```
    /// use globcast::Glob;
    ///
    /// assert_eq!(Glob::new("news.*").overlaps(&Glob::new("*.tech")), Ok(true));
    /// assert_eq!(Glob::new("job:[0-4]*").overlaps(&Glob::new("job:[5-9]*")), Ok(false));
    /// ```
    ///
    /// # Errors
    ///
    /// Returns [`WorkLimitError`] after [`WorkLimitError::LIMIT`] steps. If either glob is a
    /// [literal](Glob::as_literal), this is one call of [`Glob::is_match`] and never fails.
    pub fn overlaps(&self, other: &Glob) -> Result<bool, WorkLimitError> {
        for (literal, glob) in [(self, other), (other, self)] {
            if let Some(subject) = literal.as_literal() {
                return Ok(glob.is_match(subject));
            }
        }
        let (programs, budget) = ([&self.program, &other.program], &mut Budget::new());
        if programs.iter().any(|program| program.is_unmatchable()) {
            return Ok(false);
        }
        let remainders = &mut Default::default();
        if !strip_affixes(programs, remainders, ByteSet::intersects, budget)? {
            return Ok(false);
        }
        let [left, right] = remainders;
        match programs.map(Program::has_star) {
            // One subject can hold the infixes of both patterns in sequence.
            [true, true] => Ok(true),
            [true, false] => match_tokens(left, right, ByteSet::intersects, budget),
            [false, _] => match_tokens(right, left, ByteSet::intersects, budget),
        }
    }

    /// Returns a subject that matches, or `None` if there is none.
    ///
    /// Each star becomes a NUL byte, and each wildcard token its smallest member. Few other patterns
    /// match such bytes, so the sample selects few candidates.
    pub(crate) fn generate_sample(&self) -> Option<Vec<u8>> {
        let (prefix, suffix) = self.program.segments.split_affixes(self.program.case);
        let after_stars = self.program.infixes().chain(self.program.has_star().then_some(suffix));
        let mut sample = Vec::with_capacity(self.as_bytes().len());
        for (segment_index, segment) in [prefix].into_iter().chain(after_stars).enumerate() {
            if segment_index > 0 {
                sample.push(0);
            }
            for index in 0..segment.len() {
                sample.push(segment.byte_set_at(index).first()?);
            }
        }
        Some(sample)
    }

    /// Returns the item of a candidate pattern that covers `self`. All share one work limit.
    ///
    /// Each candidate is compiled with `options`, and must match [`Glob::generate_sample`].
    pub(crate) fn find_covering_candidate<'p, T>(
        &self,
        candidates: impl Iterator<Item = (&'p [u8], T)>,
        options: Options,
    ) -> Result<Option<T>, WorkLimitError> {
        let (budget, mut undecided) = (&mut Budget::new(), Vec::new());
        for (pattern, item) in candidates {
            if self.is_exact || (pattern, options) == (self.as_bytes(), self.options()) {
                return Ok(Some(item));
            }
            budget.charge(COMPILE_COST + pattern.len())?;
            let (program, mut remainders) = (Program::new(pattern, options), Default::default());
            match compare_tokens(&program, &self.program, &mut remainders, budget)? {
                Some(true) => return Ok(Some(item)),
                Some(false) => {}
                None => undecided.push((remainders, item)),
            }
        }
        // The searches run last, so that one that exhausts the budget cannot hide a
        // candidate that token comparison alone accepts.
        for ([outer, inner], item) in undecided {
            if inclusion::includes(&outer, &inner, budget)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }
}

/// The steps charged for compiling and storing a candidate, beyond one per byte.
const COMPILE_COST: usize = 64;

/// Returns whether `outer` covers `inner`, whose source must not be empty. Returns `None` if
/// that needs [`inclusion::includes`] on the `remainders` that this fills.
fn compare_tokens(
    outer: &Program,
    inner: &Program,
    remainders: &mut [Tokens; 2],
    budget: &mut Budget,
) -> Result<Option<bool>, WorkLimitError> {
    if inner.is_unmatchable() || outer.is_unmatchable() {
        return Ok(Some(inner.is_unmatchable()));
    }
    if !strip_affixes([outer, inner], remainders, ByteSet::is_superset, budget)? {
        return Ok(Some(false));
    }
    let [outer_tokens, inner_tokens] = remainders;
    if inner.segments.affix_len() == 0 && !inner.has_infixes {
        // `*` does not match the empty subject, so it is equivalent to `*?`.
        inner_tokens.push(Token::Byte(ByteSet::FULL));
    }
    let is_covered = match_tokens(outer_tokens, inner_tokens, ByteSet::is_superset, budget)?;
    // A mismatch is conclusive only with no star in `outer`: `?*` covers `*?` without matching it.
    Ok((is_covered || !outer.has_star()).then_some(is_covered))
}
