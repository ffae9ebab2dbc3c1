//! What the user does in the middle of a message's delivery, which a stand-in for tmux holds at a chosen command.

use std::fs;
use std::thread;

use serde_json::{Value, json};

use crate::support::{App, Lane, locate, read, wait_until, write, write_script};

/// The server's tmux notes its commands in `~/calls`, and pauses at `command` for as long as `~/hold` exists.
fn pausing_at(command: &str) -> App {
    let app = App::builder();
    let (home, tmux) = (app.home.display(), locate("tmux").unwrap());
    let pause = format!("while [ -e '{home}/hold' ]; do : >'{home}/held'; sleep 0.02; done");
    let script =
        format!("echo \"$*\" >>'{home}/calls'\ncase \"$*\" in *{command}*) {pause};; esac\nexec {tmux:?} \"$@\"");
    fs::remove_file(app.bin.join("tmux")).unwrap();
    write_script(app.bin.join("tmux"), &script);
    app.serving()
}

/// Sends a message, runs `meanwhile` once it is held, and returns its state.
fn send_with(app: &App, lane: &Lane, meanwhile: impl FnOnce()) -> Value {
    write(app.home.join("hold"), "");
    thread::scope(|scope| {
        let sending = scope.spawn(|| app.post(&lane.at("/message"), json!({"text": "Hello"})).ok());
        wait_until("the pause", || app.home.join("held").exists() && app.show(lane)["queue"] != json!([]));
        meanwhile();
        sending.join().unwrap()["message"]["state"].take()
    })
}

fn release(app: &App) {
    fs::remove_file(app.home.join("hold")).unwrap();
}

#[test]
fn a_paste_that_keys_got_mixed_into_gets_no_enter() {
    let app = pausing_at("paste-buffer");
    let (lane, agent) = app.idle_codex(1);
    let looks = || read(app.home.join("calls")).matches("cursor_x").count();
    let state = send_with(&app, &lane, || {
        app.tmux(&["send-keys", "-t", &agent.pane, "rm"]).ok();
        agent.receives("rm");
        release(&app);
        wait_until("the paste", || app.tmux(&["capture-pane", "-p", "-t", &agent.pane]).ok().contains("rm[Pasted"));
        let before = looks();
        wait_until("more looks at the box", || looks() > before + 2);
        app.stop(&lane);
    });
    assert_eq!(state, "undelivered");
    agent.receives("rm\x1b[200~Hello\x1b[201~");
}

#[test]
fn a_message_cancelled_during_its_send_is_not_reported_delivered() {
    let app = pausing_at("cursor_x");
    let (lane, agent) = app.idle_codex(1);
    let state = send_with(&app, &lane, || {
        thread::scope(|scope| {
            scope.spawn(|| app.delete(&lane.at("/message/1")).ok());
            wait_until("the cancellation", || app.show(&lane)["queue"] == json!([]));
            release(&app);
        });
    });
    assert_eq!(state, "cancelled");
    assert_eq!(app.cli(&["send", "1", "Next"]).ok(), "Delivered");
    agent.receives("\x1b[200~Next\x1b[201~\r");
}
