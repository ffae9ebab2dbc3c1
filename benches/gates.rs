//! From the end of a turn to the start of its gate, in a small repository and in one of 20,000 files.

use std::fs;

use serde_json::json;

use crate::changes::large_repo;
use crate::measure::{Samples, heading, verdict};
use crate::support::{App, Ran, Repo, write};

const ROUNDS: usize = 21;
/// The check says that it has started through a pipe, so that nothing polls while the clock runs.
const SETTINGS: &str = "[pipelines.default]\nstages = [{ name = 'test', check = 'echo >~/started' }]\n";
const SNAPSHOT: &str = "cp -p \"$0\" \"$GIT_INDEX_FILE\"; git add -A; git commit-tree -p HEAD -m x $(git write-tree)";

fn measure(app: &App, repo: &Repo, size: &str) {
    repo.write(".agenthub.toml", SETTINGS);
    let request = json!({"sourceRepo": repo.path, "base": "main", "tool": "codex"});
    let lane = app.post("/api/lanes/worktree", request).created();
    app.cli(&["trust", &lane.id.to_string(), "--yes"]).ok();
    let (started, work) = (app.home.join("started"), app.checkout(&lane.cwd));
    Ran::of(std::process::Command::new("mkfifo").arg(&started)).ok();
    let (index, agent) = (work.git_path("index"), app.launch(&lane, json!({})));
    let terminal = app.tmux(&["display", "-p", "-t", &agent.pane, "#{pane_tty}"]).ok();
    let settle = || app.get(&lane.at("/wait")).ok();
    write(&terminal, "\x1b]7501;state=idle\x07");
    app.post(&lane.at("/autopilot"), json!({})).ok();
    settle();

    let (mut bare, mut gate) = (Samples::default(), Samples::default());
    for round in 0..ROUNDS {
        app.begin_turn(&lane, &agent);
        work.write("new.rs", format!("// {round}\n"));
        // Until its index is refreshed, git reads every file that was written in the second of the checkout.
        work.git("status --short");
        gate.time(|| {
            write(&terminal, "\x1b]7501;state=done\x07");
            fs::read(&started).unwrap()
        });
        assert_eq!(settle()["lane"]["autopilot"]["call"], "ready");
        let mut shell = app.command("sh");
        shell.current_dir(&work).env("GIT_INDEX_FILE", app.home.join("index")).args(["-ec", SNAPSHOT]).arg(&index);
        bare.time(|| Ran::of(&mut shell).ok());
    }
    let beyond = gate.median() - bare.median();
    println!("| {size} | {bare} | {gate} | {beyond:.0} ms | 200 ms | {} |", verdict(beyond < 200.0));
}

pub fn run() {
    heading(&[
        "Repository",
        "A bare snapshot by git",
        "A turn's end to its check's start",
        "Beyond that",
        "Target",
        "",
    ]);
    let app = App::start();
    measure(&app, &app.repo("repo"), "2 files");
    let app = App::start();
    measure(&app, &large_repo(&app), "20,000 files");
}
