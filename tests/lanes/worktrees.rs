//! Making worktree lanes, wholly or not at all.

use std::collections::BTreeSet;
use std::{fs, thread};

use rustix::process::Signal;
use serde_json::json;
use walkdir::WalkDir;

use crate::support::{App, Repo, is_alive, read, signal, wait_until, write};

const WORKTREE: &str = "/api/lanes/worktree";

#[track_caller]
fn assert_nothing_made(app: &App, repo: &Repo, branches: &[&str]) {
    assert!(app.lanes().is_empty());
    assert_eq!(repo.branches(), branches);
    assert_eq!(repo.worktree_count(), 0);
    assert_eq!(WalkDir::new(app.data.join("worktrees")).min_depth(2).into_iter().flatten().count(), 0);
}

#[test]
fn a_worktree_is_made_in_the_data_directory_and_leaves_the_source_alone() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write("README", "uncommitted\n");
    let request = json!({"sourceRepo": "~/shop/", "title": "Fix login", "tool": "codex", "pipeline": "bugfix"});
    let lane = app.post(WORKTREE, request).created();

    let fields = ["kind", "branch", "base_branch", "tool", "pipeline"].map(|field| lane[field].clone());
    assert_eq!(fields, ["worktree", "fix-login", "main", "codex", "bugfix"]);
    assert_eq!(lane["source_repo"], json!(repo.path));
    assert!(lane.cwd.starts_with(app.data.join("worktrees")));
    assert_eq!(read(lane.cwd.join("README")), "first\n");
    assert_eq!(repo.git("status --short --branch"), "## main\n M README");
    assert_eq!(app.post("/api/lanes/ensure", json!({"cwd": lane.cwd})).ok()["lane"]["id"], lane.id);
}

#[test]
fn any_title_is_kept_and_gives_a_free_valid_branch() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("branch feat");
    repo.git("tag v1");
    for (title, branch) in [
        ("Sửa lỗi đăng nhập", "sua-loi-dang-nhap"),
        ("中文", "zhong-wen"),
        ("!!!", "lane"),
        ("???", "lane-2"),
        ("feat/x", "feat-x"),
        ("feat", "feat-2"),
        ("v1", "v1-2"),
        ("x.lock", "x-lock"),
        ("-D", "d"),
        (&"a".repeat(300), &"a".repeat(48)),
    ] {
        let lane = app.worktree(&repo, title);
        assert_eq!([&lane["title"], &lane["branch"]], [title, branch]);
    }
}

#[test]
fn a_removed_lanes_name_can_be_used_again() {
    let app = App::start();
    let repo = app.repo("shop");
    let first = app.worktree(&repo, "fix");
    app.delete(&first.at("")).ok();
    let second = app.worktree(&repo, "fix");
    assert_eq!(second["branch"], "fix-2");
    app.delete(&second.at("?deleteBranch=true")).ok();
    let third = app.worktree(&repo, "fix");
    assert_eq!(third["branch"], "fix-2");
    assert_ne!(third.cwd, second.cwd);
}

#[test]
fn the_base_is_any_revision_and_a_branch_wins_over_a_tag() {
    let app = App::start();
    let repo = app.repo("shop");
    let old = repo.git("rev-parse HEAD");
    repo.git("tag v1");
    repo.git("tag gốc");
    let new = repo.commit("README", "second\n");
    repo.git("branch gốc");
    for (base, commit) in [("v1", &old), ("main~1", &old), (&old, &old), ("go\u{302}\u{301}c", &new), ("", &new)] {
        let lane = app.post(WORKTREE, json!({"sourceRepo": repo.path, "base": base})).created();
        assert_eq!(&app.checkout(&lane.cwd).git("rev-parse HEAD"), commit, "{base}");
    }
}

#[test]
fn the_source_may_be_a_subdirectory_another_worktree_or_bare() {
    let app = App::start();
    let repo = app.repo("shop");
    let first = app.worktree(app.directory("shop/src"), "first");
    let second = app.worktree(&first.cwd, "second");
    assert_eq!([&first["source_repo"], &second["source_repo"]], [&json!(repo.path); 2]);
    assert_eq!(second["base_branch"], "first");

    repo.git("clone --bare . ../bare.git");
    let lane = app.worktree("~/bare.git", "third");
    assert_eq!(read(lane.cwd.join("README")), "first\n");
    assert!(app.delete(&lane.at("")).ok()["trash"].is_string());
}

#[test]
fn a_bad_field_makes_nothing() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("branch feat");
    repo.git("branch old/one");
    app.checkout(app.directory("unborn")).git("init");
    let long = "x".repeat(300);
    let cases: [(&str, &str, &[&str]); 5] = [
        ("sourceRepo", "EBADREPO", &["", "shop", "~/absent", "~", "~/unborn", "~/shop/README"]),
        ("branch", "EBADBRANCH", &["-D", "a b", "a..b", "x.lock", "HEAD", "@", "@{-1}", "a\0", "refs/heads/x", &long]),
        ("branch", "EBADBRANCH", &["main", "feat/x", "old", "FEAT"]),
        ("base", "EBADBASE", &["absent", "--all", "^main", "main..feat", "main:README", "a\0", &"0".repeat(40)]),
        ("tool", "EBADTOOL", &["gemini"]),
    ];
    for (field, code, values) in cases {
        for value in values {
            let mut request = json!({"sourceRepo": repo.path});
            request[field] = json!(value);
            app.post(WORKTREE, request).fails(400, code);
        }
    }
    app.post(WORKTREE, json!({"sourceRepo": repo.path, "pipeline": "none"})).fails(400, "EBADPIPELINE");
    assert_nothing_made(&app, &repo, &["feat", "main", "old/one"]);
}

#[test]
fn a_failing_hook_is_quoted_and_leaves_nothing_whatever_it_did() {
    let app = App::start();
    let repo = app.repo("shop");
    let once = "[ -n \"$NESTED\" ] && exit; export NESTED=1";
    for deed in ["echo x >litter", "git switch -q --detach"] {
        repo.hook("post-checkout", &format!("{once}; {deed}; echo 'git-lfs was not found' >&2; exit 2"));
        let message = app.post(WORKTREE, json!({"sourceRepo": repo.path})).fails(500, "EPROGRAM");
        assert!(message.contains("git-lfs was not found"), "{message}");
        assert_nothing_made(&app, &repo, &["main"]);
    }
}

#[test]
fn a_hook_that_leaves_a_process_running_does_not_hold_the_request() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.hook("post-checkout", "sleep 60 & printf %s $! >~/indexer");
    app.worktree(&repo, "fix");
    let indexer = read(app.home.join("indexer")).parse().unwrap();
    assert!(is_alive(indexer));
    signal(indexer, Signal::KILL);
}

#[test]
fn something_already_at_the_worktrees_path_is_left_alone() {
    let app = App::start();
    let repo = app.repo("shop");
    let squatter = app.data.join("worktrees/shop/1-fix");
    repo.git(&format!("worktree add -b mine {}", squatter.display()));
    write(squatter.join("notes"), "mine");
    app.post(WORKTREE, json!({"sourceRepo": repo.path, "title": "fix"})).json(500);
    assert_eq!(read(squatter.join("notes")), "mine");
    assert_eq!(repo.branches(), ["main", "mine"]);
    assert_eq!(app.worktree(&repo, "fix")["branch"], "fix");
}

#[test]
fn eight_at_once_each_get_their_own_branch() {
    let app = App::start();
    let repo = app.repo("shop");
    let create = || app.worktree(&repo, "same")["branch"].to_string();
    let branches = thread::scope(|scope| [(); 8].map(|()| scope.spawn(create)).map(|call| call.join().unwrap()));
    assert_eq!(BTreeSet::from(branches).len(), 8);
    assert_eq!(repo.worktree_count(), 8);
}

#[test]
fn a_creation_that_a_kill_cuts_off_is_undone_at_the_next_start() {
    let mut app = App::start();
    let (source, gate) = (app.repo("shop").path, app.home.join("gate"));
    app.checkout(&source).hook("post-checkout", ": >~/gate; while [ -e ~/gate ]; do sleep 0.1; done");
    let (client, request) = (app.clone(), json!({"sourceRepo": source}).to_string());
    let call = thread::spawn(move || client.try_send("POST", WORKTREE, &request).is_err());
    wait_until("the hook", || gate.exists());
    app.restart();
    assert!(call.join().unwrap());
    fs::remove_file(gate).unwrap();

    assert_nothing_made(&app, &app.checkout(&source), &["main"]);
    assert_eq!(app.lane("claude").id, 2);
}
