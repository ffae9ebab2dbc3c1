//! A worktree lane that is added from a subdirectory starts its agent in that part of the worktree.

use std::fs;

use serde_json::json;

use crate::support::{App, Repo, table, time};

fn monorepo(app: &App) -> Repo<'_> {
    let repo = app.repo("shop");
    repo.commit("apps/web/index.html", "hello\n");
    repo
}

#[test]
fn the_agent_and_the_shell_start_there_and_setup_runs_at_the_top() {
    let mut app = App::start();
    let repo = monorepo(&app);
    repo.commit(".agenthub.toml", "setup = ': >ran'");
    let lane = app.worktree(repo.path.join("apps/web"), "fix");
    assert_eq!(lane["subdirectory"], "apps/web");
    app.trust(&lane);
    app.restart();

    let agent = app.launch(&lane, json!({}));
    assert_eq!(agent.cwd, lane.cwd.join("apps/web"));
    assert_eq!(agent.value_of("--add-dir"), lane.cwd.to_str().unwrap());
    assert!(lane.cwd.join("ran").exists());
    let mut shell = app.socket(&lane.at("/shell?cols=80&rows=24")).unwrap();
    shell.enter("echo in ${PWD#*-fix/}");
    shell.sees("in apps/web");

    app.stop(&lane);
    fs::remove_dir_all(lane.cwd.join("apps")).unwrap();
    assert_eq!(app.launch(&lane, json!({})).cwd, lane.cwd);
}

#[test]
fn a_base_that_lacks_the_directory_starts_at_the_top() {
    let app = App::start();
    let request = json!({"sourceRepo": monorepo(&app).path.join("apps/web"), "base": "main~1"});
    let lane = app.post("/api/lanes/worktree", request).created();
    assert!(lane["subdirectory"].is_null());
    let agent = app.launch(&lane, json!({}));
    assert_eq!(agent.cwd, lane.cwd);
    assert!(!agent.args.contains(&"--add-dir".into()));
}

#[test]
fn codex_may_write_to_the_whole_worktree() {
    let app = App::start();
    let request = json!({"sourceRepo": monorepo(&app).path.join("apps/web"), "tool": "codex"});
    let lane = app.post("/api/lanes/worktree", request).created();
    let top = lane.cwd.to_str().unwrap();

    let agent = app.launch(&lane, json!({"sandbox": "workspace-write"}));
    assert!(agent.args.windows(2).any(|pair| pair == ["--add-dir", top]), "{:?}", agent.args);
    app.stop(&lane);
    let agent = app.launch(&lane, json!({}));
    let roots = agent.args.iter().find(|argument| argument.contains("writable_roots")).unwrap();
    assert!(roots.contains(&format!("\"{top}\"")), "{roots}");
}

#[test]
fn a_session_there_counts_towards_the_repository() {
    let app = App::start();
    let repo = monorepo(&app);
    let lane = app.worktree(repo.path.join("apps/web"), "fix");
    let agent = app.launch(&lane, json!({}));
    let id = agent.value_of("--session-id");
    let session = app.transcript_in("claude", id, agent.cwd.to_str().unwrap(), time("2026-01-01T00:00:00Z"));
    session.add([session.response("first", 200)]);
    assert_eq!(table(&app.usage("--by project")["rows"], &["project", "output"]), json!([[repo.path, 200]]));
}

#[test]
fn every_lane_of_a_race_starts_there() {
    let app = App::start();
    let source = monorepo(&app).path.join("apps/web");
    let contenders = json!([{"tool": "claude"}, {"tool": "codex"}]);
    app.post("/api/races", json!({"sourceRepo": source, "prompt": "Fix it", "contenders": contenders})).json(201);
    assert_eq!(table(&json!(app.lanes()), &["subdirectory"]), json!([["apps/web"], ["apps/web"]]));
}
