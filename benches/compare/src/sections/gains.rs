//! The gain of each optimization: the time of a match without it, divided by the time with it.

use anyhow::{Result, ensure};
use globcast::internals::{Optimization, set_enabled};
use testkit::timing::{geometric_mean, median};

use crate::engines::{self, matcher::Matcher};
use crate::input::Input;
use crate::options::Options;
use crate::queries::Queries;
use crate::report::{Cell, Table};

/// Turn times in nanoseconds. See [`Queries::time_interleaved`].
const SCREENING_TURN_TIME: f64 = 0.3e6;
const CONFIRMATION_TURN_TIME: f64 = 1e6;
/// A gain above this is measured again, so that the table does not select for noise.
const MIN_CONFIRMED_GAIN: f64 = 1.05;
/// How many real sets, and how many families, are named for each optimization.
const LISTED_COUNT: usize = 2;

pub fn measure_gains(options: &Options, real_sets: &[Input]) -> Result<Table> {
    let mut families = options.select_family_inputs(10_000);
    families.extend(options.select_family_inputs(100));
    // Some optimizations apply only to a few patterns on long subjects.
    let long_subject = options.select_families(&["long-subject"]).into_iter();
    families.extend(
        long_subject.map(|family| Input::Family { family: family.into(), pattern_count: 8 }),
    );

    let measure_all = |inputs: &[Input]| -> Result<Vec<_>> {
        inputs.iter().map(|input| measure_input(options, input)).collect()
    };
    let (real_gains, family_gains) = (measure_all(real_sets)?, measure_all(&families)?);
    let mut table =
        Table::new(["Optimization", "Real sets: mean", "Real sets: largest", "Families: largest"]);
    for (index, optimization) in Optimization::ALL.iter().enumerate() {
        let select = |gains: &[Vec<f64>]| Vec::from_iter(gains.iter().map(|row| row[index]));
        let mean = match real_sets {
            [] => Cell::Text(String::new()),
            _ => Cell::Ratio(geometric_mean(select(&real_gains))),
        };
        let largest = [(real_sets, &real_gains), (&families, &family_gains)]
            .map(|(inputs, gains)| format_largest(inputs, select(gains)));
        table.push_row(format!("`{optimization:?}`"), [mean].into_iter().chain(largest));
    }
    Ok(table)
}

/// Returns the gain of each of `Optimization::ALL` on `input`.
fn measure_input(options: &Options, input: &Input) -> Result<Vec<f64>> {
    eprintln!("{input}: gains");
    let dataset = input.load(options.seed)?;
    let mut with_all = engines::build_globcast(&dataset.patterns);
    let queries = Queries::new(&dataset, &mut with_all);
    let mut gains = Vec::new();
    for &optimization in Optimization::ALL.iter() {
        let mut without = build_without(optimization, &dataset.patterns);
        let mut is_correct = true;
        let mut time_gain = |turn_time| {
            // The second matcher of a pair runs a few percent faster, so both orders are timed.
            let last = queries.time_interleaved(&mut [&mut with_all, &mut without], turn_time)[1];
            let first = queries.time_interleaved(&mut [&mut without, &mut with_all], turn_time)[1];
            is_correct &= last.is_correct && first.is_correct;
            (last.ratio / first.ratio).sqrt()
        };
        let mut gain = time_gain(SCREENING_TURN_TIME);
        if gain > MIN_CONFIRMED_GAIN {
            gain = median((0..options.runs).map(|_| time_gain(CONFIRMATION_TURN_TIME)));
        }
        ensure!(is_correct, "{input}: the results differ without {optimization:?}");
        gains.push(gain);
    }
    Ok(gains)
}

/// The switch is process-wide, so it is off exactly while the returned matcher is built or used.
fn build_without(optimization: Optimization, patterns: &[Vec<u8>]) -> Matcher<'_> {
    let mut matcher = run_without(optimization, || engines::build_globcast(patterns));
    Box::new(move |subjects| run_without(optimization, || matcher(subjects)))
}

fn run_without<T>(optimization: Optimization, work: impl FnOnce() -> T) -> T {
    set_enabled(optimization, false);
    let result = work();
    set_enabled(optimization, true);
    result
}

fn format_largest(inputs: &[Input], gains: Vec<f64>) -> Cell {
    let mut pairs = Vec::from_iter(gains.into_iter().zip(inputs));
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let entries = pairs.iter().take(LISTED_COUNT).map(|&(gain, input)| match input {
        Input::Family { pattern_count, .. } => {
            format!("{input} at {pattern_count}: {}", Cell::Ratio(gain))
        }
        Input::Files { .. } => format!("{input}: {}", Cell::Ratio(gain)),
    });
    Cell::Text(Vec::from_iter(entries).join("; "))
}
