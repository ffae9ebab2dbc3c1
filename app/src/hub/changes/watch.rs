//! Word of changes in lanes' checkouts. Ignored directories are never watched, so their churn wakes nothing.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use notify::event::{CreateKind, RemoveKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use walkdir::WalkDir;

use crate::hub::git::{self, Workdir};
use crate::hub::locks::guard;
use crate::hub::os;
use crate::model::LaneId;

/// More than this many files don't say more about whether a lane's edits are urgent.
const MAX_TOUCHED: usize = 64;

/// What has changed in a lane since it was last looked at.
#[derive(Default)]
pub struct Signals {
    pub files: AtomicBool,
    pub directories: AtomicBool,
    /// Its base may have moved.
    pub refs: AtomicBool,
    pub is_looking: AtomicBool,
    pub wake: Notify,
    touched: Mutex<HashSet<PathBuf>>,
    /// As git last listed them.
    ignored: Mutex<HashSet<PathBuf>>,
    /// The lane's own branch, and its base.
    branches: Mutex<[Option<String>; 2]>,
}

impl Signals {
    /// For a lane of which nothing is known.
    pub fn raised() -> Self {
        Self { files: true.into(), directories: true.into(), refs: true.into(), ..Self::default() }
    }

    pub fn is_quiet(&self) -> bool {
        [&self.files, &self.directories, &self.refs, &self.is_looking].iter().all(|flag| !flag.load(Ordering::Relaxed))
    }

    /// Says whether files have changed, and forgets it.
    pub fn take_files(&self) -> bool {
        guard(&self.touched).clear();
        self.files.swap(false, Ordering::Relaxed)
    }

    /// Some of the files that have changed.
    pub fn touched(&self) -> Vec<PathBuf> {
        guard(&self.touched).iter().cloned().collect()
    }

    fn touch(&self, path: &Path) {
        let mut touched = guard(&self.touched);
        if touched.len() < MAX_TOUCHED {
            touched.insert(path.into());
        }
    }

    /// Takes the branches to watch, and says whether they are others.
    pub fn follow_branches(&self, branches: [Option<String>; 2]) -> bool {
        std::mem::replace(&mut *guard(&self.branches), branches.clone()) != branches
    }

    /// Takes git's latest list, and says whether it differs in a directory.
    pub fn ignore(&self, paths: &[PathBuf]) -> bool {
        let now: HashSet<_> = paths.iter().cloned().collect();
        let before = std::mem::replace(&mut *guard(&self.ignored), now.clone());
        now.symmetric_difference(&before).any(|path| path.is_dir())
    }
}

#[derive(Clone, PartialEq)]
enum Concern {
    Files,
    /// One of git's own files that says what the lane has committed or staged.
    Own(OsString),
    Base(OsString),
}

type Listeners = HashMap<PathBuf, Vec<(Arc<Signals>, Concern)>>;

#[derive(Default)]
pub struct Watches {
    watcher: Mutex<Option<RecommendedWatcher>>,
    listeners: Arc<Mutex<Listeners>>,
    short: Mutex<HashSet<LaneId>>,
}

impl Watches {
    /// Whether some of the lane's directories have no watch.
    pub fn is_short(&self, lane: LaneId) -> bool {
        guard(&self.short).contains(&lane)
    }

    /// Watches the lane's directories as they are now, and says whether any is new. Blocks.
    pub fn cover(&self, lane: LaneId, workdir: &Workdir, signals: &Arc<Signals>) -> bool {
        let ignored = guard(&signals.ignored).clone();
        let is_own = |entry: &walkdir::DirEntry| {
            entry.file_type().is_dir() && entry.file_name() != ".git" && !ignored.contains(entry.path())
        };
        let is_nested_repo = |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.path().join(".git").exists();
        let directories =
            WalkDir::new(&workdir.top).into_iter().filter_entry(|entry| is_own(entry) && !is_nested_repo(entry));

        let common = git::common_dir(&workdir.git_dir);
        let heads = common.join("refs/heads");
        let place = |branch: &String, concern: fn(OsString) -> Concern| {
            // Once `a/b` is packed, git removes the directory `a` until the branch next moves.
            let whole = heads.join(branch);
            let file = whole.ancestors().find(|part| part.parent().is_some_and(Path::is_dir))?;
            Some((file.parent()?.to_owned(), concern(file.file_name()?.into())))
        };
        let own_files = ["HEAD", "index", "MERGE_HEAD", "ORIG_HEAD"];
        let mut wanted: Vec<_> = own_files.map(|name| (workdir.git_dir.clone(), Concern::Own(name.into()))).into();
        let [own_branch, base] = guard(&signals.branches).clone();
        wanted.extend(own_branch.and_then(|branch| place(&branch, Concern::Own)));
        wanted.extend(base.and_then(|branch| place(&branch, Concern::Base)));
        // Deleting a packed branch changes only this file. With reftable, one list names the tables of all refs.
        wanted.push((common.clone(), Concern::Base("packed-refs".into())));
        wanted.push((common.join("reftable"), Concern::Base("tables.list".into())));
        wanted.push((workdir.git_dir.join("reftable"), Concern::Own("tables.list".into())));
        wanted.retain(|(directory, _)| directory.is_dir());
        wanted.extend(
            directories.flatten().take(os::spare_watches() + 1).map(|entry| (entry.into_path(), Concern::Files)),
        );
        self.replace(lane, signals, wanted)
    }

    /// Blocks.
    pub fn release(&self, lane: LaneId, signals: &Arc<Signals>) {
        self.replace(lane, signals, Vec::new());
    }

    fn replace(&self, lane: LaneId, signals: &Arc<Signals>, wanted: Vec<(PathBuf, Concern)>) -> bool {
        let mut watcher = guard(&self.watcher);
        if watcher.is_none() {
            let listeners = self.listeners.clone();
            *watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
                tell(&mut guard(&listeners), event.ok())
            })
            .ok();
        }
        let (mut new, mut is_short, budget) = (Vec::new(), false, os::spare_watches());
        let unwanted: Vec<_> = {
            let mut listeners = guard(&self.listeners);
            listeners.values_mut().for_each(|all| all.retain(|(other, _)| !Arc::ptr_eq(other, signals)));
            for (directory, concern) in wanted {
                let is_new = !listeners.contains_key(&directory);
                if is_new && listeners.len() >= budget {
                    is_short = true;
                    continue;
                }
                new.extend(is_new.then(|| directory.clone()));
                listeners.entry(directory).or_default().push((signals.clone(), concern));
            }
            listeners.extract_if(|_, all| all.is_empty()).map(|(directory, _)| directory).collect()
        };
        // The watcher's own thread takes the listeners' lock, and has to answer these calls.
        unwanted.iter().for_each(|directory| _ = watcher.as_mut().map(|watcher| watcher.unwatch(directory)));
        for directory in &new {
            if watcher.as_mut().is_none_or(|watcher| watcher.watch(directory, RecursiveMode::NonRecursive).is_err()) {
                guard(&self.listeners).remove(directory);
                is_short |= directory.is_dir();
            }
        }
        if is_short {
            guard(&self.short).insert(lane)
        } else {
            guard(&self.short).remove(&lane)
        };
        !new.is_empty()
    }
}

fn tell(listeners: &mut Listeners, event: Option<Event>) {
    let raise = |signals: &Signals, files: bool, directories: bool| {
        signals.files.fetch_or(files, Ordering::Relaxed);
        signals.directories.fetch_or(directories, Ordering::Relaxed);
        signals.refs.fetch_or(!files || directories, Ordering::Relaxed);
        signals.wake.notify_one();
    };
    // After an error or an overflow, anything may have changed.
    let Some(event) = event.filter(|event| !event.need_rescan()) else {
        return listeners.values().flatten().for_each(|(signals, _)| raise(signals, true, true));
    };
    for path in event.paths.iter().filter(|_| !event.kind.is_access()) {
        // A directory that has gone has taken its watch with it, even if another has its name by now.
        let has_gone = matches!(event.kind, EventKind::Remove(RemoveKind::Folder))
            || (listeners.contains_key(path) && !path.is_dir());
        let is_directory = has_gone || matches!(event.kind, EventKind::Create(CreateKind::Folder)) || path.is_dir();
        let name = path.file_name().unwrap_or_default();
        for (signals, concern) in listeners.get(path.parent().unwrap_or(Path::new(""))).into_iter().flatten() {
            match concern {
                Concern::Files if name != ".git" && !guard(&signals.ignored).contains(path) => {
                    signals.touch(path);
                    raise(signals, true, is_directory);
                }
                Concern::Own(own) if own == name => raise(signals, true, name == "HEAD" || is_directory),
                Concern::Base(base) if base == name => raise(signals, false, is_directory),
                _ => {}
            }
        }
        if has_gone {
            listeners
                .extract_if(|directory, _| directory.starts_with(path))
                .flat_map(|(_, all)| all)
                .for_each(|(signals, _)| raise(&signals, true, true));
        }
    }
}
