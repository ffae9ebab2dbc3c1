//! A run's session is the one that its own pane reported, never that of the newest transcript.

use serde_json::json;

use crate::support::{Agent, App, Lane, wait_until, write};

const OWN: &str = "01a2d6d9-6e3f-72b3-9034-fff790000001";
const DECOY: &str = "01a2d6d9-7000-7000-8000-000000000002";

fn claude_transcript(app: &App, id: &str) {
    app.directory(".claude/sessions");
    write(app.home.join(format!(".claude/projects/shop/{id}.jsonl")), "");
}

fn codex_rollout(app: &App, codex_home: &str, day: u8, id: &str) {
    write(app.home.join(format!("{codex_home}/sessions/2027/01/{day}/rollout-2027-01-{day}T10-00-00-{id}.jsonl")), "");
}

/// Codex cuts the id short.
fn show_in_title(app: &App, agent: &Agent, id: &str) {
    app.tell(agent, &format!(r"printf '\033]0;⠸ Working | {}...\007'", &id[..29]));
}

#[track_caller]
fn wait_for_session(app: &App, lane: &Lane, id: &str) {
    wait_until("the session", || app.show(lane)["session_id"] == id);
    assert_eq!(app.runs(lane)[0]["session_id"], id);
}

#[test]
fn claude_is_given_a_session_and_its_hook_reports_a_change() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    assert_eq!(app.show(&lane)["session_id"], agent.value_of("--session-id"));
    claude_transcript(&app, OWN);
    claude_transcript(&app, DECOY);
    app.fire_hook(&agent, OWN);
    wait_for_session(&app, &lane, OWN);
    app.fire_hook(&agent, "--dangerously-skip-permissions");
    assert_eq!(app.stop(&lane)["session_id"], OWN);
}

#[test]
fn codex_reports_its_session_in_the_title_and_codex_home_is_honoured() {
    let app = App::builder();
    let codex_home = app.home.join("elsewhere");
    let app = app.with_env("CODEX_HOME", codex_home).serving();
    let ((lane, agent), (silent, _)) = (app.running("codex"), app.running("codex"));
    codex_rollout(&app, "elsewhere", 10, OWN);
    codex_rollout(&app, "elsewhere", 11, DECOY);
    show_in_title(&app, &agent, OWN);
    wait_for_session(&app, &lane, OWN);
    assert!(app.stop(&silent)["session_id"].is_null());
    app.stop(&lane);
    assert_eq!(app.launch(&lane, json!({"resume": true})).args[..2], ["resume", OWN]);
}

#[test]
fn a_session_reported_while_the_server_is_down_is_not_missed() {
    let mut app = App::start();
    let ((live, codex), (ended, claude)) = (app.running("codex"), app.running("claude"));
    app.kill();
    codex_rollout(&app, ".codex", 10, OWN);
    show_in_title(&app, &codex, OWN);
    claude_transcript(&app, OWN);
    app.fire_hook(&claude, OWN);
    app.tell(&claude, "exit");
    wait_until("the pane to close", || app.sessions() == [live.session()]);
    app.serve();
    wait_for_session(&app, &live, OWN);
    wait_for_session(&app, &ended, OWN);
}

#[test]
fn a_run_that_never_got_a_prompt_does_not_hide_the_earlier_session() {
    let app = App::start();
    let (lane, first) = app.running("claude");
    claude_transcript(&app, first.value_of("--session-id"));
    app.stop(&lane);
    app.launch(&lane, json!({}));
    assert_eq!(app.stop(&lane)["session_id"], first.value_of("--session-id"));
    assert!(app.runs(&lane)[0]["session_id"].is_null());
}

#[test]
fn a_codex_side_chat_is_not_the_lanes_session() {
    let mut app = App::start();
    let (lane, agent) = app.running("codex");
    app.kill();
    codex_rollout(&app, ".codex", 10, OWN);
    let side_chat = app.home.join(format!(".codex/sessions/2027/01/10/rollout-2027-01-10T11-00-00-{DECOY}.jsonl"));
    write(side_chat, json!({"payload": {"thread_source": "tui_side_chat"}}).to_string());
    show_in_title(&app, &agent, OWN);
    show_in_title(&app, &agent, DECOY);
    app.serve();
    wait_for_session(&app, &lane, OWN);
    assert_eq!(app.stop(&lane)["session_id"], OWN);
}

#[test]
fn a_session_is_kept_when_a_wrapper_has_moved_claudes_files() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    claude_transcript(&app, DECOY);
    let transcript = app.home.join(format!("work-account/projects/shop/{OWN}.jsonl"));
    write(&transcript, "");
    app.hook(&agent, json!({"hook_event_name": "SessionStart", "session_id": OWN, "transcript_path": transcript}));
    wait_for_session(&app, &lane, OWN);
    assert_eq!(app.stop(&lane)["session_id"], OWN);
}
