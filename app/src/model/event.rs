//! What the server tells open pages.

use serde::{Deserialize, Serialize};

use super::{Lane, LaneId, Language, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Every lane: the first event on a socket, and sent again to one that fell behind.
    Lanes(Vec<Lane>),
    Lane(Box<Lane>),
    Removed(LaneId),
    TrashChanged,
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
