//! Every call to git. Reading takes no lock that an agent's own git could run into, and runs no hook.

mod branches;
mod commit;
mod diff;
mod drivers;
mod merge;
mod provision;
mod set_aside;
mod snapshot;
mod strays;
mod unsaved;
mod worktrees;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use tokio::process::Command;

pub use self::provision::{end_provisioning, share_keys};
pub use self::set_aside::SetAside;
pub use self::snapshot::{Index, Reach, Snapshot, Workdir};
pub use self::strays::outwait_strays;
pub use self::worktrees::{common_dir, is_linked_to, linked_git_dir, recorded_location, reftable_stamp};
use super::home::text;
use super::{Hub, process};
use crate::model::{Error, Result};

/// Set when the server is started from a git hook or alias, where they would point every call at that repository.
pub const REPOSITORY_VARIABLES: &[&str] =
    &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

/// The settings of every call. A split index would keep a part of each copy in the agent's git directory.
const ALWAYS: [&str; 4] = ["core.fsmonitor=false", "core.splitIndex=false", "gc.auto=0", "maintenance.auto=false"];

const SUBMODULE_MODE: &str = "160000";
const LOCK_ATTEMPTS: u32 = 30;
const LOCK_PAUSE: Duration = Duration::from_millis(100);

/// git, run in one directory.
#[derive(Clone)]
pub struct Git {
    directory: PathBuf,
    env: Vec<(OsString, OsString)>,
    /// Each as `-c` takes it.
    settings: Vec<String>,
    runs_hooks: bool,
}

/// Where a directory stands in its repository.
pub struct Checkout {
    /// The main worktree, or the repository itself if it is bare.
    pub repo: String,
    /// Holds this checkout's own HEAD and index.
    pub git_dir: String,
}

impl Git {
    pub fn at(directory: impl AsRef<Path>) -> Self {
        Self { directory: directory.as_ref().to_owned(), env: Vec::new(), settings: Vec::new(), runs_hooks: false }
    }

    pub fn with(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// For what the user has asked for: it gets their hooks and their shell's `PATH`, and so a time limit.
    pub async fn for_the_user(self, hub: &Hub) -> Self {
        let path = hub.environment.base().await.get("PATH").cloned().unwrap_or_default();
        Self { runs_hooks: true, ..self.with("PATH", path) }
    }

    pub fn without_hooks(self) -> Self {
        Self { runs_hooks: false, ..self }
    }

    async fn output(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        let settings = ALWAYS.into_iter().chain((!self.runs_hooks).then_some("core.hooksPath=/dev/null"));
        let settings = settings.chain(self.settings.iter().map(String::as_str));
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.directory).arg("--no-optional-locks");
        command.args(settings.flat_map(|setting| ["-c", setting])).args(args);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.envs(self.env.clone()).env("GIT_TERMINAL_PROMPT", "0");
        process::exchange("git", &mut command, process::Input::Bytes(input), process::PATIENCE).await
    }

    async fn bytes(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.output(args, input).await?;
        if output.status.success() { Ok(output.stdout) } else { Err(process::failure("git", &output)) }
    }

    async fn run(&self, args: &[&str]) -> Result<String> {
        process::printed("git", &self.output(args, b"").await?)
    }

    /// For a change to a checkout's own index, which an editor or a prompt may have locked for a moment.
    async fn run_when_unlocked(&self, args: &[&str]) -> Result<()> {
        for _ in 1..LOCK_ATTEMPTS {
            match self.run(args).await {
                Err(Error::ProgramFailed { detail, .. }) if detail.contains("index.lock") => {
                    tokio::time::sleep(LOCK_PAUSE).await;
                }
                outcome => return outcome.map(drop),
            }
        }
        self.run(args).await.map(drop)
    }

    /// For questions that git answers with "no" by failing.
    async fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        match self.run(args).await {
            Err(Error::ProgramFailed { .. }) => Ok(None),
            answer => answer.map(Some),
        }
    }

    pub async fn version(&self) -> Result<String> {
        self.run(&["--version"]).await
    }

    pub async fn checkout(&self) -> Result<Checkout> {
        let asked = self.run(&["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"]).await;
        let paths = asked.map_err(|error| match error {
            Error::ProgramFailed { detail, .. } => Error::NotARepo { path: text(&self.directory), detail },
            other => other,
        })?;
        let (git_dir, common) = paths.split_once('\n').ok_or_else(|| Error::internal(&paths))?;
        let repo = match common.strip_suffix("/.git") {
            Some(main_worktree) => main_worktree.to_owned(),
            // A submodule, or a repository whose git directory is kept apart.
            None if git_dir == common => self.ask(&["rev-parse", "--show-toplevel"]).await?.unwrap_or(common.into()),
            None => common.to_owned(),
        };
        Ok(Checkout { repo, git_dir: git_dir.into() })
    }

    /// The commit that a revision names, if it names one.
    pub async fn commit(&self, revision: &str) -> Result<Option<String>> {
        // `^main` passes `--verify`, but means every commit except those of `main`.
        if revision.contains('\0') || revision.starts_with('^') {
            return Ok(None);
        }
        self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]).await
    }

    pub async fn set_ref(&self, name: &str, object: &str) -> Result<()> {
        self.run(&["update-ref", name, object]).await.map(drop)
    }

    pub async fn delete_ref(&self, name: &str) -> Result<()> {
        self.run(&["update-ref", "-d", name]).await.map(drop)
    }
}

/// The branch that a HEAD file names, read without starting git: `Some(None)` if it is detached, and `None` if the
/// file doesn't tell, as in a repository that uses reftables.
pub fn checked_out_branch(git_dir: &Path) -> Option<Option<String>> {
    let head = std::fs::read_to_string(git_dir.join("HEAD")).ok()?;
    match head.trim_end().strip_prefix("ref: refs/heads/") {
        Some(".invalid") => None,
        branch => Some(branch.map(String::from)),
    }
}
