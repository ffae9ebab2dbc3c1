//! The exact command line that each tool gets.

use serde_json::{Value, json};

use crate::support::{Agent, App, Lane};

const OWN_SETTINGS: [&str; 4] = ["tui.", "mcp_servers.hub=", "developer_instructions=", "sandbox_workspace_write."];

/// Starts the lane, and stops it again.
fn launched(app: &App, lane: &Lane, request: Value) -> Agent {
    let agent = app.launch(lane, request);
    app.stop(lane);
    agent
}

/// The arguments, with those that AgentHub adds for itself shown as `OWN`.
fn shape(agent: &Agent) -> String {
    let mut words = Vec::new();
    let mut args = agent.args.iter().peekable();
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--session-id" | "--append-system-prompt" | "--mcp-config" | "--add-dir" => _ = args.next(),
            "--settings" => words.extend(args.next().map(|_| "OWN")),
            "-c" if args.next_if(|value| OWN_SETTINGS.iter().any(|own| value.starts_with(own))).is_some() => {}
            "--no-daemon" => words.push("OWN"),
            other => words.push(other),
        }
    }
    words.join(" ")
}

fn everything() -> Value {
    json!({
        "prompt": "do it", "model": "m1", "effort": "high", "permissionMode": "plan",
        "sandbox": "read-only", "approval": "never", "tool": "neither",
    })
}

fn blanks() -> Value {
    json!({
        "prompt": " \n", "model": "", "effort": "", "permissionMode": "", "sandbox": "", "approval": null,
        "resume": "", "resumeLast": null, "resumeSessionId": "",
    })
}

#[test]
fn claude_gets_only_its_own_fields() {
    let app = App::start();
    let lane = app.lane("claude");
    for (request, expected) in [
        (blanks(), "OWN"),
        (everything(), "--model m1 --permission-mode plan --effort high OWN -- do it"),
        (json!({"sandbox": "nonsense", "model": "opus[1m]", "effort": "max"}), "--model opus[1m] --effort max OWN"),
        (json!({"resumeLast": true}), "--continue OWN"),
        (json!({"resumeSessionId": "s1", "resume": true, "resumeLast": true}), "--resume s1 OWN"),
        (json!({"resume": true, "resumeLast": true}), "--resume s1 OWN"),
    ] {
        let agent = launched(&app, &lane, request);
        assert_eq!(shape(&agent), expected);
        let resumes = expected.starts_with("--resume") || expected.starts_with("--continue");
        assert_eq!(agent.args.contains(&"--session-id".into()), !resumes, "{expected}");
    }
}

#[test]
fn codex_gets_only_its_own_fields_and_a_resume_always_sets_the_safeguards() {
    let app = App::start();
    let lane = app.lane("codex");
    for (request, expected) in [
        (blanks(), "OWN"),
        (everything(), "-m m1 -s read-only -a never -c model_reasoning_effort=high OWN -- do it"),
        (json!({"permissionMode": "nonsense", "effort": "ultra"}), "-c model_reasoning_effort=ultra OWN"),
        (json!({"sandbox": "danger-full-access", "approval": "never"}), "-s danger-full-access -a never OWN"),
        (json!({"resume": true, "resumeLast": true}), "resume --last -s workspace-write -a on-request OWN"),
        (json!({"resumeSessionId": "s1", "resume": true}), "resume s1 -s workspace-write -a on-request OWN"),
        (
            json!({"resume": true, "resumeLast": true, "sandbox": "read-only"}),
            "resume s1 -s read-only -a on-request OWN",
        ),
    ] {
        assert_eq!(shape(&launched(&app, &lane, request)), expected);
    }
}

#[test]
fn the_run_route_takes_the_same_fields() {
    let app = App::start();
    let lane = app.lane("codex");
    app.post("/api/run", json!({"laneId": lane.id, "initialPrompt": "do it", "model": "m1", "resume": null})).ok();
    assert_eq!(shape(&app.agent(&lane)), "-m m1 OWN -- do it");
}

#[test]
fn a_bad_setting_gets_its_own_code_and_starts_nothing() {
    let app = App::start();
    let (claude, codex) = (app.lane("claude"), app.lane("codex"));
    for (lane, field, value, code) in [
        (&claude, "model", "--dangerously-skip-permissions", "EBADMODEL"),
        (&codex, "model", "m1 --yolo", "EBADMODEL"),
        (&claude, "effort", "ultra", "EBADEFFORT"),
        (&codex, "effort", "high\nsandbox_mode=x", "EBADEFFORT"),
        (&claude, "permissionMode", "yolo", "EBADPERMISSION"),
        (&codex, "sandbox", "none", "EBADSANDBOX"),
        (&codex, "approval", "untrusted", "EBADAPPROVAL"),
        (&codex, "resumeSessionId", "--last", "EBADSESSION"),
        (&claude, "resumeSessionId", "a/../b", "EBADSESSION"),
    ] {
        let message = app.post(&lane.at("/start"), json!({field: value})).fails(400, code);
        assert!(message.contains(value), "{message}");
    }
    app.post(&claude.at("/start"), json!({"resume": true})).fails(400, "EBADSESSION");
    app.post(&claude.at("/start"), json!({"prompt": "a\0b"})).fails(400, "EBADPROMPT");
    assert!(app.get("/api/run/history").list("runs").is_empty() && app.sessions().is_empty());
}

#[test]
fn a_prompt_is_only_ever_text() {
    let app = App::start();
    let (claude, codex) = (app.lane("claude"), app.lane("codex"));
    let shell_like = "  $(touch x) `y` #{pane_id} %H \"it's\" \\;\r\n";
    for (prompt, for_claude, for_codex) in [
        ("- [ ] fix login", "- [ ] fix login", "- [ ] fix login"),
        ("---", "--- ", "---"),
        ("--help", "--help ", "--help"),
        ("update", "update ", "update"),
        ("!ls", " !ls", " !ls"),
        (shell_like, shell_like, shell_like),
    ] {
        for (lane, expected) in [(&claude, for_claude), (&codex, for_codex)] {
            let args = launched(&app, lane, json!({"prompt": prompt})).args;
            assert_eq!(args[args.len() - 2..], ["--", expected]);
            assert_eq!(app.runs(lane)[0]["prompt"], prompt);
        }
    }
}

#[test]
fn the_longest_argument_arrives_whole_and_a_prompt_past_the_limit_is_refused() {
    let app = App::start();
    let mut prompt = "Sửa lỗi \"đăng nhập\", 'ngay'\n".repeat(3000);
    prompt += &";".repeat(120_000 - prompt.len());
    for lane in [app.lane("claude"), app.lane("codex")] {
        let message = app.post(&lane.at("/start"), json!({"prompt": ";".repeat(1_000_001)})).fails(400, "EBADPROMPT");
        assert!(message.contains("1000001") && message.contains("1000000"), "{message}");
        assert!(app.launch(&lane, json!({"prompt": prompt})).value_of("--") == prompt);
        assert_eq!(app.runs(&lane).len(), 1);
    }
}
