//! Tokens, and their cost at API prices.

use serde::{Deserialize, Serialize};

use super::{LaneId, RunId, Time, Tool, named};

/// The four kinds of token never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub responses: u64,
    /// Of the tokens that have a price. Null if there are tokens and none of them has.
    pub cost_usd: Option<f64>,
    pub unpriced_tokens: u64,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input + self.output + self.cache_read + self.cache_write
    }

    /// The share of the prompts' tokens that came from the cache, in percent.
    pub fn cache_hit_rate(&self) -> Option<u64> {
        let prompts = self.tokens() - self.output;
        (self.cache_read * 100 + prompts / 2).checked_div(prompts)
    }
}

impl Default for Usage {
    fn default() -> Self {
        Self {
            input: 0,
            output: 0,
            cache_read: 0,
            cache_write: 0,
            responses: 0,
            cost_usd: Some(0.0),
            unpriced_tokens: 0,
        }
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input += more.input;
        self.output += more.output;
        self.cache_read += more.cache_read;
        self.cache_write += more.cache_write;
        self.responses += more.responses;
        self.unpriced_tokens += more.unpriced_tokens;
        // In whole billionths, so that the order of adding doesn't show.
        let billionths: f64 =
            [self.cost_usd, more.cost_usd].into_iter().flatten().map(|cost| (cost * 1e9).round()).sum();
        let has_no_price = billionths == 0.0 && self.unpriced_tokens > 0 && self.unpriced_tokens == self.tokens();
        self.cost_usd = (!has_no_price).then_some(billionths / 1e9);
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

named! {
    /// What usage can be split by. It is always split by tool.
    Dimension {
        Day = "day",
        Tool = "tool",
        Model = "model",
        Project = "project",
        Session = "session",
        Lane = "lane",
        Run = "run",
    }
}

/// Which usage, or which sessions, are meant. Every field narrows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(default, rename_all = "camelCase")]
pub struct Scope {
    pub tool: Option<String>,
    /// A project's path, as a reply gives it.
    pub project: Option<String>,
    pub lane_id: Option<LaneId>,
    /// The first day, as YYYY-MM-DD.
    pub since: Option<String>,
    /// The last day.
    pub until: Option<String>,
    /// The time zone that days are in, such as `Asia/Ho_Chi_Minh`. The server's unless given.
    pub tz: Option<String>,
}

/// Only the fields of the dimensions that were asked for are there. `lane_id` is missing for use outside any lane.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct UsageRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day: Option<String>,
    pub tool: Tool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lane_id: Option<LaneId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_id: Option<RunId>,
    /// The session's, or else the lane's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Totals {
    pub claude: Usage,
    pub codex: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct UsageReport {
    pub totals: Totals,
    pub rows: Vec<UsageRow>,
    /// Lines of the transcripts that couldn't be read, and may have held usage.
    pub bad_lines: u64,
    /// Files that couldn't be read at all.
    pub unreadable_files: u64,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    /// For Claude's one-hour cache. `cache_write` unless given.
    pub cache_write_1h: Option<f64>,
}

/// A model's price as it was typed. With no amounts, the user's price is taken away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypedPrice {
    pub model: String,
    /// In the order of [`Price`]'s fields.
    pub amounts: [String; 5],
}

/// How much of a subscription's allowance a tool last said was used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(utoipa::ToSchema))]
pub struct Limit {
    pub tool: Tool,
    /// Which of the tool's allowances it is.
    pub name: String,
    pub window_minutes: u32,
    pub used_percent: f64,
    pub resets_at: Option<Time>,
    pub reported_at: Time,
}

/// What every page shows of usage, in its language.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    pub today: Option<String>,
    pub lanes: Vec<(LaneId, String)>,
    /// The fullest allowance, in words and in percent.
    pub limit: Option<(String, u8)>,
    /// What is being indexed, in words.
    pub progress: Option<String>,
}

/// How a page wants numbers and times written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Locale {
    pub language: super::Language,
    pub tz: String,
}
