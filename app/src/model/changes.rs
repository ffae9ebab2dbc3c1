//! A lane's work: how it differs from its base, where it collides, and its checkpoints.

use serde::{Deserialize, Serialize};

use super::{CheckpointId, CommentId, LaneId, Time, Tool, named};

named! {
    FileStatus {
        Added = "added",
        Modified = "modified",
        Deleted = "deleted",
        Renamed = "renamed",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct ChangedFile {
    /// From the top of the checkout.
    pub path: String,
    pub old_path: Option<String>,
    pub status: FileStatus,
    pub added: u32,
    pub removed: u32,
    pub binary: bool,
    /// git's ids of the content before and after. For a submodule, of its commits.
    pub old_id: Option<String>,
    pub new_id: Option<String>,
    /// git's modes before and after: `100644`, `100755` if executable, `120000` for a link, `160000` for a submodule.
    pub old_mode: Option<String>,
    pub new_mode: Option<String>,
    /// Null unless its lines end in another way than they did.
    pub line_ends: Option<LineEndsChange>,
    pub submodule: bool,
}

named! {
    LineEnds {
        Lf = "LF",
        Crlf = "CRLF",
        Mixed = "mixed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct LineEndsChange {
    pub old: LineEnds,
    pub new: LineEnds,
}

named! {
    /// What a file's modes say that its lines don't.
    ModeRemark {
        Executable = "executable",
        BecameExecutable = "became_executable",
        WasExecutable = "was_executable",
        Link = "link",
        BecameLink = "became_link",
        WasLink = "was_link",
        BecameSubmodule = "became_submodule",
        WasSubmodule = "was_submodule",
    }
}

impl ChangedFile {
    pub fn mode_remark(&self) -> Option<ModeRemark> {
        const PLAIN: Option<&str> = Some("100644");
        const EXECUTABLE: Option<&str> = Some("100755");
        const LINK: Option<&str> = Some("120000");
        const SUBMODULE: Option<&str> = Some("160000");

        match (self.old_mode.as_deref(), self.new_mode.as_deref()) {
            (None, EXECUTABLE) => Some(ModeRemark::Executable),
            (None | LINK, LINK) | (LINK, None) => Some(ModeRemark::Link),
            (None, _) | (_, None) | (SUBMODULE, SUBMODULE) => None,
            (_, LINK) => Some(ModeRemark::BecameLink),
            (_, SUBMODULE) => Some(ModeRemark::BecameSubmodule),
            (LINK, _) => Some(ModeRemark::WasLink),
            (SUBMODULE, _) => Some(ModeRemark::WasSubmodule),
            (PLAIN, EXECUTABLE) => Some(ModeRemark::BecameExecutable),
            (EXECUTABLE, PLAIN) => Some(ModeRemark::WasExecutable),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Conflict {
    /// Null for the base.
    pub lane_id: Option<LaneId>,
    pub paths: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Changes {
    pub files: Vec<ChangedFile>,
    pub conflicts: Vec<Conflict>,
    /// The repository's lanes that have changes, in an order of landing that meets few conflicts.
    pub order: Vec<LaneId>,
    /// Whether `conflicts` and `order` have taken in every lane's latest edits.
    pub forecast_is_current: bool,
    /// The files of a merge in the lane that nobody has resolved yet.
    pub unresolved: Vec<String>,
    /// Files that are too large to look at, and repositories inside this one. A landing asks whether to take the files.
    pub skipped: Vec<String>,
    /// Files that no ignore rule covers, but that were copied or kept because one did. They are never committed.
    pub private: Vec<String>,
    /// Names the lane's files as they were here.
    pub version: String,
}

/// What the strip shows of a lane's changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct ChangeSummary {
    pub files: usize,
    /// How many more are too large to look at.
    pub skipped: usize,
    pub added: u64,
    pub removed: u64,
    /// With at most 20 paths each.
    pub conflicts: Vec<Conflict>,
    pub order: Vec<LaneId>,
    /// Whether the base has commits that the lane lacks.
    pub behind: bool,
    /// Whether a merge is under way in the lane.
    pub merging: bool,
    /// Changes whenever the lane's files or its base do.
    pub version: String,
}

named! {
    /// What a lane's files are compared with.
    #[derive(Default)]
    Since {
        #[default]
        Base = "base",
        /// The start of the last turn, up to its end.
        Turn = "turn",
        Reviewed = "reviewed",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(default)]
pub struct Comparison {
    pub since: Since,
    /// In place of `since`: the lane as it was at this checkpoint, against its base.
    pub checkpoint: Option<CheckpointId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct NewComment {
    pub path: String,
    /// Without one, the comment is on the whole file.
    pub line: Option<u32>,
    /// The `old_id` or `new_id` that the line is in. The file as it is now unless given.
    pub blob: Option<String>,
    /// The line is one that the lane has removed.
    pub removed: bool,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Comment {
    pub id: CommentId,
    /// The path and the line are those of the file as it is now. A removed line keeps the number that it had.
    pub path: String,
    pub line: Option<u32>,
    pub removed: bool,
    /// The line has been changed or removed since the comment was made, and stood near `line`.
    pub outdated: bool,
    /// The start of that line.
    pub quote: String,
    pub text: String,
    /// The tool whose review raised it. Null for the user's own.
    pub reviewer: Option<Tool>,
}

named! {
    CheckpointKind {
        TurnStart = "turn_start",
        TurnEnd = "turn_end",
        BeforeRestore = "before_restore",
        BeforeMerge = "before_merge",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Checkpoint {
    pub id: CheckpointId,
    pub kind: CheckpointKind,
    pub commit: String,
    /// How many files were too large for it.
    pub skipped: u32,
    pub created_at: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Restore {
    /// Restore even though the checkout is on another branch or, in a `repo` lane, at another commit.
    pub confirm: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Restored {
    /// The checkpoint that was taken first.
    pub undo: Checkpoint,
    /// What the checkpoint couldn't hold, and is as it was before the restore.
    pub left: Vec<String>,
}

/// A repository's `.agenthub.toml`, and whether its commands may run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Trust {
    pub text: String,
    pub digest: String,
    pub trusted: bool,
    /// The setup command that this lane's next start runs: the trusted copy's, if the lane has yet to run it.
    pub setup: Option<String>,
    /// Whether trusting the file as it is now would give the lane another.
    pub offers_setup: bool,
}
