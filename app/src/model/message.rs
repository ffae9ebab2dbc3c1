//! Messages on their way to an agent.

use serde::{Deserialize, Serialize};

use super::{MessageId, named};

pub const MAX_MESSAGE_BYTES: usize = 1_000_000;
pub const MAX_IMAGES: usize = 10;
pub const MAX_QUEUED: u64 = 100;

named! {
    MessageState {
        Queued = "queued",
        Sending = "sending",
        Delivered = "delivered",
        Cancelled = "cancelled",
        /// It was typed, but the agent wasn't seen to take it. It holds the queue until it is retried or cancelled.
        Undelivered = "undelivered",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Message {
    pub id: MessageId,
    pub state: MessageState,
    /// In a lane's `queue`, only the start of it.
    pub text: String,
    pub images: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct NewMessage {
    pub text: Option<String>,
    /// Names that `POST /api/images` gave.
    pub images: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct EditMessage {
    pub text: Option<String>,
    /// Its new place in the queue, from 0.
    pub position: Option<usize>,
    /// Queue an undelivered message again.
    pub retry: bool,
}
