//! Inline commands, such as `PUBLISH news "two words"`, with Redis's quoting rules.

use bytes::Bytes;

/// Splits `line` into arguments. Returns `None` if a quote is unclosed, or if a closing quote is
/// not followed by whitespace.
pub fn split_arguments(mut line: &[u8]) -> Option<Vec<Bytes>> {
    let mut argv = Vec::new();
    loop {
        line = line.trim_ascii_start();
        if line.is_empty() {
            return Some(argv);
        }
        let is_unquoted = |byte: &&u8| !byte.is_ascii_whitespace() && !b"\"'".contains(byte);
        let mut arg = Vec::from_iter(line.iter().take_while(is_unquoted).copied());
        line = match &line[arg.len()..] {
            [quote @ (b'"' | b'\''), rest @ ..] => unquote(*quote, rest, &mut arg)?,
            rest => rest,
        };
        argv.push(arg.into());
    }
}

/// Appends `text` up to the closing `quote` to `arg`, and returns the input after that quote.
fn unquote<'a>(quote: u8, mut text: &'a [u8], arg: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        let (byte, rest) = match text {
            [] => return None,
            [b'\\', code, rest @ ..] if quote == b'"' => unescape(*code, rest),
            [b'\\', b'\'', rest @ ..] => (b'\'', rest),
            [byte, rest @ ..] if *byte == quote => {
                return rest.first().is_none_or(u8::is_ascii_whitespace).then_some(rest);
            }
            [byte, rest @ ..] => (*byte, rest),
        };
        arg.push(byte);
        text = rest;
    }
}

/// Decodes the escape sequence of a backslash and `code`. Returns the byte and the remainder of
/// `rest`.
fn unescape(code: u8, rest: &[u8]) -> (u8, &[u8]) {
    let hex_digit = |index: usize| char::from(*rest.get(index)?).to_digit(16);
    match (code, hex_digit(0).zip(hex_digit(1))) {
        (b'x', Some((high, low))) => ((16 * high + low) as u8, &rest[2..]),
        (b'a', _) => (0x07, rest),
        (b'b', _) => (0x08, rest),
        (b'n', _) => (b'\n', rest),
        (b'r', _) => (b'\r', rest),
        (b't', _) => (b'\t', rest),
        _ => (code, rest),
    }
}
