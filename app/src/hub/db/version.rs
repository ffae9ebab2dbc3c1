//! The format version of `agenthub.db`, which is the number of its migrations, and the copy kept before it changes.

use std::fs::{self, File};
use std::path::Path;

use agenthub_migrations::{Migrator, MigratorTrait};
use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::faults::InFile;
use crate::hub::home::{AtPath, text};
use crate::model::{Error, Result};

fn current() -> u32 {
    Migrator::migrations().len() as u32
}

/// Refuses a version that this release doesn't know.
pub fn of(db: &Connection, path: &Path) -> Result<u32> {
    if !db.table_exists(None, "seaql_migrations").in_file(path)? {
        return Ok(0);
    }
    match db.query_row("SELECT count(*) FROM seaql_migrations", [], |row| row.get(0)).in_file(path)? {
        version if version > current() => Err(Error::NewerData { path: text(path) }),
        version => Ok(version),
    }
}

/// A look at the file that writes nothing to it. While this is kept, the next connection needn't read the log again.
pub struct Inspection {
    pub needs_migration: bool,
    _db: Connection,
}

/// Backs the file up if it is of an older version.
pub fn inspect(path: &Path) -> Result<Inspection> {
    let db = Connection::open(path).in_file(path)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).in_file(path)?;
    let version = of(&db, path)?;
    if (1..current()).contains(&version) {
        back_up(&db, path, &path.with_extension(format!("v{version}.db")))?;
    }
    Ok(Inspection { needs_migration: version < current(), _db: db })
}

/// The copy has what is still in the log, and gets its name only once it is whole and on the disk.
fn back_up(db: &Connection, path: &Path, backup: &Path) -> Result<()> {
    let draft = backup.with_extension("new");
    let _ = fs::remove_file(&draft);
    if let Err(error) = db.execute("VACUUM INTO ?", [text(&draft)]) {
        let _ = fs::remove_file(&draft);
        let culprit = if super::faults::is_damage(&error) { path } else { backup };
        return Err(error).in_file(culprit);
    }
    File::open(&draft).and_then(|file| file.sync_all()).and_then(|()| fs::rename(&draft, backup)).at(backup)
}
