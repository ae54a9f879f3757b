//! Shared and boxed strings as keys.

use core::ops::Deref;

/// Adapts an `Arc<str>`, `Box<str>`, `Cow<str>` or `Arc<String>`, none of which is `AsRef<[u8]>`,
/// for use as a key. It has the size of `S` and does not copy the string.
///
/// ```
/// use std::sync::Arc;
/// use globcast::{GlobMap, StrKey};
///
/// let pattern: Arc<str> = "news.*".into();
/// let subs = GlobMap::from([(StrKey(pattern.clone()), 1)]);
/// let (StrKey(found), _) = subs.matches("news.tech").next().unwrap();
/// assert!(Arc::ptr_eq(found, &pattern));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct StrKey<S>(pub S);

impl<S: Deref<Target: AsRef<str>>> AsRef<[u8]> for StrKey<S> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref().as_bytes()
    }
}
