//! The socket that keeps every open page live.

use serde_json::json;

use crate::support::App;

#[test]
fn every_page_gets_all_lanes_and_then_each_change() {
    let app = App::start();
    app.lane("codex");
    let mut pages = [(); 2].map(|()| app.socket("/api/events").unwrap());
    for page in &mut pages {
        assert_eq!(page.event(|_| true), json!({"lanes": app.lanes()}));
    }
    let lane = app.worktree(app.repo("shop"), "fix");
    app.patch(&lane.at(""), json!({"title": "Mới"})).ok();
    app.post(&lane.at("/stage"), json!({"stage": "test"})).ok();
    app.tell(&app.launch(&lane, json!({})), "exit 1");
    app.ended_run(&lane);
    app.delete(&lane.at("")).ok();

    let changes = [("title", "fix"), ("title", "Mới"), ("stage", "test"), ("status", "starting"), ("status", "failed")];
    for page in &mut pages {
        for (field, value) in changes {
            assert_eq!(page.event(|event| event["lane"][field] == value)["lane"]["id"], lane.id);
        }
        page.event(|event| event == "trash_changed");
        page.event(|event| event["removed"] == lane.id);
    }
}

#[test]
fn a_page_hears_of_changes_on_the_disk_without_asking() {
    let app = App::start();
    let repo = app.repo("shop");
    app.adopt(&repo, "claude");
    let mut page = app.socket("/api/events").unwrap();
    page.event(|event| event["lanes"].is_array());
    repo.git("switch -c other");
    assert_eq!(page.event(|event| event["lane"]["branch"] == "other")["lane"]["status"], "stopped");
    std::fs::rename(&repo.path, app.home.join("away")).unwrap();
    assert_eq!(page.event(|event| event["lane"]["status"] == "missing")["lane"]["title"], "shop");
}
