//! The check of the broker's parser that the property test and the fuzzer share.

#[path = "../../../examples/broker/request/mod.rs"]
mod request;

use bytes::BufMut;

use request::{Parser, Request};

/// Low enough for small inputs to exceed it.
const MAX_REQUEST_LEN: usize = 300;

/// Parses `bytes` in chunks whose lengths come from `next_chunk_len`.
fn parse_in_chunks(
    bytes: &[u8],
    mut next_chunk_len: impl FnMut() -> usize,
) -> Vec<Result<Request, String>> {
    let (mut parser, mut items, mut rest) = (Parser::new(MAX_REQUEST_LEN), Vec::new(), bytes);
    while !rest.is_empty() {
        let len = next_chunk_len().min(rest.len()).min(parser.spare_capacity().remaining_mut());
        parser.spare_capacity().put_slice(rest.split_off(..len).unwrap());
        items.extend(&mut parser);
        let received_len = bytes.len() - rest.len();
        assert!(parser.buffered_size() <= received_len * size_of::<bytes::Bytes>());
    }
    items
}

/// Parses `bytes` in one chunk, byte by byte, and in chunks of `chunk_lens[i] + 1` bytes. Asserts
/// that the three results are equal, and returns the result.
pub fn parse_in_all_chunkings(bytes: &[u8], chunk_lens: &[u8]) -> Vec<Result<Request, String>> {
    let expected = parse_in_chunks(bytes, || usize::MAX);
    let mut chunk_lens = chunk_lens.iter().cycle();
    assert_eq!(parse_in_chunks(bytes, || 1), expected);
    assert_eq!(
        parse_in_chunks(bytes, || chunk_lens.next().map_or(2, |&len| 1 + usize::from(len))),
        expected
    );
    assert!(expected.iter().rev().skip(1).all(Result::is_ok), "an item follows an error");
    expected
}
