//! Finding the lane that a command means.

use std::path::Path;

use agenthub_app::hub::lanes::same_text;
use agenthub_app::model::{Error, Lane, LaneId};

use super::{Outcome, client};
use crate::http::api::lanes::LanesReply;

#[derive(clap::Args)]
pub struct LaneName {
    /// The lane's id, title, branch or directory [default: the lane of this directory]
    lane: Option<String>,
}

impl LaneName {
    pub fn id(&self) -> Outcome<LaneId> {
        find(self.lane.as_deref())
    }
}

pub fn find(name: Option<&str>) -> Outcome<LaneId> {
    let name = name.map(String::from).or_else(client::own_lane).unwrap_or_else(|| ".".into());
    if let Ok(id) = name.parse() {
        return Ok(id);
    }
    let LanesReply { lanes } = client::get("/api/lanes")?;
    let is_named =
        |lane: &&Lane| [&lane.title, &lane.slug].into_iter().chain(&lane.branch).any(|own| same_text(own, &name));
    match &lanes.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [lane] => Ok(lane.id),
        [] => Ok(containing(&lanes, &name).ok_or(Error::NoLaneMatches { name })?),
        several => {
            let ids: Vec<_> = several.iter().map(|lane| lane.id.to_string()).collect();
            Err(Error::AmbiguousLane { name, choices: ids.join(", ") }.into())
        }
    }
}

/// `.` means the innermost lane around this directory. Any other path must be a lane's own, so that a mistyped title
/// that happens to be a subdirectory never picks a lane.
fn containing(lanes: &[Lane], name: &str) -> Option<LaneId> {
    let path = Path::new(name).canonicalize().ok()?;
    let around = lanes
        .iter()
        .filter(|lane| if name == "." { path.starts_with(&lane.cwd) } else { path == Path::new(&lane.cwd) });
    around.max_by_key(|lane| lane.cwd.len()).map(|lane| lane.id)
}
