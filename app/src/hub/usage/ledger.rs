//! Entering findings in the sessions' books, so that each response is billed to exactly one of them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rusqlite::{Connection, OptionalExtension};

use super::book::{Book, Bucket, Summary};
use super::catalogue::Catalogue;
use super::findings::{Context, Findings, Response, Statement, Tokens, place_of};
use super::lanes::Lanes;
use super::owners::Owners;
use super::recorded::{self, Opening};
use super::store::{self, pack, unpack};
use crate::model::{Limit, Result, Tool, shortened};

const MAX_TITLE_CHARS: usize = 200;

/// The books that are open in a transaction.
pub struct Ledger<'a> {
    db: &'a Connection,
    lanes: &'a Lanes,
    catalogue: Catalogue,
    pub owners: Owners<'a>,
    open: HashMap<i64, Account>,
    limits: Vec<Limit>,
    /// How many responses are in memory.
    pub weight: usize,
}

struct Account {
    name: String,
    summary: Summary,
    book: Book,
    places: HashMap<i64, usize>,
    is_changed: bool,
}

impl<'a> Ledger<'a> {
    pub fn new(db: &'a Connection, lanes: &'a Lanes) -> Result<Self> {
        let (catalogue, owners) = (Catalogue::default(), Owners::new(db)?);
        Ok(Self { db, lanes, catalogue, owners, open: HashMap::new(), limits: Vec::new(), weight: 0 })
    }

    pub fn find(&self, name: &str) -> Result<Option<i64>> {
        Ok(self
            .db
            .prepare_cached("SELECT id FROM sessions WHERE name = ?")?
            .query_row([name], |row| row.get(0))
            .optional()?)
    }

    fn find_or_add(&mut self, tool: Tool, name: &str) -> Result<i64> {
        if let Some(id) = self.find(name)? {
            return Ok(id);
        }
        let id = self.db.prepare_cached("INSERT INTO sessions (name) VALUES (?)")?.insert([name])?;
        let (summary, book) = (Summary { tool, ..Summary::default() }, Book::default());
        self.open.insert(id, Account { name: name.into(), summary, book, places: HashMap::new(), is_changed: true });
        Ok(id)
    }

    fn account(&mut self, id: i64) -> Result<&mut Account> {
        let vacant = match self.open.entry(id) {
            Entry::Occupied(open) => return Ok(open.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let mut select = self
            .db
            .prepare_cached("SELECT name, summary, book FROM sessions JOIN books ON session = id WHERE id = ?")?;
        let (name, summary, book): (_, Vec<u8>, Vec<u8>) = select.query_row([id], |row| row.try_into())?;
        let book: Book = unpack(&book)?;
        self.weight += book.responses.len();
        let places = book.responses.iter().enumerate().map(|(place, response)| (response.key, place)).collect();
        Ok(vacant.insert(Account { name, summary: unpack(&summary)?, book, places, is_changed: false }))
    }

    /// Has a session's summary worked out again.
    pub fn reopen(&mut self, id: i64) -> Result<&mut Summary> {
        let account = self.account(id)?;
        account.is_changed = true;
        Ok(&mut account.summary)
    }

    /// Returns the session that the transcript belongs to.
    pub fn enter(&mut self, tool: Tool, context: &Context, findings: Findings) -> Result<Option<i64>> {
        self.limits.extend(findings.limits);
        self.limits.sort_by_key(|limit| std::cmp::Reverse(limit.reported_at));
        keep_first_of_each(&mut self.limits);
        for (session, title, is_chosen) in findings.titles.into_iter().filter(|_| !context.is_aside) {
            let Some(session) = session.as_ref().or(context.session.as_ref()) else { continue };
            let id = self.find_or_add(tool, session)?;
            let (summary, title) = (self.reopen(id)?, title.split_whitespace().collect::<Vec<_>>().join(" "));
            if !title.is_empty() && (is_chosen || !summary.is_title_chosen) {
                (summary.title, summary.is_title_chosen) = (Some(shortened(&title, MAX_TITLE_CHARS)), is_chosen);
            }
        }
        let Some((session, (first, last))) = context.session.as_ref().zip(context.span) else { return Ok(None) };
        let id = self.find_or_add(tool, session)?;
        let summary = self.reopen(id)?;
        summary.span = Some(summary.span.map_or((first, last), |span| (span.0.min(first), span.1.max(last))));
        if let Some(cwd) = context.cwd.as_ref().filter(|_| !context.is_aside || summary.cwd.is_empty()) {
            summary.cwd.clone_from(cwd);
        }
        summary.forked_from = context.forked_from.clone().or(summary.forked_from.take());
        let models: Vec<_> = findings
            .models
            .iter()
            .map(|model| place_of(&mut summary.models, &model.name, model.variant.as_deref()))
            .collect();
        let book = &mut self.account(id)?.book;
        book.continues_from = book.continues_from.or(context.continues_from);
        findings.statements.into_iter().try_for_each(|statement| self.state(id, statement))?;
        self.weight += findings.responses.len();
        for response in findings.responses {
            let owner = self.owners.get(response.key)?;
            let (account, model) = (self.account(id)?, models[response.model as usize]);
            let place = *account.places.entry(response.key).or_insert(account.book.responses.len());
            match account.book.responses.get_mut(place) {
                Some(known) => known.absorb(&response),
                None => account.book.responses.push(Response { model, is_copy: owner.is_some(), ..response }),
            }
            match owner {
                None => self.owners.set(response.key, id),
                Some(owner) if owner != id => self.share(id, place, owner)?,
                Some(_) => {}
            }
        }
        Ok(Some(id))
    }

    fn state(&mut self, id: i64, statement: Statement) -> Result<()> {
        let (statements, opened_at) = (&mut self.account(id)?.book.statements, statement.opened_at);
        if statements.contains(&statement) {
            return Ok(());
        }
        statements.push(statement);
        self.db.prepare_cached("INSERT OR IGNORE INTO lineages VALUES (?, ?)")?.execute((opened_at, id))?;
        self.relatives(id, opened_at)?.into_iter().try_for_each(|relative| self.reopen(relative).map(drop))
    }

    /// A response that two sessions have is billed to the one that had it first, unless its line there says that it was
    /// inherited.
    fn share(&mut self, id: i64, place: usize, owner: i64) -> Result<()> {
        let copy = self.account(id)?.book.responses[place];
        let owner = self.account(owner)?;
        let Some(billed) = owner.places.get(&copy.key).map(|place| &mut owner.book.responses[*place]) else {
            return Ok(());
        };
        let (count, changes_hands) = (billed.tokens.count(), billed.is_inherited && !copy.is_inherited);
        billed.absorb(&copy);
        billed.is_copy = changes_hands;
        let billed = *billed;
        owner.is_changed |= changes_hands || billed.tokens.count() != count;
        if changes_hands {
            self.owners.set(copy.key, id);
            let own = &mut self.account(id)?.book.responses[place];
            own.absorb(&billed);
            own.is_copy = false;
        }
        Ok(())
    }

    /// The other sessions whose count began at this moment: a session's forks, and theirs.
    fn relatives(&self, id: i64, opened_at: i64) -> Result<Vec<i64>> {
        let mut select = self.db.prepare_cached("SELECT session FROM lineages WHERE opened_at = ? AND session != ?")?;
        Ok(select.query_map((opened_at, id), |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    /// A fork's count goes on from a statement that a relative made before it, unless the count is younger than all
    /// that the fork inherited.
    fn opening(&mut self, id: i64) -> Result<Opening> {
        let Book { responses, statements, continues_from } = &self.account(id)?.book;
        let times = |is_copy| responses.iter().filter(move |one| one.is_copy == is_copy).map(|one| one.at);
        let (inherited, began) = (times(true).chain(*continues_from).max(), times(false).min().unwrap_or(i64::MAX));
        let opened_at = statements.first().map(|first| first.opened_at);
        let Some(opened_at) = opened_at.filter(|opened_at| Some(*opened_at) <= inherited) else {
            return Ok(Opening::Nothing);
        };
        let mut starts = Vec::new();
        for relative in self.relatives(id, opened_at)? {
            let statements = self.account(relative)?.book.statements.iter();
            starts.extend(statements.filter(|one| one.opened_at == opened_at && one.at <= began).cloned());
        }
        Ok(Opening::OneOf(starts))
    }

    fn summarise(&mut self, id: i64) -> Result<()> {
        let opening = self.opening(id)?;
        let Some(Account { name, summary, book, .. }) = self.open.get_mut(&id) else { return Ok(()) };
        let mut own: Vec<_> = book.responses.iter().filter(|response| !response.is_copy).copied().collect();
        own.sort_by_key(|response| response.at);
        // A call whose model isn't on record was made with the one that the conversation was using.
        for response in own.iter_mut().filter(|response| summary.models[response.model as usize].name.is_empty()) {
            let main = book.responses.iter().filter(|other| !other.is_aside && other.at <= response.at);
            if let Some(last) = main.max_by_key(|other| other.at) {
                (response.model, response.asked_for) = (last.model, last.asked_for);
            }
        }
        let mut pricer = self.catalogue.pricer(summary.tool);
        let mut costs: Vec<_> =
            own.iter().map(|one| pricer.cost(&summary.models, one.model, one.at, one.tokens)).collect();
        let extras = recorded::apply(&book.statements, &opening, &own, &mut costs);

        let runs = self.lanes.runs_in(name)?;
        let reviewed = self.lanes.reviewed_in(&summary.cwd);
        let run_at = |at| {
            runs.iter()
                .rfind(|run| run.covers(at))
                .map(|run| (Some(run.id), run.lane))
                .or(reviewed.map(|lane| (None, lane)))
        };
        (summary.lanes, summary.buckets) =
            (reviewed.into_iter().chain(runs.iter().map(|run| run.lane)).collect(), Vec::new());
        summary.lanes.dedup();
        for (Response { at, model, tokens, .. }, cost) in own.into_iter().zip(costs) {
            summary.add(Bucket { at, model, run: run_at(at), tokens, responses: 1, cost });
        }
        for (at, model, cost) in extras {
            let model = place_of(&mut summary.models, &model, None);
            summary.add(Bucket {
                at,
                model,
                run: run_at(at),
                tokens: Tokens::default(),
                responses: 0,
                cost: Some(cost),
            });
        }
        let last_at = summary.span.map_or(0, |(_, last)| last);
        self.db.prepare_cached("UPDATE sessions SET last_at = ?, summary = ? WHERE id = ?")?.execute((
            last_at,
            pack(summary)?,
            id,
        ))?;
        self.db.prepare_cached("REPLACE INTO books VALUES (?, ?)")?.execute((id, pack(book)?))?;
        Ok(())
    }

    /// Stores the books that have changed, and closes them all.
    pub fn close(&mut self) -> Result<()> {
        let mut changed: Vec<_> =
            self.open.iter().filter(|(_, account)| account.is_changed).map(|(id, _)| *id).collect();
        changed.sort_unstable();
        changed.into_iter().try_for_each(|id| self.summarise(id))?;
        if !self.limits.is_empty() {
            self.limits.extend(store::note::<Vec<Limit>>(self.db, "limits")?);
            self.limits.sort_by_key(|limit| std::cmp::Reverse(limit.reported_at));
            keep_first_of_each(&mut self.limits);
            store::set_note(self.db, "limits", &std::mem::take(&mut self.limits))?;
        }
        self.open.clear();
        self.weight = 0;
        Ok(())
    }
}

fn keep_first_of_each(limits: &mut Vec<Limit>) {
    let mut seen = std::collections::HashSet::new();
    limits.retain(|limit| seen.insert((limit.name.clone(), limit.window_minutes)));
}
