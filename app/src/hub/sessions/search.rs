//! `search.db`: the prompts and replies of the transcripts that are still there. It can be deleted, and is made again.

use std::collections::{BTreeMap, HashMap};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension};

use super::words::{Query, folded};
use crate::hub::home::Home;
use crate::hub::indexer::Progress;
use crate::hub::transcripts::{Bookmark, Unreadable};
use crate::hub::usage::count::Position;
use crate::hub::usage::store::{open_versioned, pack, unpack};
use crate::model::{Result, Speaker, Tool};

/// A text's id is its file's in `usage.db`, then its line's offset. So a match says where it is without being looked up.
const OFFSET_BITS: u32 = 38;
const SCHEMA: &str = "
CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT NOT NULL, stamp INTEGER NOT NULL, bookmark BLOB NOT NULL, bad_lines INTEGER NOT NULL);
CREATE TABLE texts (id INTEGER PRIMARY KEY, is_prompt INTEGER NOT NULL, text TEXT NOT NULL);
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1, detail = none, tokenize = ascii, prefix = '2 3');
CREATE VIRTUAL TABLE terms USING fts5vocab (words, row);
";

pub fn open(home: &Home) -> Result<Connection> {
    open_versioned(&home.search_database(), 1, SCHEMA)
}

fn ids_of(file: i64) -> RangeInclusive<i64> {
    file << OFFSET_BITS..=((file + 1) << OFFSET_BITS) - 1
}

/// The words that begin with an unfinished one, unless they are many. Asking for each is several times quicker than
/// asking by a start that has no index of its own.
fn endings(db: &Connection, query: &Query) -> Result<Vec<String>> {
    const FEW: usize = 24;
    let Some(start) = query.unfinished().filter(|start| start.chars().count() > 3) else { return Ok(Vec::new()) };
    let mut select = db.prepare("SELECT term FROM terms WHERE term >= ? AND term <= ?")?;
    let terms = select.query_map([start, &format!("{start}{}", char::MAX)], |row| row.get(0))?;
    let terms = terms.take(FEW + 1).collect::<rusqlite::Result<Vec<_>>>()?;
    Ok(if terms.len() > FEW { Vec::new() } else { terms })
}

/// For each file, the offset of its last text with all of the words.
pub fn find(db: &Connection, query: &Query) -> Result<HashMap<i64, u64>> {
    let mut select = db.prepare("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid")?;
    let mut found = Vec::<(i64, u64)>::new();
    for id in select.query_map([query.expression(&endings(db, query)?)], |row| row.get::<_, i64>(0))? {
        let id = id?;
        found.pop_if(|(file, _)| *file == id >> OFFSET_BITS);
        found.push((id >> OFFSET_BITS, (id & ((1 << OFFSET_BITS) - 1)) as u64));
    }
    Ok(found.into_iter().collect())
}

pub fn text_at(db: &Connection, file: i64, offset: u64) -> Result<Option<String>> {
    Ok(db
        .prepare_cached("SELECT text FROM texts WHERE id = ?")?
        .query_row([ids_of(file).start() + offset as i64], |row| row.get(0))
        .optional()?)
}

pub fn first_prompt(db: &Connection, file: i64) -> Result<Option<String>> {
    let mut select =
        db.prepare_cached("SELECT substr(text, 1, 1000) FROM texts WHERE id BETWEEN ? AND ? AND is_prompt LIMIT 1")?;
    Ok(select.query_row(ids_of(file).into_inner(), |row| row.get(0)).optional()?)
}

/// The files that have text yet to be indexed.
#[derive(Default)]
pub struct Backlog {
    files: BTreeMap<i64, Task>,
    done_bytes: u64,
}

struct Task {
    name: String,
    path: PathBuf,
    length: u64,
    stamp: i64,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn progress(&self) -> Progress {
        let left: u64 = self.files.values().map(|task| task.length).sum();
        if self.is_empty() {
            Progress::Done
        } else {
            Progress::Indexing((self.done_bytes * 100 / (self.done_bytes + left + 1)) as u8)
        }
    }

    /// Takes on those of the named files that have changed. If they are all there are, any other's text is dropped.
    pub fn refill(&mut self, usage: &Connection, search: &Connection, names: &[String], are_all: bool) -> Result<()> {
        let (_snapshot, transaction) = (usage.unchecked_transaction()?, search.unchecked_transaction()?);
        let mut counted = usage.prepare_cached(
            "SELECT id, path, length, modified + length FROM files WHERE name = ? AND session NOT NULL",
        )?;
        let mut is_indexed = search.prepare_cached("SELECT 1 FROM files WHERE id = ? AND name = ? AND stamp = ?")?;
        let mut present = HashMap::new();
        for name in names {
            let row: Option<(i64, String, i64, i64)> = counted.query_row([name], |row| row.try_into()).optional()?;
            let Some((id, path, length, stamp)) = row else { continue };
            present.insert(id, name);
            if !is_indexed.exists((id, name, stamp))? {
                self.files
                    .insert(id, Task { name: name.clone(), path: path.into(), length: length.unsigned_abs(), stamp });
            }
        }
        if are_all {
            let indexed = search
                .prepare("SELECT id, name FROM files")?
                .query_map([], |row| row.try_into())?
                .collect::<rusqlite::Result<Vec<(i64, String)>>>()?;
            indexed
                .iter()
                .filter(|(id, name)| present.get(id) != Some(&name))
                .try_for_each(|(id, _)| forget(search, *id))?;
        }
        Ok(transaction.commit()?)
    }

    /// Indexes for about this long, the newest files first, and says whether it did anything.
    pub fn work(&mut self, usage: &Connection, search: &mut Connection, time: Duration) -> Result<bool> {
        let (deadline, had_work) = (Instant::now() + time, !self.is_empty());
        let mut order: Vec<_> = self.files.iter().map(|(id, task)| (task.stamp, *id)).collect();
        order.sort_unstable();
        let transaction = search.transaction()?;
        while let Some((_, id)) = order.pop().filter(|_| Instant::now() < deadline) {
            if index(usage, &transaction, id, &self.files[&id], deadline)? {
                self.done_bytes += self.files.remove(&id).map_or(0, |task| task.length);
            }
        }
        transaction.commit()?;
        self.done_bytes *= u64::from(!self.is_empty());
        Ok(had_work)
    }
}

fn forget(search: &Connection, file: i64) -> Result<()> {
    let ids = ids_of(file).into_inner();
    search
        .prepare_cached("DELETE FROM words WHERE rowid IN (SELECT id FROM texts WHERE id BETWEEN ? AND ?)")?
        .execute(ids)?;
    search.prepare_cached("DELETE FROM texts WHERE id BETWEEN ? AND ?")?.execute(ids)?;
    search.prepare_cached("DELETE FROM files WHERE id = ?")?.execute([file])?;
    Ok(())
}

/// Says whether it got to the file's end in time. A file that can't be read has been reported by the count.
fn index(usage: &Connection, search: &Connection, id: i64, task: &Task, deadline: Instant) -> Result<bool> {
    let position: Position =
        unpack(&usage.query_row("SELECT position FROM files WHERE id = ?", [id], |row| row.get::<_, Vec<u8>>(0))?)?;
    let stored: Option<(Vec<u8>, i64)> = search
        .query_row("SELECT bookmark, bad_lines FROM files WHERE id = ?", [id], |row| row.try_into())
        .optional()?;
    let (mut bookmark, mut bad_lines) = stored
        .map_or(Ok((Bookmark::default(), 0)), |(bookmark, bad)| unpack(&bookmark).map(|bookmark| (bookmark, bad)))?;
    let (was_begun, began) = (bookmark.offset > 0, Instant::now());
    let Ok(mut lines) = bookmark.resume(&task.path) else { return Ok(true) };
    // A compressed file is unpacked up to the bookmark, which must not take most of the time.
    let deadline = deadline + began.elapsed() * 10;
    if was_begun && bookmark.offset == 0 {
        bad_lines = forget(search, id).map(|()| 0)?;
    }
    let (tool, is_kept_aside) = (Tool::of_transcript(&task.name), !super::is_conversation(Path::new(&task.path)));
    let mut texts = search.prepare_cached("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)")?;
    let mut words = search.prepare_cached("INSERT INTO words (rowid, text) VALUES (?, ?)")?;
    let (mut outcome, mut is_done) = (Ok(0), true);
    let more_bad = lines.each(|offset, line| {
        is_done = Instant::now() < deadline;
        if !is_done || outcome.is_err() {
            return ControlFlow::Break(());
        }
        let entries = match tool.read_entries(line, &position.context, offset, false) {
            Ok(entries) => entries,
            Err(fault) => return ControlFlow::Continue(fault != Unreadable::NotJson),
        };
        let spoken: Vec<_> =
            entries.iter().filter(|entry| matches!(entry.speaker, Speaker::User | Speaker::Agent)).collect();
        if let Some(first) = spoken.first().filter(|_| !is_kept_aside) {
            let (id, text) = (
                ids_of(id).start() + offset as i64,
                spoken.iter().map(|entry| entry.text.as_str()).collect::<Vec<_>>().join("\n"),
            );
            outcome = texts
                .execute((id, first.speaker == Speaker::User, &text))
                .and_then(|_| words.execute((id, folded(&text))));
        }
        ControlFlow::Continue(true)
    });
    outcome?;
    bad_lines += more_bad.unwrap_or(0) as i64;
    let stamp = if is_done { task.stamp } else { 0 };
    search.prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?, ?)")?.execute((
        id,
        &task.name,
        stamp,
        pack(&lines.bookmark)?,
        bad_lines,
    ))?;
    // Every line has been parsed here, while the count checks most of them only by their ends.
    if bad_lines > 0 {
        usage.execute("UPDATE files SET bad_lines = max(bad_lines, ?) WHERE id = ?", (bad_lines, id))?;
    }
    Ok(is_done)
}
