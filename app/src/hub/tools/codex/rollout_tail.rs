//! The detail of what Codex is doing, from the end of its rollout.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::hub::pipelines::Work;
use crate::hub::tools::signals::{Call, Notes, last_message};
use crate::model::{ActionKind, Time};

/// It holds the longest call that a request can show.
const TAIL_BYTES: u64 = 256 * 1024;

#[derive(Deserialize)]
struct Record {
    timestamp: Option<Time>,
    payload: Payload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    r#type: String,
    call_id: String,
    name: String,
    #[serde(alias = "arguments")]
    input: String,
    last_agent_message: Option<String>,
    error: Value,
    collaboration_mode_kind: String,
    item: Item,
    state: State,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    command_sessions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    kind: Value,
    agent_thread_id: Option<String>,
    process_id: Option<String>,
}

pub(in crate::hub::tools) fn notes(rollout: &Path, run_started: Time) -> Option<Notes> {
    let (mut file, mut tail) = (File::open(rollout).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    let (mut notes, mut open_calls, mut subagents) = (Notes::default(), Vec::new(), HashMap::new());
    let mut commands = HashMap::new();
    for Record { timestamp, payload } in tail.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice) {
        match payload.r#type.as_str() {
            "custom_tool_call_output" | "function_call_output" => open_calls.retain(|(id, _)| *id != payload.call_id),
            "custom_tool_call" | "function_call" => {
                let call = call(&payload.name, &payload.input);
                notes.work = work(&call).zip(timestamp).or(notes.work);
                open_calls.push((payload.call_id, call));
            }
            "task_started" | "task_complete" | "turn_aborted" => {
                let message = payload.error["message"].as_str().or(payload.last_agent_message.as_deref());
                notes.last_message = message.and_then(last_message);
                notes.work =
                    (payload.collaboration_mode_kind == "plan").then_some(Work::Planning).zip(timestamp).or(notes.work);
                notes.is_limited = payload.error["codex_error_info"] == "usage_limit_exceeded";
                notes.is_in_turn = payload.r#type == "task_started";
                open_calls.clear();
            }
            // An earlier run's subagents and commands ended with it.
            _ if timestamp < Some(run_started) => {}
            "item_completed" if payload.item.kind != "interacted" => {
                commands.extend(payload.item.process_id.map(|id| (id, false)));
                subagents.extend(payload.item.agent_thread_id.map(|id| (id, payload.item.kind == "started")));
            }
            _ => {
                let changed = payload.state.command_sessions["sessions"].as_object().into_iter().flatten();
                commands.extend(changed.map(|(id, command)| (id.clone(), command["status"] == "Running")));
            }
        }
    }
    notes.open_calls = open_calls.into_iter().rev().map(|(_, call)| call).collect();
    [notes.subagents, notes.commands] = [subagents, commands].map(|all| all.into_values().map(u32::from).sum());
    Some(notes)
}

/// In a script, the last call that tells of a stage.
fn work(call: &Call) -> Option<Work> {
    let of_scripted_call = |code: &str| match code.split_once('(')? {
        ("apply_patch", _) => Some(Work::Editing),
        ("update_plan", _) => Some(Work::Planning),
        ("exec_command", argument) => {
            let literal = argument.split_once("cmd")?.1.split_once(':')?.1.trim_start();
            let quote = literal.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
            Work::of_command(literal.split(quote).nth(1)?)
        }
        _ => None,
    };
    match (call.kind, call.summary.as_str()) {
        (ActionKind::Command, command) => Work::of_command(command),
        (ActionKind::Edit, _) => Some(Work::Editing),
        (_, "update_plan") => Some(Work::Planning),
        (_, "exec") => call.detail.as_deref()?.rsplit("tools.").find_map(of_scripted_call),
        _ => None,
    }
}

/// Newer models call tools from a script. One that makes a single call with a literal argument counts as that call.
pub(super) fn call(name: &str, input: &str) -> Call {
    let is_plain = |before: &str| before.chars().all(|c| c.is_ascii_alphanumeric() || " =(".contains(c));
    let scripted = input.split_once("tools.").filter(|(before, _)| name == "exec" && is_plain(before));
    let scripted = scripted.and_then(|(_, rest)| rest.split_once('(')).and_then(|(name, rest)| {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let argument = values.next()?.ok()?;
        rest[values.byte_offset()..].chars().all(|c| c.is_whitespace() || ");".contains(c)).then_some((name, argument))
    });
    let (name, argument) =
        scripted.unwrap_or_else(|| (name, serde_json::from_str(input).unwrap_or_else(|_| input.into())));
    match (name, argument["cmd"].as_str(), argument.as_str()) {
        ("exec_command", Some(command), _) => Call {
            kind: ActionKind::Command,
            summary: command.into(),
            detail: argument["justification"].as_str().map(String::from),
        },
        ("apply_patch", _, Some(patch)) => {
            let files =
                patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(" File: ")).map(|(_, path)| path);
            Call { kind: ActionKind::Edit, summary: files.collect::<Vec<_>>().join("\n"), detail: Some(patch.into()) }
        }
        _ => Call { kind: ActionKind::Tool, summary: name.into(), detail: Some(input.into()) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_tells_of_its_last_piece_of_work() {
        let script = "await tools.apply_patch(patch); await tools.exec_command({cmd: 'npm test'}); tools.view_image(a)";
        assert_eq!(work(&call("exec", script)), Some(Work::Testing));
        assert_eq!(work(&call("exec", "await tools.exec_command({cmd: `ls`})")), None);
    }

    #[test]
    fn only_a_script_with_one_literal_call_counts_as_that_call() {
        assert_eq!(call("exec", r#"text(await tools.exec_command({"cmd":"ls"}))"#).summary, "ls");
        for script in [
            r#"await tools.apply_patch("a" + hidden)"#,
            r#"tools["apply_patch"]("a"); tools.apply_patch("b")"#,
            r#"await tools.apply_patch("a"); await tools.apply_patch("b")"#,
        ] {
            assert_eq!(call("exec", script).kind, ActionKind::Tool);
        }
    }
}
