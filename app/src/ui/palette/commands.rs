//! Everything that the palette can do.

use leptos_fluent::tr;

use crate::model::{Lane, LaneId, Language, StartRun, directory_name};
use crate::ui::words;

#[derive(Clone, PartialEq)]
pub enum Action {
    Go(String),
    Copy(String),
    Edit(String),
    Resume(LaneId, Box<StartRun>),
    Interrupt(LaneId),
    Stop(LaneId),
    Stage(LaneId, String),
    Deny { lane: LaneId, request: String },
    Speak(Language),
    SignOut,
}

#[derive(Clone, PartialEq)]
pub struct Command {
    pub label: String,
    /// What it acts on, which is searched as well.
    pub detail: String,
    pub action: Action,
}

pub fn go_to(lane: &Lane) -> Command {
    let status = tr!("lane-status", { "status" => lane.status_word() });
    let detail = words::dotted([Some(status), Some(directory_name(&lane.repo).into()), lane.branch.clone()]);
    Command { label: lane.title.clone(), detail, action: Action::Go(format!("/lanes/{}", lane.id)) }
}

pub fn for_the_app(here: &str) -> Vec<Command> {
    let places = [
        (tr!("add-lane"), format!("{here}?add")),
        (tr!("race-title"), format!("{here}?race")),
        (tr!("nav-workspace"), "/".into()),
        (tr!("overview-title"), "/overview".into()),
        (tr!("sessions-title"), "/sessions".into()),
        (tr!("analytics-title"), "/analytics".into()),
        (tr!("runs-title"), "/runs".into()),
        (tr!("trash-title"), "/trash".into()),
        (tr!("alerts-title"), format!("{here}?notifications")),
        (tr!("invite-title"), format!("{here}?device")),
    ];
    let others = Language::ALL.iter().filter(|language| **language != words::language());
    let languages =
        others.map(|language| (language.message("language-name", &Default::default()), Action::Speak(*language)));
    let all = places.into_iter().map(|(label, url)| (label, Action::Go(url))).chain(languages);
    all.chain([(tr!("sign-out"), Action::SignOut)])
        .map(|(label, action)| Command { label, detail: String::new(), action })
        .collect()
}

pub fn for_lane(lane: &Lane) -> Vec<Command> {
    let (id, mut actions) = (lane.id, Vec::new());
    let go = |rest: &str| Action::Go(format!("/lanes/{id}{rest}"));
    if lane.is_live() {
        actions.extend([(tr!("interrupt"), Action::Interrupt(id)), (tr!("stop"), Action::Stop(id))]);
    } else {
        actions.push((tr!("start"), go("")));
        actions.extend(
            lane.session_id.as_ref().map(|_| (tr!("resume"), Action::Resume(id, lane.resume_request().into()))),
        );
    }
    actions.extend([
        (tr!("tab-conversation"), go("/conversation")),
        (tr!("tab-changes"), go("/changes")),
        (tr!("tab-gates"), go("/gates")),
        (tr!("handoff", { "tool" => lane.tool.other().product_name() }), go("?handoff")),
        (tr!("tab-checkpoints"), go("/checkpoints")),
        (tr!("land", { "kind" => lane.kind.as_str() }), go("?land")),
        (tr!("tab-shell"), go("/shell")),
        (tr!("runs-title"), go("/runs")),
        (tr!("lane-edit"), go("?edit")),
        (tr!("copy-path"), Action::Copy(lane.cwd.clone())),
        (tr!("open-in-editor"), Action::Edit(lane.cwd.clone())),
        (tr!("lane-remove"), go("?remove")),
    ]);
    for stage in &lane.stages {
        let label = tr!("palette-stage", { "stage" => words::stage_name(&stage.name) });
        actions.push((label, Action::Stage(id, stage.name.clone())));
    }
    // There is no Allow here, where the request can't be read.
    if let Some(request) = lane.request.as_ref().filter(|request| request.can_deny) {
        actions.push((tr!("request-deny"), Action::Deny { lane: id, request: request.id.clone() }));
    }
    actions.into_iter().map(|(label, action)| Command { label, detail: lane.title.clone(), action }).collect()
}
