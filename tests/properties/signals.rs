//! The readers of an agent's signals find them in any noise, and never fail or print.

use std::io::{Read, Write};
use std::os::unix::net::UnixListener;
use std::process::Stdio;

use crate::support::{App, Dice};

const NOISE: [&str; 12] =
    ["\x1b", "\x1b]", "\x1b]7501;", "\x1b]0;", "\x1b[", "\x1bP", "\x07", ";", "state=", "Working", "\u{9c}", "đ"];

/// What a reader tells its launcher of input that comes in these pieces.
fn reports<'a>(app: &App, reader: &str, pieces: impl IntoIterator<Item = &'a [u8]>) -> String {
    let pane = tempfile::tempdir_in(&app.home).unwrap();
    let launcher = UnixListener::bind(pane.path().join("sock")).unwrap();
    let mut command = app.command("agenthub");
    command.arg(reader).arg(pane.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    pieces.into_iter().for_each(|piece| child.stdin.as_mut().unwrap().write_all(piece).unwrap());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty(), "{output:?}");
    let mut told = String::new();
    launcher.set_nonblocking(true).unwrap();
    if let Ok((mut stream, _)) = launcher.accept() {
        stream.read_to_string(&mut told).unwrap();
    }
    told
}

#[test]
fn codexs_states_are_the_same_among_any_output_and_in_any_pieces() {
    let (app, dice) = (App::builder(), Dice::new(4));
    for _ in 0..25 {
        let (mut clean, mut noisy) = (Vec::new(), Vec::new());
        for _ in 0..20 {
            let state = dice.pick(&["idle", "working", "blocked", "done", "error", "unknown"]);
            let signal = format!("\x1b]7501;state={state}:app=codex{}", dice.pick(&["\x07", "\x1b\\"]));
            clean.extend(signal.bytes());
            // Anything but the start of another signal.
            let mut noise = dice.mangle(dice.text(40).as_bytes(), &NOISE);
            noise.retain(|byte| *byte != b']');
            noisy.extend(noise.into_iter().chain(signal.bytes()));
        }
        let expected = reports(&app, "tap", [&clean[..]]);
        assert_eq!(expected.lines().count(), 20);
        assert_eq!(reports(&app, "tap", noisy.chunks(dice.within(1, 40))), expected, "{}", noisy.escape_ascii());
        // Broken signals spoil none that follows them.
        let broken: Vec<_> = clean.chunks(60).flat_map(|part| dice.mangle(part, &NOISE)).collect();
        let told = reports(&app, "tap", [&broken[..], b"\x1b]7501;state=done\x07"]);
        assert!(told.lines().last().unwrap().contains("turn_ended"), "{}", broken.escape_ascii());
    }
}

#[test]
fn claudes_hook_reports_json_or_nothing_whatever_it_is_given() {
    let (app, dice, mut reported) = (App::builder(), Dice::new(5), 0);
    for _ in 0..80 {
        let event = dice.pick(&["PreToolUse", "PermissionRequest", "PostToolUse", "Stop"]);
        let tool = dice.pick(&["Bash", "Edit", "Read", "AskUserQuestion", "mcp__x"]);
        let input = format!(r#"{{"command": "{}", "file_path": "/a/đ.rs"}}"#, dice.passage(200.0));
        let payload = format!(r#"{{"hook_event_name": "{event}", "tool_name": "{tool}", "tool_input": {input}}}"#);
        let mangled = dice.mangle(payload.as_bytes(), &["\\ud83d", "\\u0000", "null", "[", "'", "$(", "\\", "&&"]);
        for line in reports(&app, "hook", [&mangled[..]]).lines() {
            assert!(serde_json::from_str::<serde_json::Value>(line).unwrap()["report"].is_array());
            reported += 1;
        }
    }
    assert!(reported > 10, "{reported}");
}
