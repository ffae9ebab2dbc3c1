//! Ten minutes of use, or `$SOAK_SECONDS`, after which the server must hold no more than it did at rest.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::measure::{heading, mebibytes, verdict};
use crate::support::{App, Lane, Transcript, poll, wait_until};

/// Enough to fill the caches, and to have run all the code once.
const WARM_UP_ROUNDS: usize = 100;
/// The allocator keeps some of what has been freed.
const SPARE_MEBIBYTES: f64 = 3.0;
const MEASURES: [&str; 5] = ["Descriptors", "Watched directories", "Processes", "Threads", "Memory of its own, MiB"];

/// A worktree lane's whole life, and a message to an agent that stays.
fn round(app: &App, repo: &Path, (resident, transcript): (&Lane, &Transcript), number: usize) {
    let sockets = [app.socket("/api/events").unwrap(), app.socket("/api/screens").unwrap()];
    let (lane, work) = app.branch_off(repo, &format!("Round {number}"));
    let agent = app.launch(&lane, json!({}));
    for mut viewer in [app.console(&lane, 120, 40), app.socket(&lane.at("/shell?cols=80&rows=24")).unwrap()] {
        // One character, since tmux may draw a longer word in two pieces.
        viewer.enter(r"yes flood | head -n 20000; printf '\303\270\n'");
        viewer.sees("ø");
    }
    app.turn(&lane, &agent, || work.write("work", format!("{number}\n").repeat(300)));
    app.post(&lane.at("/stage"), json!({"stage": "test"})).ok();
    app.post(&lane.at("/gates/run"), json!({"wait": true})).ok();
    app.call(
        "draw",
        json!({"locale": {"language": "en", "tz": "UTC"}, "of": "changes", "lane": lane.id, "address": ""}),
    );
    app.land(&lane, json!({})).ok();
    app.post(&resident.at("/message"), json!({"text": format!("note {number}")})).ok();
    transcript
        .add([transcript.message("user", &format!("round {number}")), transcript.response(&number.to_string(), 5)]);
    for path in [&format!("/lanes/{}", lane.id), "/runs", "/api/usage", "/api/sessions?q=round"] {
        assert_eq!(app.get(path).status, 200);
    }
    app.delete(&lane.at("?force=true&deleteBranch=true")).ok();
    app.delete("/api/trash").ok();
    drop(sockets);
}

/// In the order of [`MEASURES`]. The processes are all that have this home, and the server's zombies.
fn held(app: &App) -> [f64; 5] {
    let entries = |path: String| fs::read_dir(path).unwrap().flatten().map(|entry| entry.path());
    let own = |name: &str| entries(format!("/proc/{}/{name}", app.pid()));
    let text = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let (home, parent) = (format!("HOME={}\0", app.home.display()), format!("PPid:\t{}\n", app.pid()));
    let is_ours = |process: &Path| {
        text(&process.join("environ")).contains(&home) || text(&process.join("status")).contains(&parent)
    };
    [
        own("fd").count() as f64,
        own("fdinfo").map(|info| text(&info).matches("inotify wd:").count()).sum::<usize>() as f64,
        entries("/proc".into()).filter(|process| is_ours(process)).count() as f64,
        own("task").count() as f64,
        mebibytes(app.pid(), "Anonymous"),
    ]
}

/// Once nothing has changed for longer than an idle thread is kept.
fn at_rest(app: &App) -> [f64; 5] {
    let (mut last, mut since) = (held(app), Instant::now());
    poll(|| {
        let now = held(app);
        if now[..4] != last[..4] {
            since = Instant::now();
        }
        last = now;
        (since.elapsed() > Duration::from_secs(12)).then_some(())
    });
    last
}

pub fn run() {
    let seconds = std::env::var("SOAK_SECONDS").map_or(600, |seconds| seconds.parse().unwrap());
    let app = App::builder();
    let transcript = app.transcript("claude", 1);
    let (app, mut rounds) = (app.indexed(), 0);
    let repo = app.repo("shop");
    repo.commit(".agenthub.toml", "[pipelines.default]\nstages = [{ name = 'test', check = 'cat work' }]\n");
    app.trust(&app.adopt(&repo, "claude"));
    let (resident, _) = app.turn_taker();
    let mut work_until = |is_done: &dyn Fn(usize) -> bool| {
        while !is_done(rounds) {
            round(&app, &repo.path, (&resident, &transcript), rounds);
            rounds += 1;
        }
        wait_until("the panes to close", || app.sessions() == [resident.session()]);
        at_rest(&app)
    };
    let before = work_until(&|rounds| rounds == WARM_UP_ROUNDS);
    let began = Instant::now();
    let after = work_until(&|_| began.elapsed().as_secs() >= seconds);

    heading(&[&format!("{} lanes' lives in {seconds} s", rounds - WARM_UP_ROUNDS), "Before", "After", ""]);
    for (index, name) in MEASURES.iter().enumerate() {
        let (spare, decimals) = if index == 4 { (SPARE_MEBIBYTES, 1) } else { (0.0, 0) };
        let (before, after) = (before[index], after[index]);
        println!("| {name} | {before:.decimals$} | {after:.decimals$} | {} |", verdict(after <= before + spare));
    }
}
