//! Comments on lines, and the one message that they become.

use serde_json::{Value, json};

use crate::support::App;

#[test]
fn comments_reach_the_agent_as_one_message_with_the_lines_as_they_were() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.write("ghi chú.md", "một\n  hai\r\n");
    work.write("README", "second\n");
    let old = app.changes(&lane, "")["files"][0]["old_id"].take();
    let comment = |body: Value| app.post(&lane.at("/comments"), body).ok()["comment"]["id"].take();
    comment(json!({"path": "ghi chú.md", "line": 2, "text": "Why?"}));
    comment(json!({"path": "README", "line": 1, "blob": old, "removed": true, "text": "Keep this"}));
    let dropped = comment(json!({"path": "README", "text": "Never mind"}));
    assert_eq!(app.delete(&lane.at(&format!("/comments/{dropped}"))).list("comments").len(), 2);
    work.write("ghi chú.md", "moved on\n");

    app.post(&lane.at("/comments/send"), json!({})).ok();
    assert!(app.get(&lane.at("/comments")).list("comments").is_empty());
    let agent = app.agent(&lane);
    app.show_input_box(&agent, 1);
    app.becomes(&lane, "working");
    agent.receives(
        "\x1b[200~Please address these comments on your changes.\r\rREADME:1 (a removed line)\r> first\rKeep this\r\r\
         ghi chú.md (near line 1; the quoted line has since been changed or removed)\r> hai\rWhy?\x1b[201~\r",
    );
    assert_eq!(app.checkpoints(&lane)[0]["kind"], "turn_start");
}

#[test]
fn a_comment_needs_text_and_a_line_that_exists_and_belongs_to_its_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    let [lane, other] = ["one", "other"].map(|title| app.worktree(&repo, title));
    let comment = |body: Value| app.post(&lane.at("/comments"), body);
    for text in [" \n".into(), "x".repeat(20_001)] {
        comment(json!({"path": "README", "text": text})).fails(400, "EBADCOMMENT");
    }
    for (path, line) in [("README", 0), ("README", 2), ("absent", 1), ("../../token", 1), ("a\0b", 1)] {
        comment(json!({"path": path, "line": line, "text": "?"})).fails(400, "EBADLINE");
    }
    comment(json!({"path": "README", "line": 1, "blob": "--help", "text": "?"})).fails(404, "ENOTFOUND");
    app.post(&lane.at("/comments/send"), json!({})).fails(400, "EBADMESSAGE");

    let id = comment(json!({"path": "README", "text": "Mine"})).ok()["comment"]["id"].take();
    assert!(app.delete(&other.at(&format!("/comments/{id}"))).list("comments").is_empty());
    assert_eq!(app.get(&lane.at("/comments")).list("comments").len(), 1);
}
