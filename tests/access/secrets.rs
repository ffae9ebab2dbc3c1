//! The data directory: who can read it, what it gives away, and its one server.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::App;

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn the_data_directory_and_the_token_are_private() {
    let app = App::builder().with_config("");
    fs::set_permissions(&app.data, fs::Permissions::from_mode(0o755)).unwrap();
    let app = app.serving();
    assert_eq!((mode(&app.data), mode(&app.data.join("token"))), (0o700, 0o600));
}

#[test]
fn the_token_is_never_shown() {
    let app = App::start();
    let (_, agent) = app.running("claude");
    // A failure is logged with its route.
    fs::remove_file(app.bin.join("git")).unwrap();
    let request = serde_json::json!({"sourceRepo": app.home});
    app.post(&format!("/api/lanes/worktree?token={}", app.token()), request).fails(500, "ENOPROGRAM");
    app.unwrap_git();
    assert!(app.output().contains("/api/lanes/worktree"));
    let shown = [
        app.output(),
        app.tmux(&["show-environment", "-g"]).ok(),
        app.cli(&["open", "--print"]).ok(),
        app.cli(&["doctor"]).ok(),
        app.get("/").text(),
        app.get("/api/run").text(),
        app.anonymous().get(&app.sign_in_path()).text(),
        format!("{:?} {:?}", agent.args, agent.env),
    ];
    for text in shown {
        assert!(!text.contains(&app.token()), "{text}");
    }
}

#[test]
fn no_file_keeps_a_browsers_secrets_or_an_agents_environment() {
    let app = App::builder().with_env("ANTHROPIC_API_KEY", "fake-key").serving();
    let (browser, (_, agent)) = (app.sign_in(), app.running("claude"));
    let secrets = [&browser.id, &browser.key, &agent.env["AGENTHUB_CREDENTIAL"], &agent.env["ANTHROPIC_API_KEY"]];
    for file in WalkDir::new(&app.data).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let contents = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned();
        assert_eq!(contents.contains(&app.token()), file.file_name() == "token", "{file:?}");
        assert!(!secrets.iter().any(|secret| contents.contains(*secret)), "{file:?}");
    }
}

#[test]
fn a_second_server_on_the_same_data_is_refused_and_disturbs_nothing() {
    let app = App::start();
    app.running("claude");
    let message = app.cli(&["serve", "--bind", "127.0.0.1:0"]).fails("EINUSE");
    assert!(message.contains(app.data.to_str().unwrap()), "{message}");
    assert_eq!(app.cli(&["ls", "--json"]).json()["lanes"][0]["last_run"]["status"], "running");
}
