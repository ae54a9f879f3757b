//! A paged vector.

use alloc::vec::Vec;
use core::iter::Flatten;
use core::ops::{Index, IndexMut};

use super::vec_memory_usage;

const PAGE_LEN: usize = 1024;
/// The capacity of a new page.
const MIN_PAGE_CAPACITY: usize = 8;

pub(crate) type Iter<'a, T> = Flatten<core::slice::Iter<'a, Vec<T>>>;

/// A vector that reallocates at most `PAGE_LEN` items in one operation.
///
/// Invariant: no page is empty, no page's capacity exceeds `PAGE_LEN`, and every page except the
/// last has `PAGE_LEN` items.
#[derive(Clone)]
pub(crate) struct Pages<T> {
    pages: Vec<Vec<T>>,
}

impl<T> Pages<T> {
    pub const fn new() -> Self {
        Pages { pages: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE_LEN + last.len())
    }

    /// Returns the heap bytes of the pages, excluding what the items own, in O(1) time.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        let full_page_count = self.pages.len().saturating_sub(1);
        vec_memory_usage(&self.pages)
            + full_page_count * size_of::<[T; PAGE_LEN]>()
            + self.pages.last().map_or(0, vec_memory_usage)
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        match self.pages.last_mut() {
            Some(last) if last.len() < last.capacity() => last.push(item),
            _ => self.grow_and_push(item),
        }
    }

    #[cold]
    fn grow_and_push(&mut self, item: T) {
        let page = match self.pages.last_mut() {
            Some(last) if last.len() < PAGE_LEN => last,
            _ => {
                // Most vectors have a single page.
                if self.pages.is_empty() {
                    self.pages.reserve_exact(1);
                }
                self.pages.push_mut(Vec::new())
            }
        };
        page.reserve_exact((2 * page.len()).clamp(MIN_PAGE_CAPACITY, PAGE_LEN) - page.len());
        page.push(item);
    }

    /// Removes the item at `index` and moves the last item to `index`.
    #[inline]
    pub fn swap_remove(&mut self, index: u32) -> T {
        let page = self.pages.last_mut().expect("swap_remove requires a non-empty vector");
        let last = page.pop().expect("no page is empty");
        if page.is_empty() {
            self.pages.pop();
        } else if let Some(capacity) = super::shrink_capacity(page.len(), page.capacity()) {
            page.shrink_to(capacity);
        }
        if index as usize == self.len() { last } else { core::mem::replace(&mut self[index], last) }
    }

    pub fn iter(&self) -> Iter<'_, T> {
        self.pages.iter().flatten()
    }

    /// Concatenates the pages. Does not allocate if there is only one page.
    pub fn into_vec(self) -> Vec<T> {
        let concatenate = |mut items: Vec<T>, mut page| {
            items.append(&mut page);
            items
        };
        self.pages.into_iter().reduce(concatenate).unwrap_or_default()
    }
}

impl<T> Index<u32> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.pages[index as usize / PAGE_LEN][index as usize % PAGE_LEN]
    }
}

impl<T> IndexMut<u32> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.pages[index as usize / PAGE_LEN][index as usize % PAGE_LEN]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swap_remove_matches_vec_and_shrinks_pages() {
        let (mut pages, mut model) = (Pages::new(), Vec::from_iter(0..2 * PAGE_LEN + 5));
        model.iter().for_each(|&item| pages.push(item));
        assert_eq!(pages.clone().into_vec(), model);
        while !model.is_empty() {
            let index = 7919 % model.len();
            assert_eq!(pages.swap_remove(index as u32), model.swap_remove(index));
            assert!(pages.len() == model.len() && pages.iter().eq(&model));
            assert!(pages.pages.iter().all(|page| page.capacity() <= 3 * page.len()));
        }
    }
}
