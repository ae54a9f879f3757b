//! A short trial of one peer configuration, which decides whether it is worth timing at length.
//!
//! A peer can exhaust time or memory, so a trial runs in a child process with limits on both.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::cache;
use crate::engines::Configuration;
use crate::input::{Dataset, Input};
use crate::options::Options;
use crate::sample::{Sample, match_for};

/// The CPU time in nanoseconds for which a newly built engine warms up, if its subjects last.
pub const WARM_UP_TIME: f64 = 250e6;
const TRIAL_TIME: f64 = 40e6;
const SIGKILL: i32 = 9;

#[derive(Serialize, Deserialize)]
struct Trial {
    configuration: Configuration,
    input: Input,
    seed: u64,
    cache_directory: PathBuf,
}

/// A sample, or the reason why there is none, such as "timeout".
pub type Outcome = Result<Sample, String>;

/// Returns the outcome of a trial, from the cache if possible. `dataset_hash` identifies the
/// contents of `input`.
pub fn get_outcome(
    options: &Options,
    configuration: Configuration,
    input: &Input,
    dataset_hash: u64,
) -> Result<Outcome> {
    let timeout = options.get_timeout_seconds(input);
    let key = (dataset_hash, format!("{configuration:?}"), timeout, options.memory);
    let json = cache::get_or_compute(&options.cache.join("trials"), key, || {
        eprintln!("{input}: trial of {configuration:?}");
        let (input, cache_directory) = (input.clone(), options.cache.clone());
        let trial = Trial { configuration, input, seed: options.seed, cache_directory };
        Ok(serde_json::to_vec(&spawn_child(&trial, timeout, options.memory)?)?)
    })?;
    Ok(serde_json::from_slice(&json)?)
}

fn spawn_child(trial: &Trial, timeout_seconds: u32, memory_gigabytes: u64) -> Result<Outcome> {
    let output = Command::new("prlimit")
        .args([format!("--cpu={timeout_seconds}"), format!("--as={}", memory_gigabytes << 30)])
        .arg("--core=0")
        .arg(std::env::current_exe()?)
        .args(["--trial", &serde_json::to_string(trial)?])
        .output()
        .context("cannot run `prlimit`")?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    Ok(match output.status.signal() {
        None if output.status.success() => serde_json::from_slice(&output.stdout)?,
        None => bail!("the trial of {:?} failed: {stderr}", trial.configuration),
        // Linux sends SIGKILL at the hard limit on CPU time.
        Some(SIGKILL) => Err("timeout".into()),
        Some(_) if stderr.contains("memory allocation") => Err("out of memory".into()),
        Some(_) => Err("crashed".into()),
    })
}

/// The child's entry point: runs the JSON-encoded trial and prints its outcome.
pub fn run_child(json: &str) -> Result<()> {
    let Trial { configuration, input, seed, cache_directory } = serde_json::from_str(json)?;
    let outcome = run(configuration, &input.load(seed)?, &cache_directory)?;
    println!("{}", serde_json::to_string(&outcome)?);
    Ok(())
}

/// Runs a trial in this process.
pub fn run(
    configuration: Configuration,
    dataset: &Dataset,
    cache_directory: &Path,
) -> Result<Outcome> {
    let mut matcher = match configuration.build(&dataset.patterns, cache_directory) {
        Ok(matcher) => matcher,
        // An unusable cache directory is no fault of the peer.
        Err(error) if error.is::<std::io::Error>() => return Err(error),
        Err(_) => return Ok(Err("refused".into())),
    };
    let (subjects, timed_start) = (&dataset.subjects, dataset.timed_start());
    match_for(&mut matcher, subjects, 0..timed_start, WARM_UP_TIME);
    Ok(Ok(match_for(&mut matcher, subjects, timed_start..subjects.len(), TRIAL_TIME)))
}
