//! What AgentHub adds to a launch: its hook, its MCP server, and how the agent reports stages.

use std::path::PathBuf;

/// The name under which a lane's agent knows `agenthub mcp`.
pub const MCP_SERVER: &str = "hub";

pub struct Own {
    /// This binary.
    pub program: String,
    /// The shell command that reports one of Claude's hooks.
    pub hook: String,
    pub drop_directory: String,
    pub briefing: String,
    /// The top of the lane's worktree, if the agent starts below it. It may edit all of that.
    pub worktree: Option<String>,
    /// The directory that the agent starts in, and that of the tool's own files.
    pub places: [PathBuf; 2],
}
