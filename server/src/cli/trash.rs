//! `agenthub trash`.

use agenthub_app::model::{LaneId, TrashEntry};

use super::output::{Format, language, table, text};
use super::{Outcome, client};
use crate::http::api::access::Count;
use crate::http::api::lanes::LaneReply;
use crate::http::api::trash::TrashReply;

#[derive(clap::Args)]
pub struct Trash {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Bring a lane back as it was
    Restore { id: LaneId },
    /// Delete everything in the trash, or one lane's worktree, for good
    Empty { id: Option<LaneId> },
}

impl Trash {
    pub fn run(self) -> Outcome {
        match self.action {
            None => {
                let trash = client::get("/api/trash")?;
                self.format.print(&trash, || listing(&trash));
            }
            Some(Action::Restore { id }) => {
                let reply: LaneReply = client::post(&format!("/api/trash/{id}/restore"), &serde_json::Map::new())?;
                self.format.print(&reply, || text!("cli-restored", id = id.to_string(), path = reply.lane.cwd.clone()));
            }
            Some(Action::Empty { id }) => {
                let trash: TrashReply = client::get("/api/trash")?;
                let chosen = trash.entries.iter().filter(|entry| id.is_none_or(|id| id == entry.lane_id));
                let deleted: Count = client::delete(&id.map_or("/api/trash".into(), |id| format!("/api/trash/{id}")))?;
                self.format.print(&deleted, || {
                    let mut lines = vec![text!("cli-emptied", count = deleted.count)];
                    lines.extend(chosen.filter(has_commits).map(|entry| {
                        let heading =
                            text!("cli-commits-deleted", id = entry.lane_id.to_string(), title = entry.title.clone());
                        with_commits(heading, entry)
                    }));
                    lines.join("\n")
                });
            }
        }
        Ok(())
    }
}

fn listing(trash: &TrashReply) -> String {
    if trash.entries.is_empty() {
        return text!("trash-none");
    }
    let size = |bytes| language().file_size(bytes);
    let rows = trash
        .entries
        .iter()
        .map(|entry| vec![entry.lane_id.to_string(), entry.title.clone(), size(entry.bytes), entry.path.clone()]);
    let mut lines = vec![table(rows), text!("trash-total", count = trash.entries.len(), size = size(trash.bytes))];
    lines.extend(trash.entries.iter().filter(has_commits).map(|entry| {
        with_commits(text!("cli-commits-in-trash", id = entry.lane_id.to_string(), title = entry.title.clone()), entry)
    }));
    lines.join("\n")
}

fn has_commits(entry: &&TrashEntry) -> bool {
    !entry.commits.is_empty()
}

fn with_commits(heading: String, entry: &TrashEntry) -> String {
    format!("\n{heading}\n  {}", entry.commits.join("\n  "))
}
