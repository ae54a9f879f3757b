//! Items with stable integer ids.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter::Flatten;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use super::capacity::{build_boxed_array, vec_memory_usage};
use super::counted::Counted;

/// A page stays allocated as long as one of its items does, so pages are small.
const PAGE_LEN: usize = u8::BITS as usize;

type Items<Pages> = Counted<Flatten<Flatten<Flatten<Pages>>>>;
pub(crate) type Iter<'a, T> = Items<core::slice::Iter<'a, Option<Page<T>>>>;
pub(crate) type IterMut<'a, T> = Items<core::slice::IterMut<'a, Option<Page<T>>>>;
pub(crate) type IntoIter<T> = Items<alloc::vec::IntoIter<Option<Page<T>>>>;

/// The id type of one slab, which keeps its ids apart from those of other slabs.
pub(crate) trait SlabId: Copy {
    fn from_index(index: u32) -> Self;
    fn to_index(self) -> u32;
}

/// Assigns each item an id, which is reused after the item's removal. Items never move, and two
/// slabs that receive the same edits assign the same ids.
///
/// Invariants: `vacant_masks` has a bit for each vacant slot of each page, and `open_pages` lists
/// the pages that have a vacant slot. A page is allocated exactly when it holds an item.
#[derive(Clone)]
pub(crate) struct Slab<T, I> {
    pages: Vec<Option<Page<T>>>,
    vacant_masks: Vec<u8>,
    open_pages: Vec<u32>,
    allocated_page_count: usize,
    len: usize,
    id_type: PhantomData<I>,
}

#[derive(Clone)]
pub(crate) struct Page<T>(Box<[Option<T>; PAGE_LEN]>);

#[inline(always)]
fn to_page_and_slot(index: u32) -> (usize, usize) {
    (index as usize / PAGE_LEN, index as usize % PAGE_LEN)
}

#[cold]
#[inline(never)]
fn panic_on_vacant(index: u32) -> ! {
    panic!("slab id {index} is vacant")
}

impl<T, I: SlabId> Slab<T, I> {
    pub fn new() -> Self {
        let (pages, vacant_masks, open_pages) = (Vec::new(), Vec::new(), Vec::new());
        Slab {
            pages,
            vacant_masks,
            open_pages,
            allocated_page_count: 0,
            len: 0,
            id_type: PhantomData,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns an exclusive upper bound on the indices in use.
    pub fn index_limit(&self) -> usize {
        self.pages.len() * PAGE_LEN
    }

    #[inline]
    pub fn insert(&mut self, item: T) -> I {
        let page = self.open_pages.last().map_or_else(|| self.pages.len(), |&page| page as usize);
        if page == self.pages.len() {
            self.pages.push(None);
            self.vacant_masks.push(u8::MAX);
            self.open_pages.push(page as u32);
        }
        let vacant_mask = &mut self.vacant_masks[page];
        let slot = vacant_mask.trailing_zeros() as usize;
        *vacant_mask &= *vacant_mask - 1;
        if *vacant_mask == 0 {
            self.open_pages.pop();
        }
        let allocate_page = || {
            self.allocated_page_count += 1;
            Page(build_boxed_array(|| None))
        };
        self.pages[page].get_or_insert_with(allocate_page).0[slot] = Some(item);
        self.len += 1;
        I::from_index((page * PAGE_LEN + slot) as u32)
    }

    #[inline]
    pub fn remove(&mut self, id: I) -> T {
        let item = self.get_slot_mut(id).and_then(Option::take);
        let item = item.unwrap_or_else(|| panic_on_vacant(id.to_index()));
        let (page, slot) = to_page_and_slot(id.to_index());
        let vacant_mask = &mut self.vacant_masks[page];
        if *vacant_mask == 0 {
            self.open_pages.push(page as u32);
        }
        *vacant_mask |= 1 << slot;
        if *vacant_mask == u8::MAX {
            self.pages[page] = None;
            self.allocated_page_count -= 1;
        }
        self.len -= 1;
        if self.len == 0 {
            *self = Slab::new();
        }
        item
    }

    #[inline(always)]
    pub fn get(&self, id: I) -> Option<&T> {
        let (page, slot) = to_page_and_slot(id.to_index());
        self.pages.get(page)?.as_ref()?.0[slot].as_ref()
    }

    #[inline(always)]
    fn get_slot_mut(&mut self, id: I) -> Option<&mut Option<T>> {
        let (page, slot) = to_page_and_slot(id.to_index());
        Some(&mut self.pages.get_mut(page)?.as_mut()?.0[slot])
    }

    /// Returns the first id in use whose index is `min_index` or more.
    pub fn find_next_id(&self, min_index: u32) -> Option<I> {
        let (first_page, mut skipped_count) = to_page_and_slot(min_index);
        (first_page..self.vacant_masks.len()).find_map(|page| {
            let used_mask =
                !self.vacant_masks[page] & u8::MAX << core::mem::take(&mut skipped_count);
            used_mask.lowest_one().map(|slot| I::from_index((page * PAGE_LEN) as u32 + slot))
        })
    }

    /// Returns the ids in use, in ascending order.
    #[cfg(feature = "internals")]
    pub fn ids(&self) -> impl Iterator<Item = I> {
        core::iter::successors(self.find_next_id(0), |id| self.find_next_id(id.to_index() + 1))
    }

    /// Drops the pages after the last item, and frees spare capacity.
    pub fn shrink_to_fit(&mut self) {
        let page_count = self.pages.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.pages.truncate(page_count);
        self.vacant_masks.truncate(page_count);
        self.open_pages.retain(|&page| (page as usize) < page_count);
        self.pages.shrink_to_fit();
        self.vacant_masks.shrink_to_fit();
        self.open_pages.shrink_to_fit();
    }

    /// Returns the slab's heap bytes, without those that the items own, in O(1) time.
    pub fn memory_usage(&self) -> usize {
        vec_memory_usage(&self.pages)
            + vec_memory_usage(&self.vacant_masks)
            + vec_memory_usage(&self.open_pages)
            + self.allocated_page_count * size_of::<[Option<T>; PAGE_LEN]>()
    }

    pub fn iter(&self) -> Iter<'_, T> {
        Counted::new(self.pages.iter().flatten().flatten().flatten(), self.len)
    }

    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        Counted::new(self.pages.iter_mut().flatten().flatten().flatten(), self.len)
    }

    pub fn into_iter(self) -> IntoIter<T> {
        Counted::new(self.pages.into_iter().flatten().flatten().flatten(), self.len)
    }
}

impl<T, I: SlabId> Index<I> for Slab<T, I> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        self.get(id).unwrap_or_else(|| panic_on_vacant(id.to_index()))
    }
}

impl<T, I: SlabId> IndexMut<I> for Slab<T, I> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.get_slot_mut(id)
            .and_then(Option::as_mut)
            .unwrap_or_else(|| panic_on_vacant(id.to_index()))
    }
}

impl<'a, T> IntoIterator for &'a Page<T> {
    type Item = &'a Option<T>;
    type IntoIter = core::slice::Iter<'a, Option<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Page<T> {
    type Item = &'a mut Option<T>;
    type IntoIter = core::slice::IterMut<'a, Option<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}

impl<T> IntoIterator for Page<T> {
    type Item = Option<T>;
    type IntoIter = alloc::vec::IntoIter<Option<T>>;

    fn into_iter(self) -> Self::IntoIter {
        <[_]>::into_vec(self.0).into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl SlabId for u32 {
        fn from_index(index: u32) -> u32 {
            index
        }

        fn to_index(self) -> u32 {
            self
        }
    }

    #[test]
    fn insert_reuses_vacant_ids_and_remove_frees_empty_pages() {
        let mut slab = Slab::<u32, u32>::new();
        assert!((0..100).all(|item| slab.insert(item) == item));
        let removed = || (0..100).filter(|id| id % 40 != 5);
        assert!(removed().all(|id| slab.remove(id) == id));
        assert!(slab.iter().eq(&[5, 45, 85]) && slab.find_next_id(6) == Some(45));
        assert_eq!((slab.pages.iter().flatten().count(), slab.allocated_page_count), (3, 3));

        assert!(removed().all(|item| slab.insert(item) < 104));
        assert_eq!((slab.len(), slab[45]), (100, 45));
    }

    #[test]
    fn memory_usage_equals_the_allocated_bytes() {
        let (mut slab, mut allocated) = (Slab::<u32, u32>::new(), 0);
        for step in 0..200 {
            let edit = || _ = if step < 100 { slab.insert(step) } else { slab.remove(step - 100) };
            allocated += allocation_counter::measure(edit).bytes_current;
            assert_eq!(slab.memory_usage() as i64, allocated, "step {step}");
        }
    }

    #[test]
    fn shrink_to_fit_drops_only_trailing_pages() {
        let mut slab = Slab::<u32, u32>::new();
        (0..100).for_each(|item| _ = slab.insert(item));
        (0..100).filter(|&id| id != 20).for_each(|id| _ = slab.remove(id));
        slab.shrink_to_fit();
        assert!((0..23).all(|item| slab.insert(item) < 24));
        assert_eq!((slab.insert(0), slab[20]), (24, 20));
    }
}
