//! The tokens of a pattern that a matcher tests.

use crate::index::chunk::Side;
use crate::index::config::{
    TOKEN_WINDOW_INFIX_COUNT, TOKEN_WINDOW_LEN, TOKEN_WINDOW_REACH, TOKEN_WINDOW_STEP,
};
use crate::index::ids::PatternId;
use crate::index::records::Records;
use crate::pattern::Segment;

/// Which of a pattern's tokens are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::index) enum Layout {
    /// For each side, the window of the affix that starts at this distance from the subject's end.
    Anchored([Option<u8>; 2]),
    /// A window of one infix, at every offset of the subject.
    Unanchored,
}

impl Layout {
    /// The layout that tests the most selective classes of pattern `id`.
    pub fn for_pattern(id: PatternId, records: &Records) -> Layout {
        Tokens::new(id, records).layout
    }
}

/// A token's side, and its distance from that side's end. Unanchored positions are forward.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub side: Side,
    pub distance: u8,
}

pub(super) struct Tokens<'r> {
    pub layout: Layout,
    /// The prefix and the suffix, or the window of the infix and an unused segment.
    segments: [Segment<'r>; 2],
}

impl<'r> Tokens<'r> {
    /// The result depends only on the pattern, of which a bounded part is read.
    pub fn new(id: PatternId, records: &'r Records) -> Self {
        let (prefix, suffix) = records.get_segments(id).split_affixes(records.case);
        let windows = [find_window(prefix, Side::Forward), find_window(suffix, Side::Reverse)];
        let anchored_score: u32 = windows.iter().flatten().map(|window| window.score).sum();

        let infixes = records.get_infixes(id);
        let skipped = TOKEN_WINDOW_INFIX_COUNT
            ..infixes.clone().count().saturating_sub(TOKEN_WINDOW_INFIX_COUNT);
        let unanchored = infixes
            .enumerate()
            .filter(|(index, _)| !skipped.contains(index))
            .filter_map(|(_, infix)| Some((infix, find_window(infix, Side::Forward)?)))
            .max_by_key(|(_, window)| window.score)
            .filter(|(_, window)| window.score > anchored_score);
        match unanchored {
            Some((infix, Window { start, .. })) => {
                let window = infix.slice(start..infix.len().min(start + TOKEN_WINDOW_LEN));
                Tokens { layout: Layout::Unanchored, segments: [window, suffix] }
            }
            None => {
                let starts = windows.map(|window| window.map(|window| window.start as u8));
                Tokens { layout: Layout::Anchored(starts), segments: [prefix, suffix] }
            }
        }
    }

    /// The window of an unanchored layout.
    pub fn as_unanchored(&self) -> Option<Segment<'r>> {
        (self.layout == Layout::Unanchored).then_some(self.segments[0])
    }

    /// Calls `f` with each tested position, in ascending order, and with its token's
    /// [split masks](Segment::split_masks).
    #[inline]
    pub fn for_each_position(&self, mut f: impl FnMut(Position, (u32, u8))) {
        // The trie has compared an affix's literals, but nothing has located an infix's.
        let (starts, tests_literals) = match self.layout {
            Layout::Anchored(starts) => (starts, false),
            Layout::Unanchored => ([Some(0), None], true),
        };
        for ((side, start), segment) in Side::BOTH.into_iter().zip(starts).zip(self.segments) {
            let Some(start) = start.map(usize::from) else { continue };
            for distance in start..segment.len().min(start + TOKEN_WINDOW_LEN) {
                let index = side.to_index(distance, segment.len());
                if if segment.is_literal_at(index) {
                    tests_literals
                } else {
                    !segment.is_any_at(index)
                } {
                    f(Position { side, distance: distance as u8 }, segment.split_masks(index));
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Window {
    start: usize,
    /// About the number of bits of a byte that the window's classes determine, summed.
    score: u32,
}

/// The first of the windows of `segment` with the most selective classes, if it has any class.
#[inline]
fn find_window(segment: Segment<'_>, side: Side) -> Option<Window> {
    let widths = segment.widths();
    let get_score = |distance| {
        let index = side.to_index(distance, widths.len());
        match widths[index] {
            0 => 0,
            u8::MAX => u32::from(!segment.is_any_at(index)),
            width => 1 + width.leading_zeros(),
        }
    };
    // A window that is contained in the previous one cannot be better.
    let start_limit = widths.len().saturating_sub(TOKEN_WINDOW_LEN - TOKEN_WINDOW_STEP).max(1);
    let windows =
        (0..start_limit.min(TOKEN_WINDOW_REACH)).step_by(TOKEN_WINDOW_STEP).map(|start| {
            let score = (start..widths.len().min(start + TOKEN_WINDOW_LEN)).map(get_score).sum();
            Window { start, score }
        });
    windows.rev().max_by_key(|window| window.score).filter(|window| window.score > 0)
}
