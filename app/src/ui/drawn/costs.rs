//! The figures that stand beside lanes and runs, and in the header.

use std::collections::BTreeMap;

use super::{Pen, draw};
use crate::hub::Hub;
use crate::hub::indexer::{self, Progress};
use crate::message_args;
use crate::model::{Costs, Dimension, LaneId, Limit, Locale, Problem, Result, RunId, Scope, Time, TypedPrice, Usage};

pub(super) fn limit_name(pen: &Pen, limit: &Limit) -> String {
    let name = if limit.name == limit.tool.as_str() { limit.tool.product_name() } else { &limit.name };
    let window = match limit.window_minutes {
        minutes if minutes < 1440 && minutes % 60 == 0 => {
            pen.message("limit-hours", message_args!(hours = minutes / 60))
        }
        minutes => pen.language.duration(u64::from(minutes) * 60),
    };
    format!("{name} · {window}")
}

pub(super) fn limit_state(pen: &Pen, limit: &Limit) -> String {
    let used = pen.message("limit-used", message_args!(percent = limit.used_percent.round()));
    limit.resets_at.map_or(used.clone(), |at| {
        format!("{used} · {}", pen.message("limit-resets", message_args!(time = pen.time(at))))
    })
}

pub async fn costs(hub: &Hub, locale: Locale) -> Result<Costs> {
    let progress = indexer::progress(hub);
    draw(hub, locale, Scope::default(), move |view, pen| {
        let told = |stage: &str, percent: u8| {
            pen.message("index-progress", message_args!(stage = stage.to_owned(), percent = percent))
        };
        let words = match &progress {
            Progress::Counting(percent) => Some(told("counting", *percent)),
            Progress::Indexing(percent) => Some(told("indexing", *percent)),
            Progress::Done => None,
            Progress::Failed(error) => Some(Problem::from(error.clone()).message(pen.language)),
        };
        // A part of the history would be a wrong cost.
        if matches!(progress, Progress::Counting(_) | Progress::Failed(_)) {
            return Ok(Costs { progress: words, ..Costs::default() });
        }
        let (_, [days, lanes]) = view.split([&[Dimension::Day], &[Dimension::Lane]])?;
        let today = Some(view.day_of(Time::now().0).to_string());
        let today: Usage = days.iter().filter(|row| row.day == today).map(|row| row.usage).sum();
        let fullest = view.limits()?.into_iter().max_by(|a, b| a.used_percent.total_cmp(&b.used_percent));
        Ok(Costs {
            today: Some(pen.message("usage-today", message_args!(cost = pen.language.cost(&today)))),
            lanes: lanes.iter().filter_map(|row| Some((row.lane_id?, pen.language.cost(&row.usage)))).collect(),
            limit: fullest.map(|limit| {
                (format!("{}: {}", limit_name(&pen, &limit), limit_state(&pen, &limit)), limit.used_percent as u8)
            }),
            progress: words,
        })
    })
    .await
}

pub async fn of_runs(
    hub: &Hub,
    locale: Locale,
    lane_id: Option<LaneId>,
    runs: Vec<RunId>,
) -> Result<Vec<(RunId, String)>> {
    draw(hub, locale, Scope { lane_id, ..Scope::default() }, move |view, pen| {
        let (_, [rows]) = view.split([&[Dimension::Run]])?;
        let usage: BTreeMap<_, _> = rows.into_iter().filter_map(|row| Some((row.run_id?, row.usage))).collect();
        Ok(runs.into_iter().filter_map(|run| Some((run, pen.language.cost(usage.get(&run)?)))).collect())
    })
    .await
}

/// The user's price for a model, as the form shows it.
pub async fn price(hub: &Hub, locale: Locale, model: String) -> Result<TypedPrice> {
    draw(hub, locale, Scope::default(), move |view, _| {
        let amounts = view.prices.get(&model).map(|price| {
            [
                Some(price.input),
                Some(price.output),
                Some(price.cache_read),
                Some(price.cache_write),
                price.cache_write_1h,
            ]
        });
        Ok(TypedPrice {
            model,
            amounts: amounts
                .unwrap_or_default()
                .map(|amount| amount.map(|amount| amount.to_string()).unwrap_or_default()),
        })
    })
    .await
}
