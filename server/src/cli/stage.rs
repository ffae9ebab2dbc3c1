//! `agenthub stage`.

use agenthub_app::hub::pipelines::DropBox;
use serde_json::{Value, json};

use super::output::{Format, text};
use super::{Outcome, client, lane};
use crate::http::api::lanes::SetStage;

#[derive(clap::Args)]
pub struct Stage {
    /// A stage of the lane's pipeline
    name: String,
    /// Another lane, by id, title, branch or directory
    #[arg(long)]
    lane: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Stage {
    pub fn run(self) -> Outcome {
        let reply = declare(self.lane.as_deref(), self.name)?;
        self.format.print(&reply, || describe(&reply));
        Ok(())
    }
}

/// An agent that can't reach the server leaves the stage in its drop box, and gets only that much of its lane back.
pub fn declare(lane: Option<&str>, name: String) -> Outcome<Value> {
    let id = lane::find(lane)?;
    let drop_box = DropBox::own().filter(|_| client::own_lane() == Some(id.to_string()));
    match (client::post(&format!("/api/lanes/{id}/stage"), &SetStage { stage: Some(name.clone()) }), drop_box) {
        (Err(failure), Some(drop_box)) if failure.code == "ENOSERVER" => {
            Ok(json!({"lane": {"id": id, "stage": drop_box.put(&name)?}}))
        }
        (reply, _) => reply,
    }
}

pub fn describe(reply: &Value) -> String {
    let lane = &reply["lane"];
    text!("cli-staged", id = lane["id"].to_string(), stage = lane["stage"].as_str().map(String::from))
}
