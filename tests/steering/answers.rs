//! An answer goes to the request that it names, or nowhere.

use serde_json::{Value, json};

use crate::support::{Agent, App, Lane, Reply, codex_says, wait_for};

fn dialog(command: &str) -> String {
    let text = format!(
        "  Would you like to run the following command?\n  $ {command}\n› 1. Yes (y)\n  2. No (esc)\n  Press enter to confirm"
    );
    format!(r"printf '\033[2J\033[H%s' '{text}'; {}", codex_says("blocked"))
}

/// Shows a dialog, takes one key, and goes on with `next`.
fn ask(app: &App, agent: &Agent, command: &str, next: &str) {
    let take_key = "stty -icanon -echo; head -c 1 >>$RECORD/input";
    app.tell(agent, &format!("stty -icanon; {}; {take_key}; {next}; exec cat >>$RECORD/input", dialog(command)));
}

fn request_for(app: &App, lane: &Lane, command: &str) -> Value {
    let is_it = |request: &Value| request["summary"].as_str().is_some_and(|summary| summary.starts_with(command));
    wait_for(command, || Some(app.show(lane)["request"].take()).filter(is_it))
}

fn answer(app: &App, lane: &Lane, request: &Value, choice: &str) -> Reply {
    app.post(&lane.at("/answer"), json!({"requestId": request["id"], "choice": choice}))
}

#[test]
fn answers_at_once_send_one_key_and_never_to_the_next_dialog() {
    let app = App::start();
    let (lane, agent) = app.running("codex");
    ask(&app, &agent, "ls", &dialog("rm -r src"));
    let request = request_for(&app, &lane, "ls");
    answer(&app, &lane, &request, "always").fails(400, "EBADCHOICE");
    let mut statuses = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| answer(&app, &lane, &request, "allow").status)).map(|one| one.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409, 409]);
    request_for(&app, &lane, "rm -r src");
    agent.receives("1");
}

#[test]
fn a_command_that_is_cut_short_can_only_be_denied() {
    let mut app = App::start();
    let (lane, agent) = app.running("codex");
    ask(&app, &agent, "echo\n  [… 9 lines]", &codex_says("idle"));
    let request = request_for(&app, &lane, "echo");
    for choice in ["allow", "Yes (y)"] {
        answer(&app, &lane, &request, choice).fails(400, "EBADCHOICE");
    }
    app.restart();
    answer(&app, &lane, &request, "deny").ok();
    agent.receives("\x1b");
    app.stop(&lane);
    answer(&app, &lane, &request, "deny").fails(409, "ESTALE");
}

#[test]
fn an_option_named_deny_is_not_the_deny_button() {
    let app = App::start();
    for (choice, key) in [("“deny”", "2"), ("deny", "\x1b")] {
        let (lane, agent) = app.running("claude");
        app.claude_says(&agent, "busy");
        app.hook(&agent, json!({"hook_event_name": "UserPromptSubmit"}));
        let input = json!({"questions": [{"question": "Which default?"}]});
        app.hook(
            &agent,
            json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "tool_input": input}),
        );
        let show = r"printf '\033[2J\033[HWhich default?\n❯ 1. allow\n  2. deny\nEnter to select'";
        app.tell(&agent, &format!(r"stty -icanon -echo; {show}; head -c 1 >$RECORD/input; printf '\033[2J'"));
        app.claude_says(&agent, "waiting");
        let request = request_for(&app, &lane, "Which default?");
        assert_eq!(request["options"], json!(["“allow”", "“deny”"]));
        answer(&app, &lane, &request, "allow").fails(400, "EBADCHOICE");
        answer(&app, &lane, &request, choice).ok();
        agent.receives(key);
    }
}
