//! The conversation in Claude's transcripts.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::signals::call;
use crate::hub::tools::entries::{Source, is_harness_element, parsed};
use crate::hub::transcripts::Unreadable;
use crate::hub::usage::findings::Text;
use crate::model::{Entry, Speaker};

const OWN_ELEMENTS: &[&str] = &[
    "bash-input",
    "bash-stderr",
    "bash-stdout",
    "command-message",
    "command-name",
    "ide_opened_file",
    "ide_selection",
    "local-command-caveat",
    "local-command-stderr",
    "local-command-stdout",
    "system-reminder",
    "task-notification",
    "teammate-message",
    "user-memory-input",
    "user-prompt-submit-hook",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    r#type: Option<Text<'a>>,
    timestamp: Option<Text<'a>>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    message: Option<Message<'a>>,
    attachment: Option<Attachment<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    model: Option<Text<'a>>,
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Attachment<'a> {
    r#type: Option<Text<'a>>,
    prompt: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    r#type: Text<'a>,
    #[serde(alias = "tool_use_id")]
    id: Option<Text<'a>>,
    name: Option<Text<'a>>,
    #[serde(alias = "thinking", alias = "input", alias = "content")]
    text: Option<&'a RawValue>,
}

pub(in crate::hub::tools) fn entries(line: &[u8], offset: u64, with_tools: bool) -> Result<Vec<Entry>, Unreadable> {
    let record: Record = crate::hub::transcripts::Line::Held(line).parse()?;
    let source = Source::new(offset, record.timestamp.as_deref());
    let (speaker, content) = match (record.r#type.as_deref(), record.message, record.attachment) {
        _ if record.is_meta == Some(true) => return Ok(Vec::new()),
        (Some("user"), Some(message), _) if record.is_compact_summary == Some(true) => (Speaker::Note, message.content),
        (Some("user"), Some(message), _) => (Speaker::User, message.content),
        (Some("assistant"), Some(message), _) if message.model.as_deref() == Some("<synthetic>") => {
            (Speaker::Note, message.content)
        }
        (Some("assistant"), Some(message), _) => (Speaker::Agent, message.content),
        // What the user typed while Claude was working.
        (_, _, Some(attachment)) if attachment.r#type.as_deref() == Some("queued_command") => {
            (Speaker::User, attachment.prompt)
        }
        _ => return Ok(Vec::new()),
    };
    let said = |text: String| {
        if speaker == Speaker::User { from_the_user(source, &text) } else { source.says(speaker, &text) }
    };
    let Some(blocks) = parsed::<Vec<Block>>(content) else {
        return Ok(parsed(content).and_then(said).into_iter().collect());
    };
    let entry = |block: Block| match &*block.r#type {
        "text" => said(parsed(block.text)?),
        _ if !with_tools => None,
        "thinking" => source.says(Speaker::Thinking, &parsed::<String>(block.text)?),
        "tool_use" => {
            let name = block.name.as_deref()?;
            let entry = source.calls(block.id.as_deref(), call(name, &parsed(block.text)?));
            let named =
                |label: String| if label.starts_with('$') || label == name { label } else { format!("{name} {label}") };
            Some(Entry { label: entry.label.map(named), ..entry })
        }
        "tool_result" => Some(source.returns(block.id.as_deref(), block.text)),
        _ => None,
    };
    Ok(blocks.into_iter().filter_map(entry).collect())
}

/// Claude files its own notices, and slash commands, as the user's messages.
fn from_the_user(source: Source, text: &str) -> Option<Entry> {
    let inside = |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0);
    if text.starts_with("[Request interrupted") {
        return source.says(Speaker::Note, text.trim_matches(['[', ']']));
    }
    if !is_harness_element(text, OWN_ELEMENTS) {
        let lines =
            text.lines().filter(|line| !line.starts_with("<pasted_content") && !line.starts_with("</pasted_content"));
        return source.says(Speaker::User, &lines.collect::<Vec<_>>().join("\n"));
    }
    match inside("command-name") {
        Some(command) => {
            source.says(Speaker::Note, &format!("{command} {}", inside("command-args").unwrap_or_default()))
        }
        None if text.starts_with("<system-reminder>") => None,
        None => source.says(
            Speaker::Note,
            ["summary", "local-command-stdout", "bash-input", "bash-stdout"]
                .into_iter()
                .find_map(inside)
                .unwrap_or(text),
        ),
    }
}
