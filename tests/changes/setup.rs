//! A repository's `setup` command runs before the agent, and only as the user has trusted it.

use serde_json::json;

use crate::support::{App, Lane, wait_until};

fn run_once(app: &App, lane: &Lane) {
    app.launch(lane, json!({}));
    app.stop(lane);
}

#[test]
fn setup_runs_once_it_is_trusted_and_then_once_in_each_worktree() {
    let app = App::start();
    let (repo, text) = (app.repo("shop"), "setup = 'echo $PORT >>ran'\n");
    repo.commit(".agenthub.toml", text);
    let (lane, work) = app.branch_off(&repo, "fix");
    let shown = app.get(&lane.at("/trust")).ok();
    assert_eq!(json!([shown["text"], shown["trusted"], shown["setup"]]), json!([text, false, null]));
    run_once(&app, &lane);
    assert!(!work.has("ran"));

    app.trust(&lane);
    run_once(&app, &lane);
    run_once(&app, &lane);
    assert_eq!(work.read("ran"), format!("{}\n", app.show(&lane)["port"]));
    let (second, work) = app.branch_off(&repo, "second");
    run_once(&app, &second);
    run_once(&app, &app.adopt(&repo, "claude"));
    assert!(work.has("ran") && !repo.has("ran"));
}

#[test]
fn the_trusted_copy_governs_whatever_the_repository_or_the_worktree_says_since() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".agenthub.toml", "setup = 'echo trusted >ran'");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write(".agenthub.toml", "setup = 'echo agent >ran'");
    app.trust(&lane);
    let seen = app.get(&lane.at("/trust")).ok()["digest"].take();
    repo.write(".agenthub.toml", "setup = 'echo newer >ran'");
    for digest in [seen, json!("")] {
        app.post(&lane.at("/trust"), json!({"digest": digest})).fails(409, "ESTALE");
    }
    assert_eq!(app.get(&lane.at("/trust")).ok()["trusted"], false);
    run_once(&app, &lane);
    assert_eq!(work.read("ran"), "trusted\n");

    repo.write(".agenthub.toml", "setup = ");
    let digest = app.get(&lane.at("/trust")).ok()["digest"].take();
    app.post(&lane.at("/trust"), json!({"digest": digest})).fails(400, "EBADPIPELINE");
}

#[test]
fn a_setup_is_watched_in_the_console_and_if_it_fails_no_agent_starts() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".agenthub.toml", "setup = 'echo $((6 * 7)) packages; read code; exit $code'");
    let (lane, _) = app.branch_off(&repo, "fix");
    app.trust(&lane);
    let set_up = |code: &str| {
        app.post(&lane.at("/start"), json!({})).ok();
        let mut console = app.console(&lane, 80, 24);
        console.sees("42 packages");
        wait_until("the status", || app.show(&lane)["setting_up"] == true);
        console.enter(code);
        console
    };
    let _console = set_up("3");
    assert_eq!(app.ended_run(&lane)["exit_code"], 3);
    assert!(app.show(&lane)["status"] == "failed" && !app.home.join("agents").exists());

    app.launch(&lane, json!({"skipSetup": true}));
    app.stop(&lane);
    let _console = set_up("0");
    app.agent(&lane);
    wait_until("the setup's end", || app.show(&lane)["setting_up"] == false);
}
