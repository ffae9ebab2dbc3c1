//! `agenthub diff`, `land` and `trust`.

use std::fs::File;

use crate::support::{App, write};

#[test]
fn diff_prints_a_patch_that_git_applies_and_land_prints_its_commit() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(app.cli(&["diff", "fix"]).ok(), "");
    work.write("README", "second\r\n");
    work.write("ghi chú", "no last newline");
    write(app.home.join("patch"), app.cli_with(&["diff"], |command| command.current_dir(&lane.cwd)).stdout);
    let (rival, copy) = app.branch_off(&repo, "copy");
    copy.git(&format!("apply {}", app.home.join("patch").display()));
    assert_eq!(copy.files(), work.files());
    assert_eq!(app.cli(&["diff", "1", "--json"]).json()["files"][1]["path"], "ghi chú");
    assert_eq!(app.cli(&["diff", "1", "--since", "turn"]).ok(), "");
    assert_eq!(app.cli(&["diff", "1", "--since", "ever"]).code, Some(2));

    let landed = app.cli(&["land", "fix", "-m", "--Fix it", "--json"]).json();
    assert_eq!(repo.git("log -1 --format=%H%s"), format!("{}--Fix it", landed["commit"].as_str().unwrap()));
    app.cli(&["land", "fix"]).fails("ENOCHANGES");
    copy.write("README", "third\n");
    let listing = app.cli(&["diff", &rival.id.to_string(), "--stat"]).ok();
    assert!(listing.contains("+1") && listing.matches("README").count() == 2, "{listing}");
    assert!(app.cli(&["land", "copy"]).fails("ECONFLICT").contains("README"));
}

#[test]
fn trust_shows_the_file_and_needs_a_yes() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    repo.write(".agenthub.toml", "setup = 'make'");
    assert!(app.cli(&["trust", "fix"]).fails("EUNTRUSTED").contains("setup = 'make'"));
    app.cli_with(&["trust", "--yes"], |command| command.env("AGENTHUB_LANE", "1")).fails("EUNAUTHORIZED");
    assert_eq!(app.get(&lane.at("/trust")).ok()["trusted"], false);

    write(app.home.join("answer"), "y\n");
    app.cli_with(&["trust", "fix"], |command| command.stdin(File::open(app.home.join("answer")).unwrap())).ok();
    assert_eq!(app.get(&lane.at("/trust")).ok()["setup"], "make");
    repo.write(".agenthub.toml", "setup = 'make all'");
    assert_eq!(app.cli(&["trust", "fix", "--yes", "--json"]).json()["setup"], "make all");
}
