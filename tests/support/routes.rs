//! Every route, page and server function, found from the server's description and its source.

// Linking the app registers its server functions, which is how they are listed.
use agenthub_app as _;
use leptos::server_fn::axum::server_fn_paths;
use serde_json::Value;

use super::client::Client;

const PAGES: &str = include_str!("../../app/src/ui/app.rs");
const ROUTER: &str = include_str!("../../server/src/http/mod.rs");

/// The string that follows each of these openings.
fn literals<'a>(source: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    source.split(opening).skip(1).map(|rest| rest.split('"').next().unwrap())
}

impl Client {
    /// Methods and paths, with this id in each place for one. A WebSocket's method is `SOCKET`.
    pub fn routes(&self, id: i64) -> Vec<(String, String)> {
        let description = self.get("/api/openapi.json").ok();
        let mut routes = Vec::new();
        for (path, methods) in description["paths"].as_object().unwrap() {
            for (method, details) in methods.as_object().unwrap() {
                let method = if details["responses"]["101"].is_null() { method } else { "socket" };
                routes.push((method.to_uppercase(), path.clone()));
            }
        }
        let pages = literals(PAGES, "path!(\"").map(|page| format!("/{}", page.trim_end_matches("/:tab?")));
        let others = literals(ROUTER, ".route(\"").chain(["/unknown", "/api/openapi.json"]).map(String::from);
        routes.extend(pages.chain(others).map(|path| ("GET".into(), path)));
        routes.extend(server_fn_paths().map(|(path, method)| (method.to_string(), path.into())));
        for known in ["/api/screens", "/races/:id", "/parts/{id}", "/fn/remove_lane"] {
            assert!(routes.iter().any(|(_, path)| path.starts_with(known)), "{known} wasn't found");
        }
        let filled = |part: &str| if part.starts_with(['{', ':']) { id.to_string() } else { part.into() };
        let filled = |path: String| path.split('/').map(filled).collect::<Vec<_>>().join("/");
        routes.into_iter().map(|(method, path)| (method, filled(path))).collect()
    }

    /// What a server function answers: `Ok` or `Err`.
    #[track_caller]
    pub fn call(&self, function: &str, arguments: Value) -> Value {
        let is_it = |path: &&str| path.trim_end_matches(|c: char| c.is_ascii_digit()) == format!("/fn/{function}");
        self.post(server_fn_paths().map(|(path, _)| path).find(is_it).unwrap(), arguments).ok()
    }
}
