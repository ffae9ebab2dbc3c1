//! A page of a conversation.

use leptos::prelude::*;

use super::{Pen, draw, html, markdown};
use crate::hub::Hub;
use crate::hub::sessions::Sessions;
use crate::model::{Conversation, Entry, Locale, Passage, Result, Scope, Speaker, Stretch, shortened};

const NOTE_CHARS: usize = 160;

pub async fn page(hub: &Hub, locale: Locale, id: String, passage: Passage) -> Result<(String, Stretch)> {
    draw(hub, locale, Scope::default(), move |view, pen| {
        let Conversation { entries, stretch } = Sessions::new(view)?.conversation(&id, passage)?;
        Ok((entries.into_iter().map(|one| entry(&pen, one)).collect(), stretch))
    })
    .await
}

fn entry(pen: &Pen, Entry { speaker, text, label, result, at, .. }: Entry) -> String {
    let block = |text: String| (!text.is_empty()).then(|| view! { <pre>{text}</pre> });
    let folded = |summary: String, text: String| {
        html(view! {
            <details class="entry" data-speaker=speaker.as_str()>
                <summary>{summary}</summary>
                {block(text)}
                {result.and_then(block)}
            </details>
        })
    };
    match speaker {
        Speaker::User => html(view! {
            <div class="entry" data-speaker="user">
                {at.map(|at| view! { <time datetime=at.to_string()>{pen.time(at)}</time> })}
                <p>{text}</p>
            </div>
        }),
        Speaker::Agent => {
            html(view! { <div class="entry markdown" data-speaker="agent" inner_html=markdown::html(&text)></div> })
        }
        Speaker::Thinking => folded(pen.text("entry-thinking"), text),
        Speaker::Tool => folded(label.unwrap_or_else(|| pen.text("entry-result")), text),
        Speaker::Note if text.chars().count() > NOTE_CHARS => folded(shortened(&text, NOTE_CHARS), text),
        Speaker::Note => html(view! { <p class="entry" data-speaker="note">{text}</p> }),
    }
}
