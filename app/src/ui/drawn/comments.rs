//! Comments on a lane's changes: beside their lines, in a list to send, and the dialog that adds one.

use leptos::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::Pen;
use super::controls::{self, Button};
use crate::hub::Hub;
use crate::hub::changes::notes;
use crate::message_args;
use crate::model::{Comment, Lane, LaneId, Result};

fn words(pen: &Pen, lane: LaneId, comment: &Comment) -> impl IntoView + use<> {
    view! {
        {comment.reviewer.map(|tool| view! { <span class="badge" data-tool=tool.as_str()>{tool.product_name()}</span> })}
        <p>{comment.text.clone()}</p>
        {Button::new(pen.text("dismiss"), "DELETE", lane, &format!("comments/{}", comment.id)).view()}
    }
}

pub fn inline(pen: &Pen, lane: LaneId, comment: &Comment) -> AnyView {
    view! { <div class="note">{words(pen, lane, comment)}</div> }.into_any()
}

pub fn tray(pen: &Pen, lane: LaneId, comments: &[Comment]) -> Option<AnyView> {
    let entry = |comment: &Comment| {
        let place = format!("{}{}", comment.path, comment.line.map(|line| format!(":{line}")).unwrap_or_default());
        let place = (!place.is_empty()).then(|| view! { <code>{place}</code> });
        let outdated = comment
            .outdated
            .then(|| view! { <span class="hint" title=comment.quote.clone()>{pen.text("comment-outdated")}</span> });
        view! { <li class="note">{place}{outdated}{words(pen, lane, comment)}</li> }
    };
    let send = Button::new(pen.text("comments-send"), "POST", lane, "comments/send")
        .primary()
        .saying(pen.text("comments-sent"));
    (!comments.is_empty()).then(|| {
        view! {
            <div class="tray" id="tray">
                <details open>
                    <summary>{pen.message("comments-count", message_args!(count = comments.len()))}</summary>
                    <ul>{comments.iter().map(entry).collect_view()}</ul>
                </details>
                {send.view()}
            </div>
        }
        .into_any()
    })
}

#[derive(Deserialize)]
pub struct Place {
    /// The file's path.
    comment: String,
    line: Option<u32>,
    #[serde(default)]
    removed: bool,
    old: Option<String>,
    new: Option<String>,
}

pub async fn dialog(
    hub: &Hub,
    pen: &Pen,
    lane: &Lane,
    Place { comment: path, line, removed, old, new }: Place,
) -> Result<String> {
    let removed = removed || new.is_none();
    let blob = if removed { old } else { new };
    let quote = match line {
        Some(line) => Some(notes::quote(hub, lane.id, &path, blob.as_deref(), line).await?),
        None => None,
    };
    let place = match quote {
        Some(quote) => view! { <pre class="quote">{format!("{}  {quote}", line.unwrap_or_default())}</pre> }.into_any(),
        None => view! {
            <div class="field">
                <label for="drawn-line">{pen.text("comment-line")}</label>
                <input id="drawn-line" type="number" min="1" name="line" placeholder=pen.text("comment-whole-file") />
            </div>
        }
        .into_any(),
    };
    let draft = format!("{}.comment.{path}:{}", lane.id, line.unwrap_or_default());
    let fields = (place, controls::text_area("text", pen.text("comment-label"), "", draft, 4)).into_any();
    let mut body = json!({"path": path, "blob": blob, "removed": removed});
    line.inspect(|line| body["line"] = json!(line));
    let submit = Button::new(pen.text("comment-add"), "POST", lane.id, "comments").sending(body);
    Ok(controls::dialog(pen, pen.message("comment-title", message_args!(path = path)), fields, ().into_any(), submit))
}
