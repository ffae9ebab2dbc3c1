//! Which lanes collide, kept up to date at no cost while nothing changes.

use serde_json::{Value, json};

use crate::support::{App, Lane, Socket, lines_with, wait_until};

/// Another lane's edit is heard of through a watch, and so a moment later.
#[track_caller]
fn forecasts(app: &App, lane: &Lane, conflicts: Value) {
    wait_until(&conflicts.to_string(), || app.changes(lane, "")["conflicts"] == conflicts);
}

#[track_caller]
fn shows(page: &mut Socket, lane: &Lane, field: &str, value: Value) {
    page.event(|event| event["lane"]["id"] == lane.id && event["lane"]["changes"][field] == value);
}

#[test]
fn only_edits_that_git_cannot_merge_conflict_and_the_order_avoids_the_most() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("code", &lines_with(&[]));
    let edits: [&[_]; 4] = [&[(2, "a"), (20, "a")], &[(2, "b")], &[(20, "c")], &[(38, "d")]];
    let [both, top, middle, far] = edits.map(|edits| {
        let (lane, work) = app.branch_off(&repo, "fix");
        work.write("code", lines_with(edits));
        lane
    });
    let with = |lane: &Lane| json!({"lane_id": lane.id, "paths": ["code"]});
    forecasts(&app, &both, json!([with(&top), with(&middle)]));
    forecasts(&app, &top, json!([with(&both)]));
    forecasts(&app, &far, json!([]));
    assert_eq!(app.changes(&far, "")["order"], json!([far.id, top.id, middle.id, both.id]));

    app.land(&top, json!({})).ok();
    forecasts(&app, &both, json!([{"lane_id": null, "paths": ["code"]}, with(&middle)]));
    forecasts(&app, &top, json!([]));
    forecasts(&app, &far, json!([]));
}

#[test]
fn new_files_and_deletions_collide_too_but_never_across_repositories() {
    let app = App::start();
    let repo = app.repo("shop");
    let [(one, ours), (other, theirs)] = ["one", "other"].map(|title| app.branch_off(&repo, title));
    let (stranger, elsewhere) = app.branch_off(app.repo("blog"), "fix");
    ours.remove("README");
    theirs.commit("README", "edited\n");
    for (work, text) in [(&ours, "1"), (&theirs, "2"), (&elsewhere, "3")] {
        work.write("mới", text);
        work.write("same", "alike");
    }
    forecasts(&app, &stranger, json!([]));
    forecasts(&app, &one, json!([{"lane_id": other.id, "paths": ["README", "mới"]}]));
    app.delete(&other.at("?force=true")).ok();
    forecasts(&app, &one, json!([]));
}

#[test]
fn a_lane_is_not_blamed_for_what_it_has_from_a_newer_base() {
    let app = App::start();
    let repo = app.repo("shop");
    let (old, work) = app.branch_off(&repo, "old");
    work.write("README", "the lane's\n");
    repo.commit("README", "the base's\n");
    let (new, work) = app.branch_off(&repo, "new");
    work.write("unrelated", "x");
    forecasts(&app, &old, json!([{"lane_id": null, "paths": ["README"]}]));
    forecasts(&app, &new, json!([]));
}

#[test]
fn a_page_hears_of_counts_and_conflicts_without_asking() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("switch -c release/1");
    let [(one, ours), (other, theirs)] = ["one", "other"].map(|title| app.branch_off(&repo, title));
    // This removes the directory that the base's ref would be in.
    repo.git("pack-refs --all");
    let mut page = app.socket("/api/events").unwrap();
    ours.write("deep/new/file", "1\n");
    shows(&mut page, &one, "added", json!(1));
    ours.write("deep/new/file", "1\n2\n");
    shows(&mut page, &one, "added", json!(2));
    theirs.write("deep/new/file", "other\n");
    shows(&mut page, &one, "conflicts", json!([{"lane_id": other.id, "paths": ["deep/new/file"]}]));
    std::fs::remove_dir_all(theirs.path.join("deep")).unwrap();
    shows(&mut page, &one, "conflicts", json!([]));
    theirs.write("deep/again", "1\n2\n3\n");
    shows(&mut page, &other, "added", json!(3));
    repo.commit("deep/new/file", "the base's\n");
    shows(&mut page, &one, "conflicts", json!([{"lane_id": null, "paths": ["deep/new/file"]}]));
}

#[test]
fn churn_in_ignored_directories_and_other_lanes_edits_cost_a_lane_nothing() {
    let app = App::start();
    let repo = app.repo("shop");
    let [(quiet, churning), (busy, edited)] = ["quiet", "busy"].map(|title| app.branch_off(&repo, title));
    let mut page = app.socket("/api/events").unwrap();
    app.note_git_calls();
    churning.write("build/deep/first", "x");
    churning.write("source", "1\n");
    shows(&mut page, &quiet, "added", json!(1));

    // Each round lasts as long as the server takes to hear of an edit that was made after the churn.
    let mut round = 0;
    let mut is_round_free = || {
        round += 1;
        app.git_calls();
        (0..100).for_each(|file| churning.write(&format!("build/deep/{round}/{file}"), "x"));
        edited.write("count", "x\n".repeat(round));
        shows(&mut page, &busy, "added", json!(round));
        app.changes(&busy, "");
        app.git_calls().iter().all(|call| !call.contains(quiet.cwd.to_str().unwrap()))
    };
    wait_until("rounds with no look at the quiet lane", || is_round_free() && is_round_free());
}

#[test]
fn the_forecast_comes_back_after_git_has_pruned_its_snapshots() {
    let app = App::start();
    let repo = app.repo("shop");
    let [(one, ours), (other, theirs)] = ["one", "other"].map(|title| app.branch_off(&repo, title));
    ours.write("README", "ours\n");
    theirs.write("README", "theirs\n");
    repo.commit("later", "x");
    let conflict = json!([{"lane_id": other.id, "paths": ["README"]}]);
    forecasts(&app, &one, conflict.clone());
    let mut page = app.socket("/api/events").unwrap();
    ours.write("README", "ours\nagain\n");
    shows(&mut page, &one, "added", json!(2));
    repo.git("gc --prune=now");
    ours.write("README", "ours once more\n");
    forecasts(&app, &one, conflict);
}
