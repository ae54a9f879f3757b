//! The property tests' runner.

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use testkit::generate::Generator;

/// Runs `property` on `cases` streams of up to `len` bytes, and shrinks the first that fails.
pub fn for_all(cases: u32, len: usize, property: impl Fn(&mut Generator<'_>)) {
    let rng_seed = RngSeed::Fixed(1);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&vec(any::<u8>(), 0..len), |bytes| {
        property(&mut Generator::new(&bytes));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
