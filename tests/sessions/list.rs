//! The list of sessions: what it says of each, its filters and its pages.

use serde_json::{Value, json};

use crate::support::{App, session_id, table, time};

#[test]
fn the_recorded_sessions_have_their_forks_and_subagents() {
    let app = App::builder();
    app.add_samples("");
    let app = app.indexed();
    let shape = |session: Value| {
        assert!(session["title"].as_str().is_some_and(|title| !title.is_empty()), "{session}");
        let details = app.get(&format!("/api/sessions/{}", session["id"].as_str().unwrap())).ok();
        assert_eq!(details["session"], session);
        json!([session["usage"]["responses"], details["forked_from"], table(&details["threads"], &["is_subagent"])])
    };
    let shapes = |tool| {
        let mut shapes: Vec<_> =
            app.get(&format!("/api/sessions?tool={tool}")).list("sessions").into_iter().map(shape).collect();
        shapes.sort_by_key(|shape| shape[0].as_u64());
        json!(shapes)
    };
    let (claudes, codexs) = ("aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa", "01a2d6a9-031f-7252-8e19-696de3c11e17");
    assert_eq!(shapes("claude"), json!([[1, claudes, [[false]]], [9, null, [[false], [true]]]]));
    assert_eq!(shapes("codex"), json!([[1, codexs, [[false]]], [7, null, [[false], [true]]]]));
    app.get(&format!("/api/sessions/{}", session_id(1))).fails(404, "ENOTFOUND");
}

#[test]
fn sessions_come_latest_first_filtered_and_in_pages() {
    let app = App::builder();
    for number in 0..48 {
        let at = time(&format!("2026-05-{:02}T{:02}:00:00Z", 1 + number / 24, number % 24));
        let (tool, cwd) = (["claude", "codex"][number % 2], ["/a", "/b", "/c"][number % 3]);
        let session = app.transcript_in(tool, &session_id(number), cwd, at);
        session.add([session.message("user", &number.to_string())]);
    }
    let app = app.indexed();
    let listed = |query: &str| {
        let page = app.get(&format!("/api/sessions?{query}")).ok();
        let number = |session: &Value| session["title"].as_str().unwrap().parse::<usize>().unwrap();
        (
            page["sessions"].as_array().unwrap().iter().rev().map(number).collect::<Vec<_>>(),
            page["total"].as_u64().unwrap(),
        )
    };
    assert_eq!(listed(""), ((8..48).collect(), 48));
    assert_eq!(listed("skip=40"), ((0..8).collect(), 48));
    assert_eq!(listed("skip=99"), (vec![], 48));
    assert_eq!(listed("tool=codex"), ((1..48).step_by(2).collect(), 24));
    assert_eq!(listed("project=/b"), ((1..48).step_by(3).collect(), 16));
    assert_eq!(listed("cwd=/a&tool=claude"), ((0..48).step_by(6).collect(), 8));
    assert_eq!(listed("until=2026-05-01&tz=UTC"), ((0..24).collect(), 24));
    assert_eq!(listed("since=2026-05-02&until=2026-05-02&tz=Asia/Ho_Chi_Minh"), ((17..41).collect(), 24));
    app.get("/api/sessions?tool=vim").fails(400, "EBADTOOL");
}
