//! The root of the app: its shared state, its frame and its routes.

use leptos::prelude::*;
use leptos_meta::provide_meta_context;
use leptos_router::components::{Route, Router, Routes};
use leptos_router::hooks::use_location;
use leptos_router::path;

use super::add_lane::AddLaneModal;
use super::address::at_query;
use super::alerts::{self, AlertsDialog};
use super::calls;
use super::drawing::drawn_dialog;
use super::header::Header;
use super::invite::InviteDialog;
use super::notices::{Banners, Notices, Toasts};
use super::pages::analytics::AnalyticsPage;
use super::pages::home::HomePage;
use super::pages::lane::LanePage;
use super::pages::not_found::NotFound;
use super::pages::overview::OverviewPage;
use super::pages::race::RacePage;
use super::pages::runs::RunsPage;
use super::pages::session::SessionPage;
use super::pages::sessions::SessionsPage;
use super::pages::trash::TrashPage;
use super::strip::LaneStrip;
use super::task::live;
use super::words::{self, Translated};
use super::workspace::{Link, Workspace, workspace};
use crate::model::{Boot, Drawn};

#[component]
pub fn App(boot: Boot) -> impl IntoView {
    let language = boot.language;
    provide_meta_context();
    Workspace::provide(boot);
    Notices::provide();
    view! {
        <Translated language>
            <Router>
                <Frame />
            </Router>
        </Translated>
    }
    .into_any()
}

#[component]
fn Frame() -> impl IntoView {
    let (path, link) = (use_location().pathname, workspace().link);
    alerts::follow();
    let (costs, answer) = (workspace().costs, live(|| calls::costs(words::locale())));
    Effect::new(move || costs.set(answer.get().and_then(Result::ok).unwrap_or_default()));
    view! {
        <div class="app" class:at-home=move || path.read().as_str() == "/" data-ready=move || link.get() != Link::Loading>
            <Header />
            <Banners />
            <LaneStrip />
            <main>
                <Routes fallback=NotFound>
                    <Route path=path!("") view=HomePage />
                    <Route path=path!("lanes/:id/:tab?") view=LanePage />
                    <Route path=path!("races/:id") view=RacePage />
                    <Route path=path!("overview") view=OverviewPage />
                    <Route path=path!("sessions") view=SessionsPage />
                    <Route path=path!("sessions/:id") view=SessionPage />
                    <Route path=path!("analytics") view=AnalyticsPage />
                    <Route path=path!("runs") view=RunsPage />
                    <Route path=path!("trash") view=TrashPage />
                </Routes>
            </main>
            {at_query("add", |close| view! { <AddLaneModal close /> }.into_any())}
            {at_query("notifications", |close| view! { <AlertsDialog close /> }.into_any())}
            {at_query("device", |close| view! { <InviteDialog close /> }.into_any())}
            {drawn_dialog(Drawn::NewRace, None)}
            <Toasts />
        </div>
    }
    .into_any()
}
