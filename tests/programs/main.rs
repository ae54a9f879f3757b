//! Tests that run programs: the examples, and real Redis servers and clients.
//!
//! Those that need more than Rust are ignored. `.ci/run` installs what they need and runs them.

mod broker_against_redis;
mod broker_commands;
mod broker_connections;
mod broker_limits;
mod broker_parser;
mod harness;
mod matcher_against_redis;
mod publish;
mod real_clients;
mod workloads;
