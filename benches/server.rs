//! The server by itself, with 100 lanes: its start, its memory, and the Workspace's first load.

use std::time::Duration;

use serde_json::json;

use crate::measure::{Samples, heading, mebibytes, random, verdict};
use crate::support::App;

const LANES: usize = 100;
const LIVE: usize = 10;

/// From a kill to the first reply.
pub fn starts(app: &mut App) -> Samples {
    let mut samples = Samples::default();
    for _ in 0..21 {
        app.kill();
        samples.time(|| (app.serve(), app.get("/api/health").ok()));
    }
    samples
}

pub fn start_row(app: &mut App) {
    let start = starts(app);
    println!("| Start, to the first reply | {start} | 30 ms | {} |", verdict(start.median() < 30.0));
}

pub fn run() {
    let mut app = App::start();
    let lanes: Vec<_> = (0..10)
        .map(|repo| app.repo(&format!("repo-{repo}")).path)
        .flat_map(|repo| (0..LANES / 10).map(move |_| repo.clone()))
        .map(|repo| app.worktree(repo, &format!("Sửa lỗi đăng nhập {}", random(1_000_000))))
        .collect();
    for (number, lane) in lanes.iter().enumerate() {
        app.post(&lane.at("/stage"), json!({"stage": "implement"})).ok();
        let agent = app.launch(lane, json!({"prompt": "Fix the login form"}));
        app.claude_says(&agent, "busy");
        app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
        if number >= LIVE {
            app.stop(lane);
        }
    }
    heading(&["With 100 lanes, 10 of them live", "Measured", "Target", ""]);

    start_row(&mut app);

    let browser = app.with_cookie_of(&app.sign_in());
    let html = browser.get(&format!("/lanes/{}", lanes[0].id)).text();
    assert_eq!(html.matches("class=\"strip-card\"").count(), LANES);
    let browser = browser.with("accept-encoding", "gzip, br").with("accept-language", "vi");
    let load = || browser.get(&format!("/lanes/{}", lanes[0].id));
    let page = Samples::of(200, |_| load());
    println!("| The first HTML, with the strip | {page} | 10 ms | {} |", verdict(page.median() < 10.0));

    let assets = html.split('"').filter(|text| text.starts_with("/assets/"));
    let kilobytes = (load().body.len() + assets.map(|url| browser.get(url).body.len()).sum::<usize>()) / 1000;
    println!(
        "| The first load on the wire, console included | {kilobytes} kB | 600 kB | {} |",
        verdict(kilobytes < 600)
    );

    let _page = app.socket("/api/events").unwrap();
    std::thread::sleep(Duration::from_secs(3));
    let memory = mebibytes(app.pid(), "Rss");
    println!("| Idle memory after all that, one page open | {memory:.1} MiB | 25 MiB | {} |", verdict(memory < 25.0));
    println!("| Of that, what isn't the binary's own file | {:.1} MiB | | |", mebibytes(app.pid(), "Anonymous"));
}
