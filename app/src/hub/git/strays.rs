//! Calls to git that this server didn't make: the user's own, and those that a killed server left running.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::ALWAYS;
use crate::hub::home::text;
use crate::hub::{blocking, os};
use crate::model::Result;

const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(10);
/// The commands that change a checkout's index and its HEAD, one after the other.
const MOVING_COMMANDS: [&str; 10] =
    ["am", "checkout", "cherry-pick", "commit", "merge", "pull", "rebase", "reset", "revert", "switch"];

fn has(arguments: &[OsString], wanted: &str) -> bool {
    arguments.iter().any(|argument| argument == wanted)
}

fn is_own(arguments: &[OsString]) -> bool {
    ALWAYS.iter().all(|own| has(arguments, own))
}

/// The first argument that is neither an option nor the value of one.
fn subcommand(arguments: &[OsString]) -> Option<&str> {
    let is_it =
        |pair: &&[OsString]| pair[0] != "-c" && pair[0] != "-C" && !pair[1].as_encoded_bytes().starts_with(b"-");
    arguments.windows(2).find(is_it)?[1].to_str()
}

/// One of these checkouts in which the user's git is changing the index or HEAD.
pub(super) async fn users_git_in(tops: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    let is_moving = |arguments: &[OsString]| {
        !is_own(arguments) && subcommand(arguments).is_some_and(|command| MOVING_COMMANDS.contains(&command))
    };
    let busy = move || {
        let mut calls = os::calls_of("git").into_iter();
        calls.find(|(directory, arguments)| tops.contains(directory) && is_moving(arguments)).map(|(top, _)| top)
    };
    blocking(busy).await
}

/// Ends those that a killed server left in a checkout, with their hooks, and waits until they have gone.
pub async fn end_strays(top: &Path) -> Result<()> {
    let directories = [text(top)];
    let began = Instant::now();
    blocking(move || {
        while let strays @ [_, ..] = &calls_in(&directories)[..] {
            let signal = if began.elapsed() < PATIENCE { Signal::TERM } else { Signal::KILL };
            strays.iter().for_each(|(pid, _)| _ = kill_process_group(*pid, signal));
            if began.elapsed() > PATIENCE * 2 {
                return;
            }
            std::thread::sleep(PAUSE);
        }
    })
    .await
}

/// AgentHub's calls in any of these directories, with their arguments.
fn calls_in(directories: &[String]) -> Vec<(Pid, Vec<OsString>)> {
    let is_here = |pair: &[OsString]| pair[0] == "-C" && directories.iter().any(|directory| pair[1] == **directory);
    let mut all = os::command_lines();
    all.retain(|(_, arguments)| is_own(arguments) && arguments.windows(2).any(is_here));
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
