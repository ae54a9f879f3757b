//! The timing helpers of all benchmarks.
//!
//! The speed of a shared machine varies within a second. Timing the alternatives in alternating
//! rounds exposes each to the same noise, so their ratios are stable even when their times are not.

use std::hint::black_box;
use std::time::Instant;

/// Runs `work` once, and returns its time in nanoseconds divided by `operation_count`.
pub fn time_per_operation<T>(operation_count: usize, work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e9 / operation_count as f64
}

/// Calls each of `alternatives` once per round, with the round's index, and returns each
/// alternative's median time per call in nanoseconds.
pub fn time_interleaved<const N: usize>(
    round_count: usize,
    mut alternatives: [&mut dyn FnMut(usize); N],
) -> [f64; N] {
    let rounds = Vec::from_iter((0..round_count).map(|round| {
        alternatives.each_mut().map(|alternative| time_per_operation(1, || alternative(round)))
    }));
    median_by_column(&rounds)
}

/// Processes a slice of inputs and returns a checksum, so that the work is not optimized away.
pub type BatchFn<'a, T> = &'a mut dyn FnMut(&[T]) -> usize;

/// Turns `process`, which handles one input, into a [`BatchFn`] whose loop inlines it.
pub fn batch<T>(mut process: impl FnMut(&T) -> usize) -> impl FnMut(&[T]) -> usize {
    move |inputs| inputs.iter().map(&mut process).sum()
}

/// Returns each alternative's median time per input in nanoseconds.
///
/// Each alternative warms up on the first half of `inputs`. Each round then times the next slice of
/// the second half, so that the branch predictor has not seen the timed inputs.
///
/// # Panics
///
/// If `inputs` is empty.
pub fn time_batches_interleaved<T, const N: usize>(
    inputs: &[T],
    mut alternatives: [BatchFn<'_, T>; N],
) -> [f64; N] {
    const ROUND_COUNT: usize = 15;
    let (warm_up, timed) = inputs.split_at(inputs.len() / 2);
    alternatives.iter_mut().for_each(|alternative| _ = black_box(alternative(warm_up)));
    let slices = Vec::from_iter(timed.chunks(timed.len().div_ceil(ROUND_COUNT)));
    let rounds = Vec::from_iter((0..slices.len()).map(|round| {
        std::array::from_fn(|index| {
            // Staggered slices keep one alternative from loading the next one's inputs into cache.
            let slice = slices[(round + index * slices.len() / N) % slices.len()];
            time_per_operation(slice.len(), || alternatives[index](slice))
        })
    }));
    median_by_column(&rounds)
}

/// Returns the median of `samples`: the upper of the middle two if their count is even.
///
/// # Panics
///
/// If `samples` is empty.
pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Returns the [`median`] of each column of `rows`.
pub fn median_by_column<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| median(rows.iter().map(|row| row[column])))
}

/// Returns the geometric mean of `values`, or NaN if there are none.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms = Vec::from_iter(values.into_iter().map(f64::ln));
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
