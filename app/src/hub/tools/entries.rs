//! What both tools' readers of a conversation share.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::signals::Call;
use crate::model::{ActionKind, Entry, Speaker, Time};

/// What the entries of one line have in common.
#[derive(Clone, Copy)]
pub struct Source {
    pub offset: u64,
    pub at: Option<Time>,
}

impl Source {
    pub fn new(offset: u64, timestamp: Option<&str>) -> Self {
        let at = timestamp.and_then(|text| text.parse::<jiff::Timestamp>().ok());
        Self { offset, at: at.map(|time| Time(time.as_millisecond())) }
    }

    pub fn says(&self, speaker: Speaker, text: &str) -> Option<Entry> {
        let Self { offset, at } = *self;
        let entry =
            || Entry { speaker, text: text.trim().into(), label: None, result: None, at, offset, call_id: None };
        (!text.trim().is_empty()).then(entry)
    }

    pub fn calls(&self, id: Option<&str>, call: Call) -> Entry {
        let (Self { offset, at }, subject) = (*self, call.activity().subject);
        let text = match call.kind {
            ActionKind::Command => call.summary,
            ActionKind::Tool => call.detail.unwrap_or_default(),
            _ => [call.summary, call.detail.unwrap_or_default()].join("\n"),
        };
        let label = Some(if call.kind == ActionKind::Command { format!("$ {subject}") } else { subject });
        Entry { speaker: Speaker::Tool, text, label, result: None, at, offset, call_id: id.map(String::from) }
    }

    pub fn returns(&self, id: Option<&str>, output: Option<&RawValue>) -> Entry {
        let (Self { offset, at }, result) = (*self, Some(output.map(text_of).unwrap_or_default()));
        Entry {
            speaker: Speaker::Tool,
            text: String::new(),
            label: None,
            result,
            at,
            offset,
            call_id: id.map(String::from),
        }
    }
}

pub fn parsed<'a, T: Deserialize<'a>>(json: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}

/// Both tools give content as a string, or as a list of parts of which some are text.
pub fn text_of(content: &RawValue) -> String {
    #[derive(Deserialize)]
    struct Part<'a> {
        #[serde(borrow, default)]
        text: Cow<'a, str>,
    }
    let parts = || {
        parsed::<Vec<Part>>(Some(content))
            .map(|parts| parts.iter().map(|part| &*part.text).collect::<Vec<_>>().join("\n"))
    };
    parsed(Some(content))
        .or_else(parts)
        .or_else(|| parsed::<Value>(Some(content)).map(|other| other.to_string()))
        .unwrap_or_default()
}

/// Whether a whole text is one of the tool's own elements, and not the user's words. Users write tags too, so these go by
/// name.
pub fn is_harness_element(text: &str, names: &[&str]) -> bool {
    let name = text.trim().strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    name.is_some_and(|name| names.contains(&name)) && text.trim_end().ends_with('>')
}
