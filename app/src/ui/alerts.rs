//! Notifications in the page: the icon's count, the sound, and the dialog that turns the sound and pushes on.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::draft::{self, draft};
use super::widgets::{Checkbox, Dialog};
use super::workspace::workspace;
use super::{bridge, words};
use crate::model::{Alert, AlertKind};

const SOUND: &str = "sound";

/// The setting is read each time, since another tab may have changed it.
pub fn sound(Alert { lane_id, kind }: Alert) {
    if draft::saved(SOUND).is_some() {
        bridge::chime(kind.as_str(), &lane_id.to_string());
    }
}

/// Keeps the icon's count, and the push subscription's language, up to date.
pub fn follow() {
    let waiting = workspace().waiting;
    Effect::new(move || bridge::show_count(waiting.get()));
    Effect::new(|| {
        words::language();
        bridge::set_push(None, bridge::callback(drop));
    });
}

#[component]
pub fn AlertsDialog(close: Callback<()>) -> impl IntoView {
    let (stored, state, pushes) =
        (draft(SOUND.into(), String::new()), RwSignal::new(String::new()), RwSignal::new(false));
    let sounds = RwSignal::new(false);
    Effect::new(move || sounds.set(!stored.read().is_empty()));
    let set_sound = Callback::new(move |is_on: bool| {
        stored.set(if is_on { "on".into() } else { String::new() });
        if is_on {
            bridge::chime(AlertKind::NeedsYou.as_str(), "");
        }
    });
    let set_push = move |wanted: Option<bool>| {
        let tell = move |told: String| {
            pushes.try_set(told == "on");
            state.try_set(told);
        };
        bridge::set_push(wanted, bridge::callback(tell));
    };
    Effect::new(move || set_push(None));
    view! {
        <Dialog title=move_tr!("alerts-title") close>
            <p>{move_tr!("alerts-text")}</p>
            <Checkbox value=sounds changed=set_sound label=move_tr!("alerts-sound") hint=move_tr!("alerts-sound-hint") />
            <Checkbox
                value=pushes
                changed=Callback::new(move |is_on| set_push(Some(is_on)))
                label=move_tr!("alerts-push")
                hint=move_tr!("alerts-push-hint", { "state" => state.get() })
            />
        </Dialog>
    }
    .into_any()
}
