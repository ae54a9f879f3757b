//! The error codes.

use core::ffi::c_int;

/// The pattern is 4 GiB or longer. Its bytes were not read.
pub const GLOBCAST_ERROR_PATTERN_TOO_LONG: c_int = -1;

/// The pattern is new, and the map has reached its capacity of about a billion patterns.
pub const GLOBCAST_ERROR_MAP_FULL: c_int = -2;

/// The allocator is already fixed, by `globcast_set_allocator` or by the first allocation.
pub const GLOBCAST_ERROR_TOO_LATE: c_int = -3;

/// A comparison of patterns was not decided within 1,000,000 steps.
pub const GLOBCAST_ERROR_WORK_LIMIT: c_int = -4;

const _: () = assert!(globcast::WorkLimitError::LIMIT == 1_000_000, "update the step count above");
