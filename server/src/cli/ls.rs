//! `agenthub ls`.

use agenthub_app::model::{Lane, shortened};

use super::output::{Format, table, text};
use super::{Outcome, client};
use crate::http::api::lanes::LanesReply;

const TITLE_WIDTH: usize = 40;

pub fn run(format: Format) -> Outcome {
    let reply: LanesReply = client::get("/api/lanes")?;
    format.print(&reply, || {
        let heading = text!("cli-lane-columns").split('|').map(String::from).collect();
        if reply.lanes.is_empty() {
            text!("cli-no-lanes")
        } else {
            table([heading].into_iter().chain(reply.lanes.iter().map(row)))
        }
    });
    Ok(())
}

fn row(lane: &Lane) -> Vec<String> {
    let or_dash = |value: &Option<String>| value.clone().unwrap_or_else(|| "-".into());
    let status = text!("lane-status", status = lane.status_word());
    vec![
        lane.id.to_string(),
        shortened(&lane.title, TITLE_WIDTH),
        lane.tool.to_string(),
        status,
        or_dash(&lane.stage),
        or_dash(&lane.branch),
        lane.cwd.clone(),
    ]
}
