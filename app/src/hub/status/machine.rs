//! The decision: from what is known of a live agent to its status.

use crate::hub::tools::signals::Phase;
use crate::model::LaneStatus;

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub phase: Option<Phase>,
    /// A dialog is on the screen. Those of a first start come before any signal.
    pub has_dialog: bool,
    /// The agent may still be starting up.
    pub is_young: bool,
    /// It was given a prompt, and has yet to begin on it.
    pub owes_turn: bool,
    pub turn_failed: bool,
    pub hit_limit: bool,
}

pub fn status(facts: Facts) -> LaneStatus {
    match facts.phase {
        Some(Phase::Working) => LaneStatus::Working,
        Some(Phase::Blocked | Phase::SettingUp) => LaneStatus::NeedsYou,
        _ if facts.has_dialog => LaneStatus::NeedsYou,
        Some(Phase::Idle) if facts.is_young && facts.owes_turn => LaneStatus::Starting,
        Some(Phase::Idle) if facts.turn_failed && facts.hit_limit => LaneStatus::Limited,
        Some(Phase::Idle) if facts.turn_failed => LaneStatus::Failed,
        Some(Phase::Idle) => LaneStatus::Idle,
        None if facts.is_young => LaneStatus::Starting,
        None => LaneStatus::Running,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_follows_the_facts_and_is_never_guessed() {
        let silent = Facts::default();
        let idle = Facts { phase: Some(Phase::Idle), ..silent };
        for (facts, expected) in [
            (Facts { is_young: true, ..silent }, LaneStatus::Starting),
            (silent, LaneStatus::Running),
            (Facts { has_dialog: true, ..silent }, LaneStatus::NeedsYou),
            (Facts { is_young: true, owes_turn: true, ..idle }, LaneStatus::Starting),
            (Facts { owes_turn: true, ..idle }, LaneStatus::Idle),
            (Facts { turn_failed: true, ..idle }, LaneStatus::Failed),
            (Facts { turn_failed: true, hit_limit: true, ..idle }, LaneStatus::Limited),
            (Facts { phase: Some(Phase::Working), has_dialog: true, turn_failed: true, ..silent }, LaneStatus::Working),
        ] {
            assert_eq!(status(facts), expected);
        }
    }
}
