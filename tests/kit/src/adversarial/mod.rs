//! Pattern sets and subjects that have broken a matcher, or are designed to.

mod large;
pub mod literal_infixes;
pub mod regressions;
mod small;

use globcast::GlobMap;

pub use large::{append_unique_class, encode_id, prepend_class_infix};

use crate::reference;

/// Patterns, and subjects with the number of patterns that each matches.
pub struct Case {
    /// Describes the input.
    pub name: &'static str,
    /// The distinct patterns that the map holds in the end.
    pub patterns: Vec<Vec<u8>>,
    /// The edits that lead to `patterns`. If this is empty, `patterns` are inserted in order.
    pub history: Vec<(Operation, Vec<u8>)>,
    /// Each subject, with its number of matches.
    pub subjects: Vec<(Vec<u8>, usize)>,
    /// Whether the work may grow with the number of patterns times the subject's length. `SPEC.md`
    /// allows that where no literal distinguishes the patterns.
    pub is_quadratic: bool,
}

/// What an edit does with its pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Inserts an absent pattern.
    Insert,
    /// Removes a present pattern.
    Remove,
}

impl Operation {
    /// Applies the operation to `map`, and asserts that it changed the map.
    pub fn apply<'p>(self, map: &mut GlobMap<&'p [u8], ()>, pattern: &'p [u8]) {
        match self {
            Operation::Insert => assert_eq!(map.insert(pattern, ()), None),
            Operation::Remove => assert_eq!(map.remove(pattern), Some(())),
        }
    }
}

/// Every case, with the sizes of the large cases divided by `divisor`. Some need hundreds of
/// megabytes, so they are built lazily.
pub fn cases(divisor: usize) -> impl Iterator<Item = Case> {
    let small = small::CASES.iter().map(|build| build());
    let large = large::CASES.iter().map(move |build| build(divisor));
    let sized = regressions::CASES.iter().chain(literal_infixes::CASES);
    small.chain(large).chain(sized.map(move |(build, full_size)| build(full_size / divisor)))
}

/// A constructor that takes a case's size, and the size at which the benchmark runs the case.
type SizedCase = (fn(usize) -> Case, usize);

impl Case {
    fn new<P: Into<Vec<u8>>, S: Into<Vec<u8>>>(
        name: &'static str,
        patterns: impl IntoIterator<Item = P>,
        subjects: impl IntoIterator<Item = (S, usize)>,
    ) -> Case {
        let patterns = patterns.into_iter().map(Into::into).collect();
        let subjects =
            subjects.into_iter().map(|(subject, count)| (subject.into(), count)).collect();
        Case { name, patterns, history: Vec::new(), subjects, is_quadratic: false }
    }

    /// Like [`Case::new`], with match counts from the reference matcher.
    fn with_reference_counts(
        name: &'static str,
        patterns: Vec<Vec<u8>>,
        subjects: impl IntoIterator<Item = String>,
    ) -> Case {
        let subjects = Vec::from_iter(subjects.into_iter().map(|subject| {
            let is_match = |pattern: &&Vec<u8>| reference::matches(pattern, subject.as_bytes());
            let count = patterns.iter().filter(is_match).count();
            (subject, count)
        }));
        Case::new(name, patterns, subjects)
    }

    fn mark_quadratic(self) -> Case {
        Case { is_quadratic: true, ..self }
    }

    /// Sets a history that inserts `patterns`, inserts `transient`, and removes `transient`.
    fn with_transient(self, transient: Vec<Vec<u8>>) -> Case {
        let inserts = to_edits(Operation::Insert, self.patterns.iter().chain(&transient));
        Case { history: inserts.chain(to_edits(Operation::Remove, &transient)).collect(), ..self }
    }

    /// The edits of `history`, or an insert of each of `patterns` if there is no history.
    pub fn edits(&self) -> impl Iterator<Item = (Operation, &[u8])> {
        let inserted = if self.history.is_empty() { &self.patterns[..] } else { &[] };
        let inserts = inserted.iter().map(|pattern| (Operation::Insert, &pattern[..]));
        inserts.chain(self.history.iter().map(|(operation, pattern)| (*operation, &pattern[..])))
    }

    /// Builds the map by applying [`Case::edits`].
    pub fn build_map(&self) -> GlobMap<&[u8], ()> {
        let mut map = GlobMap::new();
        self.edits().for_each(|(operation, pattern)| operation.apply(&mut map, pattern));
        map
    }

    /// Builds a map of the same patterns without the history.
    pub fn build_fresh_map(&self) -> GlobMap<&[u8], ()> {
        self.patterns.iter().map(|pattern| (&pattern[..], ())).collect()
    }
}

/// Pairs a copy of each of `patterns` with `operation`.
fn to_edits<'p>(
    operation: Operation,
    patterns: impl IntoIterator<Item = &'p Vec<u8>>,
) -> impl Iterator<Item = (Operation, Vec<u8>)> {
    patterns.into_iter().map(move |pattern| (operation, pattern.clone()))
}

/// Calls `generate` until it has returned `count` distinct patterns.
fn generate_distinct<P: Into<Vec<u8>>>(
    count: usize,
    mut generate: impl FnMut() -> P,
) -> Vec<Vec<u8>> {
    let mut seen = std::collections::HashSet::new();
    let patterns = std::iter::repeat_with(|| generate().into());
    patterns.filter(|pattern: &Vec<u8>| seen.insert(pattern.clone())).take(count).collect()
}

/// The longest channel that a registry accepts by default.
const MAX_CHANNEL_LEN: usize = 65_536;

fn repeat_a(count: usize) -> String {
    "a".repeat(count)
}

/// Encodes the low 14 bits of `index`, each as one of `symbols`.
fn encode_bits(index: usize, symbols: [&str; 2]) -> String {
    (0..14).map(|bit| symbols[index >> bit & 1]).collect()
}
