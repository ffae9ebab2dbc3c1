//! Commits that only a removed worktree holds are kept in the trash, named before they go, and never published.

use serde_json::{Value, json};

use crate::support::{App, Lane, Ran, Repo};

fn collect_garbage(repo: &Repo) {
    repo.git("reflog expire --expire=now --all");
    repo.git("gc --prune=now");
}

fn restore(app: &App, lane: &Lane) {
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).ok();
}

fn commits_in_trash(app: &App) -> Value {
    app.get("/api/trash").ok()["entries"][0]["commits"].take()
}

fn has_object(app: &App, repo: &Repo, object: &str) -> bool {
    Ran::of(app.command("git").current_dir(&repo.path).args(["cat-file", "-e", object])).code == Some(0)
}

#[test]
fn a_detached_commit_is_named_by_the_api_and_the_command_line() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "Spike");
    work.commit("on-the-branch", "stays\n");
    work.git("switch --detach");
    work.commit("detached", "goes\n");
    let named = work.git("log -1 --format=%h") + " detached";
    app.delete(&lane.at("?force=true")).ok();
    collect_garbage(&repo);

    assert_eq!(commits_in_trash(&app), json!([named]));
    for command in [&["trash"][..], &["trash", "empty"]] {
        let printed = app.cli(command).ok();
        assert!(printed.contains(&format!("“Spike”:\n  {named}")), "{printed}");
    }
}

#[test]
fn commits_that_only_the_reflog_or_a_merge_reaches_outlast_garbage_collection() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("switch -c theirs");
    let merged = repo.commit("theirs", "merged\n");
    repo.git("switch main");
    let (lane, work) = app.branch_off(&repo, "fix");
    let dropped = work.commit("dropped", "reset away\n");
    work.git("reset --hard HEAD~1");
    work.git("merge --no-ff --no-commit theirs");
    repo.git("branch -D theirs");
    app.delete(&lane.at("?force=true")).ok();
    collect_garbage(&repo);
    assert_eq!(commits_in_trash(&app).as_array().unwrap().len(), 2);

    restore(&app, &lane);
    assert_eq!(work.git(&format!("show {dropped}:dropped")), "reset away");
    work.git("commit --no-edit");
    assert_eq!(work.git("rev-parse HEAD^2"), merged);
    work.git("fsck");
}

#[test]
fn a_branch_that_is_deleted_later_is_kept_and_named_too() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let tip = work.commit("work", "done\n");
    app.delete(&lane.at("")).ok();
    assert_eq!(commits_in_trash(&app), json!([]));
    repo.git("branch -D fix");
    collect_garbage(&repo);
    assert_eq!(commits_in_trash(&app), json!([format!("{tip:.7} work")]));

    restore(&app, &lane);
    assert_eq!(repo.git("rev-parse fix"), tip);
}

#[test]
fn a_submodules_own_commit_is_named() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git(&format!("submodule add {} lib", app.repo("library").path.display()));
    repo.git("commit --message lib");
    let lane = app.worktree(&repo, "fix");
    let commit = app.checkout(lane.cwd.join("lib")).commit("patch", "only here\n");
    app.delete(&lane.at("?force=true")).ok();
    assert_eq!(commits_in_trash(&app), json!([format!("lib/{commit:.7} patch")]));
}

#[test]
fn a_mirror_gets_nothing_that_only_the_trash_holds() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let withdrawn = work.commit("password", "committed by mistake\n");
    work.git("reset --hard HEAD~1");
    work.write(".env", "KEY=1\n");
    work.git("add --force .env");
    let staged = work.git("rev-parse :.env");
    app.delete(&lane.at("?force=true")).ok();

    let mirror = app.checkout(app.directory("mirror"));
    mirror.git("init --bare");
    repo.git("push --mirror ../mirror");
    assert!(!has_object(&app, &mirror, &withdrawn) && !has_object(&app, &mirror, &staged));
}

#[test]
fn only_what_the_repository_lacks_is_copied_to_the_trash() {
    let app = App::start();
    let repo = app.repo("shop");
    let shared = repo.commit("large", "shared\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("staged", "new\n");
    work.git("add staged");
    let bin = app.delete(&lane.at("?force=true")).ok()["trash"].as_str().unwrap().to_owned();

    let files = std::fs::read_dir(format!("{bin}/objects/pack")).unwrap().map(|entry| entry.unwrap().path());
    let packs: Vec<_> = files.filter(|file| file.extension().unwrap() == "idx").collect();
    let packed = repo.git(&format!("verify-pack -v {}", packs[0].display()));
    assert_eq!(packed.matches(" blob ").count(), 1, "{packed}");
    assert!(!packed.contains(&shared));
}
