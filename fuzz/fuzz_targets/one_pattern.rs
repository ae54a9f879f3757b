//! One pattern and one subject: every interface and both case modes against both oracles.

#![no_main]

use testkit::generate::Generator;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    testkit::check::one_pattern(&mut Generator::new(bytes));
});
