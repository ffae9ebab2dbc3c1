//! What is kept of a session: a book of all its responses, and a summary of them that reports are made from.

use serde::{Deserialize, Serialize};

use super::findings::{Model, Response, Statement, Tokens};
use crate::model::{LaneId, RunId, Tool};

/// Every time zone's offset is a multiple of this, so no bucket spans a midnight.
pub const BUCKET_MILLIS: i64 = 15 * 60 * 1000;

#[derive(Default, Serialize, Deserialize)]
pub struct Book {
    pub responses: Vec<Response>,
    pub statements: Vec<Statement>,
    /// See [`super::findings::Context::continues_from`].
    pub continues_from: Option<i64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub tool: Tool,
    pub cwd: String,
    pub title: Option<String>,
    /// The user named it, and the tool's own titles no longer apply.
    pub is_title_chosen: bool,
    pub forked_from: Option<String>,
    /// Its first and last times. None while only its title is known.
    pub span: Option<(i64, i64)>,
    /// The lanes that have run it, the latest last.
    pub lanes: Vec<LaneId>,
    pub models: Vec<Model>,
    pub buckets: Vec<Bucket>,
}

/// The responses of one quarter of an hour, model and run, which all have a price or all lack one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bucket {
    pub at: i64,
    pub model: u32,
    /// A review of the lane is in none of its runs.
    pub run: Option<(Option<RunId>, LaneId)>,
    pub tokens: Tokens,
    pub responses: u32,
    /// Before the user's own prices.
    pub cost: Option<f64>,
}

impl Summary {
    /// Adds to the bucket that this belongs in. Responses come in the order of their times.
    pub fn add(&mut self, one: Bucket) {
        let at = one.at - one.at.rem_euclid(BUCKET_MILLIS);
        let mut recent = self.buckets.iter_mut().rev().take_while(|bucket| bucket.at == at);
        match recent.find(|bucket| {
            (bucket.model, bucket.run, bucket.cost.is_some()) == (one.model, one.run, one.cost.is_some())
        }) {
            Some(bucket) => {
                bucket.tokens += one.tokens;
                bucket.responses += one.responses;
                bucket.cost = bucket.cost.zip(one.cost).map(|(sum, more)| sum + more);
            }
            None => self.buckets.push(Bucket { at, ..one }),
        }
    }
}
