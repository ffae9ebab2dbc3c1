//! The two small commands that carry an agent's signals to its launcher. Neither ever prints or fails, because the
//! agent would show it.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;

use super::{Message, PaneDir, line};
use crate::hub::tools::signals::Signal;
use crate::hub::tools::{claude, codex};

struct Reporter<'a> {
    dir: &'a PaneDir,
    launcher: Option<UnixStream>,
}

impl Reporter<'_> {
    fn send(&mut self, signals: Vec<Signal>) {
        if !signals.is_empty() {
            self.launcher = self.launcher.take().or_else(|| UnixStream::connect(self.dir.socket()).ok());
            let report = line(&Message::Report(signals));
            self.launcher.take_if(|launcher| launcher.write_all(&report).is_err());
        }
    }
}

/// `agenthub hook`: Claude runs this with a hook's payload on standard input.
pub fn hook(dir: &PaneDir) {
    let mut reporter = Reporter { dir, launcher: None };
    claude::signals_in_hook(io::stdin().lock()).into_iter().for_each(|report| reporter.send(report));
}

struct Tap<'a>(Reporter<'a>, codex::Sequences);

/// `agenthub tap`: tmux copies a Codex pane's output to this.
pub fn tap(dir: &PaneDir) {
    let mut tap = Tap(Reporter { dir, launcher: None }, codex::Sequences::default());
    let (mut parser, mut chunk) = (vte::Parser::new(), vec![0; 64 * 1024]);
    while let Ok(length @ 1..) = io::stdin().read(&mut chunk) {
        parser.advance(&mut tap, &chunk[..length]);
    }
}

impl vte::Perform for Tap<'_> {
    fn osc_dispatch(&mut self, parameters: &[&[u8]], _bell_terminated: bool) {
        if let [number, text] = parameters {
            self.0.send(self.1.read(number, &String::from_utf8_lossy(text)));
        }
    }
}
