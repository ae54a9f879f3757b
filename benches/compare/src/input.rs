//! Patterns and subjects, generated from a family or read from files.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use testkit::workloads::Workload;

use crate::files;

const FAMILY_SUBJECT_COUNT: usize = 100_000;
const EXTENSIONS: [&str; 2] = ["patterns", "channels"];

/// The source of a [`Dataset`].
#[derive(Clone, Serialize, Deserialize)]
pub enum Input {
    Family { family: String, pattern_count: usize },
    Files { patterns: PathBuf, subjects: PathBuf },
}

/// At least one pattern, all distinct, and at least two subjects in random order.
#[derive(Hash)]
pub struct Dataset {
    pub patterns: Vec<Vec<u8>>,
    pub subjects: Vec<Vec<u8>>,
}

impl Input {
    /// Returns an input for each `NAME.patterns` or `NAME.channels` in `directory`, by name.
    pub fn find_in_directory(directory: &Path) -> Result<Vec<Input>> {
        let describe = || format!("cannot list {}", directory.display());
        let mut file_pairs = BTreeSet::new();
        for entry in directory.read_dir().with_context(describe)? {
            let path = entry.with_context(describe)?.path();
            if EXTENSIONS.iter().any(|&extension| path.extension() == Some(extension.as_ref())) {
                file_pairs.insert(EXTENSIONS.map(|extension| path.with_extension(extension)));
            }
        }
        ensure!(!file_pairs.is_empty(), "{} has no NAME.patterns file", directory.display());
        let to_input = |[patterns, subjects]: [_; 2]| Input::Files { patterns, subjects };
        Ok(file_pairs.into_iter().map(to_input).collect())
    }

    pub fn load(&self, seed: u64) -> Result<Dataset> {
        match self {
            Input::Family { family, pattern_count } => {
                Ok(Workload::new(family, *pattern_count, FAMILY_SUBJECT_COUNT, seed).into())
            }
            Input::Files { patterns, subjects } => {
                let (mut patterns, mut subjects) =
                    (files::read_lines(patterns)?, files::read_lines(subjects)?);
                let mut seen = HashSet::default();
                patterns.retain(|pattern| seen.insert(pattern.clone()));
                ensure!(
                    !patterns.is_empty() && subjects.len() >= 2,
                    "set {self} needs at least 1 pattern and 2 channels, but has {} and {}",
                    patterns.len(),
                    subjects.len()
                );
                // In a sorted file, the warm-up half would differ in kind from the timed half.
                fastrand::Rng::with_seed(seed).shuffle(&mut subjects);
                // The copies are allocated in their new order, which avoids cache misses.
                Ok(Dataset { patterns, subjects: subjects.to_vec() })
            }
        }
    }
}

impl From<Workload> for Dataset {
    fn from(Workload { patterns, channels }: Workload) -> Dataset {
        let to_bytes = |strings: Vec<String>| strings.into_iter().map(Vec::from).collect();
        Dataset { patterns: to_bytes(patterns), subjects: to_bytes(channels) }
    }
}

impl Dataset {
    /// The index of the first timed subject. The subjects before it are for warming up.
    pub fn timed_start(&self) -> usize {
        self.subjects.len() / 2
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Input::Family { family, .. } => f.write_str(family),
            Input::Files { patterns, .. } => {
                patterns.file_stem().unwrap_or_default().display().fmt(f)
            }
        }
    }
}
