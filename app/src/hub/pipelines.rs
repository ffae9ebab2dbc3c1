//! Moving a lane through its pipeline, and the time that it spends in each stage.

use sea_orm::{ActiveModelTrait, Set};

use super::db::lane;
use super::{Hub, board};
use crate::model::{Error, Lane, LaneId, PIPELINES, Pipeline, Result, StageTime, Time};

pub(super) fn find(name: &str) -> Result<&'static Pipeline> {
    Pipeline::named(name).ok_or_else(|| {
        let names: Vec<_> = PIPELINES.iter().map(|pipeline| pipeline.name).collect();
        Error::BadPipeline { value: name.into(), choices: names.join(", ") }
    })
}

pub async fn set_stage(hub: &Hub, id: LaneId, stage: &str) -> Result<Lane> {
    let _lane = hub.lane_locks.hold(id).await;
    let row = lane::active(&hub.db, id).await?;
    let stages = find(&row.pipeline)?.stages;
    let known = stages.iter().find(|name| name.eq_ignore_ascii_case(stage.trim()));
    let stage = known.ok_or_else(|| Error::BadStage { value: stage.into(), choices: stages.join(", ") })?;
    if row.stage.as_deref() != Some(stage) {
        moved(&row, Some(stage), Time::now()).update(&hub.db).await?;
    }
    board::publish(hub, id).await
}

/// The update that puts a lane on another pipeline. It stays in its stage if that one has it too.
pub(super) fn switched(row: &lane::Model, pipeline: &Pipeline) -> lane::ActiveModel {
    let stays = row.stage.as_deref().is_none_or(|stage| pipeline.stages.contains(&stage));
    let change = if stays { lane::change(row.id) } else { moved(row, None, Time::now()) };
    lane::ActiveModel { pipeline: Set(pipeline.name.into()), ..change }
}

/// The update that ends the visit to the current stage, and begins one to `stage`.
fn moved(row: &lane::Model, stage: Option<&str>, now: Time) -> lane::ActiveModel {
    let mut millis = row.millis_by_stage();
    if let (Some(left), Some(since)) = (&row.stage, row.stage_since) {
        *millis.entry(left.clone()).or_default() += u64::try_from(now.0 - since.0).unwrap_or(0);
    }
    lane::ActiveModel {
        stage: Set(stage.map(String::from)),
        stage_since: Set(stage.map(|_| now)),
        stage_millis: Set(serde_json::json!(millis).to_string()),
        ..lane::change(row.id)
    }
}

pub(super) fn stage_times(row: &lane::Model) -> Vec<StageTime> {
    let millis = row.millis_by_stage();
    let stages = Pipeline::named(&row.pipeline).map(|pipeline| pipeline.stages).unwrap_or_default();
    stages.iter().map(|&name| StageTime { name: name.into(), seconds: millis.get(name).map(|ms| ms / 1000) }).collect()
}
