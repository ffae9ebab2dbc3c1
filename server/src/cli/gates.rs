//! `agenthub gates`, `review`, `approve` and `autopilot`.

use agenthub_app::hub::lanes::same_text;
use agenthub_app::model::{self, Engage, Error, GateKind, GateReport, GateState, Names, RunGates, given};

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

    fn print(&self, all: &model::Gates, is_wordy: impl Fn(&GateReport) -> bool) {
        let reports: Vec<_> = all.gates.iter().chain(&all.review).collect();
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
    }

    pub fn review(self) -> Outcome {
        let mut all: model::Gates = client::post(&self.path("review")?, &Review { wait: true })?;
        all.gates.retain(|report| report.gate.kind == GateKind::Review);
        self.print(&all, |_| true);
        // A pipeline may have a review by the lane's own tool as well.
        refuse_open(all.gates.iter().chain(&all.review).max_by_key(|report| report.gate.ended_at))
    }

    pub fn approve(self) -> Outcome {
        self.print(&client::post(&self.path("gates/approve")?, &model::Approve::default())?, |_| false);
        Ok(())
    }
}

fn name(gate: &model::Gate) -> String {
    if gate.stage.is_empty() { gate.kind.to_string() } else { gate.stage.clone() }
}

/// A result that is stale already is no pass either.
fn refuse_open<'a>(asked: impl IntoIterator<Item = &'a GateReport>) -> Outcome {
    let open = asked.into_iter().filter(|report| report.gate.state != GateState::Passed);
    let open: Vec<_> = open.map(|report| name(&report.gate)).collect();
    if open.is_empty() { Ok(()) } else { Err(Error::GatesOpen { stages: Names(open) }.into()) }
}

#[derive(clap::Args)]
pub struct Gates {
    #[command(flatten)]
    place: InLane,
    /// Run the checks and reviews, and fail unless they pass
    #[arg(long)]
    run: bool,
    /// Run only this stage's
    #[arg(long, requires = "run")]
    stage: Option<String>,
}

impl Gates {
    pub fn run(self) -> Outcome {
        let request = RunGates { stage: self.stage, wait: true };
        let all: model::Gates = match self.run {
            true => client::post(&self.place.path("gates/run")?, &request)?,
            false => client::get(&self.place.path("gates")?)?,
        };
        self.place.print(&all, |report| report.gate.state == GateState::Failed);
        let is_named = |gate: &model::Gate| {
            given(&request.stage).is_none_or(|stage| same_text(&stage.to_lowercase(), &gate.stage.to_lowercase()))
        };
        let was_run =
            |GateReport { gate, .. }: &&GateReport| self.run && gate.kind != GateKind::Approve && is_named(gate);
        refuse_open(all.gates.iter().filter(was_run))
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
