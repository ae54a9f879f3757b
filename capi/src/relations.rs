//! Coverage and overlap between patterns.

use core::ffi::{c_char, c_int, c_void};
use core::mem::MaybeUninit;

use globcast::WorkLimitError;

use crate::error::GLOBCAST_ERROR_WORK_LIMIT;
use crate::glob::Glob;
use crate::map::Map;

/// The result of a query that can fail. Exactly one field is nonzero.
///
/// It is a struct so that `if (query(...))` does not compile. Test the field that grants access,
/// such as `globcast_glob_covers(allowed, request).is_yes` or
/// `globcast_glob_overlaps(denied, request).is_no`, and an error then denies access.
#[repr(C)]
pub struct Answer {
    /// 1 if the answer is yes, else 0.
    pub is_yes: c_int,
    /// 1 if the answer is no, else 0.
    pub is_no: c_int,
    /// GLOBCAST_ERROR_WORK_LIMIT if the query was not decided, else 0.
    pub error: c_int,
}

impl From<Result<bool, WorkLimitError>> for Answer {
    fn from(result: Result<bool, WorkLimitError>) -> Answer {
        match result {
            Ok(is_yes) => Answer { is_yes: is_yes.into(), is_no: (!is_yes).into(), error: 0 },
            Err(_) => Answer { is_yes: 0, is_no: 0, error: GLOBCAST_ERROR_WORK_LIMIT },
        }
    }
}

/// An entry of a map.
#[repr(C)]
pub struct Entry {
    /// The map's own copy of the pattern, valid until the entry is removed or the map is freed.
    pub pattern: *const c_char,
    /// The length of `pattern`.
    pub len: usize,
    /// The value that was inserted with `pattern`.
    pub value: *mut c_void,
}

/// Returns whether `glob` matches every subject that `other` matches, each with its own options.
///
/// Typical patterns take time linear in their lengths. The worst case is exponential, and stops at
/// the work limit.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_covers(glob: &Glob, other: &Glob) -> Answer {
    glob.compiled.covers(&other.compiled).into()
}

/// Returns whether some subject matches both `glob` and `other`, each with its own options.
///
/// Typical patterns take time linear in their lengths. The worst case is quadratic, and stops at
/// the work limit.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_glob_overlaps(glob: &Glob, other: &Glob) -> Answer {
    glob.compiled.overlaps(&other.compiled).into()
}

/// Returns whether a single pattern in `map` covers `glob`. On yes, an arbitrary covering entry is
/// written to `entry`, which may be NULL.
///
/// Costs one match of the map, plus a `globcast_glob_covers` for each candidate that the match
/// finds. One work limit applies to all the candidates together.
#[unsafe(no_mangle)]
pub extern "C" fn globcast_map_find_covering(
    map: &Map,
    glob: &Glob,
    entry: Option<&mut MaybeUninit<Entry>>,
) -> Answer {
    let result = map.entries.find_covering(&glob.compiled);
    if let (Ok(Some((pattern, value))), Some(entry)) = (&result, entry) {
        entry.write(Entry { pattern: pattern.as_ptr().cast(), len: pattern.len(), value: **value });
    }
    result.map(|found| found.is_some()).into()
}
