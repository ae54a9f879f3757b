//! `covers`, `overlaps`, `find_covering` and `captures` against regex-automata.

#![no_main]

use testkit::generate::Generator;
use testkit::relations::{check_generated_captures, check_generated_pair};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_generated_pair(&mut Generator::new(bytes));
    check_generated_captures(&mut Generator::new(bytes));
});
