//! Making a lane's worktree step by step, wholly or not at all.

use std::io;
use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, EntityTrait, Set};
use tokio::sync::OwnedMutexGuard;

use super::directories::delete_directory;
use super::{naming, paths, prepare};
use crate::hub::db::lane::{self, State};
use crate::hub::git::{self, Git};
use crate::hub::home::{AtPath, text};
use crate::hub::{Hub, blocking, board, changes, operations, process};
use crate::model::{Error, Lane, LaneId, OperationStep, Result, directory_name};

/// A lane that has its row, and nothing on the disk yet.
pub struct Creation {
    /// It names a branch only if the lane makes its own, since an undo deletes the branch that is on record.
    pub row: lane::Model,
    pub branch: String,
    /// Where in its checkout the user added the lane from.
    pub subdirectory: Option<String>,
}

impl Creation {
    /// The repository's lock is let go before anything of the user's runs, so that a stuck hook or filter holds up no
    /// other lane.
    pub async fn run(mut self, hub: &Hub, repo_lock: OwnedMutexGuard<()>) -> Result<Lane> {
        // A cancelled git could leave a branch behind that nothing says is this lane's.
        process::uncancellable(self.create_branch(hub)).await?;
        let registered = process::uncancellable(self.register(hub)).await;
        drop(repo_lock);

        let outcome = match registered {
            Ok(()) => self.fill(hub).await,
            Err(error) => Err(error),
        };
        if let Err(error) = outcome {
            process::uncancellable(undo(hub, self.row.id)).await?;
            return Err(error);
        }
        changes::look_soon(hub, self.row.id);
        board::publish(hub, self.row.id).await
    }

    async fn create_branch(&self, hub: &Hub) -> Result<()> {
        let (Some(branch), Some(commit)) = (&self.row.branch, &self.row.base_commit) else { return Ok(()) };
        let created = Git::at(&self.row.repo).create_branch(branch, commit).await;
        if created.is_err() {
            // The branch may be someone else's, so there is nothing to undo.
            lane::Entity::delete_by_id(self.row.id).exec(&hub.db).await?;
        }
        created
    }

    /// Makes the worktree, with no files in it.
    async fn register(&mut self, hub: &Hub) -> Result<()> {
        let cwd = location(hub, &self.row);
        if Path::new(&cwd).symlink_metadata().is_ok() {
            return Err(io::Error::from(io::ErrorKind::AlreadyExists)).at(cwd);
        }
        // Recording the path claims it: from here on, whatever is there is this lane's to undo.
        lane::ActiveModel { cwd: Set(cwd.clone()), ..lane::change(self.row.id) }.update(&hub.db).await?;
        Git::at(&self.row.repo).register_worktree(&cwd, &self.branch).await?;
        let git_dir = Git::at(&cwd).checkout().await?.git_dir;
        git::share_keys(git_dir.as_ref())?;

        // `worktrees` may be a link to another disk.
        let cwd = paths::resolve(&cwd).unwrap_or(cwd);
        let registered = lane::ActiveModel { cwd: Set(cwd), git_dir: Set(Some(git_dir)), ..lane::change(self.row.id) };
        self.row = registered.update(&hub.db).await?;
        Ok(())
    }

    /// The steps that can take long. The lane is listed while they run.
    async fn fill(&self, hub: &Hub) -> Result<()> {
        let row = &self.row;
        board::publish(hub, row.id).await?;
        let hooks = Git::at(&row.repo).for_the_user(hub).await.hooks_setting().await?;
        let git = Git::at(&row.cwd).for_the_user(hub).await;

        operations::step(OperationStep::Files);
        git.check_out_head(&hooks).await?;
        operations::step(OperationStep::Hooks);
        git.run_checkout_hook(&hooks).await?;
        operations::step(OperationStep::Files);
        let subdirectory =
            self.subdirectory.clone().filter(|inner| is_real_directory(&Path::new(&row.cwd).join(inner)));
        let copied = prepare::copy_included(&row.repo, &row.cwd).await?;
        changes::private::note_copied(hub, row, &copied).await?;

        // Submodules that can't be fetched, as when offline, or that the user cancels, leave the lane usable.
        operations::step(OperationStep::Submodules);
        let submodules = prepare::submodules_of(hub, &row.repo, row.cwd.as_ref()).await;
        let made = lane::ActiveModel {
            state: Set(State::Active),
            branch: Set(Some(self.branch.clone())),
            subdirectory: Set(subdirectory),
            warning: Set(submodules.err().map(|error| error.to_string())),
            ..lane::change(row.id)
        };
        made.update(&hub.db).await?;
        Ok(())
    }
}

/// The id keeps a path from being used twice. The CLIs file sessions by path, and would mix two lanes' up.
fn location(hub: &Hub, row: &lane::Model) -> String {
    text(&hub.home.worktrees().join(naming::slug(directory_name(&row.repo))).join(format!("{}-{}", row.id, row.slug)))
}

/// The base may have a link where the user's checkout has a directory, and that could lead out of the worktree.
fn is_real_directory(path: &Path) -> bool {
    path.is_dir() && path.canonicalize().is_ok_and(|real| real == path)
}

/// Takes back as much of a lane as was made.
pub async fn undo(hub: &Hub, id: LaneId) -> Result<()> {
    let Some(row) = lane::Entity::find_by_id(id).one(&hub.db).await? else { return Ok(()) };
    let outcome = discard(hub, &row).await;
    if board::lane(hub, id).is_some() {
        board::withdraw(hub, id).await;
        changes::forget(hub, id);
    }
    outcome
}

async fn discard(hub: &Hub, row: &lane::Model) -> Result<()> {
    let git = Git::at(&row.repo);
    // Without git, the row stays for a later start.
    if git.version().await.is_err_and(|error| matches!(error, Error::ProgramMissing { .. })) {
        return Ok(());
    }
    // The files go first and outside the lock: there may be many, and git refuses a worktree that it had only begun.
    let has_worktree = !row.cwd.is_empty();
    let cwd = PathBuf::from(&row.cwd);
    if has_worktree && let Err(error) = blocking(move || delete_directory(&cwd)).await? {
        tracing::warn!("lane {}: some of its half-made worktree stays: {error}", row.id);
    }

    let _repo = hub.named_locks.hold(row.repo.clone()).await;
    if has_worktree {
        // It fails if git never came to make the worktree.
        let _ = git.discard_worktree(&row.cwd).await;
    }
    if let (Some(branch), Some(commit)) = (&row.branch, &row.base_commit)
        && git.worktrees_on(branch).await.is_ok_and(|holders| holders.is_empty())
    {
        // It fails if the branch was never made, or has commits by now.
        let _ = git.delete_branch(branch, commit).await;
    }
    delete_directory(changes::work::store_of(hub, row).root())?;
    lane::Entity::delete_by_id(row.id).exec(&hub.db).await?;
    Ok(())
}
