//! The aho-corasick peer: a literal prefilter, with `Glob` as the verifier.

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::Result;
use foldhash::HashMap;
use globcast::{Glob, Options};
use serde::{Deserialize, Serialize};
use testkit::reference;

use super::matcher::{IndexSet, Matcher, box_matcher, digest_match};

/// Which of a pattern's literals the prefilter searches for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LiteralChoice {
    Longest,
    /// The literal that the fewest patterns contain.
    Rarest,
    /// A pattern is indexed by its rarest literal, and verified only if all the others occur too.
    All,
}

impl LiteralChoice {
    pub const VARIANTS: [Self; 3] = [Self::Longest, Self::Rarest, Self::All];
}

/// A pattern in the posting list of its first chosen literal.
#[derive(Clone)]
struct Posting {
    pattern_index: usize,
    other_literal_ids: Box<[u32]>,
}

pub fn build<'p>(patterns: &[Vec<u8>], choice: LiteralChoice, dfa: bool) -> Result<Matcher<'p>> {
    let chosen_literals = choose_literals(patterns, choice);
    let (mut literal_ids, mut needles) = (HashMap::default(), Vec::new());
    let (mut postings, mut unfiltered) = (Vec::<Vec<Posting>>::new(), Vec::new());
    for (pattern_index, literals) in chosen_literals.iter().enumerate() {
        let ids = Vec::from_iter(literals.iter().map(|literal| {
            *literal_ids.entry(literal).or_insert_with(|| {
                needles.push(literal);
                needles.len() as u32 - 1
            })
        }));
        postings.resize(needles.len(), Vec::new());
        match ids.split_first() {
            Some((&first, others)) => postings[first as usize]
                .push(Posting { pattern_index, other_literal_ids: others.into() }),
            None => unfiltered.push(pattern_index),
        }
    }

    let kind = if dfa { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
    let searcher = AhoCorasick::builder().kind(Some(kind)).build(needles)?;
    let globs = Vec::from_iter(patterns.iter().map(Glob::new));
    let (mut hit_set, mut hit_ids) = (IndexSet::new(postings.len()), Vec::new());
    Ok(box_matcher(move |subject| {
        hit_set.clear();
        hit_ids.clear();
        let hits = searcher.find_overlapping_iter(subject).map(|hit| hit.pattern().as_usize());
        hit_ids.extend(hits.filter(|&id| hit_set.insert(id)));
        let candidates = (hit_ids.iter().flat_map(|&id| &postings[id]))
            .filter(|posting| posting.other_literal_ids.iter().all(|&id| hit_set.contains(id as _)))
            .map(|posting| posting.pattern_index)
            .chain(unfiltered.iter().copied());
        candidates.filter(|&index| globs[index].is_match(subject)).map(digest_match).sum()
    }))
}

/// Returns the literals to search for of each pattern, the most selective first.
fn choose_literals(patterns: &[Vec<u8>], choice: LiteralChoice) -> Vec<Vec<Vec<u8>>> {
    let mut chosen = Vec::from_iter(patterns.iter().map(|pattern| extract_literals(pattern)));
    let mut counts = HashMap::<_, usize>::default();
    if choice != LiteralChoice::Longest {
        for literal in chosen.iter().flatten() {
            *counts.entry(literal.clone()).or_default() += 1;
        }
    }
    for literals in &mut chosen {
        literals.sort_by_cached_key(|literal| (counts.get(literal), Reverse(literal.len())));
        if choice != LiteralChoice::All {
            literals.truncate(1);
        }
    }
    chosen
}

/// Returns the distinct maximal runs of literal bytes in `pattern`.
fn extract_literals(pattern: &[u8]) -> Vec<Vec<u8>> {
    let (mut literals, mut literal, mut offset) = (Vec::new(), Vec::new(), 0);
    while offset < pattern.len() {
        let is_wildcard = b"*?[".contains(&pattern[offset]);
        offset = reference::match_token(pattern, offset, 0, Options::new()).1;
        match is_wildcard {
            true => literals.push(std::mem::take(&mut literal)),
            false => literal.push(pattern[offset - 1]),
        }
    }
    literals.push(literal);
    literals.retain(|literal| !literal.is_empty());
    literals.sort_unstable();
    literals.dedup();
    literals
}
