//! Any bytes, split in any way, through the example broker's parser.

#![no_main]

#[path = "../../tests/programs/broker_parser/chunking.rs"]
mod chunking;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The first four bytes give the lengths of the chunks that the rest is split into.
    if let Some((chunk_lens, bytes)) = input.split_at_checked(4) {
        chunking::parse_in_all_chunkings(bytes, chunk_lens);
    }
});
