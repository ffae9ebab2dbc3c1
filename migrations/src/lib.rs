//! The schema of `agenthub.db`, as the steps that lead to it. A released step is never edited: add another.

mod m0001_lanes_and_runs;
mod m0002_steering;
mod m0003_run_sessions_and_waits;
mod m0004_review_and_landing;
mod m0005_gates_and_autopilot;
mod m0006_own_work;

pub use sea_orm_migration::MigratorTrait;
use sea_orm_migration::prelude::*;

pub struct Migrator;

/// The name that is stored once a step is done, and its SQL.
struct Step(&'static str, &'static str);

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![
            Box::new(Step("m0001_lanes_and_runs", m0001_lanes_and_runs::SQL)),
            Box::new(Step("m0002_steering", m0002_steering::SQL)),
            Box::new(Step("m0003_run_sessions_and_waits", m0003_run_sessions_and_waits::SQL)),
            Box::new(Step("m0004_review_and_landing", m0004_review_and_landing::SQL)),
            Box::new(Step("m0005_gates_and_autopilot", m0005_gates_and_autopilot::SQL)),
            Box::new(Step("m0006_own_work", m0006_own_work::SQL)),
        ]
    }
}

impl MigrationName for Step {
    fn name(&self) -> &str {
        self.0
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Step {
    fn use_transaction(&self) -> Option<bool> {
        Some(true)
    }

    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(self.1).await.map(drop)
    }
}
