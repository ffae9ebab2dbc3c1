//! Running a check or a reviewer: for a limited time, with bounded output, and leaving no process behind.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::Command;

use crate::hub::access::LANE_VARIABLE;
use crate::hub::environment::Variables;
use crate::hub::locks::guard;
use crate::hub::process;
use crate::model::{Error, LaneId, Result};

/// Everything in the group is killed when the standard input closes, which it also does if the server is killed. The
/// watcher outlasts the job's signals to its own group, and is no child of the job's, which may wait for all of those.
const LEASH: &str = r#"exec 3<&0
(trap '' HUP INT QUIT TERM TSTP TTIN TTOU; { read -r _ <&3; kill -s KILL 0; } &) >/dev/null 2>&1
input=$1; shift; exec "$@" <"$input" 3<&- 2>&1"#;
const HEAD_BYTES: usize = 16_000;
const TAIL_BYTES: usize = 240_000;

/// The start and the end of what a program has printed so far.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Ends>>);

#[derive(Default)]
struct Ends {
    head: Vec<u8>,
    tail: Vec<u8>,
    is_cut: bool,
}

impl Log {
    fn add(&self, bytes: &[u8]) {
        let Ends { head, tail, is_cut } = &mut *guard(&self.0);
        let (first, rest) = bytes.split_at(bytes.len().min(HEAD_BYTES - head.len()));
        head.extend(first);
        tail.extend(rest);
        if tail.len() > 2 * TAIL_BYTES {
            tail.drain(..tail.len() - TAIL_BYTES);
            *is_cut = true;
        }
    }

    pub fn raw(&self) -> String {
        let Ends { head, tail, is_cut } = &*guard(&self.0);
        String::from_utf8_lossy(&[&head[..], if *is_cut { "\n[…]\n".as_bytes() } else { b"" }, tail].concat())
            .into_owned()
    }

    /// Without colours, and with only the last state of a line that was redrawn.
    pub fn text(&self) -> String {
        let plain = anstream::adapter::strip_str(&self.raw()).to_string();
        let lines = plain.lines().map(|line| line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default());
        lines.collect::<Vec<_>>().join("\n").trim_end().into()
    }
}

pub struct Job<'a> {
    /// What an error calls it.
    pub name: &'static str,
    pub command: Vec<&'a OsStr>,
    pub input: &'a Path,
    pub directory: &'a Path,
    pub env: &'a Variables,
    pub lane: LaneId,
    pub limit: Duration,
}

impl Job<'_> {
    /// Dropping this ends the job too.
    pub async fn run(self, log: &Log) -> Result<ExitStatus> {
        let failed = |error| process::spawn_error(self.name, &error);
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", LEASH, "agenthub"]).arg(self.input).args(&self.command);
        shell.current_dir(self.directory).env_clear().envs(self.env).env("PWD", self.directory);
        // With this, `agenthub` leaves the token alone, and so approves nothing for a job.
        shell.env(LANE_VARIABLE, self.lane.to_string());
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = process::spawn(&mut shell).map_err(failed)?;
        let (leash, mut output) = (child.stdin.take(), child.stdout.take());
        let mut reading = Box::pin(async {
            let mut bytes = vec![0; 65_536];
            while let Some(Ok(count @ 1..)) =
                futures::future::OptionFuture::from(output.as_mut().map(|pipe| pipe.read(&mut bytes))).await
            {
                log.add(&bytes[..count]);
            }
        });
        let ending = async {
            tokio::select! {
                () = &mut reading => child.wait().await,
                status = child.wait() => {
                    drop(leash);
                    let _ = tokio::time::timeout(process::LAST_WORDS, reading).await;
                    status
                }
            }
        };
        let timed_out = |_| Error::TimedOut { program: self.name, seconds: self.limit.as_secs() };
        tokio::time::timeout(self.limit, ending).await.map_err(timed_out)?.map_err(failed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_keeps_its_start_and_its_end_as_plain_text() {
        let log = Log::default();
        log.add(b"\x1b[31mfirst\x1b[0m\r\n10%\r100%\n");
        (0..1000).for_each(|_| log.add(&[b'x'; 1000]));
        log.add(b"\nlast\n");
        let text = log.text();
        assert!(text.starts_with("first\n100%\nxxx") && text.ends_with("xxx\nlast") && text.contains("[…]"));
        assert!(text.len() < HEAD_BYTES + 2 * TAIL_BYTES + 100);
    }
}
