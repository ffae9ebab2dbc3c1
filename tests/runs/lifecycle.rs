//! Starting, adopting, ending and listing runs.

use std::thread;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{App, is_alive, signal, wait_until, write, write_script};

#[test]
fn a_run_is_recorded_from_its_start_to_its_exit() {
    let app = App::start();
    let lane = app.lane("codex");
    let request = json!({"prompt": "Sửa", "model": "m1", "effort": "low", "sandbox": "read-only", "approval": "never"});
    let agent = app.launch(&lane, request.clone());
    assert_eq!(app.show(&lane)["last_run"]["status"], "running");
    assert_eq!(app.get("/api/run").list("runs"), app.runs(&lane));
    assert!(app.runs(&lane)[0]["ended_at"].is_null());

    app.tell(&agent, "echo out of tokens; exit 3");
    let run = app.ended_run(&lane);
    let outcome = json!({"lane_id": lane.id, "tool": "codex", "status": "exited", "exit_code": 3});
    for (field, value) in [request, outcome].iter().flat_map(|fields| fields.as_object().unwrap()) {
        assert_eq!(&run[field], value, "{field}");
    }
    assert!(run["ended_at"].as_str() >= run["started_at"].as_str());
    assert!(run["last_screen"].as_str().unwrap().ends_with("out of tokens"), "{run}");
    assert_eq!(app.get(&format!("/api/run/{}", run["id"])).ok()["run"], run);
    assert_eq!(app.show(&lane)["status"], "failed");
    assert!(app.get("/api/run").list("runs").is_empty() && app.sessions().is_empty());
}

#[test]
fn an_instant_exit_keeps_its_code_and_its_output() {
    let app = App::builder().with_config("tools.claude.binary = '~/tool'").serving();
    let (lane, tool) = (app.lane("claude"), app.home.join("tool"));
    write_script(&tool, "");
    for (script, code, screen, status) in [
        ("#!/bin/sh\necho done", 0, "done", "stopped"),
        ("#!/bin/sh\necho 'unknown flag' >&2; exit 2", 2, "unknown flag", "failed"),
        ("#!/bin/sh\necho dying; kill -KILL $$", 137, "dying", "failed"),
        ("#!/absent/node", 127, "No such file", "failed"),
    ] {
        write(&tool, script);
        app.post(&lane.at("/start"), json!({})).ok();
        let run = app.ended_run(&lane);
        assert_eq!([&run["status"], &run["exit_code"]], [&json!("exited"), &json!(code)]);
        assert!(run["last_screen"].as_str().unwrap().contains(screen), "{run}");
        assert_eq!(app.show(&lane)["status"], status);
    }
}

#[test]
fn eight_simultaneous_starts_give_one_run() {
    let app = App::start();
    let lane = app.lane("claude");
    let start = || app.post(&lane.at("/start"), json!({})).ok();
    let replies = thread::scope(|scope| [(); 8].map(|()| scope.spawn(start)).map(|call| call.join().unwrap()));
    assert_eq!(replies.iter().filter(|reply| reply["adopted"] == false).count(), 1);
    assert!(replies.iter().all(|reply| reply["run"]["id"] == 1));
    assert_eq!(app.sessions(), [lane.session()]);
}

#[test]
fn eight_lanes_start_at_once_on_a_tmux_that_is_not_yet_running() {
    let app = App::start();
    thread::scope(|scope| _ = [(); 8].map(|()| scope.spawn(|| app.running("codex"))));
    assert_eq!((app.get("/api/run").list("runs").len(), app.sessions().len()), (8, 8));
}

#[test]
fn a_live_run_is_adopted_unless_a_prompt_would_be_lost() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    app.post(&lane.at("/start"), json!({"prompt": "more"})).fails(409, "ERUNNING");
    app.post("/api/run", json!({"laneId": lane.id, "initialPrompt": "more"})).fails(409, "ERUNNING");
    for request in [json!({"prompt": ""}), json!({"resume": true})] {
        assert_eq!(app.post(&lane.at("/start"), request).ok()["adopted"], true);
    }
    app.configure("a mistake");
    assert_eq!(app.post(&lane.at("/start"), json!({})).ok()["adopted"], true);
    assert!(is_alive(agent.pid) && app.runs(&lane).len() == 1);
}

#[test]
fn a_session_made_by_hand_is_adopted_not_replaced() {
    let app = App::start();
    let lane = app.lane("claude");
    app.tmux(&["-f", "/dev/null", "new-session", "-d", "-s", &lane.session(), "echo by-hand; cat"]).ok();
    assert_eq!(app.post(&lane.at("/start"), json!({})).ok()["adopted"], true);
    app.console(&lane, 80, 24).sees("by-hand");
    assert_eq!(app.stop(&lane)["last_run"]["status"], "stopped");
    assert!(app.sessions().is_empty());
}

#[test]
fn stop_ends_every_descendant_and_can_be_repeated() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let mut children = vec![
        "sleep 300 & echo $!",
        "nohup sleep 300 >/dev/null 2>&1 & echo $!",
        "perl -MPOSIX -e 'setsid; sleep 300' & echo $!",
        "trap '' TERM HUP; sleep 300 & echo $!",
    ];
    // Only Linux lets the launcher adopt a process whose parent has gone.
    if cfg!(target_os = "linux") {
        children.push("(perl -MPOSIX -e 'setsid; sleep 300' & echo $!)");
    }
    let mut family: Vec<u32> = app.ask(&agent, &children.join("\n")).lines().map(|pid| pid.parse().unwrap()).collect();
    family.push(agent.pid);
    assert!(family.iter().all(|pid| is_alive(*pid)));

    let stopped = app.stop(&lane);
    assert_eq!([&stopped["status"], &stopped["last_run"]["status"]], ["stopped"; 2]);
    assert!(!family.iter().any(|pid| is_alive(*pid)), "{family:?}");
    assert_eq!(app.stop(&lane), stopped);
}

#[test]
fn lane_10_is_never_taken_for_lane_1() {
    let app = App::start();
    let lanes = [(); 10].map(|()| app.lane("claude"));
    let (one, ten) = (&lanes[0], &lanes[9]);
    let bystander = app.launch(ten, json!({}));
    app.record_input(&bystander);
    app.launch(one, json!({}));
    app.tmux(&["kill-session", "-t", "=agenthub-lane-1"]).ok();
    assert_eq!(app.ended_run(one)["status"], "lost");

    app.stop(one);
    app.post(&one.at("/interrupt"), json!({})).ok();
    assert_eq!(app.socket(&one.at("/console")).err(), Some(409));
    app.cli(&["attach", "1"]).fails("ENOTRUNNING");
    app.launch(one, json!({}));
    app.delete(&one.at("")).ok();

    let mut console = app.console(ten, 80, 24);
    console.press("only this");
    bystander.receives("only this");
}

#[test]
fn interrupt_presses_escape_even_from_the_scrollback() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    app.record_input(&agent);
    app.tmux(&["copy-mode", "-t", &agent.pane]).ok();
    assert_eq!(app.post(&lane.at("/interrupt"), json!({})).ok()["lane"]["last_run"]["status"], "running");
    agent.receives("\x1b");
}

#[test]
fn a_run_whose_launcher_is_killed_is_lost_and_can_start_again() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    signal(agent.parent, Signal::KILL);
    assert_eq!(app.ended_run(&lane)["status"], "lost");
    wait_until("the agent to end", || !is_alive(agent.pid));
    assert_ne!(app.launch(&lane, json!({})).pid, agent.pid);
}

#[test]
fn history_is_paged_newest_first_and_outlives_its_lanes() {
    let app = App::start();
    let lanes = [app.lane("claude"), app.lane("codex")];
    for lane in lanes.iter().cycle().take(5) {
        app.post(&lane.at("/start"), json!({})).ok();
        app.stop(lane);
    }
    app.delete(&lanes[0].at("")).ok();
    let page = |query: &str| {
        let page = app.get(&format!("/api/run/history?{query}")).ok();
        json!([page["runs"].as_array().unwrap().iter().map(|run| run["id"].clone()).collect::<Value>(), page["next"]])
    };
    assert_eq!(page("laneId="), json!([[5, 4, 3, 2, 1], null]));
    assert_eq!(page("limit=2"), json!([[5, 4], 4]));
    assert_eq!(page("limit=3&before=4"), json!([[3, 2, 1], null]));
    assert_eq!(page("laneId=1&limit=2"), json!([[5, 3], 3]));
    assert_eq!(page("laneId=1&before=3"), json!([[1], null]));
}
