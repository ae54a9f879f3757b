//! Editing the trie. An edit follows one path, and reads one label of another pattern at each step.

use alloc::boxed::Box;
use arrayvec::ArrayVec;
use core::mem;
use smallvec::SmallVec;

use super::label::{Depth, Path};
use super::node::{Node, Terminals, Trie};
use crate::index::entry::{Bucket, Entry};
use crate::index::forest::Forest;
use crate::index::ids::{NodeId, PatternId};
use crate::index::records::Records;
use crate::store::Seed;

/// The parts of the index that an edit of the trie reads or changes.
pub(in crate::index) struct Editor<'i> {
    pub records: &'i mut Records,
    /// Is `Some` exactly when there is a group.
    pub forest: &'i mut Option<Box<Forest>>,
    /// The heap bytes of the trie's nodes.
    pub heap_bytes: &'i mut usize,
    pub seed: &'i Seed,
}

impl Editor<'_> {
    /// Adds pattern `id`, which must be absent.
    pub fn insert(&mut self, mut trie: &mut Trie, id: PatternId) {
        let segments = self.records.get_segments(id);
        let (mut path, mut depth) = (Path::new(segments, self.records.case), Depth::default());
        let has_infixes = segments.has_infixes();
        loop {
            match trie {
                Trie::Bucket(bucket) if bucket.is_full() => {
                    *trie = self.burst(*bucket, depth);
                    path = get_path(self.records, id);
                }
                Trie::Bucket(bucket) => {
                    return bucket.push(Entry::new(id, has_infixes, path.is_proven(depth)));
                }
                Trie::Node(node) => {
                    node.len += 1;
                    let Some(label) = path.get_label(depth) else {
                        let entry = Entry::new(id, has_infixes, path.is_proven(depth));
                        return self.insert_terminal(&mut node.terminals, entry);
                    };
                    depth = depth.after(&label);
                    let branch = node.get_or_insert_branch(&label, self.heap_bytes);
                    if branch.get(label.key, self.seed).is_none() {
                        let bucket =
                            Bucket::from_iter([Entry::new(id, has_infixes, path.is_proven(depth))]);
                        return branch.insert(
                            label.key,
                            Trie::Bucket(bucket),
                            self.seed,
                            self.heap_bytes,
                        );
                    }
                    trie = branch.get_mut(label.key, self.seed);
                }
            }
        }
    }

    /// Converts a full `bucket` to a node. Each entry advances by one label, so no child overflows.
    #[inline(never)]
    fn burst(&mut self, bucket: Bucket, depth: Depth) -> Trie {
        let mut node = Box::new(Node::new());
        *self.heap_bytes += node.memory_usage();
        node.len = bucket.len();
        for entry in bucket.iter() {
            let Some(label) = get_path(self.records, entry.id()).get_label(depth) else {
                self.insert_terminal(&mut node.terminals, entry);
                continue;
            };
            let branch = node.get_or_insert_branch(&label, self.heap_bytes);
            if branch.get(label.key, self.seed).is_none() {
                branch.insert(label.key, Trie::EMPTY, self.seed, self.heap_bytes);
            }
            if let Trie::Bucket(child) = branch.get_mut(label.key, self.seed) {
                child.push(self.create_entry(entry.id(), depth.after(&label)));
            }
        }
        Trie::Node(node)
    }

    fn insert_terminal(&mut self, terminals: &mut Terminals, entry: Entry) {
        if let Terminals::Bucket(bucket) = terminals
            && !bucket.is_full()
        {
            return bucket.push(entry);
        }
        let create_forest = || Box::new(Forest::new(self.records.case, self.seed.clone()));
        let forest = self.forest.get_or_insert_with(create_forest);
        match *terminals {
            Terminals::Group(root) => forest.insert(root, &[entry], self.records),
            Terminals::Bucket(bucket) => {
                let entries = ArrayVec::<_, { Bucket::CAPACITY + 1 }>::from_iter(
                    bucket.iter().chain([entry]),
                );
                let root = forest.insert_root();
                forest.insert(root, &entries, self.records);
                *terminals = Terminals::Group(root);
            }
        }
    }

    /// Removes pattern `id`, which must be present.
    pub fn remove(&mut self, mut trie: &mut Trie, id: PatternId) {
        let (path, mut depth) = (get_path(self.records, id), Depth::default());
        loop {
            match trie {
                Trie::Bucket(bucket) => return bucket.remove(id),
                Trie::Node(node) if node.len == Bucket::CAPACITY => {
                    return *trie = self.merge(mem::replace(trie, Trie::EMPTY), depth, id);
                }
                Trie::Node(node) => {
                    node.len -= 1;
                    let Some(label) = path.get_label(depth) else {
                        return self.remove_terminal(&mut node.terminals, id);
                    };
                    let index = node
                        .find_branch(&label)
                        .expect("a branch on a stored pattern's path is missing");
                    let child = node.branches[index].get(label.key, self.seed);
                    if matches!(child, Some(Trie::Bucket(bucket)) if bucket.as_single().is_some()) {
                        return node.remove_edge(index, label.key, self.seed, self.heap_bytes);
                    }
                    (trie, depth) =
                        (node.branches[index].get_mut(label.key, self.seed), depth.after(&label));
                }
            }
        }
    }

    /// Builds a bucket from the entries of `trie`, except for pattern `removed`.
    #[inline(never)]
    fn merge(&mut self, trie: Trie, depth: Depth, removed: PatternId) -> Trie {
        let mut ids = ArrayVec::<PatternId, { Bucket::CAPACITY }>::new();
        let mut pending = SmallVec::<Trie, 4>::inline([trie]);
        while let Some(trie) = pending.pop() {
            let bucket = match trie {
                Trie::Bucket(bucket) => bucket,
                Trie::Node(mut node) => {
                    *self.heap_bytes -= node.memory_usage();
                    node.drain_children(|child| pending.push(child));
                    match node.terminals {
                        Terminals::Bucket(bucket) => bucket,
                        Terminals::Group(root) => self.dissolve_group(root),
                    }
                }
            };
            ids.extend(bucket.iter().map(Entry::id).filter(|&id| id != removed));
        }
        // The order of the tables depends on the seed, and must not be exposed.
        ids.sort_unstable();
        Trie::Bucket(ids.into_iter().map(|id| self.create_entry(id, depth)).collect())
    }

    fn remove_terminal(&mut self, terminals: &mut Terminals, id: PatternId) {
        if let (&mut Terminals::Group(root), Some(forest)) = (&mut *terminals, &mut *self.forest) {
            if forest.nodes[root].len as usize > Bucket::CAPACITY {
                return forest.remove(id, self.records);
            }
            *terminals = Terminals::Bucket(self.dissolve_group(root));
        }
        if let Terminals::Bucket(bucket) = terminals {
            bucket.remove(id);
        }
    }

    /// Removes the group of `root`, which must fit in a bucket, and returns its entries.
    fn dissolve_group(&mut self, root: NodeId) -> Bucket {
        let mut bucket = Bucket::EMPTY;
        self.forest.take_if(|forest| {
            forest.remove_tree(root, |entry| bucket.push(entry));
            forest.nodes.len() == 0
        });
        bucket
    }

    fn create_entry(&self, id: PatternId, depth: Depth) -> Entry {
        Entry::new(
            id,
            self.records.get_segments(id).has_infixes(),
            get_path(self.records, id).is_proven(depth),
        )
    }
}

#[inline(always)]
pub(super) fn get_path(records: &Records, id: PatternId) -> Path<'_> {
    Path::new(records.get_segments(id), records.case)
}
