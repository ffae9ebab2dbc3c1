//! Calling the server functions as a page does.

use serde_json::{Value, json};

use crate::support::{App, Client, Lane};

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
