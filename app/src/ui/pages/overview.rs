//! `/overview`: the screen of every running agent, to look at only.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos_fluent::move_tr;
use send_wrapper::SendWrapper;

use super::PageTitle;
use crate::model::{Lane, LaneId, Screen};
use crate::ui::bridge;
use crate::ui::strip::LaneStripCard;
use crate::ui::workspace::{Link, workspace};

type Screens = RwSignal<BTreeMap<LaneId, Screen>>;

#[component]
pub fn OverviewPage() -> impl IntoView {
    let (workspace, screens) = (workspace(), Screens::default());
    let is_wanted = Memo::new(move |_| workspace.is_visible.get() && workspace.link.get() == Link::Live);
    Effect::new(move || {
        if is_wanted.get() {
            let show = move |screen: Screen| drop(screens.try_update(|screens| screens.insert(screen.lane_id, screen)));
            let on_message = bridge::callback(move |text| serde_json::from_str(&text).into_iter().for_each(show));
            let socket = SendWrapper::new(bridge::Socket::new("/api/screens", on_message, bridge::callback(drop)));
            on_cleanup(move || socket.close());
        }
    });
    let running = Memo::new(move |_| {
        workspace.lanes.read().values().filter(|lane| lane.is_live()).map(|lane| lane.id).collect::<Vec<_>>()
    });
    let tile = move |id| workspace.follow(id).map(|lane| view! { <Tile lane screens /> });
    view! {
        <PageTitle text=move_tr!("overview-title") />
        <div class="page overview">
            <h1>{move_tr!("overview-title")}</h1>
            {move || running.read().is_empty().then(|| view! { <p class="hint">{move_tr!("runs-none-active")}</p> })}
            <ul><For each=move || running.get() key=|id| *id children=tile /></ul>
        </div>
    }
    .into_any()
}

#[component]
fn Tile(lane: Memo<Lane>, screens: Screens) -> impl IntoView {
    let id = lane.read_untracked().id;
    let screen = Memo::new(move |_| screens.read().get(&id).cloned());
    let columns = move || screen.read().as_ref().map(|screen| format!("--columns:{}", screen.columns));
    view! {
        <li class="tile" class:waiting=move || lane.read().request.is_some()>
            <LaneStripCard lane />
            <div class="tile-screen" style=columns>
                <pre inner_html=move || screen.get().map(|screen| screen.html).unwrap_or_default()></pre>
            </div>
        </li>
    }
    .into_any()
}
