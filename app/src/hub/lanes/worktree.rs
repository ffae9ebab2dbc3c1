//! A request for a worktree lane: which repository, base and branch it means.

use sea_orm::{ActiveModelTrait, Set};
use unicode_normalization::UnicodeNormalization;

use super::creation::Creation;
use super::fields::{self, Fields};
use super::{naming, paths};
use crate::hub::db::lane::{self, State};
use crate::hub::git::Git;
use crate::hub::{Hub, operations};
use crate::model::{Error, Lane, LaneKind, NewWorktree, OperationKind, Result, WorktreePreview, given};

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
    let subdirectory = source.git.subdirectory().await?;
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
    let id = row.id;
    let creation = Creation { row, branch, subdirectory };
    let lane = operations::run(hub, id, OperationKind::Create, creation.run(hub, repo)).await?;
    Ok(Lane { operation: None, ..lane })
}

/// Where in its checkout a lane's agent starts, for a new lane that takes its work over.
pub async fn subdirectory_of(row: &lane::Model) -> Result<Option<String>> {
    Git::at(row.agent_directory()).subdirectory().await
}
