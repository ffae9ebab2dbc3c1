//! What autopilot does about the first gate that hasn't passed.

use crate::model::{Call, GateKind, GateState};

#[derive(Debug, PartialEq)]
pub enum Step {
    Run,
    SendBack,
    Call(Call),
}

#[derive(Clone, Copy)]
pub struct Facts {
    pub kind: GateKind,
    pub state: GateState,
    /// Its last result was no verdict, but an error.
    pub is_error: bool,
    /// How often it has been run without passing since the turn ended.
    pub runs: u32,
    pub retries_left: u32,
    /// The files are as they were when the last failure went to the agent.
    pub is_unchanged: bool,
}

/// A command that formats the files makes its own first result stale.
const MAX_RUNS: u32 = 2;

pub fn next(Facts { kind, state, is_error, runs, retries_left, is_unchanged }: Facts) -> Step {
    match state {
        _ if kind == GateKind::Approve => Step::Call(Call::Approval),
        // An error is no fault of the agent's. An earlier one isn't reused either.
        _ if is_error && runs > 0 => Step::Call(Call::Error),
        GateState::Failed if !is_error => match retries_left {
            _ if is_unchanged => Step::Call(Call::Unchanged),
            0 => Step::Call(Call::RetryLimit),
            _ => Step::SendBack,
        },
        _ if runs >= MAX_RUNS => Step::Call(Call::Error),
        _ => Step::Run,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_goes_back_only_while_that_can_help() {
        let failed = Facts {
            kind: GateKind::Check,
            state: GateState::Failed,
            is_error: false,
            runs: 0,
            retries_left: 1,
            is_unchanged: false,
        };
        for (facts, step) in [
            (failed, Step::SendBack),
            (Facts { retries_left: 0, ..failed }, Step::Call(Call::RetryLimit)),
            (Facts { is_unchanged: true, ..failed }, Step::Call(Call::Unchanged)),
            (Facts { is_error: true, ..failed }, Step::Run),
            (Facts { is_error: true, runs: 1, ..failed }, Step::Call(Call::Error)),
            (Facts { state: GateState::Stale, runs: 1, ..failed }, Step::Run),
            (Facts { state: GateState::Stale, runs: 2, ..failed }, Step::Call(Call::Error)),
            (Facts { kind: GateKind::Approve, state: GateState::Pending, ..failed }, Step::Call(Call::Approval)),
        ] {
            assert_eq!(next(facts), step);
        }
    }
}
