//! `agenthub mcp`.

use serde_json::json;

use crate::support::{App, Mcp, codex_says, wait_for};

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
