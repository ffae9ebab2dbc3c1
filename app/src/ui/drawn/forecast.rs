//! Where a lane stands with its base and with the other lanes, and what can be done about it.

use leptos::prelude::*;
use serde_json::json;

use super::Pen;
use super::controls::Button;
use crate::hub::{Hub, board};
use crate::message_args;
use crate::model::{Conflict, Lane, LaneId, Names, Side};

/// The rest come up as these are resolved.
const MAX_CONFLICTS_LISTED: usize = 50;

fn choose(pen: &Pen, lane: &Lane, path: &str, side: Side) -> AnyView {
    let label = pen.message("conflict-side", message_args!(side = side.as_str(), kind = lane.kind.as_str()));
    Button::new(label, "POST", lane.id, "conflicts").sending(json!({"path": path, "side": side})).view()
}

pub fn resolve(pen: &Pen, lane: LaneId) -> Button {
    Button::new(pen.text("update-resolve"), "POST", lane, "update")
        .sending(json!({"resolve": true}))
        .saying(pen.text("update-asked"))
}

pub fn notices(hub: &Hub, pen: &Pen, lane: &Lane, unresolved: &[String]) -> Vec<AnyView> {
    let (id, changes) = (lane.id, lane.changes.clone().unwrap_or_default());
    let base = || lane.base_branch.clone().unwrap_or_default();
    let title = |id: LaneId| board::lane(hub, id).map(|lane| lane.title).unwrap_or_default();
    let notice = |class: &'static str, words: String, remedy: Vec<AnyView>| {
        view! { <div class=class><p>{words}</p>{remedy}</div> }.into_any()
    };
    let mut notices = Vec::new();
    if changes.merging {
        let abandon =
            Button::new(pen.text("update-abandon"), "DELETE", id, "update").saying(pen.text("update-abandoned"));
        notices.push(notice("notice bad", pen.text("update-under-way"), vec![resolve(pen, id).view(), abandon.view()]));
    }
    for path in unresolved.iter().take(MAX_CONFLICTS_LISTED) {
        let words = pen.message("conflict-unresolved", message_args!(path = path.clone()));
        notices.push(notice(
            "notice bad",
            words,
            Side::ALL.iter().map(|side| choose(pen, lane, path, *side)).collect(),
        ));
    }
    for Conflict { lane_id, paths } in &changes.conflicts {
        let paths = Names(paths.clone()).to_string();
        match *lane_id {
            None if changes.merging => {}
            None => {
                let words = pen.message("conflict-base", message_args!(base = base(), paths = paths));
                notices.push(notice("notice bad", words, vec![resolve(pen, id).view()]));
            }
            Some(other) => {
                let link =
                    view! { <a class="button" href=format!("/lanes/{other}/changes")>{pen.text("conflict-view")}</a> };
                let words = pen.message("conflict-lane", message_args!(title = title(other), paths = paths));
                notices.push(notice("notice bad", words, vec![link.into_any()]));
            }
        }
    }
    if changes.conflicts.iter().any(|conflict| conflict.lane_id.is_some()) {
        let collides = |id: &&LaneId| {
            let conflicts = board::lane(hub, **id).and_then(|lane| lane.changes).unwrap_or_default().conflicts;
            conflicts.iter().any(|conflict| conflict.lane_id.is_some())
        };
        let order = changes.order.iter().filter(collides).map(|id| title(*id)).collect::<Vec<_>>().join(" → ");
        notices.push(notice("notice", pen.message("conflict-order", message_args!(order = order)), Vec::new()));
    }
    if changes.behind && !changes.merging && changes.conflicts.iter().all(|conflict| conflict.lane_id.is_some()) {
        let update = Button::new(pen.text("update-from-base"), "POST", id, "update").saying(pen.text("update-done"));
        notices.push(notice("notice", pen.message("update-behind", message_args!(base = base())), vec![update.view()]));
    }
    notices
}
