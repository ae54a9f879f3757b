//! `matches` and `Glob` against 0.2.0 and the crates that match one pattern.

use anyhow::{Result, ensure};
use regex_automata::meta;
use testkit::timing::{BatchFn, batch, geometric_mean, median_by_column, time_batches_interleaved};
use testkit::{reference, regex};

use crate::input::Input;
use crate::options::Options;
use crate::report::{Cell, Table};

const PATTERN_SAMPLE_LEN: usize = 100;
const SUBJECT_SAMPLE_LEN: usize = 3_000;
const PEERS: [&str; 4] = ["wildcard", "wildmatch", "fast-glob", "regex-automata"];
/// `matches` and `Glob`, first the current ones and then those of 0.2.0.
const OWN_COUNT: usize = 4;
const MATCHER_COUNT: usize = OWN_COUNT + PEERS.len();

/// Returns each matcher's nanoseconds per subject, or NaN if it differs from Redis on `subjects`.
/// Compilation is not timed.
fn time_pattern(pattern: &str, subjects: &[&str]) -> Result<[f64; MATCHER_COUNT]> {
    let (glob, baseline_glob) = (globcast::Glob::new(pattern), baseline::Glob::new(pattern));
    // wildcard rejects some of Redis's escapes.
    let wildcard = wildcard::Wildcard::new(pattern.as_bytes()).ok();
    let wildmatch = wildmatch::WildMatch::new(pattern);
    let regex = meta::Regex::builder()
        .configure(meta::Config::new().utf8_empty(false))
        .syntax(regex::syntax_config())
        .build(&regex::translate_trimmed(pattern.as_bytes()))?;
    let mut cache = regex.create_cache();

    let mut matchers: [BatchFn<'_, &str>; MATCHER_COUNT] = [
        &mut batch(|subject| globcast::matches(pattern, subject).into()),
        &mut batch(|subject| glob.is_match(subject).into()),
        &mut batch(|subject| baseline::matches(pattern, subject).into()),
        &mut batch(|subject| baseline_glob.is_match(subject).into()),
        &mut batch(|subject: &&str| {
            wildcard.as_ref().map_or(2, |wildcard| wildcard.is_match(subject.as_bytes()).into())
        }),
        &mut batch(|subject: &&str| wildmatch.matches(subject).into()),
        &mut batch(|subject| fast_glob::glob_match(pattern, subject).into()),
        &mut batch(|subject: &&str| {
            let input = regex_automata::Input::new(subject).earliest(true);
            regex.search_half_with(&mut cache, &input).is_some().into()
        }),
    ];
    // Only the warm-up half is checked, so that the timed half stays unseen.
    let is_correct = matchers.each_mut().map(|matcher| {
        subjects[..subjects.len() / 2].iter().all(|&subject| {
            matcher(&[subject])
                == usize::from(reference::matches(pattern.as_bytes(), subject.as_bytes()))
        })
    });
    ensure!(is_correct[..OWN_COUNT] == [true; OWN_COUNT], "globcast is wrong on {pattern:?}");
    let times = time_batches_interleaved(subjects, matchers);
    Ok(std::array::from_fn(|index| if is_correct[index] { times[index] } else { f64::NAN }))
}

/// Chooses up to `max_count` of `items` at random. wildmatch requires UTF-8, so others are skipped.
fn sample_strings(items: &[Vec<u8>], max_count: usize, seed: u64) -> Vec<&str> {
    let strings = items.iter().filter_map(|item| str::from_utf8(item).ok());
    fastrand::Rng::with_seed(seed).choose_multiple(strings, max_count)
}

pub fn compare_crates(options: &Options, inputs: &[Input]) -> Result<Table> {
    let speedups = [
        "`matches` over the fastest peer",
        "`Glob` over the fastest peer",
        "`matches` over 0.2.0",
        "`Glob` over 0.2.0",
    ];
    let mut table =
        Table::new(["Set", "`matches`", "`Glob`"].iter().chain(&PEERS).chain(&speedups));
    for input in inputs {
        let dataset = input.load(options.seed)?;
        let patterns = sample_strings(&dataset.patterns, PATTERN_SAMPLE_LEN, options.seed);
        let subjects = sample_strings(&dataset.subjects, SUBJECT_SAMPLE_LEN, options.seed);
        ensure!(!patterns.is_empty() && !subjects.is_empty(), "set {input} has no UTF-8 items");
        let time_run = |_| -> Result<[f64; MATCHER_COUNT]> {
            let rows = patterns.iter().map(|pattern| time_pattern(pattern, &subjects));
            let rows = rows.collect::<Result<Vec<_>>>()?;
            Ok(std::array::from_fn(|index| geometric_mean(rows.iter().map(|row| row[index]))))
        };
        let runs = (0..options.runs).map(time_run).collect::<Result<Vec<_>>>()?;
        let [one_shot, glob, old_one_shot, old_glob, peers @ ..] = median_by_column(&runs);
        let fastest = peers.into_iter().fold(f64::NAN, f64::min);
        let times = [one_shot, glob].into_iter().chain(peers).map(|time| match time.is_nan() {
            true => Cell::Text("differs".into()),
            false => Cell::Number(time),
        });
        let ratios = [fastest / one_shot, fastest / glob, old_one_shot / one_shot, old_glob / glob];
        table.push_row(input, times.chain(ratios.map(Cell::Ratio)));
    }
    Ok(table.with_means())
}
