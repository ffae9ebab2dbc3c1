//! A change of pipeline is no way round a gate: the gates that it drops hold for the work that the lane has by then.

use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, Set, TransactionTrait,
};

use super::report;
use crate::hub::changes::work::Work;
use crate::hub::db::dropped_gate::{self, Column};
use crate::hub::db::lane;
use crate::hub::pipelines::settings::Rule;
use crate::hub::pipelines::{self, same_name};
use crate::hub::{Hub, changes, trust};
use crate::model::{Error, GateState, LaneId, Result};

/// A gate of one of the lane's former pipelines.
pub struct DroppedGate {
    pub rule: Rule,
    was_open: bool,
}

impl DroppedGate {
    /// Whether it holds a landing back, given its state now. One that had passed asks nothing of later edits.
    pub fn is_owed(&self, state: GateState) -> bool {
        self.was_open && state != GateState::Passed
    }
}

/// What a lane has when its pipeline is changed.
enum Found {
    NoWork,
    Work { version: String },
    Unreadable,
}

async fn find_work(hub: &Hub, id: LaneId) -> Found {
    let looking = async {
        let work = Work::of(hub, id).await?;
        let survey = changes::look(hub, &work).await?;
        let has_work = !survey.files.is_empty() || !survey.snapshot.skipped.is_empty();
        Ok(has_work.then(|| work.version(&survey.snapshot)))
    };
    match looking.await {
        Ok(Some(version)) => Found::Work { version },
        Ok(None) | Err(Error::NotInGit { .. }) => Found::NoWork,
        Err(_) => Found::Unreadable,
    }
}

/// The gates that a pipeline has for this lane. A pipeline that the settings no longer define has none.
async fn rules_of(hub: &Hub, row: &lane::Model, pipeline: &str) -> Result<Vec<Rule>> {
    let on_that_pipeline = lane::Model { pipeline: pipeline.into(), ..row.clone() };
    match trust::governing(hub, &on_that_pipeline).await {
        Ok(governing) => Ok(governing.rules),
        Err(Error::BadPipeline { .. }) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// Notes the gates of the lane's pipeline, before the lane is put on the one with this name.
pub async fn note_before_switch(hub: &Hub, id: LaneId, name: &str) -> Result<()> {
    let row = lane::active(&hub.db, id).await?;
    if same_name(&pipelines::find(&row.repo, name)?.name, &row.pipeline) {
        return Ok(());
    }
    let rules = rules_of(hub, &row, &row.pipeline).await?;
    if rules.is_empty() {
        return Ok(());
    }

    let found = find_work(hub, id).await;
    let mut dropped = Vec::new();
    for rule in rules {
        let was_open = match &found {
            Found::NoWork => break,
            Found::Work { version } => report(hub, id, &rule, version).await?.gate.state != GateState::Passed,
            Found::Unreadable => true,
        };
        dropped.push(dropped_gate::ActiveModel {
            lane_id: Set(id),
            pipeline: Set(row.pipeline.clone()),
            stage: Set(rule.stage),
            was_open: Set(was_open),
            ..Default::default()
        });
    }

    // The lane may have left this pipeline before, and come back since.
    let transaction = hub.db.begin().await?;
    let earlier = dropped_gate::Entity::delete_many().filter(Column::LaneId.eq(id));
    earlier.filter(Column::Pipeline.eq(&row.pipeline)).exec(&transaction).await?;
    for gate in dropped {
        gate.insert(&transaction).await?;
    }
    Ok(transaction.commit().await?)
}

/// The dropped gates, but for those that ask the same as one of the `current` rules and so are judged there.
pub async fn list(hub: &Hub, row: &lane::Model, current: &[Rule]) -> Result<Vec<DroppedGate>> {
    let mut gates = Vec::new();
    for stored in dropped_gate::of_lane(row.id).all(&hub.db).await? {
        let rules = rules_of(hub, row, &stored.pipeline).await?;
        let Some(rule) = rules.into_iter().find(|rule| same_name(&rule.stage, &stored.stage)) else { continue };
        if current.iter().any(|other| other.subject() == rule.subject()) {
            continue;
        }
        match gates.iter_mut().find(|gate: &&mut DroppedGate| gate.rule.subject() == rule.subject()) {
            Some(same) => same.was_open |= stored.was_open,
            None => gates.push(DroppedGate { rule, was_open: stored.was_open }),
        }
    }
    Ok(gates)
}

/// The stages of those that hold back a landing of this version of the files.
pub async fn owed(hub: &Hub, row: &lane::Model, current: &[Rule], version: &str) -> Result<Vec<String>> {
    let mut stages = Vec::new();
    for gate in list(hub, row, current).await? {
        if gate.is_owed(report(hub, row.id, &gate.rule, version).await?.gate.state) {
            stages.push(gate.rule.stage);
        }
    }
    Ok(stages)
}

/// The work that they were for lands in this commit.
pub async fn settle(hub: &Hub, lane: LaneId, commit: &str) -> Result<()> {
    let update = dropped_gate::Entity::update_many().col_expr(Column::LandedIn, Expr::value(commit));
    update.filter(Column::LaneId.eq(lane)).filter(Column::LandedIn.is_null()).exec(&hub.db).await?;
    Ok(())
}

/// That commit didn't land after all.
pub async fn reopen(hub: &Hub, lane: LaneId, commit: &str) -> Result<()> {
    let update = dropped_gate::Entity::update_many().col_expr(Column::LandedIn, Expr::value(None::<String>));
    update.filter(Column::LaneId.eq(lane)).filter(Column::LandedIn.eq(commit)).exec(&hub.db).await?;
    Ok(())
}

/// A lane that takes over another's work takes over its dropped gates too.
pub async fn hand_on(hub: &Hub, from: LaneId, to: LaneId) -> Result<()> {
    for stored in dropped_gate::of_lane(from).all(&hub.db).await? {
        let copy = dropped_gate::ActiveModel { id: NotSet, lane_id: Set(to), ..stored.into_active_model().reset_all() };
        copy.insert(&hub.db).await?;
    }
    Ok(())
}
