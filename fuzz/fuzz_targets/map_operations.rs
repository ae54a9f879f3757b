//! A sequence of edits and matches against a `HashMap` and the reference matcher.

#![no_main]

use testkit::generate::Generator;
use testkit::model::{self, Coverage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    model::run(&mut Generator::new(bytes), &mut Coverage::default());
});
