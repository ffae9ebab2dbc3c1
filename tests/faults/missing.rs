//! What the server relies on goes away under it: tmux, git, a lane's directory, or a viewer's attention.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::support::{App, Lane, Reply, is_alive, signal, wait_until};

/// Tries all of a lane's routes but its removal.
fn try_everything(app: &App, lane: &Lane) -> Vec<(String, Reply)> {
    let mut routes = app.routes(lane.id);
    routes.retain(|(method, path)| method != "SOCKET" && path.starts_with(&lane.at("/")) && !path.ends_with("/wait"));
    let body = json!({"text": "hello", "path": "README", "stage": "test"}).to_string();
    routes.into_iter().map(|(method, path)| (format!("{method} {path}"), app.send(&method, &path, &body))).collect()
}

#[test]
fn a_killed_tmux_takes_its_agents_and_viewers_along_and_another_starts() {
    let app = App::start();
    let running = [app.running("claude"), app.running("codex")];
    let mut viewers =
        [app.console(&running[0].0, 80, 24), app.socket(&running[0].0.at("/shell?cols=80&rows=24")).unwrap()];
    for viewer in &mut viewers {
        viewer.enter("echo up-$((6 * 7))");
        viewer.sees("up-42");
    }
    signal(app.tmux(&["display", "-p", "#{pid}"]).ok().parse().unwrap(), Signal::KILL);
    viewers.iter_mut().for_each(|viewer| _ = viewer.closes());
    for (lane, agent) in &running {
        assert_eq!(app.ended_run(lane)["status"], "lost");
        wait_until("the agent to end", || !is_alive(agent.pid) && !is_alive(agent.parent));
        assert_eq!(app.ask(&app.launch(lane, json!({})), "echo again"), "again");
    }
    let mut shell = app.socket(&running[0].0.at("/shell?cols=80&rows=24")).unwrap();
    shell.enter("echo back-$((6 * 7))");
    shell.sees("back-42");
}

#[test]
fn without_tmux_a_start_says_so_and_a_live_agent_is_kept_and_can_be_stopped() {
    let mut app = App::start();
    let ((live, agent), stopped) = (app.running("claude"), app.lane("codex"));
    fs::rename(app.bin.join("tmux"), app.home.join("tmux")).unwrap();
    app.restart();
    assert!(app.post(&stopped.at("/start"), json!({})).fails(500, "ENOPROGRAM").contains("tmux wasn't found"));
    assert!(app.runs(&stopped).is_empty() && app.runs(&live)[0]["status"] == "running");
    assert_eq!(app.stop(&live)["last_run"]["status"], "stopped");
    assert!(!is_alive(agent.pid));
    fs::rename(app.home.join("tmux"), app.bin.join("tmux")).unwrap();
    app.launch(&stopped, json!({}));
}

#[test]
fn without_git_every_failure_says_so_and_no_work_is_lost() {
    let mut app = App::start();
    let repo = app.repo("shop").path;
    let lane = app.worktree(&repo, "fix");
    app.checkout(&lane.cwd).write("draft", "unsaved");
    fs::remove_file(app.bin.join("git")).unwrap();
    app.restart();
    assert!(
        app.post("/api/lanes/worktree", json!({"sourceRepo": repo})).fails(500, "ENOPROGRAM").contains("git wasn't")
    );
    for (route, reply) in try_everything(&app, &lane) {
        assert!(reply.status < 500 || reply.text().contains("git wasn't found"), "{route}: {}", reply.text());
    }
    app.delete(&lane.at("")).fails(409, "EUNSAVED");
    app.delete(&lane.at("?force=true")).fails(500, "ENOPROGRAM");
    let (plain, _) = app.running("claude");
    assert_eq!(app.runs(&plain)[0]["status"], "running");
    app.unwrap_git();
    assert_eq!(app.changed(&lane, ""), ["draft"]);
}

#[test]
fn a_lane_whose_directory_is_deleted_under_its_agent_fails_no_route_and_can_be_removed() {
    let app = App::start();
    let repo = app.repo("shop");
    for lane in [app.worktree(&repo, "fix"), app.adopt(app.repo("notes"), "codex")] {
        let agent = app.launch(&lane, json!({}));
        fs::remove_dir_all(&lane.cwd).unwrap();
        assert_eq!(app.ask(&agent, "echo alive"), "alive");
        for (route, reply) in try_everything(&app, &lane) {
            assert!(reply.status < 500, "{route}: {}", reply.text());
        }
        assert_eq!(app.stop(&lane)["status"], "missing");
        assert!(app.post(&lane.at("/start"), json!({})).fails(400, "EBADCWD").contains(lane.cwd.to_str().unwrap()));
        assert_eq!(app.get(&format!("/lanes/{}", lane.id)).status, 200);
        app.delete(&lane.at("")).ok();
        assert!(!lane.cwd.exists() && !is_alive(agent.pid));
    }
    assert_eq!(repo.worktree_count(), 0);
}

#[test]
fn viewers_that_never_read_during_a_flood_hold_up_neither_requests_nor_a_stop() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let mut stalled =
        [app.console(&lane, 200, 60), app.socket("/api/events").unwrap(), app.socket("/api/screens").unwrap()];
    stalled[0]
        .enter(r#"while :; do awk 'BEGIN { for (n = 0; n < 9000; n++) printf "%0190d\n", n }'; echo >>~/rounds; done"#);
    // More events than the server keeps for a page.
    for number in 0..150 {
        app.patch(&lane.at(""), json!({"title": format!("{number:01000}")})).ok();
    }
    wait_until("the flood", || app.home.join("rounds").metadata().is_ok_and(|file| file.len() > 2));
    assert_eq!(app.stop(&lane)["status"], "stopped");
    assert!(!is_alive(agent.pid));
    stalled[0].closes();
    stalled[1].event(|event| event.to_string().contains(r#""status":"stopped""#));
}
