//! Looking at a lane changes nothing of the agent's, and runs none of its code.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::thread;

use serde_json::json;

use crate::support::{App, Lane, Ran, Repo, lines_with, wait_until, write_script};

/// Takes every kind of look at the lane.
fn look(app: &App, lane: &Lane) {
    let agent = app.launch(lane, json!({}));
    let [start, _] = app.turn(lane, &agent, || ());
    for query in ["", "since=turn", "since=reviewed", &format!("checkpoint={}", start["id"])] {
        app.changes(lane, query);
        app.get(&lane.at(&format!("/diff?{query}"))).ok();
    }
    app.post(&lane.at("/reviewed"), json!({"version": app.changes(lane, "")["version"]})).ok();
    app.post(&lane.at("/comments"), json!({"path": "README", "line": 1, "text": "?"})).ok();
}

fn state(work: &Repo) -> impl PartialEq + std::fmt::Debug + use<> {
    let index = work.git_path("index");
    let stamp = index.metadata().map(|file| (file.ino(), file.modified().unwrap())).unwrap();
    let mut beside: Vec<_> = index.with_file_name("").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    beside.sort();
    (fs::read(index).unwrap(), stamp, beside, work.files(), work.git("log --walk-reflogs --format=%H"))
}

#[test]
fn the_index_the_files_and_the_commits_stay_as_they_were() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("config core.splitIndex true");
    repo.git("config core.untrackedCache true");
    let (lane, work) = app.branch_off(&repo, "fix");
    for (lane, work) in [(lane, &work), (app.adopt(&repo, "claude"), &repo)] {
        work.write("README", "staged\n");
        work.git("add README");
        work.write("README", format!("edited in {}\n", lane.id));
        work.write("untracked", "x");
        // Touched but the same, which makes git want to refresh the index.
        work.write(".gitignore", work.read(".gitignore"));
        let before = state(work);
        look(&app, &lane);
        assert_eq!(state(work), before);
    }
}

#[test]
fn an_agent_that_commits_without_pause_never_meets_a_lock() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let _page = app.socket("/api/events").unwrap();
    let cycles = "n=0; while [ $((n += 1)) -le 300 ]; do echo $n >count; git add -A; git commit -qm $n; done";
    let looks = thread::scope(|scope| {
        let agent = scope.spawn(|| Ran::of(app.command("sh").current_dir(&lane.cwd).args(["-ec", cycles])));
        let looks = std::iter::from_fn(|| (!agent.is_finished()).then(|| app.changes(&lane, ""))).count();
        assert_eq!(agent.join().unwrap().stderr, "");
        looks
    });
    assert!(looks > 5, "{looks}");
    assert_eq!(work.git("rev-list --count main.."), "300");
}

#[test]
fn no_hook_monitor_differ_filter_or_merge_driver_of_the_lanes_is_run() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("README", &lines_with(&[]));
    let [(lane, work), (rival, theirs)] = ["fix", "rival"].map(|title| app.branch_off(&repo, title));
    work.write("README", lines_with(&[(2, "ours")]));
    theirs.write("README", lines_with(&[(2, "theirs")]));
    repo.commit("README", &lines_with(&[(38, "the base's")]));
    let programs = ["core.fsmonitor", "diff.external", "diff.x.textconv", "diff.x.command", "merge.x.driver"];
    let programs = [&programs[..], &["filter.x.clean", "filter.y.process"]].concat();
    for top in [&repo, &work, &theirs] {
        for name in programs.iter().chain(&["reference-transaction", "post-index-change"]) {
            write_script(top.path.join("build").join(name), "echo $0 >>~/ran; exit 1");
        }
        top.write(".gitattributes", "* diff=x merge=x filter=x\n.gitattributes filter=y\n");
    }
    programs.iter().for_each(|name| _ = repo.git(&format!("config {name} build/{name}")));
    repo.git("config filter.x.required true");
    repo.git("config core.hooksPath build");

    look(&app, &lane);
    let conflicts = json!([{"lane_id": rival.id, "paths": ["README"]}]);
    wait_until("the forecast", || app.changes(&lane, "")["conflicts"] == conflicts);
    assert_eq!(fs::read_to_string(app.home.join("ran")).ok(), None);
}

#[test]
fn a_filter_that_the_user_has_installed_still_applies() {
    let app = App::start();
    let repo = app.repo("shop");
    write_script(app.bin.join("rot13"), "tr a-z n-za-m");
    repo.git("config filter.secret.clean rot13");
    repo.git("config filter.secret.smudge rot13");
    repo.write("key", "plain\n");
    repo.commit(".gitattributes", "key filter=secret\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("key", "plain\n");
    assert!(app.changed(&lane, "").is_empty());
    work.write("key", "abc\n");
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.git("show main:key"), repo.read("key")], ["nop", "abc\n"]);
}

#[test]
fn a_git_file_that_the_agent_has_pointed_elsewhere_is_not_followed() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let other = app.repo("other");
    other.commit("foreign", "x");
    work.write(".git", format!("gitdir: {}/.git\n", other.path.display()));
    work.write("new", "x");
    assert_eq!(app.changed(&lane, ""), ["new"]);
}

#[test]
fn attributes_hide_no_code_from_a_review() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.commit(".gitattributes", "*.js -diff\n");
    work.write("a.js", "hidden()\n");
    assert_eq!(app.changes(&lane, "")["files"][1]["added"], 1);
    assert!(app.cli(&["diff", "fix"]).ok().contains("+hidden()"));
}
