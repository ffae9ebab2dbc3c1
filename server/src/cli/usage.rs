//! `agenthub usage`. It reads the transcripts itself, and needs no server.

use std::io::{IsTerminal, Write};

use agenthub_app::hub::home::Home;
use agenthub_app::hub::usage;
use agenthub_app::model::{Dimension, Scope, Tool, Usage, UsageReport, UsageRow, shortened};

use super::Outcome;
use super::output::{Format, language, printable, table_with_numbers, text};

const TITLE_WIDTH: usize = 40;

#[derive(clap::Args)]
pub struct Report {
    /// day, model, project, session, lane, run or tool; or several, with commas
    #[arg(long, default_value = "day")]
    by: String,
    /// The time zone that days are in, such as Asia/Ho_Chi_Minh or UTC [default: this machine's]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    tz: Option<String>,
    /// The first day
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<String>,
    /// The last day
    #[arg(long, value_name = "YYYY-MM-DD")]
    until: Option<String>,
    /// Only claude, or only codex
    #[arg(long)]
    tool: Option<String>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    format: Format,
}

impl Report {
    pub fn run(self) -> Outcome {
        let Self { tz, since, until, tool, .. } = self;
        let by = usage::dimensions(&self.by)?;
        let report =
            usage::count_and_report(Home::from_env()?, &Scope { tz, since, until, tool, ..Scope::default() }, &by)?;
        if self.csv {
            let mut csv = usage::csv(&report.rows, &by)?;
            if std::io::stdout().is_terminal() {
                csv = printable(&String::from_utf8_lossy(&csv).replace("\r\n", "\n")).into();
            }
            // A reader that has gone is no error.
            let _ = std::io::stdout().write_all(&csv);
        } else {
            self.format.print(&report, || describe(&report, &by));
        }
        Ok(())
    }
}

fn label(row: &UsageRow, dimension: Dimension) -> String {
    let titled = |id: Option<String>| {
        id.map(|id| format!("{id} {}", shortened(row.title.as_deref().unwrap_or_default(), TITLE_WIDTH)))
    };
    let label = match dimension {
        Dimension::Day => row.day.clone(),
        Dimension::Tool => Some(row.tool.to_string()),
        Dimension::Model => row.model.clone(),
        Dimension::Project => row.project.clone(),
        Dimension::Session => titled(row.session_id.clone()),
        Dimension::Lane => titled(row.lane_id.map(|id| id.to_string())),
        Dimension::Run => titled(row.run_id.map(|id| id.to_string())),
    };
    printable(&label.filter(|label| !label.is_empty()).unwrap_or("-".into()))
}

fn amounts(usage: &Usage) -> impl Iterator<Item = String> {
    let counts = [usage.responses, usage.input, usage.output, usage.cache_read, usage.cache_write];
    counts.map(|count| language().count(count)).into_iter().chain([language().cost(usage)])
}

fn describe(report: &UsageReport, by: &[Dimension]) -> String {
    let columns: Vec<_> =
        by.iter().copied().filter(|dimension| *dimension != Dimension::Tool).chain([Dimension::Tool]).collect();
    let names = columns.iter().map(|dimension| text!("usage-by", by = dimension.as_str()));
    let heading =
        names.chain(text!("cli-usage-columns").split('|').map(String::from)).map(|name| name.to_uppercase()).collect();
    let rows = report
        .rows
        .iter()
        .map(|row| columns.iter().map(|dimension| label(row, *dimension)).chain(amounts(&row.usage)).collect());
    let totals = [(Tool::Claude, &report.totals.claude), (Tool::Codex, &report.totals.codex)];
    let totals =
        totals.into_iter().filter(|(_, usage)| usage.responses > 0 && columns.len() > 1).map(|(tool, usage)| {
            let mut labels = vec![String::new(); columns.len()];
            (labels[0], labels[columns.len() - 1]) = (text!("usage-total"), tool.to_string());
            labels.into_iter().chain(amounts(usage)).collect()
        });

    let mut parts = vec![
        table_with_numbers([heading].into_iter().chain(rows).chain(totals), columns.len()),
        text!("usage-at-api-prices"),
    ];
    if report.rows.is_empty() {
        parts = vec![text!("usage-none")];
    }
    let unpriced = report.totals.claude.unpriced_tokens + report.totals.codex.unpriced_tokens;
    parts.extend((unpriced > 0).then(|| text!("cli-unpriced", tokens = language().count(unpriced))));
    let (lines, files) = (report.bad_lines, report.unreadable_files);
    parts.extend((lines + files > 0).then(|| text!("usage-faults", lines = lines, files = files)));
    parts.join("\n\n")
}
