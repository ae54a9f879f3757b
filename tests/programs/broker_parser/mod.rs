//! The results of the example broker's parser are independent of how its input is chunked.

mod chunking;
#[path = "../../common/mod.rs"]
mod common;

use bytes::Bytes;
use testkit::generate::Generator;

use crate::harness::encode_request;
use chunking::parse_in_all_chunkings;
use common::for_all;

/// Returns up to five requests and their encoding, a mix of RESP arrays and inline commands.
fn generate_requests(generator: &mut Generator<'_>) -> (Vec<Vec<Bytes>>, Vec<u8>) {
    let (mut requests, mut bytes) = (Vec::new(), Vec::new());
    for _ in 0..generator.choose_index(6) {
        let argv = Vec::from_iter(
            (0..generator.choose_index(5))
                .map(|_| Bytes::from(generator.generate_bytes(b"a1*$\r\n\0\xFF \"'\\", 12))),
        );
        if generator.choose_index(3) == 0 {
            let quoted = argv.iter().map(|arg| format!("\"{}\" ", arg.escape_ascii()));
            bytes.extend(String::from_iter(quoted).bytes().chain(*b"\n"));
        } else {
            bytes.extend(encode_request(&argv));
        }
        requests.push(argv);
    }
    (requests, bytes)
}

fn generate_chunk_lens(generator: &mut Generator<'_>) -> [u8; 8] {
    [(); 8].map(|()| generator.choose_index(20) as u8)
}

#[test]
fn parser_returns_the_encoded_requests_for_any_chunking() {
    for_all(2000, 400, |generator| {
        let (chunk_lens, (requests, bytes)) =
            (generate_chunk_lens(generator), generate_requests(generator));
        assert_eq!(
            parse_in_all_chunkings(&bytes, &chunk_lens),
            Vec::from_iter(requests.into_iter().map(Ok))
        );
    });
}

#[test]
fn parser_result_for_corrupt_input_is_independent_of_chunking() {
    for_all(2000, 400, |generator| {
        let (chunk_lens, offset, corruption) = (
            generate_chunk_lens(generator),
            generator.choose_index(100),
            generator.generate_bytes(b"*$-019\r\n\"", 4),
        );
        let (_, mut bytes) = generate_requests(generator);
        let offset = offset.min(bytes.len());
        bytes.splice(offset..offset, corruption);
        parse_in_all_chunkings(&bytes, &chunk_lens);
    });
}
