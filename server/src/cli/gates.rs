//! `agenthub gates`, `review`, `approve` and `autopilot`.

use agenthub_app::model::{self, Engage, Error, GateReport, GateState, Names, RunGates};

use super::lane::LaneName;
use super::output::{self, Format, printable, text};
use super::{Outcome, client};
use crate::http::api::gates::Review;
use crate::http::api::lanes::LaneReply;

#[derive(clap::Args)]
pub struct InLane {
    #[command(flatten)]
    lane: LaneName,
    #[command(flatten)]
    format: Format,
}

impl InLane {
    fn path(&self, rest: &str) -> Outcome<String> {
        Ok(format!("/api/lanes/{}/{rest}", self.lane.id()?))
    }

    /// Returns the stages that have failed.
    fn print(&self, all: &model::Gates, is_wordy: impl Fn(&GateReport) -> bool) -> Vec<String> {
        let reports: Vec<_> = all.gates.iter().chain(&all.review).collect();
        let name = |gate: &model::Gate| if gate.stage.is_empty() { gate.kind.to_string() } else { gate.stage.clone() };
        let row = |GateReport { gate, .. }: &&GateReport| {
            vec![name(gate), text!("gate-state", state = gate.state.as_str()), gate.subject.clone()]
        };
        let words = reports.iter().filter(|report| is_wordy(report)).flat_map(|report| {
            [Some(report.log.clone()), report.problem.as_ref().map(|problem| problem.message(output::language()))]
        });
        let parts: Vec<_> =
            words.flatten().filter(|part| !part.is_empty()).chain([output::table(reports.iter().map(row))]).collect();
        self.format
            .print(all, || if reports.is_empty() { text!("cli-no-gates") } else { printable(&parts.join("\n\n")) });
        reports
            .iter()
            .filter(|report| report.gate.state == GateState::Failed)
            .map(|report| name(&report.gate))
            .collect()
    }

    pub fn review(self) -> Outcome {
        let mut all: model::Gates = client::post(&self.path("review")?, &Review { wait: true })?;
        all.gates.retain(|report| report.gate.kind == model::GateKind::Review);
        refuse(self.print(&all, |_| true))
    }

    pub fn approve(self) -> Outcome {
        self.print(&client::post(&self.path("gates/approve")?, &model::Approve::default())?, |_| false);
        Ok(())
    }
}

fn refuse(failed: Vec<String>) -> Outcome {
    if failed.is_empty() { Ok(()) } else { Err(Error::GatesOpen { stages: Names(failed) }.into()) }
}

#[derive(clap::Args)]
pub struct Gates {
    #[command(flatten)]
    place: InLane,
    /// Run the checks and reviews, and fail if one does
    #[arg(long)]
    run: bool,
    /// Run only this stage's
    #[arg(long, requires = "run")]
    stage: Option<String>,
}

impl Gates {
    pub fn run(self) -> Outcome {
        let all = match self.run {
            true => client::post(&self.place.path("gates/run")?, &RunGates { stage: self.stage, wait: true })?,
            false => client::get(&self.place.path("gates")?)?,
        };
        let failed = self.place.print(&all, |report| report.gate.state == GateState::Failed);
        if self.run { refuse(failed) } else { Ok(()) }
    }
}

#[derive(clap::Args)]
pub struct Autopilot {
    #[command(flatten)]
    place: InLane,
    /// Switch it off
    #[arg(long)]
    off: bool,
    /// The US dollars that the lane may use from now on [default: 5]
    #[arg(long, conflicts_with = "off", value_name = "DOLLARS")]
    cost_limit: Option<f64>,
}

impl Autopilot {
    pub fn run(self) -> Outcome {
        let (path, cost_limit) = (self.place.path("autopilot")?, self.cost_limit);
        if cost_limit.is_some_and(|limit| !limit.is_finite()) {
            return Err(Error::BadCostLimit.into());
        }
        let reply: LaneReply =
            if self.off { client::delete(&path)? } else { client::post(&path, &Engage { cost_limit })? };
        self.place.format.print(&reply, || text!("cli-autopilot", on = (!self.off).to_string()));
        Ok(())
    }
}
