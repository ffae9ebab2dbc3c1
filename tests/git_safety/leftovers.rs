//! Looking at lanes leaves nothing behind in the user's repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;
use walkdir::WalkDir;

use crate::support::App;

pub fn files_under(directory: &Path) -> BTreeSet<PathBuf> {
    let entries = WalkDir::new(directory).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn changes_plans_forecasts_checkpoints_and_restores_add_no_object() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let (_, rival_work) = app.branch_off(&repo, "rival");
    repo.commit("later", "the base's\n");
    let repo_lane = app.adopt(&repo, "claude");
    let objects = files_under(&repo.git_path("objects"));

    let _page = app.socket("/api/events").unwrap();
    let agent = app.launch(&lane, json!({}));
    for round in 0..3 {
        rival_work.write("README", format!("the rival's {round}\n"));
        repo.write("mine", format!("mine {round}\n"));
        app.turn(&lane, &agent, || work.write("README", format!("the lane's {round}\n")));
        for lane in [&lane, &repo_lane] {
            app.changes(lane, "waitForForecast=true");
            app.get(&lane.at("/diff")).ok();
        }
    }
    app.post(&lane.at("/reviewed"), json!({"version": app.changes(&lane, "")["version"]})).ok();
    app.restore(&lane, &app.checkpoints(&lane)[2]).ok();
    assert_eq!(files_under(&repo.git_path("objects")), objects);

    app.plan(&lane);
    app.plan(&repo_lane);
    assert_eq!(files_under(&repo.git_path("objects")), objects);
}

#[test]
fn a_mirror_push_takes_no_checkpoint_with_it() {
    let app = App::start();
    let repo = app.repo("shop");
    let origin = repo.add_origin();
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let [_, end] = app.turn(&lane, &agent, || work.write("local.env", "KEY=example\n"));
    work.write(".gitignore", "local.env\n");
    work.write("local.env", "KEY=secret\n");
    let undo = app.restore(&lane, &end).ok()["undo"].take();

    repo.git("push --mirror origin");
    assert_eq!(origin.git("rev-list --all"), repo.git("rev-list main"));
    let objects = origin.git("cat-file --batch-all-objects --batch");
    assert!(!objects.contains("KEY="));

    app.restore(&lane, &undo).ok();
    assert_eq!(work.read("local.env"), "KEY=secret\n");
}

#[test]
fn nothing_of_a_lanes_files_stays_once_it_is_deleted_from_the_trash() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let objects = repo.git("count-objects");
    let agent = app.launch(&lane, json!({}));
    app.turn(&lane, &agent, || work.write("draft", "never committed\n"));

    app.delete(&lane.at("?force=true")).ok();
    app.delete("/api/trash").ok();
    assert_eq!(repo.git("count-objects"), objects);
    assert_eq!(repo.git("for-each-ref refs/agenthub"), "");
    assert!(!app.data.join(format!("stores/{}", lane.id)).exists());
}

#[test]
fn checkpoints_outlast_the_commits_that_they_were_taken_on() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let [_, end] = app.turn(&lane, &agent, || drop(work.commit("deep/draft", "committed, then thrown away\n")));

    work.git("reset --hard main");
    repo.git("reflog expire --expire=now --all");
    repo.git("gc --prune=now");
    app.restore(&lane, &end).ok();
    assert_eq!(work.read("deep/draft"), "committed, then thrown away\n");
}

#[test]
fn what_has_landed_needs_nothing_outside_the_repository() {
    let app = App::start();
    let repo = app.repo("shop");
    for strategy in ["squash", "merge"] {
        let (lane, work) = app.branch_off(&repo, strategy);
        work.write(&format!("{strategy}/before-update"), strategy);
        repo.commit("later", strategy);
        app.update(&lane).ok();
        work.write(&format!("{strategy}/after-update"), format!("more of the {strategy}"));
        app.changes(&lane, "");
        app.land(&lane, json!({"strategy": strategy})).ok();
    }
    assert!(!repo.git_path("objects/info/alternates").exists());
    repo.git("fsck --full");
}
