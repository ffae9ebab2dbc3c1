//! Every running agent's screen, for the Overview. Screens are captured rather than attached to, so looking can't
//! resize a pane, type in it, or tell its agent that it has the focus.

use std::collections::HashMap;
use std::time::Duration;

use super::{Hub, board, screen};
use crate::model::{LaneId, Result, RunId, Screen, Time};

pub const INTERVAL: Duration = Duration::from_millis(400);

/// What one viewer has been shown.
#[derive(Default)]
pub struct Overview {
    shown: HashMap<RunId, Shown>,
}

struct Shown {
    pane: String,
    captured_at: Time,
    screen: Option<Screen>,
}

impl Overview {
    /// The screens that have changed since the last call. Only panes that have had output are read.
    pub async fn changes(&mut self, hub: &Hub) -> Result<Vec<Screen>> {
        let runs: HashMap<RunId, LaneId> = board::live_runs(hub).into_iter().collect();
        self.shown.retain(|run, _| runs.contains_key(run));
        if runs.is_empty() {
            return Ok(Vec::new());
        }
        let (now, last_output) = (Time::now(), hub.tmux.last_output().await?);
        for (run, lane) in &runs {
            if !self.shown.get(run).is_some_and(|shown| last_output.contains_key(&shown.pane)) {
                let pane = hub.home.run_pane(*run).target(*lane);
                self.shown.insert(*run, Shown { pane, captured_at: Time(0), screen: None });
            }
        }
        // tmux gives the time of the output in whole seconds.
        let is_stale = |shown: &Shown| last_output.get(&shown.pane).is_some_and(|at| at.0 + 1000 > shown.captured_at.0);
        let stale: Vec<_> = self.shown.iter_mut().filter(|(_, shown)| is_stale(shown)).collect();
        let captured =
            hub.tmux.screens(&stale.iter().map(|(_, shown)| shown.pane.as_str()).collect::<Vec<_>>()).await?;

        let mut changed = Vec::new();
        for ((run, shown), (columns, styled)) in stale.into_iter().zip(captured) {
            let screen = Screen { lane_id: runs[run], columns, html: screen::html(&styled) };
            shown.captured_at = now;
            if shown.screen.as_ref() != Some(&screen) {
                changed.push(shown.screen.insert(screen).clone());
            }
        }
        Ok(changed)
    }
}
