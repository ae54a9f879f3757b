//! The second oracle: a translation to regex-automata, which shares no code with the first oracle.

use std::collections::BTreeSet;
use std::fmt::Write;

use globcast::Options;
use regex_automata::nfa::thompson::{self, pikevm::PikeVM};
use regex_automata::util::syntax;

/// Whether `pattern` matches `subject`.
pub fn matches(pattern: &[u8], subject: &[u8], options: Options) -> bool {
    let tokens = translate_tokens(pattern, options);
    let inner_star_count = tokens.iter().rev().skip(1).filter(|token| *token == STAR).count();
    if subject.is_empty() || inner_star_count > 1000 {
        return pattern.is_empty();
    }
    let engine = PikeVM::builder()
        .syntax(syntax_config())
        .thompson(thompson::Config::new().utf8(false))
        .build(&translate_anchored(pattern, options))
        .expect("the translation is a valid expression");
    engine.is_match(&mut engine.create_cache(), subject)
}

/// The syntax that translations are written in: bytes, and a dot that matches any byte.
pub fn syntax_config() -> syntax::Config {
    syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true)
}

/// Translates `pattern` to a regex anchored at both endpoints. The regex ignores the rules for the empty
/// subject and the star limit.
pub fn translate_anchored(pattern: &[u8], options: Options) -> String {
    format!(r"\A{}\z", translate_tokens(pattern, options).concat())
}

/// Like [`translate_anchored`], but a leading or trailing star becomes a missing anchor, which is
/// faster in most engines.
pub fn translate_trimmed(pattern: &[u8]) -> String {
    let regex = translate_anchored(pattern, Options::new());
    regex.trim_prefix(r"\A.*").trim_suffix(r".*\z").to_owned()
}

const STAR: &str = ".*";

fn translate_tokens(mut pattern: &[u8], options: Options) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some(&first) = pattern.split_off_first() {
        let token = match first {
            b'*' if tokens.last().is_some_and(|last| last == STAR) => continue,
            b'*' => STAR.to_owned(),
            b'?' => ".".to_owned(),
            b'[' => format_class(&parse_class(&mut pattern, options)),
            b'\\' => {
                format_class(&expand_case(*pattern.split_off_first().unwrap_or(&b'\\'), options))
            }
            _ => format_class(&expand_case(first, options)),
        };
        tokens.push(token);
    }
    tokens
}

fn expand_case(byte: u8, options: Options) -> BTreeSet<u8> {
    if options.is_nocase() {
        [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()].into()
    } else {
        [byte].into()
    }
}

fn parse_class(pattern: &mut &[u8], options: Options) -> BTreeSet<u8> {
    let negated = pattern.strip_prefix(b"^").map(|body| *pattern = body).is_some();
    let mut members = BTreeSet::new();
    while let Some(&first) = pattern.split_off_first() {
        match (first, *pattern) {
            (b'\\', [_, ..]) => members.extend(pattern.split_off_first()),
            (b']', _) => break,
            (_, [b'-', last, rest @ ..]) => {
                let mut endpoints = [first, *last];
                let is_signed = !options.is_unsigned_char();
                let sign_bit = if is_signed { 0x80 } else { 0 };
                endpoints.sort_by_key(|end| end ^ sign_bit);
                let rank = |byte: u8| match byte {
                    _ if !options.is_nocase() => byte ^ sign_bit,
                    _ => byte.to_ascii_lowercase().wrapping_add(is_signed.into()),
                };
                let ranks = rank(endpoints[0])..=rank(endpoints[1]);
                members.extend((0..=255).filter(|&byte| ranks.contains(&rank(byte))));
                *pattern = rest;
            }
            _ => members.extend(expand_case(first, options)),
        }
    }
    (0..=255).filter(|byte| members.contains(byte) != negated).collect()
}

fn format_class(bytes: &BTreeSet<u8>) -> String {
    let bytes = Vec::from_iter(bytes);
    match bytes[..] {
        [] => r"[^\x00-\xFF]".to_owned(),
        [byte] => format!(r"\x{byte:02X}"),
        _ => {
            let mut class = String::from("[");
            for range in bytes.chunk_by(|&a, &b| a + 1 == *b) {
                write!(class, r"\x{:02X}-\x{:02X}", range[0], range[range.len() - 1]).unwrap();
            }
            class + "]"
        }
    }
}
