//! A client of `agenthub mcp`, which speaks in lines of JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use super::app::App;
use super::wait::PATIENCE;

pub struct Mcp {
    pub process: Child,
    lines: Receiver<String>,
    last_id: u32,
    pub instructions: String,
}

impl Mcp {
    pub fn start(app: &App, variables: &[(&str, &str)]) -> Self {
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

    pub fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params}));
        let reply: Value = serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert_eq!(reply["id"], self.last_id, "{reply}");
        reply
    }

    pub fn tools(&mut self) -> Vec<Value> {
        let reply = self.request("tools/list", json!({}));
        reply["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect()
    }

    /// The text of a result, or of an error result.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).into();
        if reply["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    pub fn json(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(tool, arguments).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, code: &str) {
        let message = self.call(tool, arguments).unwrap_err();
        assert!(message.contains(code), "{message}");
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
