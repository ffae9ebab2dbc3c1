//! What removing a lane would put at risk, what it did, and the trash.

use serde::{Deserialize, Serialize};

use super::{LaneId, Time, Tool, named};

named! {
    UnsavedKind {
        Changed = "changed",
        Untracked = "untracked",
        /// A commit that only this worktree, or a submodule in it, holds.
        Commit = "commit",
        /// git could not tell; the name is its reason.
        Unchecked = "unchecked",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Unsaved {
    pub kind: UnsavedKind,
    pub name: String,
}

/// What a worktree holds that its repository doesn't. Empty for a `repo` lane, whose directory stays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct RemovalPlan {
    /// Any of these makes the removal need `force`.
    pub unsaved: Vec<Unsaved>,
    pub ignored: Vec<String>,
    /// The branch that AgentHub made for the lane, if it still exists.
    pub branch: Option<String>,
    /// Commits on that branch that the base lacks.
    pub unmerged_commits: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Removed {
    pub id: LaneId,
    /// Where the worktree went. Null if there was nothing of AgentHub's to move.
    pub trash: Option<String>,
    /// Processes that still work in the directory, and that the lane's own panes didn't hold.
    pub leftovers: Vec<Leftover>,
}

impl Removed {
    pub fn leftover_names(&self) -> Option<String> {
        let names: Vec<_> =
            self.leftovers.iter().map(|process| format!("{} ({})", process.name, process.pid)).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Leftover {
    pub pid: u32,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct TrashEntry {
    pub lane_id: LaneId,
    pub title: String,
    pub tool: Tool,
    pub repo: String,
    pub branch: Option<String>,
    pub path: String,
    pub bytes: u64,
    /// The commits that no branch, tag or remote holds, and that go with the entry. Each is a short id and a subject.
    pub commits: Vec<String>,
    pub removed_at: Time,
}
