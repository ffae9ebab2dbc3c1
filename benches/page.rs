//! Calling the server functions and following the events as a page does.

use std::collections::HashMap;
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{App, Client, Lane, wait_until};

pub struct Page(pub Client);

impl Page {
    pub fn open(app: &App) -> Self {
        Self(app.as_page_of(&app.sign_in()))
    }

    pub fn call(&self, function: &str, mut arguments: Value) -> Value {
        let mut paths = leptos::server_fn::axum::server_fn_paths().map(|(path, _)| path);
        let path = paths.find(|path| path.trim_end_matches(char::is_numeric) == format!("/fn/{function}")).unwrap();
        arguments["locale"] = json!({"language": "vi", "tz": "Asia/Ho_Chi_Minh"});
        let reply = self.0.post(path, arguments).ok();
        reply.get("Ok").cloned().unwrap_or_else(|| panic!("{function}: {reply}"))
    }

    pub fn draw(&self, view: &str, lane: &Lane) -> Value {
        self.call("draw", json!({"of": view, "lane": lane.id, "address": "/"}))
    }
}

/// A page's socket that is read all the time, and the last that it has said of each lane's changes.
pub struct OpenPage {
    changes: Arc<Mutex<HashMap<String, Value>>>,
    connection: TcpStream,
}

impl OpenPage {
    pub fn new(app: &App) -> Self {
        let mut socket = app.socket("/api/events").unwrap().stream;
        socket.get_ref().set_read_timeout(None).unwrap();
        let page = Self { changes: Arc::default(), connection: socket.get_ref().try_clone().unwrap() };
        let changes = page.changes.clone();
        std::thread::spawn(move || {
            while let Ok(message) = socket.read() {
                let event: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
                for lane in event["lanes"].as_array().into_iter().flatten().chain(event.get("lane")) {
                    changes.lock().unwrap().insert(lane["id"].to_string(), lane["changes"].clone());
                }
            }
        });
        page
    }

    pub fn changes(&self, lane: &Lane) -> Value {
        self.changes.lock().unwrap().get(&lane.id.to_string()).cloned().unwrap_or_default()
    }

    /// Waits until each of the lanes has been looked at.
    pub fn wait_for_changes(&self, lanes: &[Lane]) {
        for lane in lanes {
            wait_until("a lane's changes", || !self.changes(lane).is_null());
        }
    }
}

impl Drop for OpenPage {
    fn drop(&mut self) {
        let _ = self.connection.shutdown(Shutdown::Both);
    }
}
