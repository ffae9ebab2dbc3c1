//! Pushing a lane and opening its pull request, with a stub for `gh` and a remote on the disk.

use serde_json::json;

use crate::support::{App, Repo, read, write_script};

const ADDRESS: &str = "https://forge.invalid/shop/pull/7";

/// Gives the repository a remote, and the `PATH` a `gh` that opens one pull request.
fn publish<'a>(app: &'a App, repo: &Repo) -> Repo<'a> {
    let remote = app.checkout(app.directory("remote.git"));
    remote.git("init --bare");
    repo.git(&format!("remote add origin {}", remote.path.display()));
    repo.git("push origin main");
    let refusal = format!("printf 'a pull request already exists:\\n{ADDRESS}\\n' >&2; exit 1");
    let script = format!("if [ -e ~/opened ]; then {refusal}; fi; printf '%s|' \"$@\" >~/opened; echo {ADDRESS}");
    write_script(app.bin.join("gh"), &script);
    remote
}

#[test]
fn pending_work_is_committed_and_pushed_and_a_second_push_joins_the_same_request() {
    let app = App::start();
    let repo = app.repo("shop");
    let (remote, base) = (publish(&app, &repo), repo.git("rev-parse main"));
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "1");
    let opened = app.post(&lane.at("/pull-request"), json!({"message": "Fix it\n\nBecause."})).ok();
    assert_eq!(opened["url"], ADDRESS);
    assert_eq!(read(app.home.join("opened")), "pr|create|--head|fix|--base|main|--title|Fix it|--body|Because.|");
    assert_eq!([remote.git("show fix:new"), work.git("status --short")], ["1", ""]);

    work.write("new", "2");
    assert_eq!(app.cli(&["land", "fix", "--pull-request"]).ok(), ADDRESS);
    assert_eq!([remote.git("show fix:new"), repo.git("rev-parse main")], ["2", &base]);
    assert_eq!(remote.git("for-each-ref --format=%(refname)"), "refs/heads/fix\nrefs/heads/main");

    work.git("commit --amend --message rewritten");
    app.post(&lane.at("/pull-request"), json!({})).fails(500, "EPROGRAM");
    assert_eq!(remote.git("log -1 --format=%s fix"), "fix");
}

#[test]
fn nothing_is_committed_or_pushed_unless_a_request_could_follow() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let open = || app.post(&lane.at("/pull-request"), json!({}));
    open().fails(409, "ENOREMOTE");
    let remote = publish(&app, &repo);
    let before = remote.git("for-each-ref");
    open().fails(409, "ENOCHANGES");

    work.write("new", "1");
    work.git("switch --detach");
    open().fails(409, "EBADBRANCH");
    repo.git("switch --detach");
    work.git("switch main");
    open().fails(409, "EBADBRANCH");
    work.git("switch fix");
    std::fs::remove_file(app.bin.join("gh")).unwrap();
    open().fails(500, "ENOPROGRAM");
    assert_eq!([remote.git("for-each-ref"), work.git("status --short")], [&before, "?? new"]);
}

#[test]
fn a_hook_that_the_lane_has_hidden_from_git_needs_confirmation_too() {
    let app = App::start();
    let repo = app.repo("shop");
    publish(&app, &repo);
    repo.git("config core.hooksPath build/hooks");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "1");
    for top in [&repo, &work] {
        write_script(top.path.join("build/hooks/commit-msg"), "true");
    }
    write_script(work.path.join("build/hooks/pre-push"), ": >~/ran");
    let refusal = app.post(&lane.at("/pull-request"), json!({})).fails(409, "EHOOKS");
    assert!(refusal.contains("pre-push") && !refusal.contains("commit-msg") && !app.home.join("ran").exists());
    app.post(&lane.at("/pull-request"), json!({"confirmHooks": true})).ok();
    assert!(app.home.join("ran").exists());
}
