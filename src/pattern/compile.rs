//! Compiles a pattern's bytes into a [`Program`].

use alloc::vec::Vec;
use smallvec::SmallVec;

use super::byte_set::{ByteRange, ByteSet};
use super::case::Case;
use super::infixes::InfixEncoder;
use super::options::Options;
use super::program::Program;
use super::segment::{self, Segment, SparseClass};
use super::segment_buf::SegmentBuf;
use super::syntax::{MAX_INNER_STARS, Parser, Token};

impl Program {
    /// Compiles `pattern`. Panics if `pattern` is 4 GiB or longer.
    pub fn new(pattern: &[u8], options: Options) -> Program {
        Program::try_new(pattern, options).unwrap_or_else(|| compile_unmatchable(options.case()))
    }

    /// Like [`Program::new`], but returns `None` if no subject matches `pattern`.
    #[inline]
    pub fn try_new(pattern: &[u8], options: Options) -> Option<Program> {
        let len = pattern.len();
        assert!(u32::try_from(len).is_ok(), "pattern length {len} exceeds u32::MAX");
        compile(pattern, options)
    }
}

/// Compiles `pattern`, or returns `None` if no subject can match it.
#[inline]
fn compile(pattern: &[u8], options: Options) -> Option<Program> {
    let case = options.case();
    let (mut parser, mut builder) = (Parser { rest: pattern }, SegmentBuilder::new(case));
    // The prefix and the suffix stay in `builder`. Each infix is split off at the star that ends
    // it.
    let (mut prefix_len, mut infixes) = (None, InfixEncoder::new());
    loop {
        let run = parser.next_plain_run();
        let token = parser.next_token();
        // Most infixes are one run, which needs no builder.
        let is_whole_infix = matches!(token, Some(Token::Stars))
            && prefix_len == Some(builder.lows.len())
            && case == Case::Sensitive;
        if !is_whole_infix {
            builder.push_literals(run);
        }
        let Some(token) = token else { break };
        match token {
            Token::Stars => {
                match prefix_len {
                    _ if is_whole_infix => infixes.push(Segment::literal(run)),
                    Some(prefix_len) => builder.split_off(prefix_len, |infix| infixes.push(infix)),
                    None => {}
                }
                prefix_len = Some(builder.lows.len());
                if infixes.len() == MAX_INNER_STARS && !parser.rest.is_empty() {
                    return None;
                }
            }
            Token::Any => builder.push(ByteRange::ANY),
            Token::Literal(byte) => builder.push(ByteRange::single(case.fold(byte))),
            Token::Class => {
                let mut members = ClassMembers::Empty;
                let negated = parser.parse_class(options, |range| members.add(range));
                builder.push_class(members, negated)?;
            }
        }
    }
    let segments = builder.split_off(0, |affixes| SegmentBuf::new(affixes, prefix_len, &infixes));
    Some(Program { segments, case, has_infixes: infixes.len() > 0 })
}

/// Returns the program of `[]`, which represents every pattern that matches nothing.
fn compile_unmatchable(case: Case) -> Program {
    let mut builder = SegmentBuilder::new(case);
    builder.push_sparse(ByteSet::EMPTY, ByteRange::ANY);
    Program {
        segments: builder
            .split_off(0, |affixes| SegmentBuf::new(affixes, None, &InfixEncoder::new())),
        case,
        has_infixes: false,
    }
}

/// A growable [`Segment`]. `widths` may omit the literals after the last wildcard token.
struct SegmentBuilder {
    lows: SmallVec<u8, 128>,
    widths: SmallVec<u8, 64>,
    sparse: Vec<SparseClass>,
    case: Case,
}

impl SegmentBuilder {
    #[inline]
    fn new(case: Case) -> SegmentBuilder {
        SegmentBuilder { lows: SmallVec::new(), widths: SmallVec::new(), sparse: Vec::new(), case }
    }

    #[inline]
    fn push_literals(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let start = self.lows.len();
        self.lows.extend_from_slice_copy(bytes);
        if self.case == Case::Insensitive {
            self.lows[start..].make_ascii_lowercase();
        }
    }

    #[inline(always)]
    fn push(&mut self, range: ByteRange) {
        if range.width != 0 {
            self.pad_widths();
            self.widths.push(range.width);
        }
        self.lows.push(range.low);
    }

    #[inline(always)]
    fn pad_widths(&mut self) {
        if self.widths.len() < self.lows.len() {
            self.widths.resize(self.lows.len(), 0);
        }
    }

    /// Appends a class token, or returns `None` if the class matches no byte.
    fn push_class(&mut self, members: ClassMembers, negated: bool) -> Option<()> {
        if let (ClassMembers::Range(range), Case::Sensitive) = (members, self.case) {
            self.push(if negated { range.complement()? } else { range });
            return Some(());
        }
        let set = if negated { !members.to_set() } else { members.to_set() };
        let is_nocase = self.case == Case::Insensitive;
        let bounding_range = if is_nocase { set.folded() } else { set }.bounding_range()?;
        if set
            == if is_nocase {
                ByteSet::from(bounding_range).unfolded()
            } else {
                bounding_range.into()
            }
        {
            self.push(bounding_range);
        } else if bounding_range.width == 0 {
            // A single case of a letter, as in `[\A]`. Width 0 would denote a case-insensitive
            // literal.
            self.push_sparse(set, ByteRange { low: set.iter().next()?, ..ByteRange::ANY });
        } else {
            self.push_sparse(set, bounding_range);
        }
        Some(())
    }

    fn push_sparse(&mut self, set: ByteSet, bounding_range: ByteRange) {
        self.sparse.push(segment::encode_sparse_class(self.lows.len(), set));
        self.push(bounding_range);
    }

    /// Removes the tokens from index `start` on, and passes them to `consume`.
    #[inline(always)]
    fn split_off<R>(&mut self, start: usize, consume: impl FnOnce(Segment<'_>) -> R) -> R {
        let result = if self.widths.iter().skip(start).all(|&width| width == 0) {
            consume(Segment::literal(&self.lows[start..]))
        } else {
            self.pad_widths();
            let SegmentBuilder { lows, widths, sparse, case } = &*self;
            let all = Segment { lows, widths, sparse, start: 0, case: *case };
            let removed = all.slice(start..all.len());
            let (result, kept_count) = (consume(removed), sparse.len() - removed.sparse.len());
            self.widths.truncate(start);
            self.sparse.truncate(kept_count);
            result
        };
        self.lows.truncate(start);
        result
    }
}

/// The members of a class. Most classes are a single range, and avoid building a [`ByteSet`].
#[derive(Clone, Copy)]
enum ClassMembers {
    Empty,
    Range(ByteRange),
    Set(ByteSet),
}

impl ClassMembers {
    #[inline]
    fn add(&mut self, range: ByteRange) {
        *self = match self {
            ClassMembers::Empty => ClassMembers::Range(range),
            _ => {
                let mut set = self.to_set();
                set.insert_range(range);
                ClassMembers::Set(set)
            }
        }
    }

    #[inline]
    fn to_set(self) -> ByteSet {
        match self {
            ClassMembers::Empty => ByteSet::EMPTY,
            ClassMembers::Range(range) => range.into(),
            ClassMembers::Set(set) => set,
        }
    }
}
