//! Tokens and cost, counted from the tools' own transcripts.

pub(super) mod book;
mod catalogue;
pub(super) mod count;
pub(super) mod findings;
mod lanes;
mod ledger;
mod owners;
mod prices;
mod recorded;
mod report;
pub(super) mod store;
mod view;

pub use self::prices::{Prices, parse as parse_price};
pub use self::report::{csv, dimensions};
pub use self::view::{View, zone};
use super::config::Config;
use super::db::faults::blame;
use super::home::Home;
use super::{Hub, blocking, board, transcripts};
use crate::model::{Dimension, Event, LaneId, Price, Result, Scope, Usage, UsageReport};

/// For the command line, with or without a server: counts what is new, then reports. Blocks.
pub fn count_and_report(home: Home, scope: &Scope, by: &[Dimension]) -> Result<UsageReport> {
    let home = home.create_directory()?;
    let (config, db) = (Config::load(&home)?, store::open(&home)?);
    let report = View::new(&home, &db, &config, scope).and_then(|view| {
        count::catch_up(&home, &db, transcripts::find_all(&transcripts::roots(&config)), drop)?;
        view.report(by)
    });
    report.map_err(|error| blame(&home, error))
}

/// Answers from what has been counted so far.
pub async fn look<T: Send + 'static>(
    hub: &Hub,
    scope: Scope,
    read: impl FnOnce(View) -> Result<T> + Send + 'static,
) -> Result<T> {
    let home = hub.home.clone();
    blocking(move || {
        let (db, config) = (store::open(&home)?, Config::load(&home)?);
        View::new(&home, &db, &config, &scope).and_then(read).map_err(|error| blame(&home, error))
    })
    .await?
}

/// All that a lane and its reviews have used.
pub async fn of_lane(hub: &Hub, id: LaneId) -> Result<Usage> {
    let (totals, []) = look(hub, Scope { lane_id: Some(id), ..Scope::default() }, |view| view.split([])).await?;
    Ok([totals.claude, totals.codex].into_iter().sum())
}

pub async fn set_price(hub: &Hub, model: String, price: Option<Price>) -> Result<()> {
    let home = hub.home.clone();
    blocking(move || prices::set(&store::open(&home)?, &Config::load(&home)?, &model, price)).await??;
    board::announce(hub, Event::UsageChanged);
    Ok(())
}
