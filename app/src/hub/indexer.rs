//! The server's background thread that follows the transcripts: it counts their usage, then indexes their text.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rusqlite::Connection;
use tokio::sync::watch;
use walkdir::WalkDir;

use super::config::Config;
use super::db::faults::blame;
use super::locks::guard;
use super::sessions::search;
use super::transcripts::{self, Root};
use super::usage::{count, store};
use super::{Hub, board, os};
use crate::model::{Error, Event, Result, Tool};

/// A busy agent writes many lines a second, which are taken together.
const PAUSE: Duration = Duration::from_millis(250);
/// Finds whatever no watch has told of.
const FULL_LOOK: Duration = Duration::from_secs(60);
/// The system's watches are shared with the user's editor and dev servers.
const MAX_WATCHES: usize = 2000;
/// Only a session this recent has the directories of its subagents watched.
const RECENT: Duration = Duration::from_secs(24 * 3600);
/// Text is indexed for this long before new usage gets its turn.
const SLICE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The percentage of the first count that is done.
    Counting(u8),
    Indexing(u8),
    Done,
    Failed(Error),
}

pub(super) struct Indexer {
    progress: watch::Sender<Progress>,
    /// A path that has changed. The empty one stands for any.
    news: Sender<PathBuf>,
    inbox: Mutex<Option<Receiver<PathBuf>>>,
}

impl Default for Indexer {
    fn default() -> Self {
        let (news, inbox) = mpsc::channel();
        Self { progress: watch::Sender::new(Progress::Counting(0)), news, inbox: Mutex::new(Some(inbox)) }
    }
}

pub fn progress(hub: &Hub) -> Progress {
    hub.indexer.progress.borrow().clone()
}

/// Waits for the first count, so that a script never gets a part for the whole.
pub async fn counted(hub: &Hub) -> Result<()> {
    let mut progress = hub.indexer.progress.subscribe();
    match &*progress.wait_for(|progress| !matches!(progress, Progress::Counting(_))).await.map_err(Error::internal)? {
        Progress::Failed(error) => Err(error.clone()),
        _ => Ok(()),
    }
}

pub(super) fn look_again(hub: &Hub) {
    let _ = hub.indexer.news.send(PathBuf::new());
}

pub(super) fn start(hub: &Hub) {
    let (hub, Some(inbox)) = (hub.clone(), guard(&hub.indexer.inbox).take()) else { return };
    std::thread::spawn(move || {
        os::yield_to_others();
        while let Err(error) = Follower::new(&hub).and_then(|follower| follower.follow(&inbox)) {
            let error = blame(&hub.home, error);
            tracing::warn!("the transcripts aren't being read: {error}");
            tell(&hub, Progress::Failed(error), false);
            std::thread::sleep(FULL_LOOK / 6);
        }
    });
}

fn tell(hub: &Hub, progress: Progress, has_news: bool) {
    if hub.indexer.progress.send_replace(progress.clone()) != progress || has_news {
        board::announce(hub, Event::UsageChanged);
    }
}

struct Follower<'a> {
    hub: &'a Hub,
    usage: Connection,
    search: Connection,
    roots: Vec<Root>,
    watcher: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
}

impl<'a> Follower<'a> {
    fn new(hub: &'a Hub) -> Result<Self> {
        let news = hub.indexer.news.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.kind.is_access() => {}
            Ok(event) if !event.need_rescan() => event.paths.into_iter().for_each(|path| _ = news.send(path)),
            _ => _ = news.send(PathBuf::new()),
        });
        let (usage, search) = (store::open(&hub.home)?, search::open(&hub.home)?);
        Ok(Self { hub, usage, search, roots: Vec::new(), watcher: watcher.ok(), watched: HashSet::new() })
    }

    fn follow(mut self, inbox: &Receiver<PathBuf>) -> Result<()> {
        let (mut changed, mut next_full_look) = (HashSet::<PathBuf>::new(), Instant::now());
        let (mut backlog, mut is_first) = (search::Backlog::default(), true);
        loop {
            let written: Vec<_> =
                changed.iter().filter_map(|path| self.roots.iter().find_map(|root| root.transcript(path))).collect();
            let is_full = written.len() < changed.len() || Instant::now() >= next_full_look;
            let transcripts = if is_full {
                next_full_look = Instant::now() + if self.watcher.is_some() { FULL_LOOK } else { FULL_LOOK / 20 };
                self.roots = transcripts::roots(&Config::load(&self.hub.home).unwrap_or_default());
                self.watch();
                transcripts::find_all(&self.roots)
            } else {
                written
            };
            let names: Vec<_> = transcripts.iter().map(|transcript| transcript.name.clone()).collect();
            let show = |share: f64| {
                if is_first {
                    tell(self.hub, Progress::Counting((share * 100.0) as u8), true);
                }
            };
            let was_counted = count::catch_up(&self.hub.home, &self.usage, transcripts, show)?;
            backlog.refill(&self.usage, &self.search, &names, is_full)?;
            if std::mem::take(&mut is_first) {
                tell(self.hub, backlog.progress(), true);
            }
            let was_indexed = backlog.work(&self.usage, &mut self.search, SLICE)?;
            tell(self.hub, backlog.progress(), was_counted || was_indexed);
            changed = self.wait(inbox, if backlog.is_empty() { next_full_look } else { Instant::now() });
        }
    }

    fn wait(&self, inbox: &Receiver<PathBuf>, until: Instant) -> HashSet<PathBuf> {
        loop {
            match inbox.recv_timeout(until.saturating_duration_since(Instant::now())) {
                Ok(path) if self.matters(&path) => {
                    std::thread::sleep(PAUSE);
                    return inbox.try_iter().filter(|path| self.matters(path)).chain([path]).collect();
                }
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => return HashSet::new(),
            }
        }
    }

    /// The directories that are watched for a tool's own to appear also hold much else.
    fn matters(&self, path: &Path) -> bool {
        let is_near = |place: PathBuf| place.starts_with(path) || path.starts_with(place);
        let could_be_one = path.is_dir() || self.watched.contains(path) || path.to_string_lossy().contains(".jsonl");
        path.as_os_str().is_empty() || (could_be_one && self.roots.iter().flat_map(Root::places).any(is_near))
    }

    fn watch(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
        let is_recent = |path: &Path| modified(path).elapsed().ok().is_none_or(|age| age < RECENT);
        let mut wanted = Vec::new();
        for root in &self.roots {
            wanted.extend(
                root.data
                    .ancestors()
                    .find(|directory| directory.is_dir())
                    .map(|directory| (SystemTime::now(), directory.to_owned())),
            );
            let is_wanted = |entry: &walkdir::DirEntry| {
                let is_a_sessions_own = root.tool == Tool::Claude && entry.depth() == 2;
                entry.file_type().is_dir()
                    && (!is_a_sessions_own
                        || is_recent(&entry.path().with_extension("jsonl"))
                        || is_recent(entry.path()))
            };
            let directories = root
                .places()
                .flat_map(|place| WalkDir::new(place).follow_links(true).into_iter().filter_entry(is_wanted));
            wanted.extend(directories.flatten().map(|entry| (modified(entry.path()), entry.into_path())));
        }
        wanted.sort_by(|a, b| b.cmp(a));
        let wanted: HashSet<_> = wanted.into_iter().take(MAX_WATCHES).map(|(_, directory)| directory).collect();
        self.watched.difference(&wanted).for_each(|directory| _ = watcher.unwatch(directory));
        self.watched.retain(|directory| wanted.contains(directory));
        for directory in wanted {
            if !self.watched.contains(&directory) && watcher.watch(&directory, RecursiveMode::NonRecursive).is_ok() {
                self.watched.insert(directory);
            }
        }
    }
}
