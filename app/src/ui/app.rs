//! The root of the app: its shared state, its frame and its routes.

use leptos::prelude::*;
use leptos_meta::provide_meta_context;
use leptos_router::components::{Route, Router, Routes};
use leptos_router::hooks::{use_location, use_query_map};
use leptos_router::path;

use super::add_lane::AddLaneModal;
use super::header::Header;
use super::notices::{Banners, Notices, Toasts};
use super::pages::home::HomePage;
use super::pages::lane::LanePage;
use super::pages::not_found::NotFound;
use super::pages::runs::RunsPage;
use super::pages::trash::TrashPage;
use super::strip::LaneStrip;
use super::words::Translated;
use super::workspace::{Link, Workspace, workspace};
use crate::model::Boot;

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
    let (path, query, link) = (use_location().pathname, use_query_map(), workspace().link);
    let is_adding = Memo::new(move |_| query.read().get_str("add").is_some());
    view! {
        <div class="app" class:at-home=move || path.read().as_str() == "/" data-ready=move || link.get() != Link::Loading>
            <Header />
            <Banners />
            <LaneStrip />
            <main>
                <Routes fallback=NotFound>
                    <Route path=path!("") view=HomePage />
                    <Route path=path!("lanes/:id/:tab?") view=LanePage />
                    <Route path=path!("runs") view=RunsPage />
                    <Route path=path!("trash") view=TrashPage />
                </Routes>
            </main>
            {move || is_adding.get().then(AddLaneModal)}
            <Toasts />
        </div>
    }
    .into_any()
}
