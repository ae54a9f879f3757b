//! The peer that uses the lazy DFA of regex-automata.

use anyhow::Result;
use regex_automata::hybrid::dfa::{DFA, OverlappingState};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Input, MatchKind};
use testkit::regex;

use super::matcher::{IndexSet, Matcher, box_matcher};

const CACHE_CAPACITY: usize = 256 << 20;

/// Unless `anchored` is set, leading and trailing stars are dropped, which gives fewer states.
pub fn build<'p>(patterns: &[Vec<u8>], anchored: bool) -> Result<Matcher<'p>> {
    let translate = |glob: &Vec<u8>| match anchored {
        true => regex::translate_anchored(glob, globcast::Options::new()),
        false => regex::translate_trimmed(glob),
    };
    let dfa = DFA::builder()
        .configure(DFA::config().match_kind(MatchKind::All).cache_capacity(CACHE_CAPACITY))
        .syntax(regex::syntax_config())
        .thompson(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None))
        .build_many(&Vec::from_iter(patterns.iter().map(translate)))?;
    let (mut cache, mut reported) = (dfa.create_cache(), IndexSet::new(patterns.len()));
    Ok(box_matcher(move |subject| {
        let (input, mut state, mut digest) = (Input::new(subject), OverlappingState::start(), 0);
        reported.clear();
        loop {
            dfa.try_search_overlapping_fwd(&mut cache, &input, &mut state)
                .expect("the DFA has no quit bytes and no limit on cache clears");
            let Some(half_match) = state.get_match() else { return digest };
            digest += reported.digest_if_new(half_match.pattern().as_usize());
        }
    }))
}
