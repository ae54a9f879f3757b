//! Runs a matcher and measures its CPU time, which excludes the time for which it is preempted.

use std::ops::Range;

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use crate::engines::matcher::{Digest, Matcher};

/// The result of matching a range of subjects.
#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub subject_range: Range<usize>,
    pub digest: Digest,
    /// CPU nanoseconds per subject.
    pub time: f64,
}

/// Matches all subjects in the non-empty `range` as one batch.
pub fn match_all(matcher: &mut Matcher<'_>, subjects: &[Vec<u8>], range: Range<usize>) -> Sample {
    let start_time = read_cpu_time();
    let digest = matcher(&subjects[range.clone()]);
    let time = (read_cpu_time() - start_time) / range.len() as f64;
    Sample { subject_range: range, digest, time }
}

/// Matches the subjects in the non-empty `range`, until about `max_time` CPU nanoseconds have
/// elapsed.
pub fn match_for(
    matcher: &mut Matcher<'_>,
    subjects: &[Vec<u8>],
    range: Range<usize>,
    max_time: f64,
) -> Sample {
    let start_time = read_cpu_time();
    let (mut end, mut digest, mut elapsed) = (range.start, 0, 0.0);
    while end < range.end && elapsed < max_time {
        // Batches grow geometrically, because reading the clock is a system call.
        let batch_end = range.end.min(end + (end - range.start) / 4 + 1);
        digest += matcher(&subjects[end..batch_end]);
        (end, elapsed) = (batch_end, read_cpu_time() - start_time);
    }
    Sample { subject_range: range.start..end, digest, time: elapsed / (end - range.start) as f64 }
}

fn read_cpu_time() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}
