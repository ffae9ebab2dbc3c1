//! `agenthub mcp`, spoken to in lines of JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::support::{App, PATIENCE, codex_says, wait_for};

struct Mcp {
    process: Child,
    lines: Receiver<String>,
    last_id: u32,
    instructions: String,
}

impl Mcp {
    fn start(app: &App, variables: &[(&str, &str)]) -> Self {
        let mut command = app.command("agenthub");
        command.arg("mcp").envs(variables.iter().copied()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut process, (sender, lines)) = (command.spawn().unwrap(), channel());
        let output = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut mcp = Self { process, lines, last_id: 0, instructions: String::new() };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        mcp.instructions = mcp.request("initialize", hello)["result"]["instructions"].to_string();
        mcp.write(json!({"method": "notifications/initialized"}));
        mcp
    }

    fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    #[track_caller]
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params}));
        let reply: Value = serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert_eq!(reply["id"], self.last_id, "{reply}");
        reply
    }

    fn tools(&mut self) -> Vec<Value> {
        let reply = self.request("tools/list", json!({}));
        reply["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect()
    }

    /// The text of a result, or of an error result.
    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).into();
        if reply["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    fn json(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(tool, arguments).unwrap()).unwrap()
    }

    #[track_caller]
    fn fails(&mut self, tool: &str, arguments: Value, code: &str) {
        let message = self.call(tool, arguments).unwrap_err();
        assert!(message.contains(code), "{message}");
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn in_a_lane_it_only_reports_a_stage_and_never_with_the_token() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    let own = ["AGENTHUB_LANE", "AGENTHUB_DROP", "AGENTHUB_CREDENTIAL"].map(|name| (name, agent.env[name].as_str()));
    Mcp::start(&app, &own[..2]).fails("stage", json!({"stage": "ship"}), "EUNAUTHORIZED");

    std::fs::remove_file(app.data.join("token")).unwrap();
    let mut mcp = Mcp::start(&app, &own);
    assert!(mcp.instructions.contains("plan, implement, test, review, ship"), "{}", mcp.instructions);
    assert_eq!(mcp.tools(), ["stage"]);
    assert!(mcp.request("tools/call", json!({"name": "list_lanes"}))["error"].is_object());
    mcp.call("stage", json!({"stage": "test"})).unwrap();
    mcp.fails("stage", json!({"stage": "nonsense"}), "plan, implement");
    assert_eq!(app.show(&lane)["stage"], "test");
}

#[test]
fn with_the_token_it_takes_a_lane_from_adding_to_stopping() {
    let app = App::start();
    let mut mcp = Mcp::start(&app, &[]);
    assert_eq!(mcp.tools(), ["add_lane", "list_lanes", "send_message", "start_lane", "stop_lane", "wait_for_lane"]);
    let added = mcp.json("add_lane", json!({"path": app.repo("shop").path, "branch": "search", "tool": "codex"}));
    assert_eq!(added["lane"]["branch"], "search");
    assert_eq!(mcp.json("list_lanes", json!({}))["lanes"], json!([added["lane"]]));

    let lane = app.lane("codex");
    mcp.json("start_lane", json!({"lane": lane.cwd, "prompt": "Do it", "sandbox": "read-only"}));
    let agent = app.agent(&lane);
    assert_eq!([agent.value_of("--"), agent.value_of("-s")], ["Do it", "read-only"]);
    app.tell(&agent, &format!("{}; {}", codex_says("working"), codex_says("done")));
    assert_eq!(mcp.json("wait_for_lane", json!({"lane": lane.id}))["lane"]["status"], "idle");

    app.show_input_box(&agent, 1);
    mcp.json("send_message", json!({"lane": lane.id, "text": "More"}));
    agent.receives("\x1b[200~More\x1b[201~\r");
    app.becomes(&lane, "working");
    assert_eq!(mcp.json("wait_for_lane", json!({"lane": lane.id, "timeout_seconds": 0}))["lane"]["status"], "working");
    assert_eq!(mcp.json("stop_lane", json!({"lane": lane.id}))["lane"]["status"], "stopped");
}

#[test]
fn a_refusal_is_an_error_result_with_its_code() {
    let mut app = App::start();
    let (lane, mut mcp) = (app.lane("claude"), Mcp::start(&app, &[]));
    mcp.fails("add_lane", json!({"path": app.home.join("missing")}), "EBADCWD");
    mcp.fails("stop_lane", json!({"lane": 99}), "ENOTFOUND");
    mcp.fails("send_message", json!({"lane": lane.id, "text": " "}), "EBADMESSAGE");
    app.kill();
    mcp.fails("list_lanes", json!({}), "ENOSERVER");
}

#[test]
fn a_wait_holds_up_neither_other_calls_nor_the_end_of_input() {
    let app = App::start();
    let ((lane, ..), mut mcp) = (app.working_codex(), Mcp::start(&app, &[]));
    let wait = json!({"name": "wait_for_lane", "arguments": {"lane": lane.id, "timeout_seconds": 600}});
    mcp.write(json!({"id": "wait", "method": "tools/call", "params": wait}));
    assert_eq!(mcp.json("list_lanes", json!({}))["lanes"][0]["status"], "working");
    drop(mcp.process.stdin.take());
    assert!(wait_for("its exit", || mcp.process.try_wait().unwrap()).success());
}
