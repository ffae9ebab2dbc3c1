//! The server is killed at random moments, 200 times, while several users work on it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Agent, App, Client, Dice, Lane, is_alive, poll, read, signal, wait_until};

const KILLS: usize = 200;

/// The reply to a request that has to succeed, or `None` if the kill came first.
#[track_caller]
fn ask(client: &Client, method: &str, path: &str, body: Value) -> Option<Value> {
    let reply = client.try_send(method, path, &body.to_string()).ok()?;
    assert!(reply.status < 300, "{method} {path}: {}", reply.text());
    Some(reply.json(reply.status))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Add,
    Stage,
    Queue,
    Start,
    Stop,
    Restart,
    Remove,
    Restore,
    RemoveAgain,
    Delete,
}

const LIFE: [Step; 10] = {
    use Step::*;
    [Add, Stage, Queue, Start, Stop, Restart, Remove, Restore, RemoveAgain, Delete]
};

/// Takes one worktree lane after another through its life, and repeats a step that got no answer.
#[derive(Default)]
struct Builder {
    name: &'static str,
    steps_done: usize,
    /// The next step was asked for, and may have happened.
    is_unsure: bool,
    id: i64,
    run: Value,
    titles: BTreeSet<String>,
}

impl Builder {
    fn next(&self) -> Step {
        LIFE[self.steps_done % LIFE.len()]
    }

    fn title(&self) -> String {
        format!("{}-{}", self.name, self.steps_done / LIFE.len())
    }

    fn step(&mut self, client: &Client, repo: &Path) -> Option<()> {
        let (lane, trash) = (format!("/api/lanes/{}", self.id), format!("/api/trash/{}", self.id));
        let post = |path: &str, rest: &str, body| ask(client, "POST", &format!("{path}{rest}"), body);
        self.is_unsure = true;
        match self.next() {
            Step::Add => {
                let added = post("/api/lanes/worktree", "", json!({"sourceRepo": repo, "title": self.title()}))?;
                self.id = added["lane"]["id"].as_i64().unwrap();
            }
            Step::Stage => drop(post(&lane, "/stage", json!({"stage": "test"}))?),
            Step::Queue => drop(post(&lane, "/message", json!({"text": "later"}))?),
            Step::Start | Step::Restart => self.run = post(&lane, "/start", json!({}))?["run"]["id"].take(),
            Step::Stop => drop(post(&lane, "/stop", json!({}))?),
            Step::Remove | Step::RemoveAgain => drop(ask(client, "DELETE", &format!("{lane}?force=true"), json!({}))?),
            Step::Restore => drop(post(&trash, "/restore", json!({}))?),
            Step::Delete => drop(ask(client, "DELETE", &trash, json!({}))?),
        }
        self.advance();
        Some(())
    }

    fn advance(&mut self) {
        self.titles.insert(self.title());
        (self.steps_done, self.is_unsure) = (self.steps_done + 1, false);
    }

    /// Finds out whether the unanswered step happened, and asserts that every answered one has lasted.
    fn check(&mut self, lanes: &[Value], trash: &[Value]) {
        let title = self.title();
        let lane = lanes.iter().find(|lane| lane["title"] == title);
        let is_trashed = trash.iter().any(|entry| entry["title"] == title);
        let has_happened = match self.next() {
            Step::Add | Step::Restore => lane.is_some(),
            Step::Queue => lane.is_some_and(|lane| lane["queue"] != json!([])),
            Step::Remove | Step::RemoveAgain => lane.is_none(),
            Step::Delete => !is_trashed,
            _ => false,
        };
        if self.is_unsure && has_happened {
            self.id = lane.map_or(self.id, |lane| lane["id"].as_i64().unwrap());
            self.advance();
        }
        let (next, at) = (self.next(), format!("{title} before {:?}: {lane:?}", self.next()));
        let own =
            |all: &[Value]| all.iter().filter(|one| one["title"].as_str().unwrap().starts_with(self.name)).count();
        let expected = match next {
            Step::Add => (0, 0),
            Step::Restore | Step::Delete => (0, 1),
            _ => (1, 0),
        };
        assert_eq!((own(lanes), own(trash)), expected, "{at}");
        let Some(lane) = lane else { return };
        assert_eq!(read(Path::new(lane["cwd"].as_str().unwrap()).join("README")), "first\n", "{at}");
        assert!(next <= Step::Stage || lane["stage"] == "test", "{at}");
        assert_eq!(lane["queue"].as_array().unwrap().len(), usize::from(next > Step::Queue), "{at}");
        let run = &lane["last_run"];
        if matches!(next, Step::Stop | Step::Remove) {
            assert!(run["id"] == self.run && (self.is_unsure || run["status"] == "running"), "{at}");
        } else if !self.is_unsure {
            assert_ne!(run["status"], "running", "{at}");
        }
    }
}

/// Sends one agent message after message.
struct Messenger {
    lane: Lane,
    agent: Agent,
    sent: usize,
    acknowledged: Vec<String>,
    /// Those that the server gave up on, and that this then cancelled.
    doubtful: BTreeSet<String>,
}

impl Messenger {
    /// Does what a user would about a delivery that was cut off, and says whether the queue is empty.
    fn tidy(&mut self, app: &App, client: &Client) -> Option<bool> {
        let path = self.lane.at("");
        let first = || Some(ask(client, "GET", &path, json!({}))?["lane"]["queue"][0].clone());
        let screen = || app.tmux(&["capture-pane", "-p", "-t", &self.agent.pane]).ok();
        let before = first()?;
        if before["state"] == "undelivered" {
            self.doubtful.insert(before["text"].as_str().unwrap().into());
            ask(client, "DELETE", &self.lane.at(&format!("/message/{}", before["id"])), json!({}))?;
        } else if before["state"] == "queued" {
            let left = screen();
            if left.contains("note") && first()? == before {
                app.tmux(&["send-keys", "-t", &self.agent.pane, "C-u"]).ok();
                wait_until("the box to empty", || screen() != left);
            }
        }
        Some(before.is_null())
    }

    fn step(&mut self, app: &App, client: &Client) -> Option<()> {
        if self.tidy(app, client)? {
            self.sent += 1;
            let text = format!("note{}.", self.sent);
            ask(client, "POST", &self.lane.at("/message"), json!({"text": text}))?;
            self.acknowledged.push(text);
        }
        Some(())
    }
}

fn names_in(directory: PathBuf) -> BTreeSet<String> {
    directory.read_dir().into_iter().flatten().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// What tmux, git and the disk hold that no lane or run accounts for, or the other way round.
fn orphans(app: &App, repo: &Path) -> BTreeMap<&'static str, Vec<String>> {
    let (runs, mut lanes) = (app.get("/api/run").list("runs"), app.lanes());
    lanes.retain(|lane| lane["kind"] == "worktree");
    let name = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    let worktrees: BTreeSet<_> = lanes.iter().map(|lane| name(lane["cwd"].as_str().unwrap())).collect();
    let listed = app.checkout(repo).git("worktree list --porcelain");
    let registered = listed.lines().filter_map(|line| line.strip_prefix("worktree ")).skip(1).map(name).collect();
    let sessions = runs.iter().map(|run| format!("agenthub-lane-{}", run["lane_id"])).collect();
    let pairs: [(_, BTreeSet<_>, BTreeSet<_>); 4] = [
        ("sessions", app.sessions().into_iter().collect(), sessions),
        ("panes", names_in(app.data.join("panes")), runs.iter().map(|run| run["id"].to_string()).collect()),
        ("directories", names_in(app.data.join("worktrees/shop")), worktrees.clone()),
        ("worktrees", registered, worktrees),
    ];
    let differing = pairs.into_iter().filter(|(_, found, expected)| found != expected);
    differing.map(|(kind, found, expected)| (kind, found.symmetric_difference(&expected).cloned().collect())).collect()
}

#[test]
fn two_hundred_kills_under_load_lose_nothing_orphan_nothing_and_repeat_no_message() {
    let dice = Dice::new(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut app = App::start();
    let repo = app.repo("shop").path;
    let mut builders = ["ann", "bob"].map(|name| Builder { name, ..Builder::default() });
    let (lane, agent) = app.turn_taker();
    let mut messenger = Messenger { lane, agent, sent: 0, acknowledged: Vec::new(), doubtful: BTreeSet::new() };
    let (watched, bystander) = app.running("claude");

    for kill in 1..=KILLS {
        let (client, answers) = (app.with("connection", "close"), [0, 0].map(AtomicUsize::new));
        thread::scope(|scope| {
            let (app, client, repo, messenger) = (&app, &client, &repo, &mut messenger);
            scope.spawn(move || while messenger.step(app, client).is_some() {});
            let users = builders.iter_mut().zip(&answers).map(|(builder, answers)| {
                scope.spawn(move || {
                    while builder.step(client, repo).is_some() {
                        answers.fetch_add(1, Relaxed);
                    }
                })
            });
            let users: Vec<_> = users.collect();
            // However slow the machine, the work gets on.
            let leader = dice.within(0, 1);
            if dice.chance(0.3) {
                poll(|| (answers[leader].load(Relaxed) > 0 || users[leader].is_finished()).then_some(()));
            }
            thread::sleep(Duration::from_micros(dice.within(0, 50_000) as u64));
            signal(app.pid(), Signal::KILL);
        });
        app.kill();
        if kill % 20 == 0 {
            app.hook(&bystander, json!({"hook_event_name": "UserPromptSubmit"}));
        }
        app.serve();
        let (lanes, trash) = (app.lanes(), app.get("/api/trash").list("entries"));
        builders.iter_mut().for_each(|builder| builder.check(&lanes, &trash));
        if kill % 20 == 0 && poll(|| orphans(&app, &repo).is_empty().then_some(())).is_none() {
            panic!("after kill {kill}: {:?}", orphans(&app, &repo));
        }
    }

    assert!(builders.iter().all(|builder| builder.steps_done > LIFE.len()));
    let titles = builders.iter().flat_map(|builder| &builder.titles).cloned();
    assert_eq!(app.checkout(&repo).branches(), titles.chain(["main".into()]).collect::<Vec<_>>());
    assert!(is_alive(bystander.pid) && app.runs(&watched)[0]["status"] == "running");

    wait_until("the queue to empty", || messenger.tidy(&app, &app).unwrap());
    let taken = read(messenger.agent.record.join("taken"));
    let times = |text: &str| taken.matches(text).count();
    assert!((1..=messenger.sent).all(|number| times(&format!("note{number}.")) <= 1), "{taken}");
    for text in &messenger.acknowledged {
        assert!(times(text) == 1 || messenger.doubtful.contains(text), "{text} was lost");
    }
    assert!(!taken.is_empty() && !messenger.doubtful.is_empty(), "no kill met a delivery");
}
