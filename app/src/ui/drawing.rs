//! The place in a page for a view of `drawn`, which the server draws from the address.

use leptos::html;
use leptos::prelude::*;
use leptos_fluent::move_tr;
use leptos_router::hooks::use_location;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsValue;

use super::address::{DIALOG_FIELDS, at_query, changed};
use super::notices::notices;
use super::task::live_on;
use super::widgets::ErrorText;
use super::workspace::workspace;
use super::{bridge, calls, words};
use crate::model::{Drawn, Error, LaneId};

/// It follows the lane's work. A dialog has `close`, and is drawn once.
#[component]
pub fn Drawing(of: Drawn, lane: Option<LaneId>, #[prop(optional)] close: Option<Callback<()>>) -> impl IntoView {
    let (element, notices, here) = (NodeRef::<html::Div>::new(), notices(), use_location());
    let address = Memo::new(move |_| changed(&here, if close.is_some() { &[] } else { &DIALOG_FIELDS }, ""));
    let version = if close.is_some() { RwSignal::new(0) } else { workspace().work_version };
    let answer = live_on(version, move || calls::draw(words::locale(), of, lane, address.get()));
    Effect::new(move || {
        let Some(element) = element.get() else { return };
        let tell = bridge::callback(move |news| match news.split_once(':') {
            Some(("done", words)) => notices.say(words.into()),
            Some((_, words)) => notices.warning.set(Some(words.into())),
            None if news == "close" => close.into_iter().for_each(|close| _ = close.try_run(())),
            None => notices.problem.set(Some(Error::Unreachable.into())),
        });
        let release = SendWrapper::new(bridge::adopt(&element, tell));
        on_cleanup(move || drop(release.call0(&JsValue::NULL)));
    });
    let problem = RwSignal::new(None);
    Effect::new(move || match (element.get(), answer.get(), close) {
        (_, Some(Err(failure)), Some(close)) => {
            notices.problem.set(Some(failure));
            close.run(());
        }
        (Some(element), Some(answer), _) => {
            // What was being read stays while the server is away.
            if answer != Err(Error::Unreachable.into()) {
                bridge::draw(&element, answer.as_deref().unwrap_or_default());
            }
            problem.set(answer.err());
        }
        _ => {}
    });
    let is_loading = move || close.is_none() && of != Drawn::Setup && answer.read().is_none();
    view! {
        <div class="drawing" data-of=of.as_str()>
            {move || is_loading().then(|| view! { <p class="hint">{move_tr!("loading")}</p> })}
            <ErrorText problem />
            <div node_ref=element></div>
        </div>
    }
    .into_any()
}

/// Shows a drawn dialog while the address names it.
pub fn drawn_dialog(of: Drawn, lane: Option<LaneId>) -> AnyView {
    at_query(of.as_str(), move |close| view! { <Drawing of lane close /> }.into_any())
}
