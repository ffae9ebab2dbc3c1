//! A page of a conversation.

use leptos::prelude::*;

use super::{Pen, draw, html, markdown};
use crate::hub::Hub;
use crate::hub::sessions::Sessions;
use crate::model::{Conversation, Entry, Locale, Passage, Result, Scope, Speaker, Stretch, shortened};

/// This fits a phone's line, so it needn't be repeated below it.
const SHORT_COMMAND: usize = 40;
const NOTE_CHARS: usize = 160;

/// The page's settled entries, and then its last tool calls if one still waits for its result. Those lie past the
/// stretch's end, so that they are read again.
pub async fn page(hub: &Hub, locale: Locale, id: String, passage: Passage) -> Result<([String; 2], Stretch)> {
    draw(hub, locale, Scope::default(), move |view, pen| {
        let Conversation { mut entries, mut stretch } = Sessions::new(view)?.conversation(&id, passage)?;
        let last_calls = || entries.iter().rev().take_while(|entry| entry.speaker == Speaker::Tool);
        let is_waiting = !stretch.has_later && last_calls().any(|call| call.result.is_none());
        stretch.end = last_calls().last().filter(|_| is_waiting).map_or(stretch.end, |first| first.offset);
        let unsettled = entries.split_off(entries.partition_point(|entry| entry.offset < stretch.end));
        Ok(([entries, unsettled].map(|part| part.into_iter().map(|one| entry(&pen, one)).collect()), stretch))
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
        Speaker::Tool if text.len() < SHORT_COMMAND && label == Some(format!("$ {text}")) => {
            folded(format!("$ {text}"), String::new())
        }
        Speaker::Tool => folded(label.unwrap_or_else(|| pen.text("entry-result")), text),
        Speaker::Note if text.chars().count() > NOTE_CHARS => folded(shortened(&text, NOTE_CHARS), text),
        Speaker::Note => html(view! { <p class="entry" data-speaker="note">{text}</p> }),
    }
}
