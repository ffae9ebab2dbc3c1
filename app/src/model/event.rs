//! What the server and open pages tell each other.

use serde::{Deserialize, Serialize};

use super::{Alert, Lane, LaneId, Language, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Every lane: the first event on a socket, and sent again to one that fell behind.
    Lanes(Vec<Lane>),
    Lane(Box<Lane>),
    Removed(LaneId),
    TrashChanged,
    Alert(Alert),
    /// A lane's checkpoints, comments, marks or gates have changed.
    WorkChanged(LaneId),
    /// A transcript has grown, a price was set, or the index has got further.
    UsageChanged,
}

/// What a page tells the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// The lane that the user can see, which needs no notifications.
    Watching(Option<LaneId>),
}

/// An agent's screen, for the Overview.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub lane_id: LaneId,
    pub columns: u16,
    /// Escaped text, in spans that colour it.
    pub html: String,
}

/// A sign-in link for another device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    pub url: String,
    pub qr_svg: String,
}

/// What a page is first drawn from, on the server and again when it hydrates. It travels as JSON in the page's head.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Boot {
    pub lanes: Vec<Lane>,
    pub language: Language,
    pub now: Time,
    /// The user's home directory, which paths show as `~`.
    pub user_home: String,
    /// The editor's URL, with `{path}` for the directory.
    pub editor: String,
}
