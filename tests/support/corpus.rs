//! A seeded history of both tools' transcripts, with its true totals. Most of its bytes are tool output, as in a real one.

use std::collections::BTreeMap;
use std::path::Path;

use agenthub_app::model::Time;
use serde_json::Value;

use super::dice::Dice;
use super::repo::write;

const MAY_2026: i64 = 1_777_593_600_000;
const DAY: usize = 86_400_000;
const PROJECTS: [&str; 8] = ["shop", "blog", "ledger", "deploy", "phone-app", "manual", "crawler", "reports"];

#[derive(Clone, Copy, Default)]
pub struct Corpus {
    pub seed: u64,
    pub bytes: usize,
    /// Keys in any order, with any spacing.
    pub is_shuffled: bool,
    /// Codex's rollouts have `token_count` alone.
    pub is_old: bool,
}

/// Input, output, cache reads, cache writes and responses, by tool, model and UTC day.
#[derive(Debug, Default, PartialEq)]
pub struct Truth(pub BTreeMap<[String; 3], [u64; 5]>);

impl Truth {
    /// What a report by day and model claims.
    pub fn in_report(report: &Value) -> Self {
        let entry = |row: &Value| {
            let key = ["tool", "model", "day"].map(|field| row[field].as_str().unwrap().into());
            (key, super::transcript::counts(row))
        };
        Self(report["rows"].as_array().unwrap().iter().map(entry).collect())
    }
}

impl Corpus {
    /// Writes `.claude` and `.codex` in a home, with 70% of the bytes in the first.
    pub fn write(self, home: &Path) -> Truth {
        let (dice, truth) = (Dice::new(self.seed), Truth::default());
        let mut writer = Writer { corpus: self, home, dice, now: 0, written: 0, truth };
        while writer.written < self.bytes / 10 * 7 {
            super::corpus_claude::session(&mut writer);
        }
        writer.written = 0;
        while writer.written < self.bytes / 10 * 3 {
            super::corpus_codex::session(&mut writer);
        }
        writer.truth
    }
}

pub(super) struct Writer<'a> {
    pub corpus: Corpus,
    pub dice: Dice,
    home: &'a Path,
    now: i64,
    written: usize,
    truth: Truth,
}

impl Writer<'_> {
    /// Goes to some moment in 30 days, and returns a project's directory.
    pub fn begin(&mut self) -> String {
        self.now = MAY_2026 + self.dice.within(0, 30 * DAY) as i64;
        format!("/home/dev/{}", self.dice.pick(&PROJECTS))
    }

    /// Lets up to this many seconds pass.
    pub fn after(&mut self, seconds: usize) -> Time {
        self.now += self.dice.within(2, 2 + seconds * 1000) as i64;
        Time(self.now)
    }

    pub fn bill(&mut self, tool: &str, model: &str, at: Time, tokens: [usize; 4]) {
        let sums = self.truth.0.entry([tool, model, &at.to_string()[..10]].map(String::from)).or_default();
        sums.iter_mut().zip(tokens.into_iter().chain([1])).for_each(|(sum, more)| *sum += more as u64);
    }

    pub fn save(&mut self, path: &str, lines: &str) {
        let respelled = |line| self.dice.respell(&serde_json::from_str(line).unwrap()) + "\n";
        let mut text = if self.corpus.is_shuffled { lines.lines().map(respelled).collect() } else { lines.to_owned() };
        if self.dice.chance(0.01) {
            text += r#"{"type":"torn by a cra"#;
        }
        self.written += text.len();
        write(self.home.join(path), text);
    }
}
