//! The conversation in Codex's rollouts.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::rollout_tail::call;
use crate::hub::tools::entries::{Source, is_harness_element, parsed, text_of};
use crate::hub::transcripts::Unreadable;
use crate::hub::usage::findings::{Context, Text};
use crate::model::{Entry, Speaker};

const OWN_ELEMENTS: &[&str] = &[
    "codex_delegation",
    "codex_internal_context",
    "command_sessions",
    "current_time_reminder",
    "environment_context",
    "image_resize_notice",
    "recommended_plugins",
    "side_conversation",
    "skill",
    "subagent_notification",
    "turn_aborted",
    "user_action",
    "user_instructions",
    "user_shell_command",
];

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    r#type: Option<Text<'a>>,
    timestamp: Option<Text<'a>>,
    ordinal: Option<u64>,
    payload: Option<Payload<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Payload<'a> {
    r#type: Option<Text<'a>>,
    role: Option<Text<'a>>,
    name: Option<Text<'a>>,
    call_id: Option<Text<'a>>,
    content: Option<&'a RawValue>,
    summary: Option<&'a RawValue>,
    #[serde(alias = "arguments")]
    input: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    message: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Part {
    #[serde(default, alias = "message")]
    text: String,
}

pub(in crate::hub::tools) fn entries(
    line: &[u8],
    context: &Context,
    offset: u64,
    with_tools: bool,
) -> Result<Vec<Entry>, Unreadable> {
    let record: Record = crate::hub::transcripts::Line::Held(line).parse()?;
    let is_own = record.ordinal.is_none_or(|ordinal| ordinal >= context.codex.first_own_ordinal);
    let (source, Some(payload)) = (Source::new(offset, record.timestamp.as_deref()), record.payload.filter(|_| is_own))
    else {
        return Ok(Vec::new());
    };
    let entry =
        || match (record.r#type.as_deref()?, payload.r#type.as_deref().unwrap_or_default(), payload.role.as_deref()) {
            ("response_item", "message", Some("user")) => {
                // Codex sends its own context, and the names of images, as parts of the user's messages.
                let is_typed = |text: &&str| {
                    !is_harness_element(text, OWN_ELEMENTS)
                        && !["# AGENTS.md instructions", "<image", "</image>"]
                            .iter()
                            .any(|start| text.starts_with(start))
                };
                let parts: Vec<Part> = parsed(payload.content)?;
                source.says(
                    Speaker::User,
                    &parts.iter().map(|part| part.text.as_str()).filter(is_typed).collect::<Vec<_>>().join("\n"),
                )
            }
            ("response_item", "message", Some("assistant")) => source.says(Speaker::Agent, &text_of(payload.content?)),
            _ if !with_tools => None,
            ("response_item", "agent_message", _) => source.says(Speaker::Note, &text_of(payload.content?)),
            ("response_item", "reasoning", _) => source.says(Speaker::Thinking, &text_of(payload.summary?)),
            ("response_item", "function_call" | "custom_tool_call", _) => {
                Some(source.calls(payload.call_id.as_deref(), call(payload.name.as_deref()?, &text_of(payload.input?))))
            }
            ("response_item", "function_call_output" | "custom_tool_call_output", _) => {
                Some(source.returns(payload.call_id.as_deref(), payload.output))
            }
            ("compacted", ..) => source.says(Speaker::Note, &text_of(payload.message?)),
            ("event_msg", "task_complete", _) => source.says(Speaker::Note, &parsed::<Part>(payload.error)?.text),
            _ => None,
        };
    Ok(entry().into_iter().collect())
}
