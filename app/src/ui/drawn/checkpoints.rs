//! The Checkpoints tab.

use leptos::prelude::*;

use super::changes::Asked;
use super::controls::{self, Button};
use super::{Pen, html};
use crate::hub::Hub;
use crate::hub::changes::steps;
use crate::message_args;
use crate::model::{ChangedFile, Checkpoint, Lane, LaneId, Result};

const FILES_NAMED: usize = 3;

pub fn restore(pen: &Pen, lane: LaneId, checkpoint: &Checkpoint) -> Button {
    Button::new(pen.text("checkpoint-restore"), "POST", lane, &format!("checkpoints/{}/restore", checkpoint.id))
        .saying(pen.text("checkpoint-restored"))
}

pub async fn page(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let steps = steps::between_checkpoints(hub, lane.id).await?;
    if steps.is_empty() {
        return Ok(html(controls::empty(pen.text("checkpoints-none"))));
    }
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
                    {restore(pen, lane.id, &checkpoint).view()}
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
