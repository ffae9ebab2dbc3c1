//! The command palette: every lane and action, by typing a part of its name.

mod commands;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::{use_location, use_navigate};

use self::commands::{Action, Command};
use super::notices::notices;
use super::shortcut::on_shortcut;
use super::task::Task;
use super::widgets::Dialog;
use super::workspace::workspace;
use super::{bridge, calls, header, words};
use crate::model::{DENY, Lane, fold, matches_words};

const SHOWN: usize = 60;

/// The header's button, and what it opens.
#[component]
pub fn Palette() -> impl IntoView {
    let (workspace, notices, navigate, is_open) = (workspace(), notices(), use_navigate(), RwSignal::new(false));
    let is_shortcut = |event: &KeyboardEvent| event.code() == "KeyK" && (event.ctrl_key() || event.meta_key());
    on_shortcut(is_shortcut, move || is_open.set(document().query_selector("dialog[open]") == Ok(None)));
    let owner = Owner::current();
    let act = move |action: Action| {
        let task = Task::for_button();
        match action {
            Action::Go(url) => navigate(&url, Default::default()),
            Action::Copy(path) => notices.copy(&path),
            Action::Edit(path) => drop(location().set_href(&workspace.editor_url(&path))),
            Action::Resume(id, request) => task.run(calls::start(id, *request)),
            Action::Interrupt(id) => task.run(calls::interrupt(id)),
            Action::Stop(id) => task.run(calls::stop(id)),
            Action::Stage(id, stage) => task.run(calls::set_stage(id, stage)),
            Action::Deny { lane, request } => task.run(calls::answer(lane, request, DENY.into())),
            Action::Speak(language) => words::switch_language(language),
            Action::SignOut => task.run(header::sign_out()),
        }
    };
    // An action outlasts the dialog that it was chosen in.
    let choose = Callback::new(move |action: Action| {
        is_open.set(false);
        owner.iter().for_each(|owner| owner.with(|| act(action.clone())));
    });
    view! {
        <button type="button" class="palette-button" aria-keyshortcuts="Control+K" on:click=move |_| is_open.set(true)>
            <span>{move_tr!("palette-title")}</span>
        </button>
        {move || is_open.get().then(|| view! { <Search choose close=Callback::new(move |()| is_open.set(false)) /> })}
    }
    .into_any()
}

#[component]
fn Search(choose: Callback<Action>, close: Callback<()>) -> impl IntoView {
    let (typed, active, here) =
        (RwSignal::new(String::new()), RwSignal::new(0_usize), use_location().pathname.get_untracked());
    // Taken once, so that no row moves between a look and Enter.
    let mut lanes: Vec<Lane> = workspace().lanes.read_untracked().values().cloned().collect();
    lanes.sort_by_key(|lane| !lane.wants_attention());
    let (current, others): (Vec<_>, Vec<_>) =
        lanes.iter().partition(|lane| here.split('/').nth(2) == Some(&lane.id.to_string()));
    let (all, unasked) = untrack(|| {
        let mut all: Vec<Command> = lanes.iter().map(commands::go_to).collect();
        all.extend(commands::for_the_app(&here).into_iter().chain(current.into_iter().flat_map(commands::for_lane)));
        let unasked = all.len();
        all.extend(others.into_iter().flat_map(commands::for_lane));
        (all, unasked)
    });
    let found = Memo::new(move |_| {
        let query = fold(typed.read().trim());
        let offered = all.iter().take(if query.is_empty() { unasked } else { all.len() });
        let matching = offered.filter(|command| matches_words(&[&command.label, &command.detail], &query));
        // `stop` means Stop before it means a lane that is stopped, but `sto` means the lane in `storefront`.
        let (named, rest): (Vec<_>, Vec<_>) = matching.partition(|command| fold(&command.label) == query);
        named.into_iter().chain(rest).take(SHOWN).cloned().collect::<Vec<_>>()
    });

    let option_id = |index: usize| format!("command-{index}");
    let run = move |index: usize| {
        found.get_untracked().into_iter().nth(index).into_iter().for_each(|command| choose.run(command.action))
    };
    let on_key = move |event: KeyboardEvent| {
        let count = found.read().len().max(1);
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => active.update(|index| *index = (*index + 1) % count),
            "ArrowUp" => active.update(|index| *index = (*index + count - 1) % count),
            "Enter" => run(active.get()),
            _ => return,
        }
        event.prevent_default();
        active.try_get().and_then(|index| document().get_element_by_id(&option_id(index))).inspect(bridge::reveal);
    };
    let option = move |(index, command): (usize, Command)| {
        view! {
            <li id=option_id(index) role="option" aria-selected=move || (active.get() == index).to_string() on:click=move |_| run(index)>
                <span>{command.label}</span>
                <span class="hint">{command.detail}</span>
            </li>
        }
    };
    view! {
        <Dialog title=move_tr!("palette-title") close>
            <div class="palette">
                <input
                    type="text"
                    role="combobox"
                    autofocus
                    autocomplete="off"
                    spellcheck="false"
                    placeholder=move_tr!("palette-hint")
                    aria-label=move_tr!("palette-hint")
                    aria-controls="commands"
                    aria-expanded=move || (!found.read().is_empty()).to_string()
                    aria-activedescendant=move || found.read().first().map(|_| option_id(active.get()))
                    bind:value=typed
                    on:input=move |_| active.set(0)
                    on:keydown=on_key
                />
                <ul id="commands" role="listbox" tabindex="-1" aria-label=move_tr!("palette-title") hidden=move || found.read().is_empty()>
                    {move || found.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
                <p class="hint" role="status">{move || found.read().is_empty().then(|| tr!("palette-none"))}</p>
            </div>
        </Dialog>
    }
    .into_any()
}
