//! A comment follows its line through later edits and renames.

use serde_json::{Value, json};

use crate::support::{App, Lane, lines_with, table};

const FIVE_LINES: &str = "a\nb\nc\nd\ne\n";

fn comment(app: &App, lane: &Lane, path: &str, line: u32) {
    app.post(&lane.at("/comments"), json!({"path": path, "line": line, "text": "Why?"})).ok();
}

fn places(app: &App, lane: &Lane) -> Value {
    table(&app.get(&lane.at("/comments")).ok()["comments"], &["path", "line", "outdated"])
}

#[test]
fn the_list_the_page_and_the_message_give_the_line_as_it_is_now() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("code", &lines_with(&[]));
    let (lane, work) = app.branch_off(&repo, "fix");
    // Its text alone couldn't tell the first of these lines from the second.
    work.write("code", lines_with(&[(21, "}"), (23, "}"), (30, "doomed")]));
    comment(&app, &lane, "code", 21);
    comment(&app, &lane, "code", 30);

    work.write("code", FIVE_LINES.to_owned() + &lines_with(&[(21, "}"), (23, "}"), (30, "rewritten")]));
    assert_eq!(places(&app, &lane), json!([["code", 26, false], ["code", 35, true]]));
    let page = app.drawn("changes", &lane);
    assert!(page.contains("code:26") && page.contains("Its line has changed or is gone"), "{page}");
    let diff = app.drawn_diffs(&lane).remove(0);
    let above_the_note = diff.split_once(r#"class="note""#).unwrap().0;
    assert!(above_the_note.rsplit_once("data-new=").unwrap().1.starts_with(r#""26""#), "{diff}");

    app.post(&lane.at("/comments/send"), json!({})).ok();
    let agent = app.agent(&lane);
    app.show_input_box(&agent, 1);
    app.becomes(&lane, "working");
    agent.receives(
        "\x1b[200~Please address these comments on your changes.\r\rcode:26\r> }\rWhy?\r\r\
         code (near line 35; the quoted line has since been changed or removed)\r> doomed\rWhy?\x1b[201~\r",
    );
}

#[test]
fn a_comment_follows_a_renamed_file_and_outlives_a_deleted_one() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("tracked", &lines_with(&[]));
    let (lane, work) = app.branch_off(&repo, "fix");
    let added = lines_with(&[]).replace("line", "a row that the lane has added, number");
    work.write("added", &added);
    work.write("deleted", "gone soon\n");
    comment(&app, &lane, "tracked", 21);
    comment(&app, &lane, "added", 3);
    comment(&app, &lane, "deleted", 1);

    for file in ["tracked", "added", "deleted"] {
        work.remove(file);
    }
    work.write("src/tracked", FIVE_LINES.to_owned() + &lines_with(&[]));
    work.write("src/added", FIVE_LINES.to_owned() + &added);
    assert_eq!(places(&app, &lane), json!([["deleted", 1, true], ["src/added", 8, false], ["src/tracked", 26, false]]));
}

#[test]
fn without_the_version_that_it_was_made_on_a_comment_goes_by_its_quote() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.write("code", lines_with(&[]));
    for line in [10, 21, 30] {
        comment(&app, &lane, "code", line);
    }
    // The first is as an older release stored it, and the objects of the others have been pruned.
    let db = rusqlite::Connection::open(app.data.join("agenthub.db")).unwrap();
    db.execute("UPDATE comments SET blob = ?1, tree = ?1", ["1".repeat(40)]).unwrap();
    db.execute("UPDATE comments SET blob = NULL, tree = NULL WHERE line = 10", []).unwrap();

    work.write("code", FIVE_LINES.to_owned() + &lines_with(&[(30, "rewritten")]));
    assert_eq!(places(&app, &lane), json!([["code", 15, false], ["code", 26, false], ["code", 30, true]]));
}
