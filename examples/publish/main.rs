//! Matches channels against a `GlobMap` of patterns.
//!
//! `cargo run --release --example publish` runs a demonstration. With `-- PATTERNS CHANNELS` it
//! reads two files of one item a line, and prints each channel with its number of matches and the
//! matching patterns, separated by tabs. Spaces are significant, as in Redis, so lines are not
//! trimmed.

mod files;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use globcast::GlobMap;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let result = match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] {
        [] => run_demo(),
        [patterns, channels] => match_files(patterns, channels),
        _ => Err("usage: publish [PATTERNS CHANNELS]".into()),
    };
    let is_broken_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_broken_pipe) => {
            eprintln!("publish: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn match_files(patterns: &Path, channels: &Path) -> Result<()> {
    let (patterns, channels) = (files::read_lines(patterns)?, files::read_lines(channels)?);
    let subscriptions: GlobMap<_, _> = patterns.iter().zip(0..).collect();
    let mut stdout = BufWriter::new(io::stdout().lock());
    for channel in &channels {
        let mut matches = Vec::from_iter(subscriptions.matches(channel));
        matches.sort_by_key(|&(_, line_index)| line_index);
        stdout.write_all(channel)?;
        write!(stdout, "\t{}", matches.len())?;
        for (pattern, _) in matches {
            stdout.write_all(b"\t")?;
            stdout.write_all(pattern)?;
        }
        writeln!(stdout)?;
    }
    Ok(stdout.flush()?)
}

fn run_demo() -> Result<()> {
    let mut patterns = Vec::from(["news.*", "h?llo", "log.[ew]*", "*.sports"].map(String::from));
    patterns.extend((patterns.len()..10_000).map(|i| match i % 4 {
        0 => format!("user:{i}:*"),
        1 => format!("*:device-{i}"),
        2 => format!("__keyspace@*__:cart:{i}"),
        _ => format!("sensor.??[0-5].{i}.*"),
    }));
    let subscriptions: GlobMap<_, _> = patterns.iter().map(|pattern| (pattern, ())).collect();

    let mut stdout = io::stdout().lock();
    writeln!(stdout, "Subscribed {} patterns.\n", subscriptions.len())?;
    for channel in ["news.sports", "hallo", "log.info", "user:40:device-41", "sensor.ab3.43.temp"] {
        let matches = Vec::from_iter(subscriptions.matches(channel).map(|(pattern, _)| pattern));
        writeln!(stdout, "PUBLISH {channel:<20} matches {matches:?}")?;
    }

    // The channels are distinct, and about half of them match a pattern.
    let channels = Vec::from_iter((0..200_000).map(|n| match n * 7919 % 20_000 {
        i if i % 4 == 0 => format!("user:{i}:order:{n}"),
        i if i % 4 == 1 => format!("site:{n}:device-{i}"),
        i if i % 4 == 2 => format!("__keyspace@{n}__:cart:{i}"),
        i => format!("sensor.ab3.{i}.{n}"),
    }));
    let count_with_map = |channel: &String| subscriptions.matches(channel).count();
    let count_with_scan = |channel: &String| {
        patterns.iter().filter(|pattern| globcast::matches(pattern, channel)).count()
    };
    let sample = &channels[..1000];
    assert!(sample.iter().all(|channel| count_with_map(channel) == count_with_scan(channel)));

    let (map_nanos, scan_nanos) =
        (time_per_publish(&channels, count_with_map), time_per_publish(sample, count_with_scan));
    writeln!(stdout, "\nglobcast    {map_nanos:>8.0} ns per publish")?;
    Ok(writeln!(
        stdout,
        "linear scan {scan_nanos:>8.0} ns per publish ({:.0} times as long)",
        scan_nanos / map_nanos
    )?)
}

/// Returns the mean time of `publish` per channel in nanoseconds.
fn time_per_publish(channels: &[String], publish: impl Fn(&String) -> usize) -> f64 {
    let start = Instant::now();
    std::hint::black_box(channels.iter().map(publish).sum::<usize>());
    start.elapsed().as_secs_f64() * 1e9 / channels.len() as f64
}
