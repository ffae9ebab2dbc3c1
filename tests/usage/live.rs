//! The server follows the transcripts as they are written.

use agenthub_app::model::Time;

use crate::support::{App, session_id, wait_until};

#[test]
fn new_roots_directories_and_lines_are_counted_and_announced() {
    let app = App::builder().indexed();
    for tool in ["claude", "codex"] {
        assert!(!app.home.join(format!(".{tool}")).exists());
        let mut total = 0;
        for (number, cwd) in ["/code/shop", "/code/blog"].into_iter().enumerate() {
            let session = app.transcript_in(tool, &session_id(tool.len() * 10 + number), cwd, Time::now());
            for line in 0..2 {
                let mut events = app.socket("/api/events").unwrap();
                events.event(|event| event["lanes"].is_array());
                session.add([session.response(&format!("{tool}{number}{line}"), 1)]);
                total += 1;
                events.event(|event| {
                    event == "usage_changed" && app.get("/api/usage").ok()["totals"][tool]["output"] == total
                });
            }
        }
    }
}

#[test]
fn new_text_can_be_found_and_read_on_from_the_last_page() {
    let app = App::builder();
    let session = app.transcript("codex", 1);
    session.add([session.message("user", "Hello")]);
    let (app, path) = (app.indexed(), format!("/api/sessions/{}/conversation", session.id));
    let end = app.get(&path).ok()["end"].take();
    session.add([session.message("assistant", "Aardvark")]);
    wait_until("the new word", || app.get("/api/sessions?q=aardvark").ok()["total"] == 1);
    let entries = app.get(&format!("{path}?from={end}")).list("entries");
    assert_eq!(entries.iter().map(|entry| &entry["text"]).collect::<Vec<_>>(), ["Aardvark"]);
}
