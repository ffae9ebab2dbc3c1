//! Lanes in a repository that keeps its refs in reftables, where no file names the branch.

use serde_json::json;

use crate::support::{App, Ran, Repo};

/// None if git is too old for reftables.
fn reftable_repo(app: &App) -> Option<Repo<'_>> {
    let repo = app.checkout(app.directory("shop"));
    let made = Ran::of(app.command("git").current_dir(&repo.path).args(["init", "--ref-format=reftable"]));
    if made.code != Some(0) {
        eprintln!("skipped: this git has no reftables");
        return None;
    }
    repo.commit("README", "first\n");
    Some(repo)
}

#[test]
fn a_switched_branch_is_noticed_and_git_is_not_asked_while_nothing_changes() {
    let mut app = App::start();
    let Some(repo) = reftable_repo(&app) else { return };
    let (_, work) = app.branch_off(&repo, "fix");
    app.adopt(&repo, "claude");
    let branches = |app: &App| json!(app.lanes().iter().map(|lane| lane["branch"].clone()).collect::<Vec<_>>());
    assert_eq!(branches(&app), json!(["fix", "main"]));

    work.git("switch -c other");
    repo.git("switch --detach");
    assert_eq!(branches(&app), json!(["other", null]));
    app.note_git_calls();
    assert_eq!(branches(&app), json!(["other", null]));
    assert_eq!(app.git_calls(), [""; 0]);

    app.restart();
    assert_eq!(branches(&app), json!(["other", null]));
}

#[test]
fn a_base_in_the_middle_of_a_cherry_pick_is_not_landed_on() {
    let app = App::start();
    let Some(repo) = reftable_repo(&app) else { return };
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "work\n");
    repo.git("switch -c theirs");
    repo.commit("README", "theirs\n");
    repo.git("switch main");
    let tip = repo.commit("README", "ours\n");
    assert_eq!(Ran::of(app.command("git").current_dir(&repo.path).args(["cherry-pick", "theirs"])).code, Some(1));
    repo.git("add README");

    app.land(&lane, json!({})).fails(409, "EDIRTY");
    assert_eq!(repo.git("rev-parse main"), tip);
}
