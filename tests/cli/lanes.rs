//! The commands that work on lanes.

use std::fs::File;

use serde_json::json;

use crate::support::{App, read, wait_until, write};

#[test]
fn add_takes_this_directory_or_makes_a_worktree_and_can_start_at_once() {
    let app = App::start();
    let repo = app.repo("shop");
    let added = app.cli_with(&["add"], |cli| cli.current_dir(&repo.path)).ok();
    assert_eq!(added, format!("Lane 1, “shop”, is in {}", repo.path.display()));
    assert_eq!(app.cli(&["add", "shop", "--json"]).json()["lane"]["id"], 1);
    app.cli(&["add", "shop", "--tool", "codex"]).fails("ETOOLMISMATCH");
    app.cli(&["add", "absent"]).fails("EBADCWD");

    let args = ["add", "shop", "-w", "--tool", "codex", "--branch", "sửa", "-t", "-x", "-p", "--help", "--json"];
    let lane = app.cli(&args).json()["lane"].take();
    assert_eq!(
        ["tool", "branch", "title", "status"].map(|field| lane[field].clone()),
        ["codex", "sửa", "-x", "starting"]
    );
    assert_eq!(app.get("/api/run").list("runs")[0]["prompt"], "--help");
}

#[test]
fn ls_prints_a_table_in_the_locales_language_or_the_apis_json() {
    let app = App::start();
    assert!(app.cli(&["ls"]).ok().contains("agenthub add"));
    let lane = app.adopt(app.repo("shop"), "codex");
    let table = app.cli(&["ls"]).ok();
    let row: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row, ["1", "shop", "codex", "Stopped", "-", "main", lane.cwd.to_str().unwrap()]);
    assert!(app.cli_with(&["ls"], |cli| cli.env("LANG", "vi_VN.UTF-8")).ok().contains("Đã dừng"));
    assert_eq!(app.cli(&["ls", "--json"]).json(), json!({"lanes": app.lanes()}));
}

#[test]
fn start_passes_its_options_and_stop_ends_the_run() {
    let app = App::start();
    let lane = app.lane("codex");
    write(app.home.join("prompt"), "\u{feff}Dòng một\r\nDòng hai");
    let args = ["start", "1", "-m", "m1", "--sandbox", "read-only", "--prompt-file", "-", "--json"];
    let started = app.cli_with(&args, |cli| cli.stdin(File::open(app.home.join("prompt")).unwrap())).json();
    assert_eq!(started["adopted"], false);
    let agent = app.agent(&lane);
    assert_eq!(["-m", "-s", "--"].map(|flag| agent.value_of(flag)), ["m1", "read-only", "Dòng một\nDòng hai"]);

    assert!(app.cli(&["start", "1"]).ok().contains("already running"));
    app.cli(&["start", "1", "--prompt-file", "prompt"]).fails("ERUNNING");
    assert_eq!(app.cli(&["stop", "1", "--json"]).json()["lane"]["status"], "stopped");
    app.cli(&["start", "1", "--effort", "absurd"]).fails("EBADEFFORT");
    write(app.home.join("prompt"), "x".repeat(1_000_001));
    app.cli(&["start", "1", "--prompt-file", "prompt"]).fails("EBADPROMPT");
}

#[test]
fn a_lane_is_named_by_id_title_branch_or_directory() {
    let app = App::start();
    let repo = app.repo("shop");
    let (outer, inner) = (app.adopt(&repo, "claude"), app.adopt(app.directory("shop/web"), "claude"));
    let lane = app.worktree(&repo, "Sửa lỗi");
    for name in ["3", "Sửa lỗi", "Su\u{31b}\u{309}a lỗi", "sua-loi", lane.cwd.to_str().unwrap()] {
        assert_eq!(app.cli(&["stop", name, "--json"]).json()["lane"]["id"], lane.id, "{name}");
    }
    for (directory, lane) in [("shop/docs", &outer), ("shop/web/src", &inner)] {
        let staged = app.cli_with(&["stage", "test", "--json"], |cli| cli.current_dir(app.directory(directory)));
        assert_eq!(staged.json()["lane"]["id"], lane.id);
    }
    assert!(app.cli(&["stop", "main"]).fails("EBADREQUEST").contains("1, 2"));
    app.cli(&["stop"]).fails("ENOTFOUND");
    app.cli_with(&["rm", "docs"], |cli| cli.current_dir(&repo.path)).fails("ENOTFOUND");
}

#[test]
fn rm_needs_force_for_unsaved_work_and_trash_brings_it_back() {
    let app = App::start();
    let lane = app.worktree(app.repo("shop"), "fix");
    let notes = lane.cwd.join("notes\x1b[2J");
    write(&notes, "mine");
    let refusal = app.cli(&["rm", "fix"]).fails("EUNSAVED");
    assert!(refusal.contains("notes") && !refusal.contains('\x1b'), "{refusal:?}");
    assert!(app.cli(&["rm", "fix", "--force"]).ok().contains("agenthub trash restore 1"));
    assert!(app.cli(&["trash"]).ok().contains("fix"));
    assert_eq!(app.cli(&["trash", "restore", "1", "--json"]).json()["lane"]["id"], 1);
    assert_eq!(read(notes), "mine");

    assert!(app.cli(&["rm", "1", "-f", "--json"]).json()["trash"].is_string());
    assert_eq!(app.cli(&["trash", "empty"]).ok(), "Deleted 1 worktree.");
    assert_eq!(app.cli(&["trash", "--json"]).json(), json!({"entries": [], "bytes": 0}));
}

#[test]
fn attach_shows_the_agent_and_leaving_keeps_it_running() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    // Another lane's shell serves as the user's terminal.
    let mut terminal = app.socket(&app.lane("claude").at("/shell")).unwrap();
    terminal.enter("agenthub attach 1; echo left-$?");
    terminal.sees("stub-ready");
    wait_until("the attachment", || app.tmux(&["list-clients", "-t", &lane.session()]).ok().contains("attached"));
    app.tmux(&["send-keys", "-t", "=agenthub-shell-2:", "C-\\"]).ok();
    terminal.sees("left-0");
    assert_eq!(app.ask(&agent, "echo alive"), "alive");
}

#[test]
fn inside_a_lane_the_cli_can_only_report_its_stage() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let other = app.lane("codex");
    assert_eq!(app.ask(&agent, "cd /; agenthub stage review"), "Lane 1 is in stage review.");
    assert_eq!(app.show(&lane)["stage"], "review");
    for command in ["ls", "open --print", "add", "start 2", "stop", "rm 2", "stage test --lane 2", "trash empty"] {
        assert!(app.ask(&agent, &format!("agenthub {command}")).contains("EFORBIDDEN"), "{command}");
    }
    app.cli_with(&["stage", "test"], |cli| cli.env("AGENTHUB_LANE", "2")).fails("EUNAUTHORIZED");
    assert!(app.show(&other)["stage"].is_null());
}
