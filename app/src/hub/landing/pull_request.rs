//! Pushing a lane's branch, and opening a pull request for it with `gh`.

use tokio::process::Command;

use super::{claim_to_land, commit_in_place, message, update};
use crate::hub::{Hub, changes, process, race};
use crate::model::{Error, Land, LaneId, Result};

/// Returns the pull request's address. For a branch that has one already, the push adds to it.
pub async fn open_pull_request(hub: &Hub, id: LaneId, request: Land) -> Result<String> {
    let (work, alone) = claim_to_land(hub, id, &request).await?;
    let (env, message) = (hub.environment.base().await, message(&work, &request)?);
    let branch = work.git.current_branch().await?.ok_or(Error::Detached)?;
    let remote = work.git.push_remote(&branch).await?.ok_or(Error::NoRemote)?;
    let program = which::which_in("gh", env.get("PATH"), "/").map_err(|_| Error::ProgramMissing { program: "gh" })?;
    let base = work.row.base_branch.as_deref().ok_or(Error::NotAWorktree)?;
    let base = base.strip_prefix(&format!("{remote}/")).unwrap_or(base);
    // The push would go straight into the base.
    if branch == base {
        return Err(Error::Detached);
    }

    update::conclude(hub, &work).await?;
    commit_in_place(hub, &work, &request).await?;
    if changes::look(hub, &work).await?.files.is_empty() {
        return Err(Error::NothingToLand);
    }
    work.git.clone().for_the_user(hub).await.push(&remote, &branch).await?;

    let gh = async |args: &[&str]| {
        let mut gh = Command::new(&program);
        gh.args(args).current_dir(&work.row.repo).env_clear().envs(env).env("GH_PROMPT_DISABLED", "1");
        process::stdout("gh", &mut gh).await
    };
    let (title, body) = message.split_once('\n').unwrap_or((&message, ""));
    let printed =
        match gh(&["pr", "create", "--head", &branch, "--base", base, "--title", title, "--body", body.trim()]).await {
            // gh refuses a second one, and gives the first one's address.
            Err(Error::ProgramFailed { detail, .. }) if detail.contains("already exists") => detail,
            printed => printed?,
        };
    drop(alone);
    if request.end_race {
        race::end(hub, &work.row).await;
    }
    let address = printed.split_whitespace().rfind(|word| word.starts_with("https://") || word.starts_with("http://"));
    address.map(String::from).ok_or(Error::ProgramFailed { program: "gh", detail: printed.clone() })
}
