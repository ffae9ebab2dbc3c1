//! A conflict is remembered, path by path, until someone resolves it, whether or not it leaves markers.

use serde_json::{Value, json};

use crate::support::{Agent, App, Lane, Repo, wait_until};

/// A file's contents, or `None` where it is deleted.
type Side = Option<&'static str>;

const WITHOUT_MARKERS: [(Side, Side); 3] =
    [(Some("\0the lane's"), Some("\0the base's")), (None, Some("the base's\n")), (Some("the lane's\n"), None)];

fn change(checkout: &Repo, side: Side) {
    match side {
        Some(contents) => checkout.write("disputed", contents),
        None => checkout.remove("disputed"),
    }
}

fn contents(checkout: &Repo) -> Option<String> {
    checkout.has("disputed").then(|| checkout.read("disputed"))
}

/// A lane whose agent has been asked to resolve a conflict in `disputed`.
fn merging(app: &App, lanes_side: Side, bases_side: Side) -> (Repo<'_>, Lane, Repo<'_>, Agent) {
    let repo = app.repo("shop");
    repo.commit("disputed", "original\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    change(&work, lanes_side);
    change(&repo, bases_side);
    repo.commit("later", "the base's\n");

    assert_eq!(app.begin_conflicting_update(&lane), json!(["disputed"]));
    let agent = app.agent(&lane);
    (repo, lane, work, agent)
}

fn merging_text(app: &App) -> (Repo<'_>, Lane, Repo<'_>, Agent) {
    merging(app, Some("the lane's\n"), Some("the base's\n"))
}

fn unresolved(app: &App, lane: &Lane) -> Value {
    app.changes(lane, "")["unresolved"].take()
}

#[track_caller]
fn is_refused(app: &App, lane: &Lane) {
    assert!(app.land(lane, json!({})).fails(409, "ECONFLICT").contains("disputed"));
    assert_eq!(unresolved(app, lane), json!(["disputed"]));
}

fn lands_only_once_chosen(side: &str) {
    for (lanes_side, bases_side) in WITHOUT_MARKERS {
        let app = App::start();
        let (repo, lane, work, agent) = merging(&app, lanes_side, bases_side);
        app.turn(&lane, &agent, || work.write("unrelated", "the agent did something else\n"));
        is_refused(&app, &lane);
        assert_eq!(contents(&repo).as_deref(), bases_side);

        assert_eq!(app.choose_side(&lane, "disputed", side), json!([]));
        app.land(&lane, json!({})).ok();
        let chosen = if side == "lane" { lanes_side } else { bases_side };
        assert_eq!(contents(&repo).as_deref(), chosen);
        assert_eq!(contents(&work).as_deref(), chosen);
        assert!(repo.has("later") && repo.has("unrelated"));
    }
}

#[test]
fn a_conflict_without_markers_is_refused_until_the_lanes_side_is_chosen() {
    lands_only_once_chosen("lane");
}

#[test]
fn a_conflict_without_markers_is_refused_until_the_bases_side_is_chosen() {
    lands_only_once_chosen("base");
}

#[test]
fn staging_stopping_restarting_and_the_trash_resolve_nothing() {
    let mut app = App::start();
    let (repo, lane, work, agent) = merging(&app, Some("\0the lane's"), Some("\0the base's"));
    repo.add_origin();
    app.stub_gh();
    app.turn(&lane, &agent, || drop(work.git("add --all")));
    is_refused(&app, &lane);

    app.stop(&lane);
    app.restart();
    is_refused(&app, &lane);

    app.delete(&lane.at("?force=true")).ok();
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).ok();
    is_refused(&app, &lane);
    app.post(&lane.at("/pull-request"), json!({})).fails(409, "ECONFLICT");
}

#[test]
fn markers_that_the_agent_has_committed_do_not_land() {
    let app = App::start();
    let (repo, lane, work, agent) = merging_text(&app);
    app.turn(&lane, &agent, || drop(work.git("commit --all --message merged")));
    app.land(&lane, json!({})).fails(409, "ECONFLICT");
    assert_eq!(repo.read("disputed"), "the base's\n");
}

#[test]
fn a_file_that_only_quotes_markers_can_be_resolved() {
    let app = App::start();
    let (repo, lane, work, agent) = merging_text(&app);
    let manual = "A conflict looks like this:\n<<<<<<< yours\none\n=======\ntwo\n>>>>>>> theirs\n";
    app.turn(&lane, &agent, || work.write("disputed", manual));
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.read("disputed"), manual);
}

#[test]
fn each_path_is_resolved_by_itself_and_the_merge_is_committed_after_the_last() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    for file in ["a.png", "b.png", "c.png"] {
        work.write(file, format!("\0the lane's {file}"));
        repo.commit(file, &format!("\0the base's {file}"));
    }
    assert_eq!(app.begin_conflicting_update(&lane), json!(["a.png", "b.png", "c.png"]));
    let agent = app.agent(&lane);

    app.turn(&lane, &agent, || work.write("a.png", "\0redrawn"));
    let refusal = app.land(&lane, json!({})).fails(409, "ECONFLICT");
    assert!(refusal.contains("b.png") && refusal.contains("c.png") && !refusal.contains("a.png"), "{refusal}");
    assert_eq!(app.choose_side(&lane, "b.png", "base"), json!(["c.png"]));
    assert_eq!(app.plan(&lane)["conflicts"], json!(["c.png"]));

    let on_disk = work.read("c.png");
    assert_eq!(app.choose_side(&lane, "c.png", "file"), json!([]));
    work.git("merge-base --is-ancestor main HEAD");
    app.land(&lane, json!({})).ok();
    assert_eq!(["a.png", "b.png", "c.png"].map(|file| repo.read(file)), ["\0redrawn", "\0the base's b.png", &on_disk]);
}

#[test]
fn restoring_the_turn_that_resolved_a_conflict_brings_the_conflict_back() {
    let app = App::start();
    let (repo, lane, work, agent) = merging_text(&app);
    let with_markers = work.read("disputed");
    let [start, _] = app.turn(&lane, &agent, || work.write("disputed", "both\n"));
    wait_until("the merge", || work.try_git("merge-base --is-ancestor main HEAD").code == Some(0));

    let undo = app.restore(&lane, &start).ok()["undo"].take();
    assert_eq!(work.read("disputed"), with_markers);
    is_refused(&app, &lane);
    assert_eq!(work.git("rev-parse MERGE_HEAD"), repo.git("rev-parse main"));

    app.restore(&lane, &undo).ok();
    assert_eq!(unresolved(&app, &lane), json!([]));
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("disputed"), repo.read("later")], ["both\n", "the base's\n"]);
}

#[test]
fn undoing_a_restore_to_before_the_merge_brings_the_conflict_back() {
    let app = App::start();
    let (_, lane, work, _) = merging_text(&app);
    app.stop(&lane);
    let files = work.files();
    let before_merge = app.checkpoints(&lane).into_iter().find(|one| one["kind"] == "before_merge").unwrap();

    let undo = app.restore(&lane, &before_merge).ok()["undo"].take();
    assert_eq!(work.read("disputed"), "the lane's\n");
    app.restore(&lane, &undo).ok();
    assert_eq!(work.files(), files);
    is_refused(&app, &lane);
}
