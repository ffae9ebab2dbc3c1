//! The list of sessions, one session's heading, and the sessions that a lane could resume.

use leptos::prelude::*;

use super::{Pen, draw, html};
use crate::hub::Hub;
use crate::hub::sessions::{Details, Sessions};
use crate::message_args;
use crate::model::{Heading, Listing, Locale, Result, Scope, Session, SessionQuery, Thread, directory_name, shortened};
use crate::ui::address::encoded;
use crate::ui::words::dotted;

fn title(pen: &Pen, session: &Session) -> String {
    session.title.clone().unwrap_or_else(|| pen.text("session-untitled"))
}

fn address(id: &str) -> String {
    format!("/sessions/{}", encoded(id))
}

fn whereabouts(sessions: &Sessions, session: &Session) -> String {
    let lane = session.lane_id.and_then(|lane| sessions.view.places.titles.get(&lane)).cloned();
    let project = directory_name(&session.project);
    dotted([Some(session.tool.product_name().into()), Some(project.into()), lane.filter(|lane| lane != project)])
}

pub async fn listing(hub: &Hub, locale: Locale, scope: Scope, query: SessionQuery) -> Result<Listing> {
    draw(hub, locale, scope, move |view, pen| {
        let sessions = Sessions::new(view)?;
        let (page, projects) = sessions.list(&query)?;
        let rows = page.sessions.iter().map(|session| row(&pen, whereabouts(&sessions, session), session)).collect();
        let shown = query.skip + page.sessions.len();
        Ok(Listing {
            html: rows,
            projects: projects.into_iter().collect(),
            total: page.total,
            next: (shown < page.total).then_some(shown),
        })
    })
    .await
}

fn row(pen: &Pen, whereabouts: String, session: &Session) -> String {
    let place = session.hit.as_ref().map(|hit| format!("?thread={}&from={}", hit.thread, hit.offset));
    let piece = |(index, text): (usize, &String)| match index % 2 {
        0 => text.clone().into_any(),
        _ => view! { <mark>{text.clone()}</mark> }.into_any(),
    };
    html(view! {
        <li>
            <a class="session-row" href=address(&session.id) + &place.unwrap_or_default()>
                <span class="title">{title(pen, session)}</span>
                <span class="amount">{pen.language.cost(&session.usage)}</span>
                <span class="hint">{whereabouts}</span>
                <time class="hint" datetime=session.last_at.to_string()>{pen.time(session.last_at)}</time>
                {session.hit.as_ref().map(|hit| view! { <p class="snippet">{hit.snippet.iter().enumerate().map(piece).collect_view()}</p> })}
            </a>
        </li>
    })
}

/// `base` is the address that its threads are shown at.
pub async fn heading(hub: &Hub, locale: Locale, id: String, base: String, shown: Option<i64>) -> Result<Heading> {
    draw(hub, locale, Scope::default(), move |view, pen| {
        let sessions = Sessions::new(view)?;
        let Details { session, forked_from, threads } = sessions.details(&id)?;
        let link = |thread: &Thread| {
            let name = if thread.is_subagent { thread.title.as_deref().map_or_else(|| pen.text("thread-subagent"), |title| shortened(title, 60)) } else { pen.text("thread-main") };
            let is_current = shown.map_or(!thread.is_subagent, |shown| shown == thread.id);
            view! { <a class="badge" href=format!("{base}?thread={}", thread.id) aria-current=is_current.then_some("page")>{name}</a> }
        };
        let subagents = threads.iter().filter(|thread| thread.is_subagent).count();
        let tokens = pen.message("usage-tokens", message_args!(tokens = pen.language.short_count(session.usage.tokens())));
        let facts = [pen.time(session.started_at), tokens, pen.language.cost(&session.usage)];
        let html = html(view! {
            <p class="hint" title=pen.text("usage-at-api-prices")>
                <span class="whereabouts">{whereabouts(&sessions, &session)} " · "</span>
                {dotted(facts.map(Some))}
                {forked_from.map(|parent| view! { " · " <a class="link" href=address(&parent)>{pen.text("session-forked")}</a> })}
            </p>
            {(subagents > 0).then(|| view! {
                <nav class="threads" aria-label=pen.message("thread-subagents", message_args!(count = subagents))>
                    {threads.iter().map(link).collect_view()}
                </nav>
            })}
        });
        let can_resume = threads.iter().any(|thread| !thread.is_subagent);
        Ok(Heading { title: title(&pen, &session), html, can_resume, tool: session.tool, cwd: session.cwd, project: session.project })
    })
    .await
}

/// The id and the label of each of a directory's latest sessions, and of `chosen` wherever that ran.
pub async fn choices(
    hub: &Hub,
    locale: Locale,
    scope: Scope,
    cwd: String,
    chosen: String,
) -> Result<Vec<(String, String)>> {
    draw(hub, locale, scope, move |view, pen| {
        let sessions = Sessions::new(view)?;
        let mut ids: Vec<_> = sessions
            .list(&SessionQuery { cwd: Some(cwd), ..SessionQuery::default() })?
            .0
            .sessions
            .into_iter()
            .map(|session| session.id)
            .collect();
        ids.extend(Some(chosen).filter(|chosen| !ids.contains(chosen)));
        let resumable = ids
            .iter()
            .flat_map(|id| sessions.details(id))
            .filter(|details| details.threads.iter().any(|thread| !thread.is_subagent));
        let choice = |Details { session, .. }| {
            let age = pen.message(
                "ago",
                message_args!(
                    duration = pen.language.duration(crate::model::Time::now().seconds_since(session.last_at))
                ),
            );
            let label =
                dotted([age, pen.language.cost(&session.usage), shortened(&title(&pen, &session), 60)].map(Some));
            (session.id, label)
        };
        Ok(resumable.map(choice).collect())
    })
    .await
}
