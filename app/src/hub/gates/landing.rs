//! What the gates ask of a landing.

use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};

use super::report;
use super::running::Claim;
use crate::hub::changes::work::Work;
use crate::hub::db::overridden;
use crate::hub::git::{Reach, Snapshot};
use crate::hub::lanes::prepare;
use crate::hub::pipelines::settings::{Rule, Test};
use crate::hub::{Hub, changes, trust};
use crate::model::{Error, GateState, Land, LaneId, Names, Result, Time, ending};

/// Leave to land a lane's files.
pub struct Clearance {
    /// What has yet to pass on the merged result.
    checks: Vec<Rule>,
    setup: Option<String>,
    overridden: Vec<String>,
}

/// `landing` has every file of the lane, and `result` is the tree that the base would get.
pub async fn clear(hub: &Hub, work: &Work, landing: &Snapshot, result: &str, request: &Land) -> Result<Clearance> {
    let mut clearance = Clearance { checks: Vec::new(), setup: None, overridden: Vec::new() };
    let governing = match trust::governing(hub, &work.row).await {
        // A file that can't be read may hold gates.
        Err(_) if request.override_gates => {
            return Ok(Clearance { overridden: vec![".agenthub.toml".into()], ..clearance });
        }
        governing => governing?,
    };
    if governing.rules.is_empty() {
        return Ok(clearance);
    }
    let capped = &changes::look(hub, work).await?.snapshot;
    // Results are for what a look sees. Large files and filters make that differ from what lands, and so does an edit.
    if capped.tree != landing.tree && work.workdir.snapshot(Reach::Everything).await?.0.tree != landing.tree {
        return Err(Error::FilesMoved);
    }
    let version = work.version(capped);
    for rule in governing.rules {
        let is_open = report(hub, work.row.id, &rule, &version).await?.gate.state != GateState::Passed;
        let is_due_again = matches!(rule.test, Test::Check(_)) && result != landing.tree;
        if is_open || (is_due_again && request.override_gates) {
            clearance.overridden.push(rule.stage);
        } else if is_due_again {
            clearance.checks.push(rule);
        }
    }
    match clearance.overridden.is_empty() || request.override_gates {
        true if !clearance.checks.is_empty() && !governing.is_trusted => Err(Error::NotTrusted),
        true => Ok(Clearance { setup: governing.setup, ..clearance }),
        false => Err(Error::GatesOpen { stages: Names(clearance.overridden) }),
    }
}

/// Takes back the record of an override whose commit didn't land after all.
pub async fn withdraw(hub: &Hub, lane: LaneId, commit: &str) -> Result<()> {
    let own = overridden::Entity::delete_many().filter(overridden::Column::LaneId.eq(lane));
    own.filter(overridden::Column::CommitId.eq(commit)).exec(&hub.db).await?;
    Ok(())
}

impl Clearance {
    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    /// Runs the checks in a new worktree that has the merged files. That is set up as a lane's would be, or, where the
    /// repository has no command for that, borrows what the lane has installed.
    pub async fn check(&self, hub: &Hub, work: &Work, ignored: &[PathBuf], merged: &Path) -> Result<()> {
        let Some(first) = self.checks.first() else { return Ok(()) };
        let claim = Claim::new(hub, work.row.id, first)?;
        prepare::copy_included(&work.row.repo, &merged.to_string_lossy()).await?;
        prepare::submodules_of(hub, &work.row.repo, merged).await?;
        for original in ignored.iter().filter(|_| self.setup.is_none()) {
            let Ok(relative) = original.strip_prefix(&work.workdir.top) else { continue };
            // The merged files may have that name, or lack its directory.
            let _ = std::os::unix::fs::symlink(original, merged.join(relative.components().collect::<PathBuf>()));
        }
        let setup = self.setup.clone().map(|command| Rule::new("setup".into(), Test::Check(command)));
        for rule in setup.iter().chain(&self.checks) {
            let outcome = claim.test(work, rule, merged).await?;
            if outcome.verdict != Ok(true) {
                let detail = outcome.verdict.err().map_or_else(|| ending(&outcome.log, 800), |error| error.to_string());
                return Err(Error::FailsWhenMerged { stage: rule.stage.clone(), detail: format!("\n{detail}") });
            }
        }
        Ok(())
    }

    /// Notes an override, if there was one.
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
        Ok(())
    }
}
