//! Notifications, on the events socket and by Web Push. That none was sent is shown by the one that comes next.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};
use tungstenite::Message;

use crate::support::{Agent, App, Client, Lane, PATIENCE, Socket, codex_says, wait_until};

/// The browser's keys in the example of RFC 8291.
const PUBLIC_KEY: &str = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
const AUTH: &str = "BTBZMqHH6r4Tts7J_aSIgg";

fn subscription(endpoint: &str) -> Value {
    json!({"endpoint": endpoint, "keys": {"p256dh": PUBLIC_KEY, "auth": AUTH}})
}

/// One browser's address at a push service on loopback.
struct Endpoint {
    /// The headers of each request.
    pushes: Receiver<HashMap<String, String>>,
}

impl Endpoint {
    fn subscribed(client: &Client, status: u16) -> Self {
        let (listener, (sender, pushes)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
        client.post("/api/push", subscription(&format!("http://{}/push", listener.local_addr().unwrap()))).ok();
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                let mut stream = BufReader::new(stream.unwrap());
                let lines = stream.by_ref().lines().skip(1).map_while(Result::ok);
                let header =
                    |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()));
                let headers: HashMap<_, String> = lines.map_while(header).collect();
                stream.read_exact(&mut vec![0; headers["content-length"].parse().unwrap()]).unwrap();
                let _ = write!(stream.get_mut(), "HTTP/1.1 {status} Status\r\ncontent-length: 0\r\n\r\n");
                let _ = sender.send(headers);
            }
        });
        Self { pushes }
    }

    #[track_caller]
    fn next(&self) -> HashMap<String, String> {
        self.pushes.recv_timeout(PATIENCE).unwrap()
    }

    fn unread(&self) -> usize {
        self.pushes.try_iter().count()
    }
}

/// A user with a page open and a subscription.
struct User {
    events: Socket,
    endpoint: Endpoint,
}

impl User {
    fn of(app: &App) -> Self {
        Self { events: app.socket("/api/events").unwrap(), endpoint: Endpoint::subscribed(app, 201) }
    }

    /// Asserts that this is the next notification, by both ways.
    #[track_caller]
    fn is_told(&mut self, lane: &Lane, kind: &str) {
        let event = self.events.event(|event| event["alert"].is_object());
        assert_eq!(event["alert"], json!({"lane_id": lane.id, "kind": kind}));
        self.endpoint.next();
    }

    #[track_caller]
    fn is_told_nothing_more(&mut self, app: &App) {
        let (lane, agent) = app.running("codex");
        turn(app, &agent, "done");
        self.is_told(&lane, "finished");
        assert_eq!(self.endpoint.unread(), 0);
    }

    fn watches(&mut self, lane: Option<i64>) {
        self.events.stream.send(Message::text(json!({"watching": lane}).to_string())).unwrap();
        // The pong shows that the server has read up to here.
        self.events.stream.send(Message::Ping(Default::default())).unwrap();
        while !self.events.stream.read().unwrap().is_pong() {}
    }
}

fn turn(app: &App, agent: &Agent, ending: &str) {
    app.tell(agent, &format!("{}; {}", codex_says("working"), codex_says(ending)));
}

#[test]
fn each_event_is_told_once_and_a_stop_or_a_clean_exit_is_none() {
    let app = App::start();
    let ((lane, agent), mut user) = (app.running("codex"), User::of(&app));
    for (ending, kind) in [("blocked", "needs_you"), ("done", "finished"), ("error", "failed")] {
        turn(&app, &agent, ending);
        user.is_told(&lane, kind);
    }
    app.tell(&agent, "exit 3");
    user.is_told(&lane, "failed");
    app.launch(&lane, json!({}));
    app.stop(&lane);
    app.tell(&app.launch(&lane, json!({})), "exit 0");
    app.ended_run(&lane);
    user.is_told_nothing_more(&app);
}

#[test]
fn a_lane_that_a_page_is_watching_is_not_told_of() {
    let app = App::start();
    let ((lane, agent), mut user) = (app.running("codex"), User::of(&app));
    user.watches(Some(lane.id));
    turn(&app, &agent, "error");
    app.becomes(&lane, "failed");
    user.is_told_nothing_more(&app);
    user.watches(None);
    turn(&app, &agent, "done");
    user.is_told(&lane, "finished");
}

#[test]
fn a_restart_repeats_nothing_and_tells_what_happened_meanwhile() {
    let mut app = App::start();
    let (lanes, mut user) = ([app.running("codex"), app.running("codex")], User::of(&app));
    for ((lane, agent), (ending, kind)) in lanes.iter().zip([("blocked", "needs_you"), ("done", "finished")]) {
        turn(&app, agent, ending);
        user.is_told(lane, kind);
    }
    let (finishing, crashing) = (app.running("codex").1, app.running("codex").1);
    app.kill();
    turn(&app, &finishing, "done");
    app.tell(&crashing, "exit 3");
    wait_until("the pane to close", || app.sessions().len() == 3);
    app.serve();
    // A page may connect too late for these two.
    user.endpoint.next();
    user.endpoint.next();
    user.events = app.socket("/api/events").unwrap();
    user.is_told_nothing_more(&app);
}

#[test]
fn claudes_turn_is_over_when_its_subagents_are_but_waits_for_no_shell() {
    let app = App::start();
    let ((lane, agent), mut user) = (app.running("claude"), User::of(&app));
    let turn_leaving = |tasks: Value| {
        app.claude_says(&agent, "busy");
        app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
        app.becomes(&lane, "working");
        app.hook(&agent, json!({"hook_event_name": "Stop", "background_tasks": tasks}));
        app.claude_says(&agent, "idle");
        app.becomes(&lane, "idle")["background"].take()
    };
    assert_eq!(turn_leaving(json!([{"type": "subagent"}, {"type": "shell"}])), 2);
    user.is_told_nothing_more(&app);
    assert_eq!(turn_leaving(json!([{"type": "shell"}])), 1);
    user.is_told(&lane, "finished");
    user.is_told_nothing_more(&app);
}

#[test]
fn codexs_turn_is_over_when_its_subagents_are() {
    let app = App::start();
    let ((lane, agent, rollout), mut user) = (app.working_codex(), User::of(&app));
    rollout.subagent("a", "started");
    app.tell(&agent, &codex_says("done"));
    app.becomes(&lane, "idle");
    user.is_told_nothing_more(&app);
    rollout.subagent("a", "completed");
    user.is_told(&lane, "finished");
}

#[test]
fn a_subscription_ends_when_its_service_says_gone_or_its_browser_is_signed_out() {
    let app = App::start();
    let (gone, failing) = (Endpoint::subscribed(&app, 410), Endpoint::subscribed(&app, 500));
    let (browsers, mut user) = (Endpoint::subscribed(&app.as_page_of(&app.sign_in()), 201), User::of(&app));
    user.is_told_nothing_more(&app);
    let ([push, ..], key) = ([&browsers, &gone, &failing].map(Endpoint::next), app.get("/api/push").ok());
    assert_eq!(["content-encoding", "ttl", "urgency"].map(|name| &push[name]), ["aes128gcm", "3600", "high"]);
    let (token, signer) = push["authorization"].split_once(", k=").unwrap();
    assert!(token.starts_with("vapid t=") && key["public_key"] == signer, "{push:?}");

    app.cli(&["sign-out"]).ok();
    for _ in 0..2 {
        user.is_told_nothing_more(&app);
        failing.next();
    }
    assert_eq!([&gone, &browsers, &failing].map(Endpoint::unread), [0, 0, 0]);
}

#[test]
fn a_malformed_subscription_or_one_too_many_is_refused() {
    let app = App::start();
    let subscribe = |number: u32| app.post("/api/push", subscription(&format!("https://push.invalid/{number}")));
    for (field, value) in [
        ("/endpoint", ""),
        ("/endpoint", "http://push.invalid/unencrypted"),
        ("/endpoint", "ftp://localhost/push"),
        ("/endpoint", &format!("https://push.invalid/{}", "x".repeat(5000))),
        ("/keys/p256dh", AUTH),
        ("/keys/auth", PUBLIC_KEY),
        ("/keys/auth", "not base64"),
    ] {
        let mut malformed = subscription("https://push.invalid/");
        *malformed.pointer_mut(field).unwrap() = json!(value);
        app.post("/api/push", malformed).fails(400, "EBADPUSH");
    }
    (0..100).for_each(|number| drop(subscribe(number).ok()));
    subscribe(100).fails(400, "EBADPUSH");
    subscribe(0).ok();
}
