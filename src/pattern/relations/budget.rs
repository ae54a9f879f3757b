//! The work limit of a relation query.

use core::fmt;

/// The error of a relation query that is not decided within [`WorkLimitError::LIMIT`] steps.
///
/// The relation may or may not hold, so an access check should deny the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkLimitError;

impl WorkLimitError {
    /// The maximum number of steps in one query. A step is about one comparison of two tokens.
    pub const LIMIT: usize = 1_000_000;
}

impl fmt::Display for WorkLimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pattern comparison exceeds the work limit ({} steps)", Self::LIMIT)
    }
}

impl core::error::Error for WorkLimitError {}

/// The steps that a query may still take.
pub(super) struct Budget {
    remaining_steps: usize,
}

impl Budget {
    pub fn new() -> Budget {
        Budget { remaining_steps: WorkLimitError::LIMIT }
    }

    /// Deducts `step_count`, or returns an error if fewer steps remain.
    #[inline]
    pub fn charge(&mut self, step_count: usize) -> Result<(), WorkLimitError> {
        self.remaining_steps =
            self.remaining_steps.checked_sub(step_count).ok_or(WorkLimitError)?;
        Ok(())
    }
}
