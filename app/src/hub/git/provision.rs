//! What a new worktree needs besides its tracked files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Git;
use crate::hub::home::text;
use crate::model::Result;

impl Git {
    /// The ignored files here that a file of patterns names.
    pub async fn ignored_files_named_by(&self, patterns: &Path) -> Result<Vec<PathBuf>> {
        let named = self
            .bytes(&["ls-files", "-z", "--others", "--ignored", &format!("--exclude-from={}", text(patterns))], b"")
            .await?;
        // It exits with 1 when none is ignored.
        let ignored = self.output(&["check-ignore", "-z", "--stdin"], &named).await?.stdout;
        Ok(ignored
            .split(|byte| *byte == 0)
            .filter(|path| !path.is_empty())
            .map(|path| OsStr::from_bytes(path).into())
            .collect())
    }

    /// Whether every submodule is checked out here.
    pub async fn has_its_submodules(&self) -> Result<bool> {
        Ok(self
            .ask(&["submodule", "status", "--recursive"])
            .await?
            .is_some_and(|status| !status.is_empty() && !status.lines().any(|line| line.starts_with('-'))))
    }

    /// git refuses a submodule at a local path unless it is told that the user wants it.
    pub async fn check_out_submodules(&self, may_be_local: bool) -> Result<()> {
        let allowed: &[_] = if may_be_local { &["-c", "protocol.file.allow=always"] } else { &[] };
        self.run(&[allowed, &["submodule", "--quiet", "update", "--init", "--recursive", "--checkout"]].concat())
            .await
            .map(drop)
    }

    pub async fn delete_refs_under(&self, prefix: &str) -> Result<()> {
        let deletions = self.bytes(&["for-each-ref", "--format=delete %(refname)", prefix], b"").await?;
        self.bytes(&["update-ref", "--stdin"], &deletions).await.map(drop)
    }
}
