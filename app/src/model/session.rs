//! A session: one conversation of a tool's, as its transcript has it.

use serde::{Deserialize, Serialize};

use super::{LaneId, Time, Tool, Usage, named};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Session {
    pub id: String,
    pub tool: Tool,
    /// The tool's own title, or else the start of the first prompt.
    pub title: Option<String>,
    pub cwd: String,
    /// The repository of the lane in that directory, or else the directory.
    pub project: String,
    /// The last lane that ran it.
    pub lane_id: Option<LaneId>,
    pub started_at: Time,
    pub last_at: Time,
    /// Its own, with its subagents' and without what a fork inherited.
    pub usage: Usage,
    /// In a search, the latest message that matches.
    pub hit: Option<Hit>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Hit {
    pub thread: i64,
    pub offset: u64,
    /// Plain text, of which the second, fourth and so on are the matching words.
    pub snippet: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(default)]
pub struct SessionQuery {
    /// Words that a title, or one prompt or reply, has all of.
    pub q: Option<String>,
    /// Only sessions of exactly this directory.
    pub cwd: Option<String>,
    /// How many to leave out.
    pub skip: usize,
}

/// Sessions, the latest first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct SessionPage {
    pub sessions: Vec<Session>,
    pub total: usize,
}

/// One transcript of a session: its main conversation, or a subagent's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Thread {
    pub id: i64,
    pub is_subagent: bool,
    pub title: Option<String>,
}

named! {
    Speaker {
        User = "user",
        Agent = "agent",
        Thinking = "thinking",
        Tool = "tool",
        /// The tool itself: a summary, a command's output, an error.
        Note = "note",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Entry {
    pub speaker: Speaker,
    /// Markdown from the agent, a tool's input, and otherwise plain text.
    pub text: String,
    /// Of a tool call: what it does, in a line.
    pub label: Option<String>,
    pub result: Option<String>,
    pub at: Option<Time>,
    /// Where its line begins in the transcript.
    pub offset: u64,
    #[serde(skip)]
    pub call_id: Option<String>,
}

/// Which part of a conversation to read: by default the end of its main thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(default)]
pub struct Passage {
    pub thread: Option<i64>,
    /// A page's `start`, for the page before it.
    pub before: Option<u64>,
    /// A page's `end` or a hit's `offset`, for what follows.
    pub from: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Stretch {
    pub start: u64,
    pub end: u64,
    pub has_earlier: bool,
    pub has_later: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Conversation {
    pub entries: Vec<Entry>,
    #[serde(flatten)]
    pub stretch: Stretch,
}

/// Sessions or figures, drawn by the server, with the projects that they can be narrowed to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub html: String,
    pub projects: Vec<String>,
    pub total: usize,
    /// How many to skip for the next page, if there is one.
    pub next: Option<usize>,
}

/// A session's heading, drawn by the server, with what resuming it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub title: String,
    pub html: String,
    pub can_resume: bool,
    pub tool: Tool,
    pub cwd: String,
    pub project: String,
}
