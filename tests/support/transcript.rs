//! Transcripts written line by line, the recorded ones, and asking what was found in them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use agenthub_app::model::Time;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::app::App;
use super::repo::write;
use super::wait::wait_until;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/transcripts");

/// A session of either tool. Its fields go into the lines that it makes from then on.
pub struct Transcript {
    pub id: String,
    pub path: PathBuf,
    pub model: &'static str,
    pub at: Time,
    cwd: String,
    is_claudes: bool,
}

pub fn session_id(number: usize) -> String {
    format!("{number:08}-0000-4000-8000-000000000000")
}

pub fn time(text: &str) -> Time {
    serde_json::from_value(json!(text)).unwrap()
}

/// Input, output, cache reads, cache writes and responses.
pub fn counts(usage: &Value) -> [u64; 5] {
    ["input", "output", "cache_read", "cache_write", "responses"].map(|field| usage[field].as_u64().unwrap())
}

/// These fields of each item.
pub fn table(items: &Value, fields: &[&str]) -> Value {
    let row = |item: &Value| fields.iter().map(|field| item[field].clone()).collect::<Value>();
    items.as_array().unwrap().iter().map(row).collect()
}

pub fn files_in(directory: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

impl App {
    /// A session in `/code/shop`, at noon on 10 May 2026.
    pub fn transcript(&self, tool: &str, number: usize) -> Transcript {
        self.transcript_in(tool, &session_id(number), "/code/shop", time("2026-05-10T12:00:00Z"))
    }

    pub fn transcript_in(&self, tool: &str, id: &str, cwd: &str, at: Time) -> Transcript {
        let is_claudes = tool == "claude";
        let (model, path) = if is_claudes {
            ("claude-sonnet-4-5", format!(".claude/projects/{}/{id}.jsonl", cwd.replace('/', "-")))
        } else {
            ("gpt-5", format!(".codex/sessions/2026/05/10/rollout-2026-05-10T12-00-00-{id}.jsonl"))
        };
        let transcript =
            Transcript { id: id.into(), path: self.home.join(path), model, at, cwd: cwd.into(), is_claudes };
        write(&transcript.path, "");
        transcript.add((!is_claudes).then(|| transcript.record("session_meta", json!({"id": id, "cwd": cwd}))));
        transcript
    }

    /// Copies the recorded transcripts whose paths have this in them, and returns the copies.
    pub fn add_samples(&self, part: &str) -> Vec<PathBuf> {
        let names = files_in(SAMPLES).map(|path| path.strip_prefix(SAMPLES).unwrap().to_str().unwrap().to_owned());
        let copy = |name: String| {
            let path = self.home.join(format!(".{name}"));
            write(&path, fs::read(Path::new(SAMPLES).join(name)).unwrap());
            path
        };
        names.filter(|name| name.contains('/') && name.contains(part)).map(copy).collect()
    }

    /// The command's report, given arguments that are separated by spaces.
    #[track_caller]
    pub fn usage(&self, args: &str) -> Value {
        self.cli(&["usage", "--json"].into_iter().chain(args.split_whitespace()).collect::<Vec<_>>()).json()
    }

    /// Starts the server, and waits until it has read all that is there.
    pub fn indexed(mut self) -> Self {
        self.serve();
        wait_until("the index", || self.get("/api/usage/index").ok()["state"] == "done");
        self
    }
}

impl Transcript {
    pub fn append(&self, bytes: impl AsRef<[u8]>) {
        File::options().append(true).open(&self.path).unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn add(&self, lines: impl IntoIterator<Item = Value>) {
        self.append(lines.into_iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    /// Claude's `message`, or Codex's `payload`, in a line.
    pub fn record(&self, kind: &str, body: Value) -> Value {
        if self.is_claudes {
            json!({"type": kind, "timestamp": self.at, "sessionId": self.id, "cwd": self.cwd, "message": body})
        } else {
            json!({"type": kind, "timestamp": self.at, "payload": body})
        }
    }

    /// The role is `user` or `assistant`.
    pub fn message(&self, role: &str, text: &str) -> Value {
        let message = json!({"type": "message", "role": role, "content": [{"type": "text", "text": text}]});
        self.record(if self.is_claudes { role } else { "response_item" }, message)
    }

    /// A response that has only output tokens.
    pub fn response(&self, id: &str, output: u64) -> Value {
        self.response_using(id, json!({"output_tokens": output}))
    }

    pub fn response_using(&self, id: &str, usage: Value) -> Value {
        if self.is_claudes {
            self.record("assistant", json!({"id": id, "model": self.model, "stop_reason": "end_turn", "usage": usage}))
        } else {
            self.record("token_usage_record", json!({"response_id": id, "model": self.model, "usage": usage}))
        }
    }
}
