//! Bringing `usage.db` up to date with the transcripts. Files are read side by side, and entered one after another.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use aho_corasick::packed::Searcher;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::catalogue;
use super::findings::{Context, Findings};
use super::lanes::Lanes;
use super::ledger::Ledger;
use super::store::{self, pack, unpack};
use crate::hub::home::{self, Home};
use crate::hub::transcripts::{Bookmark, Transcript};
use crate::model::{Result, Tool};

const MAX_READERS: usize = 8;
/// How many responses are held in memory.
const BATCH: usize = 5000;
/// This bounds the work that a kill loses, and how long another writer waits.
const TRANSACTION: Duration = Duration::from_secs(3);

/// Where reading a transcript goes on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Position {
    bookmark: Bookmark,
    pub context: Context,
    bad_lines: u64,
}

struct Read {
    position: Position,
    findings: Findings,
    is_unreadable: bool,
}

/// Counts what is new in these transcripts, and says whether there was anything. `progress` is told the share done.
pub fn catch_up(home: &Home, db: &Connection, transcripts: Vec<Transcript>, progress: impl Fn(f64)) -> Result<bool> {
    let _one_at_a_time = home::wait_for_lock(&home.usage_database().with_extension("lock"))?;
    let (lanes, mut changed) = (Lanes::open(home)?, changed(db, transcripts)?);
    let (mut ledger, transaction) = (Ledger::new(db, &lanes)?, store::writing(db)?);
    let (changes_before, mut began) = (db.total_changes(), Instant::now());
    revisit(db, &lanes, &mut ledger)?;

    // An original is older than its copies, and is entered first.
    changed.sort_by_key(|(transcript, _)| (transcript.created, transcript.length));
    let (total, mut done) = (changed.iter().map(|(transcript, _)| transcript.length).sum::<u64>().max(1), 0);
    let mut store = db.prepare_cached(
        "INSERT INTO files VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (name) DO UPDATE
         SET path = ?2, length = ?3, modified = ?4, session = ?5, bad_lines = ?6, is_unreadable = ?7, position = ?8",
    )?;
    read_all(&changed, |transcript, Read { position, findings, is_unreadable }| {
        let session = ledger.enter(transcript.tool, &position.context, findings)?;
        let (path, length, bad_lines) =
            (home::text(&transcript.path), transcript.length as i64, position.bad_lines as i64);
        store.execute((
            &transcript.name,
            path,
            length,
            transcript.modified,
            session,
            bad_lines,
            is_unreadable,
            pack(&position)?,
        ))?;
        done += transcript.length;
        if ledger.weight >= BATCH {
            ledger.close()?;
            if began.elapsed() > TRANSACTION {
                ledger.owners.store()?;
                transaction.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
                began = Instant::now();
            }
            progress(done as f64 / total as f64);
        }
        Ok(())
    })?;
    ledger.close()?;
    ledger.owners.store()?;
    transaction.commit()?;
    Ok(db.total_changes() != changes_before)
}

/// Summaries also depend on the catalogue, and on which runs were in a session.
fn revisit(db: &Connection, lanes: &Lanes, ledger: &mut Ledger) -> Result<()> {
    let entered = lanes.entered_since(store::note(db, "run_sessions")?)?;
    let mut sessions =
        entered.iter().filter_map(|(_, name)| ledger.find(name).transpose()).collect::<Result<Vec<_>>>()?;
    entered.last().map(|(row, _)| store::set_note(db, "run_sessions", row)).transpose()?;
    if store::note::<String>(db, "catalogue")? != catalogue::VERSION {
        sessions =
            db.prepare("SELECT id FROM sessions")?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
        store::set_note(db, "catalogue", &catalogue::VERSION)?;
    }
    for session in sessions {
        ledger.reopen(session)?;
        if ledger.weight >= BATCH {
            ledger.close()?;
        }
    }
    Ok(())
}

fn changed(db: &Connection, transcripts: Vec<Transcript>) -> Result<Vec<(Transcript, Option<Position>)>> {
    let mut select =
        db.prepare_cached("SELECT path, length, modified, is_unreadable, position FROM files WHERE name = ?")?;
    let mut changed = Vec::new();
    let _one_snapshot = db.unchecked_transaction()?;
    for transcript in transcripts {
        let position = match select.query([&transcript.name])?.next()? {
            Some(row) => {
                let is_in_place =
                    row.get_ref(0)?.as_bytes().ok() == Some(transcript.path.as_os_str().as_encoded_bytes());
                if is_in_place
                    && (row.get(1)?, row.get(2)?, row.get(3)?) == (transcript.length as i64, transcript.modified, false)
                {
                    continue;
                }
                Some(unpack(&row.get::<_, Vec<u8>>(4)?)?)
            }
            None => None,
        };
        changed.push((transcript, position));
    }
    Ok(changed)
}

/// Hands `enter` what each transcript holds, in their order.
fn read_all(
    transcripts: &[(Transcript, Option<Position>)],
    mut enter: impl FnMut(&Transcript, Read) -> Result<()>,
) -> Result<()> {
    if transcripts.is_empty() {
        return Ok(());
    }
    let sieve = |tool: &Tool| (*tool, Searcher::new(tool.telling_strings()));
    let (sieves, next) = (Tool::ALL.iter().map(sieve).collect::<HashMap<_, _>>(), AtomicUsize::new(0));
    let readers = thread::available_parallelism().map_or(1, usize::from).min(MAX_READERS).min(transcripts.len());
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(1024);
        for sender in std::iter::repeat_n(sender, readers) {
            let (sieves, next) = (&sieves, &next);
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            scope.spawn(move || {
                let mut own = taken.map_while(|index| Some((index, transcripts.get(index)?)));
                // Sending fails once entering has, which is reported there.
                let _ = own.try_for_each(|(index, (transcript, position))| {
                    sender
                        .send((index, read(transcript, position.clone(), sieves[&transcript.tool].as_ref())))
                        .map_err(drop)
                });
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, read) in receiver {
            early.insert(index, read);
            while let Some(read) = early.remove(&due) {
                enter(&transcripts[due].0, read)?;
                due += 1;
            }
        }
        Ok(())
    })
}

/// Most of a transcript is tool output. A line is parsed only if it has one of the strings that a record of interest
/// must have; of the others, only the ends are checked. A processor without SIMD has no sieve.
fn read(transcript: &Transcript, position: Option<Position>, sieve: Option<&Searcher>) -> Read {
    let (tool, mut position, mut findings) = (transcript.tool, position.unwrap_or_default(), Findings::default());
    let outcome = position.bookmark.resume(&transcript.path).and_then(|mut lines| {
        if position.bookmark.offset == 0 {
            position = Position { context: tool.usage_context(&transcript.name), ..Position::default() };
        }
        let context = &mut position.context;
        let bad_lines = lines.each(|_, line| {
            ControlFlow::Continue(
                match line
                    .bytes()
                    .filter(|bytes| context.cwd.is_some() && sieve.is_some_and(|sieve| sieve.find(bytes).is_none()))
                {
                    Some(bytes) => bytes.starts_with(b"{") && bytes.ends_with(b"}"),
                    None => tool.read_usage(line, context, &mut findings),
                },
            )
        });
        position.bookmark = lines.bookmark;
        bad_lines.map(|more| position.bad_lines += more)
    });
    // What was read before a fault counts. A file that has just gone is no fault.
    Read { position, findings, is_unreadable: outcome.is_err_and(|error| error.kind() != std::io::ErrorKind::NotFound) }
}
