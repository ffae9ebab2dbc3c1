//! Lanes on the user's own directories, and editing a lane.

use std::fs;
use std::os::unix::fs::symlink;
use std::thread;

use serde_json::json;

use crate::support::{App, write};

const ENSURE: &str = "/api/lanes/ensure";

#[test]
fn a_new_lane_has_the_contracts_fields() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.show(&app.post(ENSURE, json!({"cwd": repo.path, "tool": "", "title": null})).created());
    let expected = json!({
        "id": 1, "title": "shop", "cwd": repo.path, "branch": "main", "kind": "repo", "source_repo": null,
        "base_branch": null, "slug": "shop", "tool": "claude", "pipeline": "default", "stage": null,
        "stage_since": null, "session_id": null, "status": "stopped", "background": 0, "unread": false, "request": null,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(lane.get(field), Some(value), "{field}");
    }
    assert_eq!(app.lanes(), [lane]);
}

#[test]
fn git_is_optional_and_so_is_a_first_commit() {
    let app = App::start();
    assert!(app.lane("codex")["branch"].is_null());
    let unborn = app.checkout(app.directory("unborn"));
    unborn.git("init");
    assert_eq!(app.adopt(&unborn, "claude")["branch"], "main");
}

#[test]
fn every_spelling_of_a_path_finds_the_same_lane() {
    let app = App::start();
    let lane = app.adopt(app.directory("dự án"), "claude");
    symlink(&lane.cwd, app.home.join("link")).unwrap();
    let real = lane.cwd.display();
    for cwd in [
        "~/dự án",
        "~/dự án/",
        "~/du\u{31b}\u{323} a\u{301}n",
        "~/dự\\ án",
        "~/link",
        "~/link/../dự án/.",
        "'~/dự án'",
        &format!("\"{real}\""),
        &format!("  {real}//\n"),
    ] {
        assert_eq!(app.post(ENSURE, json!({"cwd": cwd})).ok()["lane"]["id"], lane.id, "{cwd}");
    }
}

#[test]
fn a_name_that_really_has_quotes_or_decomposed_accents_is_found() {
    let app = App::start();
    for (name, typed) in [("it's 'x'", "~/it's 'x'"), ("vie\u{323}\u{302}t", "~/việt"), ("end ", "~/end ")] {
        let directory = app.directory(name);
        assert_eq!(app.adopt(typed, "claude").cwd, directory);
    }
}

#[test]
fn a_bad_field_is_named_and_makes_nothing() {
    let app = App::start();
    write(app.home.join("file"), "");
    symlink("loop", app.home.join("loop")).unwrap();
    for (request, code, cause) in [
        (json!({}), "EBADCWD", "Enter a directory"),
        (json!({"cwd": " \"\" "}), "EBADCWD", "Enter a directory"),
        (json!({"cwd": "."}), "EBADCWD", "full path"),
        (json!({"cwd": "~/absent"}), "EBADCWD", "doesn't exist"),
        (json!({"cwd": "~/file"}), "EBADCWD", "is a file"),
        (json!({"cwd": "~/loop"}), "EBADCWD", "loops"),
        (json!({"cwd": "~/a\0b"}), "EBADCWD", "control characters"),
        (json!({"cwd": "/a".repeat(5000)}), "EBADCWD", "…"),
        (json!({"cwd": "~", "tool": "Codex"}), "EBADTOOL", "claude, codex"),
        (json!({"cwd": "~", "pipeline": "none"}), "EBADPIPELINE", "default, bugfix"),
        (json!({"cwd": "~", "title": "x".repeat(1001)}), "EBADTITLE", "1000"),
    ] {
        let message = app.post(ENSURE, request).fails(400, code);
        assert!(message.contains(cause), "{message}");
    }
    assert!(app.lanes().is_empty());
}

#[test]
fn a_lanes_tool_never_changes() {
    let app = App::start();
    let lane = app.lane("codex");
    app.post(ENSURE, json!({"cwd": lane.cwd, "tool": "claude"})).fails(409, "ETOOLMISMATCH");
    for tool in [json!(null), json!(""), json!("codex")] {
        assert_eq!(app.post(ENSURE, json!({"cwd": lane.cwd, "tool": tool})).ok()["lane"]["tool"], "codex");
    }
    let edited = app.patch(&lane.at(""), json!({"tool": "claude", "title": "Mới", "pipeline": "bugfix"})).ok();
    assert_eq!(["tool", "title", "pipeline"].map(|field| edited["lane"][field].clone()), ["codex", "Mới", "bugfix"]);
}

#[test]
fn an_edit_applies_wholly_or_not_at_all() {
    let app = App::start();
    let lane = app.lane("claude");
    let before = app.show(&lane);
    app.patch(&lane.at(""), json!({"title": "new", "pipeline": "none"})).fails(400, "EBADPIPELINE");
    app.patch(&lane.at(""), json!({"title": "x".repeat(1001), "pipeline": "bugfix"})).fails(400, "EBADTITLE");
    assert_eq!(app.patch(&lane.at(""), json!({"title": " "})).ok()["lane"], before);
    assert_eq!(app.patch(&lane.at(""), json!({"title": "two\r\nlines\u{1b}"})).ok()["lane"]["title"], "two lines");
}

#[test]
fn simultaneous_requests_for_one_directory_make_one_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    let ensure = || app.post(ENSURE, json!({"cwd": repo.path})).status;
    let mut statuses = thread::scope(|scope| [(); 8].map(|()| scope.spawn(ensure)).map(|call| call.join().unwrap()));
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 200, 200, 200, 200, 200, 200, 201]);
}

#[test]
fn an_id_is_never_reused() {
    let mut app = App::start();
    let first = app.lane("claude");
    app.delete(&first.at("")).ok();
    app.restart();
    assert!(app.adopt(&first.cwd, "codex").id > first.id);
    app.get(&first.at("")).fails(404, "ENOTFOUND");
}

#[test]
fn a_lane_follows_its_directory_and_branch() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.adopt(&repo, "claude");
    repo.git("switch -c tính-năng");
    assert_eq!(app.lanes()[0]["branch"], "tính-năng");
    repo.git("switch --detach");
    assert!(app.lanes()[0]["branch"].is_null());

    fs::rename(&repo.path, app.home.join("away")).unwrap();
    assert_eq!(app.lanes()[0]["status"], "missing");
    app.post(&lane.at("/start"), json!({})).fails(400, "EBADCWD");
    fs::rename(app.home.join("away"), &repo.path).unwrap();
    assert_eq!(app.lanes()[0]["status"], "stopped");
}
