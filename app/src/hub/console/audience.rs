//! The viewers of one pane. A pane has one size and one scroll position: the viewer that typed last sets the first,
//! and typing anywhere resets the second.

use std::collections::HashMap;
use std::sync::Mutex;

use rustix::process::{Pid, Signal, kill_process};

use crate::hub::Hub;
use crate::hub::locks::guard;
use crate::hub::tmux::Session;

#[derive(Default)]
pub struct Audiences(Mutex<HashMap<Session, Audience>>);

/// Viewers are known by their terminal's name, as they are to tmux.
#[derive(Default)]
struct Audience {
    /// Whether tmux heeds each viewer's size. If it heeds none, it goes by the one that was active last.
    sizing: HashMap<String, bool>,
    typist: Option<String>,
    scrolled: bool,
}

/// A viewer's tmux client.
#[derive(Clone, Copy)]
pub(super) struct Client(pub Option<Pid>);

impl Client {
    /// Told that its terminal has changed, tmux works out the pane's size again and draws everything afresh.
    pub fn redraw(self) {
        if let Some(pid) = self.0 {
            let _ = kill_process(pid, Signal::WINCH);
        }
    }
}

pub(super) struct Arrival {
    pub sizes: bool,
    pub alone: bool,
}

/// A viewer's membership of an audience.
pub(super) struct Seat {
    hub: Hub,
    session: Session,
    tty: String,
}

impl Seat {
    pub fn take(hub: &Hub, session: Session, tty: String, has_size: bool) -> (Self, Arrival) {
        let seat = Self { hub: hub.clone(), session, tty };
        let arrival = seat.with(|audience| {
            let arrival = Arrival { sizes: has_size && audience.typist.is_none(), alone: audience.sizing.is_empty() };
            audience.sizing.insert(seat.tty.clone(), arrival.sizes);
            arrival
        });
        (seat, arrival)
    }

    fn with<T>(&self, act: impl FnOnce(&mut Audience) -> T) -> T {
        act(guard(&self.hub.audiences.0).entry(self.session).or_default())
    }

    pub fn scrolled(&self) {
        self.with(|audience| audience.scrolled = true);
    }

    /// Calls tmux only when something has to change, so that an ordinary key costs nothing.
    pub async fn before_typing(&self, client: Client, has_size: bool) {
        let (scrolled, changes) = self.with(|audience| {
            let mut changes = Vec::new();
            if has_size && audience.typist.as_ref() != Some(&self.tty) {
                audience.typist = Some(self.tty.clone());
                for (tty, sizes) in audience.sizing.iter_mut().filter(|(tty, sizes)| **sizes != (**tty == self.tty)) {
                    *sizes = !*sizes;
                    changes.push((tty.clone(), *sizes));
                }
            }
            (std::mem::take(&mut audience.scrolled), changes)
        });
        // These fail only for a pane or a viewer that has just gone.
        if scrolled {
            let _ = self.hub.tmux.leave_scrollback(self.session).await;
        }
        for (tty, sizes) in &changes {
            let _ = self.hub.tmux.set_sizing(tty, *sizes).await;
        }
        if !changes.is_empty() {
            client.redraw();
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut audiences = guard(&self.hub.audiences.0);
        let audience = audiences.entry(self.session).or_default();
        audience.sizing.remove(&self.tty);
        audience.typist.take_if(|typist| *typist == self.tty);
        if audience.sizing.is_empty() {
            audiences.remove(&self.session);
        }
    }
}
