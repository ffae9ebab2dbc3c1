//! `agenthub diff`.

use std::io::IsTerminal;

use agenthub_app::model::{ChangedFile, Changes, Conflict, Since};

use super::lane::LaneName;
use super::output::{Format, line, printable, table, text};
use super::{Outcome, client};
use crate::http::api::changes::PatchReply;

#[derive(clap::Args)]
pub struct Diff {
    #[command(flatten)]
    lane: LaneName,
    /// base, turn or reviewed
    #[arg(long, default_value = "base")]
    since: Since,
    /// Only list the files and the conflicts, as --json does
    #[arg(long)]
    stat: bool,
    #[command(flatten)]
    format: Format,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let (id, since) = (self.lane.id()?, self.since);
        if self.stat || self.format.json {
            let changes = client::get(&format!("/api/lanes/{id}/changes?since={since}&waitForForecast=true"))?;
            self.format.print(&changes, || describe(&changes, &since.to_string()));
            return Ok(());
        }
        let PatchReply { patch } = client::get(&format!("/api/lanes/{id}/diff?since={since}"))?;
        if !patch.is_empty() {
            // A program that reads it needs the bytes as they are.
            line(if std::io::stdout().is_terminal() { for_a_terminal(&patch) } else { patch });
        }
        Ok(())
    }
}

/// A changed line shows its carriage return as git does, or a change of line ends would be identical lines.
fn for_a_terminal(patch: &str) -> String {
    let shown = |line: &str| match line.strip_suffix('\r') {
        Some(text) if line.starts_with(['+', '-']) => format!("{text}^M"),
        Some(text) => text.to_owned(),
        None => line.to_owned(),
    };
    printable(&patch.split('\n').map(shown).collect::<Vec<_>>().join("\n"))
}

/// What has changed that the counts of lines don't show.
fn remarks(file: &ChangedFile) -> String {
    let mode = file.mode_remark().map(|remark| text!("diff-mode", remark = remark.as_str()));
    let line_ends =
        file.line_ends.map(|ends| text!("diff-line-ends", old = ends.old.as_str(), new = ends.new.as_str()));
    mode.into_iter().chain(line_ends).collect::<Vec<_>>().join(". ")
}

pub fn file_table(files: &[ChangedFile]) -> String {
    let row = |file: &ChangedFile| {
        let path = file.old_path.as_ref().map_or(file.path.clone(), |old| format!("{old} → {}", file.path));
        vec![
            text!("file-status", status = file.status.as_str()),
            printable(&path),
            format!("+{}", file.added),
            format!("−{}", file.removed),
            remarks(file),
        ]
    };
    table(files.iter().map(row))
}

fn describe(changes: &Changes, since: &str) -> String {
    let conflict = |Conflict { lane_id, paths }: &Conflict| match lane_id {
        Some(id) => text!("cli-conflict-lane", id = id.to_string(), paths = printable(&paths.join(", "))),
        None => text!("cli-conflict-base", paths = printable(&paths.join(", "))),
    };
    let files = if changes.files.is_empty() {
        text!("changes-none", since = since.to_owned())
    } else {
        file_table(&changes.files)
    };
    let skipped =
        (!changes.skipped.is_empty()).then(|| text!("changes-skipped", paths = printable(&changes.skipped.join(", "))));
    let unresolved = changes.unresolved.iter().map(|path| text!("conflict-unresolved", path = printable(path)));
    [files]
        .into_iter()
        .chain(skipped)
        .chain(unresolved)
        .chain(changes.conflicts.iter().map(conflict))
        .collect::<Vec<_>>()
        .join("\n")
}
