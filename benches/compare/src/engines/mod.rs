//! The engines that match a set of patterns, and their configurations.

mod lazy_dfa;
mod literals;
pub mod matcher;
mod vectorscan;

use std::fmt;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use literals::LiteralChoice;
use matcher::{Matcher, box_matcher, digest_match};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Engine {
    Globcast,
    Vectorscan,
    LazyDfa,
    AhoCorasick,
    Globset,
    Scan,
}

/// One way to set up a peer. Each set credits a peer with its fastest configuration.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Configuration {
    Vectorscan { single_match: bool },
    LazyDfa { anchored: bool },
    AhoCorasick { choice: LiteralChoice, dfa: bool },
    Globset,
    Scan,
}

impl Engine {
    pub const PEERS: [Engine; 5] =
        [Engine::Vectorscan, Engine::LazyDfa, Engine::AhoCorasick, Engine::Globset, Engine::Scan];

    pub fn list_configurations(self) -> Vec<Configuration> {
        let with_flag = |configure: &dyn Fn(bool) -> Configuration| [false, true].map(configure);
        match self {
            Engine::Globcast => Vec::new(),
            Engine::Vectorscan => {
                with_flag(&|single_match| Configuration::Vectorscan { single_match }).into()
            }
            Engine::LazyDfa => with_flag(&|anchored| Configuration::LazyDfa { anchored }).into(),
            Engine::AhoCorasick => (LiteralChoice::VARIANTS.into_iter())
                .flat_map(|choice| with_flag(&|dfa| Configuration::AhoCorasick { choice, dfa }))
                .collect(),
            Engine::Globset => vec![Configuration::Globset],
            Engine::Scan => vec![Configuration::Scan],
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["globcast", "Vectorscan", "lazy DFA", "aho-corasick", "globset", "scan"];
        f.write_str(names[*self as usize])
    }
}

impl Configuration {
    pub fn build<'p>(self, patterns: &'p [Vec<u8>], cache_directory: &Path) -> Result<Matcher<'p>> {
        match self {
            Configuration::Vectorscan { single_match } => {
                vectorscan::build(patterns, single_match, cache_directory)
            }
            Configuration::LazyDfa { anchored } => lazy_dfa::build(patterns, anchored),
            Configuration::AhoCorasick { choice, dfa } => literals::build(patterns, choice, dfa),
            Configuration::Globset => build_globset(patterns),
            Configuration::Scan => Ok(box_matcher(move |subject| {
                let is_match = |&index: &usize| globcast::matches(&patterns[index], subject);
                (0..patterns.len()).filter(is_match).map(digest_match).sum()
            })),
        }
    }

    /// Whether the engine caches DFA states, and so gets faster on subjects that it has seen.
    pub fn is_adaptive(self) -> bool {
        matches!(self, Configuration::LazyDfa { .. } | Configuration::Globset)
    }
}

/// Defines `$name`, which builds a matcher from the `GlobMap` of the crate `$version`.
macro_rules! define_map_builder {
    ($name:ident, $version:ident) => {
        pub fn $name(patterns: &[Vec<u8>]) -> Matcher<'_> {
            let map = $version::GlobMap::from_iter(patterns.iter().map(Vec::as_slice).zip(0..));
            box_matcher(move |subject| {
                let mut digest = 0;
                map.for_each_match(subject, |_, &index| digest += digest_match(index));
                digest
            })
        }
    };
}
define_map_builder!(build_globcast, globcast);
define_map_builder!(build_baseline, baseline);

fn build_globset(patterns: &[Vec<u8>]) -> Result<Matcher<'_>> {
    let globs = patterns.iter().map(|pattern| Ok(globset::Glob::new(str::from_utf8(pattern)?)?));
    let set = globset::GlobSet::new(globs.collect::<Result<Vec<_>>>()?)?;
    let mut indices = Vec::new();
    Ok(box_matcher(move |subject| {
        set.matches_candidate_into(&globset::Candidate::from_bytes(subject), &mut indices);
        indices.iter().copied().map(digest_match).sum()
    }))
}
