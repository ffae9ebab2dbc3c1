//! The branch that a lane is compared with: finding it, following it when it is renamed or goes, and changing it.

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, QueryOrder, Set};

use super::work::Work;
use super::{look, look_soon};
use crate::hub::db::{landing, lane};
use crate::hub::{Hub, board, lanes};
use crate::model::{Error, LaneId, LaneKind, Result};

/// The remotes whose branch of the same name counts as the base's, besides its configured upstream.
const USUAL_REMOTES: [&str; 2] = ["origin", "upstream"];
/// How many lanes of a stack are followed down.
const MAX_STACK_DEPTH: usize = 20;

/// Where the base is now.
#[derive(Clone, PartialEq)]
pub struct BaseBranch {
    pub name: String,
    pub tip: String,
    /// Only then can anything land on it. It may also be a remote's branch or a tag, or have been deleted.
    pub is_local: bool,
    /// The commit that the lane began at.
    pub start: String,
    /// The same branch on remotes: each one's short name and commit.
    pub upstreams: Vec<(String, String)>,
}

impl Work {
    /// None for a `repo` lane, whose work is what it hasn't committed.
    pub async fn base_branch(&self, hub: &Hub) -> Result<Option<BaseBranch>> {
        // The row may be older than the last time that the base was followed.
        let row = lane::active(&hub.db, self.row.id).await?;
        let Some(start) = row.base_commit.filter(|_| row.kind == LaneKind::Worktree) else { return Ok(None) };
        if let Some(name) = &row.base_branch {
            if let Some(found) = self.find_branch(name, &start).await? {
                return Ok(Some(found));
            }
            if let Some(successor) = self.find_successor(hub, name, &start).await? {
                self.store_base(hub, &successor.name, &successor.start).await?;
                return Ok(Some(successor));
            }
        }
        let name = row.base_branch.unwrap_or_else(|| start.clone());
        Ok(Some(BaseBranch { name, tip: start.clone(), is_local: false, start, upstreams: Vec::new() }))
    }

    async fn find_branch(&self, name: &str, start: &str) -> Result<Option<BaseBranch>> {
        let local = format!("refs/heads/{name}");
        let remote = format!("refs/remotes/{name}");
        let mut names = vec![local.clone(), remote.clone()];
        names.extend(USUAL_REMOTES.map(|usual| format!("refs/remotes/{usual}/{name}")));
        let mut tips = self.git.tips(&names).await?;

        let Some(place) = [&local, &remote].iter().find_map(|name| tips.iter().position(|tip| tip.name == **name))
        else {
            return Ok(None);
        };
        let own = tips.remove(place);
        if own.upstream.starts_with("refs/remotes/") && !names.contains(&own.upstream) {
            tips.extend(self.git.tips(&[own.upstream]).await?);
        }
        let upstreams = tips.into_iter().map(|tip| (tip.name.trim_start_matches("refs/remotes/").into(), tip.commit));
        Ok(Some(BaseBranch {
            name: name.into(),
            tip: own.commit,
            is_local: own.name == local,
            start: start.into(),
            upstreams: upstreams.collect(),
        }))
    }

    /// What takes the place of a branch that has gone: the same under its new name or, if it was a lane's, that lane's
    /// base. What this lane has from the other lane still isn't its own work.
    async fn find_successor(&self, hub: &Hub, gone: &str, start: &str) -> Result<Option<BaseBranch>> {
        let mut name = gone.to_owned();
        let mut inherited = vec![start.to_owned()];
        for _ in 0..MAX_STACK_DEPTH {
            name = match self.git.renamed_from(&name).await? {
                Some(renamed) => renamed,
                None => {
                    let Some(lower) = self.lane_that_had(hub, &name).await? else { return Ok(None) };
                    let landings = landing::done(lower.id).all(&hub.db).await?;
                    inherited.extend(landings.into_iter().map(|landed| landed.lane_after));
                    lower.base_branch.unwrap_or_default()
                }
            };
            if let Some(found) = self.find_branch(&name, start).await? {
                let shared = self.git.merge_bases("HEAD", &self.git.existing(&inherited).await?).await?;
                return Ok(Some(BaseBranch { start: shared.into_iter().next().unwrap_or(start.into()), ..found }));
            }
        }
        Ok(None)
    }

    async fn lane_that_had(&self, hub: &Hub, branch: &str) -> Result<Option<lane::Model>> {
        let in_repo = lane::Entity::find().filter(lane::Column::Repo.eq(&self.row.repo));
        let others = in_repo.filter(lane::Column::Kind.eq(LaneKind::Worktree)).filter(lane::Column::Id.ne(self.row.id));
        Ok(others.filter(lane::Column::Branch.eq(branch)).order_by_desc(lane::Column::Id).one(&hub.db).await?)
    }

    async fn store_base(&self, hub: &Hub, name: &str, start: &str) -> Result<()> {
        let change = lane::ActiveModel {
            base_branch: Set(Some(name.into())),
            base_commit: Set(Some(start.into())),
            ..lane::change(self.row.id)
        };
        change.update(&hub.db).await?;
        board::publish(hub, self.row.id).await?;
        look_soon(hub, self.row.id);
        Ok(())
    }
}

/// Gives a lane another base. Its work stays what it was: what it has from the old base doesn't become its own.
pub async fn change_base(hub: &Hub, id: LaneId, typed: &str) -> Result<()> {
    let _alone = hub.work_locks.hold(id).await;
    let work = Work::of(hub, id).await?;
    if work.row.kind != LaneKind::Worktree {
        return Err(Error::NotAWorktree);
    }
    let branches = work.git.branches().await?;
    let name = branches.iter().find(|branch| lanes::same_text(branch, typed)).map_or(typed, String::as_str);
    let unknown = || Error::NoSuchBase { base: typed.into() };
    if !work.git.is_branch_name(name).await? {
        return Err(unknown());
    }
    let new = work.find_branch(name, "").await?.ok_or_else(unknown)?;
    if work.workdir.branch().await?.as_deref() == Some(name) {
        return Err(Error::BaseIsOwnBranch { base: name.into() });
    }
    let start = match look(hub, &work).await {
        Ok(survey) => survey.base.as_ref().map(|base| base.fork.clone()),
        Err(Error::UnknownWork { .. }) => work.git.merge_bases("HEAD", &[new.tip]).await?.into_iter().next(),
        Err(error) => return Err(error),
    };
    work.store_base(hub, name, &start.ok_or(Error::UnknownWork { base: name.into() })?).await?;
    look(hub, &work).await.map(drop)
}
