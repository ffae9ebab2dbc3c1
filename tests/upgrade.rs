//! A database that only the first migration has touched. `sqlite3 fixtures/first-schema.db .dump` shows its rows.

use serde_json::json;

use crate::support::{App, table, wait_for, write};

const SESSION: &str = "01a2d6d9-6e3f-72b3-9034-fff790000001";

fn upgraded() -> App {
    let app = App::builder();
    write(app.data.join("agenthub.db"), include_bytes!("fixtures/first-schema.db"));
    app.serving()
}

#[test]
fn its_lanes_stages_runs_and_messages_are_all_there() {
    let app = upgraded();
    let lanes = json!(app.lanes());
    assert_eq!(
        table(
            &lanes,
            &["title", "status", "branch", "stage", "stage_detected", "session_id", "unread", "last_message"]
        ),
        json!([
            ["Sửa lỗi", "stopped", null, "review", false, SESSION, true, "Xong."],
            ["Search", "missing", "lane/search", null, false, null, false, null],
        ])
    );
    assert_eq!(lanes[0]["stages"][1], json!({"name": "fix", "seconds": 90}));
    assert_eq!(
        table(&lanes[0]["queue"], &["text", "state", "images"]),
        json!([["First", "undelivered", []], ["Second", "queued", []]])
    );
    assert_eq!(
        table(&app.get("/api/run/history").ok()["runs"], &["lane_id", "status", "exit_code", "model", "sandbox"]),
        json!([[2, "lost", null, null, "read-only"], [1, "exited", 0, "opus", null]])
    );
    assert_eq!(app.lane("claude").id, 4, "a removed lane's id was used again");
}

#[test]
fn its_stage_counts_as_declared() {
    let app = upgraded();
    let lane = app.get("/api/lanes/1").lane(200);
    let agent = app.launch(&lane, json!({}));
    app.claude_says(&agent, "busy");
    for tool in ["Edit", "Glob"] {
        app.hook(&agent, json!({"hook_event_name": "PreToolUse", "tool_name": tool}));
    }
    let shown = wait_for("the calls", || Some(app.show(&lane)).filter(|lane| lane["activity"]["subject"] == "Glob"));
    assert_eq!(shown["stage"], "review");
}
