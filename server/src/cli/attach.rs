//! `agenthub attach`.

use std::os::unix::process::CommandExt;

use agenthub_app::hub::home::Home;
use agenthub_app::hub::tmux::{Session, Tmux};
use agenthub_app::model::Error;

use super::lane::LaneName;
use super::{Outcome, client};
use crate::http::api::lanes::LaneReply;

pub fn run(lane: &LaneName) -> Outcome {
    let LaneReply { lane } = client::get(&format!("/api/lanes/{}", lane.id()?))?;
    if !lane.is_live() {
        return Err(Error::NotRunning.into());
    }
    let error = Tmux::new(&Home::from_env()?).attach(Session::Agent(lane.id)).exec();
    Err(Error::ProgramFailed { program: "tmux", detail: error.to_string() }.into())
}
