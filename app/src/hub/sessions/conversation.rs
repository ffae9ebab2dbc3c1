//! Reading a page of a conversation straight from its transcript. A page costs the same wherever it is in the file.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use crate::hub::home::AtPath;
use crate::hub::transcripts::{Lines, is_compressed};
use crate::hub::usage::findings::Context;
use crate::model::{Conversation, Entry, Passage, Result, Speaker, Stretch, Tool, shortened};

const PAGE_ENTRIES: usize = 100;
const FIRST_WINDOW_BYTES: u64 = 64 * 1024;
const MAX_TEXT_CHARS: usize = 100_000;
const MAX_TOOL_CHARS: usize = 4000;

pub fn read(tool: Tool, path: &Path, context: &Context, passage: Passage) -> Result<Conversation> {
    let reader = Reader { tool, path, context };
    passage.from.map_or_else(|| reader.before(passage.before), |offset| reader.from(offset)).at(path)
}

struct Reader<'a> {
    tool: Tool,
    path: &'a Path,
    context: &'a Context,
}

/// A result joins its call, if that is on the page.
fn add(entries: &mut VecDeque<Entry>, mut entry: Entry) {
    let limit = if entry.speaker == Speaker::Tool { MAX_TOOL_CHARS } else { MAX_TEXT_CHARS };
    entry.text = shortened(&entry.text, limit);
    entry.result = entry.result.map(|result| shortened(&result, MAX_TOOL_CHARS));
    match entries
        .iter_mut()
        .rev()
        .find(|call| entry.result.is_some() && call.call_id.is_some() && call.call_id == entry.call_id)
    {
        Some(call) => call.result = entry.result,
        None => entries.push_back(entry),
    }
}

impl Reader<'_> {
    fn from(&self, start: u64) -> io::Result<Conversation> {
        let (mut lines, mut entries, mut has_later) = (Lines::from(self.path, start)?, VecDeque::new(), false);
        lines.each(|offset, line| {
            let found = self.tool.read_entries(line, self.context, offset, true).unwrap_or_default();
            has_later = entries.len() >= PAGE_ENTRIES && found.iter().any(|entry| entry.result.is_none());
            if has_later {
                return ControlFlow::Break(());
            }
            found.into_iter().for_each(|entry| add(&mut entries, entry));
            ControlFlow::Continue(true)
        })?;
        let has_earlier = start > 0;
        Ok(Conversation {
            entries: entries.into(),
            stretch: Stretch { start, end: lines.bookmark.offset, has_earlier, has_later },
        })
    }

    /// Reads ever more of the file before `end`, until that holds a page.
    fn before(&self, end: Option<u64>) -> io::Result<Conversation> {
        // A compressed file has to be unpacked from its start in any case.
        let length = if is_compressed(self.path) { 0 } else { self.path.metadata()?.len() };
        let mut window = FIRST_WINDOW_BYTES;
        loop {
            let from = end.unwrap_or(length).min(length).saturating_sub(window);
            let (mut lines, mut entries, mut has_earlier) =
                (Lines::from(self.path, from)?, VecDeque::<Entry>::new(), false);
            lines.each(|offset, line| {
                if end.is_some_and(|end| offset >= end) {
                    return ControlFlow::Break(());
                }
                self.tool
                    .read_entries(line, self.context, offset, true)
                    .into_iter()
                    .flatten()
                    .for_each(|entry| add(&mut entries, entry));
                // A page begins at the start of a line, which may hold several entries.
                while let Some(first) = entries
                    .front()
                    .map(|first| first.offset)
                    .filter(|first| entries.len() > PAGE_ENTRIES && *first < offset)
                {
                    entries.retain(|entry| entry.offset != first);
                    has_earlier = true;
                }
                ControlFlow::Continue(true)
            })?;
            if has_earlier || from == 0 {
                let start = entries.front().filter(|_| has_earlier).map_or(0, |first| first.offset);
                return Ok(Conversation {
                    entries: entries.into(),
                    stretch: Stretch { start, end: lines.bookmark.offset, has_earlier, has_later: end.is_some() },
                });
            }
            window *= 4;
        }
    }
}
