//! A commit records only the id of a submodule's commit, which is of no use to anyone who can't get that commit.

use std::path::Path;
use std::slice::from_ref;

use super::plan::Way;
use crate::hub::changes::work::Work;
use crate::hub::git::Git;
use crate::model::{ChangedFile, Error, Names, Result};

/// Refuses a commit that only the lane has. It would go when the lane is deleted.
pub async fn refuse_unshared_commits(work: &Work, files: &[ChangedFile], way: Way) -> Result<()> {
    let mut paths = Vec::new();
    for file in files.iter().filter(|file| file.submodule) {
        let in_lane = work.workdir.top.join(&file.path);
        let Some(commit) = file.new_id.as_ref().filter(|_| in_lane.join(".git").exists()) else { continue };
        let unpushed = Git::at(in_lane).log(&["--max-count=1"], "%H", from_ref(commit), &["--remotes".into()]).await?;
        let in_repository = Path::new(&work.row.repo).join(&file.path);
        let is_shared = unpushed.is_empty()
            || (way == Way::Land
                && in_repository.join(".git").exists()
                && Git::at(in_repository).commit(commit).await?.is_some());
        if !is_shared {
            paths.push(file.path.clone());
        }
    }
    if paths.is_empty() { Ok(()) } else { Err(Error::SubmoduleUnpushed { paths: Names(paths) }) }
}
