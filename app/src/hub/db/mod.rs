//! The SQLite database: opening it, and an entity for each table.

pub mod activity;
pub mod autopilot;
pub mod browser;
pub mod checkpoint;
pub mod comment;
mod connection;
pub mod dropped_gate;
pub mod evidence;
pub mod faults;
pub mod landing;
pub mod lane;
pub mod lane_to_upgrade;
pub mod message;
pub mod overridden;
pub mod run;
pub mod subscription;
pub mod trusted;
pub mod version;
pub mod viewed;

use std::path::Path;

use agenthub_migrations::{Migrator, MigratorTrait};
use sea_orm::sqlx::sqlite::{SqliteJournalMode, SqliteSynchronous};
use sea_orm::{ConnectOptions, Database};

pub use self::connection::Db;
use crate::model::Result;

/// The system caches the file too, so more would only be memory that grows with the history.
pub const CACHE_PAGES: u32 = 64;

pub async fn open(path: &Path) -> Result<Db> {
    let inspection = version::inspect(path)?;
    let path = path.to_owned();
    // The file is named in the options rather than in the URL, where `?` and `%` would be syntax.
    let mut options = ConnectOptions::new("sqlite://");
    options
        .max_connections(1)
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false)
        .sqlx_logging(false)
        .map_sqlx_sqlite_opts(move |sqlite| {
            let sqlite = sqlite.filename(&path).create_if_missing(true);
            // The server is never shut down cleanly, so each start reads the whole log: it is kept short.
            let sqlite = sqlite.pragma("wal_autocheckpoint", "64").pragma("journal_size_limit", "262144");
            sqlite
                .journal_mode(SqliteJournalMode::Wal)
                .synchronous(SqliteSynchronous::Full)
                .pragma("cache_size", CACHE_PAGES.to_string())
        });
    let db = Database::connect(options).await?;
    if inspection.needs_migration {
        Migrator::up(&db, None).await?;
    }
    Ok(Db(db))
}
