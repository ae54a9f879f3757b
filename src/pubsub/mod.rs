//! Subscription bookkeeping with Redis's reply counts and no I/O.
//!
//! ```
//! use globcast::pubsub::{Kind, Registry};
//!
//! let mut registry = Registry::new();
//! assert_eq!(registry.subscribe(&"ada", Kind::Channel, "news.tech")?.count, 1);
//! assert_eq!(registry.subscribe(&"ada", Kind::Pattern, "news.*")?.count, 2);
//!
//! let mut deliveries = Vec::new();
//! let count = registry.publish("news.tech", |&client, pattern| {
//!     deliveries.push((client, pattern.map(|pattern| &pattern[..])));
//! })?;
//! assert_eq!(count, 2);
//! assert_eq!(deliveries, [("ada", None), ("ada", Some(&b"news.*"[..]))]);
//! # Ok::<(), globcast::pubsub::LimitError>(())
//! ```

mod batch;
mod client_index;
mod iter;
mod limits;
mod listing;
mod name;
mod name_index;
mod publish;
mod registry;
mod removal;
mod scan;
#[cfg(feature = "sync")]
mod shared;
mod subscribers;
mod usage;

pub use iter::{Channels, Clients, Names, Subscribers, Subscriptions};
pub use limits::{LimitError, Limits};
pub use name::{Kind, Name};
pub use registry::{Registry, Subscribed, Unsubscribed};
pub use removal::Removal;
pub use scan::Cursor;
#[cfg(feature = "sync")]
pub use shared::SharedRegistry;
pub use subscribers::SubscribersMut;
pub use usage::Usage;
