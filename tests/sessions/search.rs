//! Searching prompts and replies.

use serde_json::{Value, json};

use crate::support::{App, Transcript, wait_until};

fn said(app: &App, tool: &str, number: usize, prompt: &str, reply: &str) -> Transcript {
    let session = app.transcript(tool, number);
    session.add([session.message("user", prompt), session.message("assistant", reply), session.response(prompt, 1)]);
    session
}

fn search(app: &App, words: &str) -> Vec<Value> {
    let escaped: String = words.bytes().map(|byte| format!("%{byte:02X}")).collect();
    app.get(&format!("/api/sessions?q={escaped}")).list("sessions")
}

#[test]
fn case_and_accents_dont_matter_and_a_hit_leads_to_its_message() {
    let app = App::builder();
    said(&app, "claude", 1, "Hello", "Đã sửa lỗi Đăng Nhập rồi");
    said(&app, "codex", 2, "lỗi đa\u{306}ng nha\u{323}\u{302}p", "Done");
    said(&app, "claude", 3, "đăng", "nhập");
    let app = app.indexed();
    for words in ["dang nhap", "ĐĂNG NHẬP", "nhap dang", "dang nh"] {
        assert_eq!(search(&app, words).len(), 2, "{words}");
    }
    let found = search(&app, "sua nhap").remove(0);
    assert_eq!(found["hit"]["snippet"], json!(["Đã ", "sửa", " lỗi Đăng ", "Nhập", " rồi"]));
    let (id, hit) = (found["id"].as_str().unwrap(), &found["hit"]);
    let page = app.get(&format!("/api/sessions/{id}/conversation?thread={}&from={}", hit["thread"], hit["offset"]));
    assert_eq!(page.list("entries")[0]["text"], "Đã sửa lỗi Đăng Nhập rồi");
}

#[test]
fn operators_are_plain_text() {
    let app = App::builder();
    said(&app, "claude", 1, "cats or dogs", "not near");
    said(&app, "codex", 2, "cats", "dogs");
    let app = app.indexed();
    let queries =
        [("cats OR dogs", 1), ("cats NOT dogs", 0), ("cats -dogs", 1), ("NEAR(", 1), ("NOT", 1), ("\"cats", 2)];
    for (words, count) in
        queries.into_iter().chain([("text:cats", 0), ("^dogs*", 2), ("*", 0), ("%", 0), ("'; --\0", 0)])
    {
        assert_eq!(search(&app, words).len(), count, "{words}");
    }
}

#[test]
fn thinking_and_tool_calls_are_not_searched() {
    let app = App::builder();
    let session = said(&app, "claude", 1, "Hello", "Aardvark");
    let blocks = json!([
        {"type": "thinking", "thinking": "Badger"},
        {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "Coyote"}},
    ]);
    let result = json!([{"type": "tool_result", "tool_use_id": "1", "content": "Dingo"}]);
    session.add([
        session.record("assistant", json!({"content": blocks})),
        session.record("user", json!({"content": result})),
    ]);
    let app = app.indexed();
    assert_eq!(["aardvark", "badger", "coyote", "dingo"].map(|word| search(&app, word).len()), [1, 0, 0, 0]);
}

#[test]
fn a_deleted_transcript_leaves_the_search_but_not_the_totals() {
    let app = App::builder();
    let (gone, kept) = (said(&app, "claude", 1, "One", "Aardvark"), said(&app, "claude", 2, "Two", "Aardvark"));
    let app = app.indexed();
    assert_eq!(search(&app, "aardvark").len(), 2);
    std::fs::remove_file(&gone.path).unwrap();
    wait_until("the text to go", || search(&app, "aardvark").len() == 1);
    assert_eq!(search(&app, "aardvark")[0]["id"], kept.id);
    assert_eq!(app.get("/api/usage").ok()["totals"]["claude"]["responses"], 2);
    app.get(&format!("/api/sessions/{}/conversation", gone.id)).fails(404, "ENOTFOUND");
}
