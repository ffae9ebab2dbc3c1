//! What release 0.1 left in a repository goes on working, and no longer leaves with a push.

use rusqlite::Connection;
use serde_json::json;

use crate::support::{App, Lane, write};

/// Stops the server, and makes its records those that the migration leaves. Returns the prefix of the lane's refs.
fn as_after_migration(app: &mut App, lane: &Lane, checkpoint: Option<&str>) -> String {
    app.kill();
    std::fs::remove_dir_all(app.data.join("stores")).unwrap();
    let db = Connection::open(app.data.join("agenthub.db")).unwrap();
    db.execute_batch("DELETE FROM checkpoints; INSERT INTO lanes_to_upgrade SELECT id FROM lanes").unwrap();
    if let Some(commit) = checkpoint {
        let columns = "lane_id, kind, commit_id, bytes, skipped, created_at";
        let values = format!("{}, 'before_restore', '{commit}', 0, 0, 1", lane.id);
        db.execute_batch(&format!("INSERT INTO checkpoints ({columns}) VALUES ({values})")).unwrap();
    }
    let created: i64 = db.query_row("SELECT created_at FROM lanes", [], |row| row.get(0)).unwrap();
    format!("refs/agenthub/lanes/{}-{created}", lane.id)
}

#[test]
fn checkpoints_and_the_reviewed_version_move_out_of_the_repository() {
    let mut app = App::start();
    let source = app.repo("shop").path;
    let lane = app.worktree(&source, "fix");
    app.changes(&lane, "");
    let work = app.checkout(&lane.cwd);
    work.write(".env", "KEY=1");
    work.write("draft", "then");
    work.git("add --force .env draft");
    let snapshot = work.git(&format!("commit-tree -p HEAD -m snapshot {}", work.git("write-tree")));
    work.git("reset --hard");

    let refs = as_after_migration(&mut app, &lane, Some(&snapshot));
    for name in [&snapshot, "reviewed"] {
        app.checkout(&source).git(&format!("update-ref {refs}/{name} {snapshot}"));
    }
    app.serve();
    let repo = app.checkout(&source);
    assert_eq!(repo.git("rev-list --all"), repo.git("rev-parse main"));
    repo.git("gc --quiet --prune=now");

    assert_eq!(app.changed(&lane, "since=reviewed"), [".env", "draft"]);
    app.restore(&lane, &app.checkpoints(&lane)[0]).ok();
    let work = app.checkout(&lane.cwd);
    assert_eq!([work.read(".env"), work.read("draft")], ["KEY=1", "then"]);
}

#[test]
fn a_copied_secret_is_kept_out_and_a_merge_under_way_keeps_its_conflicts() {
    let mut app = App::start();
    let repo = app.repo("shop");
    repo.write(".git/info/exclude", "secret\n");
    repo.commit(".worktreeinclude", "secret\n");
    repo.write("secret", "KEY=1");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.commit("README", "the lane's\n");
    let tip = repo.commit("README", "the base's\n");
    repo.write(".git/info/exclude", "");
    repo.write(".gitignore", "secret\n");
    work.try_git("merge main");
    work.git("add README");
    write(work.git_path("AGENTHUB_MERGE"), json!([tip, ["README"]]).to_string());

    as_after_migration(&mut app, &lane, None);
    app.serve();
    let changes = app.changes(&lane, "");
    assert_eq!([&changes["unresolved"], &changes["private"]], [&json!(["README"]), &json!(["secret"])]);
    assert_eq!(app.choose_side(&lane, "README", "lane"), json!([]));
    assert_eq!(app.checkout(&lane.cwd).read("README"), "the lane's\n");
}
