//! A lane's header: what it is, and what can be done to it.

use leptos::prelude::*;
use leptos_fluent::{move_tr, tr};
use leptos_router::hooks::{use_location, use_navigate};

use super::edit::EditDialog;
use super::operation::OperationRow;
use super::remove::RemoveDialog;
use crate::model::{Lane, LaneKind, LaneStatus};
use crate::ui::address::{at_query, with_query};
use crate::ui::notices::notices;
use crate::ui::task::Task;
use crate::ui::widgets::{Menu, StatusMark, ToolBadge};
use crate::ui::workspace::workspace;
use crate::ui::{bridge, calls, words};

#[component]
pub fn LaneCard(lane: Memo<Lane>) -> impl IntoView {
    let (workspace, notices) = (workspace(), notices());
    let Lane { id, tool, kind, cwd, .. } = lane.get_untracked();
    let (interrupting, stopping) = (Task::for_button(), Task::for_button());
    let status = Signal::derive(move || lane.read().status_word());
    let branch = move || {
        let Lane { branch, base_branch, .. } = lane.get();
        let name = branch.or_else(|| (kind == LaneKind::Worktree).then(|| tr!("lane-detached")))?;
        Some(view! { <code class="chip">{base_branch.map_or(name.clone(), |base| format!("{name} → {base}"))}</code> })
    };
    let agent = move || {
        let lane = lane.read();
        let settings =
            lane.last_run.as_ref().filter(|_| lane.is_live()).map(|run| words::settings_summary(&run.settings));
        words::dotted([Some(tool.product_name().into()), settings])
    };
    let (navigate, here) = (StoredValue::new(use_navigate()), use_location().pathname);
    let open = move |dialog: &str| navigate.read_value()(&format!("{}?{dialog}", here.read()), Default::default());
    let cost = move || {
        let cost = workspace.costs.read().lanes.iter().find(|(lane, _)| *lane == id)?.1.clone();
        Some(view! { <span class="chip cost" title=move_tr!("usage-at-api-prices")>{cost}</span> })
    };
    let port = move || {
        let port = lane.read().port?;
        let open = move |event| bridge::open_link(&event, &format!("http://localhost:{port}"));
        Some(
            view! { <button type="button" class="chip" on:click=open>{move_tr!("lane-port", { "port" => port.to_string() })}</button> },
        )
    };
    let conflicts = move || {
        let words = words::conflicts(&lane.read())?;
        Some(view! { <a class="conflict" href=format!("/lanes/{id}/changes")>{words}</a> })
    };
    let links = move || {
        let lane = lane.read();
        let earlier =
            lane.handed_from.and_then(|from| Some((from, workspace.lanes.read_untracked().get(&from)?.title.clone())));
        let links = [
            lane.autopilot.as_ref().map(|_| {
                let call = lane.call().map(|call| tr!("autopilot-call", { "call" => call.as_str() }));
                (format!("/lanes/{id}/gates"), call.unwrap_or_else(|| tr!("autopilot")))
            }),
            lane.race_id.map(|race| (format!("/races/{race}"), tr!("race"))),
            earlier.map(|(from, title)| (format!("/lanes/{from}"), tr!("handoff-from", { "title" => title }))),
        ];
        links.into_iter().flatten().map(|(href, label)| view! { <a class="chip" href=href>{label}</a> }).collect_view()
    };
    let hand_off = move_tr!("handoff", { "tool" => tool.other().product_name() });
    let limit = Memo::new(move |_| {
        lane.with(|lane| (lane.status == LaneStatus::Limited || lane.continue_at.is_some()).then_some(lane.continue_at))
    });
    let ways_on = move || {
        let later = limit.get()?.map_or_else(
            || tr!("later"),
            |at| tr!("later-in", { "time" => words::duration(at.seconds_since(workspace.now.get())) }),
        );
        Some(
            view! { <div class="buttons wrap ways-on"><a class="button" href="?handoff">{hand_off}</a><a class="button" href="?later">{later}</a></div> },
        )
    };
    let has_work =
        Memo::new(move |_| lane.read().changes.as_ref().is_some_and(|changes| changes.files + changes.skipped > 0));
    let changes_problem = move || {
        let lane = lane.read();
        let reason = lane.changes_problem.as_ref().filter(|_| !lane.is_being_created())?.message(words::language());
        Some(view! { <p class="changes-problem">{tr!("changes-unknown-because", { "reason" => reason })}</p> })
    };
    let is_ready = Memo::new(move |_| !lane.read().is_being_created());
    let path = move || lane.read().agent_directory();
    let editor_url = workspace.editor_url(&cwd);
    let copy_path = move |_| notices.copy(&lane.read().cwd);
    view! {
        <div class="lane-card">
            <div class="heading">
                <a class="back" href="/" aria-label=move_tr!("back-to-lanes")>"‹"</a>
                <h1 title=move || lane.read().title.clone()>{move || lane.read().title.clone()}</h1>
                <ToolBadge tool />
                <span class="status" data-status=status>
                    <StatusMark status />
                    {move_tr!("lane-status", { "status" => status.get() })}
                </span>
            </div>
            <div class="buttons">
                <Show when=move || lane.read().is_live()>
                    <button type="button" title=move_tr!("interrupt-hint") on:click=move |_| interrupting.run(calls::interrupt(id))>
                        {move_tr!("interrupt")}
                    </button>
                    <button type="button" disabled=stopping.busy on:click=move |_| stopping.run(calls::stop(id))>{move_tr!("stop")}</button>
                </Show>
                <Show when=move || has_work.get()>
                    <a class="button primary" href=with_query("land")>{move_tr!("land", { "kind" => kind.as_str() })}</a>
                </Show>
                <Menu label=move_tr!("lane-menu")>
                    <Show when=move || is_ready.get()>
                        <button type="button" on:click=move |_| open("edit")>{move_tr!("lane-edit")}</button>
                        <button type="button" on:click=move |_| open("handoff")>{hand_off}</button>
                        <button type="button" on:click=copy_path>{move_tr!("copy-path")}</button>
                        <a href=editor_url.clone() rel="external">{move_tr!("open-in-editor")}</a>
                    </Show>
                    <button type="button" class="danger" on:click=move |_| open("remove")>{move_tr!("lane-remove")}</button>
                </Menu>
            </div>
            <div class="chips">
                {branch}
                <span class="chip">{move_tr!("lane-kind", { "kind" => kind.as_str() })}</span>
                {cost}
                {port}
                {links}
                <span>{agent}</span>
                {conflicts}
                <span class="path" title=path>{move || workspace.short_path(&path())}</span>
            </div>
            <OperationRow lane />
            {changes_problem}
            {ways_on}
        </div>
        {at_query("edit", move |close| view! { <EditDialog lane=lane.get_untracked() close /> }.into_any())}
        {at_query("remove", move |close| view! { <RemoveDialog lane=lane.get_untracked() close /> }.into_any())}
    }
    .into_any()
}
