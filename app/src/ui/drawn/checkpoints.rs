//! The Checkpoints tab, and the dialog that asks before a restore.

use std::collections::HashSet;

use leptos::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::changes::Asked;
use super::controls::{self, Button};
use super::{Pen, html, plan};
use crate::hub::Hub;
use crate::hub::changes::{restore as restoring, steps};
use crate::message_args;
use crate::model::{ChangedFile, Checkpoint, CheckpointId, Lane, LaneId, Result};

const FILES_NAMED: usize = 3;

fn restore_button(pen: &Pen, lane: LaneId, checkpoint: CheckpointId) -> Button {
    let button =
        Button::new(pen.text("checkpoint-restore"), "POST", lane, &format!("checkpoints/{checkpoint}/restore"));
    let left = pen.message("checkpoint-left", message_args!(paths = "{left}"));
    Button { left: Some(left), ..button.saying(pen.text("checkpoint-restored")) }
}

/// `moved_on` are the checkpoints that need the user's word first, which the dialog asks for.
pub fn restore(pen: &Pen, lane: LaneId, checkpoint: CheckpointId, moved_on: &HashSet<CheckpointId>) -> AnyView {
    if !moved_on.contains(&checkpoint) {
        return restore_button(pen, lane, checkpoint).view();
    }
    let address = format!("/lanes/{lane}/checkpoints?restore={checkpoint}");
    view! { <a class="button" href=address>{pen.text("checkpoint-restore-ask")}</a> }.into_any()
}

#[derive(Deserialize)]
pub struct Wanted {
    restore: CheckpointId,
}

pub async fn dialog(hub: &Hub, pen: &Pen, lane: &Lane, wanted: Wanted) -> Result<String> {
    let changed = restoring::files_changed_by(hub, lane.id, wanted.restore).await?;
    let fields = view! {
        <p>{pen.text("checkpoint-moved-on")}</p>
        <p>{pen.message("checkpoint-changes", message_args!(count = changed.len()))}</p>
        {plan::list(pen, changed)}
    };
    let submit = restore_button(pen, lane.id, wanted.restore).sending(json!({"confirm": true}));
    Ok(controls::dialog(pen, pen.text("checkpoint-moved-on-title"), fields.into_any(), ().into_any(), submit))
}

pub async fn page(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let steps = steps::between_checkpoints(hub, lane.id).await?;
    if steps.is_empty() {
        return Ok(html(controls::empty(pen.text("checkpoints-none"))));
    }
    let moved_on = restoring::moved_on(hub, lane.id).await?;
    let row = |(checkpoint, files): (Checkpoint, Option<Vec<ChangedFile>>)| {
        let change = files.map(|files| {
            let mut names: Vec<_> = files.iter().take(FILES_NAMED).map(|file| file.path.as_str()).collect();
            names.extend((files.len() > FILES_NAMED).then_some("…"));
            match files.is_empty() {
                true => pen.text("checkpoint-same").into_any(),
                false => (controls::lines(pen, &files), format!(" {}", names.join(", "))).into_any(),
            }
        });
        let skipped = (checkpoint.skipped > 0)
            .then(|| format!(" · {}", pen.message("checkpoint-skipped", message_args!(count = checkpoint.skipped))));
        view! {
            <li id=format!("checkpoint-{}", checkpoint.id)>
                <time datetime=checkpoint.created_at.to_string()>{pen.time_to_the_second(checkpoint.created_at)}</time>
                <span class="title">{pen.message("checkpoint-kind", message_args!(kind = checkpoint.kind.as_str()))}</span>
                <span class="hint">{change}{skipped}</span>
                <div class="buttons">
                    <a class="button" href=Asked { checkpoint: Some(checkpoint.id), ..Asked::default() }.address(lane.id)>{pen.text("checkpoint-view")}</a>
                    {restore(pen, lane.id, checkpoint.id, &moved_on)}
                </div>
            </li>
        }
    };
    Ok(html(view! {
        <div class="page">
            <p class="hint">{pen.text("checkpoints-hint")}</p>
            <ol class="checkpoints">{steps.into_iter().map(row).collect_view()}</ol>
        </div>
    }))
}
