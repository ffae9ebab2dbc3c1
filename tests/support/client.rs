//! An HTTP client that sends exactly the headers it is given, and shorthands for the commonest calls.

use std::ops::Index;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use super::wait::{PATIENCE, wait_for};

#[derive(Clone, Default)]
pub struct Client {
    /// Host and port.
    pub address: String,
    pub(super) headers: Vec<(String, String)>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// A lane as it was when it was made. Indexing gives any of its fields.
pub struct Lane {
    pub id: i64,
    pub cwd: PathBuf,
    fields: Value,
}

/// What a browser holds once it has signed in.
pub struct Browser {
    pub set_cookie: String,
    pub id: String,
    pub key: String,
}

impl Client {
    pub fn new(address: &str) -> Self {
        Self { address: address.into(), headers: Vec::new() }
    }

    pub fn anonymous(&self) -> Self {
        Self::new(&self.address)
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| other != name);
        client.headers.push((name.into(), value.into()));
        client
    }

    pub fn bearing(&self, secret: &str) -> Self {
        self.with("authorization", &format!("Bearer {secret}"))
    }

    /// Fails only if no reply came.
    pub fn try_send(&self, method: &str, path: &str, body: &str) -> Result<Reply, ureq::Error> {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
        let agent = config.timeout_global(Some(PATIENCE)).build().new_agent();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let response = match method {
            "POST" | "PATCH" | "PUT" => agent.run(request.header("content-type", "application/json").body(body)?),
            _ => agent.run(request.body(())?),
        };
        let (head, body) = response?.into_parts();
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body: body.into_with_config().read_to_vec()? })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: &str) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, &body.to_string())
    }

    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", path, &body.to_string())
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    #[track_caller]
    pub fn adopt(&self, directory: impl AsRef<Path>, tool: &str) -> Lane {
        self.post("/api/lanes/ensure", json!({"cwd": directory.as_ref(), "tool": tool})).created()
    }

    #[track_caller]
    pub fn worktree(&self, repo: impl AsRef<Path>, title: &str) -> Lane {
        self.post("/api/lanes/worktree", json!({"sourceRepo": repo.as_ref(), "title": title})).created()
    }

    pub fn lanes(&self) -> Vec<Value> {
        self.get("/api/lanes").list("lanes")
    }

    /// The lane as it is now.
    #[track_caller]
    pub fn show(&self, lane: &Lane) -> Value {
        self.get(&lane.at("")).ok()["lane"].take()
    }

    #[track_caller]
    pub fn stop(&self, lane: &Lane) -> Value {
        self.send("POST", &lane.at("/stop"), "").ok()["lane"].take()
    }

    /// Newest first.
    pub fn runs(&self, lane: &Lane) -> Vec<Value> {
        self.get(&format!("/api/run/history?laneId={}", lane.id)).list("runs")
    }

    /// The lane's newest run, once that is over.
    #[track_caller]
    pub fn ended_run(&self, lane: &Lane) -> Value {
        wait_for("the run to end", || self.runs(lane).into_iter().next().filter(|run| run["status"] != "running"))
    }

    /// The path and query of a new sign-in link.
    pub fn sign_in_path(&self) -> String {
        let link = self.post("/api/browsers", json!({})).ok();
        link["url"].as_str().unwrap().split_once(&self.address).unwrap().1.into()
    }

    pub fn sign_in(&self) -> Browser {
        let page = self.anonymous().get(&self.sign_in_path());
        let set_cookie = page.header("set-cookie").to_owned();
        let id = set_cookie.split(['=', ';']).nth(1).unwrap().into();
        let key = page.text().split_once("data-key=\"").unwrap().1.split('"').next().unwrap().into();
        Browser { set_cookie, id, key }
    }

    pub fn with_cookie_of(&self, browser: &Browser) -> Self {
        let port = self.address.rsplit(':').next().unwrap();
        self.anonymous().with("cookie", &format!("agenthub_{port}={}", browser.id))
    }

    /// Sends all that the browser's own page would.
    pub fn as_page_of(&self, browser: &Browser) -> Self {
        let origin = format!("http://{}", self.address);
        self.with_cookie_of(browser).with("origin", &origin).with("x-agenthub-key", &browser.key)
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The JSON body, given this status.
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        self.json(200)
    }

    #[track_caller]
    pub fn list(&self, field: &str) -> Vec<Value> {
        self.ok()[field].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn created(&self) -> Lane {
        self.lane(201)
    }

    #[track_caller]
    pub fn lane(&self, status: u16) -> Lane {
        let fields = self.json(status)["lane"].take();
        Lane { id: fields["id"].as_i64().unwrap(), cwd: fields["cwd"].as_str().unwrap().into(), fields }
    }

    /// The error's message, given this status and code.
    #[track_caller]
    pub fn fails(&self, status: u16, code: &str) -> String {
        let error = self.json(status)["error"].take();
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().unwrap().into()
    }
}

impl Lane {
    /// One of the lane's routes.
    pub fn at(&self, rest: &str) -> String {
        format!("/api/lanes/{}{rest}", self.id)
    }

    pub fn session(&self) -> String {
        format!("agenthub-lane-{}", self.id)
    }
}

impl Index<&str> for Lane {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.fields[field]
    }
}
