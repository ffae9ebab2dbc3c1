//! `agenthub send`.

use agenthub_app::hub::home::AtPath;
use agenthub_app::model::{Error, MessageState};

use super::output::{Format, text};
use super::{Outcome, client, lane};
use crate::http::api::steering::{MessageReply, NewMessage};

#[derive(clap::Args)]
pub struct Send {
    /// The lane's id, title, branch or directory
    lane: String,
    /// The message, after -- if it starts with a dash [default: standard input]
    text: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Send {
    pub fn run(self) -> Outcome {
        let id = lane::find(Some(&self.lane))?;
        let text = self.text.map_or_else(|| std::io::read_to_string(std::io::stdin()).at("stdin"), Ok)?;
        let reply: MessageReply = client::post(&format!("/api/lanes/{id}/message"), &NewMessage { text: Some(text) })?;
        self.format.print(&reply, || text!("message-state", state = reply.message.state.as_str()));
        if reply.message.state == MessageState::Undelivered { Err(Error::NotDelivered.into()) } else { Ok(()) }
    }
}
