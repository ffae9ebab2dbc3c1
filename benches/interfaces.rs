//! Each feature through each interface that has it: in a small workspace, and in one of ten times the usual size.

use agenthub_app::model::Time;
use serde_json::{Value, json};

use crate::measure::{Samples, heading, mebibytes, random};
use crate::page::Page;
use crate::support::{App, Lane, Mcp, Repo, lines_with, session_id, wait_until, write};

const ROUNDS: usize = 9;
const REPOS: usize = 5;
const WORDS: [&str; 8] = ["login", "search", "đăng nhập", "cache", "order", "retry", "schema", "deploy"];
const SETTINGS: &str = "[pipelines.default]\nstages = [{ name = 'implement' }, { name = 'test', check = 'true' }]\n";

#[derive(Default)]
struct Rows(Vec<(&'static str, String)>);

impl Rows {
    fn time<T>(&mut self, name: &'static str, work: impl FnMut(usize) -> T) {
        self.0.push((name, Samples::of(ROUNDS, work).to_string()));
    }
}

pub fn run() {
    let (small, large) = (measure(10, 100, 20), measure(200, 100_000, 20_000));
    heading(&["Feature", "10 lanes, 100 runs, 20 sessions", "200 lanes, 100,000 runs, 20,000 sessions"]);
    for ((name, small), (_, large)) in small.0.iter().zip(large.0) {
        println!("| {name} | {small} | {large} |");
    }
}

fn sentence() -> String {
    (0..5 + random(30)).map(|_| WORDS[random(WORDS.len())]).collect::<Vec<_>>().join(" ")
}

/// Runs that have ended, and sessions that some of them were in. The server is down.
fn add_history(app: &App, lanes: &[Lane], runs: usize, sessions: usize) {
    let mut db = rusqlite::Connection::open(app.data.join("agenthub.db")).unwrap();
    let (transaction, now) = (db.transaction().unwrap(), Time::now().0);
    for number in 0..runs {
        let (lane, at) = (&lanes[random(lanes.len())], now - ((runs - number) * 300_000) as i64);
        let sql = "INSERT INTO runs (lane_id, tool, status, exit_code, resumed, credential_hash, started_at, ended_at, prompt, last_screen)
                   VALUES (?1, 'codex', 'exited', 0, false, '', ?2, ?2 + 200000, ?3, ?3)";
        transaction.execute(sql, (lane.id, at, sentence())).unwrap();
        if number % (runs / sessions) == 0 {
            let session = app.transcript_in(
                ["claude", "codex"][random(2)],
                &session_id(number),
                &lane.cwd.to_string_lossy(),
                Time(at),
            );
            for turn in 0..1 + random(4) {
                session.add([
                    session.message("user", &sentence()),
                    session.response(&format!("{number}-{turn}"), random(9000) as u64),
                ]);
            }
            transaction
                .execute("INSERT INTO run_sessions (session_id, run_id) VALUES (?, last_insert_rowid())", [session.id])
                .unwrap();
        }
    }
    transaction.commit().unwrap();
}

fn measure(lane_count: usize, runs: usize, sessions: usize) -> Rows {
    let (mut app, mut rows) = (App::start(), Rows::default());
    let make = |number| {
        let repo = app.repo(&format!("repo-{number}"));
        (0..200).for_each(|file| repo.write(&format!("src/{file}.rs"), lines_with(&[])));
        repo.commit(".agenthub.toml", SETTINGS);
        repo.path
    };
    let repos: Vec<_> = (0..REPOS).map(make).collect();
    let lanes: Vec<_> =
        (0..lane_count).map(|number| app.branch_off(&repos[number % REPOS], &format!("Lane {number}")).0).collect();
    for (number, lane) in lanes.iter().enumerate() {
        write(lane.cwd.join(format!("src/{number}.rs")), lines_with(&[(1 + random(40), &sentence())]));
    }
    app.kill();
    add_history(&app, &lanes, runs, sessions);
    app.serve();
    let _open_page = app.socket("/api/events").unwrap();
    let is_known = |lane: &Value| lane["changes"].is_object();
    while app.get("/api/usage/index").ok()["state"] != "done" || !app.lanes().iter().all(is_known) {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    looking(&app, &lanes, &mut rows);
    steering(&app, &lanes, &mut rows);
    finishing(&app, &lanes, &app.checkout(&repos[0]), &mut rows);
    rows.0.push(("The server's memory after all that", format!("{:.1} MiB", mebibytes(app.pid(), "Rss"))));
    rows.0.push(("Start, to the first reply", crate::server::starts(&mut app).to_string()));
    rows
}

fn looking(app: &App, lanes: &[Lane], rows: &mut Rows) {
    let (page, mut mcp, any) = (Page::open(app), Mcp::start(app, &[]), || &lanes[random(lanes.len())]);
    let word = || WORDS[random(2)];
    rows.time("Lanes: page", |_| assert_eq!(page.0.get("/").status, 200));
    rows.time("Lanes: REST", |_| app.get("/api/lanes").ok());
    rows.time("Lanes: WebSocket", |_| app.socket("/api/events").unwrap().event(|event| event["lanes"].is_array()));
    rows.time("Lanes: CLI", |_| app.cli(&["ls"]).ok());
    rows.time("Lanes: MCP", |_| mcp.json("list_lanes", json!({})));
    rows.time("Runs: page", |_| page.call("history", json!({"query": {}})));
    rows.time("A lane's runs: REST", |_| app.get(&format!("/api/run/history?laneId={}", any().id)).ok());
    rows.time("Costs in the header: page", |_| page.call("costs", json!({})));
    rows.time("Sessions: page", |_| page.call("sessions", json!({"scope": {}, "query": {}})));
    rows.time("Sessions: REST", |_| app.get("/api/sessions").ok());
    rows.time("Search: page", |_| page.call("sessions", json!({"scope": {}, "query": {"q": word()}})));
    rows.time("Search: REST", |_| app.get(&format!("/api/sessions?q={}", word())).ok());
    rows.time("Analytics: page", |_| page.call("analytics", json!({"scope": {}, "by_tokens": false, "query": ""})));
    rows.time("Usage: REST", |_| app.get("/api/usage?by=day").ok());
    rows.time("Usage: CLI", |_| app.cli(&["usage"]).ok());
    rows.time("Changes: page", |_| page.draw("changes", any()));
    rows.time("Changes: REST", |_| app.changes(any(), ""));
    rows.time("Changes: CLI", |_| app.cli(&["diff", &any().id.to_string()]).ok());
    rows.time("Gates: page", |_| page.draw("gates", any()));
    rows.time("Gates: REST", |_| app.get(&any().at("/gates")).ok());
    rows.time("Gates: CLI", |_| app.cli(&["gates", &any().id.to_string()]).ok());
    rows.time("A hand-off's brief: page", |_| page.draw("handoff", any()));
}

/// A message is timed until it is queued, since the stub never asks for one.
fn steering(app: &App, lanes: &[Lane], rows: &mut Rows) {
    let (page, mut mcp, lane) = (Page::open(app), Mcp::start(app, &[]), &lanes[ROUNDS]);
    let id = lane.id.to_string();
    rows.time("Start and stop: page", |_| {
        (
            page.call("start", json!({"id": lane.id, "request": {}})),
            app.agent(lane),
            page.call("stop", json!({"id": lane.id})),
        )
    });
    rows.time("Start and stop: MCP", |_| {
        (mcp.json("start_lane", json!({"lane": id})), app.agent(lane), mcp.json("stop_lane", json!({"lane": id})))
    });
    rows.time("Wait: MCP", |_| mcp.json("wait_for_lane", json!({"lane": id})));
    rows.time("Wait: CLI", |_| app.cli(&["wait", &id]).ok());
    let agent = app.launch(lane, json!({}));
    rows.time("The console's first screen: WebSocket", |_| app.console(lane, 160, 50).sees("stub-ready"));
    rows.time("A turn with its two checkpoints", |round| {
        app.turn(lane, &agent, || write(lane.cwd.join("turn"), round.to_string()))
    });
    app.begin_turn(lane, &agent);
    rows.time("Message: page", |_| page.call("send_message", json!({"id": lane.id, "new": {"text": sentence()}})));
    rows.time("Message: REST", |_| app.post(&lane.at("/message"), json!({"text": sentence()})).ok());
    rows.time("Message: CLI", |_| app.cli(&["send", &id, &sentence()]).ok());
    rows.time("Message: MCP", |_| mcp.json("send_message", json!({"lane": id, "text": sentence()})));
    app.stop(lane);
    wait_until("the last checkpoint", || app.checkpoints(lane)[0]["kind"] == "turn_end");
    rows.time("Checkpoints: page", |_| page.draw("checkpoints", lane));
    let checkpoints = app.checkpoints(lane);
    rows.time("Restore a checkpoint: REST", |round| app.restore(lane, &checkpoints[round * 2]).ok());
}

fn finishing(app: &App, lanes: &[Lane], repo: &Repo, rows: &mut Rows) {
    let (page, id) = (Page::open(app), |round: usize| lanes[round].id.to_string());
    (0..REPOS).for_each(|number| drop(app.cli(&["trust", &id(number), "--yes"]).ok()));
    rows.time("Run a check: CLI", |round| app.cli(&["gates", &id(round), "--run"]).ok());
    rows.time("Land: CLI", |round| app.cli(&["land", &id(round)]).ok());
    rows.time("Update from the base: REST", |round| app.post(&lanes[round].at("/update"), json!({})).ok());
    rows.time("Hand off: CLI", |round| app.cli(&["handoff", &id(round)]).ok());
    let mut races = Vec::new();
    let request =
        json!({"sourceRepo": repo.path, "prompt": "Go", "contenders": [{"tool": "claude"}, {"tool": "codex"}]});
    rows.time("Start a race of two: REST", |_| {
        races.push(app.post("/api/races", request.clone()).json(201)["lanes"][0]["id"].clone())
    });
    rows.time("Compare them: page", |round| {
        page.call("draw", json!({"of": "comparison", "lane": races[round], "address": "/"}))
    });
}
