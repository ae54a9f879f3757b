//! The oracles, generators and workloads that globcast's tests, fuzzers and benchmarks share.

pub mod adversarial;
pub mod check;
pub mod generate;
pub mod model;
pub mod reference;
pub mod regex;
pub mod relations;
pub mod timing;
pub mod workloads;
