//! Cooperative scheduling of clients on the broker's lock.

use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use crate::broker::Broker;

/// How long a client may hold the broker's lock before it yields.
pub const TIME_SLICE: Duration = Duration::from_millis(1);

/// A guard of the broker's lock that long commands release periodically.
///
/// One command runs at a time, as in Redis, so all subscribers receive messages in the same order.
/// Commands only append to output buffers, so the lock is never held during socket I/O.
pub struct TimeSlice<'a> {
    /// Invariant: `None` only within [`await_unlocked`](Self::await_unlocked).
    guard: Option<MutexGuard<'a, Broker>>,
    start: Instant,
    /// The time after `start` at which the slice expires.
    pub duration: Duration,
}

impl<'a> TimeSlice<'a> {
    pub fn acquire(broker: &'a Mutex<Broker>) -> TimeSlice<'a> {
        TimeSlice { guard: Some(broker.lock()), start: Instant::now(), duration: TIME_SLICE }
    }

    pub fn is_expired(&self) -> bool {
        self.start.elapsed() >= self.duration
    }

    /// If the slice has expired, lets waiting clients run and then starts a new slice.
    pub async fn yield_if_expired(&mut self) {
        if self.is_expired() {
            // Unlocking admits the tasks on other threads, and yielding admits those on this one.
            self.await_unlocked(tokio::task::yield_now()).await;
        }
    }

    /// Releases the lock, awaits `future`, and starts a new slice.
    pub async fn await_unlocked<T>(&mut self, future: impl Future<Output = T>) -> T {
        let broker = self.unlock_fairly();
        let output = future.await;
        *self = TimeSlice::acquire(broker);
        output
    }

    /// Passes the lock to the longest waiter, so that this task cannot reacquire it first.
    fn unlock_fairly(&mut self) -> &'a Mutex<Broker> {
        let guard = self.guard.take().expect("the guard is `None` only during a yield");
        let broker = MutexGuard::mutex(&guard);
        MutexGuard::unlock_fair(guard);
        broker
    }
}

impl Deref for TimeSlice<'_> {
    type Target = Broker;

    fn deref(&self) -> &Broker {
        self.guard.as_ref().expect("the guard is `None` only during a yield")
    }
}

impl DerefMut for TimeSlice<'_> {
    fn deref_mut(&mut self) -> &mut Broker {
        self.guard.as_mut().expect("the guard is `None` only during a yield")
    }
}
