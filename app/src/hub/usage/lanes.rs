//! What usage needs to know of lanes and runs. It reads `agenthub.db` itself, since it works with no server.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags, Row};

use crate::hub::db::faults::InFile;
use crate::hub::db::{CACHE_PAGES, version};
use crate::hub::home::Home;
use crate::model::{LaneId, Result, RunId};

pub struct Lanes {
    /// None until a server of this version has made the tables.
    db: Option<Connection>,
    reviews: PathBuf,
}

/// A run's stay in a session.
pub struct Stay {
    pub id: RunId,
    pub lane: LaneId,
    from: i64,
    to: Option<i64>,
}

impl Stay {
    pub fn covers(&self, at: i64) -> bool {
        /// A stopped tool still writes its last lines.
        const PARTING_MILLIS: i64 = 3000;
        at >= self.from && self.to.is_none_or(|to| at <= to + PARTING_MILLIS)
    }
}

/// Every lane there has been, removed ones too.
#[derive(Default)]
pub struct Places {
    pub titles: HashMap<LaneId, String>,
    /// Many lanes share a repository, whose path is kept once.
    repos: Vec<String>,
    by_directory: HashMap<Box<str>, usize>,
    by_lane: HashMap<LaneId, usize>,
    reviews: PathBuf,
}

impl Places {
    /// A worktree's use counts towards its repository.
    pub fn project<'a>(&'a self, cwd: &'a str) -> &'a str {
        let repo = self.by_directory.get(cwd).or_else(|| self.by_lane.get(&reviewed_in(&self.reviews, cwd)?));
        repo.map_or(cwd, |repo| &self.repos[*repo])
    }
}

fn reviewed_in(reviews: &Path, cwd: &str) -> Option<LaneId> {
    cwd.strip_prefix(reviews.to_str()?)?.strip_prefix('/')?.parse().ok()
}

impl Lanes {
    pub fn open(home: &Home) -> Result<Self> {
        let reviews = home.reviews().canonicalize().unwrap_or(home.reviews());
        if !home.database().exists() {
            return Ok(Self { db: None, reviews });
        }
        let path = home.database();
        let db = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).in_file(&path)?;
        version::of(&db, &path)?;
        db.pragma_update(None, "cache_size", CACHE_PAGES)?;
        Ok(Self { db: db.table_exists(None, "run_sessions")?.then_some(db), reviews })
    }

    /// The lane that a session in this directory was a review of.
    pub fn reviewed_in(&self, cwd: &str) -> Option<LaneId> {
        reviewed_in(&self.reviews, cwd)
    }

    fn rows<T>(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let Some(db) = &self.db else { return Ok(Vec::new()) };
        Ok(db.prepare_cached(sql)?.query_map(values, read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The oldest first.
    pub fn runs_in(&self, session: &str) -> Result<Vec<Stay>> {
        let sql = "SELECT runs.id, lane_id, started_at, ended_at FROM run_sessions JOIN runs ON runs.id = run_id
                   WHERE run_sessions.session_id = ? ORDER BY runs.id";
        self.rows(sql, [session], |row| {
            Ok(Stay { id: RunId(row.get(0)?), lane: LaneId(row.get(1)?), from: row.get(2)?, to: row.get(3)? })
        })
    }

    /// The sessions that runs have entered since a row of that table, each with its own row.
    pub fn entered_since(&self, row: i64) -> Result<Vec<(i64, String)>> {
        self.rows("SELECT id, session_id FROM run_sessions WHERE id > ? ORDER BY id", [row], |row| row.try_into())
    }

    pub fn places(&self) -> Result<Places> {
        let mut places = Places { reviews: self.reviews.clone(), ..Places::default() };
        let Some(db) = &self.db else { return Ok(places) };
        // The command line may read a database that no server of this version has upgraded yet.
        let inner =
            if db.column_exists(None, "lanes", "subdirectory")? { "cwd || '/' || subdirectory" } else { "NULL" };
        let sql = format!("SELECT id, title, cwd, repo, {inner} FROM lanes");
        for row in db.prepare(&sql)?.query_map([], |row| row.try_into())? {
            let (id, title, cwd, repo, inner): (_, _, _, String, Option<Box<str>>) = row?;
            let place = places.repos.iter().rposition(|known| *known == repo).unwrap_or_else(|| {
                places.repos.push(repo);
                places.repos.len() - 1
            });
            places.titles.insert(LaneId(id), title);
            places.by_lane.insert(LaneId(id), place);
            places.by_directory.insert(cwd, place);
            places.by_directory.extend(inner.map(|inner| (inner, place)));
        }
        Ok(places)
    }

    /// Each wait for the user that began between two moments: its lane, its lane's tool and repository, and its length.
    pub fn waits(&self, from: i64, to: i64) -> Result<Vec<(i64, String, String, i64)>> {
        let sql = "SELECT lane_id, tool, repo, millis FROM waits JOIN lanes ON lanes.id = lane_id WHERE since >= ? AND since < ?";
        self.rows(sql, [from, to], |row| row.try_into())
    }
}
