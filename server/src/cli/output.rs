//! What commands print: Fluent messages in the locale's language, tables, or JSON.

use std::fmt::Display;
use std::io::{self, Write};

use agenthub_app::model::{Error, Language, Problem};
use comfy_table::{CellAlignment, Table, presets};
use serde::Serialize;

/// A Fluent message, with `name = value` arguments.
macro_rules! text {
    ($key:literal $(, $name:ident = $value:expr)*) => {
        $crate::cli::output::language().message($key, &agenthub_app::message_args!($($name = $value),*))
    };
}
pub(crate) use text;

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Format {
    pub fn print(self, data: &impl Serialize, for_people: impl FnOnce() -> String) {
        line(if self.json { printable_json(data) } else { printable(&for_people()) });
    }
}

pub fn language() -> Language {
    let set = |name| std::env::var(name).ok().filter(|locale: &String| !locale.is_empty());
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set);
    locale.and_then(|locale| Language::from_tag(&locale)).unwrap_or_default()
}

/// A reader that has gone, as after `| head`, is no error.
pub fn line(text: impl Display) {
    let _ = writeln!(io::stdout(), "{text}");
}

pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    table_with_numbers(rows, usize::MAX)
}

/// The columns after the first `labels` are set to the right.
pub fn table_with_numbers(rows: impl IntoIterator<Item = Vec<String>>, labels: usize) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.column_iter_mut().skip(labels).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// Why a command failed, ready to print.
pub struct Failure {
    pub code: String,
    pub message: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let problem = Problem::from(error);
        Self { message: problem.message(language()), code: problem.code }
    }
}

impl Failure {
    pub fn report(&self) {
        eprintln!("agenthub: {} ({})", printable(&self.message), self.code);
    }
}

/// File names, commit subjects and an agent's words must not act on the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// JSON may hold the controls above ASCII as they are, and some terminals obey them.
fn printable_json(data: &impl Serialize) -> String {
    let mut json = String::new();
    for c in serde_json::to_string_pretty(data).unwrap_or_default().chars() {
        match c {
            '\u{7f}'..='\u{9f}' => json.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => json.push(c),
        }
    }
    json
}
