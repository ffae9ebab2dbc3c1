//! The usage in Claude's transcripts.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::hub::transcripts::{Line, Unreadable};
use crate::hub::usage::findings::{Context, Findings, Response, Statement, Text, Tokens, name_key, place_of};

/// A line with none of these strings has nothing to count.
pub(in crate::hub::tools) const TELLING: [&str; 5] =
    ["\"usage\"", "\"model_call\"", "\"modelUsage\"", "\"aiTitle\"", "\"customTitle\""];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    r#type: Option<Text<'a>>,
    timestamp: Option<Text<'a>>,
    session_id: Option<Text<'a>>,
    request_session_id: Option<Text<'a>>,
    request_id: Option<Text<'a>>,
    uuid: Option<Text<'a>>,
    logical_parent_uuid: Option<Text<'a>>,
    requested_model: Option<Text<'a>>,
    cwd: Option<Text<'a>>,
    message: Option<Message<'a>>,
    attachment: Option<Box<Attachment<'a>>>,
    ai_title: Option<String>,
    custom_title: Option<String>,
    start_time: Option<i64>,
    has_unknown_model_cost: Option<bool>,
    model_usage: Option<BTreeMap<String, ModelUsage>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    #[serde(alias = "requestId")]
    id: Option<Text<'a>>,
    model: Option<Text<'a>>,
    stop_reason: Option<Text<'a>>,
    usage: Option<Usage<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Attachment<'a> {
    /// A call that Claude made for itself, such as to compact the conversation, and on a later line its answer.
    sent: Option<Message<'a>>,
    came: Option<Message<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Usage<'a> {
    input_tokens: Option<u32>,
    output_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
    cache_creation: Option<CacheWrites>,
    server_tool_use: Option<ServerTools>,
    speed: Option<Text<'a>>,
}

#[derive(Deserialize)]
struct CacheWrites {
    ephemeral_5m_input_tokens: Option<u32>,
    ephemeral_1h_input_tokens: Option<u32>,
}

#[derive(Deserialize)]
struct ServerTools {
    web_search_requests: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ModelUsage {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: u64,
    cache_creation_input_tokens: u64,
    #[serde(rename = "costUSD")]
    cost_usd: f64,
}

impl Usage<'_> {
    fn tokens(&self) -> Tokens {
        let count = |count: Option<u32>| u64::from(count.unwrap_or(0));
        let (short, long) = self.cache_creation.as_ref().map_or((0, 0), |writes| {
            (count(writes.ephemeral_5m_input_tokens), count(writes.ephemeral_1h_input_tokens))
        });
        let written = self.cache_creation_input_tokens.map_or(short + long, u64::from);
        let searches = count(self.server_tool_use.as_ref().and_then(|tools| tools.web_search_requests));
        let [input, output, read] = [self.input_tokens, self.output_tokens, self.cache_read_input_tokens].map(count);
        Tokens([input, output, read, written - long.min(written), long.min(written), searches])
    }
}

/// From its path below `projects`: `DIRECTORY/ID.jsonl`, or for a subagent `DIRECTORY/ID/subagents/…`. Older versions
/// put a subagent's `agent-*.jsonl` beside the session's, and only its lines say whose it is.
pub(in crate::hub::tools) fn context(name: &str) -> Context {
    let parts: Vec<_> = name.split('/').skip(1).collect();
    let id = parts.first().map(|first| first.trim_end_matches(".jsonl")).unwrap_or_default();
    let session = uuid::Uuid::try_parse(id).ok().map(|_| id.to_owned());
    Context { session, is_aside: parts.len() > 1 || id.starts_with("agent-"), ..Context::default() }
}

/// Says whether the line was sound.
pub(in crate::hub::tools) fn read(line: Line, context: &mut Context, findings: &mut Findings) -> bool {
    let bytes = line.bytes();
    let record: Record = match line.parse() {
        Ok(record) => record,
        Err(fault) => return fault == Unreadable::OtherShape && !bytes.is_some_and(should_have_counted),
    };
    let at = context.note_time(record.timestamp.as_deref());
    if context.cwd.is_none() {
        context.cwd = record.cwd.as_deref().map(String::from);
        context.continues_from = record.logical_parent_uuid.as_ref().filter(|_| !context.is_aside).map(|_| at);
        context.session = context.session.take().or(record.session_id.as_deref().map(String::from));
    }
    let message = match record.r#type.as_deref() {
        Some("assistant") => record.message,
        Some("attachment") => record.attachment.and_then(|attachment| {
            let Attachment { sent, came } = *attachment;
            sent.and_then(|sent| sent.model).inspect(|model| context.called = without_options(model).into());
            came
        }),
        Some("cost-state") => {
            findings.statements.extend(statement(&record, context));
            None
        }
        _ => {
            let titles = [(record.ai_title, false), (record.custom_title, true)];
            findings.titles.extend(titles.into_iter().filter_map(|(title, is_chosen)| Some((None, title?, is_chosen))));
            None
        }
    };
    let Some(Message { id, model, stop_reason, usage: Some(usage) }) = message else { return true };
    let Some(id) = id.or(record.request_id).or(record.uuid) else { return false };
    let model = model.as_deref().unwrap_or(&context.called);
    if model != "<synthetic>" {
        let asked_for = name_key(record.requested_model.as_deref().map_or(model, without_options));
        let model = place_of(&mut findings.models, model, usage.speed.as_deref().filter(|speed| *speed != "standard"));
        let origin = record.request_session_id.filter(|origin| context.session.as_deref() != Some(&**origin));
        if let Some(origin) = &origin {
            context.forked_from = Some((**origin).into());
        }
        let response = Response::new(&id, at, model, usage.tokens());
        findings.add(Response {
            asked_for,
            is_aside: context.is_aside,
            is_cut_off: stop_reason.is_none(),
            is_inherited: origin.is_some(),
            ..response
        });
    }
    true
}

/// `[1m]` asks for the long context, and is no part of the model's name.
fn without_options(model: &str) -> &str {
    model.split('[').next().unwrap_or_default()
}

fn statement(record: &Record, context: &Context) -> Option<Statement> {
    let line = |(name, used): (&String, &ModelUsage)| {
        let tokens =
            [used.input_tokens, used.output_tokens, used.cache_read_input_tokens, used.cache_creation_input_tokens];
        (without_options(name).to_owned(), tokens, used.cost_usd)
    };
    Some(Statement {
        at: context.span.map(|(_, last)| last).or(record.start_time)?,
        opened_at: record.start_time.unwrap_or(0),
        is_reliable: record.has_unknown_model_cost != Some(true),
        models: record.model_usage.as_ref()?.iter().map(line).collect(),
    })
}

/// A record of an unknown type may have any shape.
fn should_have_counted(line: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    serde_json::from_slice(line).is_ok_and(|Typed { r#type }| ["assistant", "cost-state"].contains(&r#type.as_str()))
}
