//! The console and shell sockets, on real panes.

use tungstenite::Message;

use crate::support::{Agent, App, is_alive, wait_until};

const WHEEL_UP: &str = "\x1b[<64;10;5M";

fn pane(app: &App, agent: &Agent, format: &str) -> String {
    app.tmux(&["display", "-p", "-t", &agent.pane, format]).ok()
}

#[track_caller]
fn wait_for_size(app: &App, agent: &Agent, size: &str) {
    wait_until(size, || pane(app, agent, "#{pane_width}x#{pane_height}") == size);
}

#[test]
fn a_viewer_gets_the_screen_in_colour_and_its_keys_reach_the_agent() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let mut console = app.socket(&lane.at("/console")).unwrap();
    console.sees("stub-ready");
    console.enter(r"printf '\033[38;2;1;2;3m%s\n' $((6 * 7))");
    console.sees("38;2;1;2;3m");
    console.sees("42");
}

#[test]
fn keys_arrive_exactly_once_and_in_order() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    app.record_input(&agent);
    let mut console = app.console(&lane, 80, 24);
    // Ctrl-C, tmux's usual prefix, Ctrl-Z, Shift+Enter, and an IME that replaces what it typed.
    let keys = ["\x03", "\x02", "\x1a", "a", "\x1b\r", "b", "tie", "\x7f", "ếng Việt được", "\r"];
    keys.iter().for_each(|key| console.press(key));
    for control in ["not json", r#"{"type": "unknown"}"#, r#"{"type": "resize", "cols": -1}"#] {
        console.stream.send(Message::text(control)).unwrap();
    }
    let paste = "dòng dài\r".repeat(10_000);
    // A frame may end in the middle of a character.
    paste.as_bytes().chunks(4099).for_each(|chunk| console.press(chunk));
    agent.receives(&(keys.concat() + &paste));
}

#[test]
fn ctrl_c_and_ctrl_z_never_end_or_freeze_the_run() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let mut console = app.console(&lane, 80, 24);
    for (key, echo) in [("\x03", "^C"), ("\x1a", "^Z")] {
        console.press(key);
        console.sees(echo);
        console.enter("\recho alive-$((6 * 7))");
        console.sees("alive-42");
    }
    assert_eq!(app.show(&lane)["last_run"]["status"], "running");
}

#[test]
fn the_viewer_that_typed_last_sets_the_size_and_a_degenerate_one_never_does() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let mut desktop = app.console(&lane, 160, 50);
    wait_for_size(&app, &agent, "160x50");
    desktop.enter("echo first-$((6 * 7))");
    desktop.sees("first-42");

    let (mut phone, mut hidden) = (app.console(&lane, 45, 40), app.console(&lane, 0, 0));
    phone.sees("first-42");
    hidden.resize(2, 1);
    hidden.enter("echo hidden $(stty size)");
    desktop.sees("hidden 50 160");

    phone.enter("");
    wait_for_size(&app, &agent, "45x40");
    desktop.enter("");
    wait_for_size(&app, &agent, "160x50");
    desktop.resize(100, 30);
    wait_for_size(&app, &agent, "100x30");
    drop(desktop);
    phone.enter("");
    wait_for_size(&app, &agent, "45x40");
}

#[test]
fn a_degenerate_viewer_alone_keeps_the_size() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let before = app.ask(&agent, "stty size");
    let mut hidden = app.console(&lane, 1, 1);
    hidden.enter("echo size $(stty size)");
    hidden.sees(&format!("size {before}"));
}

#[test]
fn the_wheel_reaches_earlier_output_and_typing_returns_to_the_live_screen() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    app.tell(&agent, r#"awk 'BEGIN { for (n = 1; n <= 5000; n++) print "line-" n }'"#);
    app.record_input(&agent);
    let mut console = app.console(&lane, 80, 24);
    console.sees("line-5000");
    let position = || pane(&app, &agent, "#{pane_in_mode} #{scroll_position}");
    for _ in 0..8 {
        let before = position();
        console.press(WHEEL_UP);
        wait_until("the scroll", || position() != before);
    }
    console.sees("line-4950");
    assert!(pane(&app, &agent, "#{history_size}").parse::<u32>().unwrap() > 4900);

    console.press("q");
    agent.receives("q");
    assert_eq!(pane(&app, &agent, "#{pane_in_mode}"), "0");
}

#[test]
fn a_stalled_viewer_holds_up_neither_the_agent_nor_the_others() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let (mut stalled, mut watching) = (app.console(&lane, 200, 60), app.console(&lane, 200, 60));
    watching.enter(r#"awk 'BEGIN { for (n = 0; n < 60000; n++) printf "%0190d\n", n }'; printf '\303\270\n'"#);
    // One character, since after a flood tmux may draw a word in two pieces.
    watching.sees("ø");
    stalled.sees("ø");
}

#[test]
fn ctrl_c_ends_a_flood() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    let mut console = app.console(&lane, 80, 24);
    console.enter("yes flood-$((6 * 7))");
    console.sees("flood-42");
    console.press("\x03");
    console.enter("\rprintf '\\303\\270\\n'");
    console.sees("ø");
    assert!(is_alive(agent.pid));
}

#[test]
fn the_close_code_tells_an_ended_run_from_a_lost_attachment() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let mut console = app.console(&lane, 80, 24);
    console.sees("stub-ready");
    app.tmux(&["detach-client", "-s", &lane.session()]).ok();
    assert_eq!(console.closes(), Some(1013));

    let mut console = app.console(&lane, 80, 24);
    console.enter("exit");
    assert_eq!(console.closes(), Some(1000));
}

#[test]
fn a_viewer_that_leaves_takes_its_tmux_client_along() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    app.console(&lane, 80, 24).sees("stub-ready");
    wait_until("the client to go", || app.tmux(&["list-clients"]).ok().is_empty());
    assert_eq!(app.show(&lane)["last_run"]["status"], "running");
}

#[test]
fn esc_never_merges_with_what_follows_it() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    app.record_input(&agent);
    let mut console = app.console(&lane, 100, 30);
    for keys in ["a", "\x1b", "\x1b[O", "\x1b", "\x1b", "b"] {
        console.press(keys);
    }
    agent.receives("a\x1b\x1b\x1bb");
}

#[test]
fn a_killed_server_leaves_no_tmux_client() {
    let mut app = App::start();
    let (lane, agent) = app.running("claude");
    let mut console = app.console(&lane, 100, 30);
    console.sees("stub-ready");
    let client = app.tmux(&["list-clients", "-F", "#{client_pid}"]).ok().parse().unwrap();
    app.kill();
    wait_until("the client's end", || !is_alive(client));
    assert!(is_alive(agent.pid));
}

#[test]
fn a_browser_is_told_that_a_stopped_lanes_console_has_ended() {
    let app = App::start();
    let (lane, page) = (app.lane("claude"), app.as_page_of(&app.sign_in()));
    assert_eq!(page.console(&lane, 100, 30).closes(), Some(1000));
    assert_eq!(app.socket(&lane.at("/console")).err(), Some(409));
}

#[test]
fn the_shell_opens_in_the_lanes_directory_and_lasts_until_it_exits() {
    let mut app = App::start();
    let lane = app.lane("codex");
    let open = |app: &App| app.socket(&lane.at("/shell?cols=120&rows=30")).unwrap();
    let mut shell = open(&app);
    shell.enter("kept=yes; echo \"in:$PWD:$AGENTHUB_CREDENTIAL:$TMUX:\"");
    shell.sees(&format!("in:{}:::", lane.cwd.display()));
    assert_eq!(app.show(&lane)["status"], "stopped");

    app.restart();
    let mut shell = open(&app);
    shell.enter("echo kept:$kept:");
    shell.sees("kept:yes:");
    shell.enter("exit");
    assert_eq!(shell.closes(), Some(1000));
    let mut shell = open(&app);
    shell.enter("echo kept:$kept:");
    shell.sees("kept::");
}
