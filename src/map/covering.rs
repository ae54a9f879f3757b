//! The search for a stored pattern that covers a glob.

use super::GlobMap;
use crate::pattern::{Glob, WorkLimitError};

impl<K: AsRef<[u8]>, V> GlobMap<K, V> {
    /// Returns an arbitrary entry whose pattern [covers](Glob::covers) `glob`, or `None` if no
    /// single pattern does.
    ///
    /// The stored patterns use the map's options, and `glob` uses its own. If `glob` matches
    /// nothing, every entry covers it.
    ///
    /// A covering pattern must match any sample subject of `glob`. So this costs one call of
    /// [`matches`](Self::matches), plus a [`Glob::covers`] for each pattern that matches the sample.
    ///
    /// ```
    /// use globcast::{Glob, GlobMap};
    ///
    /// let rules = GlobMap::from([("news.*", 1), ("job:?", 2)]);
    /// assert_eq!(rules.find_covering(&Glob::new("news.tech.*")), Ok(Some((&"news.*", &1))));
    /// assert_eq!(rules.find_covering(&Glob::new("job:*")), Ok(None));
    /// ```
    ///
    /// # Errors
    ///
    /// Returns [`WorkLimitError`] if the comparisons together exceed [`WorkLimitError::LIMIT`] steps.
    pub fn find_covering(&self, glob: &Glob) -> Result<Option<(&K, &V)>, WorkLimitError> {
        let Some(sample) = glob.generate_sample() else { return Ok(self.iter().next()) };
        let candidates = self.matches(&sample).map(|(key, value)| (key.as_ref(), (key, value)));
        glob.find_covering_candidate(candidates, self.options())
    }
}
