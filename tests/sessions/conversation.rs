//! Reading a session as a conversation, a page at a time.

use serde_json::{Value, json};

use crate::support::{App, table};

#[test]
fn pages_cover_10_000_messages_once_in_either_direction() {
    let app = App::builder();
    let session = app.transcript("claude", 1);
    let text = |number: usize| format!("{number} đ{}", "x".repeat(number % 97));
    session.add((0..10_000).map(|number| session.message(["user", "assistant"][number % 2], &text(number))));
    let app = app.serving();
    let page = |query: String| app.get(&format!("/api/sessions/{}/conversation?{query}", session.id)).ok();
    let is_whole = |pages: &[Value]| {
        let entries = pages.iter().flat_map(|page| page["entries"].as_array().unwrap());
        pages.len() > 1 && entries.map(|entry| entry["text"].as_str().unwrap()).eq((0..10_000).map(text))
    };
    let later = |last: &Value| (last["has_later"] == true).then(|| page(format!("from={}", last["end"])));
    let pages: Vec<_> = std::iter::successors(Some(page("from=0".into())), later).take(1000).collect();
    assert!(is_whole(&pages), "forwards");
    let earlier = |last: &Value| (last["has_earlier"] == true).then(|| page(format!("before={}", last["start"])));
    let mut pages: Vec<_> = std::iter::successors(Some(page(String::new())), earlier).take(1000).collect();
    pages.reverse();
    assert!(is_whole(&pages), "backwards");
}

#[test]
fn a_recorded_session_has_calls_with_their_results_and_a_subagents_thread() {
    let app = App::builder();
    app.add_samples("");
    let app = app.indexed();
    for id in ["aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa", "01a2d6a9-031f-7252-8e19-696de3c11e17"] {
        let entries = |query: &str| app.get(&format!("/api/sessions/{id}/conversation?{query}")).list("entries");
        let main = entries("");
        assert_eq!(main[0]["speaker"], "user", "{id}");
        let call = main.iter().find(|entry| entry["speaker"] == "tool").unwrap();
        assert!(call["label"].is_string() && call["result"].is_string(), "{call}");
        let subagent = app.get(&format!("/api/sessions/{id}")).ok()["threads"][1]["id"].take();
        let aside = entries(&format!("thread={subagent}"));
        assert!(aside.iter().any(|entry| entry["speaker"] == "agent"), "{id}");
        assert!(aside.iter().all(|entry| entry["text"] != main[0]["text"]), "the parent's history shows in {id}");
    }
}

#[test]
fn a_users_own_tags_and_half_an_emoji_are_still_their_words() {
    let app = App::builder();
    let sessions = [app.transcript("claude", 1), app.transcript("codex", 2)];
    let tagged = "<task_description>why</task_description>";
    sessions.iter().for_each(|session| session.add([session.message("user", tagged)]));
    sessions[0].append(format!("{}\n", sessions[0].message("user", "cut HALF")).replace("HALF", r"\ud83d"));
    let app = app.indexed();
    let said =
        |id: &str| table(&app.get(&format!("/api/sessions/{id}/conversation")).ok()["entries"], &["speaker", "text"]);
    assert_eq!(said(&sessions[0].id), json!([["user", tagged], ["user", "cut \u{fffd}"]]));
    assert_eq!(said(&sessions[1].id), json!([["user", tagged]]));
}
