//! Dialogs that have an address: the page's own, with a query such as `?add`.

use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_navigate, use_query_map};

/// Shows a dialog while the address names it, and gives it the way to close.
pub fn at_query(name: &'static str, dialog: impl Fn(Callback<()>) -> AnyView + Send + 'static) -> AnyView {
    let (query, here, navigate) = (use_query_map(), use_location().pathname, use_navigate());
    let is_open = Memo::new(move |_| query.read().get_str(name).is_some());
    let close = Callback::new(move |()| navigate(&here.get_untracked(), Default::default()));
    (move || is_open.get().then(|| dialog(close))).into_any()
}

/// The address that opens such a dialog over this page.
pub fn with_query(name: &'static str) -> Signal<String> {
    let here = use_location().pathname;
    Signal::derive(move || format!("{}?{name}", here.read()))
}
