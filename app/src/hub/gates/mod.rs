//! Gates: what each stage of a lane's pipeline asks for, and whether the files as they are now have it.

pub(super) mod dropped;
mod ignored_files;
mod job;
pub(super) mod landing;
mod relocation;
mod review;
mod running;

use std::collections::HashMap;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, QuerySelect, Set};

pub(super) use self::running::{Running, attempt};
pub use self::running::{review, run, stop};
use super::changes::work::Work;
use super::db::{evidence, overridden};
use super::pipelines::same_name;
use super::pipelines::settings::{Rule, Test};
use super::{Hub, autopilot, board, changes, trust};
use crate::model::{
    Approve, Error, Event, Gate, GateKind, GateReport, GateState, Gates, LaneId, Override, Problem, Result, Time,
    ending, given,
};

/// For each subject. Going back to earlier files finds their results again.
const RESULTS_KEPT: u64 = 10;

impl Rule {
    /// What its results are filed under.
    pub(super) fn subject(&self) -> String {
        match &self.test {
            Test::Check(command) => format!("check {command}"),
            Test::Review(tool) => format!("review {tool}"),
            Test::Approval => format!("approve {}", self.stage),
        }
    }
}

/// The result for this version of the files, or else the last one.
async fn evidence(hub: &Hub, lane: LaneId, rule: &Rule, version: &str) -> Result<Option<evidence::Model>> {
    let all = evidence::newest_first(lane, &rule.subject());
    match all.clone().filter(evidence::Column::Version.eq(version)).one(&hub.db).await? {
        None => Ok(all.one(&hub.db).await?),
        found => Ok(found),
    }
}

fn state(found: Option<&evidence::Model>, version: &str) -> GateState {
    match found {
        None => GateState::Pending,
        Some(found) if found.version != version => GateState::Stale,
        Some(found) if found.passed => GateState::Passed,
        Some(_) => GateState::Failed,
    }
}

pub(super) async fn report(hub: &Hub, lane: LaneId, rule: &Rule, version: &str) -> Result<GateReport> {
    let (kind, subject) = match &rule.test {
        Test::Check(command) => (GateKind::Check, command.clone()),
        Test::Review(tool) => (GateKind::Review, tool.product_name().into()),
        Test::Approval => (GateKind::Approve, String::new()),
    };
    let gate =
        |state, started_at, ended_at| Gate { stage: rule.stage.clone(), kind, state, subject, started_at, ended_at };
    if let Some((started_at, log)) = hub.gates.progress(lane, &rule.subject()) {
        // A reviewer prints its own records, which say nothing to a reader.
        let log = if kind == GateKind::Check { log.text() } else { String::new() };
        return Ok(GateReport { gate: gate(GateState::Running, started_at, None), log, problem: None });
    }
    let found = evidence(hub, lane, rule, version).await?;
    let (started_at, ended_at) = found.as_ref().map(|found| (found.started_at, found.ended_at)).unzip();
    Ok(GateReport {
        gate: gate(state(found.as_ref(), version), started_at, ended_at),
        problem: found.as_ref().and_then(evidence::Model::problem),
        log: found.map(|found| found.log).unwrap_or_default(),
    })
}

/// The end of a log, for an agent.
pub(super) fn quoted(log: &str, chars: usize) -> String {
    super::messages::inert(&ending(log, chars)).lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

/// The review that needs no settings.
fn plain_review(work: &Work) -> Rule {
    Rule::new(String::new(), Test::Review(work.row.tool.other()))
}

async fn gather(hub: &Hub, work: &Work, version: String) -> Result<Gates> {
    let (id, rules, plain) = (work.row.id, trust::governing(hub, &work.row).await?.rules, plain_review(work));
    let mut gates = Vec::new();
    // The setup of a merged result is no gate of the pipeline's, but is listed while it runs so that it can be stopped.
    let is_unlisted = |running: &Rule| rules.iter().chain([&plain]).all(|rule| rule.subject() != running.subject());
    if let Some(running) = hub.gates.rule(id).filter(is_unlisted) {
        let unlisted = report(hub, id, &running, &version).await?;
        gates.extend((unlisted.gate.state == GateState::Running).then_some(unlisted));
    }
    for rule in &rules {
        gates.push(report(hub, id, rule, &version).await?);
    }
    let is_extra = |review: &GateReport| {
        review.gate.state != GateState::Pending && rules.iter().all(|rule| rule.subject() != plain.subject())
    };
    let review = Some(report(hub, id, &plain, &version).await?).filter(is_extra);
    let overrides = overridden::Entity::find().filter(overridden::Column::LaneId.eq(id)).all(&hub.db).await?;
    let overrides = overrides.into_iter().map(|row| Override {
        stages: row.stages.lines().map(String::from).collect(),
        commit: row.commit_id,
        created_at: row.created_at,
    });
    let dropped = dropped::owed(hub, &work.row, &rules, &version).await?;
    Ok(Gates { gates, review, dropped, overrides: overrides.collect(), version })
}

pub(super) async fn current_version(hub: &Hub, work: &Work) -> Result<String> {
    Ok(work.version(&changes::look(hub, work).await?.snapshot))
}

/// For the files as they are now.
pub async fn list(hub: &Hub, id: LaneId) -> Result<Gates> {
    let work = Work::of(hub, id).await?;
    gather(hub, &work, current_version(hub, &work).await?).await
}

/// For the files as they were last seen, if they have been.
pub async fn known(hub: &Hub, id: LaneId) -> Option<Gates> {
    let work = Work::of(hub, id).await.ok()?;
    let version = work.known_version(hub)?;
    gather(hub, &work, version).await.ok()
}

/// Puts those states on the board.
async fn show(hub: &Hub, id: LaneId) {
    let _in_order = hub.named_locks.hold(format!("gates {id}")).await;
    let known = known(hub, id).await.map(|all| all.gates.into_iter().chain(all.review));
    board::amend(hub, id, |lane| lane.gates = known.into_iter().flatten().map(|report| report.gate).collect());
}

/// Keeps the board's gates in step with each lane's files, pipeline and results.
pub(super) fn follow(hub: &Hub) {
    let (hub, mut events, mut seen) = (hub.clone(), board::events(hub), HashMap::new());
    tokio::spawn(async move {
        loop {
            match events.recv().await {
                Ok(Event::WorkChanged(id)) => show(&hub, id).await,
                Ok(Event::Lane(lane)) => {
                    let basis = (lane.changes.map(|changes| changes.version), lane.pipeline, lane.stages.len());
                    if basis.0.is_some() && seen.insert(lane.id, basis.clone()) != Some(basis) {
                        show(&hub, lane.id).await;
                    }
                }
                Ok(Event::Removed(id)) => _ = seen.remove(&id),
                Ok(_) => {}
                Err(_) => {
                    for lane in board::subscribe(&hub).0 {
                        show(&hub, lane.id).await;
                    }
                }
            }
        }
    });
}

/// What one go at a gate came to.
struct Outcome {
    started_at: Time,
    verdict: Result<bool>,
    log: String,
}

async fn record(hub: &Hub, lane: LaneId, rule: &Rule, version: String, outcome: Outcome) -> Result<()> {
    let row = evidence::ActiveModel {
        lane_id: Set(lane),
        subject: Set(rule.subject()),
        version: Set(version),
        passed: Set(outcome.verdict == Ok(true)),
        problem: Set(outcome.verdict.err().map(|error| Problem::from(error).json())),
        started_at: Set(outcome.started_at),
        ended_at: Set(Time::now()),
        log: Set(outcome.log),
        ..Default::default()
    };
    row.insert(&hub.db).await?;
    let ids = evidence::newest_first(lane, &rule.subject()).select_only().column(evidence::Column::Id);
    let old: Vec<i64> = ids.offset(RESULTS_KEPT).limit(RESULTS_KEPT).into_tuple().all(&hub.db).await?;
    evidence::Entity::delete_many().filter(evidence::Column::Id.is_in(old)).exec(&hub.db).await?;
    board::announce(hub, Event::WorkChanged(lane));
    Ok(())
}

/// Those of the rules that a request means: the named one, or else all.
fn named(rules: Vec<Rule>, stage: &Option<String>) -> Result<Vec<Rule>> {
    let Some(stage) = given(stage) else { return Ok(rules) };
    let choices = rules.iter().map(|rule| rule.stage.as_str()).collect::<Vec<_>>().join(", ");
    let found = rules.into_iter().find(|rule| same_name(&rule.stage, stage));
    found.map(|rule| vec![rule]).ok_or(Error::NoSuchGate { value: stage.into(), choices })
}

pub async fn approve(hub: &Hub, id: LaneId, request: Approve) -> Result<Gates> {
    let work = Work::of(hub, id).await?;
    let (mut rules, version) = (trust::governing(hub, &work.row).await?.rules, current_version(hub, &work).await?);
    if given(&request.version).is_some_and(|seen| seen != version) {
        return Err(Error::FilesMoved);
    }
    rules.retain(|rule| matches!(rule.test, Test::Approval));
    for rule in Some(named(rules, &request.stage)?).filter(|rules| !rules.is_empty()).ok_or(Error::NoGates)? {
        if report(hub, id, &rule, &version).await?.gate.state != GateState::Passed {
            record(
                hub,
                id,
                &rule,
                version.clone(),
                Outcome { started_at: Time::now(), verdict: Ok(true), log: String::new() },
            )
            .await?;
            break;
        }
    }
    autopilot::note_approval(hub, id).await?;
    gather(hub, &work, version).await
}
