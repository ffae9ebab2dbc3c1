//! The surroundings that an agent starts in: its variables, its directory and its tmux.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{App, wait_until, write, write_script};

#[test]
fn an_agent_gets_the_users_settings_but_no_marks_of_another_session() {
    let marks = ["CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "TMUX", "TMUX_PANE", "GIT_DIR"];
    let settings = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "CLAUDE_CODE_USE_BEDROCK", "OPENAI_API_KEY"];
    let app = marks.iter().chain(&settings).fold(App::builder(), |app, name| app.with_env(name, "dummy"));
    let app = app.with_env("AGENTHUB_LANE", "99").serving();
    let (lane, agent) = app.running("claude");
    assert_eq!(marks.map(|name| agent.env.get(name)), [None; 6]);
    assert_eq!(settings.map(|name| agent.env[name].as_str()), ["dummy"; 4]);
    assert_eq!(agent.env["AGENTHUB_LANE"], lane.id.to_string());
    assert!(["tmux", "screen"].iter().any(|name| agent.env["TERM"].starts_with(name)), "{}", agent.env["TERM"]);
    assert_eq!(agent.cwd, lane.cwd);
}

#[test]
fn an_agent_gets_the_current_servers_environment_not_that_of_an_older_tmux() {
    let mut app = App::builder().with_env("KEY", "old").serving();
    app.running("claude");
    app.kill();
    let app = app.with_env("KEY", "new").serving();
    assert_eq!(app.running("claude").1.env["KEY"], "new");
}

#[test]
fn text_is_utf8_although_the_server_has_no_locale() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    assert!(agent.env["LANG"].ends_with("UTF-8"));
    app.tell(&agent, r"printf '\033]2;⠸ Working\007Tiếng Việt\n'");
    app.console(&lane, 80, 24).sees("Tiếng Việt");
    assert_eq!(app.tmux(&["display", "-p", "-t", &agent.pane, "#{pane_title}"]).ok(), "⠸ Working");
    app.stop(&lane);
    assert!(app.runs(&lane)[0]["last_screen"].as_str().unwrap().contains("Tiếng Việt"));
}

fn own_directory() -> &'static str {
    env!("CARGO_BIN_EXE_agenthub").strip_suffix("/agenthub").unwrap()
}

#[test]
fn a_tool_and_its_interpreter_are_found_on_the_login_shells_path() {
    let app = App::builder();
    let nvm = app.directory("nvm");
    fs::rename(app.bin.join("codex"), nvm.join("stub")).unwrap();
    symlink("/bin/sh", nvm.join("node")).unwrap();
    write_script(nvm.join("codex"), "exec node ~/nvm/stub \"$@\"");
    write(app.home.join(".profile"), "printf 'Welcome'; read -r answer; export PATH=$HOME/nvm");
    let app = app.serving();

    let binary = app.get("/api/run/binary?tool=codex").ok();
    assert_eq!(binary, json!({"found": true, "path": nvm.join("codex"), "version": "1.2.3"}));
    assert_eq!(
        app.running("codex").1.env["PATH"],
        format!("{}:{}:{}", app.bin.display(), nvm.display(), own_directory())
    );
}

#[test]
fn a_broken_login_shell_does_not_keep_an_agent_from_starting() {
    let app = App::builder();
    write(app.home.join(".profile"), "exit 1");
    let app = app.serving();
    assert_eq!(app.running("claude").1.env["PATH"], format!("{}:{}", app.bin.display(), own_directory()));
}

#[test]
fn paths_mean_nothing_to_tmux_or_a_shell() {
    let app = App::builder().with_data_named("dữ liệu #(:>~,x) %H'$y?;").serving();
    let repo = app.repo("C#Sharp #(cd;:>ran) 100%d dự án;");
    let (claude, codex) = (app.worktree(&repo, "fix"), app.adopt(&repo, "codex"));
    let agents = [&claude, &codex].map(|lane| app.launch(lane, json!({})));
    assert_eq!([&agents[0].cwd, &agents[1].cwd], [&claude.cwd, &codex.cwd]);

    // Both ways of reporting a session run through a shell command that holds the data directory's path.
    let id = "01a2d6d9-6e3f-72b3-9034-fff790000001";
    write(app.home.join(format!(".codex/sessions/rollout-{id}.jsonl")), "");
    app.fire_hook(&agents[0], id);
    app.tell(&agents[1], &format!(r"printf '\033]0;{id}\007'"));
    for lane in [&claude, &codex] {
        wait_until("the session", || app.show(lane)["session_id"] == id);
        app.console(lane, 80, 24).sees("stub-ready");
    }
    assert_eq!(app.tmux(&["show", "-gv", "status"]).ok(), "off", "tmux didn't read its settings");
    assert!(!app.home.join("ran").exists());
    app.delete(&claude.at("")).ok();
}

#[test]
fn the_users_tmux_settings_and_a_split_pane_change_nothing() {
    let app = App::builder();
    let settings = "set -g base-index 1\nset -g pane-base-index 1\nset -g destroy-unattached on\n";
    write(app.home.join(".tmux.conf"), settings);
    let app = app.serving();
    let (lane, agent) = app.running("claude");
    assert_eq!(app.tmux(&["show", "-gv", "base-index"]).ok(), "0");

    app.record_input(&agent);
    app.tmux(&["split-window", "-b", "-t", &agent.pane, "cat"]).ok();
    app.post(&lane.at("/interrupt"), json!({})).ok();
    agent.receives("\x1b");
    app.stop(&lane);
    assert!(app.runs(&lane)[0]["last_screen"].as_str().unwrap().contains("stub-ready"));
    assert_eq!(app.launch(&lane, json!({"resume": true})).value_of("--resume"), agent.value_of("--session-id"));
}

#[test]
fn a_failure_of_tmux_reaches_the_user_and_leaves_no_run() {
    let app = App::start();
    let lane = app.lane("claude");
    fs::remove_file(app.bin.join("tmux")).unwrap();
    assert!(app.post(&lane.at("/start"), json!({})).fails(500, "ENOPROGRAM").contains("tmux"));
    write_script(app.bin.join("tmux"), "echo 'protocol version mismatch' >&2; exit 1");
    assert!(app.post(&lane.at("/start"), json!({})).fails(500, "EPROGRAM").contains("protocol version mismatch"));
    assert!(app.runs(&lane).is_empty());
    assert_eq!(app.show(&lane)["status"], "stopped");
    assert_eq!(app.data.join("panes").read_dir().unwrap().count(), 0);
}
