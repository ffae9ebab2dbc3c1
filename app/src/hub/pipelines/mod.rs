//! Moving a lane through its pipeline, and the time that it spends in each stage.

mod detection;
mod drop_box;
pub(super) mod settings;

use sea_orm::{ActiveModelTrait, Set};

pub(super) use self::detection::Work;
pub use self::drop_box::DropBox;
use super::db::lane;
use super::git::Git;
use super::lanes::{paths, same_text};
use super::{Hub, board};
use crate::model::{Error, Lane, LaneId, Pipeline, Result, RunId, StageTime, Time};

/// Those that a lane in this directory, or a worktree of it, could follow. The built-in ones if it isn't there.
pub async fn list(directory: &str) -> Result<Vec<Pipeline>> {
    let Ok(directory) = paths::resolve(directory) else { return Ok(Pipeline::built_in()) };
    settings::pipelines(&Git::at(&directory).checkout().await.map_or(directory, |checkout| checkout.repo))
}

pub(super) fn find(repo: &str, name: &str) -> Result<Pipeline> {
    let pipelines = settings::pipelines(repo)?;
    pipelines.iter().find(|pipeline| same_name(&pipeline.name, name)).cloned().ok_or_else(|| {
        let names: Vec<_> = pipelines.iter().map(|pipeline| pipeline.name.as_str()).collect();
        Error::BadPipeline { value: name.into(), choices: names.join(", ") }
    })
}

pub(super) fn same_name(a: &str, b: &str) -> bool {
    same_text(&a.to_lowercase(), &b.to_lowercase())
}

fn stage_named(stages: &[String], name: &str) -> Result<String> {
    let known = stages.iter().find(|stage| same_name(stage, name.trim()));
    known.cloned().ok_or_else(|| Error::BadStage { value: name.into(), choices: stages.join(", ") })
}

/// The user or the agent declares a stage.
pub async fn set_stage(hub: &Hub, id: LaneId, stage: &str) -> Result<Lane> {
    let _lane = hub.lane_locks.hold(id).await;
    declare(hub, &lane::active(&hub.db, id).await?, stage, Time::now()).await
}

async fn declare(hub: &Hub, row: &lane::Model, name: &str, at: Time) -> Result<Lane> {
    let stage = stage_named(&find(&row.repo, &row.pipeline)?.stages, name)?;
    let mut change = moved(row, Some(&stage), at);
    (change.declared_stage, change.declared_at) = (Set(Some(stage)), Set(Some(at)));
    change.stage_detected = Set(false);
    change.update(&hub.db).await?;
    board::publish(hub, row.id).await
}

/// Applies a stage that a run's agent left in its drop box. The caller holds the lane's lock.
pub(super) async fn collect_dropped(hub: &Hub, id: LaneId, run: RunId) -> Result<()> {
    let store = async |name: String, at: Time| {
        let row = lane::active(&hub.db, id).await?;
        // A file's time comes from a coarser clock, and can be a few milliseconds behind an earlier moment.
        let at = if Time::now().seconds_since(at) == 0 { Time::now() } else { at };
        match declare(hub, &row, &name, at).await {
            Err(error @ Error::Database { .. }) => Err(error),
            // The agent's command has checked the name, so this file wasn't its work.
            _ => Ok(()),
        }
    };
    DropBox::of(hub.home.run_pane(run)).collect(store).await
}

/// Moves the lane to the stage that its agent's work, begun at `at`, belongs to.
pub(super) async fn detect(hub: &Hub, id: LaneId, work: Work, at: Time) -> Result<()> {
    let _lane = hub.lane_locks.hold(id).await;
    let row = lane::active(&hub.db, id).await?;
    let stages = stages_of(&row).unwrap_or_default();
    let stage = detection::stage_for(work, &stages, row.stage.as_deref(), row.declared_stage.as_deref());
    if stage.is_some() && stage != row.stage.as_deref() && row.declared_at < Some(at) {
        lane::ActiveModel { stage_detected: Set(true), ..moved(&row, stage, at) }.update(&hub.db).await?;
        board::publish(hub, id).await?;
    }
    Ok(())
}

/// The update that puts a lane on another pipeline. It stays in its stage if that one has it too.
pub(super) fn switched(row: &lane::Model, pipeline: Pipeline) -> lane::ActiveModel {
    let stage = row.stage.as_deref().filter(|stage| pipeline.stages.iter().any(|other| other == stage));
    let stage_detected = Set(row.stage_detected && stage.is_some());
    lane::ActiveModel { pipeline: Set(pipeline.name), stage_detected, ..moved(row, stage, Time::now()) }
}

/// The update that ends the visit to the current stage, and begins one to `stage` if that is another.
fn moved(row: &lane::Model, stage: Option<&str>, at: Time) -> lane::ActiveModel {
    if row.stage.as_deref() == stage {
        return lane::change(row.id);
    }
    let (mut millis, at) = (row.millis_by_stage(), row.stage_since.map_or(at, |since| since.max(at)));
    if let (Some(left), Some(since)) = (&row.stage, row.stage_since) {
        *millis.entry(left.clone()).or_default() += at.0.abs_diff(since.0);
    }
    lane::ActiveModel {
        stage: Set(stage.map(String::from)),
        stage_since: Set(stage.map(|_| at)),
        stage_millis: Set(serde_json::json!(millis).to_string()),
        ..lane::change(row.id)
    }
}

pub(super) fn stages_of(row: &lane::Model) -> Result<Vec<String>> {
    Ok(find(&row.repo, &row.pipeline)?.stages)
}

pub(super) fn stage_times(row: &lane::Model) -> Result<Vec<StageTime>> {
    let millis = row.millis_by_stage();
    let time = |name: String| StageTime { seconds: millis.get(&name).map(|millis| millis / 1000), name };
    Ok(stages_of(row)?.into_iter().map(time).collect())
}

/// What an agent is told about stages. `program` is this binary.
pub fn briefing(program: &str, stages: &[String]) -> String {
    let command = shlex::try_quote(program).unwrap_or("agenthub".into());
    format!(
        "You are working in a lane of AgentHub, which shows the user how far each agent has come. This lane's stages \
         are, in order: {}. When you begin one of them, say so with the `stage` tool of the MCP server `hub`, or else \
         run `{command} stage NAME`. Leave out stages that don't apply to the task. Declaring a stage only reports \
         progress: it is no request to commit or ship anything.",
        stages.join(", ")
    )
}
