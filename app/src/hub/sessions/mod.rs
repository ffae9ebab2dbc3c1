//! The tools' sessions, from inside AgentHub or outside: listing, searching and reading them.

mod conversation;
pub(super) mod search;
mod words;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};

use self::words::Query;
use super::usage::View;
use super::usage::book::Summary;
use super::usage::count::Position;
use super::usage::findings::Context;
use super::usage::store::unpack;
use crate::model::{
    Conversation, Error, Hit, Passage, Result, Session, SessionPage, SessionQuery, Thread, Time, given, shortened,
};

const PAGE: usize = 40;
const TITLE_CHARS: usize = 120;

/// Sessions as one request sees them.
pub struct Sessions<'a> {
    pub view: View<'a>,
    search: Connection,
}

pub struct Details {
    pub session: Session,
    pub forked_from: Option<String>,
    /// The main one first. None are left once the tool has deleted its files.
    pub threads: Vec<Thread>,
}

struct File {
    id: i64,
    path: PathBuf,
    context: Context,
}

/// Claude also keeps a record of the calls that it makes for itself.
fn is_conversation(path: &Path) -> bool {
    path.extension().is_none_or(|extension| extension != "record")
}

fn as_title(text: &str) -> String {
    shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), TITLE_CHARS)
}

impl<'a> Sessions<'a> {
    pub fn new(view: View<'a>) -> Result<Self> {
        Ok(Self { search: search::open(view.home)?, view })
    }

    /// A page of the sessions that match, and every project that has any session.
    pub fn list(&self, query: &SessionQuery) -> Result<(SessionPage, BTreeSet<String>)> {
        let words = given(&query.q).map(Query::new);
        let hits = words
            .as_ref()
            .filter(|words| !words.is_empty())
            .map(|words| self.hits(words))
            .transpose()?
            .unwrap_or_default();
        let (view, mut found, mut projects) = (&self.view, Vec::new(), BTreeSet::<String>::new());
        view.each_session(|row, id, summary| {
            let (project, (first, last)) = (view.places.project(&summary.cwd), summary.span.unwrap_or_default());
            if !projects.contains(project) {
                projects.insert(project.into());
            }
            let was_active = view.period.contains(&first)
                || view.period.contains(&last)
                || summary.buckets.iter().any(|bucket| view.period.contains(&bucket.at));
            let has_words = |words: &Query| {
                hits.contains_key(&row)
                    || given(&query.q) == Some(id)
                    || (!words.is_empty() && summary.title.as_ref().is_some_and(|title| words.matches(title)))
            };
            if view.has(&summary)
                && was_active
                && given(&query.cwd).is_none_or(|cwd| cwd == summary.cwd)
                && words.as_ref().is_none_or(has_words)
            {
                found.push((last, row, id.to_owned()));
            }
        })?;
        found.sort_unstable_by(|a, b| b.cmp(a));
        let session = |(_, row, id): &(i64, i64, String)| {
            let hit = |(&(thread, offset), words): (_, &Query)| {
                Ok(search::text_at(&self.search, thread, offset)?.map(|text| Hit {
                    thread,
                    offset,
                    snippet: words.snippet(&text),
                }))
            };
            Ok(Session {
                hit: hits.get(row).zip(words.as_ref()).map_or(Ok::<_, Error>(None), hit)?,
                ..self.session(id)?.2
            })
        };
        let sessions = found.iter().skip(query.skip).take(PAGE).map(session).collect::<Result<_>>()?;
        Ok((SessionPage { sessions, total: found.len() }, projects))
    }

    /// For each session with a match, the file and the offset of one: in its oldest file that has any.
    fn hits(&self, words: &Query) -> Result<HashMap<i64, (i64, u64)>> {
        let (in_files, mut hits) = (search::find(&self.search, words)?, HashMap::new());
        let mut select =
            self.view.db.prepare("SELECT id, session FROM files INDEXED BY files_by_session WHERE session NOT NULL")?;
        for row in select.query_map([], |row| row.try_into())?.take_while(|_| !in_files.is_empty()) {
            let (file, session): (i64, i64) = row?;
            in_files.get(&file).map(|offset| hits.entry(session).or_insert((file, *offset)));
        }
        Ok(hits)
    }

    fn session(&self, id: &str) -> Result<(i64, Option<String>, Session)> {
        let mut select =
            self.view.db.prepare_cached("SELECT id, summary FROM sessions WHERE name = ? AND last_at > 0")?;
        let row: Option<(i64, Vec<u8>)> = select.query_row([id], |row| row.try_into()).optional()?;
        let (row, summary) = row.ok_or_else(|| Error::NoSuchSession { id: id.into() })?;
        let summary: Summary = unpack(&summary)?;
        let usage = summary.buckets.iter().map(|bucket| self.view.usage(&summary, bucket)).sum();
        let title = match summary.title {
            Some(title) => Some(title),
            None => self.files(row)?.first().map(|main| self.first_prompt(main)).transpose()?.flatten(),
        };
        let (first, last) = summary.span.unwrap_or_default();
        let session = Session {
            id: id.into(),
            tool: summary.tool,
            title,
            project: self.view.places.project(&summary.cwd).into(),
            cwd: summary.cwd,
            lane_id: summary.lanes.last().copied(),
            started_at: Time(first),
            last_at: Time(last),
            usage,
            hit: None,
        };
        Ok((row, summary.forked_from, session))
    }

    fn first_prompt(&self, file: &File) -> Result<Option<String>> {
        Ok(search::first_prompt(&self.search, file.id)?.as_deref().map(as_title))
    }

    fn files(&self, session: i64) -> Result<Vec<File>> {
        let mut select = self.view.db.prepare_cached("SELECT id, path, position FROM files WHERE session = ?")?;
        let mut files = Vec::new();
        for row in select.query_map([session], |row| row.try_into())? {
            let (id, path, position): (_, String, Vec<u8>) = row?;
            if is_conversation(path.as_ref()) && Path::new(&path).exists() {
                files.push(File { id, path: path.into(), context: unpack::<Position>(&position)?.context });
            }
        }
        files.sort_by_key(|file| (file.context.is_aside, file.context.span));
        Ok(files)
    }

    pub fn details(&self, id: &str) -> Result<Details> {
        let (row, forked_from, session) = self.session(id)?;
        let thread = |file: &File| {
            let title = file.context.label.clone().map_or_else(|| self.first_prompt(file), |label| Ok(Some(label)))?;
            Ok(Thread { id: file.id, is_subagent: file.context.is_aside, title })
        };
        Ok(Details { threads: self.files(row)?.iter().map(thread).collect::<Result<_>>()?, forked_from, session })
    }

    pub fn conversation(&self, id: &str, passage: Passage) -> Result<Conversation> {
        let (row, _, session) = self.session(id)?;
        let file = self
            .files(row)?
            .into_iter()
            .find(|file| passage.thread.map_or(!file.context.is_aside, |thread| thread == file.id));
        let File { path, context, .. } = file.ok_or(Error::TranscriptGone)?;
        conversation::read(session.tool, &path, &context, passage)
    }
}
