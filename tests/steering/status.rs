//! A live lane's status follows its tool's signals, and is never guessed.

use agenthub_app::model::Time;
use serde_json::json;

use crate::support::{App, codex_says, is_alive, wait_until, write};

#[test]
fn claudes_status_comes_from_its_file_even_when_no_hook_ends_the_turn() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let stranger = json!({"pid": 1, "sessionId": "other", "startedAt": i64::MAX, "status": "waiting"});
    write(app.home.join(".claude/sessions/1.json"), stranger.to_string());
    app.claude_says(&agent, "busy");
    app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
    app.becomes(&lane, "working");
    app.claude_says(&agent, "waiting");
    let request = app.becomes(&lane, "needs_you")["request"].take();
    assert_eq!([&request["can_allow"], &request["options"]], [&json!(false), &json!([])]);
    app.claude_says(&agent, "idle");
    assert_eq!(app.becomes(&lane, "idle")["unread"], false);
}

#[test]
fn a_finished_turn_is_unread_once_and_counts_what_goes_on_in_the_background() {
    let mut app = App::start();
    let (lane, agent) = app.running("claude");
    app.kill();
    app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
    app.hook(
        &agent,
        json!({"hook_event_name": "Stop", "last_assistant_message": "Xong.", "background_tasks": [{}, {}]}),
    );
    app.claude_says(&agent, "idle");
    app.serve();
    let shown = app.show(&lane);
    let fields = ["status", "background", "unread", "last_message"].map(|field| shown[field].clone());
    assert_eq!(json!(fields), json!(["idle", 2, true, "Xong."]));
    app.post(&lane.at("/read"), json!({})).ok();
    app.restart();
    assert_eq!(app.show(&lane)["unread"], false);
}

#[test]
fn codexs_title_stands_in_until_it_signals_a_state() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    app.tell(&agent, r"printf '\033]0;⠸ Working\007'");
    app.becomes(&lane, "working");
    app.tell(&agent, &format!(r"{}; printf '\033]0;Ready\007'", codex_says("error")));
    app.becomes(&lane, "failed");
}

#[test]
fn an_agent_with_unknown_signals_is_just_running_and_gets_no_message() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    app.tell(&agent, &format!(r"{}; printf '\033[2J\033[H› '", codex_says("dreaming")));
    app.becomes(&lane, "running");
    assert_eq!(app.post(&lane.at("/message"), json!({"text": "Hello"})).ok()["message"]["state"], "queued");
}

#[test]
fn wait_returns_when_the_turn_is_over() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    app.tell(&agent, &codex_says("working"));
    app.cli(&["wait", "1", "--timeout", "0"]).fails("ETIMEOUT");
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| app.cli(&["wait", "1", "--json"]).json());
        app.tell(&agent, &codex_says("done"));
        assert_eq!(waiting.join().unwrap()["lane"]["status"], "idle");
    });
    app.stop(&lane);
    assert_eq!(app.cli(&["wait", "1"]).ok(), "Stopped");
}

#[test]
fn codexs_background_is_counted_from_this_runs_part_of_its_rollout() {
    let app = App::start();
    let (lane, agent, rollout) = app.working_codex();
    let command = |id: &str| json!({"state": {"command_sessions": {"sessions": {id: {"status": "Running"}}}}});
    rollout.add_at(Time(0), command("1"));
    rollout.add(command("2"));
    for (thread, kind) in [("a", "started"), ("b", "started"), ("a", "interacted")] {
        rollout.subagent(thread, kind);
    }
    app.tell(&agent, &codex_says("done"));
    assert_eq!(app.becomes(&lane, "idle")["background"], 3);
    rollout.subagent("b", "completed");
    wait_until("the subagent's end", || app.show(&lane)["background"] == 2);
    rollout.add(json!({"type": "item_completed", "item": {"process_id": "2"}}));
    wait_until("the command's end", || app.show(&lane)["background"] == 1);
}

#[test]
fn claude_is_idle_while_only_a_command_or_a_subagent_is_at_work() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    app.claude_says(&agent, "shell");
    app.becomes(&lane, "idle");
    app.claude_says(&agent, "busy");
    app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
    app.becomes(&lane, "working");
    app.hook(
        &agent,
        json!({"hook_event_name": "Stop", "background_tasks": [{"type": "subagent", "status": "running"}]}),
    );
    assert_eq!(app.becomes(&lane, "idle")["subagents"], 1);
    app.get(&lane.at("/wait?timeout=1")).fails(408, "ETIMEOUT");
}

#[test]
fn a_turn_is_unread_if_it_ended_and_its_agent_exited_while_the_server_was_down() {
    let mut app = App::start();
    let (lane, agent) = app.running("claude");
    app.claude_says(&agent, "busy");
    app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
    app.becomes(&lane, "working");
    app.kill();
    app.hook(&agent, json!({"hook_event_name": "Stop", "last_assistant_message": "Xong."}));
    app.tell(&agent, "exit 0");
    wait_until("the exit", || !is_alive(agent.parent));
    app.serve();
    app.ended_run(&lane);
    let shown = app.show(&lane);
    assert_eq!(json!([shown["unread"], shown["last_message"]]), json!([true, "Xong."]));
}
