//! Wording SQLite's failures so that they name the file.

use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use sea_orm::{DbErr, RuntimeErr};

use crate::hub::home::{DATABASE_NAME, Home, text};
use crate::model::{Error, Result};

pub fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T> InFile<T> for rusqlite::Result<T> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| match is_damage(&error) {
            true => Error::DamagedData { path: text(path) },
            false => Error::File { path: text(path), detail: error.to_string() },
        })
    }
}

/// For work that reads several databases at once: finds out which of them has failed it. Blocks.
pub fn blame(home: &Home, error: Error) -> Error {
    let is_damaged = |path: &Path| {
        let verdict = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .and_then(|db| db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)));
        verdict.map_or_else(|error| is_damage(&error), |verdict| verdict != "ok")
    };
    if !matches!(error, Error::Database { .. }) {
        return error;
    }
    let files = [home.usage_database(), home.database(), home.search_database()];
    files.iter().find(|path| is_damaged(path)).map_or(error, |path| Error::DamagedData { path: text(path) })
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database { detail: error.to_string() }
    }
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        let own_words = match &error {
            DbErr::Conn(RuntimeErr::SqlxError(cause))
            | DbErr::Exec(RuntimeErr::SqlxError(cause))
            | DbErr::Query(RuntimeErr::SqlxError(cause)) => cause.as_database_error().map(|cause| cause.message()),
            _ => None,
        };
        Self::Database { detail: format!("{DATABASE_NAME}: {}", own_words.unwrap_or(&error.to_string())) }
    }
}
