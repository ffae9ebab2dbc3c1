//! The calls to git that a killed server left running. They would race with the next server's recovery.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::ALWAYS;
use crate::hub::{blocking, os};
use crate::model::Result;

const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(10);

fn has(arguments: &[OsString], wanted: &str) -> bool {
    arguments.iter().any(|argument| argument == wanted)
}

/// AgentHub's calls in any of these directories, with their arguments.
fn calls_in(directories: &[String]) -> Vec<(Pid, Vec<OsString>)> {
    let is_here = |pair: &[OsString]| pair[0] == "-C" && directories.iter().any(|directory| pair[1] == **directory);
    let mut all = os::command_lines();
    all.retain(|(_, arguments)| ALWAYS.iter().all(|own| has(arguments, own)) && arguments.windows(2).any(is_here));
    all
}

/// Waits for those in a lane's directories. One that is still making its worktree is ended, with its hooks.
pub async fn outwait_strays(repo: &str, worktree: &str, git_dir: Option<&str>) -> Result<()> {
    let directories: Vec<_> = [repo, worktree].into_iter().chain(git_dir).map(String::from).collect();
    let (worktree, began) = (worktree.to_owned(), Instant::now());
    blocking(move || {
        while let strays @ [_, ..] = &calls_in(&directories)[..] {
            for (pid, arguments) in strays {
                if ["worktree", "add", &worktree].iter().all(|word| has(arguments, word)) {
                    let _ = kill_process_group(*pid, Signal::TERM);
                }
            }
            if began.elapsed() > PATIENCE {
                return;
            }
            std::thread::sleep(PAUSE);
        }
    })
    .await
}
