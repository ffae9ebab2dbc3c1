//! The work: a module for each subject, over the four edges `db`, `tmux`, `git` and `tools`.

pub mod access;
pub mod alerts;
pub mod autopilot;
pub mod board;
pub mod changes;
pub mod config;
pub mod console;
mod db;
pub mod doctor;
mod environment;
pub mod gates;
mod git;
pub mod handoff;
pub mod home;
pub mod images;
pub mod indexer;
pub mod landing;
pub mod lanes;
pub mod later;
pub mod launcher;
mod locks;
pub mod messages;
pub mod open_files;
pub mod operations;
mod os;
pub mod overview;
pub mod pipelines;
mod process;
pub mod qr;
pub mod race;
pub mod runs;
mod screen;
pub mod sessions;
mod settings_file;
pub mod status;
pub mod tmux;
pub mod tools;
mod transcripts;
pub mod trust;
pub mod usage;

use std::fs::File;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use self::home::Home;
use crate::model::{Error, LaneId, Result};

/// A handle on the running server's state. Cloning is cheap.
#[derive(Clone)]
pub struct Hub(Arc<State>);

pub struct State {
    pub home: Home,
    /// This binary, which panes run as their launcher. Read once, since an upgrade replaces the file.
    program: PathBuf,
    db: db::Db,
    tmux: tmux::Tmux,
    access: access::Access,
    board: board::Board,
    audiences: console::Audiences,
    environment: environment::Environment,
    probes: tools::Probes,
    files: status::Files,
    desks: status::Desks,
    indexer: indexer::Indexer,
    receipts: messages::Receipts,
    watchers: alerts::Watchers,
    surveys: changes::Surveys,
    patches: changes::patch::Patches,
    gates: gates::Running,
    flights: autopilot::Flights,
    operations: operations::Operations,
    /// By repository. It is taken before a lane's work lock, and that before its own lock and a named one.
    landing_queues: locks::Locks<String>,
    /// Held while AgentHub changes a lane's files or commits.
    work_locks: locks::Locks<LaneId>,
    /// Held while a lane is started, stopped, changed or removed.
    lane_locks: locks::Locks<LaneId>,
    /// By path, while a file or a repository's branches and worktrees change; by other names, for jobs that take turns.
    named_locks: locks::Locks<String>,
    _home_lock: File,
}

impl Deref for Hub {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

impl Hub {
    /// Takes over the data directory, and reconciles its records with tmux and the disk.
    pub async fn open(home: Home) -> Result<Self> {
        let home = home.create()?;
        let hub = Self(Arc::new(State {
            _home_lock: home.lock()?,
            program: std::env::current_exe().map_err(Error::internal)?,
            db: db::open(&home.database()).await?,
            tmux: tmux::Tmux::new(&home),
            access: access::Access::open(&home)?,
            board: board::Board::default(),
            audiences: console::Audiences::default(),
            environment: environment::Environment::default(),
            probes: tools::Probes::default(),
            files: status::Files::default(),
            desks: status::Desks::default(),
            indexer: indexer::Indexer::default(),
            receipts: messages::Receipts::new(256),
            watchers: alerts::Watchers::default(),
            surveys: changes::Surveys::default(),
            patches: changes::patch::Patches::default(),
            gates: gates::Running::default(),
            flights: autopilot::Flights::default(),
            operations: operations::Operations::default(),
            landing_queues: locks::Locks::default(),
            work_locks: locks::Locks::default(),
            lane_locks: locks::Locks::default(),
            named_locks: locks::Locks::default(),
            home,
        }));
        if !std::fs::read(hub.home.tmux_config()).is_ok_and(|config| config == tmux::CONFIG.as_bytes()) {
            home::write_private(&hub.home.tmux_config(), tmux::CONFIG.as_bytes())?;
        }
        lanes::recover(&hub).await?;
        landing::recover(&hub).await?;
        changes::upgrade_lanes(&hub).await?;
        messages::recover(&hub).await?;
        board::load(&hub).await?;
        runs::reconcile(&hub).await?;
        gates::follow(&hub);
        autopilot::resume(&hub);
        later::resume(&hub);
        Ok(hub)
    }

    /// Begins on the transcripts, and asks the login shell for its `PATH` so that the first start needn't wait for it.
    pub async fn warm_up(&self) {
        indexer::start(self);
        self.environment.base().await;
    }
}

/// Runs file-system work that may take a while, off the threads that carry consoles.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)
}
