//! Inferring a stage from an agent's tool calls.

use agenthub_app::model::Time;
use serde_json::{Value, json};

use crate::support::{Agent, App, Lane, wait_for};

fn working_claude(app: &App) -> (Lane, Agent) {
    let (lane, agent) = app.running("claude");
    app.claude_says(&agent, "busy");
    (lane, agent)
}

fn claude_call(tool: &str, command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": command}})
}

fn codex_call(name: &str, input: &str) -> Value {
    json!({"type": "custom_tool_call", "name": name, "input": input})
}

/// A command that tells of no stage, and that no earlier call has run.
fn marker() -> String {
    format!("echo {:?}", std::time::UNIX_EPOCH.elapsed().unwrap())
}

/// The stage and whether it was detected, once the calls up to `marker` have been seen.
fn stage_at(app: &App, lane: &Lane, marker: &str) -> Value {
    let shown = wait_for(marker, || Some(app.show(lane)).filter(|lane| lane["activity"]["subject"] == marker));
    json!([shown["stage"], shown["stage_detected"]])
}

fn stage_after(app: &App, (lane, agent): &(Lane, Agent), call: Value) -> Value {
    let marker = marker();
    app.hook(agent, call);
    app.hook(agent, claude_call("Bash", &marker));
    stage_at(app, lane, &marker)
}

#[test]
fn claudes_own_calls_move_the_stage_and_a_subagents_do_not() {
    let app = App::start();
    let claude = working_claude(&app);
    let mut subagents = claude_call("Bash", "git commit");
    subagents["agent_id"] = json!("a1");
    for (call, stage) in [
        (json!({"hook_event_name": "UserPromptSubmit", "permission_mode": "plan"}), "plan"),
        (claude_call("Edit", ""), "implement"),
        (claude_call("TodoWrite", ""), "implement"),
        (claude_call("Bash", "cargo test"), "test"),
        (subagents, "test"),
        (claude_call("Bash", "git commit"), "ship"),
    ] {
        assert_eq!(stage_after(&app, &claude, call.clone()), json!([stage, true]), "{call}");
    }
}

#[test]
fn codexs_calls_move_the_stage_and_an_earlier_runs_do_not() {
    let app = App::start();
    let (lane, _, rollout) = app.working_codex();
    let command = |command: &str| codex_call("exec_command", &json!({"cmd": command}).to_string());
    for (is_earlier, call, stage) in [
        (true, command("git commit"), None),
        (false, codex_call("update_plan", "{}"), Some("plan")),
        (false, codex_call("apply_patch", "*** Add File: a.txt"), Some("implement")),
        (false, codex_call("exec", "await tools.exec_command({cmd: 'npm test'})"), Some("test")),
        (false, command("git push"), Some("ship")),
    ] {
        let marker = marker();
        rollout.add_at(if is_earlier { Time(0) } else { Time::now() }, call);
        rollout.add(command(&marker));
        assert_eq!(stage_at(&app, &lane, &marker), json!([stage, stage.is_some()]));
    }
}

#[test]
fn detection_never_undoes_a_later_declaration_or_goes_behind_one() {
    let mut app = App::start();
    let claude = working_claude(&app);
    let declare = |app: &App, stage| app.post(&claude.0.at("/stage"), json!({"stage": stage})).ok();
    assert_eq!(stage_after(&app, &claude, claude_call("Bash", "pytest")), json!(["test", true]));
    declare(&app, "plan");
    app.restart();
    assert_eq!(stage_after(&app, &claude, claude_call("Read", "")), json!(["plan", false]));

    app.kill();
    app.hook(&claude.1, claude_call("Bash", "git commit"));
    app.ask(&claude.1, "agenthub stage review");
    app.serve();
    assert_eq!(stage_after(&app, &claude, claude_call("Read", "")), json!(["review", false]));
    assert_eq!(stage_after(&app, &claude, claude_call("Edit", "")), json!(["review", false]));
    assert_eq!(stage_after(&app, &claude, claude_call("Bash", "git push")), json!(["ship", true]));
}
