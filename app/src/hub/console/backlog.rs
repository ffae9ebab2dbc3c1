//! Output that a viewer has yet to take. It is bounded: a viewer that falls behind skips to a fresh screen.

use std::sync::Mutex;

use tokio::sync::{Notify, SetOnce};

use crate::hub::locks::guard;

/// Holds a full redraw of a very large, colourful screen.
const CAPACITY: usize = 1024 * 1024;

#[derive(Default)]
pub struct Backlog {
    state: Mutex<State>,
    changed: Notify,
    started: SetOnce<()>,
}

#[derive(Default)]
struct State {
    bytes: Vec<u8>,
    overflowed: bool,
    closed: bool,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    Bytes(Vec<u8>),
    /// Output was dropped.
    Gap,
    End,
}

impl Backlog {
    pub fn push(&self, chunk: &[u8]) {
        let mut state = guard(&self.state);
        state.overflowed |= state.bytes.len() + chunk.len() > CAPACITY;
        if state.overflowed {
            state.bytes = Vec::new();
        } else {
            state.bytes.extend_from_slice(chunk);
        }
        let _ = self.started.set(());
        self.changed.notify_one();
    }

    pub fn close(&self) {
        guard(&self.state).closed = true;
        self.changed.notify_one();
    }

    /// Completes once there has been any output.
    pub async fn started(&self) {
        self.started.wait().await;
    }

    pub async fn next(&self) -> Next {
        loop {
            match &mut *guard(&self.state) {
                State { bytes, .. } if !bytes.is_empty() => return Next::Bytes(std::mem::take(bytes)),
                State { closed: true, .. } => return Next::End,
                State { overflowed: overflowed @ true, .. } => {
                    *overflowed = false;
                    return Next::Gap;
                }
                State { .. } => {}
            }
            self.changed.notified().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_overflow_drops_everything_up_to_the_gap() {
        let backlog = Backlog::default();
        backlog.push(&vec![0; CAPACITY]);
        backlog.push(b"too much");
        backlog.push(b"stale");
        assert_eq!(backlog.next().await, Next::Gap);
        backlog.push(b"fresh");
        backlog.close();
        assert_eq!(backlog.next().await, Next::Bytes(b"fresh".into()));
        assert_eq!(backlog.next().await, Next::End);
    }
}
