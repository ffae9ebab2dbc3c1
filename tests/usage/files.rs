//! What was counted outlasts whatever happens to the files, and to AgentHub.

use std::fs;

use crate::support::{App, Corpus, Truth, counts, files_in, wait_until, write};

#[test]
fn files_that_grow_in_pieces_count_as_whole_ones() {
    let app = App::builder();
    let truth = Corpus { seed: 4, bytes: 2_000_000, is_old: true, ..Corpus::default() }.write(&app.home);
    let files: Vec<_> = files_in(&app.home).map(|path| (fs::read(&path).unwrap(), path)).collect();
    let reports = [1, 2, 3].map(|thirds| {
        files.iter().for_each(|(bytes, path)| write(path, &bytes[..bytes.len() * thirds / 3]));
        app.usage("--by day,model --tz UTC")
    });
    assert_ne!(Truth::in_report(&reports[1]), truth);
    assert_eq!(Truth::in_report(&reports[2]), truth);
    assert_eq!(reports[2]["bad_lines"], 0);
}

#[test]
fn a_kill_during_the_first_count_loses_and_repeats_nothing() {
    let mut app = App::builder();
    // Enough for several transactions.
    for number in 0..50 {
        let session = app.transcript("claude", number);
        let line = format!("{}\n", session.response("ID", 3));
        session.append((0..1000).map(|id| line.replace("ID", &format!("{number}-{id}"))).collect::<String>());
    }
    app.serve();
    wait_until("a part to be counted", || {
        let index = app.get("/api/usage/index").ok();
        index["state"] != "counting" || index["percent"] != 0
    });
    app.kill();
    assert_eq!(counts(&app.usage("")["totals"]["claude"]), [0, 150_000, 0, 0, 50_000]);
}

#[test]
fn archiving_compressing_and_deleting_keep_the_totals() {
    let app = App::builder();
    app.add_samples("");
    let (rollout, before) = (app.add_samples("c11e17").remove(0), app.usage("--by day,model,session"));
    let archived = app.directory(".codex/archived_sessions").join(rollout.file_name().unwrap());
    fs::rename(rollout, &archived).unwrap();
    assert_eq!(app.usage("--by day,model,session"), before);
    write(archived.with_extension("jsonl.zst"), include_bytes!("../fixtures/transcripts/c11e17.jsonl.zst"));
    assert_eq!(app.usage("--by day,model,session"), before);
    fs::remove_file(archived).unwrap();
    assert_eq!(app.usage("--by day,model,session"), before);

    fs::remove_dir_all(&app.data).unwrap();
    assert_eq!(app.usage("--by day,model,session"), before, "from the compressed file alone");
    for directory in [".claude", ".codex"] {
        fs::remove_dir_all(app.home.join(directory)).unwrap();
    }
    assert_eq!(app.usage("--by day,model,session"), before);
}

#[test]
fn a_file_rewritten_longer_or_shorter_adds_only_what_is_new() {
    let app = App::builder();
    let session = app.transcript("claude", 1);
    let rewrites = [(&[1, 2][..], 3), (&[400, 2, 8], 411), (&[16], 427)];
    for (outputs, total) in rewrites {
        write(&session.path, "");
        session.add(outputs.iter().map(|output| session.response(&format!("msg_{output}"), *output)));
        assert_eq!(app.usage("")["totals"]["claude"]["output"], total);
    }
}

#[test]
fn a_newer_database_is_refused_and_left_as_it_is() {
    let app = App::builder();
    app.usage("");
    app.add_samples("");
    let path = app.data.join("usage.db");
    let mut newer = fs::read(&path).unwrap();
    // SQLite's `user_version`.
    newer[60..64].copy_from_slice(&999_u32.to_be_bytes());
    write(&path, &newer);
    assert!(app.cli(&["usage"]).fails("EINTERNAL").contains("newer AgentHub"));
    let app = app.serving();
    assert!(app.get("/api/usage").fails(500, "EINTERNAL").contains("newer AgentHub"));
    assert!(app.lanes().is_empty());
    assert!(fs::read(path).unwrap() == newer);
}

#[test]
fn transcripts_are_never_changed() {
    let app = App::builder();
    app.add_samples("");
    app.transcript("claude", 1).append("not JSON\n{\"torn");
    let state = |app: &App| -> Vec<_> {
        files_in(&app.home)
            .map(|path| (path.metadata().unwrap().modified().unwrap(), fs::read(&path).unwrap(), path))
            .collect()
    };
    let before = state(&app);
    app.usage("");
    let app = app.indexed();
    for session in app.get("/api/sessions").list("sessions") {
        app.get(&format!("/api/sessions/{}/conversation", session["id"].as_str().unwrap())).ok();
    }
    assert!(state(&app) == before);
}
