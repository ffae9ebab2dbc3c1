//! Hooks run outside any sandbox, so those that an agent has written wait for the user's word.

use std::path::{Component, Path, PathBuf};

use crate::hub::Hub;
use crate::hub::changes::work::Work;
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

pub async fn refuse_if_changed(hub: &Hub, work: &Work, files: &[ChangedFile], request: &Land) -> Result<()> {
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
    let changed: Vec<_> =
        files.iter().flat_map(|file| file.old_path.iter().chain([&file.path])).filter(is_hook).cloned().collect();
    if changed.is_empty() || request.confirm_hooks {
        Ok(())
    } else {
        Err(Error::HooksChanged { paths: Names(changed) })
    }
}
