//! Agents outlive the server, and the next one learns what became of them.

use rustix::process::Signal;
use serde_json::json;

use crate::support::{App, is_alive, signal, wait_until};

#[test]
fn agents_survive_however_the_server_ends() {
    let mut app = App::builder().with_own_process_group().serving();
    let running = [app.running("claude"), app.running("codex")];
    let runs = app.get("/api/run").list("runs");
    for end in
        [App::press_ctrl_c, |app: &mut App| app.end(Signal::TERM), |app: &mut App| app.end(Signal::HUP), App::kill]
    {
        end(&mut app);
        app.serve();
        assert_eq!(app.get("/api/run").list("runs"), runs);
        for (lane, agent) in &running {
            assert_eq!(app.post(&lane.at("/start"), json!({})).ok()["adopted"], true);
            assert_eq!(app.ask(agent, "echo $$"), agent.pid.to_string());
        }
    }
    let [(exiting, agent), (stopped, _)] = &running;
    let mut console = app.console(exiting, 80, 24);
    console.enter("exit 4");
    assert_eq!(app.ended_run(exiting)["exit_code"], 4);
    assert!(!is_alive(agent.pid));
    assert_eq!(app.stop(stopped)["last_run"]["status"], "stopped");
}

#[test]
fn a_run_that_ends_while_the_server_is_down_gets_its_true_exit_code() {
    let mut app = App::start();
    let cases = [0, 7].map(|code| (app.running("claude"), code));
    app.kill();
    for ((_, agent), code) in &cases {
        app.tell(agent, &format!("echo last words; exit {code}"));
    }
    wait_until("the panes to close", || app.sessions().is_empty());
    app.serve();
    for ((lane, _), code) in &cases {
        let run = &app.runs(lane)[0];
        assert_eq!([&run["status"], &run["exit_code"]], [&json!("exited"), &json!(code)]);
        assert!(run["last_screen"].as_str().unwrap().ends_with("last words") && run["ended_at"].is_string());
    }
}

#[test]
fn runs_lost_to_a_shutdown_or_a_power_cut_say_so_and_resume() {
    let mut app = App::start();
    let (shut_down, cut_off) = (app.running("claude"), app.running("claude"));
    app.kill();
    signal(cut_off.1.parent, Signal::KILL);
    app.end_tmux();
    app.serve();

    assert!(app.runs(&cut_off.0)[0]["ended_at"].is_null(), "nothing recorded the moment");
    for (lane, agent) in [shut_down, cut_off] {
        assert_eq!([&app.show(&lane)["status"], &app.runs(&lane)[0]["status"]], ["stopped", "lost"]);
        assert_eq!(app.launch(&lane, json!({"resume": true})).value_of("--resume"), agent.value_of("--session-id"));
        assert_eq!(app.runs(&lane)[0]["resumed"], true);
    }
}

#[test]
fn a_run_is_lost_as_soon_as_tmux_ends() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    app.end_tmux();
    assert_eq!(app.ended_run(&lane)["status"], "lost");
    assert!(!is_alive(agent.pid));
}
