//! The command line.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use testkit::workloads::FAMILIES;

use crate::engines::Engine;
use crate::input::Input;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// The real sets against the other set engines and 0.2.0.
    Real,
    /// Build time and heap on the real sets.
    Memory,
    /// The families at 10,000 patterns against the other set engines and 0.2.0.
    Large,
    /// The families at 100 patterns against the other set engines and 0.2.0.
    Small,
    /// From 100 patterns to a million, with the plot.
    Scaling,
    /// Insert, remove, churn and heap against a HashMap with foldhash and 0.2.0.
    Edits,
    /// The slowest edit while growing to a million patterns and shrinking again.
    Stalls,
    /// `Glob` and `matches` against the single-pattern crates and 0.2.0, on the real sets if any
    /// are given, and otherwise on the families.
    Single,
    /// The gain of each optimization. `run` makes a separate build for it, so name it first and
    /// alone.
    Gains,
}

/// Measures globcast beside other matchers and its own release 0.2.0, and prints Markdown tables.
#[derive(Parser)]
pub struct Options {
    /// What to measure. The default is `real` if real sets are given, and otherwise `large`.
    pub sections: Vec<Section>,
    /// A directory of real sets: NAME.patterns and NAME.channels, with one item per line.
    #[arg(long, value_name = "DIRECTORY")]
    sets: Option<PathBuf>,
    /// The two files of one real set. May be given more than once.
    #[arg(long, num_args = 2, value_names = ["PATTERNS", "CHANNELS"])]
    files: Vec<PathBuf>,
    /// Measure only the families and real sets with these names.
    #[arg(long, visible_alias = "families", value_delimiter = ',', value_name = "NAMES")]
    only: Vec<String>,
    /// Measure only these peers.
    #[arg(long, value_delimiter = ',')]
    engines: Vec<Engine>,
    /// Measure no peers: only this code against 0.2.0.
    #[arg(long, conflicts_with = "engines")]
    pub quick: bool,
    /// Report the median of this many runs.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    pub runs: u8,
    /// Write each table between its markers in docs/.
    #[arg(long, conflicts_with_all = ["only", "engines", "quick"])]
    pub save: bool,
    /// The seed of the workloads.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// CPU seconds for one trial of a peer [default: 300 for a real set, 20 for a family].
    #[arg(long)]
    timeout: Option<u32>,
    /// Gigabytes of address space for one trial of a peer.
    #[arg(long, default_value_t = 8)]
    pub memory: u64,
    /// Where trial results and compiled Vectorscan databases are kept. Delete this directory after
    /// upgrading a peer.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/cache"))]
    pub cache: PathBuf,
    /// Run this JSON-encoded trial, as a child process.
    #[arg(long, hide = true)]
    pub trial: Option<String>,
}

impl Options {
    /// Returns the selected real sets, or an error if `--only` has an unknown name.
    pub fn find_real_sets(&self) -> Result<Vec<Input>> {
        let mut inputs = self.sets.as_deref().map_or(Ok(Vec::new()), Input::find_in_directory)?;
        let file_pairs = self.files.as_chunks().0.iter().cloned();
        inputs.extend(file_pairs.map(|[patterns, subjects]| Input::Files { patterns, subjects }));
        for name in &self.only {
            let is_set = inputs.iter().any(|input| input.to_string() == *name);
            ensure!(is_set || FAMILIES.contains(&&name[..]), "unknown family or set {name:?}");
        }
        inputs.retain(|input| self.is_selected(&input.to_string()));
        Ok(inputs)
    }

    pub fn select_families(&self, families: &[&'static str]) -> Vec<&'static str> {
        families.iter().copied().filter(|family| self.is_selected(family)).collect()
    }

    /// Returns the selected families as inputs of `pattern_count` patterns.
    pub fn select_family_inputs(&self, pattern_count: usize) -> Vec<Input> {
        let to_input = |family: &str| Input::Family { family: family.into(), pattern_count };
        self.select_families(&FAMILIES).into_iter().map(to_input).collect()
    }

    pub fn select_peers(&self) -> Vec<Engine> {
        let is_selected =
            |engine: &Engine| self.engines.is_empty() || self.engines.contains(engine);
        Engine::PEERS.into_iter().filter(|engine| !self.quick && is_selected(engine)).collect()
    }

    pub fn get_timeout_seconds(&self, input: &Input) -> u32 {
        self.timeout.unwrap_or(match input {
            Input::Files { .. } => 300,
            Input::Family { .. } => 20,
        })
    }

    fn is_selected(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|selected| selected == name)
    }
}
