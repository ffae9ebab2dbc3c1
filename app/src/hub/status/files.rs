//! Word of changes to the tools' own files, from one watcher for all lanes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

use crate::hub::locks::guard;

/// By file name, since macOS reports paths with their links resolved.
type Listeners = Arc<Mutex<HashMap<OsString, Vec<Weak<Notify>>>>>;

#[derive(Default)]
pub struct Files {
    watcher: Mutex<Option<RecommendedWatcher>>,
    listeners: Listeners,
}

impl Files {
    /// Has `changed` notified for as long as it lives. False if the system has no watches to spare.
    pub fn watch(&self, file: &Path, changed: &Arc<Notify>) -> bool {
        let (Some(directory), Some(name)) = (file.parent(), file.file_name()) else { return false };
        {
            let mut listeners = guard(&self.listeners);
            listeners.values_mut().for_each(|waiting| waiting.retain(|listener| listener.strong_count() > 0));
            listeners.retain(|_, waiting| !waiting.is_empty());
            listeners.entry(name.into()).or_default().push(Arc::downgrade(changed));
        }
        let mut watcher = guard(&self.watcher);
        if watcher.is_none() {
            let listeners = self.listeners.clone();
            *watcher =
                notify::recommended_watcher(move |event: notify::Result<Event>| tell(&listeners, event.ok())).ok();
        }
        // The directory, because a file that is replaced takes its watch with it.
        watcher.as_mut().is_some_and(|watcher| watcher.watch(directory, RecursiveMode::NonRecursive).is_ok())
    }
}

/// After an error or an overflow, any file may have changed.
fn tell(listeners: &Listeners, event: Option<Event>) {
    let concerns = |name: &OsString| match &event {
        Some(event) if !event.need_rescan() => {
            !event.kind.is_access() && event.paths.iter().any(|path| path.ends_with(name))
        }
        _ => true,
    };
    let listeners = guard(listeners);
    let concerned = listeners.iter().filter(|(name, _)| concerns(name)).flat_map(|(_, waiting)| waiting);
    concerned.filter_map(Weak::upgrade).for_each(|listener| listener.notify_one());
}
