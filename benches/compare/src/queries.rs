//! Subjects with their expected matches, and the timing of matchers on them in alternating rounds.

use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use testkit::reference;
use testkit::timing::{geometric_mean, median};

use crate::engines::matcher::{Digest, Matcher, digest_match};
use crate::input::Dataset;
use crate::sample::{self, Sample};

const ROUND_COUNT: usize = 10;
/// How long globcast's results are checked against the reference matcher.
const REFERENCE_CHECK_TIME: Duration = Duration::from_millis(20);

pub struct Queries<'d> {
    dataset: &'d Dataset,
    /// globcast's result for each subject.
    expected: Vec<Digest>,
}

/// One matcher's result in one run.
#[derive(Clone, Copy)]
pub struct Timing {
    /// The median time per subject in nanoseconds.
    pub time: f64,
    /// The median over pairs of rounds of this matcher's time divided by the first matcher's.
    pub ratio: f64,
    /// Whether every result was as expected.
    pub is_correct: bool,
}

impl<'d> Queries<'d> {
    /// Records the results of `globcast`, and checks the first of them with the reference matcher.
    pub fn new(dataset: &'d Dataset, globcast: &mut Matcher<'_>) -> Queries<'d> {
        let expected = dataset.subjects.chunks(1).map(globcast).collect();
        let (queries, start) = (Queries { dataset, expected }, Instant::now());
        (0..dataset.subjects.len())
            .take_while(|_| start.elapsed() < REFERENCE_CHECK_TIME)
            .for_each(|index| queries.assert_reference_agrees(index));
        queries
    }

    /// Whether `digest` is the expected result for the subjects in `range`.
    pub fn is_expected(&self, range: Range<usize>, digest: Digest) -> bool {
        self.expected[range].iter().sum::<Digest>() == digest
    }

    /// Times `matchers` in alternating rounds, on subjects that the warm-up does not include.
    ///
    /// In each round, each matcher first warms up for `turn_time` nanoseconds, to reload the CPU
    /// caches. All are then timed on the same subjects: as many as the slowest matches in that time.
    pub fn time_interleaved(
        &self,
        matchers: &mut [&mut Matcher<'_>],
        turn_time: f64,
    ) -> Vec<Timing> {
        let (subjects, timed_start) = (&self.dataset.subjects, self.dataset.timed_start());
        let warm_up = |matcher: &mut Matcher<'_>| {
            sample::match_for(matcher, subjects, 0..timed_start, turn_time).time
        };
        let slowest_time = matchers.iter_mut().map(|matcher| warm_up(matcher)).fold(0.0, f64::max);
        let max_batch_len = (subjects.len() - timed_start).div_ceil(ROUND_COUNT);
        let batch_len = ((turn_time / slowest_time) as usize).clamp(1, max_batch_len);

        let mut times = vec![Vec::new(); matchers.len()];
        let mut is_correct = vec![true; matchers.len()];
        let mut order = Vec::from_iter(0..matchers.len());
        for start in (timed_start..subjects.len()).step_by(batch_len).take(ROUND_COUNT) {
            let range = start..subjects.len().min(start + batch_len);
            let batch = &subjects[range.clone()];
            // Matchers that share code train the branch predictor for each other, which favors the
            // later one. Reversing the order cancels that within each pair of rounds.
            order.reverse();
            for &index in &order {
                let matcher = &mut *matchers[index];
                warm_up(matcher);
                // A broker matches a name that it has just parsed, so the batch is read beforehand.
                black_box(batch.iter().flatten().fold(0, |checksum, byte| checksum ^ byte));
                let Sample { time, digest, .. } =
                    sample::match_all(matcher, subjects, range.clone());
                times[index].push(time);
                if is_correct[index] && !self.is_expected(range.clone(), digest) {
                    self.assert_matcher_is_at_fault(matcher, range.clone());
                    is_correct[index] = false;
                }
            }
        }
        let summarize = |(own_times, is_correct): (&Vec<f64>, bool)| Timing {
            time: median(own_times.iter().copied()),
            ratio: median(
                average_pairs(own_times).zip(average_pairs(&times[0])).map(|(a, b)| a / b),
            ),
            is_correct,
        };
        times.iter().zip(is_correct).map(summarize).collect()
    }

    /// Checks globcast's result for the first subject in `range` on which `matcher` disagrees.
    fn assert_matcher_is_at_fault(&self, matcher: &mut Matcher<'_>, mut range: Range<usize>) {
        let disagrees =
            |&index: &usize| matcher(&self.dataset.subjects[index..=index]) != self.expected[index];
        range.find(disagrees).inspect(|&index| self.assert_reference_agrees(index));
    }

    fn assert_reference_agrees(&self, subject_index: usize) {
        let (patterns, subject) = (&self.dataset.patterns, &self.dataset.subjects[subject_index]);
        let is_match = |&index: &usize| reference::matches(&patterns[index], subject);
        assert_eq!(
            self.expected[subject_index],
            (0..patterns.len()).filter(is_match).map(digest_match).sum::<Digest>(),
            "globcast and the reference matcher disagree on `{}`",
            subject.escape_ascii()
        );
    }
}

fn average_pairs(times: &[f64]) -> impl Iterator<Item = f64> {
    times.chunks(2).map(|pair| geometric_mean(pair.iter().copied()))
}
