//! Updating a lane from its base: the agent resolves the files, and AgentHub commits.

use serde_json::json;

use crate::support::{App, Lane, Repo, wait_until};

/// A lane whose uncommitted README conflicts with the base, which has also gained `later`.
fn in_conflict(app: &App) -> (Repo<'_>, Lane, Repo<'_>) {
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("README", "the lane's\n");
    repo.write("later", "the base's\n");
    repo.commit("README", "the base's\n");
    (repo, lane, work)
}

/// Begins the merge, and returns the request to the agent, which is taken off the queue as if it were delivered.
fn begin_merge(app: &App, lane: &Lane) -> String {
    assert_eq!(app.post(&lane.at("/update"), json!({"resolve": true})).ok()["conflicts"], json!(["README"]));
    let request = app.show(lane)["queue"][0].take();
    app.delete(&lane.at(&format!("/message/{}", request["id"]))).ok();
    request["text"].as_str().unwrap().into()
}

#[test]
fn a_clean_update_brings_the_base_in_and_keeps_pending_work() {
    let app = App::start();
    let repo = app.repo("shop");
    let [(lane, work), (idle, untouched)] = ["fix", "idle"].map(|title| app.branch_off(&repo, title));
    work.write("pending", "x");
    app.post(&lane.at("/update"), json!({})).ok();
    assert_eq!(work.git("status --short"), "?? pending");
    let tip = repo.commit("later", "y");
    for lane in [&lane, &idle] {
        assert_eq!(app.post(&lane.at("/update"), json!({})).ok()["conflicts"], json!([]));
    }
    assert_eq!([work.git("rev-parse HEAD^2"), untouched.git("rev-parse HEAD")], [tip.clone(), tip]);
    assert_eq!([work.read("later"), work.git("status --short")], ["y", ""]);
    assert_eq!(app.changed(&lane, ""), ["pending"]);
}

#[test]
fn a_conflict_changes_nothing_until_the_user_asks_for_it_to_be_resolved() {
    let app = App::start();
    let (repo, lane, work) = in_conflict(&app);
    let before = (work.files(), repo.git("for-each-ref"));
    for route in ["/land", "/update"] {
        assert!(app.post(&lane.at(route), json!({})).fails(409, "ECONFLICT").contains("README"));
    }
    assert_eq!((work.files(), repo.git("for-each-ref")), before);
}

#[test]
fn the_merge_is_committed_after_the_turn_that_removes_the_last_marker() {
    let app = App::start();
    let (repo, lane, work) = in_conflict(&app);
    assert!(begin_merge(&app, &lane).contains("merging main into this branch, and these files conflict:\n- README\n"));
    let agent = app.agent(&lane);
    assert!(work.read("README").starts_with("<<<<<<< "));
    app.turn(&lane, &agent, || _ = work.git("add README"));
    app.land(&lane, json!({})).fails(409, "ECONFLICT");

    app.turn(&lane, &agent, || work.write("README", "both\n"));
    wait_until("the merge", || work.git("log -1 --format=%s") == "Merge main into fix");
    assert_eq!(work.git("rev-parse HEAD^2"), repo.git("rev-parse main"));
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("README"), repo.read("later"), work.git("status --short")], ["both\n", "the base's\n", ""]);
}

#[test]
fn longer_markers_count_as_unresolved_too() {
    let app = App::start();
    let (repo, lane, _) = in_conflict(&app);
    repo.write(".git/info/attributes", "README conflict-marker-size=12\n");
    begin_merge(&app, &lane);
    app.stop(&lane);
    app.land(&lane, json!({})).fails(409, "ECONFLICT");
}

#[test]
fn a_conflict_without_markers_is_not_committed_before_the_agent_has_been_asked() {
    let app = App::start();
    let (repo, lane, work) = in_conflict(&app);
    work.remove("README");
    app.post(&lane.at("/update"), json!({"resolve": true})).ok();
    let agent = app.agent(&lane);
    for _ in 0..3 {
        app.turn(&lane, &agent, || ());
    }
    assert_eq!(work.git("rev-parse MERGE_HEAD"), repo.git("rev-parse main"));
}

#[test]
fn an_abandoned_merge_leaves_the_lanes_work_and_a_checkpoint_of_the_attempt() {
    let app = App::start();
    let (_, lane, work) = in_conflict(&app);
    let before = work.files();
    begin_merge(&app, &lane);
    app.stop(&lane);
    work.write("README", "half resolved\n");
    app.delete(&lane.at("/update")).ok();
    assert!(work.files() == before && !work.git_path("MERGE_HEAD").exists());
    assert_eq!(work.git("status --short"), "");
    app.restore(&lane, &app.checkpoints(&lane)[0]).ok();
    assert_eq!(work.read("README"), "half resolved\n");
}

#[test]
fn going_back_to_before_a_merge_ends_it_so_that_the_bases_work_is_not_reverted() {
    let app = App::start();
    let (repo, lane, work) = in_conflict(&app);
    begin_merge(&app, &lane);
    app.stop(&lane);
    let before_merge = app.checkpoints(&lane).into_iter().find(|one| one["kind"] == "before_merge").unwrap();
    app.restore(&lane, &before_merge).ok();
    assert_eq!(work.read("README"), "the lane's\n");
    app.land(&lane, json!({})).fails(409, "ECONFLICT");
    assert!(repo.has("later"));
}
