//! Random operations on a `GlobMap`, compared with a `HashMap` and the reference matcher.

use std::collections::{BTreeMap, HashMap};

use globcast::internals::{Event, Part, Statistics};
use globcast::{Entry, GlobMap, Options};

use crate::generate::{Generator, Style};
use crate::{check, reference};

/// What the runs have covered, so that a test can assert that they exercised each path.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct Coverage {
    pub subjects_with_match: usize,
    pub subjects_without_match: usize,
    /// For each part of the index, the number of operations that increased its count, and that
    /// decreased it.
    pub parts: BTreeMap<Part, [usize; 2]>,
    /// For each event, the number of matches in which it occurred.
    pub events: BTreeMap<Event, usize>,
    pub max_trie_depth: usize,
    pub max_tree_depth: usize,
}

/// Runs operations until `generator` is exhausted, and checks the map after each operation.
pub fn run(generator: &mut Generator<'_>, coverage: &mut Coverage) {
    let style = generator.choose_style();
    let mode = generator.choose_index(6);
    let options = Options::new().nocase(mode % 3 == 2).unsigned_char(mode >= 3);
    let mut model =
        Model { map: check::build_map_with_options([], options), expected: HashMap::new(), style };
    let mut before = Statistics::default();
    while !generator.is_exhausted() {
        model.apply_operation(generator, coverage);
        assert_eq!((model.map.len(), model.map.options()), (model.expected.len(), options));
        assert!(model.expected.iter().all(|(key, value)| model.map.get(key) == Some(value)));
        assert!(model.map.iter().all(|(key, value)| model.expected.get(key) == Some(value)));

        let after = model.map.check_invariants();
        for &part in before.parts.keys().chain(after.parts.keys()) {
            let [old_count, new_count] =
                [&before, &after].map(|statistics| statistics.parts.get(&part));
            if old_count != new_count && !model.map.is_empty() {
                coverage.parts.entry(part).or_default()[usize::from(new_count < old_count)] += 1;
            }
        }
        coverage.max_trie_depth = coverage.max_trie_depth.max(after.max_trie_depth);
        coverage.max_tree_depth = coverage.max_tree_depth.max(after.max_tree_depth);
        before = after;
    }
}

fn check_map(map: &GlobMap<Vec<u8>, usize>, subject: &[u8], coverage: &mut Coverage) {
    match check::map_against_reference(map, subject) {
        0 => coverage.subjects_without_match += 1,
        _ => coverage.subjects_with_match += 1,
    }
    let mut counters = map.count_work(subject);
    counters.extend(map.count_is_match_work(subject));
    for event in counters.into_keys() {
        *coverage.events.entry(event).or_default() += 1;
    }
}

struct Model {
    map: GlobMap<Vec<u8>, usize>,
    expected: HashMap<Vec<u8>, usize>,
    /// Most of a run's patterns have one style, so that they accumulate in one part of the index.
    style: Style,
}

impl Model {
    fn apply_operation(&mut self, generator: &mut Generator<'_>, coverage: &mut Coverage) {
        let value = generator.choose_index(256);
        match generator.choose_index(64) {
            0..11 => self.insert(self.generate_pattern(generator), value),
            11..14 => {
                // Patterns that differ only at one end share a long path.
                let (stem, end) = (self.choose_stored(generator), generator.choose_index(2));
                for _ in 0..4 {
                    let mut parts = [stem.clone(), generator.generate_pattern(Style::Words)];
                    parts.rotate_left(end);
                    self.insert(parts.concat(), value);
                }
            }
            14..18 => (0..generator.choose_index(40))
                .for_each(|_| self.insert(self.generate_pattern(generator), value)),
            18..28 => {
                let pattern = self.choose_stored(generator);
                assert_eq!(self.map.remove(&pattern), self.expected.remove(&pattern));
            }
            28..32 => self.toggle_entry(self.generate_pattern(generator), value),
            32..35 => {
                let modulus = generator.choose(&[2, 3, 8]);
                let keep = |key: &Vec<u8>, value: &mut usize| {
                    *value += key.len();
                    value.is_multiple_of(modulus) == (modulus == 3)
                };
                self.map.retain(keep);
                self.expected.retain(keep);
            }
            35..38 => {
                let subject = self.generate_subject(generator);
                let keep = |_: &Vec<u8>, value: &mut usize| {
                    *value += 1;
                    value.is_multiple_of(2)
                };
                self.map.retain_matches(&subject, keep);
                let options = self.map.options();
                self.expected.retain(|key, value| {
                    !reference::matches_with_options(key, &subject, options) || keep(key, value)
                });
            }
            38 => self.map = self.map.clone(),
            39 => self.map.shrink_to_fit(),
            40 if value < 64 => {
                self.map.clear();
                self.expected.clear();
            }
            41 => {
                // Many matches without an edit make a map build its SIMD searcher.
                let subject = [
                    self.generate_subject(generator),
                    vec![b'_'; 500],
                    self.generate_subject(generator),
                ]
                .concat();
                (0..70).for_each(|_| _ = self.map.matches(&subject).count());
                self.check_subject(&subject, coverage);
            }
            42 => {
                // A periodic subject repeats its hits, and is longer than a window.
                let unit = self.generate_subject(generator);
                let unit = generator.choose(&[&unit[..unit.len().min(100)], b"ab", b"aab_"]);
                let filler = unit.repeat(2500 / unit.len().max(1));
                self.check_subject(
                    &[self.generate_subject(generator), filler, self.generate_subject(generator)]
                        .concat(),
                    coverage,
                );
            }
            43 => {
                for (key, value) in self.map.extract_if(|_, value| *value % 4 == 0).take(3) {
                    assert_eq!((self.expected.remove(&key), value % 4), (Some(value), 0));
                }
            }
            44 => {
                // Infixes of one template differ only in their atoms.
                let affixes = [Style::Words; 2].map(|style| generator.generate_pattern(style));
                for id in 0..generator.choose_index(24) {
                    let id = format!("{}", 1_234_560 + id * 1_001);
                    self.insert(
                        [b"*", &affixes[0][..], id.as_bytes(), &affixes[1], b"*"].concat(),
                        value,
                    );
                }
            }
            45 if value < 128 => {
                // About this many atoms outgrow a filter that takes several edits to rebuild.
                for id in 0..56 + generator.choose_index(12) {
                    self.insert(format!("*{}*", 7_654_000 + id).into(), value);
                }
            }
            46 if value < 16 => self.check_many_failing_candidates(generator, coverage),
            47 if value < 16 => self.check_many_hits(generator, coverage),
            48 if value < 32 => {
                // Patterns with the same atoms burst one node after another.
                for last in (b'A'..).take(generator.choose_index(48)) {
                    self.insert([&b"*one*two*three*four*[0-"[..], &[last], b"]*"].concat(), value);
                }
            }
            _ => self.check_subject(&self.generate_subject(generator), coverage),
        }
    }

    /// Checks a subject with about as many distinct atoms as the hits' inline capacity.
    fn check_many_hits(&self, generator: &mut Generator<'_>, coverage: &mut Coverage) {
        let words = Vec::from_iter((100..400).map(|id| format!("<{id}>")));
        let mut map = self.map.clone();
        for (word, next) in words.iter().zip(&words[1..]) {
            map.extend(
                [format!("*{word}*"), format!("*{word}*{next}*")].map(|key| (key.into(), 0)),
            );
        }
        let atoms = words[..180 + generator.choose_index(60)].concat().into();
        let subject = [self.generate_subject(generator), atoms, self.generate_subject(generator)];
        check_map(&map, &subject.concat(), coverage);
    }

    /// Checks a subject that so many patterns search in vain that it gets a suffix index.
    fn check_many_failing_candidates(
        &self,
        generator: &mut Generator<'_>,
        coverage: &mut Coverage,
    ) {
        let [first, last] = [(); 2].map(|()| self.generate_subject(generator));
        let subject = [&first[..first.len().min(50)], b"><<>", &[b'_'; 600], &last].concat();
        // The subject has both infixes of each of these patterns, but in the other order. Their
        // distinct classes keep them from sharing searches.
        let patterns = (0..4000)
            .map(|index| [&b"*<>*[>"[..], &crate::adversarial::encode_id(index), b"]<*"].concat());
        let mut map = self.map.clone();
        map.extend(patterns.map(|pattern| (pattern, 0)));
        check_map(&map, &subject, coverage);
    }

    fn check_subject(&self, subject: &[u8], coverage: &mut Coverage) {
        check_map(&self.map, subject, coverage);
    }

    fn insert(&mut self, pattern: Vec<u8>, value: usize) {
        assert_eq!(self.map.insert(pattern.clone(), value), self.expected.insert(pattern, value));
    }

    fn toggle_entry(&mut self, pattern: Vec<u8>, value: usize) {
        match self.map.entry(pattern.clone()) {
            Entry::Occupied(entry) => {
                assert_eq!(Some(entry.remove()), self.expected.remove(&pattern))
            }
            Entry::Vacant(entry) => {
                assert_eq!(self.expected.insert(pattern, *entry.insert(value)), None)
            }
        }
    }

    /// Chooses a stored pattern or the empty pattern.
    fn choose_stored(&self, generator: &mut Generator<'_>) -> Vec<u8> {
        self.map.keys().nth(generator.choose_index(self.map.len() + 1)).cloned().unwrap_or_default()
    }

    /// Generates a new pattern, a stored pattern, or a mutation of a stored pattern.
    fn generate_pattern(&self, generator: &mut Generator<'_>) -> Vec<u8> {
        match generator.choose_index(12) {
            0..8 => generator.generate_pattern(self.style),
            8 => {
                let style = generator.choose_style();
                generator.generate_pattern(style)
            }
            9 => self.choose_stored(generator),
            _ => {
                let mut pattern = self.choose_stored(generator);
                generator.mutate(&mut pattern);
                pattern
            }
        }
    }

    /// Generates a subject for one stored pattern, or concatenates the subjects for several.
    fn generate_subject(&self, generator: &mut Generator<'_>) -> Vec<u8> {
        let mut subject = Vec::new();
        for _ in 0..generator.choose(&[1, 1, 1, 1, 2, 8]) {
            let pattern = self.choose_stored(generator);
            subject.extend(generator.generate_subject(&pattern));
        }
        subject
    }
}
