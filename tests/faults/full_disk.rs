//! A disk that fills up and is freed again. A limit on the size of the server's files stands in for it.
#![cfg(target_os = "linux")]

use std::thread;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;

use crate::support::{App, codex_says, files_in, is_alive, table, wait_until, write};

fn set_full(app: &App, is_full: bool) {
    let usual = getrlimit(Resource::Fsize);
    let limit = Rlimit { current: if is_full { Some(0) } else { usual.current }, ..usual };
    prlimit(Pid::from_raw(app.pid() as i32), Resource::Fsize, limit).unwrap();
}

#[test]
fn writes_are_refused_reads_and_agents_go_on_and_all_is_well_once_there_is_room() {
    let mut app = App::builder().with_failing_writes().serving();
    let repo = app.repo("shop").path;
    let (stopped, (live, agent), (ending, exiting)) =
        (app.worktree(&repo, "fix"), app.running("claude"), app.running("claude"));
    let (token, titles) = (app.token(), |app: &App| table(&json!(app.lanes()), &["title", "stage", "queue"]));
    let before = titles(&app);
    set_full(&app, true);
    for refusal in [
        app.post("/api/lanes/ensure", json!({"cwd": app.directory("notes")})),
        app.patch(&stopped.at(""), json!({"title": "other"})),
        app.post(&stopped.at("/stage"), json!({"stage": "test"})),
        app.post(&stopped.at("/message"), json!({"text": "hello"})),
        app.post(&stopped.at("/start"), json!({})),
        app.post("/api/lanes/worktree", json!({"sourceRepo": repo})),
        app.delete(&stopped.at("?force=true")),
    ] {
        assert!(refusal.fails(500, "EINTERNAL").contains("agenthub.db"));
    }
    assert_eq!(app.post("/api/token", json!({})).status, 500);
    assert_eq!(app.send("POST", "/api/images", "GIF89a and more").status, 500);
    assert_eq!((titles(&app), app.token(), app.get("/").status), (before.clone(), token, 200));
    assert_eq!(files_in(app.data.join("images")).count(), 0);
    let mut console = app.console(&live, 80, 24);
    console.enter("echo alive-$((6 * 7))");
    console.sees("alive-42");
    app.tell(&exiting, "exit 3");
    wait_until("the pane to close", || app.sessions() == [live.session()]);

    set_full(&app, false);
    assert_eq!(app.ended_run(&ending)["exit_code"], 3);
    assert_eq!(titles(&app), before);
    app.delete(&stopped.at("/message/9")).fails(404, "ENOTFOUND");
    app.patch(&stopped.at(""), json!({"title": "kept"})).ok();
    app.restart();
    assert_eq!((&app.show(&stopped)["title"], app.checkout(&repo).worktree_count()), (&json!("kept"), 1));
    assert_eq!(app.ask(&agent, "echo $$"), agent.pid.to_string());
}

#[test]
fn a_message_that_was_taken_as_the_disk_filled_does_not_hold_the_queue() {
    let app = App::builder().with_failing_writes().serving();
    let (lane, agent) = app.running("codex");
    let (idle, working) = (codex_says("idle"), codex_says("working"));
    let wait = "until [ -e ~/go ]; do sleep 0.05; done";
    app.tell(&agent, &format!(r"printf '\033[2J\033[H› '; {idle}; read -r _; : >~/entered; {wait}; {working}"));
    app.becomes(&lane, "idle");
    thread::scope(|scope| {
        let sending = scope.spawn(|| app.post(&lane.at("/message"), json!({"text": "Once"})));
        wait_until("the Enter", || app.home.join("entered").exists());
        set_full(&app, true);
        write(app.home.join("go"), "");
        assert_eq!(sending.join().unwrap().ok()["message"]["state"], "delivered");
    });
    set_full(&app, false);
    wait_until("the queue to empty", || app.show(&lane)["queue"] == json!([]));
}

#[test]
fn an_agent_on_autopilot_can_still_be_stopped() {
    let app = App::builder().with_failing_writes().serving();
    let repo = app.repo("shop");
    repo.commit(".agenthub.toml", "[pipelines.default]\nstages = [{ name = 'test', check = 'true' }]\n");
    let lane = app.worktree(&repo, "fix");
    app.trust(&lane);
    let agent = app.launch(&lane, json!({}));
    app.post(&lane.at("/autopilot"), json!({})).ok();
    set_full(&app, true);
    app.post(&lane.at("/stop"), json!({})).fails(500, "EINTERNAL");
    assert!(!is_alive(agent.pid));
}
