//! The registry's read-only iterators.

use core::fmt;
use core::iter::FusedIterator;

use super::client_index::ClientSubscriptions;
use super::name::Name;
use super::name_index::SubscriberMap;
use super::usage::Charge;
use crate::store::ordered_map;
use crate::{Glob, map};

/// Defines an iterator that projects each entry of an `OrderedMap`. `Clone` and `Default` are not
/// derived, because a derive would require them of the type parameters.
macro_rules! define_entry_iterator {
    (
        $(#[$doc:meta])*
        $name:ident<$r:lifetime $(, $parameter:ident $(= $default:ty)?)*>($key:ty, $value:ty),
        |$entry:ident| -> $item:ty $projection:block
    ) => {
        $(#[$doc])*
        #[must_use = "iterators are lazy and do nothing unless consumed"]
        pub struct $name<$r $(, $parameter $(= $default)?)*>(
            pub(super) ordered_map::Iter<$r, $key, $value>,
        );

        impl<$r $(, $parameter)*> Iterator for $name<$r $(, $parameter)*> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.0.next().map(|$entry| $projection)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }

            #[inline]
            fn fold<B, F: FnMut(B, $item) -> B>(self, init: B, f: F) -> B {
                self.0.map(|$entry| $projection).fold(init, f)
            }
        }

        impl<$($parameter),*> ExactSizeIterator for $name<'_ $(, $parameter)*> {}

        impl<$($parameter),*> FusedIterator for $name<'_ $(, $parameter)*> {}

        impl<$($parameter),*> Clone for $name<'_ $(, $parameter)*> {
            fn clone(&self) -> Self {
                $name(self.0.clone())
            }
        }

        impl<$($parameter),*> Default for $name<'_ $(, $parameter)*> {
            fn default() -> Self {
                $name(Default::default())
            }
        }
    };
}

define_entry_iterator! {
    /// An iterator over the subscribers of one name, with their values. See
    /// [`Registry::subscribers`](super::Registry::subscribers).
    Subscribers<'r, C, V = ()>(C, V),
    |entry| -> (&'r C, &'r V) { (&entry.0, &entry.1) }
}

define_entry_iterator! {
    /// An iterator over the subscribed clients. See [`Registry::clients`](super::Registry::clients).
    Clients<'r, C>(C, ClientSubscriptions),
    |entry| -> &'r C { &entry.0 }
}

define_entry_iterator! {
    /// An iterator over one client's names of one kind. See
    /// [`Registry::subscriptions`](super::Registry::subscriptions).
    Subscriptions<'r>(Name, Charge),
    |entry| -> &'r Name { &entry.0 }
}

impl<C: fmt::Debug, V: fmt::Debug> fmt::Debug for Subscribers<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone()).finish()
    }
}

impl<C: fmt::Debug> fmt::Debug for Clients<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl fmt::Debug for Subscriptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt_names(self.clone(), f)
    }
}

/// An iterator over the names of one kind. See [`Registry::names`](super::Registry::names).
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct Names<'r, C, V = ()>(pub(super) NameSource<'r, C, V>);

pub(super) enum NameSource<'r, C, V> {
    Exact(ordered_map::Iter<'r, Name, SubscriberMap<C, V>>),
    Patterns(map::Keys<'r, Name, SubscriberMap<C, V>>),
}

impl<'r, C, V> Iterator for Names<'r, C, V> {
    type Item = &'r Name;

    #[inline]
    fn next(&mut self) -> Option<&'r Name> {
        match &mut self.0 {
            NameSource::Exact(entries) => entries.next().map(|(name, _)| name),
            NameSource::Patterns(keys) => keys.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            NameSource::Exact(entries) => entries.size_hint(),
            NameSource::Patterns(keys) => keys.size_hint(),
        }
    }
}

impl<C, V> ExactSizeIterator for Names<'_, C, V> {}

impl<C, V> FusedIterator for Names<'_, C, V> {}

impl<C, V> Clone for Names<'_, C, V> {
    fn clone(&self) -> Self {
        Names(match &self.0 {
            NameSource::Exact(entries) => NameSource::Exact(entries.clone()),
            NameSource::Patterns(keys) => NameSource::Patterns(keys.clone()),
        })
    }
}

impl<C, V> Default for Names<'_, C, V> {
    fn default() -> Self {
        Names(NameSource::Exact(Default::default()))
    }
}

impl<C, V> fmt::Debug for Names<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt_names(self.clone(), f)
    }
}

/// An iterator over the channels that match a filter. See
/// [`Registry::channels`](super::Registry::channels).
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct Channels<'r, 'f, C, V = ()> {
    pub(super) names: Names<'r, C, V>,
    pub(super) filter: Option<&'f Glob>,
}

impl<'r, C, V> Iterator for Channels<'r, '_, C, V> {
    type Item = &'r Name;

    fn next(&mut self) -> Option<&'r Name> {
        self.names.find(|name| self.filter.is_none_or(|filter| filter.is_match(name)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.names.len();
        (if self.filter.is_some() { 0 } else { len }, Some(len))
    }
}

impl<C, V> FusedIterator for Channels<'_, '_, C, V> {}

impl<C, V> Clone for Channels<'_, '_, C, V> {
    fn clone(&self) -> Self {
        Channels { names: self.names.clone(), filter: self.filter }
    }
}

impl<C, V> Default for Channels<'_, '_, C, V> {
    fn default() -> Self {
        Channels { names: Names::default(), filter: None }
    }
}

impl<C, V> fmt::Debug for Channels<'_, '_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt_names(self.clone(), f)
    }
}

/// Formats `names` as a list of escaped strings, where `[u8]` would print numbers.
fn fmt_names<'r>(names: impl Iterator<Item = &'r Name>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let quote = |name: &'r Name| fmt::from_fn(move |f| write!(f, "\"{}\"", name.escape_ascii()));
    f.debug_list().entries(names.map(quote)).finish()
}
