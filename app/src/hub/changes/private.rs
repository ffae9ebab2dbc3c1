//! Noting which files of a lane are no part of its work: those copied into it, and those that a restore has un-ignored.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::work::{Work, store_of};
use crate::hub::db::lane;
use crate::hub::git::files::files_under;
use crate::hub::git::{Git, PrivatePaths, Snapshot, covering};
use crate::hub::home::text;
use crate::hub::{Hub, process};
use crate::model::Result;

/// For the ignored files that a new worktree got from its repository. The rule that ignores them may not be committed.
pub async fn note_copied(hub: &Hub, row: &lane::Model, files: &[PathBuf]) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    // A directory that is ignored whole stands for all that is in it.
    let parents: BTreeSet<_> =
        files.iter().flat_map(|file| file.ancestors().skip(1)).filter(|part| *part != Path::new("")).collect();
    let parents: Vec<_> = parents.into_iter().map(PathBuf::from).collect();
    let whole: BTreeSet<_> = Git::at(&row.repo).ignored_among(&parents).await?.iter().map(|path| text(path)).collect();
    let entry =
        |file: &PathBuf| file.ancestors().map(text).filter(|part| whole.contains(part)).last().unwrap_or(text(file));

    let store = store_of(hub, row).create()?;
    let mut private = PrivatePaths::load(&store)?;
    private.copied.extend(files.iter().map(entry));
    private.save(&store)
}

/// Runs a change that may take ignore rules away. What was ignored before it, or at the checkpoint that it goes to,
/// doesn't become work, unless that checkpoint has it as work.
pub async fn keeping_ignored_out(
    work: &Work,
    now: &Snapshot,
    target: &str,
    ignored_then: &BTreeSet<String>,
    change: impl Future<Output = Result<()>>,
) -> Result<()> {
    let top = &work.workdir.top;
    let before = PrivatePaths::load(&work.workdir.store)?;
    let ignored_now = now.ignored.iter().flat_map(|path| path.strip_prefix(top));
    let mut exposed: BTreeSet<_> = ignored_now.map(|path| text(path).trim_end_matches('/').into()).collect();
    exposed.extend(before.exposed.iter().chain(ignored_then).cloned());
    for difference in work.git.differences(&now.tree, target).await?.iter().filter(|one| one.new.is_some()) {
        if let Some(entry) = covering(&exposed, &difference.path).cloned() {
            exposed.remove(&entry);
            exposed.extend(files_under(&top.join(&entry)).iter().map(|file| text(&Path::new(&entry).join(file))));
            exposed.remove(&text(&difference.path));
        }
    }
    // Too many are noted first, so that a kill leaves none out.
    let mut after = PrivatePaths { exposed, ..before.clone() };
    after.save(&work.workdir.store)?;
    if let Err(error) = change.await {
        return before.save(&work.workdir.store).and(Err(error));
    }

    after.exposed.retain(|path| top.join(path).symlink_metadata().is_ok());
    let candidates: Vec<_> = after.exposed.iter().map(PathBuf::from).collect();
    for still_ignored in process::uncancellable(work.git.ignored_among(&candidates)).await? {
        after.exposed.remove(&text(&still_ignored));
    }
    after.save(&work.workdir.store)
}
