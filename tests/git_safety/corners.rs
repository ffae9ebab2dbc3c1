//! Histories, conflicts and checkouts that are unusual, but that people do have.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::support::{App, Lane, Repo, lines_with, write};

fn lane_on_code(app: &App) -> (Repo<'_>, Lane, Repo<'_>) {
    let repo = app.repo("shop");
    repo.write("inside/file", "x");
    repo.commit("outside/code", &lines_with(&[]));
    let (lane, work) = app.branch_off(&repo, "fix");
    (repo, lane, work)
}

#[test]
fn a_commit_that_the_base_drops_together_with_a_landing_does_not_come_back_with_it() {
    for strategy in ["squash", "merge"] {
        let app = App::start();
        let (repo, lane, work) = lane_on_code(&app);
        work.commit("one", "1");
        app.land(&lane, json!({"strategy": strategy})).ok();
        repo.commit("dropped", "x");
        app.update(&lane).ok();
        repo.git("reset --hard HEAD~2");
        assert_eq!(app.changed(&lane, ""), ["one"], "{strategy}");
    }
}

#[test]
fn a_commit_that_was_moved_from_the_base_to_a_branch_is_that_branchs_work() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("feature", "x");
    repo.git("branch moved");
    repo.git("reset --hard HEAD~");
    let lane = app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path, "fromBranch": "moved"})).created();
    assert_eq!(app.changed(&lane, ""), ["feature"]);
}

#[test]
fn a_lane_that_starts_afresh_from_before_its_landing_does_not_undo_it() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    let start = repo.git("rev-parse main");
    work.write("one", "1");
    app.land(&lane, json!({})).ok();
    work.git(&format!("switch --create next {start}"));
    work.write("two", "2");
    app.land(&lane, json!({})).ok();
    assert!(repo.has("one") && repo.has("two"));
}

#[test]
fn a_landing_of_which_the_base_has_kept_only_a_part_can_land_the_rest() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    let first = work.commit("one", "1");
    work.commit("two", "2");
    app.land(&lane, json!({"strategy": "merge"})).ok();
    repo.git("reset --hard HEAD~");
    repo.git(&format!("cherry-pick {first}"));
    app.land(&lane, json!({})).ok();
    assert!(repo.has("one") && repo.has("two"));
}

#[test]
fn a_secret_in_commits_that_were_squashed_is_still_not_pushed() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".worktreeinclude", ".env\n");
    repo.write(".env", "KEY=1");
    repo.git("clone --bare . ../remote.git");
    repo.git("remote add --fetch origin ../remote.git");
    crate::support::write_script(app.bin.join("gh"), "echo https://forge.invalid/1");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.git("add --force .env");
    work.commit("one", "1");
    work.git("rm --cached .env");
    work.git("commit --message oops");
    app.land(&lane, json!({})).ok();
    work.write("two", "2");
    assert!(app.post(&lane.at("/pull-request"), json!({})).fails(409, "EPRIVATE").contains(".env"));
}

#[test]
fn a_copied_file_does_not_make_the_tracked_files_beside_it_private() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write("build/tasks", "tracked");
    repo.git("add --force build");
    repo.commit(".worktreeinclude", "build/local\n");
    repo.write("build/local", "mine");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.git("mv build/tasks build/launch");
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.git("ls-tree -r --name-only main build"), "build/launch");
}

#[test]
fn markers_that_git_has_written_anew_are_still_a_conflict_whatever_is_chosen() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    work.write("README", "the lane's\n");
    repo.commit("README", "the base's\n");
    app.begin_conflicting_update(&lane);
    app.stop(&lane);
    work.git("checkout --conflict=diff3 README");
    app.post(&lane.at("/conflicts"), json!({"path": "README", "side": "file"})).fails(409, "ECONFLICT");
    app.land(&lane, json!({})).fails(409, "ECONFLICT");
}

#[test]
fn choosing_the_lanes_side_of_two_renames_gives_the_lanes_file() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    for (checkout, name) in [(&work, "ours"), (&repo, "theirs")] {
        checkout.remove("outside/code");
        checkout.commit(&format!("outside/{name}"), &lines_with(&[(2, name)]));
    }
    let conflicts = app.begin_conflicting_update(&lane);
    app.stop(&lane);
    while let Some(path) = app.changes(&lane, "")["unresolved"][0].as_str() {
        app.choose_side(&lane, path, "lane");
    }
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.read("outside/ours"), lines_with(&[(2, "ours")]), "{conflicts}");
    assert!(!repo.has("outside/theirs"));
}

#[test]
fn a_name_that_git_made_up_for_a_conflict_never_lands() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    work.write("both", "a file");
    repo.commit("both/inside", "a directory");
    let path = app.begin_conflicting_update(&lane)[0].take();
    app.stop(&lane);
    app.post(&lane.at("/conflicts"), json!({"path": path, "side": "lane"})).fails(409, "ECONFLICT");
    app.land(&lane, json!({})).fails(409, "ECONFLICT");
}

#[test]
fn a_conflict_in_a_name_that_is_no_text_is_left_to_git() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    let name = OsStr::from_bytes(b"caf\xe9");
    write(work.path.join(name), "the lane's\n");
    write(repo.path.join(name), "the base's\n");
    repo.commit("later", "x");
    assert!(app.post(&lane.at("/update"), json!({"resolve": true})).fails(409, "ECONFLICT").contains("UTF-8"));
    assert!(!work.has("later"));
}

#[test]
fn an_update_reaches_a_file_that_a_sparse_lane_has_outside_its_cone() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    work.git("sparse-checkout set inside");
    work.write("outside/code", lines_with(&[(2, "ours")]));
    repo.commit("outside/code", &lines_with(&[(30, "theirs")]));
    app.update(&lane).ok();
    app.land(&lane, json!({})).ok();
    let both = lines_with(&[(2, "ours"), (30, "theirs")]);
    assert_eq!([work.read("outside/code"), repo.read("outside/code")], [both.clone(), both]);
}

#[test]
fn a_hook_that_fixes_a_merged_file_and_fails_leaves_the_lane_its_fix_and_none_of_the_bases_lines() {
    let app = App::start();
    let (repo, lane, work) = lane_on_code(&app);
    work.write("outside/code", lines_with(&[(2, "untidy")]));
    repo.commit("outside/code", &lines_with(&[(30, "theirs")]));
    repo.hook("pre-commit", "grep -q untidy outside/code || exit 0; perl -pi -e s/untidy/tidy/ outside/code; exit 1");
    app.land(&lane, json!({})).fails(500, "EPROGRAM");
    assert_eq!(work.read("outside/code"), lines_with(&[(2, "tidy")]));
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.read("outside/code"), lines_with(&[(2, "tidy"), (30, "theirs")]));
}

#[test]
fn a_repo_lanes_hook_can_change_directory_before_it_stages() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.adopt(&repo, "codex");
    repo.write("web/page", "untidy");
    repo.hook("pre-commit", "cd web && echo tidy >page && git add page");
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.git("show --format= --name-only"), repo.git("show main:web/page")], ["web/page", "tidy"]);
}

#[test]
fn the_bases_newer_submodule_is_never_taken_back_and_edits_inside_one_are_named() {
    let app = App::start();
    app.repo("library");
    let repo = app.repo("shop");
    repo.git("submodule add ../library sub");
    repo.commit("README", "with a submodule");
    let (lane, work) = app.branch_off(&repo, "fix");
    let newer = app.checkout(app.home.join("library")).commit("README", "newer");
    app.checkout(repo.path.join("sub")).git("pull --quiet");
    repo.commit("later", "x");
    work.write("sub/README", "an edit that keeps it from being updated");
    assert_eq!(app.plan(&lane)["stays"], json!([{"path": "sub", "reason": "submodule"}]));

    repo.hook("pre-commit", "git add --update");
    work.write("one", "1");
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.git("rev-parse main:sub"), newer);
    app.update(&lane).ok();
    assert!(app.changed(&lane, "").is_empty());
}
