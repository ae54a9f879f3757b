//! The cost and the memory usage of one pattern.

use super::glob::Glob;
use super::options::Options;
use super::program::Program;
use super::segment::Segment;

// These figures are public policy, stated on `Glob::cost`. They do not follow the index's tuning.

/// The cost of every pattern. Hash lookups find its literal prefix and suffix.
const PATTERN_COST: usize = 1;
/// A wildcard token takes heap, and can force its pattern to be tested individually.
const WILDCARD_COST: usize = 8;
/// An infix takes heap, and one step of each search that reaches it.
const INFIX_COST: usize = 16;
/// The cost of searching the whole subject with one word of Shift-And state.
const SEARCH_COST: usize = 300;
const TOKENS_PER_WORD: usize = 64;
/// The longest literal infix that is not charged a search of its own.
const MAX_SHARED_SEARCH_LEN: usize = 256;

impl Glob {
    /// Returns the cost that [`Limits`](crate::pubsub::Limits) charges for this pattern: a measure of
    /// the work that it can add to each match of a [`GlobMap`](crate::GlobMap), and of its heap.
    /// Takes O(pattern length) time.
    ///
    /// An *infix* is the text between two stars. The cost is the sum of:
    ///
    /// | Term | Cost |
    /// |---|---|
    /// | The pattern | 1 |
    /// | Each `?` or class | 8 |
    /// | Each infix | 16 |
    /// | Any infix that is not a literal of up to 256 bytes, once per pattern | 300 |
    /// | Each further 64 tokens, after the first 64, of the longest infix with a `?` or a class | 600 |
    ///
    /// A class of one byte counts as a literal. A pattern that matches nothing costs 1.
    ///
    /// ```
    /// use globcast::Glob;
    ///
    /// assert_eq!(Glob::new("user:7:*").cost(), 1);
    /// assert_eq!(Glob::new("*:cart:*").cost(), 17);
    /// assert_eq!(Glob::new("*a?b*").cost(), 325);
    /// ```
    pub fn cost(&self) -> usize {
        if self.program.is_unmatchable() {
            PATTERN_COST
        } else {
            Complexity::from_program(&self.program).cost()
        }
    }

    /// Returns the heap bytes that the glob has allocated, excluding the allocator's overhead. Takes
    /// O(1) time.
    ///
    /// ```
    /// assert_eq!(globcast::Glob::new("user:*").memory_usage(), 6);
    /// ```
    pub fn memory_usage(&self) -> usize {
        self.as_bytes().len() + self.program.segments.memory_usage()
    }
}

/// The properties of a pattern that determine its cost and its memory in an index.
#[derive(Clone, Copy, Default)]
pub(crate) struct Complexity {
    pub wildcard_count: usize,
    pub infix_count: usize,
    /// The highest [`count_searches`] of an infix. The search for each infix starts where the
    /// previous infix ended, so the searches together read the subject once.
    pub search_count: usize,
    /// The heap bytes of the segments, if they are too long to be stored inline.
    pub segment_memory: usize,
}

impl Complexity {
    /// Compiles and measures `pattern`.
    pub fn measure(pattern: &[u8], options: Options) -> Complexity {
        Program::try_new(pattern, options).as_ref().map(Self::from_program).unwrap_or_default()
    }

    fn from_program(program: &Program) -> Complexity {
        let mut complexity = Complexity {
            wildcard_count: count_wildcards(program.affixes()),
            segment_memory: program.segments.memory_usage(),
            ..Complexity::default()
        };
        for infix in program.infixes() {
            complexity.infix_count += 1;
            complexity.wildcard_count += count_wildcards(infix);
            complexity.search_count = complexity.search_count.max(count_searches(infix));
        }
        complexity
    }

    #[inline]
    pub fn cost(self) -> usize {
        (PATTERN_COST + self.infix_count * INFIX_COST)
            .saturating_add(self.wildcard_count.saturating_mul(WILDCARD_COST))
            .saturating_add(self.search_count.saturating_mul(SEARCH_COST))
    }
}

fn count_wildcards(segment: Segment<'_>) -> usize {
    segment.widths().iter().filter(|&&width| width != 0).count()
}

/// Returns the work of finding `infix`, in units of [`SEARCH_COST`]. Each word of state after the
/// first counts twice, because the state no longer fits in a register.
fn count_searches(infix: Segment<'_>) -> usize {
    match infix.is_literal() {
        true if infix.len() <= MAX_SHARED_SEARCH_LEN => 0,
        true => 1,
        false => 2 * infix.len().div_ceil(TOKENS_PER_WORD) - 1,
    }
}
