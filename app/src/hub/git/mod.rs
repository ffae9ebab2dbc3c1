//! Every call to git. Reading takes no lock that an agent's own git could run into, and runs no hook.

mod branches;
mod commit;
mod diff;
mod drivers;
pub mod files;
mod history;
mod index;
mod journal;
mod line_ends;
mod merge;
mod private;
mod provision;
mod set_aside;
mod snapshot;
mod store;
mod strays;
mod swap;
mod transition;
mod unsaved;
mod workdir;
mod worktrees;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use tokio::process::Command;

pub use self::commit::CommitSettings;
pub use self::drivers::Drivers;
pub use self::history::Authorship;
pub use self::index::{Content, Difference, Index, Unmerged};
pub use self::journal::recover_transitions;
pub use self::merge::{Merged, Replacement};
pub use self::private::{PrivatePaths, covering};
pub use self::provision::share_keys;
pub use self::set_aside::SetAside;
pub use self::snapshot::{Capture, Snapshot};
pub use self::store::Store;
pub use self::strays::{end_strays, outwait_strays};
pub use self::transition::Transition;
pub use self::workdir::Workdir;
pub use self::worktrees::{common_dir, is_linked_to, linked_git_dir, recorded_location, reftable_stamp};
use super::home::text;
use super::process::Input;
use super::{Hub, process};
use crate::model::{Error, Result};

/// Set when the server is started from a git hook or alias, where they would point every call at that repository.
pub const REPOSITORY_VARIABLES: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
];

/// The settings of every call. A split index would keep a part of each copy in the agent's git directory.
const ALWAYS: [&str; 4] = ["core.fsmonitor=false", "core.splitIndex=false", "gc.auto=0", "maintenance.auto=false"];

const SUBMODULE_MODE: &str = "160000";

/// git, run in one directory.
#[derive(Clone)]
pub struct Git {
    directory: PathBuf,
    env: Vec<(OsString, OsString)>,
    /// Each as `-c` takes it.
    settings: Vec<String>,
    runs_hooks: bool,
    limit: Duration,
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
        Self {
            directory: directory.as_ref().to_owned(),
            env: Vec::new(),
            settings: Vec::new(),
            runs_hooks: false,
            limit: process::PATIENCE,
        }
    }

    pub fn with(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// For what the user has asked for: it gets their hooks and their shell's `PATH`.
    pub async fn for_the_user(self, hub: &Hub) -> Self {
        let path = hub.environment.base().await.get("PATH").cloned().unwrap_or_default();
        Self { runs_hooks: true, ..self.with("PATH", path) }
    }

    pub fn without_hooks(self) -> Self {
        Self { runs_hooks: false, ..self }
    }

    pub fn within(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Has new objects go to a directory of AgentHub's own, and finds the others in `sources`.
    pub fn writing_to(self, objects: &Path, sources: &[PathBuf]) -> Self {
        let quoted = |source: &PathBuf| format!("\"{}\"", text(source).replace('\\', "\\\\").replace('"', "\\\""));
        let sources = sources.iter().map(quoted).collect::<Vec<_>>().join(":");
        self.with("GIT_OBJECT_DIRECTORY", objects).with("GIT_ALTERNATE_OBJECT_DIRECTORIES", sources)
    }

    async fn output(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        self.exchange(args, Input::Bytes(input)).await
    }

    fn command(&self, args: &[&str]) -> Command {
        let settings = ALWAYS.into_iter().chain((!self.runs_hooks).then_some("core.hooksPath=/dev/null"));
        let settings = settings.chain(self.settings.iter().map(String::as_str));
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.directory).arg("--no-optional-locks");
        command.args(settings.flat_map(|setting| ["-c", setting])).args(args);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.envs(self.env.clone()).env("GIT_TERMINAL_PROMPT", "0");
        command
    }

    async fn exchange(&self, args: &[&str], input: Input<'_>) -> Result<Output> {
        // Each caller's future would otherwise hold all of this one, and a landing's would outgrow the stack.
        Box::pin(async { process::exchange("git", &mut self.command(args), input, self.limit).await }).await
    }

    async fn bytes(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.output(args, input).await?;
        if output.status.success() { Ok(output.stdout) } else { Err(process::failure("git", &output)) }
    }

    async fn run(&self, args: &[&str]) -> Result<String> {
        process::printed("git", &self.output(args, b"").await?)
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

    /// Fails if the ref isn't at `from`.
    pub async fn move_ref(&self, name: &str, from: &str, to: &str, reason: &str) -> Result<()> {
        self.run(&["update-ref", "-m", reason, name, to, from]).await.map(drop)
    }

    /// The full name and the commit of each ref with this prefix.
    pub async fn refs_under(&self, prefix: &str) -> Result<Vec<(String, String)>> {
        let listing = self.run(&["for-each-ref", "--format=%(refname) %(objectname)", prefix]).await?;
        Ok(listing.lines().filter_map(|line| line.split_once(' ')).map(|(name, id)| (name.into(), id.into())).collect())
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
