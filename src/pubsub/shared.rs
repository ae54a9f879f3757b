//! A registry behind a lock that scales with the number of publishers.

use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;
use core::ops::{Deref, DerefMut};
use std::sync::{PoisonError, RwLock, TryLockError};

use crossbeam_utils::sync::ShardedLock;

use super::limits::LimitError;
use super::name::{Kind, Name};
use super::registry::{Registry, Unsubscribed};
use super::removal::Removal;
use super::scan::Cursor;
use crate::Glob;

/// A [`Registry`] that threads share. Requires the `sync` feature.
///
/// - Readers lock one of 8 shards, each on its own cache line, so up to 8 publishing threads do not
///   contend. A writer locks all shards.
/// - A waiting writer blocks new readers, if std's `RwLock` does so, as on Linux. A thread that is
///   blocked on a writer acquires the lock before that writer's next [`write`](Self::write).
/// - A panic does not poison the lock, because the registry [stays consistent](Registry#panic-safety).
/// - The lock is not reentrant: locking again while holding a guard can deadlock or panic.
///
/// ```
/// use globcast::pubsub::{Kind, SharedRegistry};
///
/// let registry = SharedRegistry::new();
/// registry.write().subscribe(&7, Kind::Pattern, "news.*")?;
/// std::thread::scope(|scope| {
///     for _ in 0..2 {
///         scope.spawn(|| assert_eq!(registry.read().publish("news.tech", |_, _| {}), Ok(1)));
///     }
/// });
/// # Ok::<(), globcast::pubsub::LimitError>(())
/// ```
pub struct SharedRegistry<C, V = ()> {
    registry: ShardedLock<Registry<C, V>>,
    /// Held while waiting for `registry`. Without it, a loop of writes reacquires `registry` before
    /// the threads that it woke can run.
    turnstile: RwLock<()>,
}

impl<C, V> SharedRegistry<C, V> {
    /// Creates an empty registry with the default limits. To configure it, convert a [`Registry`]
    /// with [`From`].
    pub fn new() -> Self {
        Registry::new().into()
    }

    /// Locks the registry for publishing and queries, and blocks until the lock is acquired.
    #[inline]
    pub fn read(&self) -> impl Deref<Target = Registry<C, V>> {
        match self.registry.try_read() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(error)) => error.into_inner(),
            Err(TryLockError::WouldBlock) => {
                let _turn = self.turnstile.read().unwrap_or_else(PoisonError::into_inner);
                self.registry.read().unwrap_or_else(PoisonError::into_inner)
            }
        }
    }

    /// Locks the registry for modification, and blocks until the lock is acquired.
    pub fn write(&self) -> impl DerefMut<Target = Registry<C, V>> {
        let _turn = self.turnstile.write().unwrap_or_else(PoisonError::into_inner);
        self.registry.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the names of `kind` that match `filter`, sorted and without duplicates.
    ///
    /// Releases the lock between the batches of a [`Registry::scan`], so the result has every name
    /// that is present during the whole call. Takes O(n log n) time for n names.
    ///
    /// # Errors
    ///
    /// Returns the same errors for `filter` as [`Registry::channels`].
    pub fn collect_names(
        &self,
        kind: Kind,
        filter: Option<&Glob>,
    ) -> Result<Vec<Name>, LimitError> {
        let (mut names, mut batch, mut next) = (Vec::new(), Vec::new(), Some(Cursor::START));
        while let Some(cursor) = next {
            next = self.read().scan(kind, cursor, filter, |name| batch.push(name.clone()))?;
            // `names` can be large, so it reallocates while the lock is released.
            names.append(&mut batch);
        }
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }
}

impl<C: Hash + Eq + Clone, V> SharedRegistry<C, V> {
    /// Like [`Registry::remove_client`], but releases the lock after each [step](Removal::step).
    ///
    /// `on_removed` runs under the write lock, so its `was_last` is ordered with the `is_first` of
    /// other threads.
    pub fn remove_client(&self, client: &C, on_removed: impl FnMut(Kind, Name, Unsubscribed)) {
        self.remove_in_steps(|registry| registry.remove_client(client), on_removed);
    }

    /// Like [`remove_client`](Self::remove_client), for [`Registry::unsubscribe_all`].
    pub fn unsubscribe_all(
        &self,
        client: &C,
        kind: Kind,
        on_removed: impl FnMut(Kind, Name, Unsubscribed),
    ) {
        self.remove_in_steps(|registry| registry.unsubscribe_all(client, kind), on_removed);
    }

    fn remove_in_steps(
        &self,
        start_removal: impl Fn(&mut Registry<C, V>) -> Removal<'_, C, V>,
        mut on_removed: impl FnMut(Kind, Name, Unsubscribed),
    ) {
        let mut is_last_step = false;
        while !is_last_step {
            let mut registry = self.write();
            let removal = start_removal(&mut registry);
            let remaining_count = removal.len();
            let step = removal.step();
            is_last_step = step.len() == remaining_count;
            step.for_each(|(kind, name, result)| on_removed(kind, name, result));
        }
    }
}

impl<C, V> From<Registry<C, V>> for SharedRegistry<C, V> {
    fn from(registry: Registry<C, V>) -> Self {
        SharedRegistry { registry: ShardedLock::new(registry), turnstile: RwLock::new(()) }
    }
}

impl<C, V> Default for SharedRegistry<C, V> {
    fn default() -> Self {
        SharedRegistry::new()
    }
}

impl<C: fmt::Debug, V: fmt::Debug> fmt::Debug for SharedRegistry<C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedRegistry").field(&self.registry).finish()
    }
}
