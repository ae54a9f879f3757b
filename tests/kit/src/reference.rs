//! The first oracle: an iterative matcher, written from the specification and sharing no code with
//! the crate. On a mismatch it backtracks to the last star, which consumes one more byte.

use globcast::Options;

/// Whether `pattern` matches `subject`, case-sensitively.
pub fn matches(pattern: &[u8], subject: &[u8]) -> bool {
    matches_with_options(pattern, subject, Options::new())
}

/// Whether `pattern` matches `subject`.
#[inline]
pub fn matches_with_options(pattern: &[u8], subject: &[u8], options: Options) -> bool {
    if subject.is_empty() {
        return pattern.is_empty();
    }
    let (mut p, mut s, mut inner_star_count) = (0, 0, 0);
    let mut backtrack = None;
    loop {
        if pattern.get(p) == Some(&b'*') {
            while pattern.get(p) == Some(&b'*') {
                p += 1;
            }
            if p == pattern.len() {
                return inner_star_count <= 1000;
            }
            inner_star_count += 1;
            backtrack = Some((p, s));
        }
        if s == subject.len() {
            return p == pattern.len() && inner_star_count <= 1000;
        }
        match ((p < pattern.len()).then(|| match_token(pattern, p, subject[s], options)), backtrack)
        {
            (Some((true, next)), _) => (p, s) = (next, s + 1),
            (_, Some((after_star, star_end))) => {
                (p, s) = (after_star, star_end + 1);
                backtrack = Some((p, s));
            }
            (_, None) => return false,
        }
    }
}

/// Returns whether the non-star token at `offset` matches `byte`, and the next token's offset.
#[inline]
pub fn match_token(pattern: &[u8], offset: usize, byte: u8, options: Options) -> (bool, usize) {
    match pattern[offset] {
        b'?' => (true, offset + 1),
        b'[' => match_class(pattern, offset + 1, byte, options),
        b'\\' if offset + 1 < pattern.len() => {
            (bytes_equal(pattern[offset + 1], byte, options), offset + 2)
        }
        literal => (bytes_equal(literal, byte, options), offset + 1),
    }
}

fn match_class(pattern: &[u8], mut offset: usize, byte: u8, options: Options) -> (bool, usize) {
    let negated = pattern.get(offset) == Some(&b'^');
    offset += usize::from(negated);
    let mut is_member = false;
    while offset < pattern.len() {
        let remaining = pattern.len() - offset;
        if pattern[offset] == b'\\' && remaining >= 2 {
            is_member |= pattern[offset + 1] == byte;
            offset += 2;
        } else if pattern[offset] == b']' {
            offset += 1;
            break;
        } else if remaining >= 3 && pattern[offset + 1] == b'-' {
            is_member |= in_range(pattern[offset], pattern[offset + 2], byte, options);
            offset += 3;
        } else {
            is_member |= bytes_equal(pattern[offset], byte, options);
            offset += 1;
        }
    }
    (is_member != negated, offset)
}

fn bytes_equal(a: u8, b: u8, options: Options) -> bool {
    if options.is_nocase() { a.eq_ignore_ascii_case(&b) } else { a == b }
}

fn in_range(from: u8, to: u8, byte: u8, options: Options) -> bool {
    let to_char = |byte: u8| match options.is_unsigned_char() {
        true => i32::from(byte),
        false => i32::from(byte.cast_signed()),
    };
    let [from, to, byte] = [from, to, byte].map(to_char);
    let fold = |value: i32| match value {
        65..=90 if options.is_nocase() => value + 32,
        -128..=-2 if options.is_nocase() => value + 256,
        _ => value,
    };
    (fold(from.min(to))..=fold(from.max(to))).contains(&fold(byte))
}
