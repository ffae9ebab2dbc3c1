//! One lane's autopilot at work. Its task can be ended at any moment.

use std::collections::HashMap;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set, TransactionTrait};

use super::decide::{self, Facts, Step};
use super::{spent, stop_following};
use crate::hub::changes::notes;
use crate::hub::changes::work::Work;
use crate::hub::db::{autopilot, checkpoint, lane};
use crate::hub::pipelines::settings::{Rule, Test};
use crate::hub::{Hub, alerts, board, changes, gates, messages, pipelines, trust};
use crate::model::{
    AlertKind, Call, CheckpointKind, Error, Event, GateReport, GateState, Lane, LaneId, LaneStatus, MessageState,
    Phase, Problem, Result,
};

const MAX_OUTPUT_CHARS: usize = 6000;
const MAX_FINDINGS_CHARS: usize = 50_000;

/// Whether a turn has ended well, and nothing else is about to happen in the lane.
fn is_due(hub: &Hub, lane: &Lane) -> bool {
    is_in(lane, Phase::Due)
        && (lane.status == LaneStatus::Stopped || (lane.status == LaneStatus::Idle && lane.queue.is_empty()))
        && (lane.subagents, lane.landing) == (0, None)
        && !hub.gates.has(lane.id)
}

fn is_in(lane: &Lane, phase: Phase) -> bool {
    lane.autopilot.as_ref().is_some_and(|pilot| pilot.phase == phase)
}

/// Its message may or may not have arrived, so only the user may send it again.
fn is_stuck(lane: &Lane) -> bool {
    lane.call().is_none() && lane.queue.first().is_some_and(|first| first.state == MessageState::Undelivered)
}

pub async fn fly(hub: Hub, id: LaneId) {
    let (mut events, mut is_first) = (board::events(&hub), true);
    while let Some(lane) = board::lane(&hub, id) {
        let is_resuming = std::mem::take(&mut is_first);
        let outcome = match lane {
            lane if is_due(&hub, &lane) => go_through_gates(&hub, id).await,
            lane if is_in(&lane, Phase::Following) && !lane.is_live() => {
                do_without_agent(&hub, &lane, is_resuming).await
            }
            lane if is_stuck(&lane) && lane.status == LaneStatus::Idle => Err(Error::NotDelivered),
            _ => Ok(()),
        };
        if let Err(error) = outcome
            && let Err(error) = rest(&hub, id, Some(Call::Error), lane_stage(&hub, id), Some(error.into())).await
        {
            tracing::warn!("lane {id}'s autopilot: {error}");
        }
        loop {
            match events.recv().await {
                Ok(Event::Lane(lane)) if lane.id == id => break,
                Ok(Event::WorkChanged(lane) | Event::Removed(lane)) if lane == id => break,
                Ok(_) => {}
                Err(_) => break,
            }
        }
    }
}

/// No agent is there to end the turn. If a restart came between a message and the launch for it, that is made up for.
async fn do_without_agent(hub: &Hub, lane: &Lane, is_resuming: bool) -> Result<()> {
    let own = autopilot::Entity::find_by_id(lane.id).one(&hub.db).await?.and_then(|pilot| pilot.message_id);
    if is_resuming && lane.queue.iter().any(|message| Some(message.id) == own && message.state == MessageState::Queued)
    {
        return hand_over(hub, lane.id).await;
    }
    stop_following(lane.id).exec(&hub.db).await?;
    board::publish(hub, lane.id).await.map(drop)
}

/// A launch must not be cut off halfway.
async fn hand_over(hub: &Hub, id: LaneId) -> Result<()> {
    let hub = hub.clone();
    tokio::spawn(async move { messages::hand_over(&hub, id).await }).await.map_err(Error::internal)?
}

fn lane_stage(hub: &Hub, id: LaneId) -> Option<String> {
    board::lane(hub, id)?.stage
}

async fn go_through_gates(hub: &Hub, id: LaneId) -> Result<()> {
    // By turn, since one that comes and goes while a gate runs is why its result is stale.
    let mut runs = HashMap::<_, u32>::new();
    loop {
        let work = Work::of(hub, id).await?;
        let (survey, governing) = tokio::try_join!(changes::look(hub, &work), trust::governing(hub, &work.row))?;
        let (version, mut open) = (work.version(&survey.snapshot), None);
        for rule in &governing.rules {
            let report = gates::report(hub, id, rule, &version).await?;
            if report.gate.state != GateState::Passed {
                open = Some((rule, report));
                break;
            }
        }
        let Some(pilot) = autopilot::Entity::find_by_id(id).one(&hub.db).await? else { return Ok(()) };
        match &open {
            _ if !board::lane(hub, id).is_some_and(|lane| is_due(hub, &lane)) => return Ok(()),
            _ if !governing.is_trusted => return Err(Error::NotTrusted),
            // The turn only talked.
            _ if survey.files.is_empty() && pilot.sent_version.is_none() => {
                return rest(hub, id, None, None, None).await;
            }
            _ => {}
        }
        let Some((rule, report)) = open else { return rest(hub, id, Some(Call::Ready), None, None).await };
        let starts = checkpoint::newest_first(id).filter(checkpoint::Column::Kind.eq(CheckpointKind::TurnStart));
        let turn = starts.one(&hub.db).await?.map(|start| start.created_at.0);
        let runs = runs.entry((turn, rule.subject())).or_default();
        let mut step = decide::next(Facts {
            kind: report.gate.kind,
            state: report.gate.state,
            is_error: report.problem.is_some(),
            runs: *runs,
            retries_left: rule.retries.saturating_sub(pilot.retries().remove(&rule.stage).unwrap_or(0)),
            is_unchanged: pilot.sent_version.as_ref() == Some(&version),
        });
        let spends = step == Step::SendBack || (step == Step::Run && matches!(rule.test, Test::Review(_)));
        if spends && spent(hub, id).await? - pilot.cost_before >= pilot.cost_limit {
            step = Step::Call(Call::CostLimit);
        }
        // The map may lack a stage that only the trusted copy has.
        let moving = async { drop(pipelines::set_stage(hub, id, &rule.stage).await) };
        match step {
            Step::Run => match tokio::join!(gates::attempt(hub, &work, rule, version), moving).0 {
                // The user's own run got in first, and is waited for.
                Err(Error::GateIsRunning) => return Ok(()),
                passed => *runs += u32::from(!passed?),
            },
            Step::SendBack => return send_back(hub, pilot, rule, &report, version).await,
            Step::Call(call) => {
                moving.await;
                let problem = (call == Call::Error).then(|| report.problem.unwrap_or(Error::FilesKeepMoving.into()));
                return rest(hub, id, Some(call), Some(rule.stage.clone()), problem).await;
            }
        }
    }
}

/// It begins with words, and the output is quoted, so no part of it can act as a command.
fn complaint(rule: &Rule, GateReport { gate, log, .. }: &GateReport) -> String {
    let (what, chars) = match rule.test {
        Test::Check(_) => {
            (format!("`{}` failed. Fix the cause, not the check. Its last lines:", gate.subject), MAX_OUTPUT_CHARS)
        }
        _ => (format!("{} has reviewed your change. Address its findings:", gate.subject), MAX_FINDINGS_CHARS),
    };
    format!("The {} gate has not passed. {what}\n\n{}", rule.stage, gates::quoted(log, chars))
}

/// The message and the count are stored together, so a restart neither loses nor repeats it.
async fn send_back(
    hub: &Hub,
    pilot: autopilot::Model,
    rule: &Rule,
    report: &GateReport,
    version: String,
) -> Result<()> {
    let (id, mut retries, transaction) = (pilot.lane_id, pilot.retries(), hub.db.begin().await?);
    *retries.entry(rule.stage.clone()).or_default() += 1;
    let change = autopilot::ActiveModel {
        phase: Set(Phase::Following),
        stage: Set(Some(rule.stage.clone())),
        retries: Set(serde_json::json!(retries).to_string()),
        sent_version: Set(Some(version)),
        message_id: Set(Some(messages::enqueue(&transaction, id, &complaint(rule, report)).await?)),
        ..Default::default()
    };
    if autopilot::update(id, change)
        .filter(autopilot::Column::Phase.eq(Phase::Due))
        .exec(&transaction)
        .await?
        .rows_affected
        == 0
    {
        return Ok(());
    }
    lane::ActiveModel { unread: Set(false), ..lane::change(id) }.update(&transaction).await?;
    transaction.commit().await?;
    if let Test::Review(tool) = rule.test {
        notes::dismiss_reviews(hub, id, tool).await?;
    }
    hand_over(hub, id).await
}

/// Ends a round, and tells the user. Only they can begin the next, so that one has all its retries again.
async fn rest(
    hub: &Hub,
    id: LaneId,
    call: Option<Call>,
    stage: Option<String>,
    problem: Option<Problem>,
) -> Result<()> {
    let mut change = autopilot::ActiveModel {
        phase: Set(Phase::Waiting),
        call: Set(call),
        stage: Set(stage),
        problem: Set(problem.as_ref().map(Problem::json)),
        ..Default::default()
    };
    let is_final = call.is_some_and(Call::is_final);
    if !is_final {
        (change.retries, change.sent_version) = (Set("{}".into()), Set(None));
    }
    let mut update = autopilot::update(id, change);
    if !is_final {
        update = update.filter(autopilot::Column::Phase.eq(Phase::Due));
    }
    if update.exec(&hub.db).await?.rows_affected == 0 {
        return Ok(());
    }
    if call.is_some() {
        lane::ActiveModel { unread: Set(true), ..lane::change(id) }.update(&hub.db).await?;
    }
    if board::publish(hub, id).await?.unread {
        alerts::raise(hub, id, if is_final { AlertKind::Failed } else { AlertKind::Finished });
    }
    Ok(())
}
