//! `config.toml`, and finding and questioning the installed tools.

use std::fs;

use serde_json::json;

use crate::support::{App, write, write_script};

#[test]
fn the_probe_gives_the_path_the_version_and_the_models() {
    let app = App::start();
    for (query, tool, effort) in [("", "claude", "max"), ("?tool=", "claude", "max"), ("?tool=codex", "codex", "ultra")]
    {
        let binary = app.get(&format!("/api/run/binary{query}")).ok();
        assert_eq!(binary, json!({"found": true, "path": app.bin.join(tool), "version": "1.2.3"}));
        let models = app.get(&format!("/api/run/models{query}")).list("models");
        assert_eq!(models, [json!({"id": "stub", "name": "Stub", "efforts": [effort]})]);
    }
    app.get("/api/run/binary?tool=gemini").fails(400, "EBADTOOL");
}

#[test]
fn a_missing_tool_says_how_to_install_it_and_is_found_once_it_is() {
    let app = App::start();
    let lane = app.lane("codex");
    fs::rename(app.bin.join("codex"), app.home.join("codex")).unwrap();
    assert_eq!(app.get("/api/run/binary?tool=codex").ok(), json!({"found": false, "path": null, "version": null}));
    for request in [json!({}), json!({"effort": "ultra"})] {
        let message = app.post(&lane.at("/start"), request).fails(400, "ENOBINARY");
        assert!(message.contains("npm install -g @openai/codex"), "{message}");
    }
    assert!(app.runs(&lane).is_empty());

    fs::rename(app.home.join("codex"), app.bin.join("codex")).unwrap();
    assert_eq!(app.get("/api/run/binary?tool=codex").ok()["version"], "1.2.3");
}

#[test]
fn a_tool_that_leaves_an_updater_running_still_gives_its_version() {
    let app = App::builder().with_config("tools.claude.binary = '~/wrapper'").serving();
    write_script(app.home.join("wrapper"), "while [ -d ~ ]; do sleep 0.2; done &\necho 4.5.6");
    assert_eq!(app.get("/api/run/binary").ok()["version"], "4.5.6");
}

#[test]
fn a_tools_binary_environment_and_arguments_apply_without_a_restart() {
    let app = App::start();
    write_script(app.home.join("my tools/wrapper"), "export WRAPPED=yes; exec codex \"$@\"");
    app.configure("[tools.codex]\nbinary = '~/my tools/wrapper'\nargs = ['--profile', 'a b']\nenv = { PROXY = 'é' }");
    assert_eq!(app.get("/api/run/binary?tool=codex").ok()["path"], json!(app.home.join("my tools/wrapper")));

    let codex = app.launch(&app.lane("codex"), json!({"model": "m1", "prompt": "go"}));
    assert_eq!(codex.args[..5], ["-m", "m1", "--profile", "a b", "--no-daemon"]);
    assert_eq!([&codex.env["WRAPPED"], &codex.env["PROXY"]], ["yes", "é"]);
    assert!(!app.running("claude").1.env.contains_key("PROXY"));
}

#[test]
fn the_bypass_flags_are_refused_in_the_config_too() {
    let mut app = App::start();
    let lane = app.lane("codex");
    for argument in [
        "--dangerously-bypass-approvals-and-sandbox",
        "--dangerously-bypass-hook-trust",
        "--dangerously-bypass-hook-trust=true",
        "--yolo",
        "-chooks.state.x.trusted_hash=1",
        "--",
    ] {
        app.configure(&format!("[tools.codex]\nargs = ['{argument}']"));
        let message = app.post(&lane.at("/start"), json!({})).fails(400, "EBADCONFIG");
        assert!(message.contains(argument) && message.contains("config.toml, line 2:"), "{message}");
    }
    app.configure("[tools.claude]\nargs = ['--settings=mine.json']");
    app.post(&lane.at("/start"), json!({})).fails(400, "EBADCONFIG");
    assert!(app.runs(&lane).is_empty());
    app.kill();
    app.cli(&["serve", "--bind", "127.0.0.1:0"]).fails("EBADCONFIG");
}

#[test]
fn a_config_saved_on_windows_is_read() {
    let app = App::builder().with_config("\u{feff}# Cấu hình\r\n[tools.claude.env]\r\nNAME = \"Việt\"\r\n").serving();
    assert_eq!(app.running("claude").1.env["NAME"], "Việt");
}

#[test]
fn a_mistake_names_its_line_and_leaves_the_page_up() {
    let app = App::start();
    let lane = app.lane("claude");
    let mistakes: [(&[u8], _); 7] = [
        ("# Việt\n\n[tools.claude\n".as_bytes(), 3),
        (b"[tools.claude]\r\nbinray = 'x'\r\n", 2),
        (b"\xef\xbb\xbf\n[tools.gemini]\n", 2),
        (b"[tools.claude]\n\nargs = '--verbose'\n", 3),
        (b"\norigins = ['hub.example.test']\n", 2),
        (b"\n# Vi\xeat in Latin-1\n", 2),
        (b"\xff\xfe#\0 \0U\0T\0F\0-\x001\x006\0", 1),
    ];
    for (config, line) in mistakes {
        write(app.data.join("config.toml"), config);
        let message = app.post(&lane.at("/start"), json!({})).fails(400, "EBADCONFIG");
        assert!(message.contains(&format!("config.toml, line {line}:")), "{message}");
        assert_eq!(app.get("/").status, 200);
    }
}
