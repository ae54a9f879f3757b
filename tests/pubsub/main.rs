//! Tests of the registry's results, limits, panic safety, locking, work and heap.

#[path = "../common/mod.rs"]
mod common;
mod iter;
mod limits;
mod model;
mod model_check;
mod panic_safety;
mod scale;
mod scan;
mod shared;

use globcast::pubsub::{Cursor, Kind, Name, Registry};

const KINDS: [Kind; 3] = [Kind::Channel, Kind::Pattern, Kind::Shard];

/// The length of each name, the number of names and the expected length of a batch.
const BATCH_CASES: [(usize, usize, usize); 3] = [(8, 3000, 256), (40_000, 30, 2), (65_536, 6, 1)];

/// Returns `count` distinct names of `len` bytes.
fn generate_names(len: usize, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |i| format!("{i:08}") + &"a".repeat(len - 8))
}

/// Returns the names of a complete scan, in the order of their visits.
fn scan_all<C, V>(
    registry: &Registry<C, V>,
    kind: Kind,
    filter: Option<&globcast::Glob>,
) -> Result<Vec<Name>, globcast::pubsub::LimitError> {
    let (mut names, mut next) = (Vec::new(), Some(Cursor::START));
    while let Some(cursor) = next {
        next = registry.scan(kind, cursor, filter, |name| names.push(name.clone()))?;
    }
    Ok(names)
}
