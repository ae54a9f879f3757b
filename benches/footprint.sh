#!/usr/bin/env bash
# Prints the crate's clean release build time, with its dependencies, and the size that a GlobMap
# adds to a stripped binary that otherwise uses a HashMap.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
export CARGO_TARGET_DIR=$project/target CARGO_PROFILE_RELEASE_STRIP=true RUSTC_WRAPPER=

cargo init --quiet --vcs none --name footprint
cargo add --quiet globcast --path "$checkout"
cargo fetch --quiet

# measure_size MAP_TYPE LOOKUP_METHOD: builds a program that inserts, removes and looks up its
# arguments, and prints the program's size in bytes.
measure_size() {
    cat >src/main.rs <<RUST
fn main() {
    let mut map = $1::new();
    for (index, argument) in std::env::args().enumerate() {
        println!("{:?}", map.$2(&argument).into_iter().count());
        if map.remove(&argument).is_none() {
            map.insert(argument, index);
        }
    }
}
RUST
    cargo build --quiet --release && stat --format %s target/release/footprint
}

TIMEFORMAT="Clean release build: %1R s on $(nproc) cores, %1U s of user CPU time"
time cargo build --quiet --release --package globcast
size_with=$(measure_size globcast::GlobMap matches)
cargo remove --quiet globcast
size_without=$(measure_size std::collections::HashMap get)
echo "Added to a stripped binary: $(((size_with - size_without) / 1024)) KiB"
