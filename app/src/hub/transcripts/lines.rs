//! Reading a transcript a line at a time, in bounded memory however long a line is.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Bookmark;

/// Small enough to stay in the processor's cache between being read and being searched.
const BUFFER_BYTES: usize = 128 * 1024;
/// A longer line is parsed as it streams by.
const MAX_HELD_BYTES: u64 = 4 * 1024 * 1024;
const BOOKMARK_BYTES: usize = 64;

pub struct Lines {
    reader: BufReader<Box<dyn Read>>,
    pub bookmark: Bookmark,
}

pub enum Line<'a> {
    Held(&'a [u8]),
    Streamed(&'a mut dyn Read),
}

/// Why a line gave no record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    NotJson,
    /// It is JSON, but a field has another type than was expected.
    OtherShape,
}

impl<'a> Line<'a> {
    pub fn bytes(&self) -> Option<&'a [u8]> {
        if let Self::Held(bytes) = self { Some(bytes) } else { None }
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, Unreadable> {
        let held = self.bytes();
        let parsed = match self {
            Self::Held(bytes) => serde_json::from_slice(bytes),
            Self::Streamed(bytes) => {
                let mut parser = serde_json::Deserializer::from_reader(BufReader::new(bytes));
                T::deserialize(&mut parser).and_then(|record| parser.end().map(|()| record))
            }
        };
        parsed.map_err(|error| {
            if error.is_data() && held.is_none_or(is_json) { Unreadable::OtherShape } else { Unreadable::NotJson }
        })
    }
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(bytes).is_ok()
}

/// The rest of a line, up to and with its newline.
struct Rest<'a> {
    reader: &'a mut BufReader<Box<dyn Read>>,
    bookmark: &'a mut Bookmark,
    is_whole: bool,
}

impl Read for Rest<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let available = if self.is_whole { &[] } else { self.reader.fill_buf()? };
        let available = &available[..available.len().min(out.len())];
        let newline = memchr::memchr(b'\n', available);
        let length = newline.map_or(available.len(), |at| at + 1);
        out[..length].copy_from_slice(&available[..length]);
        self.is_whole |= newline.is_some();
        self.bookmark.pass(&out[..length]);
        self.reader.consume(length);
        Ok(length)
    }
}

impl Bookmark {
    fn pass(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        self.last_bytes.extend(&bytes[bytes.len().saturating_sub(BOOKMARK_BYTES)..]);
        self.last_bytes.drain(..self.last_bytes.len().saturating_sub(BOOKMARK_BYTES));
    }
}

fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

impl Lines {
    pub(super) fn new(bytes: Box<dyn Read>, bookmark: Bookmark) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, bytes), bookmark }
    }

    /// The lines that begin at or after an offset, which needn't be the start of one.
    pub fn from(path: &std::path::Path, offset: u64) -> io::Result<Self> {
        let mut lines = Self::new(super::open(path, offset.saturating_sub(1))?, Bookmark::default());
        if offset > 0 {
            // A last line that was taken without its newline ends where the file does.
            lines.bookmark.offset = (offset - 1 + lines.reader.skip_until(b'\n')? as u64).max(offset);
        }
        Ok(lines)
    }

    /// Hands `take` each line that isn't blank, with its offset, until that says to stop before one. `take` reports
    /// whether the line was sound, and the number of those that weren't is returned. A torn last line is left for later.
    pub fn each(&mut self, mut take: impl FnMut(u64, Line) -> ControlFlow<(), bool>) -> io::Result<u64> {
        let (mut bad, mut held) = (0, Vec::new());
        loop {
            let (buffered, mut used) = (self.reader.fill_buf()?, 0);
            if buffered.is_empty() {
                return Ok(bad);
            }
            for end in memchr::memchr_iter(b'\n', buffered) {
                let line = trimmed(&buffered[used..end]);
                let outcome = if line.is_empty() {
                    ControlFlow::Continue(true)
                } else {
                    take(self.bookmark.offset + used as u64, Line::Held(line))
                };
                let ControlFlow::Continue(is_sound) = outcome else {
                    self.bookmark.pass(&buffered[..used]);
                    return Ok(bad);
                };
                (bad, used) = (bad + u64::from(!is_sound), end + 1);
            }
            self.bookmark.pass(&buffered[..used]);
            let is_spent = used == buffered.len();
            self.reader.consume(used);
            if !is_spent {
                match self.straddling_line(&mut held, &mut take)? {
                    ControlFlow::Continue(is_sound) => bad += u64::from(!is_sound),
                    ControlFlow::Break(()) => return Ok(bad),
                }
            }
        }
    }

    fn straddling_line(
        &mut self,
        held: &mut Vec<u8>,
        take: &mut impl FnMut(u64, Line) -> ControlFlow<(), bool>,
    ) -> io::Result<ControlFlow<(), bool>> {
        held.clear();
        self.reader.by_ref().take(MAX_HELD_BYTES).read_until(b'\n', held)?;
        let (offset, mut after, line) = (self.bookmark.offset, self.bookmark.clone(), trimmed(held));
        after.pass(held);
        let outcome = if held.ends_with(b"\n") && line.is_empty() {
            ControlFlow::Continue(true)
        } else if held.ends_with(b"\n") || (line.ends_with(b"}") && is_json(line)) {
            take(offset, Line::Held(line))
        } else if (held.len() as u64) < MAX_HELD_BYTES {
            ControlFlow::Break(())
        } else {
            let mut rest = Rest { reader: &mut self.reader, bookmark: &mut after, is_whole: false };
            let outcome = take(offset, Line::Streamed(&mut held.chain(&mut rest)));
            io::copy(&mut rest, &mut io::sink())?;
            if rest.is_whole { outcome } else { ControlFlow::Break(()) }
        };
        if outcome.is_continue() {
            self.bookmark = after;
        }
        Ok(outcome)
    }
}
