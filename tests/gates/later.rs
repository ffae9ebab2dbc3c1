//! Telling a limited agent to continue, once.

use agenthub_app::model::Time;
use serde_json::{Value, json};

use super::shop::{Listener, heard};
use crate::support::{App, Lane, wait_until};

fn limited(app: &App) -> (Lane, Listener) {
    let (lane, agent, rollout) = app.working_codex();
    app.post(&lane.at("/continue"), json!({"minutes": 1})).fails(409, "ENOTLIMITED");
    let agent = Listener::of(app, &lane, agent);
    app.becomes(&lane, "idle");
    agent.says("working");
    app.becomes(&lane, "working");
    let error = json!({"message": "No", "codex_error_info": "usage_limit_exceeded"});
    rollout.add(json!({"type": "task_complete", "error": error}));
    agent.says("error");
    app.becomes(&lane, "limited");
    (lane, agent)
}

fn schedule(app: &App, lane: &Lane, request: Value) -> Value {
    app.post(&lane.at("/continue"), request).ok()["lane"]["continue_at"].take()
}

#[test]
fn the_time_is_the_tools_own_reset_unless_one_is_given() {
    let app = App::start();
    let (lane, _agent) = limited(&app);
    for request in [json!({}), json!({"minutes": 50_001})] {
        app.post(&lane.at("/continue"), request).fails(400, "EBADDELAY");
    }
    let (mut session, reset) = (app.transcript("codex", 9), Time::now().0 / 1000 + 3600);
    session.at = Time::now();
    let limits = json!({"primary": {"used_percent": 100.0, "window_minutes": 300, "resets_at": reset}});
    session.add([session.record("event_msg", json!({"type": "token_count", "rate_limits": limits}))]);
    wait_until("the limit", || !app.get("/api/usage/limits").list("limits").is_empty());
    assert_eq!(schedule(&app, &lane, json!({})), json!(Time((reset + 30) * 1000)));

    schedule(&app, &lane, json!({"minutes": 0}));
    assert_eq!(app.becomes(&lane, "working")["continue_at"], json!(null));
    assert!(matches!(&heard(&app)[..], [message] if message.contains("Please continue")));
}

#[test]
fn it_outlasts_a_restart_and_happens_once_if_its_time_came_meanwhile() {
    let mut app = App::start();
    let (lane, _agent) = limited(&app);
    let at = schedule(&app, &lane, json!({"minutes": 60}));
    app.restart();
    assert_eq!((app.show(&lane)["continue_at"].take(), heard(&app).len()), (at, 0));
    app.kill();
    let db = rusqlite::Connection::open(app.data.join("agenthub.db")).unwrap();
    db.execute("UPDATE lanes SET continue_at = continue_at - 3600000", []).unwrap();
    drop(db);
    app.serve();
    wait_until("the message", || heard(&app).len() == 1 && app.show(&lane)["queue"] == json!([]));
    app.restart();
    let shown = app.becomes(&lane, "working");
    assert_eq!(json!([shown["continue_at"], shown["queue"], heard(&app).len()]), json!([null, [], 1]));
}

#[test]
fn the_user_a_new_turn_and_stop_each_call_it_off() {
    let app = App::start();
    let (lane, agent) = limited(&app);
    let is_off = || app.show(&lane)["continue_at"].is_null();
    assert!(schedule(&app, &lane, json!({"minutes": 5})).is_string());
    app.delete(&lane.at("/continue")).ok();
    assert!(is_off());
    schedule(&app, &lane, json!({"minutes": 5}));
    agent.says("working");
    wait_until("the turn", is_off);
    agent.says("error");
    app.becomes(&lane, "limited");
    schedule(&app, &lane, json!({"minutes": 5}));
    app.stop(&lane);
    assert!(is_off() && heard(&app).is_empty());
}
