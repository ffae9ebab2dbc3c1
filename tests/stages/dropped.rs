//! The drop directory, where an agent that can't reach the server leaves its stage.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::{Agent, App, Ran, read, wait_until, write};

/// The value of one of Codex's `-c` settings.
fn setting<'a>(agent: &'a Agent, key: &str) -> Option<&'a str> {
    agent.args.iter().rev().find_map(|arg| arg.strip_prefix(key)?.strip_prefix('='))
}

#[test]
fn codexs_sandbox_is_opened_for_the_drop_directory_and_never_for_the_network() {
    let app = App::start();
    for (sandbox, is_added, is_root) in
        [("workspace-write", true, false), ("read-only", false, false), ("", false, true)]
    {
        let agent = app.launch(&app.lane("codex"), json!({"sandbox": sandbox}));
        let directory = agent.env["AGENTHUB_DROP"].as_str();
        assert!(Path::new(directory).is_dir());
        let added = agent.args.contains(&"--add-dir".into()).then(|| agent.value_of("--add-dir"));
        assert_eq!(added, is_added.then_some(directory), "{sandbox}");
        let roots = setting(&agent, "sandbox_workspace_write.writable_roots");
        assert_eq!(roots, is_root.then_some(json!([directory]).to_string()).as_deref(), "{sandbox}");
        assert!(setting(&agent, "developer_instructions").unwrap().contains("plan, implement, test, review, ship"));
        assert!(!agent.args.iter().any(|arg| arg.contains("network")), "{:?}", agent.args);
    }
}

#[test]
fn the_users_own_instructions_and_writable_roots_are_not_replaced() {
    let app = App::builder();
    let codex_home = app.home.join("elsewhere");
    let app = app.with_env("CODEX_HOME", &codex_home).serving();
    let lane = app.lane("codex");
    let replaced = || {
        let agent = app.launch(&lane, json!({}));
        app.stop(&lane);
        ["developer_instructions", "sandbox_workspace_write.writable_roots"].map(|key| setting(&agent, key).is_some())
    };
    write(codex_home.join("config.toml"), "developer_instructions = 'Be brief'");
    assert_eq!(replaced(), [false, true]);
    write(lane.cwd.join(".codex/config.toml"), "[sandbox_workspace_write]\nwritable_roots = ['/srv']");
    assert_eq!(replaced(), [false, false]);
}

#[test]
fn a_stage_declared_while_the_server_is_down_is_applied_even_if_the_run_has_ended() {
    let mut app = App::start();
    let lanes = [app.running("codex"), app.running("claude")];
    app.kill();
    for (_, agent) in &lanes {
        assert!(app.ask(agent, "agenthub stage Review; echo status $?").ends_with("status 0"));
        let refusal = app.ask(agent, "agenthub stage nonsense");
        assert!(refusal.contains("EBADSTAGE") && refusal.contains("plan, implement"), "{refusal}");
    }
    app.tell(&lanes[1].1, "exit");
    wait_until("the pane to close", || app.sessions() == [lanes[0].0.session()]);
    app.serve();
    for (lane, _) in &lanes {
        let shown = app.show(lane);
        assert_eq!(json!([shown["stage"], shown["stage_detected"]]), json!(["review", false]));
    }
}

#[test]
fn anything_but_a_small_file_with_a_stages_name_is_ignored_and_blocks_nothing() {
    let mut app = App::start();
    let (lane, agent) = app.running("codex");
    app.kill();
    app.ask(&agent, "agenthub stage plan");
    let file = fs::read_dir(&agent.env["AGENTHUB_DROP"]).unwrap().next().unwrap().unwrap().path();
    app.serve();

    let junk = app.directory("junk");
    write(app.home.join("target"), "ship");
    symlink(app.home.join("target"), junk.join("link")).unwrap();
    Ran::of(Command::new("mkfifo").arg(junk.join("pipe"))).ok();
    write(junk.join("directory/file"), "ship");
    write(junk.join("padded"), format!("{:1025}", "ship"));
    write(junk.join("unknown"), "nonsense");
    File::create(junk.join("huge")).unwrap().set_len(1 << 32).unwrap();
    for (name, stage) in
        ["link", "pipe", "directory", "padded", "unknown", "huge"].into_iter().zip(["test", "plan"].iter().cycle())
    {
        fs::rename(junk.join(name), &file).unwrap();
        wait_until(name, || file.symlink_metadata().is_err());
        // As in a sandbox, the server's socket is out of reach.
        app.ask(&agent, &format!("AGENTHUB_HOME=~/nowhere agenthub stage {stage}"));
        wait_until(stage, || app.show(&lane)["stage"] == *stage);
        assert_eq!(app.show(&lane)["stages"][4], json!({"name": "ship", "seconds": null}), "{name}");
    }
    assert_eq!(read(app.home.join("target")), "ship");
}
