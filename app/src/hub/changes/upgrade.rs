//! Bringing the lanes of an older database up to date where SQL can't: in their repositories and their stores.

use std::fs;
use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, EntityTrait, Set};

use super::conflicts::{OwnConflict, OwnMerge};
use super::work::{Work, private_refs};
use super::{checkpoints, private, reviewed_name};
use crate::hub::Hub;
use crate::hub::db::{checkpoint, landing, lane, lane_to_upgrade};
use crate::hub::git::{Git, Unmerged, common_dir};
use crate::hub::home::write_private;
use crate::hub::lanes::prepare;
use crate::model::{LaneKind, Result};

/// A lane whose repository can't be reached waits for a later start. Its checkpoints work from where they are.
pub async fn upgrade_lanes(hub: &Hub) -> Result<()> {
    for waiting in lane_to_upgrade::Entity::find().all(&hub.db).await? {
        let row = lane::Entity::find_by_id(waiting.lane_id).one(&hub.db).await?;
        if let Some(row) = row.filter(|row| {
            row.state != lane::State::Removed && (row.git_dir.is_some() || Path::new(&row.cwd).join(".git").exists())
        }) && let Err(error) = upgrade(hub, row).await
        {
            tracing::warn!("lane {} isn't upgraded yet: {error}", waiting.lane_id);
            continue;
        }
        lane_to_upgrade::Entity::delete_by_id(waiting.lane_id).exec(&hub.db).await?;
    }
    Ok(())
}

async fn upgrade(hub: &Hub, row: lane::Model) -> Result<()> {
    // A lane in the trash has no git directory of its own, so all of this goes through the repository's.
    let shared = common_dir(Path::new(&Git::at(&row.repo).checkout().await?.git_dir));
    let repository = Work::at(hub, row.clone(), PathBuf::from(&row.repo), shared)?;
    move_snapshots_out(hub, &repository).await?;
    if row.kind == LaneKind::Worktree {
        private::note_copied(hub, &row, &prepare::included_files(&row.repo).await?).await?;
    }
    match Work::of(hub, row.id).await {
        Ok(work) => rewrite_merge_record(&work).await,
        Err(_) => Ok(()),
    }
}

/// Snapshots were kept by refs in the repository, and so left with `git push --mirror`.
async fn move_snapshots_out(hub: &Hub, work: &Work) -> Result<()> {
    let git = work.workdir.repository();
    let checkpoints = checkpoint::newest_first(work.row.id).all(&hub.db).await?;
    for (name, commit) in git.refs_under(&private_refs(&work.row)).await? {
        if name == work.private_ref("reviewed") {
            checkpoints::keep(hub, work, &reviewed_name(&commit), &commit, Vec::new()).await?;
            lane::ActiveModel { reviewed_commit: Set(Some(commit)), ..lane::change(work.row.id) }
                .update(&hub.db)
                .await?;
            git.delete_ref(&name).await?;
        } else if name == work.private_ref(&commit) && checkpoints.iter().any(|one| one.commit_id == commit) {
            checkpoints::keep(hub, work, &commit, &commit, vec![commit.clone()]).await?;
        } else if name == work.private_ref(&commit) {
            git.delete_ref(&name).await?;
        }
    }
    let landed: Vec<_> = landing::done(work.row.id).all(&hub.db).await?.into_iter().map(|one| one.base_after).collect();
    for commit in git.existing(&landed).await? {
        git.set_ref(&work.private_ref(format!("landed-{commit}")), &commit).await?;
    }
    Ok(())
}

/// The record of a merge had only the commit and the paths. Each is unresolved until it changes or is chosen.
async fn rewrite_merge_record(work: &Work) -> Result<()> {
    let record = fs::read(work.merge_record()).unwrap_or_default();
    let Ok((theirs, paths)) = serde_json::from_slice::<(String, Vec<String>)>(&record) else { return Ok(()) };
    let ours = work.git.head().await?;
    let sides = work.git.merge(&ours, &theirs).await?.conflicts;
    let conflict = |path: String| {
        let file = work.workdir.top.join(&path);
        let found = sides.iter().find(|one| one.path == path).cloned();
        OwnConflict::new(found.unwrap_or(Unmerged { path, ..Unmerged::default() }), &file)
    };
    let merge =
        OwnMerge { ours, theirs, labels: vec!["HEAD".into()], conflicts: paths.into_iter().map(conflict).collect() };
    write_private(&work.merge_record(), merge.json().as_bytes())
}
