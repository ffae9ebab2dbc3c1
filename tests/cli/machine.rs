//! The commands that concern the machine and the server, and all commands when no server runs.

use std::fs;

use serde_json::Value;

use crate::support::{App, wait_for, write_script};

fn failing_checks(app: &App) -> (Option<i32>, Vec<Value>) {
    let ran = app.cli(&["doctor", "--json"]);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let failing = report["checks"].as_array().unwrap().iter().filter(|check| check["ok"] == false);
    (ran.code, failing.map(|check| check["name"].clone()).collect())
}

#[test]
fn with_no_server_each_command_says_how_to_start_one() {
    let (never_started, mut killed) = (App::builder(), App::start());
    killed.kill();
    for app in [&never_started, &killed] {
        for command in ["open", "sign-out", "add", "ls", "start 1", "stop", "attach 1", "stage test", "rm 1", "trash"] {
            let args: Vec<_> = command.split(' ').collect();
            assert!(app.cli(&args).fails("ENOSERVER").contains("agenthub serve"), "{command}");
        }
    }
    assert!(!never_started.data.exists());
}

#[test]
fn serve_names_a_port_that_is_taken_and_a_data_path_that_is_too_long() {
    let running = App::start();
    let message = App::builder().cli(&["--bind", &running.address]).fails("EINTERNAL");
    assert!(message.contains(&running.address) && message.contains("--bind"), "{message}");
    let app = App::builder().with_data_named(&"x".repeat(100));
    assert!(app.cli(&["serve", "--bind", "127.0.0.1:0"]).fails("EBADCONFIG").contains("AGENTHUB_HOME"));
}

#[test]
fn open_gives_a_working_link() {
    let app = App::start();
    let link = app.cli(&["open", "--json"]).json();
    let path = link["url"].as_str().unwrap().split_once(&app.address).unwrap().1;
    assert_ne!(app.anonymous().get(path).header("set-cookie"), "");
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "there it would open the real browser")]
fn open_hands_the_link_to_the_browser() {
    let app = App::start();
    write_script(app.bin.join("xdg-open"), "echo \"$1\" >~/draft; mv ~/draft ~/opened");
    let printed = app.cli(&["open"]).ok();
    let opened = wait_for("the browser", || fs::read_to_string(app.home.join("opened")).ok());
    assert!(opened.contains("/signin?code=") && printed.contains(opened.trim()), "{opened}");
}

#[test]
fn doctor_fails_only_for_what_agenthub_cannot_do_without() {
    let app = App::builder();
    fs::remove_file(app.bin.join("codex")).unwrap();
    assert_eq!(failing_checks(&app), (Some(0), vec!["codex".into(), "server".into()]));
    assert!(app.cli(&["doctor"]).ok().contains("npm install -g @openai/codex"));

    let app = app.serving();
    fs::remove_file(app.bin.join("tmux")).unwrap();
    write_script(app.bin.join("tmux"), "echo tmux 2.9");
    assert_eq!(failing_checks(&app), (Some(1), vec!["tmux".into(), "codex".into()]));
    app.configure("a mistake");
    assert!(failing_checks(&app).1.contains(&"config".into()));
}

#[test]
fn completions_cover_the_commands_and_their_options() {
    let app = App::builder();
    for shell in ["bash", "zsh", "fish"] {
        let script = app.cli(&["completions", shell]).ok();
        assert!(script.contains("doctor") && script.contains("permission-mode"), "{shell}");
    }
}
