//! The burst trie over all patterns' affixes.
//!
//! The literals of a pattern's prefix, and then those of its suffix, form a path of [`label`]s. A
//! search follows every matching path. The trie is only as deep as it takes to separate its
//! entries, and those whose paths end at one node form a group in the atom forest.

mod branch;
mod edit;
#[cfg(feature = "internals")]
mod invariants;
mod label;
mod length_filter;
mod node;

pub(super) use branch::Branch;
pub(super) use edit::Editor;
pub(super) use node::{Node, Terminals, Trie};
