//! A new lane is listed while its worktree is filled, can be cancelled, and holds up no other.

use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

use crate::support::{App, Lane, Reply, Repo, is_alive, read, wait_for, wait_until, write, write_script};

/// Shell commands that note their process, and never end by themselves while the test's home is there.
const HANG: &str = "echo $$ >~/stuck.new; mv ~/stuck.new ~/stuck; while [ -d ~ ]; do sleep 0.1; done";

struct Stuck {
    /// The lane's address in the API.
    path: String,
    lane: Value,
    process: u32,
    call: JoinHandle<Result<Reply, ureq::Error>>,
}

/// Adds a lane, and returns once something of the repository's has reached [`HANG`].
fn add_stuck(app: &App, repo: &Repo) -> Stuck {
    let client = (**app).clone();
    let request = json!({"sourceRepo": repo.path, "title": "stuck"}).to_string();
    let call = thread::spawn(move || client.try_send("POST", "/api/lanes/worktree", &request));
    let process = wait_for("the hang", || std::fs::read_to_string(app.home.join("stuck")).ok()?.trim().parse().ok());
    let lane = app.lanes().into_iter().find(|lane| lane["title"] == "stuck").expect("the lane isn't listed");
    Stuck { path: format!("/api/lanes/{}", lane["id"]), lane, process, call }
}

impl Stuck {
    fn doing(&self) -> Value {
        json!([self.lane["operation"]["kind"], self.lane["operation"]["step"]])
    }

    /// The reply to the request that added the lane, once the process that hung has ended.
    fn reply(self) -> Reply {
        wait_until("the stuck process to end", || !is_alive(self.process));
        self.call.join().unwrap().unwrap()
    }
}

#[track_caller]
fn assert_undone(app: &App, repo: &Repo) {
    assert!(app.lanes().is_empty());
    assert_eq!(repo.branches(), ["main"]);
    assert_eq!(repo.worktree_count(), 0);
    assert_eq!(app.data.join("worktrees/shop").read_dir().unwrap().count(), 0);
}

fn hang_in_filter(app: &App, repo: &Repo) {
    repo.commit(".gitattributes", "README filter=slow\n");
    write_script(app.bin.join("slow"), HANG);
    repo.git("config filter.slow.smudge slow");
}

#[test]
fn a_lane_with_a_stuck_hook_is_listed_and_unusable_until_it_is_cancelled() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.hook("post-checkout", HANG);
    let stuck = add_stuck(&app, &repo);
    assert_eq!(stuck.doing(), json!(["create", "hooks"]));
    assert_eq!(stuck.lane["branch"], "stuck");
    assert!(app.cli(&["ls"]).ok().contains("Being created"));
    for action in ["start", "land"] {
        app.post(&format!("{}/{action}", stuck.path), json!({})).fails(409, "ECREATING");
    }
    let adopted = app.post("/api/lanes/ensure", json!({"cwd": stuck.lane["cwd"]})).ok();
    assert_eq!(adopted["lane"]["id"], stuck.lane["id"]);

    app.delete(&format!("{}/operation", stuck.path)).ok();
    assert_undone(&app, &repo);
    stuck.reply().fails(409, "ECANCELLED");
}

#[test]
fn removing_a_lane_that_is_stuck_in_its_checkout_undoes_it() {
    let app = App::start();
    let repo = app.repo("shop");
    hang_in_filter(&app, &repo);
    let stuck = add_stuck(&app, &repo);
    assert_eq!(stuck.doing(), json!(["create", "files"]));

    assert!(app.delete(&stuck.path).ok()["trash"].is_null());
    assert_undone(&app, &repo);
    stuck.reply().fails(409, "ECANCELLED");
}

#[test]
fn a_stuck_creation_holds_up_no_other_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    let earlier = app.worktree(&repo, "earlier");
    repo.hook("post-checkout", &format!("case $PWD in *-stuck) {HANG}; esac"));
    let stuck = add_stuck(&app, &repo);

    assert!(app.worktree(&repo, "later")["operation"].is_null());
    app.delete(&earlier.at("?deleteBranch=true")).ok();
    app.delete(&stuck.path).ok();
    assert_eq!(repo.branches(), ["later", "main"]);
}

#[test]
fn a_kill_during_the_checkout_undoes_the_lane_and_ends_the_filter() {
    let mut app = App::start();
    let source = app.repo("shop").path;
    hang_in_filter(&app, &app.checkout(&source));
    let stuck = add_stuck(&app, &app.checkout(&source));
    app.restart();
    wait_until("the filter to end", || !is_alive(stuck.process));
    assert_undone(&app, &app.checkout(&source));
}

#[test]
fn cancelling_the_submodules_keeps_the_lane_with_a_warning() {
    let app = App::start();
    let repo = app.repo("shop");
    let commit = repo.git("rev-parse HEAD");
    repo.commit(".gitmodules", "[submodule \"lib\"]\npath = lib\nurl = slow::lib\n");
    repo.git(&format!("update-index --add --cacheinfo 160000,{commit},lib"));
    repo.git("commit --message lib");
    repo.git("config --global protocol.slow.allow always");
    write_script(app.bin.join("git-remote-slow"), HANG);
    let stuck = add_stuck(&app, &repo);
    assert_eq!(stuck.doing(), json!(["create", "submodules"]));

    app.delete(&format!("{}/operation", stuck.path)).ok();
    let lane: Lane = stuck.reply().created();
    assert!(lane["warning"].as_str().unwrap().contains("cancelled"), "{}", lane["warning"]);
    assert!(app.show(&lane)["operation"].is_null());
    app.launch(&lane, json!({}));
}

#[test]
fn the_hook_is_the_repositorys_own_and_gets_what_git_would_give_it() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("switch -c theirs");
    write_script(repo.path.join("build/hooks/post-checkout"), "echo theirs >~/ran");
    repo.git("add --force build");
    repo.git("commit --message hook");
    let head = repo.git("rev-parse HEAD");
    repo.git("switch main");
    write_script(repo.path.join("build/hooks/post-checkout"), "echo $* $PWD $(cat README) >~/ran");
    repo.git("config core.hooksPath build/hooks");

    let lane = app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path, "fromBranch": "theirs"})).created();
    let expected = format!("{} {head} 1 {} first\n", "0".repeat(40), lane.cwd.display());
    assert_eq!(read(app.home.join("ran")), expected);
}

/// Like git-crypt, this filter fails unless it finds its key in the checkout's own git directory.
#[test]
fn an_unlocked_encrypted_repository_gets_a_decrypted_lane_and_keeps_its_key() {
    let app = App::start();
    let repo = app.repo("shop");
    let key = repo.path.join(".git/git-crypt/keys/default");
    write(&key, "n-za-m");
    let cipher = r#"key=$(cat "$(git rev-parse --git-dir)/git-crypt/keys/default") && tr a-z "$key""#;
    write_script(app.bin.join("cipher"), cipher);
    for setting in ["smudge cipher", "clean cipher", "required true"] {
        repo.git(&format!("config filter.git-crypt.{setting}"));
    }
    repo.commit(".gitattributes", "secret filter=git-crypt\n");
    repo.commit("secret", "plain\n");

    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(work.read("secret"), "plain\n");
    assert_eq!(work.git("cat-file blob HEAD:secret"), "cynva");
    app.delete(&lane.at("")).ok();
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).ok();
    work.commit("secret", "still works\n");
    app.delete(&lane.at("")).ok();
    app.delete("/api/trash").ok();
    assert_eq!(read(key), "n-za-m");
}

#[test]
fn a_setup_that_never_ends_is_shown_and_stop_ends_it() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".agenthub.toml", &format!("setup = '{HANG}'"));
    let lane = app.worktree(&repo, "fix");
    app.trust(&lane);
    app.post(&lane.at("/start"), json!({})).ok();
    wait_until("the setup", || app.show(&lane)["setting_up"] == true && app.home.join("stuck").exists());

    app.stop(&lane);
    assert!(!is_alive(read(app.home.join("stuck")).trim().parse().unwrap()));
    assert_eq!(app.show(&lane)["status"], "stopped");
    assert!(!app.home.join("agents").exists());
}
