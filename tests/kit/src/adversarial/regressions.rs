//! Inputs that are prone to performance cliffs. Each constructor takes the case's size, so that a
//! test can compare the work at two sizes. The size is the number of patterns unless stated.

use fastrand::Rng;

use super::{Case, MAX_CHANNEL_LEN, Operation, SizedCase, generate_distinct, to_edits};
use crate::workloads::Workload;

pub(super) const CASES: &[SizedCase] = &[
    (all_word_pairs, 22_500),
    (common_words_then_id, 100_000),
    (common_words_after_churn, 100_000),
    (common_words_beside_older_patterns, 100_000),
    (class_prefix_then_id, 100_000),
    (class_infix_then_id, 100_000),
    (sessions, 1_200_000),
    (|_| zero_runs(), 0),
    (sessions_and_zero_runs, 1_200_000),
    (class_prefixes_replaced_by_suffixes, 10_000),
    (alternating_class_affixes, 10_000),
    (class_infixes_after_churn, 10_000),
    (early_match, 100_000),
    (scattered_removal, 1_000_000),
    (tenants, 100_000),
];

/// `*w1*w2*` for about `pair_count` pairs of three-byte words, and `*w*PANIC*` for each word, on
/// those words repeated for 1 MiB and for 64 KiB.
pub fn all_word_pairs(pair_count: usize) -> Case {
    let word = |i: usize| format!("{}{:02}", char::from(b'a' + (i % 26) as u8), i / 26);
    let words = Vec::from_iter((0..pair_count.isqrt()).map(word));
    let patterns = words.iter().flat_map(|first| {
        let seconds = words.iter().map(String::as_str).chain(["PANIC"]);
        seconds.map(move |second| format!("*{first}*{second}*"))
    });
    let text = words.concat();
    let subjects =
        [1 << 20, MAX_CHANNEL_LEN].map(|len| (text.repeat(len / text.len()), words.len().pow(2)));
    Case::new("all-word-pairs", patterns, subjects)
}

/// Concatenates `count` of 30 fixed six-letter words, each followed by `separator`.
fn random_words(rng: &mut Rng, count: usize, separator: char) -> String {
    let mut text = String::new();
    for _ in 0..count {
        let mut word_rng = Rng::with_seed(rng.u64(..30));
        text.extend((0..6).map(|_| word_rng.lowercase()).chain([separator]));
    }
    text
}

/// `*w1*w2*w3*user=<7 digits>*` over 30 words, on subjects of 60, 250 and 260 of those words, and
/// on a subject that matches one pattern.
pub fn common_words_then_id(pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let mut subjects =
        Vec::from([60, 250, 260].map(|count| (random_words(&mut rng, count, ' '), 0)));
    // 7,919 is coprime to the modulus, so the ids are distinct.
    let pattern =
        |i| format!("*{}user={:07}*", random_words(&mut rng, 3, '*'), (i + 1) * 7919 % 10_000_000);
    let patterns = Vec::from_iter((0..pattern_count).map(pattern));
    subjects.push((patterns[0].replace('*', " "), 1));
    Case::new("common-words-then-id", patterns, subjects)
}

fn generate_four_word_patterns(count: usize) -> Vec<Vec<u8>> {
    let mut rng = Rng::with_seed(2);
    generate_distinct(count, || format!("*{}", random_words(&mut rng, 4, '*')))
}

/// [`common_words_then_id`], after a fifth as many `*w1*w2*w3*w4*` were inserted and removed.
pub fn common_words_after_churn(pattern_count: usize) -> Case {
    let case = Case { name: "common-words-after-churn", ..common_words_then_id(pattern_count) };
    case.with_transient(generate_four_word_patterns(pattern_count / 5))
}

/// Like [`common_words_after_churn`], but the four-word patterns are inserted first.
pub fn common_words_beside_older_patterns(pattern_count: usize) -> Case {
    let case = common_words_then_id(pattern_count);
    let older = generate_four_word_patterns(pattern_count / 5);
    let inserts = to_edits(Operation::Insert, older.iter().chain(&case.patterns));
    let history = inserts.chain(to_edits(Operation::Remove, &older)).collect();
    Case { name: "common-words-beside-older-patterns", history, ..case }
}

/// Concatenates `count` ranges of at least two digits, such as `[2-7]`.
fn random_digit_ranges(rng: &mut Rng, count: usize) -> String {
    let range = |_| {
        let endpoints = rng.choose_multiple(0..10, 2);
        format!("[{}-{}]", endpoints[0].min(endpoints[1]), endpoints[0].max(endpoints[1]))
    };
    (0..count).map(range).collect()
}

fn build_geo_case(name: &'static str, prefix: &str, pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let pattern = |i| {
        let [x, y] = [(); 2].map(|()| random_digit_ranges(&mut rng, 2));
        format!("{prefix}geo:{x}:{y}:*:user:{i}:*").into_bytes()
    };
    let subjects = ["none", "7"].map(|user| format!("geo:45:54:eu:user:{user}:login"));
    Case::with_reference_counts(name, (0..pattern_count).map(pattern).collect(), subjects)
}

/// `geo:[a-b][c-d]:[e-f][g-h]:*:user:{i}:*` with random digit ranges.
pub fn class_prefix_then_id(pattern_count: usize) -> Case {
    build_geo_case("class-prefix-then-id", "", pattern_count)
}

/// [`class_prefix_then_id`] with a leading star, so that the ranges are in an infix.
pub fn class_infix_then_id(pattern_count: usize) -> Case {
    build_geo_case("class-infix-then-id", "*", pattern_count)
}

/// `*:session:<32 hex digits>:*`, on 64 KiB of `0`.
pub fn sessions(pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let patterns = (0..pattern_count).map(|_| format!("*:session:{:032x}:*", rng.u128(..)));
    Case::new("sessions", patterns, [("0".repeat(MAX_CHANNEL_LEN), 0)])
}

/// The 150 patterns `*<16 to 165 zeros>*`, on 64 KiB of `0`.
pub fn zero_runs() -> Case {
    let patterns = (16..=165).map(|len| format!("*{}*", "0".repeat(len)));
    Case::new("zero-runs", patterns, [("0".repeat(MAX_CHANNEL_LEN), 150)])
}

/// The union of [`sessions`] and [`zero_runs`], which should cost about their sum.
pub fn sessions_and_zero_runs(session_count: usize) -> Case {
    let Case { patterns, subjects, .. } = zero_runs();
    let patterns = sessions(session_count).patterns.into_iter().chain(patterns);
    Case::new("sessions-and-zero-runs", patterns, subjects)
}

fn generate_class_suffixes(rng: &mut Rng, count: usize) -> Vec<Vec<u8>> {
    generate_distinct(count, || format!("*{}", random_digit_ranges(rng, 12)))
}

fn generate_digit_subjects() -> [String; 8] {
    let mut rng = Rng::with_seed(2);
    [(); 8].map(|()| (0..40).map(|_| rng.digit(10)).collect())
}

/// `<24 digit ranges>*`, replaced one by one with `*<12 digit ranges>`.
pub fn class_prefixes_replaced_by_suffixes(pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let old = generate_distinct(pattern_count, || random_digit_ranges(&mut rng, 24) + "*");
    let new = generate_class_suffixes(&mut rng, pattern_count);
    let replacements = to_edits(Operation::Insert, &new).zip(to_edits(Operation::Remove, &old));
    let history =
        to_edits(Operation::Insert, &old).chain(replacements.flat_map(<[_; 2]>::from)).collect();
    let name = "class-prefixes-replaced-by-suffixes";
    Case { history, ..Case::with_reference_counts(name, new, generate_digit_subjects()) }
}

/// `<8 digit ranges><24 hex classes>*` and `*<12 digit ranges>`, inserted alternately. A fresh
/// build inserts them in sorted order.
pub fn alternating_class_affixes(pattern_count: usize) -> Case {
    let mut rng = Rng::with_seed(1);
    let prefixes = generate_distinct(pattern_count / 2, || {
        random_digit_ranges(&mut rng, 8) + &"[0-9a-f]".repeat(24) + "*"
    });
    let suffixes = generate_class_suffixes(&mut rng, pattern_count / 2);
    let mut patterns = Vec::from_iter(prefixes.into_iter().zip(suffixes).flat_map(<[_; 2]>::from));
    let history = to_edits(Operation::Insert, &patterns).collect();
    patterns.sort();
    let name = "alternating-class-affixes";
    Case { history, ..Case::with_reference_counts(name, patterns, generate_digit_subjects()) }
}

/// The `class-infix` family, after `*a?b*` was inserted and removed.
pub fn class_infixes_after_churn(pattern_count: usize) -> Case {
    let Workload { patterns, channels } = Workload::new("class-infix", pattern_count, 8, 1);
    let patterns = patterns.into_iter().map(Vec::from).collect();
    Case::with_reference_counts("class-infixes-after-churn", patterns, channels)
        .with_transient(vec![b"*a?b*".to_vec()])
}

/// Five `*fieldN=*` that all match at the start of a subject of `subject_len` bytes, so that
/// `is_match` can stop early.
pub fn early_match(subject_len: usize) -> Case {
    let fields = (0..5).map(|i| format!("field{i}=1&"));
    let text = String::from_iter(fields) + &"other=value&".repeat(subject_len / 12 + 1);
    let patterns = (0..5).map(|i| format!("*field{i}=*"));
    Case::new("early-match", patterns, [(&text[..subject_len.max(45)], 5)])
}

/// Keyspace patterns, of which all but ten are removed in random order.
pub fn scattered_removal(pattern_count: usize) -> Case {
    let pattern = |i| format!("__keyspace@0__:*:user:{i}:*").into_bytes();
    let mut all = Vec::from_iter((0..pattern_count).map(pattern));
    let mut history = Vec::from_iter(to_edits(Operation::Insert, &all));
    let mut removed = all.split_off(10);
    Rng::with_seed(1).shuffle(&mut removed);
    history.extend(removed.into_iter().map(|pattern| (Operation::Remove, pattern)));
    let subjects = [("__keyspace@0__:cart:user:7:x", 1), ("__keyspace@0__:cart:user:77:x", 0)];
    Case { history, ..Case::new("scattered-removal", all, subjects) }
}

/// `*:tenant-N:order-status-changed:*`, which the default limits must admit. The long subject is
/// 64 KiB of near misses.
pub fn tenants(pattern_count: usize) -> Case {
    let patterns = (0..pattern_count).map(|i| format!("*:tenant-{i}:order-status-changed:*"));
    let near_misses = (0..MAX_CHANNEL_LEN / 40)
        .map(|i| format!(":tenant-{i}:order:order-status-changed:"))
        .collect();
    let subjects = [("eu:tenant-7:order-status-changed:42".to_owned(), 1), (near_misses, 0)];
    Case::new("tenants", patterns, subjects)
}
