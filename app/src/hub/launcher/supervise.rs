//! `agenthub launch`: runs one program as its parent, ends its whole family on request, and records how it went.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::mailbox::Mailbox;
use super::{Cause, Ending, PaneDir, Setup, Spec, line};
use crate::hub::home::{AtPath, write_private};
use crate::hub::{open_files, os};
use crate::model::{Error, Result, Time};

/// tmux 3.3a can miss a program's last output if the pane is read at once. And in a shutdown, the agent may get its
/// signal just before the launcher does.
const LINGER: Duration = Duration::from_millis(100);
/// How long processes have to end by themselves before they are killed, and then to die.
const GRACE: Duration = Duration::from_secs(3);

pub(super) enum Wake {
    Child,
    End(Cause),
}

pub fn supervise(spec_file: &Path) -> Result<()> {
    let dir = PaneDir::new(spec_file.parent().unwrap_or(spec_file).to_owned());
    let (wake, wakes) = mpsc::channel();
    forward_signals(wake.clone())?;
    let spec: Spec = serde_json::from_slice(&fs::read(spec_file).at(spec_file)?).map_err(Error::internal)?;
    // It holds the environment, and so the user's keys.
    fs::remove_file(spec_file).at(spec_file)?;
    let pane = std::env::var("TMUX_PANE").unwrap_or_default();
    write_private(&dir.pane_id_file(), pane.as_bytes())?;
    let mailbox = Mailbox::open(&dir, wake)?;
    os::adopt_orphans();
    if let Some(limit) = spec.open_file_limit {
        open_files::set_limit(limit);
    }

    let (mut agent, cause) = set_up(&spec, &mailbox, &wakes)?.unwrap_or_else(|| {
        let mut agent = Agent::spawn(&spec, &spec.cwd, &spec.program, &spec.args);
        mailbox.set_agent(agent.pid.map(|pid| pid.as_raw_pid().unsigned_abs()));
        let cause = agent.wait(&wakes);
        (agent, cause)
    });
    let at = agent.exit.map_or_else(Time::now, |(_, at)| at);
    // A stopped CLI leaves the alternate screen, so what it showed is read before it is signalled.
    let screen = spec.tmux.capture(&pane);
    if cause != Cause::Exited {
        agent.end_family(&wakes);
    }
    let code = agent.exit.map(|(code, _)| code);
    write_private(&dir.exit_record(), &line(&Ending { cause, code, at, screen, observed: mailbox.observed() }))
}

/// Returns the setup command if the run ends with it.
fn set_up(spec: &Spec, mailbox: &Mailbox, wakes: &Receiver<Wake>) -> Result<Option<(Agent, Cause)>> {
    let Some(Setup { command, marker, cwd }) = &spec.setup else { return Ok(None) };
    mailbox.begin_setup();
    println!("$ {command}");
    let cwd = cwd.as_ref().unwrap_or(&spec.cwd);
    let mut shell = Agent::spawn(spec, cwd, Path::new("/bin/sh"), &["-c".into(), command.clone()]);
    match (shell.wait(wakes), shell.exit) {
        (Cause::Exited, Some((0, _))) => fs::write(marker, command).at(marker).map(|()| None),
        (cause, _) => Ok(Some((shell, cause))),
    }
}

/// The keyboard's signals are meant for the agent. They are caught rather than ignored, which it would inherit.
fn forward_signals(wake: Sender<Wake>) -> Result<()> {
    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGTERM, SIGINT, SIGQUIT, SIGTSTP]).map_err(Error::internal)?;
    thread::spawn(move || {
        for signal in &mut signals {
            let ends = matches!(signal, SIGHUP | SIGTERM);
            let _ = wake.send(if ends { Wake::End(Cause::Signalled) } else { Wake::Child });
        }
    });
    Ok(())
}

struct Agent {
    pid: Option<Pid>,
    exit: Option<(i32, Time)>,
}

impl Agent {
    /// A program that can't be started ends as it would in a shell: with a message in the pane, and 126 or 127.
    fn spawn(spec: &Spec, cwd: &Path, program: &Path, args: &[String]) -> Self {
        let mut command = Command::new(program);
        command.args(args).env_clear().envs(&spec.env).env("PWD", cwd).current_dir(cwd);
        command.envs(std::env::var("TERM").map(|term| ("TERM", term)));
        match command.spawn() {
            Ok(child) => Self { pid: Some(Pid::from_child(&child)), exit: None },
            Err(error) => {
                let culprit = if cwd.is_dir() { program } else { cwd };
                eprintln!("agenthub: {}: {error}", culprit.display());
                Self {
                    pid: None,
                    exit: Some((if error.kind() == ErrorKind::NotFound { 127 } else { 126 }, Time::now())),
                }
            }
        }
    }

    fn wait(&mut self, wakes: &Receiver<Wake>) -> Cause {
        while self.exit.is_none() {
            match wakes.recv() {
                Ok(Wake::Child) => self.reap(),
                Ok(Wake::End(cause)) => return cause,
                Err(_) => return Cause::Signalled,
            }
        }
        let deadline = Instant::now() + LINGER;
        loop {
            match wakes.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Wake::End(Cause::Signalled)) => return Cause::Signalled,
                Ok(_) => {}
                Err(_) => return Cause::Exited,
            }
        }
    }

    fn reap(&mut self) {
        while let Ok(Some((pid, status))) = rustix::process::wait(WaitOptions::NOHANG | WaitOptions::UNTRACED) {
            if Some(pid) != self.pid {
                continue;
            }
            match status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal)) {
                Some(code) => self.exit = Some((code, Time::now())),
                // Ctrl-Z: there is no shell here to bring the agent back.
                None => _ = kill_process_group(rustix::process::getpgrp(), Signal::CONT),
            }
        }
    }

    /// Ends every descendant. The hang-up is for shells, which ignore a request to terminate.
    fn end_family(&mut self, wakes: &Receiver<Wake>) {
        for pid in os::descendants() {
            for signal in [Signal::TERM, Signal::HUP, Signal::CONT] {
                let _ = kill_process(pid, signal);
            }
        }
        let began = Instant::now();
        loop {
            let family = os::descendants();
            self.reap();
            if family.is_empty() || began.elapsed() > GRACE * 2 {
                return;
            }
            if began.elapsed() > GRACE {
                family.into_iter().for_each(|pid| _ = kill_process(pid, Signal::KILL));
            }
            let _ = wakes.recv_timeout(Duration::from_millis(50));
        }
    }
}
