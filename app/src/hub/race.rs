//! Races: one prompt in several worktree lanes, of which one lands.

use sea_orm::{ActiveModelTrait, Set};

use super::changes::checkpoints;
use super::db::lane;
use super::tools::{self, Installed, Launch};
use super::{Hub, autopilot, board, lanes, runs};
use crate::model::{
    Approval, CheckpointKind, Engage, Error, Lane, LaneId, NewRace, NewWorktree, PermissionMode, RACE_SIZES,
    RemoveLane, Result, Sandbox, StartRun, Time, Tool, given, shortened,
};

const TITLE_CHARS: usize = 72;

/// How a lane starts that the user didn't set up themselves: free to edit its own worktree, and asking for the rest,
/// whatever other lanes or the tool's own settings allow. It is checked before the lane is made.
pub(super) async fn safe_start(
    hub: &Hub,
    tool: Tool,
    prompt: String,
    model: Option<String>,
    effort: Option<String>,
) -> Result<StartRun> {
    let request = StartRun {
        prompt: Some(prompt),
        model,
        effort,
        permission_mode: Some(PermissionMode::AcceptEdits.to_string()),
        sandbox: Some(Sandbox::WorkspaceWrite.to_string()),
        approval: Some(Approval::OnRequest.to_string()),
        ..StartRun::default()
    };
    let launch = Launch::parse(tool, &request, None)?;
    launch.prompt.ok_or(Error::NoPrompt)?;
    Installed::of(hub, tool).await?.path()?;
    if let Some(effort) = &launch.effort {
        Installed::check_effort(hub, tool, effort).await?;
    }
    Ok(request)
}

/// Removes a lane that has just been made. It stays in the trash only if an agent may have written to it.
pub(super) async fn take_back(hub: &Hub, id: LaneId) {
    let is_unused = board::lane(hub, id).is_some_and(|lane| lane.last_run.is_none());
    if lanes::remove(hub, id, RemoveLane { force: true, delete_branch: true }).await.is_ok() && is_unused {
        let _ = lanes::trash::delete(hub, id).await;
    }
}

/// Starts every contender, or none.
pub async fn start(hub: &Hub, mut race: NewRace) -> Result<Vec<Lane>> {
    race.contenders.retain(|contender| contender.tool.is_none() || given(&contender.tool).is_some());
    if !RACE_SIZES.contains(&race.contenders.len()) {
        return Err(Error::BadRace);
    }
    let mut starts = Vec::new();
    for contender in std::mem::take(&mut race.contenders) {
        let tool = tools::requested(&contender.tool)?.unwrap_or_default();
        starts.push((
            tool,
            safe_start(hub, tool, race.prompt.clone().unwrap_or_default(), contender.model, contender.effort).await?,
        ));
    }
    let mut made = Vec::new();
    match line_up(hub, &race, starts, &mut made).await {
        Ok(()) => rivals(hub, made[0]),
        Err(error) => {
            for id in made {
                take_back(hub, id).await;
            }
            Err(error)
        }
    }
}

async fn line_up(hub: &Hub, race: &NewRace, starts: Vec<(Tool, StartRun)>, made: &mut Vec<LaneId>) -> Result<()> {
    let first_line = given(&race.prompt).and_then(|prompt| prompt.lines().next()).unwrap_or_default();
    let title = given(&race.title).map_or_else(|| shortened(first_line, TITLE_CHARS), String::from);
    for (number, (tool, start)) in (1..).zip(&starts) {
        let name: Vec<_> =
            [Some(tool.product_name()), given(&start.model), given(&start.effort)].into_iter().flatten().collect();
        let request = NewWorktree {
            source_repo: race.source_repo.clone(),
            title: Some(format!("{title} ({number}: {})", name.join(" "))),
            base: race.base.clone(),
            pipeline: race.pipeline.clone(),
            tool: Some(tool.to_string()),
            ..NewWorktree::default()
        };
        let id = lanes::create_worktree(hub, request).await?.id;
        made.push(id);
        let row = lane::ActiveModel { race_id: Set(Some(made[0])), ..lane::change(id) }.update(&hub.db).await?;
        if race.autopilot {
            autopilot::refuse_if_unfit(hub, &row).await?;
        }
    }
    for (id, (_, start)) in made.iter().zip(starts) {
        runs::start(hub, *id, start).await?;
        if race.autopilot {
            autopilot::engage(hub, *id, Engage::default()).await?;
        }
    }
    Ok(())
}

pub fn rivals(hub: &Hub, race: LaneId) -> Result<Vec<Lane>> {
    let lanes: Vec<_> = board::subscribe(hub).0.into_iter().filter(|lane| lane.race_id == Some(race)).collect();
    if lanes.is_empty() { Err(Error::NoSuchRace) } else { Ok(lanes) }
}

/// The length of a lane's turns so far.
pub async fn seconds_worked(hub: &Hub, id: LaneId) -> Result<u64> {
    let (mut began, mut millis) = (None, 0);
    for checkpoint in checkpoints::list(hub, id).await?.into_iter().rev() {
        match checkpoint.kind {
            CheckpointKind::TurnStart => began = Some(checkpoint.created_at),
            CheckpointKind::TurnEnd => {
                millis += began.take().map_or(0, |began| checkpoint.created_at.0.abs_diff(began.0))
            }
            _ => {}
        }
    }
    // A turn that was cut off has no end.
    let began = began.filter(|_| board::lane(hub, id).is_some_and(|lane| lane.is_live()));
    Ok((millis + began.map_or(0, |began| Time::now().0.abs_diff(began.0))).div_ceil(1000))
}

/// Moves the winner's rivals to the trash. One that can't be moved stays in view, and doesn't undo the landing.
pub(super) async fn end(hub: &Hub, winner: &lane::Model) {
    let all = winner.race_id.and_then(|race| rivals(hub, race).ok()).unwrap_or_default();
    for id in all.iter().map(|lane| lane.id) {
        let leaving = async {
            // One that is restored is an ordinary lane, which no later landing removes.
            lane::ActiveModel { race_id: Set(None), ..lane::change(id) }.update(&hub.db).await?;
            board::publish(hub, id).await?;
            if id != winner.id {
                lanes::remove(hub, id, RemoveLane { force: true, delete_branch: false }).await?;
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = leaving.await {
            tracing::warn!("lane {id} stays: {error}");
        }
    }
}
