//! Asking the user to trust a repository's `.agenthub.toml`.

use leptos::prelude::*;
use serde_json::json;

use super::controls::Button;
use super::{Pen, html};
use crate::hub::{Hub, trust};
use crate::message_args;
use crate::model::{Lane, LaneId, Result, Trust};

pub fn prompt(pen: &Pen, lane: LaneId, reason: String, Trust { text, digest, .. }: Trust) -> AnyView {
    view! {
        <div class="warning trust">
            <p><strong>{reason}</strong>" "{pen.text("trust-text")}</p>
            <pre tabindex="0">{text}</pre>
            <div class="buttons">{Button::new(pen.text("trust-accept"), "POST", lane, "trust").sending(json!({"digest": digest})).view()}</div>
        </div>
    }
    .into_any()
}

/// What the lane still lacks to be ready, for the form that starts its agent.
pub async fn before_start(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    // The pipeline map reports a file that can't be read.
    let Ok(trust) = trust::show(hub, lane.id).await else { return Ok(String::new()) };
    let warning = lane.warning.clone().map(
        |detail| view! { <p class="warning">{pen.message("submodules-missing", message_args!(detail = detail))}</p> },
    );
    let setup = trust.setup.clone().map(|command| {
        view! {
            <div class="field">
                <label class="checkbox"><input type="checkbox" id="run-setup" checked data-keep />{pen.text("setup-first")}</label>
                <p class="hint"><code>{command}</code></p>
            </div>
        }
    });
    Ok(html((warning, trust.offers_setup.then(|| prompt(pen, lane.id, pen.text("trust-for-setup"), trust)), setup)))
}
