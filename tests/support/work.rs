//! Shorthands for a lane's changes, turns and landings.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::agent::{Agent, codex_says};
use super::app::App;
use super::client::{Lane, Reply};
use super::repo::Repo;
use super::wait::wait_for;

impl App {
    /// A new worktree lane for Codex, and its checkout.
    #[track_caller]
    pub fn branch_off(&self, repo: impl AsRef<Path>, title: &str) -> (Lane, Repo<'_>) {
        let request = json!({"sourceRepo": repo.as_ref(), "title": title, "tool": "codex"});
        let lane = self.post("/api/lanes/worktree", request).created();
        let work = self.checkout(&lane.cwd);
        (lane, work)
    }

    #[track_caller]
    pub fn changes(&self, lane: &Lane, query: &str) -> Value {
        self.get(&lane.at(&format!("/changes?{query}"))).ok()
    }

    /// The paths of those changes.
    #[track_caller]
    pub fn changed(&self, lane: &Lane, query: &str) -> Vec<String> {
        let changes = self.changes(lane, query);
        changes["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().into()).collect()
    }

    /// Accepts the repository's `.agenthub.toml` as it is now.
    #[track_caller]
    pub fn trust(&self, lane: &Lane) {
        let digest = self.get(&lane.at("/trust")).ok()["digest"].take();
        assert_eq!(self.post(&lane.at("/trust"), json!({"digest": digest})).ok()["trusted"], true);
    }

    pub fn land(&self, lane: &Lane, request: Value) -> Reply {
        self.post(&lane.at("/land"), request)
    }

    /// Newest first.
    #[track_caller]
    pub fn checkpoints(&self, lane: &Lane) -> Vec<Value> {
        self.get(&lane.at("/checkpoints")).list("checkpoints")
    }

    pub fn restore(&self, lane: &Lane, checkpoint: &Value) -> Reply {
        self.post(&lane.at(&format!("/checkpoints/{}/restore", checkpoint["id"])), json!({}))
    }

    /// Has the agent signal that it is at work, and returns the checkpoint taken for that.
    #[track_caller]
    pub fn begin_turn(&self, lane: &Lane, agent: &Agent) -> Value {
        self.next_checkpoint(lane, "turn_start", || {
            if lane["tool"] == "claude" {
                self.claude_says(agent, "busy");
                self.hook(agent, json!({"hook_event_name": "UserPromptSubmit"}));
            } else {
                self.tell(agent, &codex_says("working"));
            }
        })
    }

    #[track_caller]
    pub fn end_turn(&self, lane: &Lane, agent: &Agent) -> Value {
        self.next_checkpoint(lane, "turn_end", || {
            if lane["tool"] == "claude" {
                self.hook(agent, json!({"hook_event_name": "Stop"}));
                self.claude_says(agent, "idle");
            } else {
                self.tell(agent, &codex_says("done"));
            }
        })
    }

    /// A whole turn, and the checkpoints at its start and its end.
    #[track_caller]
    pub fn turn(&self, lane: &Lane, agent: &Agent, edit: impl FnOnce()) -> [Value; 2] {
        let start = self.begin_turn(lane, agent);
        edit();
        [start, self.end_turn(lane, agent)]
    }

    #[track_caller]
    fn next_checkpoint(&self, lane: &Lane, kind: &str, cause: impl FnOnce()) -> Value {
        let newest = || self.checkpoints(lane).into_iter().next();
        let before = newest();
        cause();
        wait_for(kind, || newest().filter(|one| Some(one) != before.as_ref() && one["kind"] == kind))
    }

    /// From now on notes each call to git, for [`Self::git_calls`].
    pub fn note_git_calls(&self) {
        self.wrap_git(r#"echo "$*" >>~/git-calls"#);
    }

    /// The arguments of each call since this was last asked.
    pub fn git_calls(&self) -> Vec<String> {
        let (log, taken) = (self.home.join("git-calls"), self.home.join("git-calls.taken"));
        let calls = fs::rename(log, &taken).and_then(|()| fs::read_to_string(taken)).unwrap_or_default();
        calls.lines().map(String::from).collect()
    }
}

impl Repo<'_> {
    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        super::repo::read(self.path.join(file))
    }

    pub fn has(&self, file: &str) -> bool {
        self.path.join(file).symlink_metadata().is_ok()
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path.join(file)).unwrap();
    }

    pub fn git_path(&self, name: &str) -> PathBuf {
        self.git(&format!("rev-parse --path-format=absolute --git-path {name}")).into()
    }

    /// The mode and bytes of every file and link, ignored ones too.
    pub fn files(&self) -> BTreeMap<String, (u32, Vec<u8>)> {
        let entries = WalkDir::new(&self.path).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let describe = |entry: walkdir::DirEntry| {
            let link = fs::read_link(entry.path()).map(|target| target.into_os_string().into_encoded_bytes());
            let bytes = link.or_else(|_| fs::read(entry.path())).unwrap();
            let name = entry.path().strip_prefix(&self.path).unwrap().to_string_lossy().into_owned();
            (name, (entry.metadata().unwrap().mode(), bytes))
        };
        entries.map(Result::unwrap).filter(|entry| !entry.file_type().is_dir()).map(describe).collect()
    }
}

/// Forty numbered lines, with some of them replaced.
pub fn lines_with(edits: &[(usize, &str)]) -> String {
    let edit = |number| edits.iter().find(|(at, _)| *at == number).map(|(_, text)| format!("{text}\n"));
    (1..=40).map(|number| edit(number).unwrap_or(format!("line {number}\n"))).collect()
}
