//! What AgentHub itself is doing in a lane, as opposed to its agent.

use serde::{Deserialize, Serialize};

use super::{Time, named};

named! {
    OperationKind {
        Create = "create",
        Land = "land",
        PullRequest = "pull_request",
        Update = "update",
        Restore = "restore",
        HandOff = "hand_off",
    }
}

named! {
    OperationStep {
        Preparing = "preparing",
        /// Behind another landing in the repository.
        Queued = "queued",
        /// The user's own git is running in the checkout.
        WaitingForGit = "waiting_for_git",
        Checks = "checks",
        Hooks = "hooks",
        Signing = "signing",
        /// Files are being checked out or copied.
        Files = "files",
        Submodules = "submodules",
        Push = "push",
        /// `gh` is opening the pull request.
        Forge = "forge",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Operation {
    pub kind: OperationKind,
    pub step: OperationStep,
    /// When this step began.
    pub since: Time,
}
