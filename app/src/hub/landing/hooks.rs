//! Hooks, filters and merge drivers run outside any sandbox, so those that an agent has written wait for the user's word.

use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::hub::Hub;
use crate::hub::changes;
use crate::hub::changes::work::Work;
use crate::hub::home::text;
use crate::model::{ChangedFile, Error, Land, Names, Result};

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
pub async fn refuse_changed_drivers(hub: &Hub, work: &Work) -> Result<()> {
    let words = work.git.driver_words().await?;
    if words.is_empty() {
        return Ok(());
    }
    let is_run = |path: &&String| words.iter().any(|word| word.ends_with(path));
    let survey = changes::look(hub, work).await?;
    let paths = survey.files.iter().map(|file| &file.path).chain(&survey.snapshot.skipped);
    let paths: Vec<_> = paths.filter(is_run).cloned().collect();
    if paths.is_empty() { Ok(()) } else { Err(Error::DriversChanged { paths: Names(paths) }) }
}

/// `ignored` is what the lane ignores, if the hooks are to run in the lane itself.
pub async fn refuse_if_changed(
    hub: &Hub,
    work: &Work,
    files: &[ChangedFile],
    ignored: &[PathBuf],
    request: &Land,
) -> Result<()> {
    let configured = work.git.clone().for_the_user(hub).await.hooks_path().await?.map(PathBuf::from);
    // An absolute path in the lane's own checkout is the lane's as well.
    let directory = configured.map(|path| {
        path.strip_prefix(&work.workdir.top)
            .unwrap_or(&path)
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect::<PathBuf>()
    });
    let is_hook = |path: &&String| {
        directory
            .as_ref()
            .is_some_and(|directory| Path::new(path).starts_with(directory) || directory.starts_with(path))
            || MANAGERS.iter().any(|name| path.starts_with(name))
    };
    let mut changed: Vec<_> =
        files.iter().flat_map(|file| file.old_path.iter().chain([&file.path])).filter(is_hook).cloned().collect();
    changed.extend(directory.iter().flat_map(|directory| hidden_hooks(work, directory, ignored)));
    if changed.is_empty() || request.confirm_hooks {
        Ok(())
    } else {
        Err(Error::HooksChanged { paths: Names(changed) })
    }
}

/// The ignored hooks of a worktree lane that aren't the same in its repository.
fn hidden_hooks(work: &Work, directory: &Path, ignored: &[PathBuf]) -> Vec<String> {
    let (top, repo) = (&work.workdir.top, Path::new(&work.row.repo));
    let files = WalkDir::new(top.join(directory)).max_depth(1).into_iter().flatten().map(|entry| entry.into_path());
    let hidden = files.filter(|file| file.is_file() && ignored.iter().any(|path| file.starts_with(path)));
    let differing = |file: PathBuf| {
        let name = file.strip_prefix(top).ok()?;
        (fs::read(&file).ok() != fs::read(repo.join(name)).ok()).then(|| text(name))
    };
    hidden.filter_map(differing).collect()
}
