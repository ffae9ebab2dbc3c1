//! A checkout, and the ways of running git on it.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Git, Store, checked_out_branch, common_dir};
use crate::hub::home::{AtPath, create_private_dir};
use crate::model::Result;

/// A checkout whose git directory is known. Its own `.git` file is the agent's to change, and isn't asked.
#[derive(Clone)]
pub struct Workdir {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// Where the copies of its index go.
    pub scratch: PathBuf,
    /// Where changes to it are prepared and recorded.
    pub journal: PathBuf,
    pub store: Store,
}

impl Workdir {
    /// Sees only the repository's own objects. Every change to a ref is made with this, so that none can come to name
    /// an object that only the store has.
    pub fn repository(&self) -> Git {
        Git::at(&self.top).with("GIT_DIR", &self.git_dir).with("GIT_WORK_TREE", &self.top)
    }

    /// Writes to the lane's store, and reads from that and the repository.
    pub fn git(&self) -> Git {
        self.repository().writing_to(&self.store.objects(), &[self.shared_objects()])
    }

    /// For comparing trees. It sees no `.gitattributes`, with which an agent could pass its code off as binary.
    pub fn objects(&self) -> Git {
        let git = Git::at(&self.git_dir).with("GIT_DIR", &self.git_dir).with("GIT_WORK_TREE", &self.git_dir);
        let git = git.with("GIT_INDEX_FILE", self.git_dir.join("no-index"));
        git.writing_to(&self.store.objects(), &[self.shared_objects()])
    }

    pub fn shared_objects(&self) -> PathBuf {
        common_dir(&self.git_dir).join("objects")
    }

    pub fn temporary_directory(&self) -> Result<TempDir> {
        create_private_dir(&self.scratch)?;
        TempDir::new_in(&self.scratch).at(&self.scratch)
    }

    pub fn merge_head(&self) -> Option<String> {
        Some(fs::read_to_string(self.git_dir.join("MERGE_HEAD")).ok()?.lines().next()?.into())
    }

    pub async fn branch(&self) -> Result<Option<String>> {
        match checked_out_branch(&self.git_dir) {
            Some(branch) => Ok(branch),
            None => self.repository().current_branch().await,
        }
    }
}
