//! Moving the base to a landing's commit, with the index and the files of whichever checkout has it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::hub::changes::base::BaseBranch;
use crate::hub::changes::work::Work;
use crate::hub::git::files::has_file;
use crate::hub::git::{self, Difference, Git, Transition, Workdir};
use crate::hub::home::text;
use crate::hub::operations;
use crate::model::{Error, Names, OperationStep, Result};

/// How often it starts over because the user's git has changed the checkout meanwhile.
const ATTEMPTS: u32 = 5;

/// Refuses as [`advance`] would, and changes nothing.
pub async fn rehearse(work: &Work, base: &BaseBranch, tree: &str) -> Result<()> {
    match checkout_of(work, base).await? {
        Some(checkout) => prepare(&checkout, base, tree).await.map(drop),
        None => Ok(()),
    }
}

pub async fn advance(work: &Work, base: &BaseBranch, to: &str) -> Result<()> {
    let git = Git::at(&work.row.repo);
    let mut attempts = 1;
    loop {
        operations::step(OperationStep::Files);
        let Err(error) = try_to_advance(work, base, to).await else { return Ok(()) };
        // Whatever was found in the way may only have been the user's own commit or switch, seen halfway.
        let has_moved = || async { Ok::<_, Error>(git.branch_tip(&base.name).await?.as_ref() != Some(&base.tip)) };
        match error {
            Error::Dirty { .. } | Error::ProgramFailed { .. } | Error::CheckoutChanged { .. }
                if has_moved().await? =>
            {
                return Err(Error::BaseMoved);
            }
            Error::CheckoutChanged { .. } if attempts < ATTEMPTS => attempts += 1,
            error => return Err(error),
        }
    }
}

async fn try_to_advance(work: &Work, base: &BaseBranch, to: &str) -> Result<()> {
    let git = Git::at(&work.row.repo);
    let checkout = checkout_of(work, base).await?;
    let mut transition = match &checkout {
        Some(checkout) => match prepare(checkout, base, to).await {
            Err(Error::Dirty { directory, .. })
                if Transition::new(checkout, Some(base.name.clone()))?.was_unsettled().await? =>
            {
                return Err(Error::CheckoutChanged { path: directory });
            }
            prepared => prepared?,
        },
        None => hold_other_checkouts(work).await?,
    };
    transition.move_ref(&format!("refs/heads/{}", base.name), &base.tip, to);
    let is_unchanged = async {
        let is_same =
            checkout_of(work, base).await?.map(|now| now.top) == checkout.as_ref().map(|then| then.top.clone());
        if git.branch_tip(&base.name).await?.as_ref() != Some(&base.tip) {
            return Err(Error::BaseMoved);
        }
        is_same.then_some(()).ok_or_else(|| Error::CheckoutChanged { path: work.row.repo.clone() })
    };
    transition.apply_if("AgentHub: land", is_unchanged).await
}

async fn workdir_at(work: &Work, top: &str) -> Result<Workdir> {
    let git_dir = Git::at(top).checkout().await?.git_dir.into();
    Ok(Workdir { top: top.into(), git_dir, ..work.workdir.clone() })
}

async fn checkout_of(work: &Work, base: &BaseBranch) -> Result<Option<Workdir>> {
    let git = Git::at(&work.row.repo);
    let (busy, holders) = tokio::try_join!(git.worktree_busy_with(&base.name), git.worktrees_on(&base.name))?;
    if let Some(path) = busy {
        return Err(Error::GitIsBusy { path });
    }
    match holders.into_iter().find(|top| Path::new(top).is_dir()) {
        Some(top) => workdir_at(work, &top).await.map(Some),
        None => Ok(None),
    }
}

/// Only the ref has to move. But a checkout of the user's that was switching to the base would then stage the reverse.
async fn hold_other_checkouts(work: &Work) -> Result<Transition> {
    let main = workdir_at(work, &work.row.repo).await?;
    let mut transition = Transition::new(&main, main.branch().await?)?;
    let data_directory = work.workdir.scratch.parent().unwrap_or(&work.workdir.scratch);
    let is_the_users = |git_dir: &PathBuf| {
        git::recorded_location(git_dir).is_some_and(|top| top.is_dir() && !top.starts_with(data_directory))
    };
    let linked = main.git_dir.join("worktrees").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for git_dir in linked.filter(is_the_users) {
        transition.also_lock(&git_dir);
    }
    Ok(transition)
}

/// Local edits to other files stay, staged or not. One to a file that the landing changes refuses it.
async fn prepare(checkout: &Workdir, base: &BaseBranch, to: &str) -> Result<Transition> {
    let dirty = |mut paths: Vec<String>| {
        paths.sort();
        paths.dedup();
        if paths.is_empty() {
            Ok(())
        } else {
            Err(Error::Dirty { directory: text(&checkout.top), paths: Names(paths) })
        }
    };
    let mut transition = Transition::new(checkout, Some(base.name.clone()))?;
    let index = transition.copy_of_index()?;
    let (staged, differences) = tokio::try_join!(index.staged_since(&base.tip), index.git.differences(&base.tip, to))?;
    dirty(colliding(&staged, &differences))?;
    let unmerged = index.git.unmerged().await?;
    dirty(unmerged.into_iter().map(|conflict| conflict.path).collect())?;

    transition.switch(&index, &base.tip, to).await?;
    transition.find_outgoing().await?;
    let tracked = differences.into_iter().filter(Difference::has_old_file);
    let tracked: Vec<_> = tracked.map(|one| (one.path, one.old)).collect();
    let is_tracked: HashSet<_> = tracked.iter().map(|(path, _)| path.as_path()).collect();
    let mut in_the_way: Vec<_> = checkout.files_that_differ(&tracked).await?.iter().map(|path| text(path)).collect();
    in_the_way.extend(transition.outgoing().filter(|path| !is_tracked.contains(path)).map(text));
    let is_deleted = |path: &&Path| is_tracked.contains(path) && !has_file(&checkout.top, path);
    in_the_way.extend(transition.incoming().filter(is_deleted).map(text));
    dirty(in_the_way)?;

    transition.replace_index(&index)?;
    transition.set_git_file("ORIG_HEAD", Some(format!("{}\n", base.tip)));
    Ok(transition)
}

/// The staged paths that the landing changes too, or that are a directory to one of those, or lie in one.
fn colliding(staged: &[PathBuf], differences: &[Difference]) -> Vec<String> {
    let changed: HashSet<_> = differences.iter().map(|one| one.path.as_path()).collect();
    let above: HashSet<_> = changed.iter().flat_map(|path| path.ancestors()).collect();
    let collides =
        |path: &&PathBuf| above.contains(path.as_path()) || path.ancestors().any(|part| changed.contains(part));
    staged.iter().filter(collides).map(|path| text(path)).collect()
}
