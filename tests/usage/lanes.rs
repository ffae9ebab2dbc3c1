//! What belongs to a lane: its runs' usage, and the time that it waited.

use std::time::Instant;

use agenthub_app::model::Time;
use serde_json::json;

use crate::support::{App, codex_says, table, time, wait_for};

#[test]
fn a_run_is_billed_for_what_its_session_used_while_it_was_live() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "Checkout");
    let agent = app.launch(&lane, json!({}));
    let (id, long_ago) = (agent.value_of("--session-id"), time("2026-01-01T00:00:00Z"));
    let mut session = app.transcript_in("claude", id, lane.cwd.to_str().unwrap(), long_ago);
    app.fire_hook(&agent, id);
    session.add([session.response("before", 1)]);
    session.at = Time::now();
    session.add([session.response("first", 200)]);
    app.stop(&lane);
    app.fire_hook(&app.launch(&lane, json!({"resume": true})), id);
    session.at = Time::now();
    session.add([session.response("second", 30)]);
    app.stop(&lane);
    session.at.0 += 60_000;
    session.add([session.response("after", 4)]);

    let runs = table(&app.usage("--by run")["rows"], &["lane_id", "run_id", "output"]);
    assert_eq!(runs, json!([[1, 1, 200], [1, 2, 30], [null, null, 5]]));
    let own = app.get("/api/usage?by=lane,project&laneId=1").ok();
    assert_eq!(table(&own["rows"], &["title", "project", "output"]), json!([["Checkout", repo.path, 230]]));
    assert_eq!(table(&app.get("/api/sessions?laneId=1").ok()["sessions"], &["id", "lane_id"]), json!([[id, 1]]));
    assert_eq!(app.get("/api/sessions?laneId=2").ok()["total"], 0);
    app.delete(&lane.at("")).ok();
    assert_eq!(app.get("/api/usage?by=lane,project&laneId=1").ok(), own);
}

#[test]
fn only_time_in_needs_you_is_waiting() {
    let mut app = App::start();
    let (_, (lane, agent), began) = (app.idle_codex(1), app.running("codex"), Instant::now());
    for (state, status) in [("blocked", "needs_you"), ("working", "working")] {
        app.tell(&agent, &codex_says(state));
        app.becomes(&lane, status);
    }
    let waits =
        wait_for("the wait", || Some(app.get("/api/usage/waiting").list("lanes")).filter(|all| !all.is_empty()));
    assert_eq!(table(&json!(waits), &["lane_id"]), json!([[lane.id]]));
    assert!((1..=began.elapsed().as_secs() + 1).contains(&waits[0]["seconds"].as_u64().unwrap()), "{waits:?}");
    app.restart();
    assert_eq!(app.get("/api/usage/waiting?tool=codex").list("lanes"), waits);
    for filter in ["tool=claude", "until=2020-01-01", "laneId=1"] {
        assert!(app.get(&format!("/api/usage/waiting?{filter}")).list("lanes").is_empty(), "{filter}");
    }
}
