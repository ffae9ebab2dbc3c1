//! Hooks, filters and merge drivers: what they need in order to run, and when they may. They run outside any sandbox,
//! so those that an agent has written wait for the user's word.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::plan::Plan;
use super::resolve::refuse_unresolved;
use crate::hub::Hub;
use crate::hub::changes::work::Work;
use crate::hub::changes::{self, Survey};
use crate::hub::git::{Capture, CommitSettings, Git, Transition};
use crate::hub::home::text;
use crate::model::{Error, Land, LaneKind, LargeFiles, Names, Result};

/// How the files begin that tell the common hook managers what to run.
const MANAGERS: [&str; 8] = [
    ".husky",
    ".lefthook",
    "lefthook",
    ".lintstagedrc",
    "lint-staged.config",
    ".pre-commit-config",
    ".overcommit",
    "prek.toml",
];

/// Comes before any snapshot or merge that is made with those on.
pub async fn refuse_changed_drivers(hub: &Hub, work: &Work, survey: &Survey) -> Result<()> {
    let words = work.drivers(hub).await?.words();
    let is_run = |path: &&String| words.iter().any(|word| word.ends_with(path));
    let paths = survey.files.iter().map(|file| &file.path).chain(&survey.snapshot.skipped);
    let paths: Vec<_> = paths.filter(is_run).cloned().collect();
    if paths.is_empty() { Ok(()) } else { Err(Error::DriversChanged { paths: Names(paths) }) }
}

/// For going back, which has to work whatever the agent has done.
pub async fn keep_changed_filters_off(
    hub: &Hub,
    work: &Work,
    survey: &Survey,
    transition: &mut Transition,
) -> Result<()> {
    match refuse_changed_drivers(hub, work, survey).await {
        Err(Error::DriversChanged { .. }) => transition.run_no_filter_of_the_checkout(),
        checked => checked?,
    }
    Ok(())
}

/// A look at the lane, and its files as they would be committed, unless they hold a conflict or a driver of its own.
pub async fn capture_to_commit(hub: &Hub, work: &Work, large: LargeFiles) -> Result<(Arc<Survey>, Capture)> {
    let (survey, looked) = changes::look_to_change(hub, work).await?;
    refuse_unresolved(&survey)?;
    refuse_changed_drivers(hub, work, &survey).await?;
    Ok((survey, work.workdir.recapture_to_commit(looked, large).await?))
}

/// The directory of hooks from the top of the lane, if it is in the lane.
fn directory_in_lane(work: &Work, settings: &CommitSettings) -> Option<PathBuf> {
    let configured = settings.hooks_path.as_ref()?;
    let path = configured.strip_prefix(&work.workdir.top).unwrap_or(configured);
    let is_inside = path.is_relative() && path.components().all(|part| part != Component::ParentDir);
    is_inside.then(|| path.components().filter(|part| *part != Component::CurDir).collect())
}

pub async fn refuse_if_changed(work: &Work, settings: &CommitSettings, plan: &Plan, request: &Land) -> Result<()> {
    let directory = directory_in_lane(work, settings);
    let is_hook = |path: &&String| {
        directory
            .as_ref()
            .is_some_and(|directory| Path::new(path).starts_with(directory) || directory.starts_with(path))
            || MANAGERS.iter().any(|name| path.starts_with(name))
    };
    let paths = plan.survey.files.iter().flat_map(|file| file.old_path.iter().chain([&file.path]));
    let mut changed: Vec<_> = paths.chain(&plan.survey.snapshot.skipped).filter(is_hook).cloned().collect();
    changed.extend(directory.iter().flat_map(|directory| hidden_hooks(work, directory, &plan.survey.snapshot.ignored)));
    if changed.is_empty() || request.confirm_hooks {
        Ok(())
    } else {
        Err(Error::HooksChanged { paths: Names(changed) })
    }
}

/// The lane's ignored hooks that would run, and that aren't the repository's.
fn hidden_hooks(work: &Work, directory: &Path, ignored: &[PathBuf]) -> Vec<String> {
    let top = &work.workdir.top;
    let files = top.join(directory).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let hidden = files.filter(|file| file.is_file() && ignored.iter().any(|path| file.starts_with(path)));
    let foreign = |file: PathBuf| {
        let name = file.strip_prefix(top).ok()?;
        let in_repository = fs::read(Path::new(&work.row.repo).join(name)).ok();
        // In a worktree lane, the repository's takes its place.
        let is_replaced = work.row.kind == LaneKind::Worktree && in_repository.is_some();
        (!is_replaced && fs::read(&file).ok() != in_repository).then(|| text(name))
    };
    hidden.filter_map(foreign).collect()
}

/// Adds to a loan of files what the repository has installed for its hooks: the untracked files among them, such as
/// husky's helpers, and its `node_modules` if the lane has none.
pub async fn add_tools(work: &Work, settings: &CommitSettings, loan: &mut Transition) -> Result<()> {
    let repo = Path::new(&work.row.repo);
    if let Some(directory) = directory_in_lane(work, settings).filter(|directory| repo.join(directory).is_dir()) {
        loan.copy_in(repo, &Git::at(repo).untracked_files_in(&directory).await?)?;
    }
    let packages = Path::new("node_modules");
    let is_ignored = async || work.git.ignored_among(&[packages.join(".bin")]).await.map(|found| !found.is_empty());
    if repo.join(packages).is_dir()
        && work.workdir.top.join(packages).symlink_metadata().is_err()
        && is_ignored().await?
    {
        // An ignore rule for the directory wouldn't cover a link in its place.
        for package in repo.join(packages).read_dir().into_iter().flatten().flatten() {
            loan.link(&packages.join(package.file_name()), &package.path())?;
        }
    }
    Ok(())
}

/// git as the user would run it at the top of the lane, with their hooks.
pub async fn git_in_lane(hub: &Hub, work: &Work, git_dir: &Path) -> Git {
    // Hooks commonly run tools that the repository has installed for itself.
    let users_path = hub.environment.base().await.get("PATH").map_or("", String::as_str);
    let path = format!("{users_path}:{}/node_modules/.bin", work.row.repo);
    let git = Git::at(&work.workdir.top).for_the_user(hub).await.with("PATH", path);
    // In the user's own checkout, git finds its directory as ever, and hooks get no variable that they otherwise lack.
    if work.row.kind == LaneKind::Repo { git } else { git.with("GIT_DIR", git_dir) }
}
