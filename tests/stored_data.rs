//! The data's format versions: the backup before a migration, the refusal of a newer one, and the released fixtures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::types::Value as Cell;
use serde_json::json;

use crate::support::{App, counts, files_in, table, write};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures");

/// Each table's rows, by column.
type Contents = BTreeMap<String, Vec<BTreeMap<String, Cell>>>;

fn contents(path: &Path) -> Contents {
    let db = Connection::open(path).unwrap();
    let rows = |query: &str| {
        let mut select = db.prepare(query).unwrap();
        let names: Vec<String> = select.column_names().map(String::from).collect();
        let rows = select.query_map([], |row| names.iter().map(|name| Ok((name.clone(), row.get(&**name)?))).collect());
        rows.unwrap().map(Result::unwrap).collect::<Vec<BTreeMap<String, Cell>>>()
    };
    let mut tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
    let tables = tables.query_map([], |row| row.get::<_, String>(0)).unwrap().map(Result::unwrap);
    tables.map(|name| (name.clone(), rows(&format!("SELECT * FROM {name}")))).collect()
}

fn with_fixtures(names: &[(&str, &str)]) -> App {
    let app = App::builder();
    for (fixture, name) in names {
        write(app.data.join(name), fs::read(Path::new(FIXTURES).join(fixture)).unwrap());
    }
    app
}

fn release_0_1() -> App {
    with_fixtures(&[("0.1/agenthub.db", "agenthub.db"), ("0.1/usage.db", "usage.db")])
}

/// Leaves the change in the log, as a killed server does.
fn change_in_log(path: &Path, sql: &str) {
    let db = Connection::open(path).unwrap();
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    db.execute_batch(&format!("PRAGMA journal_mode = WAL; {sql}")).unwrap();
}

fn backups(app: &App) -> Vec<String> {
    let names = files_in(&app.data).map(|path| path.file_name().unwrap().to_string_lossy().into_owned());
    names.filter(|name| name.starts_with("agenthub.v")).collect()
}

#[test]
fn the_data_of_0_1_keeps_every_row() {
    let mut app = release_0_1();
    let read = |app: &App| ["agenthub.db", "usage.db"].map(|name| contents(&app.data.join(name)));
    let before = read(&app);
    app = app.indexed();
    app.kill();
    for (before, after) in before.iter().zip(read(&app)) {
        for (name, rows) in before {
            assert!(!rows.is_empty(), "the fixture has no {name}");
            // These two change with a release's prices.
            for row in rows.iter().filter(|_| name != "notes" && name != "sessions") {
                let is_kept =
                    after[name].iter().any(|now| row.iter().all(|(column, cell)| now.get(column) == Some(cell)));
                assert!(is_kept, "{name} has lost {row:?}");
            }
        }
    }
}

#[test]
fn the_data_of_0_1_means_what_it_did() {
    let app = release_0_1();
    let totals = app.usage("")["totals"].take();
    assert_eq!(
        [counts(&totals["claude"]), counts(&totals["codex"])],
        [[1000, 500, 300_000, 20_000, 10], [12_000, 2400, 64_000, 4000, 8]]
    );
    // The checkout is made anew, as the fixture can't hold one.
    let repo = app.repo("shop").path;
    let moved = format!("'/home/sam/shop', '{}'", repo.display());
    let sql = format!(
        "UPDATE lanes SET cwd = replace(cwd, {moved}), repo = replace(repo, {moved}), git_dir = replace(git_dir, {moved});
         UPDATE trusted_settings SET repo = replace(repo, {moved})"
    );
    change_in_log(&app.data.join("agenthub.db"), &sql);
    let mut app = app.indexed();
    let lanes = json!(app.lanes());
    assert_eq!(
        table(&lanes, &["id", "title", "tool", "stage", "port", "race_id", "handed_from", "unread"]),
        json!([
            [1, "Sửa lỗi", "claude", "test", 21000, null, null, true],
            [2, "Search", "codex", null, null, 2, 1, false]
        ])
    );
    assert_eq!(table(&lanes[0]["queue"], &["text", "state"]), json!([["First", "undelivered"], ["Second", "queued"]]));
    assert_eq!(
        table(&json!([lanes[0]["autopilot"]]), &["call", "stage", "retries"]),
        json!([["retry_limit", "test", 2]])
    );
    let listed = |path: &str, list: &str, fields: &[&str]| table(&app.get(path).ok()[list], fields);
    assert_eq!(listed("/api/run/history", "runs", &["status", "exit_code"]), json!([["lost", null], ["exited", 0]]));
    assert_eq!(listed("/api/trash", "entries", &["title"]), json!([["Old"]]));
    assert_eq!(listed("/api/lanes/1/comments", "comments", &["text", "reviewer"]), json!([["Đổi tên", "codex"]]));
    assert_eq!(listed("/api/lanes/1/checkpoints", "checkpoints", &["kind"]), json!([["turn_end"], ["turn_start"]]));
    assert_eq!(
        listed("/api/lanes/1/gates", "gates", &["subject", "state", "log"]),
        json!([["make", "stale", "1 failed"]])
    );
    assert_eq!(listed("/api/lanes/1/gates", "overrides", &["stages"]), json!([[["test"]]]));
    assert_eq!(listed("/api/usage/waiting", "lanes", &["seconds"]), json!([[90]]));
    assert!(app.get("/api/prices").text().contains("own-model"));
    assert_eq!(app.get("/api/usage").ok()["totals"], totals);
    assert_eq!(app.get("/api/sessions?laneId=1").ok()["sessions"][0]["id"], lanes[0]["session_id"]);
    let cookie = format!("agenthub_{}=fixture-id", app.address.rsplit(':').next().unwrap());
    assert_eq!(app.anonymous().with("cookie", &cookie).lanes().len(), 2);
    assert_eq!(app.lane("claude").id, 5);

    // Its bookmarks and books are read only when the transcripts are there.
    app.kill();
    app.add_samples("");
    assert_eq!(app.usage("")["totals"], totals);
}

#[test]
fn an_older_database_is_backed_up_with_its_log_before_it_is_migrated() {
    let app = with_fixtures(&[("first-schema.db", "agenthub.db")]);
    change_in_log(&app.data.join("agenthub.db"), "UPDATE lanes SET title = 'In the log' WHERE id = 1");
    write(app.data.join("agenthub.v1.new"), "half of a backup");
    let mut app = app.serving();
    let backup = contents(&app.data.join("agenthub.v1.db"));
    assert_eq!((backup["seaql_migrations"].len(), &backup["lanes"][0]["title"]), (1, &Cell::Text("In the log".into())));
    assert_eq!(backups(&app), ["agenthub.v1.db"]);

    fs::remove_file(app.data.join("agenthub.v1.db")).unwrap();
    app.restart();
    assert!(backups(&app).is_empty() && backups(&App::start()).is_empty());
}

#[test]
fn nothing_is_migrated_without_a_backup() {
    let app = with_fixtures(&[("first-schema.db", "agenthub.db")]);
    write(app.data.join("agenthub.v1.db/in-the-way"), "");
    assert!(app.refuses_to_serve("EINTERNAL").contains("agenthub.v1.db"));
    assert_eq!(contents(&app.data.join("agenthub.db"))["seaql_migrations"].len(), 1);
}

#[test]
fn a_newer_database_and_its_log_are_refused_untouched() {
    let future = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 99)
                  INSERT INTO seaql_migrations SELECT 'm9_' || i, 0 FROM n";
    for (name, sql) in [("agenthub.db", future), ("usage.db", "PRAGMA user_version = 99")] {
        let app = release_0_1();
        change_in_log(&app.data.join(name), sql);
        let bytes = || [name.into(), format!("{name}-wal")].map(|file| fs::read(app.data.join(file)).unwrap());
        let before = bytes();
        let mut messages = vec![app.cli(&["usage"]).fails("EINTERNAL")];
        messages.extend((name == "agenthub.db").then(|| app.refuses_to_serve("EINTERNAL")));
        for message in messages {
            assert!(message.contains(&format!("{name} was written by a newer AgentHub")), "{message}");
        }
        assert!(bytes() == before && backups(&app).is_empty());
    }
}
