//! Seeded workloads: N distinct patterns of one family, and a stream of channels.
//!
//! About half of the channels are generated to match a stored pattern. Most carry a fresh id, so
//! caching results would not help an engine.

mod families;
mod source;

use std::collections::HashSet;

pub use families::FAMILIES;

use source::{Sample, Source};

/// Patterns, and channels to match against them.
#[allow(missing_docs)]
pub struct Workload {
    pub patterns: Vec<String>,
    pub channels: Vec<String>,
}

impl Workload {
    /// Generates `pattern_count` patterns of `family` and `channel_count` channels.
    pub fn new(family: &str, pattern_count: usize, channel_count: usize, seed: u64) -> Workload {
        Workload::with_spare(family, pattern_count, 0, channel_count, seed)
    }

    /// Like [`Workload::new`], with `spare_count` more patterns at the end, for which no channel
    /// is generated.
    pub fn with_spare(
        family: &str,
        pattern_count: usize,
        spare_count: usize,
        channel_count: usize,
        seed: u64,
    ) -> Workload {
        let mut source = Source::new(seed, pattern_count.max(spare_count));
        let (mut seen, mut samples) = (HashSet::new(), Vec::<Sample>::new());
        let mut attempts = 0..100 * (pattern_count + spare_count);
        while samples.len() < pattern_count + spare_count {
            assert!(attempts.next().is_some(), "{family} has too few distinct patterns");
            let sample = source.generate_sample(family);
            if seen.insert(sample.pattern.clone()) {
                samples.push(sample);
            }
        }
        let mut generate_channel = |_| match source.rng.usize(..2 * pattern_count) {
            index if index < pattern_count => (samples[index].generate_channel)(&mut source),
            _ => (source.generate_sample(family).generate_channel)(&mut source),
        };
        let channels: Vec<String> = (0..channel_count).map(&mut generate_channel).collect();
        // The copies are allocated consecutively, so that reading them causes few cache misses.
        let patterns = samples.iter().map(|sample| sample.pattern.clone()).collect();
        Workload { patterns, channels: channels.to_vec() }
    }
}
