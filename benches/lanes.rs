//! Each operation on lanes and runs, through REST and the command line, in a small workspace and a large one.

use serde_json::json;

use crate::measure::{Samples, heading, random};
use crate::support::App;

const ROUNDS: usize = 9;

pub fn run() {
    let (small, large) = (measure(5, 20), measure(200, 5000));
    heading(&["Operation", "5 lanes, a repository of 20 files", "200 lanes, one of 5,000 files"]);
    for ((name, small), (_, large)) in small.iter().zip(large) {
        println!("| {name} | {small} | {large} |");
    }
}

fn measure(lane_count: usize, files: usize) -> Vec<(&'static str, Samples)> {
    let app = App::start();
    let repo = app.repo("repo");
    for file in 0..files {
        repo.write(&format!("src/{}/{file}.rs", random(files / 20)), "// code\n".repeat(random(500)));
    }
    repo.commit("README", "code");
    for _ in 0..lane_count {
        let lane = app.lane("claude");
        app.post(&lane.at("/start"), json!({"prompt": "word ".repeat(random(400))})).ok();
        app.stop(&lane);
    }
    let mut rows = Vec::new();
    let mut row = |name, work: &mut dyn FnMut(usize)| rows.push((name, Samples::of(ROUNDS, work)));

    row("REST: list lanes", &mut |_| drop(app.get("/api/lanes").ok()));
    row("`agenthub ls`", &mut |_| drop(app.cli(&["ls"]).ok()));
    row("REST: a page of history", &mut |_| drop(app.get("/api/run/history").ok()));
    row("Page: run history", &mut |_| assert_eq!(app.get("/runs").status, 200));
    row("REST: adopt a directory", &mut |_| drop(app.lane("codex")));

    let mut lanes = Vec::new();
    row("REST: add a worktree lane", &mut |round| lanes.push(app.worktree(&repo, &format!("Lane {round}"))));
    row("Beside it, `git worktree add` alone", &mut |round| {
        drop(repo.git(&format!("worktree add -q ../by-hand-{round}")))
    });
    row("REST: start, until the agent runs", &mut |round| drop(app.launch(&lanes[round], json!({"prompt": "Go"}))));
    let mut events = app.socket("/api/events").unwrap();
    row("REST: set a stage, until a page's socket has it", &mut |round| {
        app.post(&lanes[round].at("/stage"), json!({"stage": "test"})).ok();
        events.event(|event| event["lane"]["id"] == lanes[round].id);
    });
    row("REST: stop", &mut |round| drop(app.stop(&lanes[round])));
    row("`agenthub start`", &mut |round| drop(app.cli(&["start", &lanes[round].id.to_string()]).ok()));
    row("`agenthub stop`", &mut |round| drop(app.cli(&["stop", &lanes[round].id.to_string()]).ok()));
    row("REST: check and remove a worktree lane", &mut |round| drop(app.delete(&lanes[round].at("")).ok()));
    row("REST: list the trash of those 9", &mut |_| drop(app.get("/api/trash").ok()));
    row("REST: restore one", &mut |round| {
        drop(app.post(&format!("/api/trash/{}/restore", lanes[round].id), json!({})).ok())
    });
    rows
}
