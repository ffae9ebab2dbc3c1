//! Making a new worktree ready to use: its ignored files and its submodules.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::hub::git::Git;
use crate::hub::home::AtPath;
use crate::hub::settings_file::SettingsFile;
use crate::hub::{Hub, blocking, process};
use crate::model::Result;

/// How many files are copied before it is seen whether the user has cancelled.
const FILES_AT_A_TIME: usize = 100;

/// The ignored files that the repository's `.worktreeinclude` names.
pub async fn included_files(repo: &str) -> Result<Vec<PathBuf>> {
    let path = Path::new(repo).join(".worktreeinclude");
    let listed = SettingsFile::read(&path)?.text()?.to_owned();
    if listed.is_empty() {
        return Ok(Vec::new());
    }
    // git compares bytes, and an accent can be written in two ways.
    let spellings = listed.lines().flat_map(|line| [line.nfc().collect(), line.nfd().collect(), line.to_owned()]);
    let patterns = NamedTempFile::new().at(std::env::temp_dir())?;
    fs::write(&patterns, spellings.collect::<Vec<_>>().join("\n")).at(&patterns)?;
    Git::at(repo).ignored_files_named_by(patterns.path()).await
}

/// Copies the [`included_files`] that the worktree lacks, and returns their relative paths.
pub async fn copy_included(repo: &str, worktree: &str) -> Result<Vec<PathBuf>> {
    let files = included_files(repo).await?;
    let mut copied = Vec::new();
    for batch in files.chunks(FILES_AT_A_TIME) {
        // A copy under way is never given up, because it would go on writing while the worktree is deleted.
        process::unless_cancelled(async {}).await?;
        let batch = batch.to_vec();
        let from = PathBuf::from(repo);
        let to = PathBuf::from(worktree);
        let copying = move || batch.iter().map(|file| copy_and_list(&from, &to, file)).collect::<Result<Vec<_>>>();
        copied.extend(blocking(copying).await??.concat());
    }
    Ok(copied)
}

/// Copies a file or a directory to the same place under another top. A link stays a link, and nothing is overwritten or
/// written through a link.
fn copy_and_list(from: &Path, to: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    let mut copied = Vec::new();
    for entry in WalkDir::new(from.join(path)).follow_root_links(false).into_iter().flatten() {
        let Ok(relative) = entry.path().strip_prefix(from) else { continue };
        let target = to.join(relative);
        if entry.file_type().is_dir() || target.exists() || relative.ancestors().any(|part| to.join(part).is_symlink())
        {
            continue;
        }
        fs::create_dir_all(target.parent().unwrap_or(to)).at(&target)?;
        if entry.file_type().is_symlink() {
            fs::read_link(entry.path()).and_then(|link| std::os::unix::fs::symlink(link, &target)).at(&target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &target).at(entry.path())?;
        } else {
            continue;
        }
        copied.push(relative.to_owned());
    }
    Ok(copied)
}

pub async fn submodules_of(hub: &Hub, repo: &str, worktree: &Path) -> Result<()> {
    if !worktree.join(".gitmodules").is_file() {
        return Ok(());
    }
    // Local ones are allowed where the user has checked the same out in the repository itself.
    let [own, theirs] = [worktree, repo.as_ref()].map(|top| fs::read(top.join(".gitmodules")).ok());
    let may_be_local = own == theirs && Git::at(repo).has_its_submodules().await?;
    Git::at(worktree).for_the_user(hub).await.without_hooks().check_out_submodules(may_be_local).await
}
