//! Server processes on ephemeral loopback ports, and a client that returns raw reply bytes.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bytes::{Bytes, BytesMut};
use resp_rs::ParseError;
use resp_rs::resp3::{self, Frame};

const TIMEOUT: Duration = Duration::from_secs(30);
/// Installed by `.ci/clients`.
const REDIS_SERVER: &str = "target/redis/bin/redis-server";

/// Builds the example `name` in the current profile, and returns a command that runs it.
pub fn build_example(name: &str) -> Command {
    let profile = if cfg!(debug_assertions) { "--profile=test" } else { "--release" };
    let build = escargot::CargoBuild::new().example(name).arg(profile);
    build.run().expect("the example builds").command()
}

/// A server process that is killed on drop.
pub struct Server {
    process: Child,
    pub port: u16,
}

impl Server {
    pub fn start_broker(options: &[&str]) -> Server {
        Server::spawn_broker(build_example("broker").args(options))
    }

    /// Starts a broker with `command`, which may be a wrapper that calls `exec`.
    pub fn spawn_broker(command: &mut Command) -> Server {
        let process = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn();
        let mut server = Server { process: process.expect("the broker starts"), port: 0 };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port = line
            .trim()
            .strip_prefix("listening on 127.0.0.1:")
            .expect("the broker prints a loopback address");
        server.port = port.parse().unwrap();
        server
    }

    pub fn start_redis() -> Server {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let process = Command::new(REDIS_SERVER)
            .args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""])
            .stdout(Stdio::null())
            .spawn();
        let server = Server { process: process.expect(".ci/clients installs redis-server"), port };
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    }

    pub fn connect(&self) -> Client {
        let socket = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        socket.set_nodelay(true).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.set_write_timeout(Some(TIMEOUT)).unwrap();
        Client { socket, unparsed: Bytes::new() }
    }

    /// Connects a client and subscribes it to `name` with the command `command_name`.
    pub fn connect_subscriber(&self, command_name: &str, name: &str) -> Client {
        let mut client = self.connect();
        assert!(client.call(&[command_name, name]).ends_with(b":1\r\n"));
        client
    }

    /// Returns the server's peak resident set size in MB. Needs Linux.
    pub fn read_peak_rss_megabytes(&self) -> usize {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        kibibytes.parse::<usize>().unwrap() * 1024 / 1_000_000
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Polls `condition` until it returns `true`. Panics after [`TIMEOUT`].
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "the condition is still false after {TIMEOUT:?}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Client {
    socket: TcpStream,
    unparsed: Bytes,
}

impl Client {
    /// Sends a command. Write errors are ignored: the next read reports a closed connection.
    pub fn send(&mut self, argv: &[impl AsRef<[u8]>]) {
        self.send_raw(encode_request(argv));
    }

    pub fn send_raw(&mut self, bytes: impl AsRef<[u8]>) {
        _ = self.socket.write_all(bytes.as_ref());
    }

    /// Returns the next frame and its bytes, or `None` if the server has closed the connection.
    pub fn read_frame(&mut self) -> Option<(Frame, Bytes)> {
        loop {
            match resp3::parse_frame(self.unparsed.clone()) {
                Ok((frame, rest)) => {
                    return Some((frame, self.unparsed.split_to(self.unparsed.len() - rest.len())));
                }
                Err(ParseError::Incomplete) => {}
                Err(error) => panic!("{error}: {:?}", self.unparsed),
            }
            // resp-rs reparses the frame after each read, so the read size grows with the frame.
            let mut chunk = vec![0; self.unparsed.len().clamp(1 << 14, 1 << 22)];
            match self.socket.read(&mut chunk) {
                Ok(len @ 1..) => {
                    let mut unparsed = BytesMut::from(std::mem::take(&mut self.unparsed));
                    unparsed.extend_from_slice(&chunk[..len]);
                    self.unparsed = unparsed.freeze();
                }
                Err(error) if error.kind() != ErrorKind::ConnectionReset => panic!("{error}"),
                _ => return None,
            }
        }
    }

    /// Returns whether any bytes have arrived, without blocking.
    pub fn has_input(&self) -> bool {
        self.socket.set_nonblocking(true).unwrap();
        let has_input = !self.unparsed.is_empty() || self.socket.peek(&mut [0]).is_ok();
        self.socket.set_nonblocking(false).unwrap();
        has_input
    }

    /// Sends a command and returns the bytes of the next frame.
    pub fn call(&mut self, argv: &[impl AsRef<[u8]>]) -> Bytes {
        self.send(argv);
        self.read_reply()
    }

    /// Returns the bytes of the next frame. Panics if the connection is closed.
    pub fn read_reply(&mut self) -> Bytes {
        self.read_frame().expect("the connection is open").1
    }

    /// Sends a command and returns its integer reply.
    pub fn call_integer(&mut self, argv: &[impl AsRef<[u8]>]) -> usize {
        self.send(argv);
        match self.read_frame() {
            Some((Frame::Integer(count), _)) => count.try_into().unwrap(),
            other => panic!("{other:?} is not an integer"),
        }
    }
}

/// Encodes `argv` as a RESP array of bulk strings.
pub fn encode_request(argv: &[impl AsRef<[u8]>]) -> Bytes {
    let to_bulk = |arg: &[u8]| Frame::BulkString(Some(Bytes::copy_from_slice(arg)));
    resp3::frame_to_bytes(&Frame::Array(Some(
        argv.iter().map(|arg| to_bulk(arg.as_ref())).collect(),
    )))
}

/// Returns the elements of an array or a push, and an empty slice for other frames.
pub fn get_elements(frame: &Frame) -> &[Frame] {
    frame.as_array().or(frame.as_push()).unwrap_or_default()
}
