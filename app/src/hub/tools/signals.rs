//! The signals of both tools, narrowed to one vocabulary.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::hub::pipelines::Work;
use crate::model::{ActionKind, Activity, Time, shortened};

/// Of a request's text. A longer one counts as not wholly read.
const MAX_ASK_BYTES: usize = 100_000;
const MAX_KEPT: usize = 16;
const MAX_MESSAGE_CHARS: usize = 2000;
const MAX_SUBJECT_CHARS: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Idle,
    Working,
    Blocked,
    /// On a dialog of its first start, such as folder trust.
    SettingUp,
}

/// A tool call, which the agent may have to ask permission for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub kind: ActionKind,
    pub summary: String,
    pub detail: Option<String>,
}

impl Call {
    pub fn activity(&self) -> Activity {
        let subject = match self.kind {
            ActionKind::Edit | ActionKind::Read => Path::new(&self.summary).file_name().and_then(|name| name.to_str()),
            _ => self.summary.trim().lines().next(),
        };
        Activity { kind: self.kind, subject: shortened(subject.unwrap_or_default(), MAX_SUBJECT_CHARS) }
    }

    pub fn fits(&self) -> bool {
        self.summary.len() + self.detail.as_ref().map_or(0, String::len) <= MAX_ASK_BYTES
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnEnd {
    pub failed: bool,
    /// It failed at a usage limit.
    pub limited: bool,
    pub message: Option<String>,
    /// Subagents and commands that go on after the turn.
    pub background: u32,
    /// How many of those are subagents.
    pub subagents: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// The id of the session, or its first characters.
    Session(String),
    /// Where the tool keeps its files, which a wrapper script may have changed.
    DataDir(PathBuf),
    Phase(Option<Phase>),
    TurnBegan,
    Doing(Activity),
    Asks(Call),
    Did(Call),
    TurnEnded(TurnEnd),
    Work(Work),
}

/// The sum of an agent's signals. Its launcher keeps this, so nothing is missed while the server is down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    pub pid: Option<u32>,
    /// The repository's setup command is running, and the agent isn't yet.
    pub is_in_setup: bool,
    pub set_up_at: Option<Time>,
    /// The sessions that the pane has shown, the latest last.
    pub sessions: Vec<String>,
    pub data_dir: Option<PathBuf>,
    pub phase: Option<(Phase, Time)>,
    pub turns_begun: u32,
    pub turns_ended: u32,
    /// None once another turn has begun.
    pub turn_end: Option<TurnEnd>,
    pub turn_ended_at: Option<Time>,
    pub activity: Option<Activity>,
    /// Calls that permission was asked for, and that have yet to finish.
    pub asks: Vec<Call>,
    /// The latest call that tells of a stage, and when it began.
    pub work: Option<(Work, Time)>,
}

impl Observed {
    pub fn apply(&mut self, signal: Signal, now: Time) {
        match signal {
            Signal::Session(id) => push_latest(&mut self.sessions, id),
            Signal::DataDir(path) => self.data_dir = Some(path),
            Signal::Phase(phase) if phase == self.phase.map(|(phase, _)| phase) => {}
            Signal::Phase(phase) => self.phase = phase.map(|phase| (phase, now)),
            Signal::TurnBegan => {
                self.turns_begun += 1;
                (self.turn_end, self.activity, self.asks) = (None, None, Vec::new());
            }
            Signal::Doing(activity) => self.activity = Some(activity),
            Signal::Work(work) => self.work = Some((work, now)),
            Signal::Asks(call) => push_latest(&mut self.asks, call),
            Signal::Did(call) => {
                self.activity.take_if(|activity| *activity == call.activity());
                self.asks.retain(|other| *other != call);
            }
            Signal::TurnEnded(end) => {
                self.turns_ended += 1;
                self.turn_ended_at = Some(now);
                (self.turn_end, self.activity) = (Some(end), None);
            }
        }
    }
}

fn push_latest<T: PartialEq>(kept: &mut Vec<T>, latest: T) {
    kept.retain(|other| *other != latest);
    kept.drain(..kept.len().saturating_sub(MAX_KEPT));
    kept.push(latest);
}

/// What a tool writes down in a file of its own, and doesn't signal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub phase: Option<(Phase, Time)>,
    /// Calls that have begun and not finished.
    pub open_calls: Vec<Call>,
    pub last_message: Option<String>,
    pub work: Option<(Work, Time)>,
    /// A turn has begun, and its end is yet to be written.
    pub is_in_turn: bool,
    /// The last turn failed at a usage limit.
    pub is_limited: bool,
    /// Subagents, and commands in the background, that have begun and not finished.
    pub subagents: u32,
    pub commands: u32,
}

pub fn last_message(text: &str) -> Option<String> {
    Some(shortened(text.trim(), MAX_MESSAGE_CHARS)).filter(|text| !text.is_empty())
}
