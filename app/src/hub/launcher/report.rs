//! The two small commands that carry an agent's signals to its launcher. Neither ever prints or fails, because the
//! agent would show it.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;

use super::{Message, Observed, PaneDir, line};
use crate::hub::tools::{claude, codex};

struct Reporter<'a> {
    dir: &'a PaneDir,
    launcher: Option<UnixStream>,
}

impl Reporter<'_> {
    fn session(&mut self, session: Option<String>) {
        if session.is_some() {
            self.launcher = self.launcher.take().or_else(|| UnixStream::connect(self.dir.socket()).ok());
            let report = line(&Message::Report(Observed { session }));
            self.launcher.take_if(|launcher| launcher.write_all(&report).is_err());
        }
    }
}

/// `agenthub hook`: Claude runs this with a hook's payload on standard input.
pub fn hook(dir: &PaneDir) {
    Reporter { dir, launcher: None }.session(claude::session_in_hook(io::stdin().lock()));
}

/// `agenthub tap`: tmux copies a Codex pane's output to this.
pub fn tap(dir: &PaneDir) {
    let mut reporter = Reporter { dir, launcher: None };
    let (mut parser, mut chunk) = (vte::Parser::new(), vec![0; 64 * 1024]);
    while let Ok(length @ 1..) = io::stdin().read(&mut chunk) {
        parser.advance(&mut reporter, &chunk[..length]);
    }
}

impl vte::Perform for Reporter<'_> {
    fn osc_dispatch(&mut self, parameters: &[&[u8]], _bell_terminated: bool) {
        if let [b"0" | b"2", title] = parameters {
            self.session(codex::session_in_title(&String::from_utf8_lossy(title)));
        }
    }
}
