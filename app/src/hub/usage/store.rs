//! `usage.db`: what has been counted. It outlasts the transcripts, so it is never rebuilt.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::hub::db::faults::InFile;
use crate::hub::home::{Home, text};
use crate::model::{Error, Result};

/// Blobs are postcard. A change to a table or to a type that is stored needs a new version, and a step to it.
const VERSION: u32 = 1;
const SCHEMA: &str = "
CREATE TABLE files (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    path       TEXT NOT NULL,
    length     INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    session    INTEGER,
    bad_lines  INTEGER NOT NULL,
    is_unreadable INTEGER NOT NULL,
    position   BLOB NOT NULL
);
CREATE INDEX files_by_session ON files (session);
CREATE INDEX faulty_files ON files (bad_lines, is_unreadable) WHERE bad_lines OR is_unreadable;
CREATE TABLE sessions (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL UNIQUE,
    last_at  INTEGER NOT NULL DEFAULT 0,
    summary  BLOB
);
CREATE TABLE books (session INTEGER PRIMARY KEY, book BLOB NOT NULL);
CREATE TABLE owners (response INTEGER PRIMARY KEY, session INTEGER NOT NULL);
CREATE TABLE lineages (opened_at INTEGER NOT NULL, session INTEGER NOT NULL, PRIMARY KEY (opened_at, session)) WITHOUT ROWID;
CREATE TABLE notes (name TEXT PRIMARY KEY, note BLOB NOT NULL);
";

pub fn open(home: &Home) -> Result<Connection> {
    open_versioned(&home.usage_database(), VERSION, SCHEMA)
}

pub fn open_versioned(path: &Path, version: u32, schema: &str) -> Result<Connection> {
    let db = Connection::open(path).in_file(path)?;
    // Closing would move the log into a file that has been refused.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let stored = || db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).in_file(path);
    if stored()? == 0 {
        // Switching to WAL doesn't wait for another process, so the first two are kept apart here.
        let _first = crate::hub::home::wait_for_lock(&path.with_extension("lock"))?;
        if stored()? == 0 {
            db.execute_batch(&format!("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN; {schema} PRAGMA user_version = {version}; COMMIT")).in_file(path)?;
        }
    }
    if stored()? > version {
        return Err(Error::NewerData { path: text(path) });
    }
    // A commit that a power cut loses is read from the transcripts again.
    db.pragma_update(None, "synchronous", "NORMAL").in_file(path)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    // A write may have to wait for a whole count, which opening never does.
    db.busy_timeout(Duration::from_secs(30))?;
    Ok(db)
}

/// A transaction that first reads, and then finds another writer, fails without waiting for it.
pub fn writing(db: &Connection) -> Result<Transaction<'_>> {
    Transaction::new_unchecked(db, TransactionBehavior::Immediate).in_file(db.path().unwrap_or_default().as_ref())
}

pub fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(Error::internal)
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::Database { detail: error.to_string() })
}

/// A small value that is stored by name, as JSON.
pub fn note<T: DeserializeOwned + Default>(db: &Connection, name: &str) -> Result<T> {
    let mut select = db.prepare_cached("SELECT note FROM notes WHERE name = ?")?;
    let stored: Option<Vec<u8>> = select.query_map([name], |row| row.get(0))?.next().transpose()?;
    stored.map_or(Ok(T::default()), |json| serde_json::from_slice(&json).map_err(Error::internal))
}

pub fn set_note(db: &Connection, name: &str, value: &impl Serialize) -> Result<()> {
    let note = serde_json::to_vec(value).map_err(Error::internal)?;
    db.execute("REPLACE INTO notes VALUES (?, ?)", (name, note))
        .map(drop)
        .in_file(db.path().unwrap_or_default().as_ref())
}
