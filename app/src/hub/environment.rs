//! The one environment that probes, agents and shells run in.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::OnceCell;

use super::{git, home};

pub type Variables = BTreeMap<String, String>;

/// Marks of the terminal, agent session or lane that the server happened to be started from. A CLI that sees them
/// takes itself for that session's child, and may, for one, keep no transcript.
const INHERITED_MARKS: &[&str] = &[
    "AGENTHUB_CREDENTIAL",
    "AGENTHUB_DROP",
    "AGENTHUB_LANE",
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_ENV_FILE",
    "CLAUDE_PROJECT_DIR",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "COLUMNS",
    "ITERM_SESSION_ID",
    "KITTY_WINDOW_ID",
    "LC_TERMINAL",
    "LINES",
    "OLDPWD",
    "STY",
    "TERM",
    "TERM_PROGRAM",
    "TERM_PROGRAM_VERSION",
    "TMUX",
    "TMUX_PANE",
    "VTE_VERSION",
];

const LOGIN_SHELL_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Environment(OnceCell<Variables>);

impl Environment {
    /// The server's own variables, cleaned, with the login shell's `PATH` after its own, and then this binary's
    /// directory, so that an agent can run `agenthub stage`.
    pub async fn base(&self) -> &Variables {
        self.0
            .get_or_init(|| async {
                let mut variables = cleaned(own());
                let login = tokio::time::timeout(LOGIN_SHELL_PATIENCE, login_path(&variables)).await;
                let own_path = variables.remove("PATH").unwrap_or_default();
                let here = std::env::current_exe().ok().and_then(|program| program.parent().map(home::text));
                let more = [login.ok().flatten(), here].map(Option::unwrap_or_default).join(":");
                variables.insert("PATH".into(), joined(&own_path, &more));
                variables
            })
            .await
    }
}

/// The server's variables as it got them.
pub fn own() -> Variables {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

pub fn user_shell(variables: &Variables) -> &str {
    variables.get("SHELL").map(String::as_str).filter(|shell| !shell.is_empty()).unwrap_or("/bin/sh")
}

fn cleaned(mut variables: Variables) -> Variables {
    for name in INHERITED_MARKS.iter().chain(git::REPOSITORY_VARIABLES) {
        variables.remove(*name);
    }
    let set = |name: &&str| variables.get(*name).is_some_and(|value| !value.is_empty());
    let deciding = ["LC_ALL", "LC_CTYPE"].into_iter().find(set).unwrap_or("LANG");
    let locale = variables.entry(deciding.into()).or_default();
    if !locale.to_ascii_lowercase().replace('-', "").contains("utf8") {
        *locale = crate::hub::os::UTF8_LOCALE.into();
    }
    variables.insert("COLORTERM".into(), "truecolor".into());
    variables
}

/// The shell is interactive as well as a login shell, because version managers such as nvm set up in the `rc` file.
async fn login_path(variables: &Variables) -> Option<String> {
    const MARK: &str = "agenthub-path=";
    // A terminal of its own keeps the shell's job control away from the one that the server runs in.
    let (_terminal, pts) = pty_process::open().ok()?;
    let mut shell = pty_process::Command::new(user_shell(variables))
        .args(["-i", "-l", "-c", &format!("printf '\\n{MARK}%s\\n' \"$PATH\"")])
        .env_clear()
        .envs(variables)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn_borrowed(&pts)
        .ok()?;
    let mut lines = BufReader::new(shell.stdout.take()?).split(b'\n');
    loop {
        if let Some(path) = String::from_utf8_lossy(&lines.next_segment().await.ok()??).strip_prefix(MARK) {
            return Some(path.into());
        }
    }
}

fn joined(first: &str, second: &str) -> String {
    let mut directories = Vec::new();
    for directory in first.split(':').chain(second.split(':')) {
        if !directory.is_empty() && !directories.contains(&directory) {
            directories.push(directory);
        }
    }
    directories.join(":")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_that_decides_the_encoding_ends_up_utf8() {
        for (name, value, expected) in [
            ("LANG", "vi_VN.utf8", "vi_VN.utf8"),
            ("LANG", "", crate::hub::os::UTF8_LOCALE),
            ("LC_ALL", "C", crate::hub::os::UTF8_LOCALE),
            ("LC_CTYPE", "UTF-8", "UTF-8"),
        ] {
            assert_eq!(cleaned([(name.into(), value.into())].into())[name], expected);
        }
    }

    #[test]
    fn the_servers_path_comes_first_and_nothing_repeats() {
        assert_eq!(joined("/a::/b", "/c:/a"), "/a:/b:/c");
    }
}
