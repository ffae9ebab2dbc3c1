//! What removing a lane refuses, and what it never touches.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{App, Lane, is_alive, read, write};

/// What blocks the lane's removal, each as `kind name`. The plan and the refusal must agree.
#[track_caller]
fn blockers(app: &App, lane: &Lane) -> Vec<String> {
    let (plan, refusal) = (app.get(&lane.at("/removal")).list("unsaved"), app.delete(&lane.at("")));
    assert!(refusal.fails(409, "EUNSAVED").contains(plan[0]["name"].as_str().unwrap()));
    assert_eq!(refusal.json(409)["error"]["unsaved"], json!(plan));
    plan.iter().map(|item| format!("{} {}", item["kind"].as_str().unwrap(), item["name"].as_str().unwrap())).collect()
}

#[test]
fn an_adopted_directory_is_only_forgotten() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("worktree add -b by-hand ../by-hand");
    let directories =
        [repo.path.clone(), app.home.join("by-hand"), app.directory("by-hand/src"), app.directory("plain")];
    for lane in directories.each_ref().map(|directory| app.adopt(directory, "claude")) {
        write(lane.cwd.join("notes"), "mine");
        assert!(app.delete(&lane.at("?force=true&deleteBranch=true")).ok()["trash"].is_null());
    }
    assert_eq!(directories.map(|directory| read(directory.join("notes"))), ["mine"; 4]);
    assert_eq!((repo.branches(), repo.worktree_count()), (vec!["by-hand".into(), "main".into()], 1));
    assert!(app.lanes().is_empty() && app.get("/api/trash").list("entries").is_empty());
}

#[test]
fn unsaved_work_is_listed_whatever_git_is_set_to_hide_and_the_agent_keeps_running() {
    let app = App::start();
    let repo = app.repo("shop");
    for file in ["assumed", "skipped", "deleted", "untouched"] {
        repo.commit(file, "old");
    }
    repo.git("config status.showUntrackedFiles no");
    let lane = app.worktree(&repo, "fix");
    let (agent, work) = (app.launch(&lane, json!({})), app.checkout(&lane.cwd));
    work.git("update-index --assume-unchanged assumed untouched");
    work.git("update-index --skip-worktree skipped");
    work.git("rm deleted");
    for file in ["README", "assumed", "skipped", "ghi chú.txt", ".env"] {
        work.write(file, "new");
    }
    let expected = ["changed README", "changed deleted", "untracked ghi chú.txt", "changed assumed", "changed skipped"];
    assert_eq!(blockers(&app, &lane), expected);
    assert!(is_alive(agent.pid));
}

#[test]
fn ignored_files_and_commits_on_the_branch_need_no_force() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    let work = app.checkout(&lane.cwd);
    let commit = work.commit("feature", "done");
    work.write(".env", "KEY=1");
    work.write("build/out", "");
    let plan = json!({"unsaved": [], "ignored": [".env", "build/"], "branch": "fix", "unmerged_commits": 1});
    assert_eq!(app.get(&lane.at("/removal")).ok(), plan);

    let removed = app.delete(&lane.at("")).ok();
    assert_eq!(read(format!("{}/files/.env", removed["trash"].as_str().unwrap())), "KEY=1");
    assert_eq!((repo.git("rev-parse fix"), repo.worktree_count(), lane.cwd.exists()), (commit, 0, false));
}

#[test]
fn a_commit_on_a_detached_head_is_unsaved() {
    let app = App::start();
    let lane = app.worktree(app.repo("shop"), "fix");
    let work = app.checkout(&lane.cwd);
    work.git("switch --detach");
    let commit = work.commit("orphan", "");
    assert_eq!(blockers(&app, &lane), [format!("commit {} orphan", &commit[..7])]);
}

#[test]
fn deleting_the_branch_is_refused_while_it_is_checked_out_and_leaves_a_rescue_ref() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    let work = app.checkout(&lane.cwd);
    let commit = work.commit("feature", "done");
    work.git("switch --detach");
    repo.git("switch fix");
    assert_eq!(app.get(&lane.at("/removal")).ok()["unmerged_commits"], 1);
    app.delete(&lane.at("?force=true&deleteBranch=true")).fails(409, "EINUSE");
    assert!(lane.cwd.exists());

    repo.git("switch main");
    app.delete(&lane.at("?deleteBranch=true")).ok();
    app.delete("/api/trash").ok();
    assert_eq!(repo.branches(), ["main"]);
    assert_eq!(repo.git("for-each-ref --format=%(objectname) refs/agenthub"), commit);
}

#[test]
fn work_in_a_submodule_is_unsaved_but_a_clean_one_needs_no_force() {
    let app = App::start();
    let (repo, library) = (app.repo("shop"), app.repo("library"));
    repo.git(&format!("submodule add {} lib", library.path.display()));
    repo.git("commit --message lib");
    repo.git("config submodule.lib.ignore all");
    let [clean, dirty] = ["clean", "dirty"].map(|title| app.worktree(&repo, title));
    for lane in [&clean, &dirty] {
        app.checkout(&lane.cwd).git("submodule update --init");
    }
    app.delete(&clean.at("")).ok();

    let inner = app.checkout(dirty.cwd.join("lib"));
    inner.write("README", "edited");
    assert_eq!(blockers(&app, &dirty), ["changed lib/README"]);
    inner.git("switch -c unpushed");
    let commit = inner.commit("README", "edited");
    inner.git("switch --detach HEAD~1");
    assert_eq!(blockers(&app, &dirty), [format!("commit lib/{} README", &commit[..7])]);

    app.delete(&dirty.at("?force=true")).ok();
    app.post(&format!("/api/trash/{}/restore", dirty.id), json!({})).ok();
    assert_eq!(inner.git("rev-parse unpushed"), commit);
}

#[test]
fn a_worktree_removed_behind_our_back_is_missing_and_can_be_deleted() {
    let app = App::start();
    let repo = app.repo("shop");
    let [by_git, by_rm] = ["by-git", "by-rm"].map(|title| app.worktree(&repo, title));
    repo.git(&format!("worktree remove {}", by_git.cwd.display()));
    fs::remove_dir_all(&by_rm.cwd).unwrap();
    for lane in [by_git, by_rm] {
        assert_eq!(app.show(&lane)["status"], "missing");
        app.delete(&lane.at("")).ok();
        app.delete(&lane.at("")).fails(404, "ENOTFOUND");
    }
    assert_eq!(repo.worktree_count(), 0);
}

#[test]
fn whatever_has_taken_a_worktrees_place_is_left_alone() {
    let app = App::start();
    let repo = app.repo("shop");
    let [replaced, linked] = ["replaced", "linked"].map(|title| app.worktree(&repo, title));
    fs::remove_dir_all(&replaced.cwd).unwrap();
    repo.git(&format!("worktree move {} ../moved", linked.cwd.display()));
    symlink(app.home.join("moved"), &linked.cwd).unwrap();
    for lane in [replaced, linked] {
        write(lane.cwd.join("notes"), "mine");
        app.delete(&lane.at("?force=true")).ok();
        app.delete("/api/trash").ok();
        assert_eq!(read(lane.cwd.join("notes")), "mine");
    }
    assert_eq!(app.checkout(app.home.join("moved")).git("status --short"), "?? notes");
}

#[test]
fn a_worktree_that_git_cannot_check_needs_force() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    fs::remove_dir_all(&repo.path).unwrap();
    assert!(blockers(&app, &lane)[0].starts_with("unchecked"));
    let removed = app.delete(&lane.at("?force=true")).ok();
    assert_eq!(read(format!("{}/files/README", removed["trash"].as_str().unwrap())), "first\n");
}

#[test]
fn a_worktree_that_holds_another_lane_stays() {
    let app = App::start();
    let outer = app.worktree(app.repo("shop"), "fix");
    fs::create_dir(outer.cwd.join("web")).unwrap();
    app.adopt(outer.cwd.join("web"), "codex");
    assert!(app.delete(&outer.at("?force=true")).fails(409, "EINUSE").contains("web"));
}

#[test]
fn the_lanes_own_processes_are_stopped_and_others_are_reported() {
    let app = App::start();
    let lane = app.worktree(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    let script = r#"while :; do mkdir -p "$PWD/build"; echo x >>"$PWD/build/log"; sleep 0.05; done & echo $!"#;
    let writer = app.ask(&agent, script).parse().unwrap();
    let mut shell = app.socket(&lane.at("/shell")).unwrap();
    let mut outsider = app.command("sleep").arg("60").current_dir(&lane.cwd).spawn().unwrap();

    let removed = app.delete(&lane.at(""));
    outsider.kill().and_then(|()| outsider.wait()).unwrap();
    assert_eq!(removed.ok()["leftovers"], json!([{"pid": outsider.id(), "name": "sleep"}]));
    shell.closes();
    assert!(!is_alive(writer) && !lane.cwd.exists() && app.sessions().is_empty());
    assert_eq!(app.runs(&lane)[0]["status"], "stopped");
}

#[test]
fn a_worktree_that_holds_another_lanes_repository_stays() {
    let app = App::start();
    let outer = app.worktree(app.repo("shop"), "outer");
    app.worktree(app.repo(outer.cwd.join("build/library").to_str().unwrap()), "inner");
    assert!(app.delete(&outer.at("?force=true")).fails(409, "EINUSE").contains("inner"));
}
