//! The pub/sub commands.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use bytes::Bytes;
use globcast::Glob;
use globcast::pubsub::{Cursor, Kind, LimitError, Name};
use tokio::sync::Semaphore;

use crate::broker::ClientId;
use crate::byte_queue::ByteQueue;
use crate::output_buffer::OutputKind;
use crate::reply::Reply::{Array, Bulk, Encoded, Integer, Null, Push, SharedBulk};
use crate::reply::{CommandResult, Error, Protocol, Reply};
use crate::session::Session;
use crate::time_slice::TimeSlice;

/// Admits one listing that outlasts its time slice, so that concurrent listings cannot each
/// accumulate a set of all channels.
static LONG_LISTING: Semaphore = Semaphore::const_new(1);

impl From<LimitError> for Error {
    fn from(limit: LimitError) -> Error {
        Error::new(limit.to_string())
    }
}

/// The first element of each push that Redis sends for one kind of subscription.
struct MessageTypes {
    subscribe: &'static [u8],
    unsubscribe: &'static [u8],
    message: &'static [u8],
}

fn get_message_types(kind: Kind) -> MessageTypes {
    let [subscribe, unsubscribe, message] = match kind {
        Kind::Channel => ["subscribe", "unsubscribe", "message"],
        Kind::Pattern => ["psubscribe", "punsubscribe", "pmessage"],
        Kind::Shard => ["ssubscribe", "sunsubscribe", "smessage"],
    }
    .map(str::as_bytes);
    MessageTypes { subscribe, unsubscribe, message }
}

fn send_confirmation(session: &Session<'_>, message_type: &[u8], name: Reply<'_>, count: usize) {
    session.reply_unconditionally([Push(3), Bulk(message_type), name, Integer(count)]);
}

pub async fn subscribe(session: &mut Session<'_>, kind: Kind, names: &[Bytes]) -> CommandResult {
    for name in names.iter().take_while(|_| !session.output.is_closed()) {
        let (registry, output) = (&mut session.broker.registry, session.output.clone());
        // Clients treat an error as a command's last reply, so the remaining names are skipped.
        let count = registry.subscribe_with(&session.id, kind, name, output)?.count;
        send_confirmation(session, get_message_types(kind).subscribe, SharedBulk(name), count);
        session.broker.yield_if_expired().await;
    }
    Ok(())
}

pub async fn unsubscribe(session: &mut Session<'_>, kind: Kind, names: &[Bytes]) {
    if names.is_empty() {
        return unsubscribe_all(session, kind).await;
    }
    for name in names {
        let count = session.broker.registry.unsubscribe(&session.id, kind, name).count;
        send_confirmation(session, get_message_types(kind).unsubscribe, SharedBulk(name), count);
        session.broker.yield_if_expired().await;
    }
}

async fn unsubscribe_all(session: &mut Session<'_>, kind: Kind) {
    let (id, message_type) = (session.id, get_message_types(kind).unsubscribe);
    if session.broker.registry.subscriptions(&id, kind).len() == 0 {
        send_confirmation(session, message_type, Null, session.broker.registry.count(&id, kind));
    }
    while session.broker.registry.subscriptions(&id, kind).len() > 0 {
        let step = Vec::from_iter(session.broker.registry.unsubscribe_all(&id, kind).step());
        for (_, name, removal) in step {
            send_confirmation(session, message_type, Bulk(&name), removal.count);
        }
        session.broker.yield_if_expired().await;
    }
}

/// Removes all subscriptions of client `id` in batches, without confirmations.
pub async fn remove_subscriptions(broker: &mut TimeSlice<'_>, id: ClientId) {
    while broker.registry.remove_client(&id).step().count() > 0 {
        broker.yield_if_expired().await;
    }
}

pub fn publish(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    deliver(session, &[Kind::Channel, Kind::Pattern], &args[0], &args[1])
}

pub fn publish_shard(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    deliver(session, &[Kind::Shard], &args[0], &args[1])
}

/// A message for the subscribers of one name, encoded once for each protocol that they use.
struct Message<'a> {
    kind: Kind,
    name: &'a [u8],
    /// The encoded channel and payload, which are the same for every name.
    body: &'a ByteQueue,
    encoded: [Option<ByteQueue>; 2],
}

impl Message<'_> {
    fn encode(&mut self, protocol: Protocol) -> &ByteQueue {
        self.encoded[usize::from(protocol == Protocol::Resp3)].get_or_insert_with(|| {
            let (message_type, body) =
                (Bulk(get_message_types(self.kind).message), Encoded(self.body));
            let mut queue = ByteQueue::default();
            match self.kind {
                Kind::Pattern => {
                    protocol.encode([Push(4), message_type, Bulk(self.name), body], &mut queue)
                }
                Kind::Channel | Kind::Shard => {
                    protocol.encode([Push(3), message_type, body], &mut queue)
                }
            }
            queue
        })
    }
}

/// Queues a message for the subscribers of each of `kinds`, and replies with the delivery count.
fn deliver(
    session: &Session<'_>,
    kinds: &[Kind],
    channel: &Bytes,
    payload: &Bytes,
) -> CommandResult {
    let body = LazyCell::new(|| {
        let mut body = ByteQueue::default();
        // Bulk strings are the same in both protocols.
        Protocol::Resp2.encode([SharedBulk(channel), SharedBulk(payload)], &mut body);
        body
    });
    let (mut delivery_count, mut deferral) = (0, None);
    for &kind in kinds {
        session.broker.registry.publish_by_name(kind, channel, |name, subscribers| {
            let mut message = Message { kind, name, body: &body, encoded: [None, None] };
            for (&id, output) in subscribers {
                // A publisher gets its reply before its own messages.
                if id == session.id && deferral.is_none() {
                    deferral = session.output.defer_messages();
                }
                if output.push(OutputKind::Message, |protocol, queue| {
                    queue.append(message.encode(protocol))
                }) {
                    delivery_count += 1;
                    session.broker.enforce_total_output_limit();
                }
            }
        })?;
    }
    session.reply([Integer(delivery_count)]);
    Ok(())
}

/// PUBSUB CHANNELS and SHARDCHANNELS. `subcommand` is the client's spelling, which errors quote.
pub async fn list_channels(
    session: &mut Session<'_>,
    kind: Kind,
    subcommand: &[u8],
    args: &[Bytes],
) -> CommandResult {
    let filter = parse_filter(subcommand, args, session.broker.registry.limits().name_len)?;
    // A scan can repeat names. Unlike a hash set, a tree never pauses to rehash all its elements.
    let (mut names, mut next, mut permit) = (BTreeSet::new(), Some(Cursor::START), None);
    while let Some(cursor) = next {
        let insert_name = |name: &Name| _ = names.insert(name.clone());
        next = session.broker.registry.scan(kind, cursor, filter.as_ref(), insert_name)?;
        if permit.is_none() && session.broker.is_expired() {
            permit = Some(session.broker.await_unlocked(LONG_LISTING.acquire()).await);
        }
        session.broker.yield_if_expired().await;
    }
    let _deferral = session.output.defer_messages();
    session.reply([Array(names.len())]);
    for name in names {
        session.reply([Bulk(&name)]);
        session.broker.yield_if_expired().await;
    }
    Ok(())
}

fn parse_filter(subcommand: &[u8], args: &[Bytes], max_len: usize) -> Result<Option<Glob>, Error> {
    match args {
        [] => Ok(None),
        // The registry also rejects this pattern, but only after the cost of compiling it.
        [pattern] if pattern.len() > max_len => Err(LimitError::NameLen { limit: max_len }.into()),
        [pattern] => Ok(Some(Glob::new(pattern))),
        _ => {
            let message = "unknown subcommand or wrong number of arguments for ";
            Err(Error::with_argument(message, subcommand, ". Try PUBSUB HELP."))
        }
    }
}

pub async fn count_subscribers(session: &mut Session<'_>, kind: Kind, names: &[Bytes]) {
    let _deferral = session.output.defer_messages();
    session.reply([Array(2 * names.len())]);
    for name in names {
        let count = session.broker.registry.subscriber_count(kind, name);
        session.reply([SharedBulk(name), Integer(count)]);
        session.broker.yield_if_expired().await;
    }
}

pub fn count_patterns(session: &mut Session<'_>, _: &[Bytes]) -> CommandResult {
    session.reply([Integer(session.broker.registry.pattern_count())]);
    Ok(())
}
