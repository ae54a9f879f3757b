//! An incremental parser of RESP requests.
//!
//! resp-rs and redis-protocol restart from the first byte after each read, which takes quadratic
//! time for a request that arrives in small chunks. This parser keeps its state between reads.

mod inline;

use bytes::{Buf, BufMut, Bytes, BytesMut};

/// The maximum number of arguments in a request, which covers all subscriptions that a client may
/// have.
const MAX_ARGS: usize = 1 << 20;
/// The maximum length of an inline command or a header, including its line terminator.
const MAX_LINE_LEN: usize = 64 << 10;
/// The maximum size of one read.
const READ_SIZE: usize = 16 << 10;
/// The input buffer grows when its spare capacity is below this size.
const MIN_READ_SIZE: usize = 1 << 10;

/// A command name and its arguments. Empty for a blank line or an empty array.
pub type Request = Vec<Bytes>;

/// An iterator over the complete requests in the input. It resumes when more input is appended.
///
/// A protocol error is yielded as `Err` and is the last item.
#[derive(Default)]
pub struct Parser {
    input: BytesMut,
    /// The length of the prefix of `input` that is known to contain no LF.
    scanned_len: usize,
    state: State,
    /// The parsed arguments of the current request.
    argv: Request,
    /// The number of arguments that the current request still lacks.
    remaining_args: usize,
    /// The length of the current request, including the declared length of a pending bulk string.
    request_len: usize,
    max_len: usize,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    FirstLine,
    BulkHeader,
    BulkData {
        len: usize,
    },
    Failed,
}

impl Parser {
    /// Creates a parser that rejects requests longer than `max_len` bytes.
    pub fn new(max_len: usize) -> Parser {
        Parser { max_len, ..Parser::default() }
    }

    /// Returns the buffer to append input to, which has nonzero capacity.
    pub fn spare_capacity(&mut self) -> impl BufMut {
        if self.input.capacity() - self.input.len() < MIN_READ_SIZE {
            self.input.reserve(READ_SIZE);
        }
        (&mut self.input).limit(READ_SIZE)
    }

    /// The memory that the incomplete request occupies, in bytes.
    pub fn buffered_size(&self) -> usize {
        // `request_len` includes a bulk string's declared length as soon as its header is parsed.
        let declared_len = if let State::BulkData { len } = self.state { len + 2 } else { 0 };
        self.request_len - declared_len + self.input.len() + size_of_val(&self.argv[..])
    }

    fn parse_request(&mut self) -> Result<Option<Request>, String> {
        loop {
            match self.state {
                State::FirstLine | State::BulkHeader => {
                    let Some(len) = self.find_line_end()? else { return Ok(None) };
                    self.parse_line(len)?;
                }
                State::BulkData { len } if self.input.len() >= len + 2 => {
                    self.parse_bulk_data(len)?
                }
                State::BulkData { .. } | State::Failed => return Ok(None),
            }
            if self.remaining_args == 0 {
                (self.state, self.request_len) = (State::FirstLine, 0);
                return Ok(Some(std::mem::take(&mut self.argv)));
            }
        }
    }

    /// Returns the length of the next line including its LF, or `None` if the line is incomplete.
    fn find_line_end(&mut self) -> Result<Option<usize>, String> {
        let end = self.input.len().min(MAX_LINE_LEN);
        match self.input[self.scanned_len..end].iter().position(|&byte| byte == b'\n') {
            Some(offset) => Ok(Some(std::mem::take(&mut self.scanned_len) + offset + 1)),
            None if end == MAX_LINE_LEN => Err(format!("line length exceeds {MAX_LINE_LEN} bytes")),
            None => {
                self.scanned_len = end;
                Ok(None)
            }
        }
    }

    fn parse_line(&mut self, len: usize) -> Result<(), String> {
        self.add_request_len(len)?;
        match (self.state, &self.input[..len]) {
            (State::FirstLine, [b'*', rest @ ..]) => {
                let count = parse_header_value(rest).ok_or("invalid multibulk length")?;
                if count > MAX_ARGS as i64 {
                    return Err(format!("argument count exceeds {MAX_ARGS}"));
                }
                (self.state, self.remaining_args) = (State::BulkHeader, count.max(0) as usize);
            }
            (State::FirstLine, line) => {
                self.argv = inline::split_arguments(line).ok_or("unbalanced quotes in request")?;
            }
            (_, [b'$', rest @ ..]) => {
                let len = parse_header_value(rest).and_then(|len| usize::try_from(len).ok());
                let len = len.ok_or("invalid bulk length")?;
                self.add_request_len(len.saturating_add(2))?;
                self.state = State::BulkData { len };
            }
            (_, line) => return Err(format!("expected '$', got '{}'", line[0].escape_ascii())),
        }
        self.input.advance(len);
        Ok(())
    }

    fn parse_bulk_data(&mut self, len: usize) -> Result<(), String> {
        self.argv.push(self.input.split_to(len).freeze());
        if self.input.get_u16().to_be_bytes() != *b"\r\n" {
            return Err("expected CRLF after bulk string".into());
        }
        // Releases the allocation that this argument enlarged, so that an idle connection does not
        // retain it.
        if len > READ_SIZE {
            self.input = BytesMut::from(&self.input[..]);
        }
        (self.state, self.remaining_args) = (State::BulkHeader, self.remaining_args - 1);
        Ok(())
    }

    fn add_request_len(&mut self, len: usize) -> Result<(), String> {
        if len > self.max_len - self.request_len {
            return Err(format!("request length exceeds {} bytes", self.max_len));
        }
        self.request_len += len;
        Ok(())
    }
}

impl Iterator for Parser {
    type Item = Result<Request, String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.parse_request().inspect_err(|_| self.state = State::Failed).transpose()
    }
}

fn parse_header_value(rest_of_line: &[u8]) -> Option<i64> {
    parse_integer(rest_of_line.strip_suffix(b"\r\n")?)
}

/// Parses an integer as Redis does, rejecting a plus sign and leading zeros.
pub fn parse_integer(arg: &[u8]) -> Option<i64> {
    match arg {
        [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => {
            str::from_utf8(arg).ok()?.parse().ok()
        }
        _ => None,
    }
}
