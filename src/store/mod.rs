//! Containers that are independent of globs. They grow and shrink in small steps, so that no edit
//! stalls and removal frees memory.

mod bits;
mod capacity;
mod counted;
mod id_table;
pub(crate) mod ordered_map;
pub(crate) mod pages;
mod seed;
pub(crate) mod slab;
mod table;

pub(crate) use bits::iter_set_bits;
pub(crate) use capacity::{shrink_capacity, vec_memory_usage};
pub(crate) use counted::Counted;
pub(crate) use id_table::IdTable;
pub(crate) use ordered_map::OrderedMap;
pub(crate) use pages::Pages;
pub(crate) use seed::{Seed, mix_hash};
pub(crate) use slab::{Slab, SlabId};
pub(crate) use table::Table;
