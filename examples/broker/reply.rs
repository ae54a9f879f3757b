//! Replies and their RESP2 and RESP3 encodings.
//!
//! The RESP crates encode a reply into one contiguous buffer, which would copy a large payload for
//! each matching pattern.

use core::fmt::NumBuffer;

use bytes::Bytes;

use crate::byte_queue::ByteQueue;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Resp2 = 2,
    Resp3 = 3,
}

impl Protocol {
    pub fn encode<'a>(self, parts: impl IntoIterator<Item = Reply<'a>>, queue: &mut ByteQueue) {
        parts.into_iter().for_each(|part| part.encode(self, queue));
    }
}

/// One part of a reply. `Array`, `Map` and `Push` are only headers: their elements are the
/// following parts.
#[derive(Clone, Copy)]
pub enum Reply<'a> {
    Status(&'a str),
    Error(&'a Error),
    Integer(usize),
    Null,
    Bulk(&'a [u8]),
    /// A bulk string that is appended by reference if it is long.
    SharedBulk(&'a Bytes),
    /// A verbatim string in RESP3, and a bulk string in RESP2.
    Verbatim(&'a str),
    Array(usize),
    Map(usize),
    Push(usize),
    /// Parts that are already encoded.
    Encoded(&'a ByteQueue),
}

impl Reply<'_> {
    #[inline]
    fn encode(self, protocol: Protocol, queue: &mut ByteQueue) {
        match (self, protocol) {
            (Reply::Status(text), _) => write_line(queue, b"+", text.as_bytes()),
            (Reply::Error(error), _) => write_line(queue, b"-", &error.0),
            (Reply::Integer(value), _) => write_header(queue, b":", value),
            (Reply::Null, Protocol::Resp2) => write_line(queue, b"$", b"-1"),
            (Reply::Null, Protocol::Resp3) => write_line(queue, b"_", b""),
            (Reply::Bulk(bytes), _) => {
                write_header(queue, b"$", bytes.len());
                write_line(queue, b"", bytes);
            }
            (Reply::SharedBulk(arg), _) => {
                write_header(queue, b"$", arg.len());
                queue.push_shared(arg);
                queue.push_copy(b"\r\n");
            }
            (Reply::Verbatim(text), Protocol::Resp2) => {
                Reply::Bulk(text.as_bytes()).encode(protocol, queue);
            }
            (Reply::Verbatim(text), Protocol::Resp3) => {
                write_header(queue, b"=", "txt:".len() + text.len());
                write_line(queue, b"txt:", text.as_bytes());
            }
            (Reply::Array(len), _) | (Reply::Push(len), Protocol::Resp2) => {
                write_header(queue, b"*", len)
            }
            (Reply::Push(len), Protocol::Resp3) => write_header(queue, b">", len),
            (Reply::Map(pair_count), Protocol::Resp2) => write_header(queue, b"*", 2 * pair_count),
            (Reply::Map(pair_count), Protocol::Resp3) => write_header(queue, b"%", pair_count),
            (Reply::Encoded(parts), _) => queue.append(parts),
        }
    }
}

#[inline]
fn write_header(queue: &mut ByteQueue, type_byte: &[u8], value: usize) {
    write_line(queue, type_byte, value.format_into(&mut NumBuffer::new()).as_bytes());
}

#[inline]
fn write_line(queue: &mut ByteQueue, prefix: &[u8], content: &[u8]) {
    queue.push_copy(prefix);
    queue.push_copy(content);
    queue.push_copy(b"\r\n");
}

/// A command queues its own reply on success, and returns the error reply on failure.
pub type CommandResult = Result<(), Error>;

/// An error reply. Invariant: it contains no CR or LF, which would start another reply.
pub struct Error(Vec<u8>);

impl Error {
    /// The maximum number of an argument's bytes that an error quotes.
    const MAX_QUOTED_LEN: usize = 1024;

    /// Creates an error whose `text` starts with its own code, such as `NOPROTO`, instead of `ERR`.
    pub fn with_code(text: impl AsRef<[u8]>) -> Error {
        let replace_line_break = |&byte| if byte == b'\r' || byte == b'\n' { b' ' } else { byte };
        Error(text.as_ref().iter().map(replace_line_break).collect())
    }

    pub fn new(text: impl AsRef<[u8]>) -> Error {
        Error::with_code([b"ERR ", text.as_ref()].concat())
    }

    /// Creates an error that quotes `arg` between `prefix` and `suffix`.
    pub fn with_argument(prefix: &str, arg: &[u8], suffix: &str) -> Error {
        Error::new(
            [prefix.as_bytes(), &quote_argument(arg, Error::MAX_QUOTED_LEN), suffix.as_bytes()]
                .concat(),
        )
    }
}

/// Quotes `arg` as Redis does in errors: truncated at `max_len` bytes or at the first NUL.
pub fn quote_argument(arg: &[u8], max_len: usize) -> Vec<u8> {
    let len = arg.iter().take(max_len).take_while(|&&byte| byte != 0).count();
    [b"'", &arg[..len], b"'"].concat()
}
