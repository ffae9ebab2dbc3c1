//! The two ways on from a usage limit: the other tool, or waiting for the reset.

use leptos::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::Pen;
use super::controls::{self, Button};
use crate::hub::{Hub, handoff, later};
use crate::message_args;
use crate::model::{Lane, Result, Time};

const USUAL_MINUTES: u64 = 60;

pub async fn dialog(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let (id, brief) = (lane.id, handoff::brief(hub, lane.id).await?);
    // An edit of an earlier brief would describe other files.
    let draft = format!("{id}.brief.{:x}", xxh3_64(brief.as_bytes()));
    let fields = view! {
        <p class="hint">{pen.text("handoff-hint")}" "{pen.text("safe-start")}</p>
        {controls::text_area("brief", pen.text("handoff-brief"), &brief, draft, 12)}
        <div class="columns">
            {controls::text_field("model", pen.text("model-label"), "", pen.text("tool-default"), format!("{id}.handoff"))}
            <div class="field">
                <label for="drawn-effort">{pen.text("effort-label")}</label>
                {controls::select("effort".into(), pen.text("effort-label"), controls::efforts(pen), "", format!("{id}.effort"))}
            </div>
        </div>
    };
    let submit =
        Button { go: Some("/lanes/{lane.id}".into()), ..Button::new(pen.text("handoff-start"), "POST", id, "handoff") };
    let title = pen.message("handoff", message_args!(tool = lane.tool.other().product_name()));
    Ok(controls::dialog(pen, title, fields.into_any(), ().into_any(), submit))
}

pub async fn later(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let reset = later::reset_time(hub, lane.tool).await?;
    let hint = match reset {
        Some(at) => pen.message("later-known", message_args!(time = pen.time(at))),
        None => [pen.text("later-unknown"), lane.last_message.clone().unwrap_or_default()].join(" "),
    };
    let minutes = lane.continue_at.or(reset).map_or(USUAL_MINUTES, |at| at.seconds_since(Time::now()).div_ceil(60));
    let fields = view! {
        <div class="field">
            <label for="drawn-minutes">{pen.text("later-minutes")}</label>
            <input id="drawn-minutes" type="number" name="minutes" min="0" value=minutes />
            <p class="hint">{hint}</p>
        </div>
        {lane.continue_at.map(|_| view! { <div class="buttons">{Button::new(pen.text("later-cancel"), "DELETE", lane.id, "continue").view()}</div> })}
    };
    Ok(controls::dialog(
        pen,
        pen.text("later"),
        fields.into_any(),
        ().into_any(),
        Button::new(pen.text("later-schedule"), "POST", lane.id, "continue"),
    ))
}
