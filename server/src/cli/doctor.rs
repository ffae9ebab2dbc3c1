//! `agenthub doctor`.

use std::process::ExitCode;

use agenthub_app::hub::doctor::{self, Check};
use agenthub_app::hub::home::{self, Home};
use serde::Serialize;

use super::output::{Failure, Format, table};
use super::{Outcome, block_on, client};
use crate::http::api::access::Health;

#[derive(Serialize)]
struct Report {
    ok: bool,
    checks: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    ok: bool,
    required: bool,
    detail: String,
}

impl Finding {
    fn new(name: &'static str, required: bool, outcome: Outcome<String>) -> Self {
        Self { name, required, ok: outcome.is_ok(), detail: outcome.unwrap_or_else(|failure| failure.message) }
    }

    fn row(&self) -> Vec<String> {
        let mark = match (self.ok, self.required) {
            (true, _) => "✓",
            (false, true) => "✗",
            (false, false) => "!",
        };
        vec![mark.into(), self.name.into(), self.detail.clone()]
    }
}

pub fn run(format: Format) -> Outcome<ExitCode> {
    let home = Home::from_env()?;
    let finding = |Check { name, required, outcome }| Finding::new(name, required, outcome.map_err(Failure::from));
    let mut checks: Vec<_> = block_on(doctor::examine(&home))?.into_iter().map(finding).collect();
    let server =
        client::get("/api/health").map(|Health { version, .. }| format!("{version} ({})", home::text(home.root())));
    checks.push(Finding::new("server", false, server));

    let report = Report { ok: checks.iter().all(|check| check.ok || !check.required), checks };
    format.print(&report, || table(report.checks.iter().map(Finding::row)));
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
