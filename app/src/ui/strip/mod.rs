//! The lane strip: the lanes that need the user, then the rest by repository, with a filter.

mod card;
mod waiting;

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};

pub use self::card::LaneStripCard;
use self::waiting::NeedsYou;
use super::address::with_query;
use super::draft::draft;
use super::workspace::{Link, workspace};
use crate::model::{Lane, LaneId, directory_name, fold, matches_words};

#[component]
pub fn LaneStrip() -> impl IntoView {
    let workspace = workspace();
    let filter = draft("filter".into(), String::new());
    // Repositories keep the order of their first lanes, so nothing moves under the pointer.
    let groups = Memo::new(move |_| {
        let (mut groups, filter) = (Vec::<(String, Vec<LaneId>)>::new(), fold(&filter.read()));
        for lane in workspace.lanes.read().values().filter(|lane| !lane.wants_attention() && matches(lane, &filter)) {
            match groups.iter_mut().find(|(repo, _)| *repo == lane.repo) {
                Some((_, ids)) => ids.push(lane.id),
                None => groups.push((lane.repo.clone(), vec![lane.id])),
            }
        }
        groups
    });
    let repos = move || groups.read().iter().map(|(repo, _)| repo.clone()).collect::<Vec<_>>();
    let nothing = move || {
        let text = || if workspace.lanes.read().is_empty() { tr!("strip-empty") } else { tr!("strip-no-match") };
        let is_blank = groups.read().is_empty() && workspace.waiting.get() == 0;
        is_blank.then(|| view! { <p class="hint">{text()}</p> })
    };
    view! {
        <aside class="strip" aria-label=move_tr!("strip-label")>
            <div class="strip-tools">
                <input
                    type="search"
                    placeholder=move_tr!("strip-filter")
                    aria-label=move_tr!("strip-filter")
                    disabled=move || workspace.link.get() == Link::Loading
                    bind:value=filter
                />
                <AddLaneLink />
            </div>
            <div class="strip-lanes">
                <NeedsYou />
                <For each=repos key=String::clone children=move |repo| view! { <Group repo groups /> } />
                {nothing}
            </div>
        </aside>
    }
    .into_any()
}

#[component]
pub fn AddLaneLink() -> impl IntoView {
    view! { <a class="button primary" href=with_query("add")>{move_tr!("add-lane")}</a> }
}

/// Every word of the folded filter is somewhere in the lane's title, branch, repository or tool.
fn matches(lane: &Lane, filter: &str) -> bool {
    let fields =
        [&lane.title, lane.branch.as_deref().unwrap_or_default(), directory_name(&lane.repo), lane.tool.as_str()];
    matches_words(&fields, filter)
}

#[component]
fn Group(repo: String, groups: Memo<Vec<(String, Vec<LaneId>)>>) -> impl IntoView {
    let (workspace, full_path) = (workspace(), repo.clone());
    let repo = StoredValue::new(repo);
    let ids = Memo::new(move |_| {
        groups
            .read()
            .iter()
            .find(|(other, _)| repo.read_value() == *other)
            .map(|(_, ids)| ids.clone())
            .unwrap_or_default()
    });
    let name = move || {
        let repo = repo.read_value();
        let namesakes =
            groups.read().iter().filter(|(other, _)| directory_name(other) == directory_name(&repo)).count();
        if namesakes > 1 { workspace.short_path(&repo) } else { directory_name(&repo).into() }
    };
    let card = move |id| workspace.follow(id).map(|lane| view! { <li><LaneStripCard lane /></li> });
    view! {
        <section class="group">
            <h2>
                <span title=full_path>{name}</span>
                <span>{move || ids.read().len()}</span>
            </h2>
            <ul>
                <For each=move || ids.get() key=|id| *id children=card />
            </ul>
        </section>
    }
    .into_any()
}
