//! Views that the server draws as HTML. This keeps their code, and Markdown and time zones with it, out of the WASM.
//! Their buttons name REST routes, as `frontend/bridge/actions.ts` describes.

pub mod analytics;
mod changes;
mod checkpoints;
mod comments;
mod controls;
pub mod conversation;
pub mod costs;
pub mod diff;
mod forecast;
mod gates;
mod handoff;
mod highlight;
mod land;
mod markdown;
mod plan;
mod race;
pub mod sessions;
pub mod sign_in;
mod trust;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use leptos::prelude::*;

use crate::hub::usage::{self, View};
use crate::hub::{Hub, board};
use crate::message_args;
use crate::model::{Drawn, Error, LaneId, Language, Locale, MessageArgs, Result, Scope, Time};

/// Writes words, numbers and times for one reader.
pub struct Pen {
    language: Language,
    zone: TimeZone,
}

impl Pen {
    fn new(Locale { language, tz }: Locale) -> Self {
        Self { language, zone: usage::zone(Some(&tz)).unwrap_or_else(|_| TimeZone::system()) }
    }

    fn message(&self, key: &str, args: MessageArgs) -> String {
        self.language.message(key, &args)
    }

    fn text(&self, key: &str) -> String {
        self.message(key, message_args!())
    }

    fn day(&self, day: jiff::civil::Date) -> String {
        self.message("date", message_args!(year = day.year().to_string(), month = day.month(), day = day.day()))
    }

    fn time_to_the_second(&self, time: Time) -> String {
        format!("{}:{:02}", self.time(time), time.0.div_euclid(1000).rem_euclid(60))
    }

    /// Without the date if that is today's.
    fn time(&self, time: Time) -> String {
        let local = |time: Time| self.zone.to_datetime(Timestamp::from_millisecond(time.0).unwrap_or_default());
        let (moment, today) = (local(time), local(Time::now()).date());
        let clock = format!("{:02}:{:02}", moment.hour(), moment.minute());
        if moment.date() == today { clock } else { format!("{}, {clock}", self.day(moment.date())) }
    }
}

/// Draws from what has been counted so far. A browser's time zone that this machine doesn't know gives way to its own.
async fn draw<T: Send + 'static>(
    hub: &Hub,
    Locale { language, tz }: Locale,
    scope: Scope,
    draw: impl FnOnce(View, Pen) -> Result<T> + Send + 'static,
) -> Result<T> {
    let scope = Scope { tz: Some(tz).filter(|tz| usage::zone(Some(tz)).is_ok()), ..scope };
    usage::look(hub, scope, move |view| {
        let pen = Pen { language, zone: view.zone.clone() };
        draw(view, pen)
    })
    .await
}

/// A view of a lane's work, at a page's address.
pub async fn of_work(hub: &Hub, locale: Locale, of: Drawn, lane: Option<LaneId>, address: &str) -> Result<String> {
    let (pen, query) = (&Pen::new(locale), address.split_once('?').unwrap_or_default().1);
    let id = lane.unwrap_or(LaneId(0));
    let lane = || board::lane(hub, id).ok_or(Error::NoSuchLane { id });
    match of {
        Drawn::Changes => changes::page(hub, pen, &lane()?, parsed(query)?).await,
        Drawn::Checkpoints => checkpoints::page(hub, pen, &lane()?).await,
        Drawn::Setup => trust::before_start(hub, pen, &lane()?).await,
        Drawn::Comment => comments::dialog(hub, pen, &lane()?, parsed(query)?).await,
        Drawn::Land => land::dialog(hub, pen, &lane()?).await,
        Drawn::Restore => checkpoints::dialog(hub, pen, &lane()?, parsed(query)?).await,
        Drawn::Gates => gates::page(hub, pen, &lane()?).await,
        Drawn::HandOff => handoff::dialog(hub, pen, &lane()?).await,
        Drawn::Later => handoff::later(hub, pen, &lane()?).await,
        Drawn::NewRace => Ok(race::dialog(hub, pen)),
        Drawn::Comparison => race::comparison(hub, pen, id).await,
    }
}

fn parsed<T: serde::de::DeserializeOwned>(query: &str) -> Result<T> {
    serde_urlencoded::from_str(query).map_err(|error| Error::BadRequest { detail: error.to_string() })
}

fn html(view: impl IntoView) -> String {
    view.into_view().to_html()
}
