//! How an agent declares a stage when it can't reach the server: from a sandbox, or while the server is down. It
//! leaves a file in the one directory of AgentHub's that its sandbox may write.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::stage_named;
use crate::hub::access::DROP_VARIABLE;
use crate::hub::home::{create_private_dir, write_private};
use crate::hub::launcher::PaneDir;
use crate::model::{Error, Result, Time};

const MAX_BYTES: u64 = 1024;

pub struct DropBox(PaneDir);

impl DropBox {
    pub(in crate::hub) fn of(pane: PaneDir) -> Self {
        Self(pane)
    }

    /// That of the agent which runs this process.
    pub fn own() -> Option<Self> {
        let directory = PathBuf::from(std::env::var_os(DROP_VARIABLE)?);
        Some(Self(PaneDir::new(directory.parent()?.into())))
    }

    pub(in crate::hub) fn directory(&self) -> PathBuf {
        self.0.path().join("drop")
    }

    /// Named after the run, since changes are told apart by file name.
    pub(in crate::hub) fn file(&self) -> PathBuf {
        self.directory().join(self.0.path().file_name().unwrap_or_default()).with_extension("stage")
    }

    /// Makes the directory, and lists the stages for the agent's side to check a name against.
    pub(in crate::hub) fn open(&self, stages: &[String]) -> Result<()> {
        create_private_dir(&self.directory())?;
        write_private(&self.0.path().join("stages"), stages.join("\n").as_bytes())
    }

    pub fn stages(&self) -> Vec<String> {
        fs::read_to_string(self.0.path().join("stages")).unwrap_or_default().lines().map(String::from).collect()
    }

    /// The agent's side. Returns the stage as the pipeline spells it.
    pub fn put(&self, name: &str) -> Result<String> {
        let stage = stage_named(&self.stages(), name)?;
        write_private(&self.file(), stage.as_bytes()).map_err(|_| Error::DropBoxClosed)?;
        Ok(stage)
    }

    fn taken(&self) -> PathBuf {
        self.0.path().join("taken")
    }

    pub(in crate::hub) fn has_mail(&self) -> bool {
        [self.file(), self.taken()].iter().any(|path| path.symlink_metadata().is_ok())
    }

    /// Hands what was left, and when, to `store`. The file is first moved out of the agent's reach, and is deleted
    /// only once it is stored.
    pub(in crate::hub) async fn collect(&self, store: impl AsyncFnOnce(String, Time) -> Result<()>) -> Result<()> {
        let taken = self.taken();
        let _ = fs::rename(self.file(), &taken);
        if let Some((name, at)) = read_plain_file(&taken) {
            store(name, at.min(Time::now())).await?;
        }
        let _ = fs::remove_file(&taken).or_else(|_| fs::remove_dir_all(&taken));
        Ok(())
    }
}

/// The agent may have left anything: a link, a pipe, a directory or gigabytes.
fn read_plain_file(path: &Path) -> Option<(String, Time)> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    let metadata = file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES)?;
    let mut name = String::new();
    file.take(MAX_BYTES).read_to_string(&mut name).ok()?;
    Some((name, metadata.modified().ok()?.into()))
}
