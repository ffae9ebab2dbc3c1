//! Landing a lane's work, and merging its base into it.

use serde::{Deserialize, Serialize};

use super::{ChangedFile, Problem, named};

named! {
    #[derive(Default)]
    Strategy {
        #[default]
        Squash = "squash",
        Merge = "merge",
    }
}

named! {
    LandingState {
        Queued = "queued",
        Landing = "landing",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Land {
    /// The lane's title unless given.
    pub message: Option<String>,
    /// `squash` unless given, or `merge`.
    pub strategy: Option<String>,
    /// `include` or `leave`: what to do with the plan's `large` files. It is needed if there are any.
    pub large_files: Option<String>,
    /// Run git hooks that the lane itself has changed.
    pub confirm_hooks: bool,
    /// Land whatever the gates say, and run no check. That is recorded.
    pub override_gates: bool,
    /// Afterwards, move the other lanes of its race to the trash.
    pub end_race: bool,
    /// The `version` of the changes that were read. If the files have changed since, nothing lands.
    pub version: Option<String>,
}

/// What came of merging the base into a lane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Updated {
    /// The files that the agent was asked to resolve. None if the merge is done.
    pub conflicts: Vec<String>,
}

named! {
    LargeFiles {
        Include = "include",
        Leave = "leave",
    }
}

named! {
    StayingReason {
        /// It is a repository of its own.
        Repository = "repository",
        /// It was copied, or kept by a restore, because it was ignored.
        Private = "private",
        /// It is a submodule, and has uncommitted edits.
        Submodule = "submodule",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Staying {
    pub path: String,
    pub reason: StayingReason,
}

/// What a pull request would send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Push {
    pub remote: String,
    /// Commits that the remote lacks and that aren't the lane's work, each as its short id and its subject.
    pub other_commits: Vec<String>,
    /// The request's diff, which has the files of those commits too.
    pub files: Vec<ChangedFile>,
}

/// What landing the lane now would take, and what it would leave behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct LandingPlan {
    /// What the base would gain, but for `large`.
    pub files: Vec<ChangedFile>,
    /// Uncommitted files that are too large or too many to show. `largeFiles` says whether they go.
    pub large: Vec<String>,
    pub stays: Vec<Staying>,
    pub conflicts: Vec<String>,
    /// Why it would be refused, as far as that doesn't depend on gates, hooks or the base's checkout.
    pub problem: Option<Problem>,
    /// Null without a remote.
    pub push: Option<Push>,
    /// To send with the landing.
    pub version: String,
}

named! {
    Side {
        Lane = "lane",
        Base = "base",
        /// The file as it is now.
        File = "file",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct ChooseSide {
    pub path: String,
    /// `lane`, `base`, or `file` for the file as it is now.
    pub side: String,
}
