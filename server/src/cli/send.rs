//! `agenthub send`.

use agenthub_app::hub::home::AtPath;
use agenthub_app::model::{Error, MessageState, NewMessage};

use super::output::{Format, text};
use super::{Outcome, client, lane};
use crate::http::api::steering::MessageReply;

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
        let text = text.trim_start_matches('\u{feff}').to_owned();
        let reply: MessageReply = client::post(
            &format!("/api/lanes/{id}/message"),
            &NewMessage { text: Some(text), ..NewMessage::default() },
        )?;
        self.format.print(&reply, || text!("message-state", state = reply.message.state.as_str()));
        match reply.message.state {
            MessageState::Undelivered => Err(Error::NotDelivered.into()),
            MessageState::Cancelled => Err(Error::NoSuchMessage.into()),
            _ => Ok(()),
        }
    }
}
