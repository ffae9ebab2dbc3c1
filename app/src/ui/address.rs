//! What the address's query holds: filters, and dialogs such as `?add`.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use leptos_router::location::Location;

/// What a comment's dialog keeps in the query. These go when it closes.
pub const DIALOG_FIELDS: [&str; 6] = ["comment", "line", "removed", "old", "new", "restore"];

/// For a path or a value in a URL.
pub fn encoded(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

/// This page's address without some names in its query, and with a new part if that isn't empty.
pub fn changed(here: &Location, without: &[&str], part: &str) -> String {
    let search = here.search.get();
    let kept = search.split('&').filter(|pair| !without.contains(&pair.split('=').next().unwrap_or_default()));
    let parts: Vec<_> = kept.chain([part]).filter(|part| !part.is_empty()).collect();
    format!("{}{}{}", here.pathname.get(), if parts.is_empty() { "" } else { "?" }, parts.join("&"))
}

/// A value of the query, or an empty string.
pub fn in_query(name: &'static str) -> Memo<String> {
    let query = use_location().query;
    Memo::new(move |_| query.read().get(name).unwrap_or_default())
}

/// A field that is kept in the query. Changing it goes back to the first page of results.
pub fn query_field(name: &'static str) -> RwSignal<String> {
    let (stored, here, navigate) = (in_query(name), use_location(), use_navigate());
    let field = RwSignal::new(stored.get_untracked());
    // The address follows a moment later, and must not undo what has been typed since.
    let on_the_way = StoredValue::new(Vec::<String>::new());
    Effect::new(move || {
        let stored = stored.get();
        let place = on_the_way.read_value().iter().position(|sent| *sent == stored);
        match place {
            Some(place) => on_the_way.update_value(|sent| drop(sent.drain(..=place))),
            None => field.set(stored),
        }
    });
    Effect::new(move || {
        let value = field.get();
        if value != on_the_way.read_value().last().cloned().unwrap_or(stored.get_untracked()) {
            let part = if value.is_empty() { String::new() } else { format!("{name}={}", encoded(&value)) };
            on_the_way.update_value(|sent| sent.push(value));
            navigate(
                &untrack(|| changed(&here, &[name, "skip"], &part)),
                NavigateOptions { replace: true, ..Default::default() },
            );
        }
    });
    field
}

/// Shows a dialog while the address names it, and gives it the way to close.
pub fn at_query(name: &'static str, dialog: impl Fn(Callback<()>) -> AnyView + Send + 'static) -> AnyView {
    let (here, navigate) = (use_location(), use_navigate());
    let is_open = Memo::new(move |_| here.query.read().get_str(name).is_some());
    let close = Callback::new(move |()| {
        // Back is not to open it again.
        let options = NavigateOptions { replace: true, ..Default::default() };
        navigate(&untrack(|| changed(&here, &[&[name], &DIALOG_FIELDS[..]].concat(), "")), options)
    });
    (move || is_open.get().then(|| dialog(close))).into_any()
}

/// The address that opens such a dialog over this page.
pub fn with_query(name: &'static str) -> Signal<String> {
    let here = use_location();
    Signal::derive(move || changed(&here, &[name], name))
}
