//! Views that only show things, and that the server draws as HTML. This keeps their code, and Markdown and time zones
//! with it, out of the WASM.

pub mod analytics;
pub mod conversation;
pub mod costs;
mod markdown;
pub mod sessions;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use leptos::prelude::*;

use crate::hub::Hub;
use crate::hub::usage::{self, View};
use crate::message_args;
use crate::model::{Language, Locale, MessageArgs, Result, Scope, Time};

/// Writes words, numbers and times for one reader.
pub struct Pen {
    language: Language,
    zone: TimeZone,
}

impl Pen {
    fn message(&self, key: &str, args: MessageArgs) -> String {
        self.language.message(key, &args)
    }

    fn text(&self, key: &str) -> String {
        self.message(key, message_args!())
    }

    fn day(&self, day: jiff::civil::Date) -> String {
        self.message("date", message_args!(year = day.year().to_string(), month = day.month(), day = day.day()))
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

fn html(view: impl IntoView) -> String {
    view.into_view().to_html()
}
