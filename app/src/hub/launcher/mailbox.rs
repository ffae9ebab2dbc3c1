//! The launcher's socket: it takes the agent's reports, passes them to a watching server, and takes Stop.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::supervise::Wake;
use super::{Cause, Message, Observed, PaneDir, line};
use crate::hub::home::AtPath;
use crate::hub::locks::guard;
use crate::model::{Result, Time};

#[derive(Clone, Default)]
pub(super) struct Mailbox(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    observed: Observed,
    watchers: Vec<UnixStream>,
}

impl Mailbox {
    pub fn open(dir: &PaneDir, wake: Sender<Wake>) -> Result<Self> {
        let listener = UnixListener::bind(dir.socket()).at(dir.socket())?;
        let mailbox = Self::default();
        let shared = mailbox.clone();
        thread::spawn(move || {
            for stream in listener.incoming().map_while(|stream| stream.ok()) {
                let (mailbox, wake) = (shared.clone(), wake.clone());
                thread::spawn(move || mailbox.serve(&stream, &wake));
            }
        });
        Ok(mailbox)
    }

    pub fn begin_setup(&self) {
        self.update(|contents| contents.observed.is_in_setup = true);
    }

    /// Whatever a setup command seemed to signal is forgotten.
    pub fn set_agent(&self, pid: Option<u32>) {
        self.update(|Contents { observed, .. }| {
            if observed.is_in_setup {
                *observed = Observed { set_up_at: Some(Time::now()), ..Observed::default() };
            }
            observed.pid = pid;
        });
    }

    pub fn observed(&self) -> Observed {
        guard(&self.0).observed.clone()
    }

    fn serve(&self, stream: &UnixStream, wake: &Sender<Wake>) {
        for text in BufReader::new(stream).lines().map_while(|text| text.ok()) {
            match serde_json::from_str(&text) {
                Ok(Message::Stop) => drop(wake.send(Wake::End(Cause::Stopped))),
                Ok(Message::Watch) => {
                    // A server that has stopped reading is dropped, and connects again when it wakes.
                    let _ = stream.set_write_timeout(Some(Duration::from_millis(200)));
                    return self.update(|contents| contents.watchers.extend(stream.try_clone()));
                }
                Ok(Message::Report(signals)) => {
                    self.update(|contents| {
                        signals.into_iter().for_each(|signal| contents.observed.apply(signal, Time::now()))
                    });
                }
                Err(_) => {}
            }
        }
    }

    fn update(&self, change: impl FnOnce(&mut Contents)) {
        let mut contents = guard(&self.0);
        change(&mut contents);
        let news = line(&contents.observed);
        contents.watchers.retain_mut(|watcher| watcher.write_all(&news).is_ok());
    }
}
