//! `agenthub open` and `agenthub sign-out`.

use super::output::{Format, text};
use super::{Outcome, client};
use crate::http::api::access::{Count, SignInLink};

#[derive(clap::Args)]
pub struct Open {
    /// Only print the link
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    format: Format,
}

impl Open {
    pub fn run(self) -> Outcome {
        let link: SignInLink = client::post("/api/browsers", &serde_json::Map::new())?;
        self.format.print(&link, || describe(&link));
        if !self.print && !self.format.json {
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
