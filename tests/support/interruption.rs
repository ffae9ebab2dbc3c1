//! Makes something happen at the server's nth call to git, whichever command that is.

use std::fs;
use std::path::PathBuf;

use super::app::App;
use super::repo::{read, write};
use super::wait::wait_until;

/// Calls are numbered from 1.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    BeforeCall(usize),
    /// git has done its work, and the server hasn't heard of that yet.
    AfterCall(usize),
}

/// Each call adds a line to `calls`, and so learns its number. Calls can overlap, so the script runs only in the one
/// that manages to rename `armed`. It gets none of the variables that the server has set for git.
const WRAPPER: &str = r#"[ -e "$STATE/armed" ] || exec "$GIT" "$@"
echo >>"$STATE/calls"
number=0
while read -r _; do number=$((number + 1)); done <"$STATE/calls"
[ $number -ge "$CALL" ] || exec "$GIT" "$@"
mv "$STATE/armed" "$STATE/fired" 2>/dev/null || exec "$GIT" "$@"
echo "$*" >"$STATE/fired"
interrupt() {
    env -i HOME="$HOME" PATH="$PATH" GIT_CONFIG_NOSYSTEM=1 sh "$STATE/script" </dev/null >"$STATE/output" 2>&1
    echo $? >"$STATE/status.draft"
    mv "$STATE/status.draft" "$STATE/status"
}"#;

pub struct Interruption {
    state: PathBuf,
}

/// An interruption that has happened.
#[derive(Debug)]
pub struct Interrupted {
    /// The arguments of the call to git.
    pub call: String,
    pub has_script_succeeded: bool,
}

impl App {
    /// Runs a shell script once, at this moment counted from now. The call to git waits for the script.
    pub fn interrupt_at(&self, moment: Moment, script: &str) -> Interruption {
        self.arm(moment, script, "")
    }

    /// Kills the server at this moment counted from now. A call that it is killed before is never made.
    pub fn kill_at(&self, moment: Moment) -> Interruption {
        self.arm(moment, &format!("kill -KILL {}", self.pid()), "exit 1")
    }

    fn arm(&self, moment: Moment, script: &str, afterwards: &str) -> Interruption {
        let state = tempfile::Builder::new().prefix("interruption").tempdir_in(&self.home).unwrap().keep();
        write(state.join("script"), script);
        write(state.join("armed"), "");

        let (call, ending) = match moment {
            Moment::BeforeCall(call) => (call, format!("interrupt\n{afterwards}")),
            Moment::AfterCall(call) => (call, "\"$GIT\" \"$@\"\nstatus=$?\ninterrupt\nexit $status".into()),
        };
        self.wrap_git(&format!("STATE='{}'\nCALL={call}\n{WRAPPER}\n{ending}", state.display()));
        Interruption { state }
    }
}

impl Interruption {
    /// Calls the interruption off if its moment hasn't come. Otherwise waits for its script to end.
    pub fn finish(self, app: &App) -> Option<Interrupted> {
        let is_called_off = fs::remove_file(self.state.join("armed")).is_ok();
        app.unwrap_git();
        if is_called_off {
            return None;
        }

        let status = self.state.join("status");
        wait_until("the interruption to end", || status.exists());
        Some(Interrupted { call: read(self.state.join("fired")), has_script_succeeded: read(status) == "0\n" })
    }
}
