//! Allowances, and turns that are refused at one.

use agenthub_app::model::Time;
use serde_json::json;

use crate::support::{App, table, write};

#[test]
fn the_latest_report_of_each_allowance_shows_until_its_reset() {
    let (app, now) = (App::builder(), Time::now().0 / 1000);
    for (number, age, used) in [(1, 10, 62.5), (2, 500, 40.0)] {
        let mut session = app.transcript("codex", number);
        session.at = Time((now - age) * 1000);
        let limits = json!({
            "primary": {"used_percent": 99.0, "window_minutes": 300, "resets_at": now - 1},
            "secondary": {"used_percent": used, "window_minutes": 10_080, "resets_at": now + 3600},
        });
        session.add([session.record("event_msg", json!({"type": "token_count", "rate_limits": limits}))]);
    }
    let limits = app.indexed().get("/api/usage/limits").ok()["limits"].take();
    let shown = table(&limits, &["tool", "window_minutes", "used_percent", "resets_at"]);
    assert_eq!(shown, json!([["codex", 10_080, 62.5, Time((now + 3600) * 1000)]]));
}

#[test]
fn claude_is_limited_only_by_a_rate_limit() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    for (error, status) in [("rate_limit", "limited"), ("server_error", "failed")] {
        app.claude_says(&agent, "busy");
        app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
        app.becomes(&lane, "working");
        app.hook(&agent, json!({"hook_event_name": "StopFailure", "error": error}));
        app.claude_says(&agent, "idle");
        app.becomes(&lane, status);
        assert_eq!(app.get(&lane.at("/wait?timeout=20")).ok()["lane"]["status"], status);
    }
}

#[test]
fn after_codex_is_limited_or_fails_its_queue_waits_for_the_user() {
    for (error, status) in [("usage_limit_exceeded", "limited"), ("other", "failed")] {
        let app = App::start();
        let (lane, agent, rollout) = app.working_codex();
        app.show_input_box(&agent, 1);
        app.becomes(&lane, "idle");
        let terminal = app.tmux(&["display", "-p", "-t", &agent.pane, "#{pane_tty}"]).ok();
        write(&terminal, "\x1b]7501;state=working\x07");
        app.becomes(&lane, "working");
        app.post(&lane.at("/message"), json!({"text": "First"})).ok();
        rollout.add(json!({"type": "task_complete", "error": {"message": "No", "codex_error_info": error}}));
        write(&terminal, "\x1b]7501;state=error\x07");
        app.becomes(&lane, status);

        // A whole delivery elsewhere gives this one the time to happen, if it were going to.
        let (other, _) = app.idle_codex(1);
        assert_eq!(app.post(&other.at("/message"), json!({"text": "Hi"})).ok()["message"]["state"], "delivered");
        assert_eq!(table(&app.show(&lane)["queue"], &["text", "state"]), json!([["First", "queued"]]));
        agent.receives("");
        app.post(&lane.at("/message"), json!({"text": "Second"})).ok();
        agent.receives("\x1b[200~First\x1b[201~\r");
    }
}
