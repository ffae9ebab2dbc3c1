//! The dialog that starts a race, and the comparison of its lanes.

use futures::future::try_join_all;
use leptos::prelude::*;

use super::changes::{Asked, Files};
use super::controls::{self, Button};
use super::{Pen, gates, html};
use crate::hub::{Hub, board, changes, lanes, race, usage};
use crate::message_args;
use crate::model::{ChangedFile, Comparison, DEFAULT_PIPELINE, Lane, LaneId, RACE_SIZES, Result, Tool};

const FILES_SHOWN: usize = 50;

fn contender(pen: &Pen, index: usize) -> AnyView {
    let label = |field: String| pen.message("race-field", message_args!(number = index + 1, field = field));
    let tools =
        [("", "—".into())].into_iter().chain(Tool::ALL.iter().map(|tool| (tool.as_str(), tool.product_name().into())));
    let (name, chosen) =
        (|field: &str| format!("contenders.{index}.{field}"), Tool::ALL.get(index).map_or("", |tool| tool.as_str()));
    view! {
        <div class="contender">
            {controls::select(name("tool"), label(pen.text("add-tool")), tools.collect(), chosen, name("tool"))}
            <input type="text" name=name("model") data-draft=name("model") aria-label=label(pen.text("model-label")) placeholder=pen.text("model-label") />
            {controls::select(name("effort"), label(pen.text("effort-label")), controls::efforts(pen), "", name("effort"))}
        </div>
    }
    .into_any()
}

pub fn dialog(hub: &Hub, pen: &Pen) -> String {
    let repo = board::subscribe(hub).0.pop().map(|lane| lane.repo).unwrap_or_default();
    let field =
        |name, label, value, placeholder| controls::text_field(name, label, value, placeholder, format!("race.{name}"));
    let fields = view! {
        {controls::text_area("prompt", pen.text("prompt-label"), "", "race.prompt".into(), 3)}
        {field("sourceRepo", pen.message("add-path", message_args!(kind = "worktree")), &repo, pen.text("add-path-example"))}
        <div class="columns">
            {field("title", pen.text("title-label"), "", pen.text("race-title-example"))}
            {field("pipeline", pen.text("pipeline-label"), "", DEFAULT_PIPELINE.into())}
        </div>
        <fieldset class="field">
            <legend>{pen.text("race-contenders")}</legend>
            {(0..*RACE_SIZES.end()).map(|index| contender(pen, index)).collect_view()}
            <p class="hint">{pen.text("safe-start")}</p>
        </fieldset>
        {controls::checkbox("autopilot", pen.text("race-autopilot"), false)}
    };
    let submit = Button {
        label: pen.text("race-start"),
        call: "POST /api/races".into(),
        go: Some("/races/{lanes.0.race_id}".into()),
        ..Button::default()
    };
    controls::dialog(pen, pen.text("race-title"), fields.into_any(), ().into_any(), submit)
}

async fn column(hub: &Hub, pen: &Pen, lane: &Lane) -> Result<String> {
    let id = lane.id;
    // One that has lost its directory doesn't hide the others.
    let files: Vec<ChangedFile> =
        changes::list(hub, id, Comparison::default()).await.map(|all| all.files).unwrap_or_default();
    let (seconds, usage) = tokio::try_join!(race::seconds_worked(hub, id), usage::of_lane(hub, id))?;
    let painter = Files { pen, lane: id, asked: Asked::default(), notes: None };
    let gate = |gate: &crate::model::Gate| {
        view! { <dt>{gates::stage_name(pen, &gate.stage)}</dt><dd>{gates::state(pen, gate)}</dd> }
    };
    Ok(html(view! {
        <section id=format!("rival-{id}")>
            <div class="rival">
                <h2><a href=format!("/lanes/{id}")>{lanes::split_title(&lane.title).1.unwrap_or(&lane.title).to_owned()}</a></h2>
                <dl>
                    <dt>{pen.text("race-status")}</dt>
                    <dd data-status=lane.status_word()>{pen.message("lane-status", message_args!(status = lane.status_word()))}</dd>
                    {lane.gates.iter().map(gate).collect_view()}
                    <dt>{pen.text("tab-changes")}</dt><dd>{controls::size(pen, &files)}</dd>
                    <dt>{pen.text("race-time")}</dt><dd>{pen.language.duration(seconds)}</dd>
                    <dt>{pen.text("race-cost")}</dt><dd>{if usage.tokens() == 0 { "—".into() } else { pen.language.cost(&usage) }}</dd>
                </dl>
                <div class="buttons wrap">
                    <a class="button primary" href=format!("/lanes/{id}/changes?land")>{pen.text("race-pick")}</a>
                    {lane.gates.iter().any(|gate| !gate.stage.is_empty()).then(|| Button::new(pen.text("gates-run"), "POST", id, "gates/run").view())}
                </div>
            </div>
            {files.iter().take(FILES_SHOWN).map(|file| painter.section(file)).collect_view()}
            {(files.len() > FILES_SHOWN).then(|| view! {
                <a class="button" href=Asked::default().address(id)>{pen.message("changes-later", message_args!(count = files.len() - FILES_SHOWN))}</a>
            })}
        </section>
    }))
}

pub async fn comparison(hub: &Hub, pen: &Pen, race: LaneId) -> Result<String> {
    let rivals = race::rivals(hub, race)?;
    let columns = try_join_all(rivals.iter().map(|lane| column(hub, pen, lane))).await?;
    let task = lanes::split_title(&rivals[0].title).0.to_owned();
    Ok(html(view! { <p class="notice">{task}</p><div class="changes-files rivals" inner_html=columns.concat()></div> }))
}
