//! The counted usage as one request sees it: within its scope, in its time zone, and at the user's prices.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use rusqlite::Connection;

use super::book::{Bucket, Summary};
use super::lanes::{Lanes, Places};
use super::prices::{self, Prices};
use super::store::{self, unpack};
use crate::hub::config::Config;
use crate::hub::home::Home;
use crate::hub::tools;
use crate::model::{Error, LaneId, Limit, Result, Scope, Time, Tool, Usage, given};

pub struct View<'a> {
    pub(in crate::hub) db: &'a Connection,
    pub(in crate::hub) home: &'a Home,
    pub(super) lanes: Lanes,
    pub places: Places,
    pub prices: Prices,
    pub zone: TimeZone,
    pub(super) tool: Option<Tool>,
    pub(super) project: Option<String>,
    pub(super) lane: Option<LaneId>,
    pub period: Range<i64>,
}

pub fn zone(name: Option<&str>) -> Result<TimeZone> {
    let Some(name) = name else { return Ok(TimeZone::system()) };
    let parsed = jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(name);
    let is_in_quarters = |zone: &TimeZone| zone.to_offset(Timestamp::now()).seconds() % 900 == 0;
    parsed.ok().filter(is_in_quarters).ok_or_else(|| Error::BadZone { value: name.into() })
}

impl<'a> View<'a> {
    pub fn new(home: &'a Home, db: &'a Connection, config: &Config, scope: &Scope) -> Result<Self> {
        let (zone, lanes) = (zone(given(&scope.tz))?, Lanes::open(home)?);
        let midnight = |typed: &str, days_later: i64| {
            let day = typed
                .parse::<Date>()
                .and_then(|day| day.checked_add(days_later.days())?.to_zoned_datetime(zone.clone()));
            day.map(|day| day.timestamp().as_millisecond()).map_err(|_| Error::BadDay { value: typed.into() })
        };
        let from = given(&scope.since).map_or(Ok(0), |day| midnight(day, 0))?;
        let to = given(&scope.until).map_or(Ok(i64::MAX), |day| midnight(day, 1))?;
        Ok(Self {
            places: lanes.places()?,
            prices: prices::all(db, config)?,
            tool: tools::requested(&scope.tool)?,
            project: given(&scope.project).map(String::from),
            lane: scope.lane_id,
            period: from..to,
            db,
            home,
            lanes,
            zone,
        })
    }

    pub fn day_of(&self, at: i64) -> Date {
        self.zone.to_datetime(Timestamp::from_millisecond(at).unwrap_or_default()).date()
    }

    /// Every session that was active in the period or later, with its row and its id.
    pub(in crate::hub) fn each_session(&self, mut visit: impl FnMut(i64, &str, Summary)) -> Result<()> {
        let mut select =
            self.db.prepare_cached("SELECT id, name, summary FROM sessions WHERE last_at >= ? AND last_at > 0")?;
        let mut rows = select.query([self.period.start])?;
        while let Some(row) = rows.next()? {
            let (name, summary) = (row.get_ref(1)?.as_str(), row.get_ref(2)?.as_blob());
            visit(row.get(0)?, name.map_err(Error::internal)?, unpack(summary.map_err(Error::internal)?)?);
        }
        Ok(())
    }

    pub(in crate::hub) fn has(&self, session: &Summary) -> bool {
        self.tool.is_none_or(|tool| tool == session.tool)
            && self.project.as_ref().is_none_or(|project| project == self.places.project(&session.cwd))
            && self.lane.is_none_or(|lane| session.lanes.contains(&lane))
    }

    /// Whether the bucket is in the period, and is the lane's.
    pub(super) fn counts(&self, bucket: &Bucket) -> bool {
        self.period.contains(&bucket.at) && self.lane.is_none_or(|lane| bucket.run.is_some_and(|(_, own)| own == lane))
    }

    pub(in crate::hub) fn usage(&self, session: &Summary, bucket: &Bucket) -> Usage {
        let own_price = self.prices.get(&*session.models[bucket.model as usize].label());
        let cost = own_price.map(|price| bucket.tokens.cost(&price.rates())).or(bucket.cost);
        let unpriced_tokens = if cost.is_some() { 0 } else { bucket.tokens.count() };
        let [input, output, cache_read, cache_write] = bucket.tokens.kinds();
        Usage {
            input,
            output,
            cache_read,
            cache_write,
            responses: bucket.responses.into(),
            cost_usd: cost,
            unpriced_tokens,
        }
    }

    /// Those that have yet to reset, the shortest window first.
    pub fn limits(&self) -> Result<Vec<Limit>> {
        let mut limits: Vec<Limit> = store::note(self.db, "limits")?;
        let ends = |limit: &Limit| {
            limit.resets_at.unwrap_or(Time(limit.reported_at.0 + i64::from(limit.window_minutes) * 60_000))
        };
        limits.retain(|limit| ends(limit) > Time::now());
        limits.sort_by_key(|limit| (limit.name.clone(), limit.window_minutes));
        Ok(limits)
    }

    /// The files that have lines which couldn't be read, with how many. None if the file itself couldn't be.
    pub fn faults(&self) -> Result<Vec<(String, Option<u32>)>> {
        let mut select = self.db.prepare_cached(
            "SELECT path, iif(is_unreadable, NULL, bad_lines) FROM files WHERE bad_lines OR is_unreadable",
        )?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }
}
