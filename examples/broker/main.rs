//! A pub/sub broker that is compatible with Redis clients. It stores no keys.
//!
//! `cargo run --release --example broker -- --port 6380`

mod broker;
mod byte_queue;
mod commands;
mod connection;
mod limits;
mod output_buffer;
mod reply;
mod request;
mod session;
mod time_slice;
mod transaction;

use std::net::IpAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use parking_lot::Mutex;
use tokio::net::TcpListener;

use broker::Broker;
use limits::Limits;

/// The delay before retrying a failed `accept`.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// A pub/sub broker for the Redis protocol.
#[derive(Parser)]
struct Options {
    /// The address to listen on. There is no authentication.
    #[arg(long, default_value = "127.0.0.1")]
    bind: IpAddr,
    /// The port to listen on, or 0 for an ephemeral port.
    #[arg(long, default_value_t = 6380)]
    port: u16,
    #[command(flatten)]
    limits: Limits,
}

#[tokio::main]
async fn main() -> ExitCode {
    let Options { bind, port, mut limits } = Options::parse();
    if let Err(error) = limits.adjust_open_file_limit() {
        eprintln!("broker: cannot raise the open file limit: {error}");
        return ExitCode::FAILURE;
    }
    let listener = match TcpListener::bind((bind, port)).await {
        Ok(listener) => listener,
        Err(error) => {
            eprintln!("broker: cannot listen on {bind} port {port}: {error}");
            return ExitCode::FAILURE;
        }
    };
    println!("listening on {}", listener.local_addr().expect("the listener is bound"));

    let broker = Arc::new(Mutex::new(Broker::new(limits)));
    loop {
        match listener.accept().await {
            Ok((socket, _)) => {
                _ = tokio::spawn(connection::serve_client(socket, broker.clone(), limits))
            }
            Err(error) => {
                // Errors such as file descriptor exhaustion are temporary.
                eprintln!("broker: cannot accept a connection: {error}");
                tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
            }
        }
    }
}
