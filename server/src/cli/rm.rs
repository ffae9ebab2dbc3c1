//! `agenthub rm`.

use agenthub_app::model::Removed;

use super::output::{Format, text};
use super::{Outcome, client, lane};

#[derive(clap::Args)]
pub struct Remove {
    /// The lane's id, title, branch or directory
    lane: String,
    /// Move a worktree to the trash even though it holds unsaved work
    #[arg(short, long)]
    force: bool,
    /// Also delete the worktree's branch, keeping a rescue ref
    #[arg(long)]
    delete_branch: bool,
    #[command(flatten)]
    format: Format,
}

impl Remove {
    pub fn run(self) -> Outcome {
        let id = lane::find(Some(&self.lane))?;
        let removed: Removed =
            client::delete(&format!("/api/lanes/{id}?force={}&deleteBranch={}", self.force, self.delete_branch))?;
        self.format.print(&removed, || {
            let mut lines = vec![match removed.trash.clone() {
                Some(path) => text!("cli-trashed", id = id.to_string(), path = path),
                None => text!("cli-removed", id = id.to_string()),
            }];
            lines.extend(removed.leftover_names().map(|names| text!("remove-leftovers", processes = names)));
            lines.join("\n")
        });
        Ok(())
    }
}
