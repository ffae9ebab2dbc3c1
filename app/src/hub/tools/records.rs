//! Each tool's transcripts: where they are, and what their lines mean.

use serde::de::IgnoredAny;

use super::surrogates::mended;
use super::{claude, codex};
use crate::hub::transcripts::{Line, Unreadable};
use crate::hub::usage::findings::{Context, Findings};
use crate::model::{Entry, Speaker, Tool};

impl Tool {
    /// In its data directory.
    pub(in crate::hub) fn transcript_places(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["projects"],
            Self::Codex => &["sessions", "archived_sessions", "session_index.jsonl"],
        }
    }

    /// From a path in the data directory, the part that stays the same when the tool moves the file.
    pub(in crate::hub) fn transcript_name(self, path: &str) -> Option<&str> {
        let name = match self {
            Self::Claude => path.strip_prefix("projects/"),
            Self::Codex => {
                path.rsplit('/').next().filter(|_| self.transcript_places().iter().any(|place| path.starts_with(place)))
            }
        };
        name.filter(|name| name.ends_with(".jsonl") || name.ends_with(".jsonl.record"))
    }

    /// From a transcript's whole name, which begins with its tool.
    pub(in crate::hub) fn of_transcript(name: &str) -> Self {
        name.split('/').next().and_then(|tool| tool.parse().ok()).unwrap_or_default()
    }

    pub(in crate::hub) fn telling_strings(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &claude::usage::TELLING,
            Self::Codex => &codex::usage::TELLING,
        }
    }

    /// What is known of a transcript before its first line.
    pub(in crate::hub) fn usage_context(self, name: &str) -> Context {
        let name = name.split_once('/').map_or(name, |(_, rest)| rest);
        match self {
            Self::Claude => claude::usage::context(name),
            Self::Codex => codex::usage::context(name),
        }
    }

    /// Says whether the line was sound.
    pub(in crate::hub) fn read_usage(self, line: Line, context: &mut Context, findings: &mut Findings) -> bool {
        let held = line.bytes().filter(|_| self == Self::Claude).map(mended);
        match self {
            Self::Claude if let Some(held) = held => claude::usage::read(Line::Held(&held), context, findings),
            Self::Claude => claude::usage::read(line, context, findings),
            Self::Codex => codex::usage::read(line, context, findings),
        }
    }

    /// Without `with_tools`, only what was said. A line too long to hold is shown as a gap.
    pub(in crate::hub) fn read_entries(
        self,
        line: Line,
        context: &Context,
        offset: u64,
        with_tools: bool,
    ) -> Result<Vec<Entry>, Unreadable> {
        match (self, line.bytes()) {
            (Self::Claude, Some(line)) => claude::conversation::entries(&mended(line), offset, with_tools),
            (Self::Codex, Some(line)) => codex::conversation::entries(line, context, offset, with_tools),
            (_, None) if with_tools => {
                Ok(super::entries::Source::new(offset, None).says(Speaker::Note, "…").into_iter().collect())
            }
            (_, None) => line.parse().map(|IgnoredAny| Vec::new()),
        }
    }
}
