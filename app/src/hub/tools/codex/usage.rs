//! The usage in Codex's rollouts. Newer ones have a record for each response; older ones only a running total.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::hub::transcripts::{Line, Unreadable};
use crate::hub::usage::findings::{Context, Findings, Response, Text, Tokens, place_of};
use crate::model::{Limit, Time, Tool};

/// A line with none of these strings has nothing to count.
pub(in crate::hub::tools) const TELLING: [&str; 7] = [
    "\"token_usage_record\"",
    "\"token_count\"",
    "\"turn_context\"",
    "\"session_meta\"",
    "\"task_complete\"",
    "\"turn_aborted\"",
    "\"thread_name\"",
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// The first record that is the thread's own. Those above it are a subagent's copy of its parent's.
    pub first_own_ordinal: u64,
    model: String,
    service_tier: Option<String>,
    has_records: bool,
    /// The thread whose running totals these are. A fork that copies its parent's lines counts on as the parent.
    lineage: Option<String>,
    copies_lines: bool,
    total: Option<Counts>,
    /// A fork's first total, which is a response of its own only if its turn ends well without a record.
    undecided: Option<(Counts, Counts, i64)>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    r#type: Option<Text<'a>>,
    timestamp: Option<Text<'a>>,
    payload: Option<Box<Payload<'a>>>,
    id: Option<String>,
    thread_name: Option<String>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Payload<'a> {
    r#type: Option<Text<'a>>,
    model: Option<Text<'a>>,
    service_tier: Option<Text<'a>>,
    response_id: Option<Text<'a>>,
    usage: Option<Counts>,
    info: Option<Info>,
    rate_limits: Option<RateLimits<'a>>,
    cwd: Option<Text<'a>>,
    id: Option<Text<'a>>,
    session_id: Option<Text<'a>>,
    forked_from_id: Option<Text<'a>>,
    forked_from_ordinal_exclusive: Option<u64>,
    subagent_history_start_ordinal: Option<u64>,
    agent_path: Option<String>,
    source: Option<Value>,
    error: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Info {
    total_token_usage: Option<Counts>,
    last_token_usage: Option<Counts>,
}

/// The input includes both kinds of cached token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Counts {
    input_tokens: u64,
    cached_input_tokens: Option<u64>,
    cache_write_input_tokens: Option<u64>,
    output_tokens: u64,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct RateLimits<'a> {
    limit_id: Option<Text<'a>>,
    primary: Option<Window>,
    secondary: Option<Window>,
}

#[derive(Deserialize)]
struct Window {
    used_percent: Option<f64>,
    window_minutes: Option<u32>,
    resets_at: Option<Value>,
    resets_in_seconds: Option<u32>,
}

impl Counts {
    fn all(self) -> [u64; 4] {
        [
            self.input_tokens,
            self.cached_input_tokens.unwrap_or(0),
            self.cache_write_input_tokens.unwrap_or(0),
            self.output_tokens,
        ]
    }

    /// None if the total has started over.
    fn since(self, earlier: Self) -> Option<Self> {
        let [input, read, written, output] =
            std::array::from_fn(|kind| self.all()[kind].checked_sub(earlier.all()[kind]));
        Some(Self {
            input_tokens: input?,
            cached_input_tokens: read,
            cache_write_input_tokens: written,
            output_tokens: output?,
        })
    }

    /// None for more than any response could have.
    fn tokens(self) -> Option<Tokens> {
        let [input, read, written, output] = self.all();
        let is_possible = self.all().iter().all(|count| u32::try_from(*count).is_ok());
        is_possible.then(|| Tokens([input.saturating_sub(read + written), output, read, written, 0, 0]))
    }
}

/// Says whether the line was sound.
pub(in crate::hub::tools) fn read(line: Line, context: &mut Context, findings: &mut Findings) -> bool {
    let bytes = line.bytes().unwrap_or_default();
    let counts = || TELLING[..2].iter().any(|name| memchr::memmem::find(bytes, name.as_bytes()).is_some());
    let record: Record = match line.parse() {
        Ok(record) => record,
        Err(fault) => return fault == Unreadable::OtherShape && !counts(),
    };
    let Some(payload) = record.payload else {
        // A line of `session_index.jsonl`.
        findings.titles.extend(record.id.zip(record.thread_name).map(|(session, title)| (Some(session), title, false)));
        return true;
    };
    let at = context.note_time(record.timestamp.as_deref());
    match (record.r#type.as_deref(), payload.r#type.as_deref()) {
        (Some("session_meta"), _) => introduce(*payload, context),
        (Some("turn_context"), _) => {
            context.codex.model = payload.model.as_deref().unwrap_or_default().into();
            context.codex.service_tier = payload
                .service_tier
                .filter(|tier| !["default", "auto"].contains(&&**tier))
                .as_deref()
                .map(String::from);
        }
        (Some("token_usage_record"), _) => {
            (context.codex.has_records, context.codex.undecided) = (true, None);
            let Some(usage) = payload.usage else { return false };
            return match payload.response_id.as_deref().filter(|id| !id.is_empty()) {
                Some(id) => add(id, payload.model.as_deref(), usage, at, context, findings),
                None => add(
                    &format!("{:?} {at} {usage:?}", context.codex.lineage),
                    payload.model.as_deref(),
                    usage,
                    at,
                    context,
                    findings,
                ),
            };
        }
        (_, Some("token_count")) => {
            payload.rate_limits.inspect(|limits| note_limits(limits, at, findings));
            if let Some(Info { total_token_usage: Some(total), last_token_usage: last }) =
                payload.info.filter(|_| !context.codex.has_records)
            {
                return count_on(total, last, at, context, findings);
            }
        }
        (_, Some("task_complete")) if payload.error.is_none() => return decide(context, findings),
        (_, Some("task_complete" | "turn_aborted")) => context.codex.undecided = None,
        _ => {}
    }
    true
}

/// The first `session_meta` is the thread's own. Any later one is a copy of an ancestor's.
fn introduce(meta: Payload, context: &mut Context) {
    let owned = |text: &Option<Text>| text.as_deref().map(String::from);
    let (state, ancestor) = (&mut context.codex, owned(&meta.forked_from_id).or(owned(&meta.id)));
    if state.lineage.is_some() {
        state.lineage = ancestor.filter(|_| state.copies_lines).or(state.lineage.take());
        return;
    }
    state.copies_lines = meta.forked_from_ordinal_exclusive.or(meta.subagent_history_start_ordinal).is_none();
    state.lineage = if state.copies_lines { ancestor } else { owned(&meta.id) };
    state.first_own_ordinal = meta.subagent_history_start_ordinal.unwrap_or(0);
    let subagent = meta.source.as_ref().and_then(|source| source.get("subagent"));
    let spawner = subagent.and_then(|source| source["thread_spawn"]["parent_thread_id"].as_str()).map(String::from);
    let parent = subagent.and(owned(&meta.session_id).filter(|root| meta.id.as_deref() != Some(root)).or(spawner));
    context.is_aside = parent.is_some();
    context.forked_from = owned(&meta.forked_from_id).filter(|_| parent.is_none());
    context.session = parent.or(owned(&meta.id)).or(context.session.take());
    (context.cwd, context.label) =
        (owned(&meta.cwd), meta.agent_path.map(|path| path.trim_start_matches("/root/").into()));
}

fn add(id: &str, model: Option<&str>, usage: Counts, at: i64, context: &Context, findings: &mut Findings) -> bool {
    let Some(tokens) = usage.tokens() else { return false };
    if tokens.count() > 0 {
        let model = place_of(
            &mut findings.models,
            model.unwrap_or(&context.codex.model),
            context.codex.service_tier.as_deref(),
        );
        findings.add(Response { is_aside: context.is_aside, ..Response::new(id, at, model, tokens) });
    }
    true
}

/// A response is what the running total grew by. The total repeats when only the limits have changed.
fn count_on(total: Counts, last: Option<Counts>, at: i64, context: &mut Context, findings: &mut Findings) -> bool {
    let before = context.codex.total.replace(total);
    if before.is_some_and(|before| before.all() == total.all()) {
        return true;
    }
    let was_sound = decide(context, findings);
    let grown = before.and_then(|before| total.since(before)).or(last).unwrap_or(total);
    context.codex.undecided = Some((total, grown, at));
    was_sound
        && ((before.is_none() && context.forked_from.is_some() && !context.codex.copies_lines)
            || decide(context, findings))
}

fn decide(context: &mut Context, findings: &mut Findings) -> bool {
    let Some((total, grown, at)) = context.codex.undecided.take() else { return true };
    let lineage = context.codex.lineage.as_ref().or(context.session.as_ref());
    add(&format!("{} {:?}", lineage.map_or("", String::as_str), total.all()), None, grown, at, context, findings)
}

fn note_limits(limits: &RateLimits, at: i64, findings: &mut Findings) {
    let name = limits.limit_id.as_deref().unwrap_or(Tool::Codex.as_str());
    for window in [&limits.primary, &limits.secondary].into_iter().flatten() {
        let (Some(used_percent), Some(window_minutes)) = (window.used_percent, window.window_minutes) else { continue };
        let stated = window
            .resets_at
            .as_ref()
            .and_then(Value::as_i64)
            .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
        let resets_at = stated
            .map(|time| time.as_millisecond())
            .or(window.resets_in_seconds.map(|seconds| at + i64::from(seconds) * 1000));
        findings.limits.retain(|other| other.name != name || other.window_minutes != window_minutes);
        let (name, resets_at, reported_at) = (name.into(), resets_at.map(Time), Time(at));
        findings.limits.push(Limit { tool: Tool::Codex, name, window_minutes, used_percent, resets_at, reported_at });
    }
}

/// From its file's name, `rollout-TIME-ID.jsonl`, until its first line says better.
pub(in crate::hub::tools) fn context(name: &str) -> Context {
    Context { session: super::id_in_name(name).map(String::from), ..Context::default() }
}
