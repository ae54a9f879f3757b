//! Listing names in batches.

use super::batch::new_batch_predicate;
use super::limits::LimitError;
use super::name::{Kind, Name};
use super::name_index::NameSlot;
use super::registry::Registry;
use crate::Glob;

/// The position of a scan. See [`Registry::scan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cursor {
    /// The slots below this index are unvisited. The scan descends because a removal moves a name
    /// only to a lower slot, so an unvisited name stays unvisited.
    end: usize,
}

impl Cursor {
    /// The cursor that starts a scan.
    pub const START: Cursor = Cursor { end: usize::MAX };
}

impl<C, V> Registry<C, V> {
    /// Calls `visit` with one batch of the names of `kind` that match `filter`, if there is a filter.
    /// Returns the cursor of the next batch, or `None` if the scan is complete.
    ///
    /// A batch examines at most 256 names and about 64 KiB, and can have no match. The registry can
    /// be modified between batches, with the guarantees of Redis's SCAN:
    ///
    /// - A name that is present during the whole scan is visited at least once.
    /// - A name is visited more than once only if names were removed during the scan.
    /// - The scan terminates, however many names are added.
    ///
    /// ```
    /// use std::collections::BTreeSet;
    /// use std::sync::RwLock;
    /// use globcast::pubsub::{Cursor, Kind, Registry};
    ///
    /// let registry = RwLock::new(Registry::new());
    /// for i in 0..1000 {
    ///     registry.write().unwrap().subscribe(&1, Kind::Channel, format!("user:{i}"))?;
    /// }
    /// let (mut channels, mut next) = (BTreeSet::new(), Some(Cursor::START));
    /// while let Some(cursor) = next {
    ///     let registry = registry.read().unwrap();
    ///     next = registry.scan(Kind::Channel, cursor, None, |name| _ = channels.insert(name.clone()))?;
    /// }
    /// assert_eq!(channels.len(), 1000);
    /// # Ok::<(), globcast::pubsub::LimitError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns the same errors for `filter` as [`channels`](Self::channels).
    pub fn scan<'r>(
        &'r self,
        kind: Kind,
        cursor: Cursor,
        filter: Option<&Glob>,
        mut visit: impl FnMut(&'r Name),
    ) -> Result<Option<Cursor>, LimitError> {
        self.limits.check_filter(filter)?;
        let mut is_in_batch = new_batch_predicate();
        for index in (0..cursor.end.min(self.name_index.slot_limit(kind))).rev() {
            let slot = NameSlot { kind, index: index as u32 };
            let name = self.name_index.get(slot).map(|(name, _)| name);
            // A vacant slot counts too, which bounds the time of a batch.
            if !is_in_batch(name.map_or(0, |name| name.len())) {
                return Ok(Some(Cursor { end: index + 1 }));
            }
            if let Some(name) = name
                && filter.is_none_or(|filter| filter.is_match(name))
            {
                visit(name);
            }
        }
        Ok(None)
    }
}
