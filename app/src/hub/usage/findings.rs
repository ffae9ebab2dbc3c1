//! What is found in a transcript, in one vocabulary for both tools.

use std::borrow::Cow;
use std::ops::{AddAssign, Deref};

use serde::{Deserialize, Serialize};

use crate::model::{Limit, Time};

/// Input, output, cache reads, five-minute and one-hour cache writes; then web searches, which are billed too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens(pub [u64; 6]);

impl Tokens {
    pub fn count(self) -> u64 {
        self.0[..5].iter().sum()
    }

    pub fn prompt(self) -> u64 {
        self.count() - self.0[1]
    }

    /// With both kinds of cache write as one, as every record has them.
    pub fn kinds(self) -> [u64; 4] {
        let [input, output, read, short, long, _] = self.0;
        [input, output, read, short + long]
    }

    pub fn cost(self, rates: &[f64; 6]) -> f64 {
        self.0.iter().zip(rates).map(|(amount, rate)| *amount as f64 * rate).sum()
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum += more);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    /// A speed or service tier that has its own prices.
    pub variant: Option<String>,
}

impl Model {
    pub fn label(&self) -> Cow<'_, str> {
        self.variant.as_ref().map_or(self.name.as_str().into(), |variant| format!("{} ({variant})", self.name).into())
    }
}

/// The place of a model in a list, to which it is added if need be.
pub fn place_of(models: &mut Vec<Model>, name: &str, variant: Option<&str>) -> u32 {
    let place = models.iter().position(|model| model.name == name && model.variant.as_deref() == variant);
    place.unwrap_or_else(|| {
        models.push(Model { name: name.into(), variant: variant.map(String::from) });
        models.len() - 1
    }) as u32
}

pub fn name_key(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}

/// One answer of the API's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Response {
    /// A hash of its id. It is stored, so the hash function can never change.
    pub key: i64,
    pub at: i64,
    pub model: u32,
    /// The [`name_key`] of the model as Claude asked for it, perhaps by an alias. Its statements go by that name.
    pub asked_for: u32,
    pub tokens: Tokens,
    /// Made by a subagent, or to compact the conversation.
    pub is_aside: bool,
    /// No line says how it ended.
    pub is_cut_off: bool,
    /// Its own line says that it came from another session.
    pub is_inherited: bool,
    /// Another session is billed for it.
    pub is_copy: bool,
}

impl Response {
    pub fn new(id: &str, at: i64, model: u32, tokens: Tokens) -> Self {
        let key = xxhash_rust::xxh3::xxh3_64(id.as_bytes()) as i64;
        Self {
            key,
            at,
            model,
            asked_for: 0,
            tokens,
            is_aside: false,
            is_cut_off: false,
            is_inherited: false,
            is_copy: false,
        }
    }

    /// Takes in another line about the same response. While it streams, its counts only grow.
    pub fn absorb(&mut self, other: &Self) {
        if other.tokens.count() > self.tokens.count() {
            self.tokens = other.tokens;
        }
        self.at = self.at.min(other.at);
        self.is_cut_off &= other.is_cut_off;
    }
}

/// The running total that Claude writes down when it exits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// The time of the last response above it.
    pub at: i64,
    /// When the count began. A resume and a fork carry it on.
    pub opened_at: i64,
    /// False if Claude had to guess a price.
    pub is_reliable: bool,
    /// Each model's name, its tokens as in [`Tokens::kinds`], and its cost.
    pub models: Vec<(String, [u64; 4], f64)>,
}

/// What the new lines of one transcript add.
#[derive(Default)]
pub struct Findings {
    pub models: Vec<Model>,
    pub responses: Vec<Response>,
    pub statements: Vec<Statement>,
    pub limits: Vec<Limit>,
    /// Each with its session, unless that is the file's own, and whether the user chose it.
    pub titles: Vec<(Option<String>, String, bool)>,
}

impl Findings {
    pub fn add(&mut self, response: Response) {
        match self.responses.last_mut().filter(|last| last.key == response.key) {
            Some(last) => last.absorb(&response),
            None => self.responses.push(response),
        }
    }
}

/// What the lines so far have said of a transcript, and reading its next lines depends on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Context {
    pub session: Option<String>,
    pub is_aside: bool,
    pub cwd: Option<String>,
    pub forked_from: Option<String>,
    /// The time of the compaction that the transcript begins with, as only a fork's does.
    pub continues_from: Option<i64>,
    /// The model of the last call that Claude made for itself. The answer doesn't name it.
    pub called: String,
    /// A subagent's name.
    pub label: Option<String>,
    /// The first and last times seen.
    pub span: Option<(i64, i64)>,
    pub codex: crate::hub::tools::codex::usage::State,
}

impl Context {
    /// Notes a line's time, and returns it. A line without one happened when the last did.
    pub fn note_time(&mut self, timestamp: Option<&str>) -> i64 {
        let parsed =
            timestamp.and_then(|text| text.parse::<jiff::Timestamp>().ok()).map(|time| Time(time.as_millisecond()));
        let Some(Time(at)) = parsed.filter(|time| time.0 > 0) else { return self.span.map_or(0, |(_, last)| last) };
        self.span = Some(self.span.map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
        at
    }
}

/// A string that is borrowed from its line if it can be. serde does that for a `Cow` only as a field of its own.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
