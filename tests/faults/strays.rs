//! Kills at chosen moments, where the git or tmux that the server had started goes on without it.

use std::fs;

use serde_json::json;

use crate::support::{App, is_alive, locate, read, wait_until, write, write_script};

/// Kills the server at a call with these words, and holds that call until `~/go` exists.
fn stall_at(words: &str) -> String {
    format!(
        r#"case " $* " in *" {words} "*) [ -e ~/stalled ] || {{
    echo $$ >~/stalled; kill -KILL $PPID
    until [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.05; done
}} esac"#
    )
}

fn let_the_stray_finish(app: &App) {
    write(app.home.join("go"), "");
    let stray = read(app.home.join("stalled")).trim().parse().unwrap();
    wait_until("the stray to end", || !is_alive(stray));
}

#[test]
fn a_worktree_that_git_had_yet_to_make_is_never_made() {
    let mut app = App::start();
    let repo = app.repo("shop").path;
    app.checkout(&repo).git("branch old");
    app.wrap_git(&stall_at("worktree add"));
    let request = json!({"sourceRepo": repo, "fromBranch": "old"}).to_string();
    assert!(app.try_send("POST", "/api/lanes/worktree", &request).is_err());
    app.restart();
    let_the_stray_finish(&app);
    assert_eq!((app.lanes().len(), app.checkout(&repo).worktree_count()), (0, 0));
}

#[test]
fn a_creation_waits_to_be_undone_until_git_is_back() {
    let mut app = App::start();
    let repo = app.repo("shop").path;
    app.wrap_git(r#"case " $* " in *" worktree add "*) "$GIT" "$@"; kill -KILL $PPID; exit; esac"#);
    assert!(app.try_send("POST", "/api/lanes/worktree", &json!({"sourceRepo": repo}).to_string()).is_err());
    fs::remove_file(app.bin.join("git")).unwrap();
    app.restart();
    app.unwrap_git();
    app.restart();
    assert_eq!((app.checkout(&repo).branches(), app.checkout(&repo).worktree_count()), (vec!["main".into()], 0));
}

#[test]
fn a_restore_that_a_kill_cuts_off_leaves_the_lane_whole_in_the_trash() {
    let mut app = App::start();
    let repo = app.repo("shop").path;
    let lane = app.worktree(&repo, "fix");
    write(lane.cwd.join("draft"), "unsaved");
    app.delete(&lane.at("?force=true")).ok();
    app.wrap_git(r#"case " $* " in *" symbolic-ref "*) kill -KILL $PPID; exit; esac"#);
    assert!(app.try_send("POST", "/api/trash/1/restore", "").is_err());
    app.unwrap_git();
    app.restart();
    assert!(!lane.cwd.exists() && app.checkout(&repo).worktree_count() == 0);
    app.post("/api/trash/1/restore", json!({})).ok();
    assert_eq!(app.checkout(&lane.cwd).git("status --short"), "?? draft");
}

#[test]
fn a_session_that_tmux_had_yet_to_make_runs_no_agent() {
    let mut app = App::start();
    let (lane, tmux) = (app.lane("claude"), app.bin.join("tmux"));
    fs::remove_file(&tmux).unwrap();
    write_script(tmux, &format!("{}\nexec '{}' \"$@\"", stall_at("new-session"), locate("tmux").unwrap().display()));
    assert!(app.try_send("POST", &lane.at("/start"), "").is_err());
    app.restart();
    let_the_stray_finish(&app);
    wait_until("the session to end", || app.sessions().is_empty());
    assert!(app.runs(&lane)[0]["status"] == "lost" && !app.home.join("agents").exists());
}

#[test]
fn the_directory_of_a_run_that_has_ended_is_swept_up() {
    let mut app = App::start();
    let ((ended, _), _live) = (app.running("claude"), app.running("claude"));
    app.stop(&ended);
    write(app.data.join("panes/1/exit.json"), "{}");
    app.restart();
    assert!(!app.data.join("panes/1").exists() && app.data.join("panes/2/sock").exists());
}
