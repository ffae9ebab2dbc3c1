//! What analytics needs of runs. These tables are only written here; `usage::lanes` reads them.

use sea_orm::{ConnectionTrait, DbBackend, DbErr, Statement, Value};

use crate::model::{LaneId, RunId, Time};

async fn execute(db: &impl ConnectionTrait, sql: &str, values: impl IntoIterator<Item = Value>) -> Result<bool, DbErr> {
    Ok(db.execute_raw(Statement::from_sql_and_values(DbBackend::Sqlite, sql, values)).await?.rows_affected() > 0)
}

/// Says whether that is news.
pub async fn note_session(db: &impl ConnectionTrait, run: RunId, session: &str) -> Result<bool, DbErr> {
    execute(db, "INSERT OR IGNORE INTO run_sessions (session_id, run_id) VALUES (?, ?)", [session.into(), run.into()])
        .await
}

pub async fn note_wait(db: &impl ConnectionTrait, lane: LaneId, since: Time, until: Time) -> Result<(), DbErr> {
    execute(db, "REPLACE INTO waits VALUES (?, ?, ?)", [since.into(), lane.into(), (until.0 - since.0).max(0).into()])
        .await
        .map(drop)
}
