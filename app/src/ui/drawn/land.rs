//! The dialog that lands a lane, or commits a `repo` lane's changes.

use leptos::prelude::*;
use serde_json::json;

use super::controls::{self, Button};
use super::{Pen, forecast, gates, plan};
use crate::hub::{Hub, board, landing, lanes, race};
use crate::message_args;
use crate::model::{Error, Gate, GateState, Lane, LaneKind, Names, Problem, Result, Strategy};

fn strategies(pen: &Pen) -> impl IntoView + use<> {
    let segment = |strategy: &Strategy| {
        view! {
            <label>
                <input type="radio" name="strategy" value=strategy.as_str() checked=*strategy == Strategy::default() />
                <span>{pen.message("land-strategy", message_args!(strategy = strategy.as_str()))}</span>
            </label>
        }
    };
    view! {
        <fieldset class="field">
            <legend>{pen.text("land-how")}</legend>
            <div class="segments">{Strategy::ALL.iter().map(segment).collect_view()}</div>
            <p class="hint">{pen.text("land-how-hint")}</p>
        </fieldset>
    }
}

fn outcome(pen: &Pen, lane: &Lane, when: &'static str, title: String, result: AnyView) -> impl IntoView + use<> {
    view! {
        <div data-when=when hidden>
            <h2 id="dialog-title">{title}</h2>
            <p>{result}</p>
            <p class="hint">{pen.text("land-after")}</p>
            <div class="buttons end">
                <a class="button" href=format!("/lanes/{}?remove", lane.id)>{pen.text("land-remove")}</a>
                <button type="button" class="primary" data-close>{pen.text("land-continue")}</button>
            </div>
        </div>
    }
}

pub async fn dialog(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let id = lane.id;
    let planned = landing::show_plan(hub, id).await?;
    let seen = json!({"version": planned.version});
    let is_worktree = lane.kind == LaneKind::Worktree;
    // Making the plan may have found that the base has a new name.
    let base = board::lane(hub, id).and_then(|lane| lane.base_branch).unwrap_or_default();
    let update = Button::new(pen.text("update-from-base"), "POST", id, "update").saying(pen.text("update-done"));
    let push = Button { show: Some("pushed"), ..Button::new(pen.text("land-push"), "POST", id, "pull-request") };
    let is_behind = lane.changes.as_ref().is_some_and(|changes| changes.behind);
    let problem = planned.problem.as_ref().map(|problem| problem.message(pen.language));
    let has_conflicts = !planned.conflicts.is_empty();
    let has_bad_base = planned.problem.as_ref().is_some_and(|problem| problem.code == "EBADBASE");
    let is_open = |gate: &&Gate| !gate.stage.is_empty() && gate.state != GateState::Passed;
    let open: Vec<_> = lane.gates.iter().filter(is_open).map(|gate| gates::stage_name(pen, &gate.stage)).collect();
    let open =
        (!open.is_empty()).then(|| Problem::from(Error::GatesOpen { stages: Names(open) }).message(pen.language));
    let rivals = lane.race_id.and_then(|race| race::rivals(hub, race).ok()).map_or(0, |all| all.len() - 1);
    let fields = view! {
        {plan::summary(pen, &planned)}
        {controls::text_area("message", pen.text("land-message"), lanes::split_title(&lane.title).0, format!("{id}.land"), 4)}
        {(rivals > 0).then(|| controls::checkbox("endRace", pen.message("land-end-race", message_args!(count = rivals)), true))}
        {is_worktree.then(|| view! { {strategies(pen)} {planned.push.as_ref().and_then(|push| plan::push(pen, push))} <div class="buttons wrap">{(is_behind && !has_conflicts).then(|| update.view())}{push.sending(seen.clone()).submitting().view()}</div> })}
        {(is_worktree && open.is_some()).then(|| view! { <p class="hint">{pen.text("land-push-ungated")}</p> })}
    };
    let landed = pen.message("land-done", message_args!(base = base.clone()));
    let known: Vec<_> = problem.iter().chain(&open).cloned().collect();
    let remedies = view! {
        {(!known.is_empty()).then(|| view! { <p class="conflict foreseen">{known.join("\n")}</p> })}
        <div data-when="ECONFLICT" hidden=!has_conflicts class="buttons wrap">
            {is_worktree.then(|| forecast::resolve(pen, id).view())}
            <a class="button" href=format!("/lanes/{id}/changes")>{pen.text("tab-changes")}</a>
        </div>
        <div data-when="EBADBASE" hidden=!has_bad_base><a class="button" href=format!("/lanes/{id}?edit")>{pen.text("land-change-base")}</a></div>
        <div data-when="EHOOKS" hidden>{controls::checkbox("confirmHooks", pen.text("land-confirm-hooks"), false)}</div>
        <div data-when="ESTALE" hidden><a class="button" href=format!("/lanes/{id}/changes")>{pen.text("tab-changes")}</a></div>
        <div data-when="EGATE" hidden=open.is_none() class="buttons spread wrap">
            {controls::checkbox("overrideGates", pen.text("land-override"), false)}
            <a class="button" href=format!("/lanes/{id}/gates")>{pen.text("tab-gates")}</a>
        </div>
        {is_worktree.then(|| outcome(pen, lane, "landed", landed.clone(), view! { <code data-fill="{commit}"></code> }.into_any()))}
        {outcome(pen, lane, "pushed", pen.text("land-pushed"), view! { <a class="link" target="_blank" rel="noreferrer" data-fill="{url}"></a> }.into_any())}
    };
    let kind = || message_args!(kind = lane.kind.as_str(), base = base.clone(), title = lane.title.clone());
    let submit = Button { show: Some("landed"), ..Button::new(pen.message("land", kind()), "POST", id, "land") };
    let submit = submit.sending(seen).saying(if is_worktree { landed } else { pen.text("land-committed") });
    Ok(controls::dialog(pen, pen.message("land-title", kind()), fields.into_any(), remedies.into_any(), submit))
}
