//! Pushing a lane's branch, and opening a pull request for it with `gh`.

use std::path::Path;

use tokio::process::Command;

use super::committer::Committer;
use super::plan::{Plan, Way, refuse_private_in_history};
use super::{claim, hooks, in_place, message};
use crate::hub::changes::work::Work;
use crate::hub::db::lane;
use crate::hub::git::Transition;
use crate::hub::{Hub, changes, operations, process, race};
use crate::model::{Error, Land, LaneId, LaneKind, OperationKind, OperationStep, Result};

/// Returns the pull request's address. For a branch that has one already, the push adds to it.
pub async fn open_pull_request(hub: &Hub, id: LaneId, request: Land) -> Result<String> {
    let opening = async {
        let (work, _alone) = claim(hub, id).await?;
        let opened = Box::pin(push_and_open(hub, &work, &request)).await;
        changes::look_soon(hub, id);
        opened
    };
    let address = operations::run(hub, id, OperationKind::PullRequest, opening).await?;
    if request.end_race {
        race::end(hub, &lane::active(&hub.db, id).await?).await;
    }
    Ok(address)
}

async fn push_and_open(hub: &Hub, work: &Work, request: &Land) -> Result<String> {
    let message = message(work, request)?;
    if !request.confirm_hooks {
        hooks::refuse_changed_drivers(hub, work, &*changes::look(hub, work).await?).await?;
    }
    let branch = work.git.current_branch().await?.ok_or(Error::Detached)?;
    let remote = work.git.push_remote(&branch).await?.ok_or(Error::NoRemote)?;
    let path = hub.environment.base().await.get("PATH");
    let program = which::which_in("gh", path, "/").map_err(|_| Error::ProgramMissing { program: "gh" })?;
    let base =
        work.base_branch(hub).await?.filter(|_| work.row.kind == LaneKind::Worktree && work.row.base_branch.is_some());
    let base = base.ok_or(Error::NotAWorktree)?.name;
    let base = base.strip_prefix(&format!("{remote}/")).unwrap_or(&base);
    // The push would go straight into the base.
    if branch == base {
        return Err(Error::Detached);
    }
    commit_and_push(hub, work, request, &message, &remote, &branch).await?;
    operations::step(OperationStep::Forge);
    create(hub, work, &program, [&branch, base], &message).await
}

async fn commit_and_push(
    hub: &Hub,
    work: &Work,
    request: &Land,
    message: &str,
    remote: &str,
    branch: &str,
) -> Result<()> {
    let plan = Plan::to_carry_out(hub, work, request, Way::PullRequest).await?;
    let base = plan.survey.base.as_ref().ok_or(Error::NotAWorktree)?;
    let settings = Committer::new(hub, work).await?.settings;
    hooks::refuse_if_changed(work, &settings, &plan, request).await?;
    plan.refuse_if_undecided()?;
    // The push also sends the commits that were squashed into the base before.
    let public = [base.tip().clone(), format!("--remotes={remote}")];
    refuse_private_in_history(work, plan.head()?, &public).await?;

    let mut loan = Transition::new(&work.workdir, None)?;
    hooks::add_tools(work, &settings, &mut loan).await?;
    loan.find_outgoing().await?;
    let pushing = async {
        if in_place::has_pending(work, &plan.capture.snapshot).await? {
            let commit = in_place::commit(hub, work, &plan, message).await?;
            // A hook may have staged more.
            refuse_private_in_history(work, &commit, &public).await?;
        }
        operations::step(OperationStep::Push);
        hooks::git_in_lane(hub, work, &work.workdir.git_dir).await.push(remote, branch).await
    };
    changes::without_looking(hub, work.row.id, loan.lend_during(Box::pin(pushing))).await
}

async fn create(hub: &Hub, work: &Work, program: &Path, [head, base]: [&str; 2], message: &str) -> Result<String> {
    let (title, body) = message.split_once('\n').unwrap_or((message, ""));
    let mut gh = Command::new(program);
    gh.args(["pr", "create", "--head", head, "--base", base, "--title", title, "--body", body.trim()]);
    gh.current_dir(&work.row.repo).env_clear().envs(hub.environment.base().await).env("GH_PROMPT_DISABLED", "1");
    let printed = match process::stdout("gh", &mut gh).await {
        // gh refuses a second one, and gives the first one's address.
        Err(Error::ProgramFailed { detail, .. }) if detail.contains("already exists") => detail,
        printed => printed?,
    };
    let address = printed.split_whitespace().rfind(|word| word.starts_with("https://") || word.starts_with("http://"));
    address.map(String::from).ok_or(Error::ProgramFailed { program: "gh", detail: printed.clone() })
}
