//! Gives the shared library of a plain `cargo build` a SONAME.
//!
//! Without a SONAME, a program that links the library by path records that path and runs nowhere
//! else. The name has no version because Cargo writes only `libglobcast.so`, and the dynamic loader
//! must find a file with the same name. cargo-c installs versioned files and sets its own SONAME.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_elf = env::var_os("CARGO_CFG_UNIX").is_some()
        && env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor != "apple");
    if is_elf && !cfg!(feature = "capi") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libglobcast.so");
    }
}
