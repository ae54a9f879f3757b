//! An iterator adapter with an explicit length.

use core::iter::FusedIterator;

/// Implements `ExactSizeIterator` for a chained or flattened iterator whose length is known.
#[derive(Clone, Default)]
pub(crate) struct Counted<I> {
    items: I,
    len: usize,
}

impl<I> Counted<I> {
    /// `items` must yield exactly `len` items.
    #[inline]
    pub fn new(items: I, len: usize) -> Self {
        Counted { items, len }
    }
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        self.len = self.len.checked_sub(1)?;
        self.items.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }

    /// Delegates to `items`, whose `fold` compiles to one loop per slice.
    #[inline]
    fn fold<B, F: FnMut(B, I::Item) -> B>(self, init: B, f: F) -> B {
        self.items.fold(init, f)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Counted<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.len = self.len.checked_sub(1)?;
        self.items.next_back()
    }
}

impl<I: Iterator> ExactSizeIterator for Counted<I> {}

impl<I: Iterator> FusedIterator for Counted<I> {}
