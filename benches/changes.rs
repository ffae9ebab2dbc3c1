//! Changes and the forecast, with 20 lanes of a repository of 20,000 files.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::measure::{Samples, heading, processor_seconds, random, verdict};
use crate::page::Page;
use crate::support::{App, Lane, Ran, Repo, lines_with, write};

const FILES: usize = 20_000;
const LANES: usize = 20;
const EDITS: usize = 10;
const ROUNDS: usize = 11;
const QUIET: Duration = Duration::from_secs(3);

pub fn file_name(file: usize) -> String {
    format!("src/{}/{}/{file}.rs", file / 1000, file / 40)
}

pub fn large_repo(app: &App) -> Repo<'_> {
    packed_repo(app, "repo", FILES)
}

/// With its objects packed, as after a clone.
pub fn packed_repo<'a>(app: &'a App, name: &str, files: usize) -> Repo<'a> {
    let repo = app.repo(name);
    let entry = |path: &str, text: &str| format!("M 644 inline {path}\ndata {}\n{text}\n", text.len());
    let mut stream = "commit refs/heads/main\ncommitter T <t@example.com> 0 +0000\ndata 0\nfrom main^0\n".to_owned();
    stream.push_str(&entry(".gitignore", "node_modules/\ntarget/\n"));
    stream.extend((0..files).map(|file| entry(&file_name(file), &lines_with(&[(1, &format!("// {file}"))]))));
    write(app.home.join("stream"), stream);
    let stream = fs::File::open(app.home.join("stream")).unwrap();
    Ran::of(app.command("git").current_dir(&repo).args(["fast-import", "--quiet"]).stdin(stream)).ok();
    repo.git("switch --quiet --force --detach main");
    repo
}

/// The snapshot and the diff, with nothing else. `cp -p` keeps the time that git relies on.
fn bare_snapshot_and_diff(app: &App, lane: &Lane, index: &str) {
    let script =
        "cp -p \"$0\" \"$GIT_INDEX_FILE\"; git add -A; commit=$(git commit-tree -p HEAD -m x $(git write-tree))
        git diff --raw --numstat -M main...$commit";
    let mut shell = app.command("sh");
    Ran::of(shell.current_dir(&lane.cwd).env("GIT_INDEX_FILE", app.home.join("index")).args(["-ec", script, index]))
        .ok();
}

fn watch_count(pid: u32) -> usize {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fdinfo")).unwrap().flatten();
    descriptors.flat_map(|one| fs::read_to_string(one.path())).map(|info| info.matches("inotify wd:").count()).sum()
}

/// Waits until the server has run no git for a while.
fn settle(app: &App) {
    while {
        std::thread::sleep(QUIET / 2);
        !app.git_calls().is_empty()
    } {}
}

pub fn run() {
    let app = App::start();
    let repo = large_repo(&app);
    let add = |number: usize| {
        let request = json!({"sourceRepo": repo.path, "base": "main", "title": format!("Lane {number}")});
        let lane = app.post("/api/lanes/worktree", request).created();
        for _ in 0..EDITS {
            write(lane.cwd.join(file_name(1 + random(FILES - 1))), lines_with(&[(2 + random(38), "edited")]));
        }
        ["node_modules/first/index.js", "target/debug/first"].iter().for_each(|file| write(lane.cwd.join(file), "x"));
        lane
    };
    let lanes: Vec<_> = (0..LANES).map(add).collect();
    let (lane, rival) = (&lanes[0], &lanes[1]);
    let mut page = app.socket("/api/events").unwrap();
    app.note_git_calls();
    settle(&app);
    app.unwrap_git();
    heading(&["With 20 lanes of 20,000 files", "Measured", "Target", ""]);

    let index = app.checkout(&lane.cwd).git_path("index").display().to_string();
    let browser = Page::open(&app);
    let states = [("in a new worktree", false), ("after a `git status`", false), ("after an edit", true)];
    for (state, is_edited) in states {
        let [mut bare, mut tab, mut rest] = [(); 3].map(|()| Samples::default());
        for round in 0..ROUNDS {
            let edit = |text: &str| is_edited.then(|| write(lane.cwd.join("new.rs"), format!("// {text} {round}\n")));
            edit("tab");
            tab.time(|| browser.draw("changes", lane));
            edit("rest");
            rest.time(|| app.changes(lane, ""));
            bare.time(|| bare_snapshot_and_diff(&app, lane, &index));
        }
        println!("| A bare snapshot and diff by git, {state} | {bare} | | |");
        for (name, samples) in [("Page: the Changes tab", tab), ("REST: the changes", rest)] {
            let ratio = samples.median() / bare.median();
            println!("| {name}, {state} | {samples}, {ratio:.2}× | 1.5× | {} |", verdict(ratio < 1.5));
        }
        // Until its index is refreshed, git reads every file that was written in the second of the checkout.
        app.checkout(&lane.cwd).git("status --short");
    }

    write(rival.cwd.join(file_name(0)), "the rival's\n");
    let forecast = Samples::of(ROUNDS, |round| {
        let collides = round % 2 == 0;
        write(lane.cwd.join(file_name(0)), if collides { "its own\n" } else { "the rival's\n" });
        page.event(|event| {
            let conflicts = event["lane"]["changes"]["conflicts"].to_string();
            event["lane"]["id"] == lane.id && conflicts.contains(&file_name(0)) == collides
        });
    });
    println!(
        "| An edit, to the forecast on a page's socket | {forecast} | 3 s | {} |",
        verdict(forecast.percentile(99) < 3000.0)
    );

    let waited = Samples::of(ROUNDS, |round| {
        write(lane.cwd.join(file_name(0)), format!("its own, {round}\n"));
        assert!(app.changes(lane, "waitForForecast=true")["conflicts"].to_string().contains(&file_name(0)));
    });
    println!("| REST: the changes with a new forecast, after an edit that conflicts | {waited} | | |");

    app.note_git_calls();
    settle(&app);
    let watches = watch_count(app.pid());
    let cost = |row: &str, meanwhile: &dyn Fn()| {
        let before = processor_seconds(app.pid());
        meanwhile();
        std::thread::sleep(QUIET);
        let (calls, millis) = (app.git_calls().len(), (processor_seconds(app.pid()) - before) * 1000.0);
        println!("| {row} | {calls} calls to git, {millis:.0} ms of processor | no call | {} |", verdict(calls == 0));
    };
    cost("3 s with nothing changing", &|| ());
    cost("4,000 new directories in `node_modules` and `target`", &|| {
        for (lane, number) in lanes.iter().flat_map(|lane| (0..100).map(move |number| (lane, number))) {
            ["node_modules", "target/debug"]
                .iter()
                .for_each(|top| write(lane.cwd.join(format!("{top}/{number}/x")), "x"));
        }
    });
    let after = watch_count(app.pid());
    println!("| Watches, before and after that | {watches}, {after} | no more | {} |", verdict(after <= watches));
}
