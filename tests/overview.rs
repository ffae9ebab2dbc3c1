//! The screens of the Overview.

use serde_json::Value;

use crate::support::{App, Lane, Socket, wait_until};

#[track_caller]
fn screen_with(screens: &mut Socket, lane: &Lane, text: &str) -> Value {
    screens.event(|screen| screen["lane_id"] == lane.id && screen["html"].as_str().unwrap().contains(text))
}

#[test]
fn screens_follow_each_agents_output_with_its_markup_escaped() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    assert_eq!(app.anonymous().socket("/api/screens").err(), Some(401));
    let mut screens = app.socket("/api/screens").unwrap();
    screen_with(&mut screens, &lane, "stub-ready");
    app.tell(&agent, r"printf '\033[2J\033[H<img src=x> &amp; \033[38;2;1;2;3m</span>tiếng\033[0m'");
    let screen = screen_with(&mut screens, &lane, "tiếng");
    assert_eq!(screen["html"], "&lt;img src=x> &amp;amp; <span style=\"color:#010203\">&lt;/span>tiếng</span>");
    screen_with(&mut screens, &app.running("codex").0, "stub-ready");
}

#[test]
fn looking_neither_resizes_a_pane_nor_types_in_it() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let pane =
        || app.tmux(&["display", "-p", "-t", &agent.pane, "#{pane_width}x#{pane_height} #{session_attached}"]).ok();
    let console = app.console(&lane, 93, 27);
    wait_until("the viewer's size", || pane() == "93x27 1");
    drop(console);
    wait_until("the viewer to leave", || pane() == "93x27 0");

    let mut screens = app.socket("/api/screens?cols=40&rows=10").unwrap();
    screens.resize(40, 10);
    screens.enter("exit");
    screen_with(&mut screens, &lane, "stub-ready");
    app.tell(&agent, "echo still-here");
    assert_eq!(screen_with(&mut screens, &lane, "still-here")["columns"], 93);
    assert_eq!(pane(), "93x27 0");
}
