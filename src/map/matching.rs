//! The methods that match a subject against all patterns.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::ControlFlow::{self, Break, Continue};
use smallvec::SmallVec;

use super::GlobMap;
use crate::index::{Goal, PatternId};

/// The number of matches that can be collected without allocating.
const MAX_INLINE_MATCHES: usize = 64;

type MatchIds = SmallVec<PatternId, MAX_INLINE_MATCHES>;

impl<K, V> GlobMap<K, V> {
    /// Returns the entries whose patterns match `subject`, each once and in arbitrary order.
    ///
    /// It finds all matches before it returns. To stop early, use [`is_match`](Self::is_match) or
    /// [`try_for_each_match`](Self::try_for_each_match). Takes about the time of a few hash lookups
    /// and does not allocate, with the exceptions that the [specification](crate::spec#cost) lists.
    ///
    /// ```
    /// let mut subs = globcast::GlobMap::from([("news.*", 1), ("h?llo", 2)]);
    /// if let Some((&pattern, _)) = subs.matches("hello").next() {
    ///     subs.remove(pattern);
    /// }
    /// assert!(subs.keys().eq(&["news.*"]));
    /// ```
    #[inline(always)]
    pub fn matches<'m, 's, S: AsRef<[u8]> + ?Sized>(
        &'m self,
        subject: &'s S,
    ) -> Matches<'m, 's, K, V> {
        let mut matches = Matches { map: self, ids: MatchIds::new(), subject: PhantomData };
        self.collect_match_ids(subject.as_ref(), &mut matches.ids);
        matches
    }

    #[inline]
    fn collect_match_ids(&self, subject: &[u8], ids: &mut MatchIds) {
        self.index.for_each_match(subject, Goal::AllMatches, &mut |id| {
            ids.push(id);
            Continue(())
        });
    }

    /// Calls `f` with each entry that [`matches`](Self::matches) returns, at the same cost.
    ///
    /// ```
    /// let subs = globcast::GlobMap::from([("a*", 1), ("*z", 2), ("b*", 4)]);
    /// let mut sum = 0;
    /// subs.for_each_match("abz", |_, value| sum += value);
    /// assert_eq!(sum, 3);
    /// ```
    #[inline]
    pub fn for_each_match<'m>(
        &'m self,
        subject: impl AsRef<[u8]>,
        mut f: impl FnMut(&'m K, &'m V),
    ) {
        _ = self.try_for_each_match(subject, |pattern, value| {
            f(pattern, value);
            Continue::<()>(())
        });
    }

    /// Like [`for_each_match`](Self::for_each_match), but stops as soon as `f` breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    ///
    /// let rules = globcast::GlobMap::from([("user:*", "allow"), ("*:secret", "deny")]);
    /// let denial = rules.try_for_each_match("user:7:secret", |&pattern, &verdict| {
    ///     if verdict == "deny" { Break(pattern) } else { Continue(()) }
    /// });
    /// assert_eq!(denial, Break("*:secret"));
    /// ```
    #[inline]
    pub fn try_for_each_match<'m, B>(
        &'m self,
        subject: impl AsRef<[u8]>,
        mut f: impl FnMut(&'m K, &'m V) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut flow = Continue(());
        self.index.for_each_match(subject.as_ref(), Goal::AllMatches, &mut |id| {
            let (pattern, value) = &self.entries[id];
            f(pattern, value).map_break(|value| flow = Break(value))
        });
        flow
    }

    /// Returns whether any pattern matches `subject`, and stops at the first that does.
    ///
    /// ```
    /// let allowed = globcast::GlobMap::from([("cache:*", ()), ("session:??", ())]);
    /// assert!(allowed.is_match("cache:1"));
    /// assert!(!allowed.is_match("session:1"));
    /// ```
    #[inline]
    pub fn is_match(&self, subject: impl AsRef<[u8]>) -> bool {
        let mut is_match = false;
        self.index.for_each_match(subject.as_ref(), Goal::AnyMatch, &mut |_| {
            is_match = true;
            Break(())
        });
        is_match
    }

    /// Calls `f` with each entry that matches `subject`, and removes the entries for which `f`
    /// returns `false`. Costs one [`matches`](Self::matches) and the removals.
    ///
    /// ```
    /// let mut credit = globcast::GlobMap::from([("a*", 1), ("*z", 2), ("b*", 1)]);
    /// credit.retain_matches("abz", |_, remaining| {
    ///     *remaining -= 1;
    ///     *remaining > 0
    /// });
    /// assert_eq!(credit, [("*z", 1), ("b*", 1)].into());
    /// ```
    pub fn retain_matches(
        &mut self,
        subject: impl AsRef<[u8]>,
        mut f: impl FnMut(&K, &mut V) -> bool,
    ) {
        let mut ids = MatchIds::new();
        self.collect_match_ids(subject.as_ref(), &mut ids);
        for &id in &ids {
            self.remove_id_if(id, |key, value| !f(key, value));
        }
    }
}

/// An iterator over the entries whose patterns match a subject. See [`GlobMap::matches`].
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct Matches<'m, 's, K, V> {
    map: &'m GlobMap<K, V>,
    /// The matches that are still to be returned.
    ids: MatchIds,
    subject: PhantomData<&'s [u8]>,
}

impl<'m, K, V> Iterator for Matches<'m, '_, K, V> {
    type Item = (&'m K, &'m V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (pattern, value) = &self.map.entries[self.ids.pop()?];
        Some((pattern, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ids.len(), Some(self.ids.len()))
    }
}

impl<K, V> FusedIterator for Matches<'_, '_, K, V> {}

impl<K, V> Clone for Matches<'_, '_, K, V> {
    fn clone(&self) -> Self {
        Matches { map: self.map, ids: self.ids.clone(), subject: PhantomData }
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Matches<'_, '_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
