//! How Codex tells what it is doing in its output: its phase by OSC 7501, and its session in the title.

use crate::hub::tools::signals::{Phase, Signal, TurnEnd};

/// Codex shows this much of a session's id in the title.
const ID_PREFIX_LENGTH: usize = 29;

/// Turns the escape sequences of one pane into signals.
#[derive(Default)]
pub struct Sequences {
    /// OSC 7501 has no specification. Until one is seen, the title stands in for it.
    has_state: bool,
    in_turn: bool,
    session: Option<String>,
}

impl Sequences {
    pub fn read(&mut self, number: &[u8], text: &str) -> Vec<Signal> {
        match number {
            b"7501" => {
                self.has_state = true;
                let state = text.split(':').find_map(|field| field.strip_prefix("state="));
                self.state(state.unwrap_or_default(), text.contains(":id=startup/"))
            }
            b"0" | b"2" => {
                let session = session_in_title(text).filter(|id| self.session.replace(id.clone()).as_ref() != Some(id));
                let states = [
                    ("Action Required", "blocked"),
                    ("Working", "working"),
                    ("Ready", if self.in_turn { "done" } else { "idle" }),
                ];
                let state = states.into_iter().find(|(word, _)| !self.has_state && text.contains(word));
                session
                    .map(Signal::Session)
                    .into_iter()
                    .chain(state.into_iter().flat_map(|(_, state)| self.state(state, false)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn state(&mut self, state: &str, is_startup: bool) -> Vec<Signal> {
        let (phase, turn) = match state {
            "working" => (Some(Phase::Working), (!self.in_turn).then_some(Signal::TurnBegan)),
            "blocked" if is_startup => (Some(Phase::SettingUp), None),
            "blocked" => (Some(Phase::Blocked), None),
            "idle" => (Some(Phase::Idle), None),
            "done" | "error" => {
                (Some(Phase::Idle), Some(Signal::TurnEnded(TurnEnd { failed: state == "error", ..TurnEnd::default() })))
            }
            // The last word before an exit, which the launcher reports.
            "clear" if !is_startup => return Vec::new(),
            _ => (None, None),
        };
        self.in_turn = phase == Some(Phase::Working) || (phase == Some(Phase::Blocked) && self.in_turn);
        turn.into_iter().chain([Signal::Phase(phase)]).collect()
    }
}

/// The start of the session's id, from a title such as `Ready | 01a2d6d9-6e3f-72b3-9034-fff79...`.
fn session_in_title(title: &str) -> Option<String> {
    let mut words = title.split(|c: char| !c.is_ascii_hexdigit() && c != '-');
    words.find(|word| word.len() >= ID_PREFIX_LENGTH && word.matches('-').count() == 4).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_session_is_read_from_any_state_of_the_title() {
        let id = "01a2d6d9-6e3f-72b3-9034-fff79";
        for title in [format!("Ready | {id}..."), format!("⠸ Working | {id}…"), format!("[ ! ] Action Required | {id}")]
        {
            assert_eq!(session_in_title(&title).as_deref(), Some(id));
        }
        assert_eq!(session_in_title("Ready"), None);
    }

    #[test]
    fn an_approval_is_part_of_its_turn_and_esc_ends_none() {
        let mut sequences = Sequences::default();
        let states = ["idle", "working", "blocked", "working", "done", "idle", "working", "idle"];
        let signals: Vec<_> =
            states.iter().flat_map(|state| sequences.read(b"7501", &format!("state={state}:app=codex"))).collect();
        assert_eq!(signals.iter().filter(|signal| **signal == Signal::TurnBegan).count(), 2);
        assert_eq!(signals.iter().filter(|signal| matches!(signal, Signal::TurnEnded(_))).count(), 1);
    }
}
