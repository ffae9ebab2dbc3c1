//! What each lane has changed. All of it comes from snapshots, so looking never disturbs the agent.

mod anchors;
pub mod checkpoints;
mod forecast;
pub mod notes;
pub mod patch;
pub mod steps;
mod survey;
mod version;
mod watch;
pub(super) mod work;

pub use self::survey::follow_all;
pub(super) use self::survey::{Surveys, forget, look, look_soon};
use self::work::Work;
use super::db::checkpoint;
use super::{Hub, board};
use crate::model::{Changes, CheckpointKind, Comparison, Error, Event, LaneId, Result, Since};

const REVIEWED: &str = "reviewed";
const MAX_IMAGE_BYTES: u64 = 20_000_000;

/// The two sides of a comparison, unless they are the survey's own.
async fn sides(hub: &Hub, work: &Work, comparison: Comparison, now: &str) -> Result<Option<(String, String)>> {
    if let Some(id) = comparison.checkpoint {
        let then = checkpoints::find(hub, work.row.id, id).await?.commit_id;
        return Ok(Some((work.origin(work.base(hub, &then).await?.as_ref(), &then).await?, then)));
    }
    Ok(match comparison.since {
        Since::Base => None,
        Since::Reviewed => work.git.commit(&work.private_ref(REVIEWED)).await?.map(|reviewed| (reviewed, now.into())),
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

/// The lane's files as they are now. Its forecast is the last one made, unless `with_forecast` has that wait for every
/// lane of the repository.
pub async fn list(hub: &Hub, id: LaneId, comparison: Comparison, with_forecast: bool) -> Result<Changes> {
    let work = Work::of(hub, id).await?;
    let survey = look(hub, &work).await?;
    let files = match sides(hub, &work, comparison, &survey.snapshot.commit).await? {
        Some((from, to)) => work.workdir.objects().changed_files(&from, &to).await?,
        None => survey.files.clone(),
    };
    let (conflicts, order) = if with_forecast {
        survey::catch_up(hub, &work, &survey).await;
        forecast::of_repo(hub, &work.row.repo).await.for_lane(id)
    } else {
        board::lane(hub, id)
            .and_then(|lane| lane.changes)
            .map(|known| (known.conflicts, known.order))
            .unwrap_or_default()
    };
    Ok(Changes {
        files,
        conflicts,
        order,
        skipped: survey.snapshot.skipped.clone(),
        version: survey.snapshot.commit.clone(),
    })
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

/// Notes the version that the user has seen, which needn't be the latest.
pub async fn mark_reviewed(hub: &Hub, id: LaneId, version: &str) -> Result<()> {
    let work = Work::of(hub, id).await?;
    let commit = work.git.commit(object_id(version)?).await?.ok_or(Error::NoSuchVersion)?;
    work.git.set_ref(&work.private_ref(REVIEWED), &commit).await?;
    board::announce(hub, Event::WorkChanged(id));
    Ok(())
}

/// Refuses unless the lane has the files of a version that [`list`] gave.
pub(super) async fn refuse_if_moved(hub: &Hub, work: &Work, version: &str) -> Result<()> {
    let seen = work.git.commit(object_id(version)?).await?.ok_or(Error::NoSuchVersion)?;
    let is_same = work.git.tree_of(&seen).await? == look(hub, work).await?.snapshot.tree;
    is_same.then_some(()).ok_or(Error::FilesMoved)
}

/// A version of a changed file, if it is a picture: its media type and its bytes.
pub async fn image(hub: &Hub, id: LaneId, blob: &str) -> Result<(&'static str, Vec<u8>)> {
    let (git, blob) = (Work::of(hub, id).await?.git, object_id(blob)?);
    git.blob_size(blob).await.ok().filter(|bytes| *bytes <= MAX_IMAGE_BYTES).ok_or(Error::NoSuchVersion)?;
    let bytes = git.blob(blob).await?;
    Ok((super::images::media_type(&bytes)?, bytes))
}
