//! Making a lane in a new git worktree, wholly or not at all.

use std::io;
use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, EntityTrait, Set};
use unicode_normalization::UnicodeNormalization;

use super::directories::delete_directory;
use super::fields::{self, Fields};
use super::{naming, paths, prepare};
use crate::hub::db::lane::{self, State};
use crate::hub::git::Git;
use crate::hub::home::{AtPath, text};
use crate::hub::{Hub, blocking, board};
use crate::model::{Error, Lane, LaneId, LaneKind, NewWorktree, Result, WorktreePreview, directory_name, given};

/// git adds `.lock` to a ref's file name, which must fit in 255 bytes.
const MAX_BRANCH_BYTES: usize = 200;
/// No name of a revision is longer, however it is spelled.
const MAX_TYPED_BYTES: usize = 4096;

/// The checkout that the user named, which may be a subdirectory or another worktree of `repo`.
struct Source {
    git: Git,
    repo: String,
}

struct Base {
    name: Option<String>,
    commit: String,
}

impl Source {
    async fn find(typed: &Option<String>) -> Result<Self> {
        let typed = typed.as_deref().unwrap_or_default();
        let git = Git::at(paths::resolve(typed).map_err(|fault| Error::BadRepo { fault, path: typed.into() })?);
        Ok(Self { repo: git.checkout().await?.repo, git })
    }

    /// Unless one is named, the base is whatever the source has checked out.
    async fn base(&self, requested: Option<&str>) -> Result<Base> {
        let Some(requested) = requested else {
            let (commit, name) = tokio::try_join!(self.git.commit("HEAD"), self.git.current_branch())?;
            return Ok(Base { name, commit: commit.ok_or_else(|| Error::NoCommits { path: self.repo.clone() })? });
        };
        if requested.len() > MAX_TYPED_BYTES {
            return Err(Error::BadBase { base: requested.into() });
        }
        for name in [requested.to_owned(), requested.nfc().collect(), requested.nfd().collect()] {
            // A branch wins over a tag of the same name.
            for revision in [format!("refs/heads/{name}"), name.clone()] {
                if let Some(commit) = self.git.commit(&revision).await? {
                    let name = if name == "HEAD" { self.git.current_branch().await? } else { Some(name) };
                    return Ok(Base { name, commit });
                }
            }
        }
        Err(Error::BadBase { base: requested.into() })
    }

    /// An existing branch that no worktree has.
    async fn free_branch(&self, typed: &str, branches: &[String], base: &Base) -> Result<String> {
        let found = branches.iter().find(|branch| naming::same_text(branch, typed));
        let branch = found.cloned().ok_or_else(|| Error::NoSuchBranch { branch: typed.into() })?;
        match self.git.worktrees_on(&branch).await?.pop() {
            Some(path) => Err(Error::BranchIsOut { branch, path }),
            None if base.name.as_ref() == Some(&branch) => Err(Error::BadBase { base: branch }),
            None => Ok(branch),
        }
    }

    async fn new_branch(&self, requested: Option<&str>, title: Option<&str>, branches: &[String]) -> Result<String> {
        let Some(requested) = requested else {
            return Ok(naming::free_branch(title.unwrap_or_default(), &[branches, &self.git.tags().await?].concat()));
        };
        let branch: String = requested.chars().take(MAX_TYPED_BYTES).nfc().collect();
        if branch.len() > MAX_BRANCH_BYTES || !self.git.is_branch_name(&branch).await? {
            return Err(Error::BadBranch { branch });
        }
        match naming::obstacle(&branch, branches) {
            Some(existing) => Err(Error::BranchTaken { branch, existing: existing.clone() }),
            None => Ok(branch),
        }
    }
}

pub async fn preview_worktree(request: NewWorktree) -> Result<WorktreePreview> {
    let source = Source::find(&request.source_repo).await?;
    let (branches, base) = tokio::try_join!(source.git.branches(), source.base(None))?;
    let branch = source.new_branch(None, fields::title(&request.title)?.as_deref(), &branches).await?;
    Ok(WorktreePreview { branch, base: base.name, branches })
}

pub async fn create_worktree(hub: &Hub, request: NewWorktree) -> Result<Lane> {
    let fields = Fields::parse(&request.title, &request.pipeline, &request.tool)?;
    let source = Source::find(&request.source_repo).await?;
    let fields = fields.in_repo(&source.repo)?;
    let repo = hub.named_locks.hold(source.repo.clone()).await;
    let (branches, base) = tokio::try_join!(source.git.branches(), source.base(given(&request.base)))?;
    let existing = given(&request.from_branch);
    let branch = match existing {
        Some(existing) => source.free_branch(existing, &branches, &base).await?,
        None => source.new_branch(given(&request.branch), fields.title.as_deref(), &branches).await?,
    };

    let row = lane::ActiveModel {
        state: Set(State::Creating),
        kind: Set(LaneKind::Worktree),
        cwd: Set(String::new()),
        repo: Set(source.repo),
        slug: Set(naming::slug(&branch)),
        // An undo deletes the branch that is on record.
        branch: Set(existing.is_none().then(|| branch.clone())),
        base_branch: Set(base.name),
        base_commit: Set(Some(base.commit.clone())),
        ..fields.into_row(&branch)
    };
    let row = row.insert(&hub.db).await?;
    if existing.is_none()
        && let Err(error) = Git::at(&row.repo).create_branch(&branch, &base.commit).await
    {
        // The branch may be someone else's, so there is nothing to undo.
        lane::Entity::delete_by_id(row.id).exec(&hub.db).await?;
        return Err(error);
    }
    if let Err(error) = check_out(hub, &row, &branch).await {
        undo(hub, row.id).await?;
        return Err(error);
    }
    drop(repo);
    prepare::check_out_submodules(hub, &lane::active(&hub.db, row.id).await?).await?;
    board::publish(hub, row.id).await
}

/// The id keeps a path from being used twice. The CLIs file sessions by path, and would mix two lanes' up.
fn location(hub: &Hub, row: &lane::Model) -> String {
    text(&hub.home.worktrees().join(naming::slug(directory_name(&row.repo))).join(format!("{}-{}", row.id, row.slug)))
}

async fn check_out(hub: &Hub, row: &lane::Model, branch: &str) -> Result<()> {
    let cwd = location(hub, row);
    if Path::new(&cwd).symlink_metadata().is_ok() {
        return Err(io::Error::from(io::ErrorKind::AlreadyExists)).at(cwd);
    }
    // Recording the path claims it: from here on, whatever is there is this lane's to undo.
    lane::ActiveModel { cwd: Set(cwd.clone()), ..lane::change(row.id) }.update(&hub.db).await?;
    Git::at(&row.repo).for_the_user(hub).await.add_worktree(&cwd, branch).await?;
    prepare::copy_included(&row.repo, &cwd).await?;
    let git_dir = Git::at(&cwd).checkout().await?.git_dir;
    // `worktrees` may be a link to another disk.
    let cwd = paths::resolve(&cwd).unwrap_or(cwd);
    let made = lane::ActiveModel {
        state: Set(State::Active),
        cwd: Set(cwd),
        git_dir: Set(Some(git_dir)),
        branch: Set(Some(branch.into())),
        ..lane::change(row.id)
    };
    made.update(&hub.db).await?;
    Ok(())
}

/// Takes back as much of a lane as was made.
pub(super) async fn undo(hub: &Hub, id: LaneId) -> Result<()> {
    let Some(row) = lane::Entity::find_by_id(id).one(&hub.db).await? else { return Ok(()) };
    let git = Git::at(&row.repo);
    // Without git, the row stays for a later start.
    if git.version().await.is_err_and(|error| matches!(error, Error::ProgramMissing { .. })) {
        return Ok(());
    }
    // git refuses a worktree that it had only begun, until the directory is gone.
    if !row.cwd.is_empty() && git.discard_worktree(&row.cwd).await.is_err() {
        let cwd = PathBuf::from(&row.cwd);
        let _ = blocking(move || delete_directory(&cwd)).await?;
        let _ = git.discard_worktree(&row.cwd).await;
    }
    if let (Some(branch), Some(commit)) = (&row.branch, &row.base_commit)
        && git.worktrees_on(branch).await.is_ok_and(|holders| holders.is_empty())
    {
        let _ = git.delete_branch(branch, commit).await;
    }
    lane::Entity::delete_by_id(row.id).exec(&hub.db).await?;
    Ok(())
}
