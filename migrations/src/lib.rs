//! The schema of `agenthub.db`, as the steps that lead to it. A released step is never edited: add another.

mod m0001_lanes_and_runs;

pub use sea_orm_migration::MigratorTrait;
use sea_orm_migration::prelude::*;

pub struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![Box::new(m0001_lanes_and_runs::Migration)]
    }
}
