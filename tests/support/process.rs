//! Finding, running and signalling other programs.

use std::path::PathBuf;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

/// A program that has ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// What it printed, given that it succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout.trim_end().into()
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Its message, given that it failed with this error code.
    #[track_caller]
    pub fn fails(self, code: &str) -> String {
        assert!(self.code == Some(1) && self.stderr.contains(&format!("({code})")), "expected {code}: {self:?}");
        self.stderr
    }
}

/// Where a program is on the developer's own `PATH`.
pub fn locate(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|directory| directory.join(program)).find(|file| file.is_file())
}

/// A zombie counts as dead: a container may have no init to reap it.
pub fn is_alive(pid: u32) -> bool {
    let state = Ran::of(Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()])).stdout;
    state.trim().starts_with(|letter| letter != 'Z')
}

pub fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}
