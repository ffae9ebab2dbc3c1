//! Shorthands for a landing's plan, for updates from the base, and for conflicts.

use serde_json::{Value, json};

use super::app::App;
use super::client::{Lane, Reply};

impl App {
    #[track_caller]
    pub fn plan(&self, lane: &Lane) -> Value {
        self.get(&lane.at("/plan")).ok()
    }

    pub fn update(&self, lane: &Lane) -> Reply {
        self.post(&lane.at("/update"), json!({}))
    }

    /// Begins an update that conflicts, and returns the paths that do. The server starts the agent if it isn't running.
    #[track_caller]
    pub fn begin_conflicting_update(&self, lane: &Lane) -> Value {
        let conflicts = self.post(&lane.at("/update"), json!({"resolve": true})).ok()["conflicts"].take();

        // The stub has no input box, so the request to it is taken off the queue as if it had been delivered.
        for request in self.show(lane)["queue"].as_array().unwrap() {
            self.delete(&lane.at(&format!("/message/{}", request["id"]))).ok();
        }
        conflicts
    }

    /// Resolves one conflict, and returns the paths that are still unresolved.
    #[track_caller]
    pub fn choose_side(&self, lane: &Lane, path: &str, side: &str) -> Value {
        self.post(&lane.at("/conflicts"), json!({"path": path, "side": side})).ok()["conflicts"].take()
    }
}

/// The `path` of each object in a list.
#[track_caller]
pub fn paths_of(files: &Value) -> Vec<String> {
    files.as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().into()).collect()
}
