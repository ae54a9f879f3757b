//! The Vectorscan peer, in block mode.

use std::path::Path;

use anyhow::Result;
use hyperscan::Serialized;
use hyperscan::prelude::{BlockDatabase, Builder, Matching};
use testkit::regex;

use super::matcher::{IndexSet, Matcher, box_matcher};
use crate::cache;

/// With `single_match`, Vectorscan reports each pattern at most once per subject.
pub fn build<'p>(
    patterns: &[Vec<u8>],
    single_match: bool,
    cache_directory: &Path,
) -> Result<Matcher<'p>> {
    let key = (patterns, single_match, hyperscan::version_str());
    let serialized = cache::get_or_compute(&cache_directory.join("vectorscan"), key, || {
        Ok(compile(patterns, single_match)?.serialize()?.to_vec())
    })?;
    let database: BlockDatabase = serialized.deserialize()?;
    let (scratch, mut reported) = (database.alloc_scratch()?, IndexSet::new(patterns.len()));
    Ok(box_matcher(move |subject| {
        let mut digest = 0;
        reported.clear();
        let on_match = |index, _, _, _| {
            digest += reported.digest_if_new(index as usize);
            Matching::Continue
        };
        database.scan(subject, &scratch, on_match).expect("`on_match` never stops the scan");
        digest
    }))
}

fn compile(patterns: &[Vec<u8>], single_match: bool) -> Result<BlockDatabase> {
    let translate = |(index, glob): (usize, &Vec<u8>)| -> Result<_> {
        let mut pattern = hyperscan::Pattern::new(regex::translate_trimmed(glob))?.dot_all();
        pattern.id = Some(index);
        Ok(if single_match { pattern.single_match() } else { pattern })
    };
    let expressions: hyperscan::Patterns =
        patterns.iter().enumerate().map(translate).collect::<Result<_>>()?;
    Ok(expressions.build()?)
}
