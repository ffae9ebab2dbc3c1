//! The data directory, `$AGENTHUB_HOME`: where everything in it lives, and the lock that admits one server.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::launcher::PaneDir;
use crate::model::{Error, LaneId, Result, RunId};

pub const HOME_VARIABLE: &str = "AGENTHUB_HOME";
pub(super) const DATABASE_NAME: &str = "agenthub.db";
/// A child that a killed server was starting shares its lock until that child has become another program.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    pub fn from_env() -> Result<Self> {
        let path = match std::env::var_os(HOME_VARIABLE).filter(|path| !path.is_empty()) {
            Some(path) => expand_tilde(path.as_ref()),
            None => std::env::home_dir().ok_or(Error::NoHome)?.join(".agenthub"),
        };
        std::path::absolute(&path).at(path).map(Self)
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join(DATABASE_NAME)
    }

    pub fn usage_database(&self) -> PathBuf {
        self.0.join("usage.db")
    }

    pub fn search_database(&self) -> PathBuf {
        self.0.join("search.db")
    }

    pub fn token(&self) -> PathBuf {
        self.0.join("token")
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// The server answers here as well as on its port, so the command line never sends the token to a stale port.
    pub fn server_socket(&self) -> PathBuf {
        self.0.join("server.sock")
    }

    pub fn tmux_socket(&self) -> PathBuf {
        self.0.join("tmux.sock")
    }

    pub fn tmux_config(&self) -> PathBuf {
        self.0.join("tmux.conf")
    }

    pub fn push_key(&self) -> PathBuf {
        self.0.join("push.key")
    }

    pub fn images(&self) -> PathBuf {
        self.0.join("images")
    }

    pub fn worktrees(&self) -> PathBuf {
        self.0.join("worktrees")
    }

    /// An empty directory for each lane, where its reviewers run.
    pub fn reviews(&self) -> PathBuf {
        self.root().join("reviews")
    }

    pub fn trash(&self) -> PathBuf {
        self.0.join("trash")
    }

    /// Each lane's snapshots and checkpoints.
    pub fn stores(&self) -> PathBuf {
        self.0.join("stores")
    }

    /// The changes to checkouts that are under way.
    pub fn journal(&self) -> PathBuf {
        self.0.join("journal")
    }

    /// Emptied at each start.
    pub fn scratch(&self) -> PathBuf {
        self.0.join("scratch")
    }

    /// The runs that have a directory for their pane.
    pub(super) fn runs_with_panes(&self) -> Vec<RunId> {
        let entries = self.0.join("panes").read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok().map(RunId)).collect()
    }

    pub fn run_pane(&self, run: RunId) -> PaneDir {
        PaneDir::new(self.0.join(format!("panes/{run}")))
    }

    pub fn shell_pane(&self, lane: LaneId) -> PaneDir {
        PaneDir::new(self.0.join(format!("panes/s{lane}")))
    }

    /// Makes the directory if need be, private to the user, and resolves links in its path.
    pub(super) fn create_directory(self) -> Result<Self> {
        create_private_dir(&self.0)?;
        fs::set_permissions(&self.0, Permissions::from_mode(0o700)).at(&self.0)?;
        Ok(Self(self.0.canonicalize().at(&self.0)?))
    }

    /// The same, for a server, whose sockets it has to hold.
    pub(super) fn create(self) -> Result<Self> {
        let home = self.create_directory()?;
        let longest_socket = home.run_pane(RunId(9_999_999)).socket();
        SocketAddr::from_pathname(longest_socket).map_err(|_| Error::HomeTooLong { path: text(&home.0) })?;
        Ok(home)
    }

    /// The lock lasts as long as the file is open, and so ends with the process however that dies.
    pub(super) fn lock(&self) -> Result<File> {
        let path = self.0.join("server.lock");
        let file = File::create(&path).at(&path)?;
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) if began.elapsed() < LOCK_PATIENCE => {
                    std::thread::sleep(LOCK_PATIENCE / 50)
                }
                Err(TryLockError::WouldBlock) => return Err(Error::HomeInUse { path: text(&self.0) }),
                Err(TryLockError::Error(error)) => return Err(error).at(path),
            }
        }
    }
}

pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn expand_tilde(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

pub(super) fn create_private_dir(path: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path).at(path)
}

/// Blocks until no other process or thread holds the lock, which lasts as long as the file is open.
pub(super) fn wait_for_lock(path: &Path) -> Result<File> {
    let file = File::create(path).at(path)?;
    file.lock().at(path).map(|()| file)
}

/// Writes a file that only the user can read, and that nobody sees half written.
pub(super) fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("new");
    let mut file = File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft).at(&draft)?;
    file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(&draft)).at(path)?;
    fs::rename(&draft, path).at(path)
}

/// Names the file in an I/O error.
pub trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::File { path: text(path.as_ref()), detail: error.to_string() })
    }
}
