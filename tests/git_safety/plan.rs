//! One plan says what a landing takes and what it leaves, and everything that speaks of the landing agrees with it.

use std::fs::File;

use serde_json::json;

use crate::support::{App, Lane, Repo, paths_of, read, write_script};

/// A lane with one small file, a new 30 MB file and a nested repository.
fn mixed_lane(app: &App) -> (Repo<'_>, Lane, Repo<'_>) {
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("small.txt", "the lane's\n");
    File::create(work.path.join("dump.bin")).unwrap().set_len(30_000_000).unwrap();
    app.repo(work.path.join("nested-clone").to_str().unwrap());
    (repo, lane, work)
}

/// A lane that was given a copy of `secret.env`, which only an uncommitted rule in the source's checkout ignores.
fn lane_with_a_secret(app: &App) -> (Repo<'_>, Lane, Repo<'_>) {
    let repo = app.repo("shop");
    repo.commit(".worktreeinclude", "secret.env\n");
    repo.write(".gitignore", "secret.env\n");
    repo.write("secret.env", "KEY=1\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(work.read("secret.env"), "KEY=1\n");
    work.write("own", "the lane's\n");
    (repo, lane, work)
}

#[test]
fn the_base_gains_exactly_the_files_and_contents_of_the_plan() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.commit("committed", "1\n");
    work.write("pending", [0, 255]);
    work.remove("README");
    work.write("alike", "both made this change\n");
    repo.commit("alike", "both made this change\n");

    let plan = app.plan(&lane);
    assert_eq!(paths_of(&plan["files"]), ["README", "committed", "pending"]);
    assert_eq!(json!([plan["large"], plan["stays"], plan["conflicts"], plan["problem"]]), json!([[], [], [], null]));

    app.land(&lane, json!({"version": plan["version"]})).ok();
    assert_eq!(repo.git("diff --name-only main^ main"), "README\ncommitted\npending");
    let landed = json!([null, repo.git("rev-parse main:committed"), repo.git("rev-parse main:pending")]);
    assert_eq!(json!([0, 1, 2].map(|file| &plan["files"][file]["new_id"])), landed);
}

#[test]
fn a_plan_goes_stale_when_a_large_file_appears_or_changes() {
    let app = App::start();
    let (repo, lane, work) = mixed_lane(&app);
    for file in ["dump.bin", "another.bin"] {
        let version = app.plan(&lane)["version"].take();
        File::create(work.path.join(file)).unwrap().set_len(11_000_000).unwrap();
        app.land(&lane, json!({"version": version, "largeFiles": "include"})).fails(409, "ESTALE");
    }
    assert_eq!(repo.git("rev-list --count main"), "1");
}

#[test]
fn a_new_large_file_needs_a_choice_and_a_nested_repository_is_said_to_stay() {
    let app = App::start();
    let (repo, lane, work) = mixed_lane(&app);
    assert!(app.land(&lane, json!({})).fails(409, "ELARGE").contains("dump.bin"));
    assert_eq!(repo.git("rev-list --count main"), "1");

    let plan = app.plan(&lane);
    assert_eq!(paths_of(&plan["files"]), ["small.txt"]);
    assert_eq!(plan["large"], json!(["dump.bin"]));
    assert_eq!(plan["stays"][0]["path"].as_str().unwrap().trim_end_matches('/'), "nested-clone");
    assert_eq!(plan["stays"][0]["reason"], "repository");

    app.land(&lane, json!({"largeFiles": "leave"})).ok();
    assert_eq!(repo.git("diff --name-only main^ main"), "small.txt");
    assert_eq!(app.plan(&lane)["large"], json!(["dump.bin"]));

    app.land(&lane, json!({"largeFiles": "include"})).ok();
    assert_eq!(repo.git("diff --name-only main^ main"), "dump.bin");
    assert_eq!(repo.git("cat-file -s main:dump.bin"), "30000000");
    assert!(work.has("dump.bin") && work.has("nested-clone/README"));
}

#[test]
fn the_command_line_names_what_goes_and_what_stays() {
    let app = App::start();
    let (repo, _, _) = mixed_lane(&app);
    let printed = app.cli(&["land", "fix", "--dry-run"]).ok();
    for name in ["small.txt", "dump.bin", "nested-clone"] {
        assert!(printed.contains(name), "{printed}");
    }
    app.cli(&["land", "fix"]).fails("ELARGE");
    assert_eq!(repo.git("rev-list --count main"), "1");

    app.cli(&["land", "fix", "--large-files", "leave"]).ok();
    assert_eq!(repo.git("diff --name-only main^ main"), "small.txt");
}

#[test]
fn the_reviewer_and_the_brief_name_what_goes_and_what_stays() {
    let app = App::start();
    let (_, lane, _) = mixed_lane(&app);
    // The link is removed first, since writing through it would change the shared stub.
    std::fs::remove_file(app.bin.join("claude")).unwrap();
    write_script(app.bin.join("claude"), r#"case "$*" in *--tools*) cat >~/prompt ;; *) exec codex "$@" ;; esac"#);

    app.post(&lane.at("/review"), json!({"wait": true})).ok();
    let prompt = read(app.home.join("prompt"));
    let brief = app.get(&lane.at("/handoff")).text();
    for name in ["small.txt", "dump.bin", "nested-clone"] {
        assert!(prompt.contains(name), "{name} in {prompt}");
        assert!(brief.contains(name), "{name} in {brief}");
    }
}

#[test]
fn a_pull_request_and_a_repo_lanes_commit_need_the_same_choice() {
    let app = App::start();
    let (repo, lane, _) = mixed_lane(&app);
    let origin = repo.add_origin();
    app.stub_gh();
    app.post(&lane.at("/pull-request"), json!({})).fails(409, "ELARGE");
    app.post(&lane.at("/pull-request"), json!({"largeFiles": "leave"})).ok();
    assert_eq!(origin.git("diff --name-only main fix"), "small.txt");

    let repo_lane = app.adopt(&repo, "claude");
    repo.write("mine.txt", "mine\n");
    File::create(repo.path.join("mine.bin")).unwrap().set_len(10_000_001).unwrap();
    app.land(&repo_lane, json!({})).fails(409, "ELARGE");
    app.land(&repo_lane, json!({"largeFiles": "leave"})).ok();
    assert_eq!([repo.git("diff --name-only main^ main"), repo.status()], ["mine.txt", "?? mine.bin"]);
}

#[test]
fn an_update_does_not_commit_a_large_file_behind_the_users_back() {
    let app = App::start();
    let (repo, lane, _) = mixed_lane(&app);
    repo.commit("later", "the base's\n");
    app.update(&lane).ok();
    app.land(&lane, json!({})).fails(409, "ELARGE");
}

#[test]
fn a_file_that_was_copied_because_it_is_ignored_is_never_pushed() {
    let app = App::start();
    let (repo, lane, _) = lane_with_a_secret(&app);
    let origin = repo.add_origin();
    app.stub_gh();
    app.post(&lane.at("/pull-request"), json!({})).ok();
    assert_eq!(origin.git("diff --name-only main fix"), "own");
}

#[test]
fn a_file_that_was_copied_because_it_is_ignored_is_never_merged_or_landed() {
    let app = App::start();
    let (repo, lane, work) = lane_with_a_secret(&app);
    assert_eq!(app.changed(&lane, ""), ["own"]);
    assert_eq!(app.plan(&lane)["stays"], json!([{"path": "secret.env", "reason": "private"}]));

    repo.git("commit --allow-empty --message later");
    app.update(&lane).ok();
    work.write("secret.env", "KEY=2\n");
    app.land(&lane, json!({"strategy": "merge"})).ok();
    assert_eq!(repo.git("log --all --full-history --format=%s -- secret.env"), "");
    assert_eq!([repo.read("secret.env"), work.read("secret.env")], ["KEY=1\n", "KEY=2\n"]);
}

#[test]
fn a_copied_secret_that_the_agent_has_committed_stops_a_push_even_once_it_is_deleted() {
    let app = App::start();
    let (repo, lane, work) = lane_with_a_secret(&app);
    let origin = repo.add_origin();
    app.stub_gh();
    work.git("add --force own secret.env");
    work.git("commit --message everything");
    for route in ["/pull-request", "/land"] {
        assert!(app.post(&lane.at(route), json!({})).fails(409, "EPRIVATE").contains("secret.env"));
    }

    work.git("rm --cached secret.env");
    work.git("commit --message oops");
    app.post(&lane.at("/pull-request"), json!({})).fails(409, "EPRIVATE");
    app.land(&lane, json!({"strategy": "merge"})).fails(409, "EPRIVATE");
    assert_eq!(origin.branches(), ["main"]);
}

#[test]
fn the_plan_shows_the_bases_unpushed_commits_that_a_pull_request_would_publish() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.add_origin();
    let (first, first_work) = app.branch_off(&repo, "first");
    first_work.write("unpushed", "1\n");
    assert_eq!(app.plan(&first)["push"]["other_commits"], json!([]));
    app.land(&first, json!({"message": "Landed only here"})).ok();

    let (second, second_work) = app.branch_off(&repo, "second");
    second_work.write("own", "2\n");
    let plan = app.plan(&second);
    assert_eq!(paths_of(&plan["files"]), ["own"]);
    assert_eq!(plan["push"]["remote"], "origin");
    assert_eq!(plan["push"]["other_commits"], json!([repo.git("log -1 --oneline main")]));
}

#[test]
fn a_submodule_commit_that_only_the_lane_has_is_not_recorded() {
    let app = App::start();
    let repo = app.repo("shop");
    let library = app.repo("library").add_origin();
    repo.git(&format!("submodule add {} vendor", library.path.display()));
    let base = repo.commit("README", "with a library\n");
    let origin = repo.add_origin();
    app.stub_gh();
    let (lane, work) = app.branch_off(&repo, "fix");
    let vendor = app.checkout(work.path.join("vendor"));
    let commit = vendor.commit("README", "newer\n");

    for route in ["/land", "/pull-request"] {
        assert!(app.post(&lane.at(route), json!({})).fails(409, "ESUBMODULE").contains("vendor"));
    }
    assert_eq!(app.plan(&lane)["problem"]["code"], "ESUBMODULE");
    assert_eq!(repo.git("rev-parse main"), base);
    assert_eq!(origin.branches(), ["main"]);

    vendor.git("push origin HEAD:main");
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.git("rev-parse main:vendor"), commit);
}
