//! A file cache for results that take long to compute.

use std::hash::{BuildHasher, Hash};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub fn hash_key(key: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key)
}

/// Returns the bytes that are stored under `key` in `directory`. If there are none, stores and
/// returns the result of `compute`.
pub fn get_or_compute(
    directory: &Path,
    key: impl Hash,
    compute: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let path = directory.join(format!("{:016x}", hash_key(key)));
    match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let bytes = compute()?;
            std::fs::create_dir_all(directory)?;
            // The rename is atomic, so an interrupted run leaves no partial entry.
            let mut file = tempfile::NamedTempFile::new_in(directory)?;
            file.write_all(&bytes)?;
            file.persist(&path)?;
            Ok(bytes)
        }
        result => result.with_context(|| format!("cannot read {}", path.display())),
    }
}
