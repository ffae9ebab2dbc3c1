//! A restore and its undo are exact inverses, for ignored and large files too.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{App, Lane, Reply, write_script};

fn restore_confirmed(app: &App, lane: &Lane, checkpoint: &Value) -> Reply {
    app.post(&lane.at(&format!("/checkpoints/{}/restore", checkpoint["id"])), json!({"confirm": true}))
}

#[test]
fn files_that_a_restore_unignores_survive_its_undo() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || {
        work.write(".gitignore", "local.env\ndev.sqlite\ncache/\n");
        work.write("local.env", "KEY=1\n");
        work.write("dev.sqlite", [0, 1, 255]);
        work.write("cache/deep/entry", "cached\n");
    });
    let files = work.files();

    let undo = app.restore(&lane, &start).ok()["undo"].take();
    let redo = app.restore(&lane, &undo).ok()["undo"].take();
    assert_eq!(work.files(), files);
    assert_eq!(app.changed(&lane, ""), [".gitignore"]);

    app.restore(&lane, &redo).ok();
    assert_eq!(work.read("local.env"), "KEY=1\n");
    assert_eq!(app.changed(&lane, ""), [""; 0]);
}

#[test]
fn files_that_a_restore_unignores_never_become_work_to_land() {
    let mut app = App::start();
    let source = app.repo("shop").path;
    let (lane, work) = app.branch_off(&source, "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || {
        work.write("config/.gitignore", "local.env\n");
        work.write("config/local.env", "KEY=1\n");
    });
    app.restore(&lane, &start).ok();
    app.restart();

    let work = app.checkout(&lane.cwd);
    work.write("own", "the lane's\n");
    assert_eq!(app.changed(&lane, ""), ["own"]);
    assert_eq!(app.plan(&lane)["stays"], json!([{"path": "config/local.env", "reason": "private"}]));
    app.land(&lane, json!({})).ok();
    assert_eq!(app.checkout(&source).git("diff --name-only main^ main"), "own");
    assert_eq!(work.read("config/local.env"), "KEY=1\n");
}

#[test]
fn an_undo_gives_back_line_ends_permissions_and_what_a_filter_would_strip() {
    let app = App::start();
    let repo = app.repo("shop");
    write_script(app.bin.join("strip-output"), "grep -v output:");
    repo.git("config filter.strip.clean strip-output");
    repo.commit(".gitattributes", "*.txt text eol=lf\n*.ipynb filter=strip\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || {
        work.write("mixed.txt", "one\r\ntwo\n");
        work.write("notes.ipynb", "code\noutput: a day's computing\n");
        work.write("key", "private\n");
        fs::set_permissions(work.path.join("key"), Permissions::from_mode(0o600)).unwrap();
    });
    let files = work.files();

    let undo = app.restore(&lane, &start).ok()["undo"].take();
    assert!(!work.has("mixed.txt") && !work.has("notes.ipynb") && !work.has("key"));
    app.restore(&lane, &undo).ok();
    assert_eq!(work.files(), files);
}

#[test]
fn an_undo_gives_back_the_ignored_files_of_a_directory_that_became_a_file() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.write("build", "a script for now\n");
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || {
        work.remove("build");
        work.write("build/deep/ignored", "an hour's work\n");
    });
    let files = work.files();

    let undo = app.restore(&lane, &start).ok()["undo"].take();
    assert_eq!(work.read("build"), "a script for now\n");
    app.restore(&lane, &undo).ok();
    assert_eq!(work.files(), files);
    assert_eq!(app.changed(&lane, ""), [""; 0]);
}

#[test]
fn an_edit_of_a_large_tracked_file_is_a_change_and_goes_back() {
    let app = App::start();
    let repo = app.repo("shop");
    let original = "\0".repeat(12_000_000);
    let edited = format!("{original}edited");
    repo.commit("model.bin", &original);
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, end] = app.turn(&lane, &agent, || work.write("model.bin", &edited));
    assert_eq!(app.changed(&lane, ""), ["model.bin"]);

    let restored = app.restore(&lane, &start).ok();
    assert_eq!(restored["left"], json!([]));
    assert!(work.read("model.bin") == original);
    app.restore(&lane, &end).ok();
    assert!(work.read("model.bin") == edited);

    app.land(&lane, json!({})).ok();
    assert!(repo.read("model.bin") == edited);
}

#[test]
fn a_restore_names_what_it_leaves() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || {
        File::create(work.path.join("dump.bin")).unwrap().set_len(10_000_001).unwrap();
        app.repo(work.path.join("nested-clone").to_str().unwrap());
    });

    let left = app.restore(&lane, &start).ok()["left"].to_string();
    assert!(left.contains("dump.bin") && left.contains("nested-clone"), "{left}");
    assert!(work.has("dump.bin") && work.has("nested-clone/README"));
}

#[test]
fn a_flood_of_untracked_files_does_not_crowd_out_a_tracked_edit() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let edit = "an edit that is longer than any of the new files\n";
    let [_, end] = app.turn(&lane, &agent, || {
        work.write("README", edit);
        for number in 0..20_001 {
            work.write(&format!("flood/{number}"), "x");
        }
    });
    assert!(app.changed(&lane, "").contains(&"README".into()));

    work.write("README", "first\n");
    app.restore(&lane, &end).ok();
    assert_eq!(work.read("README"), edit);
}

#[test]
fn a_restore_asks_first_when_a_repo_lanes_checkout_has_moved_on() {
    for switches_branch in [true, false] {
        let app = App::start();
        let repo = app.repo("shop");
        let lane = app.adopt(&repo, "codex");
        let agent = app.launch(&lane, json!({}));
        let [start, _] = app.turn(&lane, &agent, || repo.write("README", "the agent's\n"));
        if switches_branch {
            repo.git("switch --create other");
        }
        let head = repo.commit("later", "mine\n");
        let files = repo.files();

        app.restore(&lane, &start).fails(409, "EMOVED");
        assert_eq!(repo.files(), files);

        let undo = restore_confirmed(&app, &lane, &start).ok()["undo"].take();
        assert_eq!([repo.read("README"), repo.git("rev-parse HEAD")], ["first\n", &head]);
        app.restore(&lane, &undo).ok();
        assert_eq!(repo.files(), files);
    }
}

#[test]
fn a_restore_asks_first_when_a_worktree_is_on_another_branch() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || work.write("README", "the agent's\n"));
    work.git("switch --create other");

    app.restore(&lane, &start).fails(409, "EMOVED");
    assert_eq!(work.read("README"), "the agent's\n");
    restore_confirmed(&app, &lane, &start).ok();
    assert_eq!([work.read("README"), work.git("branch --show-current")], ["first\n", "other"]);
}
