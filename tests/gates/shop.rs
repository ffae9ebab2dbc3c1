//! A repository with gates, a Codex lane in it, and stubs that review and take messages.

use std::fs;
use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Agent, App, Lane, Repo, is_alive, wait_for, wait_until, write};

const STUBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/gates/stubs");

/// Counts its runs, prints `calc`, and passes if that is good.
pub const TEST: &str = "{ name = 'test', check = 'echo >>~/runs; cat calc; grep -q good calc' }";
/// The same, once `~/go` is there. It notes its own process and a child's in `~/pids`.
pub const HELD: &str = "{ name = 'test', check = 'sleep 99 & echo $$ $! >>~/pids; echo begun; \
                        until [ -e ~/go ]; do sleep 0.02; done; grep -q good calc' }";
pub const REVIEW: &str = "{ name = 'review', review = 'other' }";
pub const SHIP: &str = "{ name = 'ship', approve = true }";

pub fn pipeline(stages: &[&str]) -> String {
    format!("[pipelines.default]\nstages = [\n{}\n]\n", stages.join(",\n"))
}

pub fn check(name: &str, command: &str) -> String {
    format!("{{ name = '{name}', check = '''{command} ''' }}")
}

/// Dereferences to its [`App`].
pub struct Shop {
    pub app: App,
    pub lane: Lane,
    pub source: PathBuf,
}

impl Deref for Shop {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Shop {
    pub fn new(stages: &[&str]) -> Self {
        Self::untrusted(App::builder(), &pipeline(stages)).trusted()
    }

    pub fn untrusted(app: App, settings: &str) -> Self {
        fs::copy(app.bin.join("codex"), app.bin.join("stub-agent")).unwrap();
        for tool in ["claude", "codex"].map(|name| app.bin.join(name)) {
            fs::remove_file(&tool).and_then(|()| symlink(format!("{STUBS}/reviewer"), tool)).unwrap();
        }
        let app = app.serving();
        let repo = app.repo("shop");
        repo.commit(".agenthub.toml", settings);
        Self { lane: app.branch_off(&repo, "fix").0, source: repo.path, app }
    }

    pub fn trusted(self) -> Self {
        let digest = self.get(&self.lane.at("/trust")).ok()["digest"].take();
        self.act("/trust", json!({"digest": digest})).ok();
        self
    }

    pub fn base(&self) -> Repo<'_> {
        self.checkout(&self.source)
    }

    pub fn work(&self) -> Repo<'_> {
        self.checkout(&self.lane.cwd)
    }

    /// Posts to one of the lane's routes.
    pub fn act(&self, route: &str, body: Value) -> crate::support::Reply {
        self.post(&self.lane.at(route), body)
    }

    #[track_caller]
    pub fn gates(&self) -> Value {
        self.get(&self.lane.at("/gates")).ok()
    }

    #[track_caller]
    pub fn states(&self) -> String {
        states(&self.gates())
    }

    /// Runs the gates to their end.
    #[track_caller]
    pub fn run(&self) -> Value {
        self.act("/gates/run", json!({"wait": true})).ok()
    }

    /// A file in the home, or nothing.
    pub fn noted(&self, name: &str) -> String {
        fs::read_to_string(self.home.join(name)).unwrap_or_default()
    }

    /// The lines of that.
    pub fn count(&self, name: &str) -> usize {
        self.noted(name).lines().count()
    }

    /// Waits until [`HELD`] has begun this many times.
    #[track_caller]
    pub fn is_held(&self, times: usize) {
        wait_until("the check", || self.count("pids") == times);
    }

    pub fn release(&self) {
        write(self.home.join("go"), "");
    }

    #[track_caller]
    pub fn leaves_no_process(&self) {
        let pids: Vec<u32> = self.noted("pids").split_whitespace().map(|pid| pid.parse().unwrap()).collect();
        assert!(!pids.is_empty());
        wait_until("the processes to end", || !pids.iter().copied().any(is_alive));
    }

    /// What a reviewer does from now on, in the shell.
    pub fn reviewer_runs(&self, script: &str) {
        write(self.home.join("answer"), script);
    }

    /// Has either tool answer this, each in its own records.
    pub fn reviewer_answers(&self, answer: Value) {
        let claude = json!({"type": "result", "is_error": false, "structured_output": answer});
        let codex = json!({"type": "item.completed", "item": {"type": "agent_message", "text": answer.to_string()}});
        write(self.home.join("claude.json"), format!("a warning\n{claude}\n"));
        write(self.home.join("codex.json"), format!("{codex}\n{}\n", json!({"type": "turn.completed"})));
        self.reviewer_runs(r#"cat ~/"$(basename "$0")".json"#);
    }

    /// Starts the lane's agent, ready for messages.
    pub fn listener(&self) -> Listener {
        Listener::of(self, &self.lane, self.launch(&self.lane, json!({})))
    }

    /// A whole turn, which leaves this in `calc`.
    #[track_caller]
    pub fn turn_writing(&self, agent: &Listener, calc: &str) {
        self.begin(agent);
        self.work().write("calc", calc);
        agent.says("done");
    }

    #[track_caller]
    pub fn begin(&self, agent: &Listener) {
        let before = self.checkpoints(&self.lane).len();
        agent.says("working");
        wait_until("the turn", || {
            let all = self.checkpoints(&self.lane);
            all.len() > before && all[0]["kind"] == "turn_start"
        });
    }

    /// Waits until the agent is at work on its message of this number, and returns that.
    #[track_caller]
    pub fn is_sent(&self, number: usize) -> String {
        let message = wait_for("the message", || heard(self).into_iter().nth(number - 1));
        wait_until("its turn", || {
            let lane = self.show(&self.lane);
            lane["status"] == "working" && lane["queue"] == json!([])
        });
        message
    }

    /// Switches autopilot on, and returns the lane when that has nothing left to do.
    #[track_caller]
    pub fn engage(&self) -> Value {
        self.act("/autopilot", json!({})).ok();
        self.settled()
    }

    #[track_caller]
    pub fn settled(&self) -> Value {
        self.get(&self.lane.at("/wait?timeout=25")).ok()["lane"].take()
    }

    /// Why autopilot has called the user, when it has nothing left to do.
    #[track_caller]
    pub fn call(&self) -> Value {
        self.settled()["autopilot"]["call"].take()
    }
}

/// With a space between.
pub fn states(gates: &Value) -> String {
    gates["gates"].as_array().unwrap().iter().map(|gate| gate["state"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

pub fn verdict(verdict: &str, findings: Value) -> Value {
    json!({"verdict": verdict, "summary": "Read it all.", "findings": findings})
}

/// Every message that a [`Listener`] has taken.
pub fn heard(app: &App) -> Vec<String> {
    fs::read_to_string(app.home.join("heard")).unwrap_or_default().split_terminator('\0').map(String::from).collect()
}

/// A running `stubs/listener`.
pub struct Listener {
    pub agent: Agent,
    terminal: String,
}

impl Listener {
    pub fn of(app: &App, lane: &Lane, agent: Agent) -> Self {
        app.tell(&agent, &format!("exec '{STUBS}/listener'"));
        wait_until("the input box", || app.tmux(&["capture-pane", "-p", "-t", &agent.pane]).ok().starts_with('›'));
        wait_until("its status", || app.show(lane)["status"] != "starting");
        Self { terminal: app.tmux(&["display", "-p", "-t", &agent.pane, "#{pane_tty}"]).ok(), agent }
    }

    /// Signals a state as Codex does. This works while the server is down.
    pub fn says(&self, state: &str) {
        write(&self.terminal, format!("\x1b]7501;state={state}\x07"));
    }

    /// Leaves a draft in the input box, which holds messages back.
    pub fn drafts(&self, app: &App) {
        app.tmux(&["send-keys", "-t", &self.agent.pane, "draft"]).ok();
        wait_until("the draft", || app.tmux(&["capture-pane", "-p", "-t", &self.agent.pane]).ok().contains("draft"));
    }

    pub fn clears(&self, app: &App) {
        app.tmux(&["send-keys", "-t", &self.agent.pane, "C-u"]).ok();
    }
}
