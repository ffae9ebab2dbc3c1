//! The two agent CLIs, the settings that each accepts, and what an installed one says about itself.

use serde::{Deserialize, Serialize};

use super::named;

named! {
    #[derive(Default)]
    Tool {
        #[default]
        Claude = "claude",
        Codex = "codex",
    }
}

impl Tool {
    pub const fn product_name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        }
    }

    pub const fn install_command(self) -> &'static str {
        match self {
            Self::Claude => "npm install -g @anthropic-ai/claude-code",
            Self::Codex => "npm install -g @openai/codex",
        }
    }
}

named! {
    /// Claude's `--permission-mode`.
    PermissionMode {
        Manual = "manual",
        /// Claude's older name for `manual`.
        Default = "default",
        AcceptEdits = "acceptEdits",
        Plan = "plan",
        Auto = "auto",
        DontAsk = "dontAsk",
        Bypass = "bypassPermissions",
    }
}

named! {
    /// Codex's `-s`.
    #[derive(Default)]
    Sandbox {
        ReadOnly = "read-only",
        #[default]
        WorkspaceWrite = "workspace-write",
        FullAccess = "danger-full-access",
    }
}

named! {
    /// Codex's `-a`.
    #[derive(Default)]
    Approval {
        #[default]
        OnRequest = "on-request",
        Never = "never",
    }
}

/// Effort levels that every version of both tools takes. An installed CLI may list more.
pub const BASE_EFFORTS: [&str; 4] = ["low", "medium", "high", "xhigh"];

/// Where a tool is installed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Binary {
    pub found: bool,
    pub path: Option<String>,
    pub version: Option<String>,
}

/// The models that an installed tool offers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Catalogue {
    pub models: Vec<ModelChoice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct ModelChoice {
    pub id: String,
    pub name: String,
    pub efforts: Vec<String>,
}

impl Catalogue {
    /// The levels of `model` if it is listed, and otherwise those of any model.
    pub fn efforts(&self, model: &str) -> Vec<String> {
        if let Some(listed) = self.models.iter().find(|listed| listed.id == model && !listed.efforts.is_empty()) {
            return listed.efforts.clone();
        }
        let mut levels = Vec::from(BASE_EFFORTS.map(String::from));
        for level in self.models.iter().flat_map(|listed| &listed.efforts) {
            if !levels.contains(level) {
                levels.push(level.clone());
            }
        }
        levels
    }
}

impl Tool {
    pub fn other(self) -> Self {
        match self {
            Self::Claude => Self::Codex,
            Self::Codex => Self::Claude,
        }
    }
}
