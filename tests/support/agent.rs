//! A running `stubs/agent`: what it was started with, and ways to make it act.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use super::app::{App, STUBS};
use super::client::Lane;
use super::repo::{read, write};
use super::wait::{wait_for, wait_until};

pub struct Agent {
    pub pid: u32,
    /// The launcher's.
    pub parent: u32,
    pub cwd: PathBuf,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// The stub's `$RECORD`.
    pub record: PathBuf,
    /// tmux's id of its pane.
    pub pane: String,
}

impl App {
    /// A lane in a new directory, without git.
    pub fn lane(&self, tool: &str) -> Lane {
        self.adopt(tempfile::Builder::new().prefix(tool).tempdir_in(&self.home).unwrap().keep(), tool)
    }

    /// A new lane with its agent running.
    pub fn running(&self, tool: &str) -> (Lane, Agent) {
        let lane = self.lane(tool);
        let agent = self.launch(&lane, json!({}));
        (lane, agent)
    }

    #[track_caller]
    pub fn launch(&self, lane: &Lane, request: Value) -> Agent {
        assert_eq!(self.post(&lane.at("/start"), request).ok()["adopted"], false);
        self.agent(lane)
    }

    /// Waits for the agent that was just started in a lane.
    #[track_caller]
    pub fn agent(&self, lane: &Lane) -> Agent {
        let announcement = self.home.join(format!("agents/lane-{}", lane.id));
        let pid: u32 =
            wait_for("the agent", || fs::read_to_string(&announcement).ok()?.strip_suffix('\n')?.parse().ok());
        fs::remove_file(announcement).unwrap();
        let record = self.home.join(format!("agents/{pid}"));
        let file = |name| read(record.join(name));
        let env = file("env");
        let env = env.lines().filter_map(|line| line.split_once('='));
        Agent {
            pid,
            parent: file("parent").parse().unwrap(),
            cwd: file("cwd").trim_end().into(),
            args: file("args").split_terminator('\0').map(String::from).collect(),
            env: env.map(|(name, value)| (name.into(), value.into())).collect(),
            pane: self.tmux(&["display", "-p", "-t", &format!("={}:", lane.session()), "#{pane_id}"]).ok(),
            record,
        }
    }

    /// Has the agent run shell commands. This goes through tmux, and so works while the server is down.
    pub fn tell(&self, agent: &Agent, script: &str) {
        let file = tempfile::NamedTempFile::new_in(&agent.record).unwrap().keep().unwrap().1;
        write(&file, script);
        self.tmux(&["send-keys", "-t", &agent.pane, &format!(". {}", file.display()), "Enter"]).ok();
    }

    /// Runs shell commands in the agent, and returns what they printed on either stream.
    #[track_caller]
    pub fn ask(&self, agent: &Agent, script: &str) -> String {
        self.tell(agent, &format!("{{ {script}\n}} >$RECORD/draft 2>&1; mv $RECORD/draft $RECORD/answer"));
        let answer = wait_for("the agent's answer", || fs::read_to_string(agent.record.join("answer")).ok());
        fs::remove_file(agent.record.join("answer")).unwrap();
        answer.trim_end().into()
    }

    /// Runs the hook that the agent was given, as Claude would.
    pub fn hook(&self, agent: &Agent, payload: Value) {
        let printed = self.ask(agent, &format!("echo '{payload}' | ({})", agent.hook_command()));
        assert_eq!(printed, "", "Claude would show this to the model");
    }

    pub fn fire_hook(&self, agent: &Agent, session: &str) {
        self.hook(agent, json!({"hook_event_name": "SessionStart", "session_id": session}));
    }

    /// Writes the file that Claude keeps its status in.
    pub fn claude_says(&self, agent: &Agent, status: &str) {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64;
        let session = agent.value_of("--session-id");
        let process =
            json!({"pid": agent.pid, "sessionId": session, "startedAt": now, "status": status, "statusUpdatedAt": now});
        write(self.home.join(format!(".claude/sessions/{}.json", agent.pid)), process.to_string());
    }

    #[track_caller]
    pub fn becomes(&self, lane: &Lane, status: &str) -> Value {
        wait_for(status, || Some(self.show(lane)).filter(|lane| lane["status"] == status))
    }

    /// Turns the agent into `stubs/input-box`.
    pub fn show_input_box(&self, agent: &Agent, enters_needed: u32) {
        self.tell(agent, &format!("export RECORD; exec '{}/input-box' {enters_needed}", *STUBS));
    }

    /// A new lane whose agent is `stubs/turn-taker`.
    pub fn turn_taker(&self) -> (Lane, Agent) {
        let (lane, agent) = self.running("codex");
        self.tell(&agent, &format!("export RECORD; exec '{}/turn-taker'", *STUBS));
        self.becomes(&lane, "idle");
        (lane, agent)
    }

    /// A new lane whose agent is ready for a message.
    pub fn idle_codex(&self, enters_needed: u32) -> (Lane, Agent) {
        let (lane, agent) = self.running("codex");
        self.show_input_box(&agent, enters_needed);
        self.becomes(&lane, "idle");
        (lane, agent)
    }

    /// Makes the agent do nothing more but note every byte that it is sent, for [`Agent::receives`].
    pub fn record_input(&self, agent: &Agent) {
        self.tell(agent, "stty raw -echo; exec cat >$RECORD/input");
        wait_until("raw mode", || agent.record.join("input").exists());
    }
}

impl Agent {
    /// Asserts that the recorded input comes to be exactly this.
    #[track_caller]
    pub fn receives(&self, expected: &str) {
        let whole = || fs::read(self.record.join("input")).ok().filter(|input| input.len() >= expected.len());
        assert_eq!(String::from_utf8_lossy(&wait_for("the input", whole)), expected);
    }

    pub fn hook_command(&self) -> String {
        let settings: Value = serde_json::from_str(self.value_of("--settings")).unwrap();
        settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap().into()
    }

    /// The argument after a flag.
    #[track_caller]
    pub fn value_of(&self, flag: &str) -> &str {
        &self.args[self.args.iter().position(|arg| arg == flag).unwrap() + 1]
    }
}

/// A shell command that signals a state as Codex does.
pub fn codex_says(state: &str) -> String {
    format!(r"printf '\033]7501;state={state}:app=codex\007'")
}
