//! What the gates ask of a landing.

use std::path::{Path, PathBuf};
use std::pin::pin;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};
use tokio_util::sync::CancellationToken;

use super::ignored_files::Copier;
use super::running::Claim;
use super::{Outcome, dropped, report};
use crate::hub::changes::work::Work;
use crate::hub::db::overridden;
use crate::hub::git::Snapshot;
use crate::hub::lanes::prepare;
use crate::hub::pipelines::settings::{Rule, Test};
use crate::hub::{Hub, blocking, operations, process, trust};
use crate::model::{Error, GateState, Land, LaneId, Names, OperationStep, Result, Time, ending};

/// Leave to land a lane's files.
pub struct Clearance {
    /// What has yet to pass on the merged result.
    checks: Vec<Rule>,
    setup: Option<String>,
    overridden: Vec<String>,
}

/// `is_merged` says that the base would get other files than those of the snapshot, because it has moved on.
pub async fn clear(hub: &Hub, work: &Work, snapshot: &Snapshot, is_merged: bool, request: &Land) -> Result<Clearance> {
    let mut clearance = Clearance { checks: Vec::new(), setup: None, overridden: Vec::new() };
    let governing = match trust::governing(hub, &work.row).await {
        // A file that can't be read may hold gates.
        Err(_) if request.override_gates => {
            return Ok(Clearance { overridden: vec![".agenthub.toml".into()], ..clearance });
        }
        governing => governing?,
    };
    let dropped = dropped::list(hub, &work.row, &governing.rules).await?;
    if governing.rules.is_empty() && dropped.is_empty() {
        return Ok(clearance);
    }
    let version = work.version(snapshot);
    for rule in governing.rules {
        match report(hub, work.row.id, &rule, &version).await?.gate.state {
            GateState::Passed => clearance.repeat_if_merged(rule, is_merged, request),
            _ => clearance.note_override(rule.stage),
        }
    }
    let has_open_gates = !clearance.overridden.is_empty();
    for gate in dropped {
        match report(hub, work.row.id, &gate.rule, &version).await?.gate.state {
            // Otherwise a change of pipeline would get a lane past a check that fails only on the merged result.
            GateState::Passed => clearance.repeat_if_merged(gate.rule, is_merged, request),
            state if gate.is_owed(state) => clearance.note_override(gate.rule.stage),
            _ => {}
        }
    }

    if !clearance.overridden.is_empty() && !request.override_gates {
        let stages = Names(clearance.overridden);
        return Err(if has_open_gates { Error::GatesOpen { stages } } else { Error::GatesDropped { stages } });
    }
    if clearance.has_checks() && !governing.is_trusted {
        return Err(Error::NotTrusted);
    }
    Ok(Clearance { setup: governing.setup, ..clearance })
}

/// Takes back the record of an override whose commit didn't land after all.
pub async fn withdraw(hub: &Hub, lane: LaneId, commit: &str) -> Result<()> {
    let own = overridden::Entity::delete_many().filter(overridden::Column::LaneId.eq(lane));
    own.filter(overridden::Column::CommitId.eq(commit)).exec(&hub.db).await?;
    dropped::reopen(hub, lane, commit).await
}

/// Returns the names of what was too large to copy.
async fn copy_ignored(
    claim: &Claim,
    shown_as: &Rule,
    work: &Work,
    ignored: &[PathBuf],
    merged: &Path,
) -> Result<Vec<String>> {
    let stop = CancellationToken::new();
    let copier = Copier::new(&work.workdir.top, merged, stop.clone());
    let ignored = ignored.to_vec();
    let mut copying = pin!(blocking(move || copier.copy_all(&ignored)));

    match process::unless_cancelled(claim.run_as(shown_as, &mut copying)).await {
        Ok(Ok(copied)) => copied?,
        Ok(Err(stopped)) | Err(stopped) => {
            // The worktree is removed next, so nothing may still be writing to it.
            stop.cancel();
            copying.await.and(Err(stopped))
        }
    }
}

fn failure(rule: &Rule, outcome: Outcome, left_out: Vec<String>) -> Error {
    let said = outcome.verdict.err().map_or_else(|| ending(&outcome.log, 800), |error| error.to_string());
    let stage = rule.stage.clone();
    let detail = format!("\n{said}");
    if left_out.is_empty() {
        Error::FailsWhenMerged { stage, detail }
    } else {
        Error::FailsWithoutLargeFiles { stage, paths: Names(left_out), detail }
    }
}

impl Clearance {
    fn note_override(&mut self, stage: String) {
        if !self.overridden.contains(&stage) {
            self.overridden.push(stage);
        }
    }

    /// A check that has passed on the lane's files has to pass on the merged ones too.
    fn repeat_if_merged(&mut self, rule: Rule, is_merged: bool, request: &Land) {
        if !is_merged || !matches!(rule.test, Test::Check(_)) {
            return;
        }
        if request.override_gates {
            self.note_override(rule.stage);
        } else {
            self.checks.push(rule);
        }
    }

    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    /// Runs the checks in a new worktree that has the merged files. That is set up as a lane's would be, or, where the
    /// repository has no command for that, gets a copy of the lane's ignored files.
    pub async fn check(&self, hub: &Hub, work: &Work, ignored: &[PathBuf], merged: &Path) -> Result<()> {
        if !self.has_checks() {
            return Ok(());
        }
        // An empty command stands for the copying.
        let setup = Rule::new("setup".into(), Test::Check(self.setup.clone().unwrap_or_default()));
        let claim = Claim::new(hub, work.row.id, &setup)?;

        operations::step(OperationStep::Files);
        let left_out = match self.setup {
            Some(_) => Vec::new(),
            None => copy_ignored(&claim, &setup, work, ignored, merged).await?,
        };
        prepare::copy_included(&work.row.repo, &merged.to_string_lossy()).await?;
        claim.run_as(&setup, prepare::submodules_of(hub, &work.row.repo, merged)).await??;

        operations::step(OperationStep::Checks);
        for rule in self.setup.as_ref().map(|_| &setup).into_iter().chain(&self.checks) {
            let outcome = process::unless_cancelled(claim.test(work, rule, merged)).await??;
            if outcome.verdict != Ok(true) {
                return Err(failure(rule, outcome, left_out));
            }
        }
        Ok(())
    }

    /// Notes an override, if there was one. The gates of former pipelines ask nothing of later work.
    pub async fn record(self, hub: &Hub, work: &Work, commit: &str) -> Result<()> {
        if !self.overridden.is_empty() {
            let row = overridden::ActiveModel {
                lane_id: Set(work.row.id),
                stages: Set(self.overridden.join("\n")),
                commit_id: Set(commit.into()),
                created_at: Set(Time::now()),
                ..Default::default()
            };
            row.insert(&hub.db).await?;
        }
        dropped::settle(hub, work.row.id, commit).await
    }
}
