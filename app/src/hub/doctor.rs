//! Checks of what AgentHub needs from the machine. They work with no server running.

use super::config::Config;
use super::environment::Environment;
use super::git::Git;
use super::home::{Home, text};
use super::tmux::Tmux;
use super::tools::Installed;
use crate::model::{Error, Result, Tool};

/// The first with client flags, which keep a hidden viewer from resizing a pane.
const OLDEST_TMUX: (u32, u32) = (3, 2);
/// The first with `merge-tree --write-tree`.
const OLDEST_GIT: (u32, u32) = (2, 38);

pub struct Check {
    pub name: &'static str,
    /// Whether AgentHub is of no use while this fails.
    pub required: bool,
    /// What was found, or what is wrong.
    pub outcome: Result<String>,
}

pub async fn examine(home: &Home) -> Vec<Check> {
    let (environment, tmux, git) = (Environment::default(), Tmux::new(home), Git::at("/"));
    let tool = async |tool| {
        let installed = Installed::find(home, &environment, tool).await?;
        let path = text(installed.path()?);
        let silent = || Error::NoVersion { path: path.clone() };
        Ok(format!("{} ({path})", installed.version().await.ok_or_else(silent)?))
    };
    let (tmux, git, claude, codex) = tokio::join!(tmux.version(), git.version(), tool(Tool::Claude), tool(Tool::Codex));
    let needs_a_tool = claude.is_err() && codex.is_err();
    vec![
        Check { name: "tmux", required: true, outcome: tmux.and_then(|found| at_least("tmux", found, OLDEST_TMUX)) },
        Check { name: "git", required: true, outcome: git.and_then(|found| at_least("git", found, OLDEST_GIT)) },
        Check { name: "claude", required: needs_a_tool, outcome: claude },
        Check { name: "codex", required: needs_a_tool, outcome: codex },
        Check { name: "config", required: true, outcome: Config::load(home).map(|_| text(&home.config())) },
    ]
}

/// A version without numbers, such as `tmux master`, is taken to be new enough.
fn at_least(program: &'static str, found: String, oldest: (u32, u32)) -> Result<String> {
    let mut numbers = found.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    match numbers.next().zip(numbers.next()) {
        Some(version) if version < oldest => {
            Err(Error::ProgramTooOld { program, found, oldest: format!("{}.{}", oldest.0, oldest.1) })
        }
        _ => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        for (found, good) in [("tmux 3.1c", false), ("tmux 3.2a", true), ("tmux 3.10", true), ("tmux master", true)] {
            assert_eq!(at_least("tmux", found.into(), OLDEST_TMUX).is_ok(), good, "{found}");
        }
    }
}
