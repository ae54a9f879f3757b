//! Key matching, escaping and scan ranges for KEYS, SCAN MATCH and ACL rules.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Bound, RangeBounds};

use super::glob::Glob;
use super::oneshot::matches;
use super::syntax;

/// The pattern for which KEYS and SCAN skip the matcher and select every key.
const MATCH_ALL_KEYS: &[u8] = b"*";

/// Returns the pattern that matches exactly `bytes`, in O(`bytes.len()`) time.
///
/// Use it on any text that is interpolated into a pattern and must match literally.
///
/// ```
/// let mut pattern = globcast::escape("tenant[1]:");
/// assert_eq!(pattern, br"tenant\[1]:");
/// pattern.push(b'*');
/// assert!(globcast::matches(&pattern, "tenant[1]:orders"));
/// assert!(!globcast::matches(&pattern, "tenant1:orders"));
/// ```
pub fn escape(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    let mut pattern = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if !syntax::is_plain(byte) {
            pattern.push(b'\\');
        }
        pattern.push(byte);
    }
    pattern
}

/// Returns whether `pattern` selects `key` in KEYS, SCAN, HSCAN, SSCAN or ZSCAN.
///
/// This is [`matches()`], at the same cost, except that exactly `*` also matches the empty key. To
/// test many keys, use [`Glob::is_key_match`].
///
/// ```
/// assert!(globcast::matches_key("*", ""));
/// assert!(!globcast::matches_key("**", ""));
/// ```
#[inline]
pub fn matches_key(pattern: impl AsRef<[u8]>, key: impl AsRef<[u8]>) -> bool {
    let pattern = pattern.as_ref();
    pattern == MATCH_ALL_KEYS || matches(pattern, key)
}

impl Glob {
    /// Returns whether the pattern selects `key` in KEYS, SCAN, HSCAN, SSCAN or ZSCAN.
    ///
    /// This is [`Glob::is_match`], at the same cost, except that exactly `*` also matches the empty
    /// key. Among ACL rules, only `~*` and `&*` have that exception. All others, even `%R~*`,
    /// behave as [`Glob::is_match`].
    ///
    /// ```
    /// use globcast::Glob;
    ///
    /// assert!(Glob::new("*").is_key_match(""));
    /// assert!(!Glob::new("**").is_key_match(""));
    /// ```
    #[inline]
    pub fn is_key_match(&self, key: impl AsRef<[u8]>) -> bool {
        self.as_bytes() == MATCH_ALL_KEYS || self.is_match(key)
    }

    /// Returns the only key that matches, if there is exactly one, so that a lookup can replace a
    /// scan. Takes O(1) time.
    ///
    /// ```
    /// use globcast::Glob;
    ///
    /// assert_eq!(Glob::new(r"what\?").as_literal(), Some(&b"what?"[..]));
    /// assert_eq!(Glob::new("what?").as_literal(), None);
    /// ```
    pub fn as_literal(&self) -> Option<&[u8]> {
        self.is_exact.then(|| self.program.prefix().bytes())
    }

    /// Returns the prefix that every matching key has, in O(prefix length) time.
    ///
    /// In case-insensitive mode the prefix ends before the first letter.
    ///
    /// ```
    /// assert_eq!(globcast::Glob::new("user:4?:*").literal_prefix(), b"user:4");
    /// ```
    pub fn literal_prefix(&self) -> &[u8] {
        let prefix = self.program.prefix();
        &prefix.bytes()[..(0..prefix.len()).take_while(|&i| prefix.is_exact_at(i)).count()]
    }

    /// Returns the range of a bytewise ordered store that holds every matching key.
    ///
    /// Keys in the range still need [`Glob::is_key_match`]. Takes time linear in the length of the
    /// [literal prefix](Glob::literal_prefix).
    ///
    /// ```
    /// use std::collections::BTreeSet;
    /// use globcast::Glob;
    ///
    /// let store = BTreeSet::from(["a", "b1", "b2", "c"].map(|key| key.as_bytes().to_vec()));
    /// assert!(store.range(Glob::new("b*").key_range()).eq([b"b1", b"b2"]));
    /// assert!(store.range(Glob::new("b*").key_range().after("b1")).eq([b"b2"]));
    /// ```
    pub fn key_range(&self) -> KeyRange {
        let prefix = self.literal_prefix();
        let end = match self.as_literal() {
            Some(key) => Some(successor(key)),
            None => (prefix.iter().rposition(|&byte| byte != 0xFF))
                .map(|last| [&prefix[..last], &[prefix[last] + 1]].concat()),
        };
        KeyRange { start: prefix.to_vec(), end }
    }

    /// Returns the Redis Cluster hash tag that every matching key has, so that a scan can go to
    /// one slot. Takes O(pattern length) time.
    ///
    /// A key's tag is the non-empty text between its first `{` and the next `}`. So the pattern
    /// must contain the tag literally, and no earlier token may match `{`. A
    /// [literal](Glob::as_literal) with no tag also maps to one slot: that of the whole key.
    ///
    /// ```
    /// use globcast::Glob;
    ///
    /// assert_eq!(Glob::new("cart:{42}:*").hash_tag(), Some(&b"42"[..]));
    /// assert_eq!(Glob::new("*:{42}").hash_tag(), None); // Also matches `{7}:{42}`.
    /// ```
    pub fn hash_tag(&self) -> Option<&[u8]> {
        let prefix = self.program.prefix();
        let open = (0..prefix.len()).find(|&i| prefix.byte_set_at(i).contains(b'{'))?;
        let close = (open..prefix.len())
            .take_while(|&i| prefix.is_exact_at(i))
            .find(|&i| prefix.bytes()[i] == b'}')?;
        Some(&prefix.bytes()[open + 1..close]).filter(|tag| !tag.is_empty())
    }
}

/// A range of keys in bytewise order. See [`Glob::key_range`].
///
/// Pass it to the `range` method of a `BTreeMap` or `BTreeSet` whose keys are `Borrow<[u8]>`, such
/// as `Vec<u8>`, `Box<[u8]>`, `Arc<[u8]>` and `Bytes`. The range is half-open and its start never
/// exceeds its end, so `range` cannot panic.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct KeyRange {
    start: Vec<u8>,
    end: Option<Vec<u8>>,
}

impl KeyRange {
    /// Excludes the keys before `cursor`, to resume a scan that stores its next key.
    ///
    /// The cursor may be any bytes, in the range or not. Takes O(cursor length) time.
    #[must_use]
    pub fn starting_at(mut self, cursor: impl AsRef<[u8]>) -> KeyRange {
        let start = cursor.as_ref().max(&self.start);
        self.start = self.end.as_deref().map_or(start, |end| start.min(end)).to_vec();
        self
    }

    /// Like [`starting_at`](Self::starting_at), but also excludes `cursor`, to resume a scan that
    /// stores its last key.
    #[must_use]
    pub fn after(self, cursor: impl AsRef<[u8]>) -> KeyRange {
        self.starting_at(successor(cursor.as_ref()))
    }
}

impl RangeBounds<[u8]> for KeyRange {
    fn start_bound(&self) -> Bound<&[u8]> {
        Bound::Included(&self.start)
    }

    fn end_bound(&self) -> Bound<&[u8]> {
        self.end.as_deref().map_or(Bound::Unbounded, Bound::Excluded)
    }
}

impl fmt::Debug for KeyRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"..", self.start.escape_ascii())?;
        self.end.iter().try_for_each(|end| write!(f, "\"{}\"", end.escape_ascii()))
    }
}

/// Returns the smallest key that is greater than `key`.
fn successor(key: &[u8]) -> Vec<u8> {
    [key, &[0]].concat()
}
