//! Command dispatch: lookup, validation, execution and transactions.

mod args;
mod client;
mod handshake;
mod pubsub;
mod table;

use std::time::Duration;

use bytes::Bytes;
use globcast::pubsub::Kind;

use crate::reply::{CommandResult, Error, Reply};
use crate::request::Request;
use crate::session::Session;
use crate::time_slice::TIME_SLICE;
use crate::transaction::Transaction;
use args::{format_arity_error, is_keyword};
use table::{Action, Command, lookup_command};

pub use pubsub::remove_subscriptions;

/// The maximum number of arguments of a command that never yields the lock.
const MAX_ATOMIC_ARGS: usize = 1000;
/// How long EXEC holds the lock before it yields. A limit on arguments cannot bound its time, since
/// one command can remove, or deliver to, a million subscriptions.
const EXEC_TIME_SLICE: Duration = Duration::from_millis(25);

/// Executes or rejects one item from the [`Parser`](crate::request::Parser).
pub async fn process_request(session: &mut Session<'_>, request: &Result<Request, String>) {
    match request.as_deref() {
        // An earlier request was QUIT, or the client was disconnected.
        _ if session.output.is_closed() => {}
        Ok([]) => {}
        // Blocks cross-protocol scripting: a web page can make a browser send an HTTP request to
        // this port, and its body must not run as commands.
        Ok([first, ..]) if is_keyword(first, "post") || is_keyword(first, "host:") => {
            session.output.close_after_reply()
        }
        Ok(argv) => {
            let result = process_command(session, argv).await;
            report_error(session, result);
        }
        Err(message) => {
            report_error(session, Err(Error::new(format!("Protocol error: {message}"))));
            session.output.close_after_reply();
        }
    }
    session.state.skip_current_reply = std::mem::take(&mut session.state.skip_next_reply);
}

/// Tells a client that it is being closed to enforce `--total-input-limit`.
pub fn report_input_eviction(session: &Session<'_>) {
    let limit = session.broker.limits.total_input_limit;
    let message = format!("buffered input of all clients reached --total-input-limit ({limit})");
    report_error(session, Err(Error::new(message)));
}

async fn process_command(session: &mut Session<'_>, argv: &[Bytes]) -> CommandResult {
    let command = lookup_command(argv).inspect_err(|_| mark_transaction_dirty(session))?;
    validate_command(session, command, command.args(argv))
        .map_err(|message| reject_command(session, command, &message))?;
    match &mut session.state.transaction {
        Some(transaction) if !command.bypasses_transaction() => {
            let result = transaction.push(argv, session.broker.limits.max_request);
            result.map_err(|message| reject_command(session, command, &message))?;
            session.reply([Reply::Status("QUEUED")]);
            Ok(())
        }
        _ => call_command(session, command, argv).await,
    }
}

/// Returns the error reply for a `command` that is neither executed nor queued, and makes any open
/// transaction fail.
fn reject_command(session: &mut Session<'_>, command: &Command, message: &str) -> Error {
    if let Action::Exec = command.action {
        session.state.transaction = None;
        return Error::with_code(format!("EXECABORT Transaction discarded because of: {message}"));
    }
    mark_transaction_dirty(session);
    Error::new(message)
}

fn mark_transaction_dirty(session: &mut Session<'_>) {
    if let Some(transaction) = &mut session.state.transaction {
        transaction.mark_dirty();
    }
}

/// Checks the argument count and subscriber mode. Returns the error message on failure.
fn validate_command(
    session: &Session<'_>,
    command: &Command,
    args: &[Bytes],
) -> Result<(), String> {
    let name = command.name;
    if !command.arity.contains(&args.len()) {
        Err(format_arity_error(name))
    } else if args.len() > MAX_ATOMIC_ARGS && matches!(command.action, Action::Atomic(_)) {
        Err(format!("argument count of '{name}' exceeds {MAX_ATOMIC_ARGS}"))
    } else if session.is_in_subscriber_mode() && !command.is_allowed_in_subscriber_mode() {
        Err(format!(
            "Can't execute '{name}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET \
             are allowed in this context"
        ))
    } else {
        Ok(())
    }
}

async fn call_command(
    session: &mut Session<'_>,
    command: &Command,
    argv: &[Bytes],
) -> CommandResult {
    let args = command.args(argv);
    match command.action {
        Action::Atomic(handler) => return handler(session, args),
        Action::Channels(kind) => {
            return pubsub::list_channels(session, kind, &argv[1], args).await;
        }
        Action::Subscribe(kind) => return pubsub::subscribe(session, kind, args).await,
        Action::Kill => return client::kill(session, args).await,
        Action::Multi => return begin_transaction(session),
        // EXEC calls this function recursively, so its future must be boxed.
        Action::Exec => return Box::pin(execute_transaction(session)).await,
        Action::Discard => return discard_transaction(session),
        Action::Unsubscribe(kind) => pubsub::unsubscribe(session, kind, args).await,
        Action::NumSub(kind) => pubsub::count_subscribers(session, kind, args).await,
        Action::Quit => client::quit(session).await,
        Action::Reset => client::reset(session).await,
    }
    Ok(())
}

fn begin_transaction(session: &mut Session<'_>) -> CommandResult {
    if session.state.transaction.is_some() {
        return Err(Error::new("MULTI calls can not be nested"));
    }
    session.state.transaction = Some(Transaction::default());
    session.reply_ok();
    Ok(())
}

fn discard_transaction(session: &mut Session<'_>) -> CommandResult {
    session.state.transaction.take().ok_or_else(|| Error::new("DISCARD without MULTI"))?;
    session.reply_ok();
    Ok(())
}

async fn execute_transaction(session: &mut Session<'_>) -> CommandResult {
    let transaction = session.state.transaction.take();
    let transaction = transaction.ok_or_else(|| Error::new("EXEC without MULTI"))?;
    let requests = transaction.into_requests().ok_or_else(|| {
        Error::with_code("EXECABORT Transaction discarded because of previous errors.")
    })?;
    session.broker.duration = EXEC_TIME_SLICE;
    let _deferral = session.output.defer_messages();
    session.reply([Reply::Array(requests.len())]);
    for argv in requests {
        let result = call_queued_command(session, &argv).await;
        report_error(session, result);
        session.broker.yield_if_expired().await;
    }
    session.broker.duration = TIME_SLICE;
    Ok(())
}

async fn call_queued_command(session: &mut Session<'_>, argv: &[Bytes]) -> CommandResult {
    let command = lookup_command(argv)?;
    // Redis allows SUBSCRIBE and PSUBSCRIBE in a transaction only for backward compatibility.
    if let Action::Subscribe(Kind::Shard) = command.action {
        return Err(Error::new("SSUBSCRIBE isn't allowed for a DENY BLOCKING client"));
    }
    call_command(session, command, argv).await
}

fn report_error(session: &Session<'_>, result: CommandResult) {
    if let Err(error) = result {
        session.reply([Reply::Error(&error)]);
    }
}
