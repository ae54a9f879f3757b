//! The task that serves one connection.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::BufMut;
use parking_lot::Mutex;
use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::sync::Notify;

use crate::broker::{Broker, ClientId};
use crate::commands;
use crate::limits::Limits;
use crate::output_buffer::OutputBuffer;
use crate::request::Parser;
use crate::session::{ClientState, Session};
use crate::time_slice::TimeSlice;
use crate::transaction::Transaction;

/// The number of unanswered keepalive probes that ends a connection.
const KEEPALIVE_PROBES: u32 = 3;

/// Registers a client, serves it until the connection ends, and releases its resources.
pub async fn serve_client(mut socket: TcpStream, broker: Arc<Mutex<Broker>>, limits: Limits) {
    let output = Arc::new(OutputBuffer::new(limits));
    let input_eviction = Arc::new(Notify::new());
    let Some(id) = broker.lock().add_client(&output, &input_eviction) else {
        _ = socket.write_all(b"-ERR max number of clients reached\r\n").await;
        return;
    };
    if let Err(error) = configure_socket(&socket, limits.tcp_keepalive) {
        eprintln!("broker: cannot set the socket options of client {id}: {error}");
    }
    let (mut reader, writer) = socket.split();
    let read_input = async {
        process_input(&mut reader, id, &output, &input_eviction, &broker, limits).await;
        broker.lock().set_input_size(id, 0);
        output.close_after_reply();
        commands::remove_subscriptions(&mut TimeSlice::acquire(&broker), id).await;
        discard_input(reader, &output).await;
    };
    // Neither future cancels the other, so a started transaction always completes.
    tokio::join!(read_input, write_output(writer, &output));
    broker.lock().clients.remove(&id);
}

/// Disables Nagle's algorithm, and enables keepalive with Redis's schedule: an unreachable
/// peer is disconnected after twice `keepalive_seconds`.
fn configure_socket(socket: &TcpStream, keepalive_seconds: u16) -> io::Result<()> {
    socket.set_nodelay(true)?;
    if keepalive_seconds == 0 {
        return Ok(());
    }
    let idle_time = Duration::from_secs(keepalive_seconds.into());
    let interval = (idle_time / KEEPALIVE_PROBES).max(Duration::from_secs(1));
    let keepalive = TcpKeepalive::new().with_time(idle_time).with_interval(interval);
    SockRef::from(socket).set_tcp_keepalive(&keepalive.with_retries(KEEPALIVE_PROBES))
}

/// Reads and executes requests until the peer closes, `output` is closed or the client is evicted.
async fn process_input(
    reader: &mut ReadHalf<'_>,
    id: ClientId,
    output: &Arc<OutputBuffer>,
    input_eviction: &Notify,
    broker: &Mutex<Broker>,
    limits: Limits,
) {
    let mut parser = Parser::new(limits.max_request);
    let (mut state, mut deadline) = (ClientState::default(), pin!(output.wait_for_deadline()));
    let (mut evicted, mut input_size) = (pin!(input_eviction.notified()), 0);
    while !output.is_closed() {
        let has_more_input = {
            let mut buffer = parser.spare_capacity();
            let capacity = buffer.chunk_mut().len();
            tokio::select! {
                biased;
                () = &mut deadline => return,
                () = &mut evicted => {
                    let broker = TimeSlice::acquire(broker);
                    let session = Session { id, output, state: &mut state, broker };
                    return commands::report_input_eviction(&session);
                }
                read = reader.read_buf(&mut buffer) => match read {
                    Ok(len @ 1..) => len == capacity,
                    _ => return,
                },
            }
        };
        // Requests are parsed before the lock is acquired and dropped after it is released.
        let requests = Vec::from_iter(&mut parser);
        if !requests.is_empty() {
            let mut session =
                Session { id, output, state: &mut state, broker: TimeSlice::acquire(broker) };
            for request in &requests {
                commands::process_request(&mut session, request).await;
                session.broker.yield_if_expired().await;
            }
        }
        let transaction_size = state.transaction.as_ref().map_or(0, Transaction::size);
        let new_size = parser.buffered_size() + transaction_size;
        if new_size != input_size {
            input_size = new_size;
            broker.lock().set_input_size(id, input_size);
        }
        // A client that sends continuously must not starve the other tasks on this thread.
        if has_more_input {
            tokio::task::yield_now().await;
        }
    }
}

/// Reads until EOF or the deadline. Closing a socket with unread input sends a TCP reset, which can
/// discard the last reply.
async fn discard_input(mut reader: ReadHalf<'_>, output: &OutputBuffer) {
    let mut sink = tokio::io::sink();
    tokio::select! {
        _ = tokio::io::copy(&mut reader, &mut sink) => {}
        () = output.wait_for_deadline() => {}
    }
}

async fn write_output(writer: WriteHalf<'_>, output: &OutputBuffer) {
    tokio::select! {
        result = output.drain_into(writer) => if result.is_err() {
            output.disconnect();
        },
        () = output.wait_for_deadline() => {}
    }
}
