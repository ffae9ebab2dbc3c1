//! Checkpoints around each turn, and going back to one.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{App, wait_until, write_script};

#[test]
fn each_tools_turn_can_be_viewed_restored_and_the_restore_undone() {
    let app = App::start();
    let repo = app.repo("shop");
    for tool in ["claude", "codex"] {
        let lane = app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path, "tool": tool})).created();
        let (work, agent) = (app.checkout(&lane.cwd), app.launch(&lane, json!({})));
        work.write("notes", "before the turn\r\n");
        work.write(".env", "KEY=1");
        let before = work.files();
        let [start, end] = app.turn(&lane, &agent, || {
            work.commit("README", "the agent's\n");
            work.remove("notes");
            work.write("notes/now a directory", [0, 255]);
            write_script(work.path.join("run"), "true");
            symlink("run", work.path.join("link")).unwrap();
        });
        let (after, head) = (work.files(), work.git("rev-parse HEAD"));
        let index = fs::read(work.git_path("index")).unwrap();
        assert_eq!(app.checkpoints(&lane), [end, start.clone()]);
        assert_eq!(app.changed(&lane, &format!("checkpoint={}", start["id"])), ["notes"]);

        let undo = app.restore(&lane, &start).ok()["undo"].take();
        assert_eq!(work.files(), before);
        app.restore(&lane, &undo).ok();
        assert_eq!(work.files(), after);
        assert!(work.git("rev-parse HEAD") == head && fs::read(work.git_path("index")).unwrap() == index);
    }
}

#[test]
fn nothing_changes_the_files_of_an_agent_that_is_working() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let start = app.begin_turn(&lane, &agent);
    work.write("half", "done");
    app.restore(&lane, &start).fails(409, "EWORKING");
    for route in ["/land", "/update", "/pull-request"] {
        app.post(&lane.at(route), json!({})).fails(409, "EWORKING");
    }
    assert_eq!(work.git("status --short"), "?? half");
    app.restore(&app.worktree(&repo, "other"), &start).fails(404, "ENOTFOUND");
}

#[test]
fn a_start_prompt_has_its_checkpoint_before_the_agent_runs_and_a_stop_ends_the_turn() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.write("mine", "1");
    app.launch(&lane, json!({"prompt": "Go"}));
    work.write("the agent's", "2");
    assert_eq!(app.changed(&lane, "since=turn"), ["the agent's"]);
    app.stop(&lane);
    wait_until("the turn's end", || app.checkpoints(&lane)[0]["kind"] == "turn_end");
    assert_eq!(app.checkpoints(&lane).len(), 2);
}

#[test]
fn a_turn_keeps_its_start_across_a_restart() {
    let mut app = App::start();
    let (lane, _) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    app.begin_turn(&lane, &agent);
    app.checkout(&lane.cwd).write("early", "1");
    app.restart();
    app.becomes(&lane, "working");
    app.end_turn(&lane, &agent);
    assert_eq!(app.changed(&lane, "since=turn"), ["early"]);
}

#[test]
fn what_a_restore_overwrites_is_saved_even_if_it_is_ignored_large_or_hidden_from_git() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let [_, end] = app.turn(&lane, &agent, || {
        ["local.json", "data", "README"].iter().for_each(|file| work.write(file, "then"));
    });
    work.write(".gitignore", "local.json\n");
    work.write("local.json", "a secret since");
    File::create(work.path.join("data")).unwrap().set_len(10_000_001).unwrap();
    work.git("update-index --assume-unchanged README");
    work.write("README", "hidden");
    let before = work.files();

    let undo = app.restore(&lane, &end).ok()["undo"].take();
    assert_eq!(["local.json", "data", "README"].map(|file| work.read(file)), ["then"; 3]);
    app.restore(&lane, &undo).ok();
    assert!(work.files() == before);
}

#[test]
fn a_restore_leaves_alone_what_no_checkpoint_could_hold() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, end] = app.turn(&lane, &agent, || {
        work.write("vendor", "a file for now");
        File::create(work.path.join("dump")).unwrap().set_len(10_000_001).unwrap();
    });
    assert_eq!(end["skipped"], 1);
    work.remove("vendor");
    app.repo(work.path.join("vendor").to_str().unwrap());
    assert!(app.restore(&lane, &end).fails(409, "EDIRTY").contains("vendor"));
    app.restore(&lane, &start).ok();
    assert!(work.has("dump") && work.has("vendor/README"));
}

#[test]
fn the_oldest_checkpoints_go_with_their_refs() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let turns: Vec<_> = (0..52).map(|turn| app.turn(&lane, &agent, || work.write("count", turn.to_string()))).collect();
    wait_until("room", || app.checkpoints(&lane).len() == 100);
    assert_eq!(app.checkpoints(&lane)[99], turns[2][0]);
    // A turn's start shares its commit with the end of the one before.
    wait_until("the refs", || work.git("for-each-ref refs/agenthub").lines().count() == 51);
    app.restore(&lane, &turns[0][1]).fails(404, "ENOTFOUND");
    work.git("gc --prune=now");
    app.restore(&lane, &turns[2][0]).ok();
    assert_eq!(work.read("count"), "1");
}
