//! Argument matching, and the errors for invalid arguments.

use crate::reply::Error;

/// Returns whether `arg` equals `keyword`, ignoring ASCII case.
pub fn is_keyword(arg: &[u8], keyword: &str) -> bool {
    arg.eq_ignore_ascii_case(keyword.as_bytes())
}

pub fn format_arity_error(command_name: &str) -> String {
    format!("wrong number of arguments for '{command_name}' command")
}

pub fn make_syntax_error() -> Error {
    Error::new("syntax error")
}
