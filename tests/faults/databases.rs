//! A database that is damaged or locked is named, and left as it is.

use std::fs;
use std::thread;

use rusqlite::Connection;
use serde_json::json;

use crate::support::{App, write};

/// With no server running, and no log beside any database.
fn used() -> App {
    let app = App::builder();
    app.add_samples("");
    let mut app = app.indexed();
    app.lane("claude");
    app.kill();
    for name in ["agenthub.db", "usage.db", "search.db"] {
        Connection::open(app.data.join(name)).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    }
    app
}

/// Damages a file in each of three ways, and then mends it.
fn each_damage(app: &mut App, name: &str, messages: impl Fn(&mut App) -> Vec<String>) {
    let path = app.data.join(name);
    let sound = fs::read(&path).unwrap();
    let mut scribbled = sound.clone();
    scribbled[4096..].fill(0x55);
    for damaged in [b"Not a database, but somebody's notes.\n".repeat(40), sound[..sound.len() / 2].to_vec(), scribbled]
    {
        write(&path, &damaged);
        for message in messages(app) {
            assert!(message.contains(&format!("{} is damaged", path.display())), "{message}");
        }
        assert!(fs::read(&path).unwrap() == damaged, "{name} was changed");
    }
    write(&path, sound);
}

#[test]
fn a_damaged_main_database_keeps_the_server_from_starting() {
    let mut app = used();
    each_damage(&mut app, "agenthub.db", |app| {
        vec![app.refuses_to_serve("EINTERNAL"), app.cli(&["usage"]).fails("EINTERNAL")]
    });
    assert_eq!(app.serving().lanes().len(), 1);
}

#[test]
fn damaged_usage_or_search_data_fails_only_what_needs_it() {
    let mut app = used();
    let totals = app.usage("")["totals"].take();
    let served = |app: &mut App, path: &str| {
        app.serve();
        let message = app.get(path).fails(500, "EINTERNAL");
        assert_eq!((app.lanes().len(), app.get("/").status), (1, 200));
        app.kill();
        message
    };
    each_damage(&mut app, "usage.db", |app| vec![app.cli(&["usage"]).fails("EINTERNAL"), served(app, "/api/usage")]);
    each_damage(&mut app, "search.db", |app| {
        assert_eq!(app.usage("")["totals"], totals);
        vec![served(app, "/api/sessions?q=hello")]
    });
    fs::remove_file(app.data.join("search.db")).unwrap();
    assert_eq!(app.indexed().get("/api/usage").ok()["totals"], totals);
}

/// SQLite waits five seconds for each, so they are tried at once.
#[test]
fn a_locked_database_is_named_and_works_again_once_it_is_free() {
    let lock = |app: &App, name: &str| {
        let db = Connection::open(app.data.join(name)).unwrap();
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").unwrap();
        db
    };
    let is_named =
        |message: String, name: &str| assert!(message.contains(&format!("{name}: database is locked")), "{message}");
    thread::scope(|scope| {
        scope.spawn(|| {
            let app = used();
            let held = lock(&app, "agenthub.db");
            is_named(app.refuses_to_serve("EINTERNAL"), "agenthub.db");
            drop(held);
            assert_eq!(app.serving().lanes().len(), 1);
        });
        scope.spawn(|| {
            let app = used();
            let held = lock(&app, "usage.db");
            is_named(app.cli(&["usage"]).fails("EINTERNAL"), "usage.db");
            drop(held);
            app.usage("");
        });
        scope.spawn(|| {
            let app = used();
            let _held = lock(&app, "search.db");
            is_named(app.serving().get("/api/sessions?q=hello").fails(500, "EINTERNAL"), "search.db");
        });
        let app = App::start();
        let (lane, writer) = (app.lane("claude"), Connection::open(app.data.join("agenthub.db")).unwrap());
        writer.execute_batch("BEGIN IMMEDIATE").unwrap();
        is_named(app.patch(&lane.at(""), json!({"title": "refused"})).fails(500, "EINTERNAL"), "agenthub.db");
        assert_eq!(app.show(&lane)["title"], lane["title"]);
        drop(writer);
        assert_eq!(app.patch(&lane.at(""), json!({"title": "kept"})).ok()["lane"]["title"], "kept");
    });
}
