//! `/lanes/:id`: one lane, with its tabs.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::{use_navigate, use_params_map};

use super::PageTitle;
use super::not_found::NotFound;
use crate::model::{Drawn, Lane, LaneId, LaneStatus};
use crate::ui::drawing::{Drawing, drawn_dialog};
use crate::ui::lane::{Composer, LaneCard, LaneConsolePane, LaneConversation, MessageEditor, PipelineMap, RunSetup};
use crate::ui::runs::RunHistory;
use crate::ui::widgets::Counts;
use crate::ui::workspace::workspace;
use crate::ui::{bridge, calls};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Console,
    Conversation,
    Changes,
    Gates,
    Checkpoints,
    Runs,
    Shell,
}

impl Tab {
    const ALL: [Self; 7] =
        [Self::Console, Self::Conversation, Self::Changes, Self::Gates, Self::Checkpoints, Self::Runs, Self::Shell];

    fn segment(self) -> Option<&'static str> {
        match self {
            Self::Console => None,
            Self::Conversation => Some("conversation"),
            Self::Changes => Some("changes"),
            Self::Gates => Some("gates"),
            Self::Checkpoints => Some("checkpoints"),
            Self::Runs => Some("runs"),
            Self::Shell => Some("shell"),
        }
    }

    fn label(self) -> String {
        match self {
            Self::Console => tr!("tab-console"),
            Self::Conversation => tr!("tab-conversation"),
            Self::Changes => tr!("tab-changes"),
            Self::Gates => tr!("tab-gates"),
            Self::Checkpoints => tr!("tab-checkpoints"),
            Self::Runs => tr!("runs-title"),
            Self::Shell => tr!("tab-shell"),
        }
    }
}

#[component]
pub fn LanePage() -> impl IntoView {
    let (workspace, params) = (workspace(), use_params_map());
    let tab = Memo::new(move |_| Tab::ALL.into_iter().find(|tab| tab.segment() == params.read().get_str("tab")));
    let id = Memo::new(move |_| {
        let id = params.read().get_str("id")?.parse::<LaneId>().ok()?;
        (tab.read().is_some() && workspace.lanes.read().contains_key(&id)).then_some(id)
    });
    Effect::new(move || workspace.shown.set(id.get()));
    go_home_if_undone(id);
    on_cleanup(move || _ = workspace.shown.try_set(None));
    move || match id.get().and_then(|id| workspace.follow(id)) {
        Some(lane) => view! { <LaneView lane tab /> }.into_any(),
        None => NotFound().into_any(),
    }
}

/// A lane whose creation is cancelled or fails no longer exists, so its page gives way to Home.
fn go_home_if_undone(shown: Memo<Option<LaneId>>) {
    let lanes = workspace().lanes;
    let navigate = use_navigate();
    Effect::new(move |being_created: Option<Option<LaneId>>| {
        if being_created.flatten().is_some_and(|id| !lanes.read().contains_key(&id)) {
            navigate("/", Default::default());
        }
        shown.get().filter(|id| lanes.read().get(id).is_some_and(Lane::is_being_created))
    });
}

#[component]
fn LaneView(lane: Memo<Lane>, tab: Memo<Option<Tab>>) -> impl IntoView {
    let id = lane.read_untracked().id;
    let live_run =
        Memo::new(move |_| lane.with(|lane| lane.last_run.as_ref().filter(|_| lane.is_live()).map(|run| run.id)));
    let is_missing = Memo::new(move |_| lane.read().status == LaneStatus::Missing);
    let is_being_created = Memo::new(move |_| lane.read().is_being_created());
    mark_read_when_seen(lane);
    let editor = MessageEditor::provide(id);
    let link = move |own: Tab| {
        let href = own.segment().map_or(format!("/lanes/{id}"), |segment| format!("/lanes/{id}/{segment}"));
        let element = NodeRef::<leptos::html::A>::new();
        Effect::new(move || {
            element.get().filter(|_| tab.get() == Some(own)).inspect(|element| bridge::reveal(element));
        });
        view! {
            <a node_ref=element href=href aria-current=move || (tab.get() == Some(own)).then_some("page")>
                {move || own.label()}
                {(own == Tab::Changes).then(|| view! { <Counts lane /> })}
            </a>
        }
    };
    let body = move || match tab.get() {
        _ if is_being_created.get() => view! {
            <div class="empty">
                <h2>{move_tr!("creating-title")}</h2>
                <p>{move_tr!("creating-text")}</p>
            </div>
        }
        .into_any(),
        Some(Tab::Runs) => view! { <div class="page"><RunHistory lane_id=Some(id) /></div> }.into_any(),
        Some(Tab::Conversation) => {
            view! { <LaneConversation lane /> {move || live_run.get().map(|_| view! { <Composer lane /> })} }.into_any()
        }
        Some(Tab::Console) if live_run.get().is_some() => view! { <LaneConsolePane id /> <Composer lane /> }.into_any(),
        _ if is_missing.get() => view! {
            <div class="empty">
                <h2>{move_tr!("missing-title")}</h2>
                <p>{move_tr!("missing-text", { "path" => lane.read().cwd.clone() })}</p>
            </div>
        }
        .into_any(),
        Some(Tab::Changes) => view! { <Drawing of=Drawn::Changes lane=Some(id) /> }.into_any(),
        Some(Tab::Gates) => view! { <Drawing of=Drawn::Gates lane=Some(id) /> }.into_any(),
        Some(Tab::Checkpoints) => view! { <Drawing of=Drawn::Checkpoints lane=Some(id) /> }.into_any(),
        Some(Tab::Shell) => view! { <LaneConsolePane id shell=true /> }.into_any(),
        _ => view! { <RunSetup lane /> }.into_any(),
    };
    view! {
        <PageTitle text=Signal::derive(move || lane.read().title.clone()) />
        <div class="lane">
            <LaneCard lane />
            <PipelineMap lane />
            <nav class="tabs" aria-label=move_tr!("tabs-label")>{Tab::ALL.map(link).collect_view()}</nav>
            {body}
        </div>
        {editor}
        {[Drawn::Comment, Drawn::Land, Drawn::Restore, Drawn::HandOff, Drawn::Later].map(|of| drawn_dialog(of, Some(id)))}
    }
    .into_any()
}

/// A tab in the background hasn't shown the user anything.
fn mark_read_when_seen(lane: Memo<Lane>) {
    let (id, is_visible) = (lane.read_untracked().id, workspace().is_visible);
    let unread = Memo::new(move |_| lane.read().unread);
    Effect::new(move || {
        if unread.get() && is_visible.get() {
            leptos::task::spawn_local(async move { drop(calls::mark_read(id).await) });
        }
    });
}
