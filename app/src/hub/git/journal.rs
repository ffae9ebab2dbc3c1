//! The record of a change to a checkout. It is stored before anything changes, and whoever reads it can finish or undo
//! that change: the task that made it, or the next start after a kill.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::index::copy_index;
use super::swap::Swap;
use super::{Git, strays};
use crate::hub::blocking;
use crate::hub::home::{AtPath, text, write_private};
use crate::model::{Error, Result};

const RECORD: &str = "record";
const DECIDED: &str = "decided";

/// The one step at which a change counts as made.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) enum Decision {
    /// The journal says so itself. Files that are only lent never get that far.
    #[default]
    Mark,
    MoveRef {
        name: String,
        from: String,
        to: String,
    },
    /// `git commit` moves HEAD on from here.
    Commit {
        from: Option<String>,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Journal {
    pub directory: OsString,
    pub git_dir: OsString,
    pub swap: Swap,
    pub decision: Decision,
    /// The git directories whose indexes are locked meanwhile.
    pub locked: Vec<OsString>,
    /// Files of the git directory, such as `MERGE_HEAD`, to write or to delete.
    pub git_files: Vec<(String, Option<String>)>,
    /// Each needs a directory, or git takes it for deleted.
    pub submodules: Vec<OsString>,
}

impl Journal {
    fn file(&self, name: &str) -> PathBuf {
        Path::new(&self.directory).join(name)
    }

    /// If this exists, it takes the place of the checkout's index.
    pub fn new_index(&self) -> PathBuf {
        self.file("index")
    }

    pub fn git(&self) -> Git {
        Git::at(self.swap.top()).with("GIT_DIR", &self.git_dir).with("GIT_WORK_TREE", self.swap.top())
    }

    pub fn store(&self) -> Result<()> {
        write_private(&self.file(RECORD), &postcard::to_allocvec(self).map_err(Error::internal)?)
    }

    pub fn mark_decided(&self) -> Result<()> {
        fs::write(self.file(DECIDED), "").at(&self.directory)
    }

    /// Takes git's own locks, and returns the git directory of one that someone else has.
    pub fn lock(&self) -> Result<Option<&Path>> {
        for git_dir in self.locked.iter().map(Path::new) {
            let lock = git_dir.join("index.lock");
            match File::create_new(&lock) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(Some(git_dir)),
                Err(error) => return Err(Error::Unwritable { path: text(git_dir), detail: error.to_string() }),
                // The name tells this lock from one that the user's git takes after they have deleted it.
                Ok(mut file) => file
                    .write_all(self.directory.as_encoded_bytes())
                    .inspect_err(|_| _ = fs::remove_file(&lock))
                    .at(&lock)?,
            }
        }
        Ok(None)
    }

    fn holds_lock(&self, git_dir: &Path) -> bool {
        fs::read(git_dir.join("index.lock")).is_ok_and(|owner| owner == self.directory.as_encoded_bytes())
    }

    pub fn unlock(&self) -> Result<()> {
        let held = self.locked.iter().map(Path::new).filter(|git_dir| self.holds_lock(git_dir));
        held.map(|git_dir| git_dir.join("index.lock")).try_for_each(|lock| fs::remove_file(&lock).at(lock))
    }

    async fn is_decided(&self) -> Result<bool> {
        if self.file(DECIDED).exists() {
            return Ok(true);
        }
        let git = self.git();
        match &self.decision {
            Decision::Mark => Ok(false),
            Decision::Commit { from } => Ok(git.commit("HEAD").await? != *from),
            Decision::MoveRef { name, from, to } => match git.commit(name).await? {
                Some(now) if now == *to => Ok(true),
                // The user may have gone on from there while the server was down.
                Some(now) => Ok(git.is_ancestor(to, &now).await? && !git.is_ancestor(to, from).await?),
                None => Ok(false),
            },
        }
    }

    /// Finishes the change if it was decided, and otherwise undoes it. It can be repeated, and says which it did.
    pub async fn settle(&self) -> Result<bool> {
        let is_decided = self.is_decided().await?;
        if is_decided {
            self.finish().await?;
        } else {
            let swap = self.swap.clone();
            blocking(move || swap.undo()).await??;
        }
        self.unlock()?;
        fs::remove_file(self.file(RECORD)).at(&self.directory)?;
        Ok(is_decided)
    }

    async fn finish(&self) -> Result<()> {
        let git_dir = Path::new(&self.git_dir);
        for (name, content) in &self.git_files {
            let file = git_dir.join(name);
            match content {
                Some(content) => fs::write(&file, content).at(file)?,
                None if file.exists() => fs::remove_file(&file).at(file)?,
                None => {}
            }
        }
        for directory in self.submodules.iter().map(|path| self.swap.top().join(path)) {
            if let Err(error) = fs::create_dir_all(&directory) {
                tracing::warn!("the submodule {} has no directory: {error}", directory.display());
            }
        }
        if !self.new_index().exists() {
            return Ok(());
        }
        if self.holds_lock(git_dir) {
            let draft = git_dir.join("index.agenthub-new");
            copy_index(&self.new_index(), &draft)?;
            return fs::rename(draft, git_dir.join("index")).at(git_dir);
        }
        // What the user has staged since stays, and only the entries that are still the old commit's are brought up.
        if let Decision::MoveRef { from, .. } | Decision::Commit { from: Some(from) } = &self.decision
            && let Err(error) = self.git().run(&["read-tree", "-m", "-i", from, "HEAD"]).await
        {
            tracing::warn!("the index of {} is left as it is: {error}", self.swap.top().display());
        }
        Ok(())
    }

    /// Deletes the journal, unless it has yet to be settled.
    pub fn discard(directory: &Path) {
        if !directory.join(RECORD).exists()
            && let Err(error) = fs::remove_dir_all(directory)
        {
            tracing::warn!("{} can't be deleted: {error}", directory.display());
        }
    }
}

/// Settles the changes that the last server was cut off in. One that can't be settled waits for the next start.
pub async fn recover_transitions(journals: &Path) {
    for directory in journals.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if let Ok(record) = fs::read(directory.join(RECORD)) {
            let settling = async {
                let journal: Journal = postcard::from_bytes(&record).map_err(Error::internal)?;
                strays::end_strays(journal.swap.top()).await?;
                journal.settle().await
            };
            if let Err(error) = settling.await {
                tracing::warn!("the change in {} is neither finished nor undone: {error}", directory.display());
            }
        }
        Journal::discard(&directory);
    }
}
