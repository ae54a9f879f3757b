//! Times a match through the shared library, with and without the `std` feature, against
//! `GlobMap::for_each_match` in Rust.

use std::error::Error;
use std::ffi::{c_char, c_int, c_void};
use std::path::Path;
use std::{env, ptr};

use globcast::GlobMap;
use libloading::{Library, Symbol};
use testkit::timing::{batch, geometric_mean, time_batches_interleaved};
use testkit::workloads::{FAMILIES, Workload};

/// Small sets use Teddy and memchr, which lose their runtime SIMD detection without `std`.
const PATTERN_COUNTS: [usize; 2] = [10, 10_000];
const CHANNEL_COUNT: usize = 40_000;
const SEED: u64 = 1;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The work that each side does per match: it reads the pattern's length and the value.
#[derive(Debug, Default, PartialEq)]
struct MatchSummary {
    match_count: usize,
    checksum: usize,
}

impl MatchSummary {
    fn record(&mut self, pattern_len: usize, value: usize) {
        self.match_count += 1;
        self.checksum += pattern_len + value;
    }
}

type VisitFn = extern "C" fn(*const c_char, usize, *mut c_void, &mut MatchSummary) -> c_int;
type NewFn = unsafe extern "C" fn(c_int) -> *mut c_void;
type InsertFn = unsafe extern "C" fn(*mut c_void, *const u8, usize, *mut c_void) -> c_int;
type ForEachMatchFn =
    unsafe extern "C" fn(*mut c_void, *const u8, usize, VisitFn, &mut MatchSummary) -> usize;
type FreeFn = unsafe extern "C" fn(*mut c_void);

/// A `globcast_map` from each pattern to its index.
///
/// Invariant: `map` came from `globcast_map_new`, and only `drop` frees it.
struct CMap<'l> {
    map: *mut c_void,
    for_each_match: Symbol<'l, ForEachMatchFn>,
    free: Symbol<'l, FreeFn>,
}

impl<'l> CMap<'l> {
    fn new(library: &'l Library, patterns: &[String]) -> Result<CMap<'l>> {
        // SAFETY: The function types agree with the header, and each string is valid for its call.
        unsafe {
            let insert = library.get::<InsertFn>(b"globcast_map_insert")?;
            let map = library.get::<NewFn>(b"globcast_map_new")?(0);
            for (index, pattern) in patterns.iter().enumerate() {
                let value = ptr::without_provenance_mut(index);
                assert_eq!(insert(map, pattern.as_ptr(), pattern.len(), value), 1);
            }
            let for_each_match = library.get(b"globcast_map_for_each_match")?;
            Ok(CMap { map, for_each_match, free: library.get(b"globcast_map_free")? })
        }
    }

    fn summarize_matches(&self, channel: &str) -> MatchSummary {
        extern "C" fn record_match(
            _: *const c_char,
            len: usize,
            value: *mut c_void,
            summary: &mut MatchSummary,
        ) -> c_int {
            summary.record(len, value.addr());
            0
        }
        let mut summary = MatchSummary::default();
        let (data, len) = (channel.as_ptr(), channel.len());
        // SAFETY: `self.map` is live, and `record_match` does not modify it.
        unsafe { (self.for_each_match)(self.map, data, len, record_match, &mut summary) };
        summary
    }
}

impl Drop for CMap<'_> {
    fn drop(&mut self) {
        // SAFETY: `self.map` is live, and is not used again.
        unsafe { (self.free)(self.map) }
    }
}

/// Builds the shared library with only `features`, as a user would, and loads it.
fn load_library(features: &str) -> Result<Library> {
    // Each build has its own directory, because both write the same file name.
    let target_directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("build-{features}"));
    let messages = escargot::CargoBuild::new()
        .manifest_path(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"))
        .target_dir(target_directory)
        .no_default_features()
        .features(features)
        .release()
        .exec()?;
    for message in messages {
        if let escargot::format::Message::CompilerArtifact(artifact) = message?.decode()?
            && artifact.target.kind.iter().any(|kind| kind == "cdylib")
            && let Some(path) = artifact
                .filenames
                .iter()
                .find(|path| path.extension() == Some(env::consts::DLL_EXTENSION.as_ref()))
        {
            // SAFETY: The library is this crate, which has no initializers or finalizers.
            return Ok(unsafe { Library::new(path.as_os_str()) }?);
        }
    }
    Err(format!("cargo built no shared library with features {features:?}").into())
}

/// Checks that all three maps agree, and returns the nanoseconds per channel in Rust and through
/// each of `libraries`.
fn measure_family(
    libraries: &[Library; 2],
    family: &str,
    pattern_count: usize,
) -> Result<[f64; 3]> {
    let Workload { patterns, channels } = Workload::new(family, pattern_count, CHANNEL_COUNT, SEED);
    let c_maps = [CMap::new(&libraries[0], &patterns)?, CMap::new(&libraries[1], &patterns)?];
    let rust_map: GlobMap<Box<[u8]>, usize> =
        patterns.iter().map(|pattern| pattern.as_bytes().into()).zip(0..).collect();
    let summarize_in_rust = |channel: &String| {
        let mut summary = MatchSummary::default();
        rust_map.for_each_match(channel, |pattern, &value| summary.record(pattern.len(), value));
        summary
    };

    let has_match = channels.iter().any(|channel| summarize_in_rust(channel).match_count > 0);
    assert!(has_match, "{family}: no channel matches");
    for channel in &channels {
        let expected = summarize_in_rust(channel);
        for c_map in &c_maps {
            assert_eq!(c_map.summarize_matches(channel), expected, "{family}: {channel}");
        }
    }
    let mut in_rust = batch(|channel| summarize_in_rust(channel).checksum);
    let [mut with_std, mut without_std] = c_maps
        .each_ref()
        .map(|c_map| batch(|channel: &String| c_map.summarize_matches(channel).checksum));
    Ok(time_batches_interleaved(&channels, [&mut in_rust, &mut with_std, &mut without_std]))
}

fn main() -> Result<()> {
    let libraries = [load_library("std")?, load_library("")?];
    for pattern_count in PATTERN_COUNTS {
        println!("\n## {pattern_count} patterns\n");
        println!("| Family | Rust, ns | C / Rust | C without std / C |\n|---|---:|---:|---:|");
        let mut ratios = Vec::new();
        for family in FAMILIES {
            let [rust_ns, std_ns, no_std_ns] = measure_family(&libraries, family, pattern_count)?;
            let row = [std_ns / rust_ns, no_std_ns / std_ns];
            println!("| {family} | {rust_ns:.0} | {:.2} | {:.2} |", row[0], row[1]);
            ratios.push(row);
        }
        let get_column = |index: usize| ratios.iter().map(move |row| row[index]);
        let means = [0, 1].map(|index| geometric_mean(get_column(index)));
        let maximums = [0, 1].map(|index| get_column(index).fold(0.0, f64::max));
        println!("| Geometric mean | | {:.2} | {:.2} |", means[0], means[1]);
        println!("| Maximum | | {:.2} | {:.2} |", maximums[0], maximums[1]);
    }
    Ok(())
}
