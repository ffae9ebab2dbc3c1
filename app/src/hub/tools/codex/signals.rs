//! How Codex tells what it is doing: its phase by OSC 7501, its session in the title, and the detail in its rollout.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::hub::tools::signals::{Call, Notes, Phase, Signal, TurnEnd, last_message};
use crate::model::ActionKind;

/// Codex shows this much of a session's id in the title.
const ID_PREFIX_LENGTH: usize = 29;
/// How much of a rollout's end is read. It holds the longest call that a request can show.
const TAIL_BYTES: u64 = 256 * 1024;

/// Turns the escape sequences of one pane into signals.
#[derive(Default)]
pub struct Sequences {
    /// OSC 7501 has no specification. Until one is seen, the title stands in for it.
    has_state: bool,
    in_turn: bool,
    session: Option<String>,
}

impl Sequences {
    pub fn read(&mut self, number: &[u8], text: &str) -> Vec<Signal> {
        match number {
            b"7501" => {
                self.has_state = true;
                let state = text.split(':').find_map(|field| field.strip_prefix("state="));
                self.state(state.unwrap_or_default(), text.contains(":id=startup/"))
            }
            b"0" | b"2" => {
                let session = session_in_title(text).filter(|id| self.session.replace(id.clone()).as_ref() != Some(id));
                let states = [
                    ("Action Required", "blocked"),
                    ("Working", "working"),
                    ("Ready", if self.in_turn { "done" } else { "idle" }),
                ];
                let state = states.into_iter().find(|(word, _)| !self.has_state && text.contains(word));
                session
                    .map(Signal::Session)
                    .into_iter()
                    .chain(state.into_iter().flat_map(|(_, state)| self.state(state, false)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn state(&mut self, state: &str, is_startup: bool) -> Vec<Signal> {
        let (phase, turn) = match state {
            "working" => (Some(Phase::Working), (!self.in_turn).then_some(Signal::TurnBegan)),
            "blocked" if is_startup => (Some(Phase::SettingUp), None),
            "blocked" => (Some(Phase::Blocked), None),
            "idle" => (Some(Phase::Idle), None),
            "done" | "error" => {
                (Some(Phase::Idle), Some(Signal::TurnEnded(TurnEnd { failed: state == "error", ..TurnEnd::default() })))
            }
            // The last word before an exit, which the launcher reports.
            "clear" if !is_startup => return Vec::new(),
            _ => (None, None),
        };
        self.in_turn = phase == Some(Phase::Working) || (phase == Some(Phase::Blocked) && self.in_turn);
        turn.into_iter().chain([Signal::Phase(phase)]).collect()
    }
}

/// The start of the session's id, from a title such as `Ready | 01a2d6d9-6e3f-72b3-9034-fff79...`.
fn session_in_title(title: &str) -> Option<String> {
    let mut words = title.split(|c: char| !c.is_ascii_hexdigit() && c != '-');
    words.find(|word| word.len() >= ID_PREFIX_LENGTH && word.matches('-').count() == 4).map(String::from)
}

#[derive(Deserialize)]
struct Record {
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
}

pub(in crate::hub::tools) fn notes(rollout: &Path) -> Option<Notes> {
    let (mut file, mut tail) = (File::open(rollout).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    let (mut notes, mut answered) = (Notes::default(), Vec::new());
    for Record { payload } in tail.rsplit(|byte| *byte == b'\n').flat_map(serde_json::from_slice) {
        match payload.r#type.as_str() {
            "custom_tool_call_output" | "function_call_output" => answered.push(payload.call_id),
            "custom_tool_call" | "function_call" if !answered.contains(&payload.call_id) => {
                notes.open_calls.push(call(&payload.name, &payload.input));
            }
            "task_complete" => {
                let message = payload.error["message"].as_str().or(payload.last_agent_message.as_deref());
                notes.last_message = message.and_then(last_message);
                break;
            }
            "task_started" | "turn_aborted" => break,
            _ => {}
        }
    }
    Some(notes)
}

/// Newer models call tools from a script. One that makes a single call with a literal argument counts as that call.
fn call(name: &str, input: &str) -> Call {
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
    fn the_session_is_read_from_any_state_of_the_title() {
        let id = "01a2d6d9-6e3f-72b3-9034-fff79";
        for title in [format!("Ready | {id}..."), format!("⠸ Working | {id}…"), format!("[ ! ] Action Required | {id}")]
        {
            assert_eq!(session_in_title(&title).as_deref(), Some(id));
        }
        assert_eq!(session_in_title("Ready"), None);
    }

    #[test]
    fn an_approval_is_part_of_its_turn_and_esc_ends_none() {
        let mut sequences = Sequences::default();
        let states = ["idle", "working", "blocked", "working", "done", "idle", "working", "idle"];
        let signals: Vec<_> =
            states.iter().flat_map(|state| sequences.read(b"7501", &format!("state={state}:app=codex"))).collect();
        assert_eq!(signals.iter().filter(|signal| **signal == Signal::TurnBegan).count(), 2);
        assert_eq!(signals.iter().filter(|signal| matches!(signal, Signal::TurnEnded(_))).count(), 1);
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
