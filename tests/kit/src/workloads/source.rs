//! The random word_count, ids and classes that families are made of.

use fastrand::Rng;

const EVENTS: [&str; 10] = [
    "created", "updated", "deleted", "expired", "paid", "shipped", "login", "logout", "joined",
    "left",
];

/// A pattern, and a generator of channels that match it.
pub(super) struct Sample {
    pub pattern: String,
    pub generate_channel: Box<dyn Fn(&mut Source) -> String>,
}

impl Sample {
    pub fn new(pattern: String, generate: impl Fn(&mut Source) -> String + 'static) -> Sample {
        Sample { pattern, generate_channel: Box::new(generate) }
    }
}

/// A seeded random source. Its id range and vocabulary grow with `pattern_count`.
pub(super) struct Source {
    pub rng: Rng,
    pub pattern_count: usize,
    pub vocabulary: Vec<String>,
}

impl Source {
    pub fn new(seed: u64, pattern_count: usize) -> Source {
        let mut source =
            Source { rng: Rng::with_seed(seed), pattern_count, vocabulary: Vec::new() };
        let word_count = (3 * (pattern_count as f64).cbrt().round() as usize).max(20);
        source.vocabulary = (0..word_count).map(|_| source.random_word(4, 8)).collect();
        source
    }

    pub fn random_word(&mut self, min_len: usize, max_len: usize) -> String {
        (0..self.rng.usize(min_len..=max_len)).map(|_| self.rng.lowercase()).collect()
    }

    pub fn random_hex(&mut self, digit_count: usize) -> String {
        (0..digit_count).map(|_| self.rng.digit(16)).collect()
    }

    pub fn random_id(&mut self) -> usize {
        self.rng.usize(..100 * self.pattern_count)
    }

    pub fn choose_event(&mut self) -> &'static str {
        EVENTS[self.rng.usize(..EVENTS.len())]
    }

    pub fn choose_word(&mut self) -> String {
        self.vocabulary[self.rng.usize(..self.vocabulary.len())].clone()
    }

    pub fn choose_weighted<T: Copy>(&mut self, options: &[(T, usize)]) -> T {
        let expand =
            || options.iter().flat_map(|&(option, weight)| std::iter::repeat_n(option, weight));
        expand()
            .nth(self.rng.usize(..expand().count()))
            .expect("the index is less than the total weight")
    }

    /// Returns `count` ranges of two to five letters each, and a generator of text that they match.
    pub fn random_ranges(
        &mut self,
        count: usize,
    ) -> (String, impl Fn(&mut Source) -> String + use<>) {
        let mut range = |_| {
            let low = b'a' + self.rng.u8(..22);
            (char::from(low), char::from(low + self.rng.u8(1..=4)))
        };
        let ranges = Vec::from_iter((0..count).map(&mut range));
        let classes = ranges.iter().map(|(low, high)| format!("[{low}-{high}]")).collect();
        (classes, move |source| {
            ranges.iter().map(|&(low, high)| source.rng.char(low..=high)).collect()
        })
    }
}
