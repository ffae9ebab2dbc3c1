//! `agenthub open`, `agenthub sign-out` and `agenthub rotate-token`.

use agenthub_app::hub::qr;
use agenthub_app::model::Error;

use super::output::{Format, line, text};
use super::{Outcome, client};
use crate::http::api::access::{Count, SignInLink};

#[derive(clap::Args)]
pub struct Open {
    /// Only print the link
    #[arg(long)]
    print: bool,
    /// Print it as a QR code too, for the first of config.toml's origins
    #[arg(long, conflicts_with = "json")]
    qr: bool,
    #[command(flatten)]
    format: Format,
}

impl Open {
    pub fn run(self) -> Outcome {
        let link: SignInLink = client::post("/api/browsers", &serde_json::Map::new())?;
        if self.qr {
            line(qr::for_terminal(link.other_urls.first().ok_or(Error::NoRemoteAddress)?)?);
        }
        self.format.print(&link, || describe(&link));
        if !self.print && !self.qr && !self.format.json {
            // On a machine with no browser, the printed link is the answer.
            let _ = open::that_detached(&link.url);
        }
        Ok(())
    }
}

pub fn describe(link: &SignInLink) -> String {
    let urls: Vec<_> = [&link.url].into_iter().chain(&link.other_urls).map(|url| format!("  {url}")).collect();
    format!("{}\n\n{}\n", text!("cli-link", minutes = link.expires_in_seconds / 60), urls.join("\n"))
}

pub fn sign_out(format: Format) -> Outcome {
    let signed_out: Count = client::delete("/api/browsers")?;
    format.print(&signed_out, || text!("cli-signed-out", count = signed_out.count));
    Ok(())
}

pub fn rotate_token(format: Format) -> Outcome {
    let signed_out: Count = client::post("/api/token", &serde_json::Map::new())?;
    format.print(&signed_out, || {
        format!("{} {}", text!("cli-rotated"), text!("cli-signed-out", count = signed_out.count))
    });
    Ok(())
}
