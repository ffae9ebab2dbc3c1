//! `agenthub trust`.

use agenthub_app::hub::home::AtPath;
use agenthub_app::model::{self, Error};

use super::lane::LaneName;
use super::output::{Format, printable, text};
use super::{Outcome, client};
use crate::http::api::landing::Accept;

#[derive(clap::Args)]
pub struct Trust {
    #[command(flatten)]
    lane: LaneName,
    /// Trust the file without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    format: Format,
}

impl Trust {
    pub fn run(self) -> Outcome {
        let path = format!("/api/lanes/{}/trust", self.lane.id()?);
        let mut shown: model::Trust = client::get(&path)?;
        if !shown.trusted {
            eprintln!("{}\n\n{}", printable(shown.text.replace("\r\n", "\n").trim_end()), text!("trust-text"));
            if !self.yes && !is_confirmed()? {
                return Err(Error::NotTrusted.into());
            }
            shown = client::post(&path, &Accept { digest: shown.digest })?;
        }
        self.format
            .print(&shown, || if shown.text.is_empty() { text!("cli-nothing-to-trust") } else { text!("cli-trusted") });
        Ok(())
    }
}

fn is_confirmed() -> Outcome<bool> {
    eprint!("{} ", text!("cli-trust-question"));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).at("stdin")?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
