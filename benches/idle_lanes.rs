//! What a landing costs the other lanes of a small repository, whose base it moves.

use serde_json::json;

use crate::measure::{Samples, heading, processor_seconds, verdict, wait_until_idle};
use crate::page::OpenPage;
use crate::support::{App, Lane, Repo, write};

const ROUNDS: usize = 3;

struct Figures {
    first_list: Samples,
    /// For each landing, until the server is idle again.
    processor_seconds: f64,
}

/// Adds lanes, each with a file of its own, until there are `count`.
fn add_lanes(app: &App, repo: &Repo, lanes: &mut Vec<Lane>, count: usize) {
    for number in lanes.len()..count {
        let lane = app.worktree(repo, &format!("Lane {number}"));
        write(lane.cwd.join(format!("{number}.rs")), "work\n");
        lanes.push(lane);
    }
}

/// The newest lanes land, and the oldest is asked for its changes.
fn measure(app: &App, lanes: &[Lane]) -> Figures {
    let page = OpenPage::new(app);
    page.wait_for_changes(lanes);
    wait_until_idle(app.pid());

    let mut first_list = Samples::default();
    let seconds_before = processor_seconds(app.pid());
    for lane in lanes.iter().rev().take(ROUNDS) {
        app.land(lane, json!({})).ok();
        first_list.time(|| app.changes(&lanes[0], ""));
        wait_until_idle(app.pid());
    }
    Figures { first_list, processor_seconds: (processor_seconds(app.pid()) - seconds_before) / ROUNDS as f64 }
}

pub fn run() {
    let app = App::start();
    let repo = app.repo("repo");
    let mut lanes = Vec::new();
    add_lanes(&app, &repo, &mut lanes, 60);
    let few = measure(&app, &lanes);
    add_lanes(&app, &repo, &mut lanes, 600);
    let many = measure(&app, &lanes);

    heading(&["Idle lanes, after one of them lands", "60 lanes", "600 lanes", "Target", ""]);
    let ratio = many.first_list.median() / few.first_list.median();
    println!(
        "| REST: the first list of changes | {} | {}, {ratio:.2}× | 2× | {} |",
        few.first_list,
        many.first_list,
        verdict(ratio <= 2.0)
    );
    let ratio = many.processor_seconds / few.processor_seconds;
    println!(
        "| Processor time until the server is idle again | {:.2} s | {:.2} s, {ratio:.2}× | 10× | {} |",
        few.processor_seconds,
        many.processor_seconds,
        verdict(ratio <= 10.0)
    );
}
