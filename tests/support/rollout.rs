//! The file that Codex writes a session to.

use std::fs::File;
use std::io::Write;

use agenthub_app::model::Time;
use serde_json::{Value, json};

use super::agent::{Agent, codex_says};
use super::app::App;
use super::client::Lane;
use super::wait::wait_until;

pub struct Rollout(File);

impl App {
    /// A new lane whose Codex is in a turn, and the rollout of that session.
    pub fn working_codex(&self) -> (Lane, Agent, Rollout) {
        let (lane, agent) = self.running("codex");
        let id = format!("{:08}-6e3f-72b3-9034-fff790000001", lane.id);
        let path = self.directory(".codex/sessions/2027/01/10").join(format!("rollout-2027-01-10T10-00-00-{id}.jsonl"));
        let rollout = Rollout(File::create(path).unwrap());
        self.tell(&agent, &format!(r"{}; printf '\033]0;{id}\007'", codex_says("working")));
        wait_until("the session", || self.show(&lane)["session_id"] == id);
        self.becomes(&lane, "working");
        (lane, agent, rollout)
    }
}

impl Rollout {
    pub fn add(&self, payload: Value) {
        self.add_at(Time::now(), payload);
    }

    pub fn add_at(&self, time: Time, payload: Value) {
        let line = format!("{}\n", json!({"timestamp": time, "payload": payload}));
        (&self.0).write_all(line.as_bytes()).unwrap();
    }

    pub fn subagent(&self, thread: &str, kind: &str) {
        self.add(json!({"type": "item_completed", "item": {"kind": kind, "agent_thread_id": thread}}));
    }
}
