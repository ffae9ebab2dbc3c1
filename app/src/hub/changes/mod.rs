//! What each lane has changed. All of it comes from snapshots, so looking never disturbs the agent.

mod anchors;
pub(super) mod base;
pub mod checkpoints;
pub(super) mod conflicts;
mod follow;
mod forecast;
pub(super) mod fork;
pub mod notes;
pub(super) mod origin;
mod pace;
pub mod patch;
pub(super) mod private;
pub mod restore;
pub mod steps;
mod survey;
mod upgrade;
mod version;
mod watch;
pub(super) mod work;

use sea_orm::{ActiveModelTrait, Set};

pub(super) use self::base::change_base;
pub use self::follow::follow_all;
pub(super) use self::follow::{forget, look_soon};
pub(super) use self::survey::{Survey, Surveys, look, look_to_change, without_looking};
pub(super) use self::upgrade::upgrade_lanes;
use self::work::Work;
use super::db::{checkpoint, lane};
use super::{Hub, board};
use crate::model::{Changes, CheckpointKind, Comparison, Error, Event, LaneId, Result, Since};

const MAX_IMAGE_BYTES: u64 = 20_000_000;

/// The two sides of a comparison, unless they are the survey's own.
async fn sides(hub: &Hub, work: &Work, comparison: Comparison, now: &str) -> Result<Option<(String, String)>> {
    if let Some(id) = comparison.checkpoint {
        let then = checkpoints::find(hub, work.row.id, id).await?.commit_id;
        let origin = match work.base_branch(hub).await? {
            Some(branch) => work.stand(hub, branch, &then).await?.origin,
            None => work.head_or_nothing(work.git.parents_of(&then).await?.first()).await?,
        };
        return Ok(Some((origin, then)));
    }
    Ok(match comparison.since {
        Since::Base => None,
        Since::Reviewed => work.row.reviewed_commit.clone().map(|reviewed| (reviewed, now.into())),
        Since::Turn => {
            let all = checkpoint::newest_first(work.row.id).all(&hub.db).await?;
            let Some(start) = all.iter().position(|one| one.kind == CheckpointKind::TurnStart) else {
                return Ok(Some((now.into(), now.into())));
            };
            let end = all[..start].iter().find(|one| one.kind == CheckpointKind::TurnEnd);
            Some((all[start].commit_id.clone(), end.map_or(now, |end| &end.commit_id).into()))
        }
    })
}

/// The lane's files as they are now, with the last forecast that was made.
pub async fn list(hub: &Hub, id: LaneId, comparison: Comparison) -> Result<Changes> {
    let work = Work::of(hub, id).await?;
    let survey = look(hub, &work).await?;
    let files = match sides(hub, &work, comparison, &survey.snapshot.commit).await? {
        Some((from, to)) => work.workdir.objects().changed_files(&from, &to).await?,
        None => survey.files.clone(),
    };
    let forecast_is_current = follow::follow_repository(hub, &work) && forecast::is_current(hub, &work.row.repo);
    let forecast = forecast::last(hub, &work.row.repo);
    Ok(Changes {
        files,
        conflicts: if survey.files.is_empty() { Vec::new() } else { forecast.conflicts_of(id) },
        order: forecast.order.clone(),
        forecast_is_current,
        unresolved: survey.conflicts.paths(),
        skipped: survey.snapshot.skipped.clone(),
        private: survey.snapshot.private.iter().cloned().collect(),
        version: survey.snapshot.commit.clone(),
    })
}

/// The same, once every lane of the repository has been looked at and the forecast is made.
pub async fn list_with_forecast(hub: &Hub, id: LaneId, comparison: Comparison) -> Result<Changes> {
    let work = Work::of(hub, id).await?;
    let changes = list(hub, id, comparison).await?;
    follow::catch_up(hub, &work).await;
    forecast::complete(hub, &work.row.repo).await;
    let forecast = forecast::last(hub, &work.row.repo);
    Ok(Changes {
        conflicts: forecast.conflicts_of(id),
        order: forecast.order.clone(),
        forecast_is_current: true,
        ..changes
    })
}

/// After a change that has been made, and that a failed look doesn't undo.
pub(super) async fn look_or_log(hub: &Hub, work: &Work) {
    if let Err(error) = look(hub, work).await {
        tracing::warn!("lane {} can't be looked at: {error}", work.row.id);
    }
}

pub async fn as_patch(hub: &Hub, id: LaneId, comparison: Comparison) -> Result<String> {
    let work = Work::of(hub, id).await?;
    let survey = look(hub, &work).await?;
    let (from, to) = sides(hub, &work, comparison, &survey.snapshot.commit)
        .await?
        .unwrap_or((survey.origin.clone(), survey.snapshot.commit.clone()));
    work.workdir.objects().patch(&from, &to).await
}

fn object_id(id: &str) -> Result<&str> {
    let is_one = matches!(id.len(), 40 | 64) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_one.then_some(id).ok_or(Error::NoSuchVersion)
}

/// What the store keeps the reviewed snapshot under.
fn reviewed_name(commit: &str) -> String {
    format!("reviewed-{commit}")
}

/// Notes the version that the user has seen, which needn't be the latest.
pub async fn mark_reviewed(hub: &Hub, id: LaneId, version: &str) -> Result<()> {
    let work = Work::of(hub, id).await?;
    let commit = work.git.commit(object_id(version)?).await?.ok_or(Error::NoSuchVersion)?;
    let _in_order = hub.named_locks.hold(work.private_ref("")).await;
    let earlier = lane::active(&hub.db, id).await?.reviewed_commit.filter(|earlier| *earlier != commit);
    checkpoints::keep(hub, &work, &reviewed_name(&commit), &commit, Vec::new()).await?;
    lane::ActiveModel { reviewed_commit: Set(Some(commit)), ..lane::change(id) }.update(&hub.db).await?;
    if let Some(earlier) = earlier {
        checkpoints::release(&work, &reviewed_name(&earlier)).await?;
    }
    board::announce(hub, Event::WorkChanged(id));
    Ok(())
}

/// Refuses unless the lane has the files of a version that [`list`] gave.
pub(super) async fn refuse_if_moved(work: &Work, now: &Survey, version: &str) -> Result<()> {
    let is_same = work.git.have_same_files(object_id(version)?, &now.snapshot.commit).await?;
    is_same.then_some(()).ok_or(Error::FilesMoved)
}

/// A version of a changed file, if it is a picture: its media type and its bytes.
pub async fn image(hub: &Hub, id: LaneId, blob: &str) -> Result<(&'static str, Vec<u8>)> {
    let (git, blob) = (Work::of(hub, id).await?.git, object_id(blob)?);
    git.blob_size(blob).await.ok().filter(|bytes| *bytes <= MAX_IMAGE_BYTES).ok_or(Error::NoSuchVersion)?;
    let bytes = git.blob(blob).await?;
    Ok((super::images::media_type(&bytes)?, bytes))
}
