//! Names, diffs, logs and transcripts stay text in all that the server draws, and in all that the commands print.

use agenthub_app::model::{Drawn, Time};
use serde_json::{Value, json};

use crate::support::{App, Lane, session_id, wait_until};

/// It can be part of a file's or a branch's name, and leaves an element or an attribute if it isn't escaped.
const MARKUP: &str = "'\"onx=\"<xss>&lt;";
/// These set a terminal's title, and clear it.
const CONTROLS: &str = "\x1b]0;owned\x07\u{9b}2J";

/// A race, whose first lane has `text` in all that it can. `name` is what a directory or a branch can have of it.
fn scene(name: &str, text: &str) -> (App, Lane, [String; 2]) {
    let app = App::builder();
    let repo = app.repo(&format!("shop{name}")).path;
    let sessions = [("claude", 1), ("codex", 2)].map(|(tool, number)| {
        let (id, cwd) = (session_id(number), format!("/code/{text}"));
        let mut transcript = app.transcript_in(tool, &id, &cwd, Time::now());
        transcript.model = format!("model{text}").leak();
        let call = json!({"type": "tool_use", "id": "c", "name": text, "input": {"command": text}});
        let result = json!({"type": "tool_result", "tool_use_id": "c", "content": text});
        transcript.add([
            transcript.message("user", &format!("needle {text}")),
            transcript
                .message("assistant", &format!("{text}\n\n```{text}\n{text}\n```\n[{text}](https://a.test/{text})")),
            transcript.record("assistant", json!({"role": "assistant", "content": [call]})),
            transcript.record("user", json!({"role": "user", "content": [result]})),
            transcript.response("r", 5),
        ]);
        id
    });
    let app = app.indexed();
    let (source, file) = (app.checkout(&repo), format!("file{text}.rs"));
    source.git(&format!("switch -c base{name}"));
    source.write("log", text);
    source.write(&file, format!("let a = \"{text}\"; // {text}\n"));
    let stages =
        format!("{{ name = {}, check = {} }}", json!(format!("s{name}")), json!(format!("cat log; exit 1 # {text}")));
    source.commit(
        ".agenthub.toml",
        &format!("setup = {}\n[pipelines.default]\nstages = [{stages}]", json!(format!("# {text}"))),
    );
    let race = json!({"sourceRepo": repo, "prompt": text, "title": text, "contenders": [{"tool": "codex"}, {}]});
    app.post("/api/races", race).json(201);
    let (lane, rival) = (app.get("/api/lanes/1").lane(200), app.get("/api/lanes/2").lane(200));
    for (lane, word) in [(&lane, "b"), (&rival, "c")] {
        app.agent(lane);
        app.stop(lane);
        app.checkout(&lane.cwd).write(&file, format!("let {word} = \"{text}\"; // {text}\n"));
    }
    source.write(&file, "The base has moved.\n");
    source.commit("README", "second");
    app.checkout(&lane.cwd).git(&format!("branch -m own{name}"));
    app.post(&lane.at("/comments"), json!({"path": file, "line": 1, "text": text})).ok();
    app.post(&lane.at("/message"), json!({"text": text})).ok();
    app.post(&lane.at("/stage"), json!({"stage": format!("s{name}")})).ok();
    (app, lane, sessions)
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.get("html").map(strings).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// Whether the markup is there, as text.
#[track_caller]
fn shows(html: &str, place: &str) -> bool {
    for tag in html.split('<').skip(1) {
        // Every other piece is outside the quotes, and the tag ends at the first `>` in one of those.
        let outside: String = tag.split('"').step_by(2).collect();
        let names = outside.split('>').next().unwrap();
        assert!(!names.contains("xss") && !names.contains("onx"), "{place}: <{tag}");
    }
    html.contains("xss")
}

#[test]
fn no_view_takes_it_for_markup() {
    let (app, lane, sessions) = scene(MARKUP, MARKUP);
    let locale = json!({"language": "en", "tz": "UTC"});
    let drawn = |function: &str, mut arguments: Value| {
        arguments["locale"] = locale.clone();
        strings(&app.call(function, arguments)["Ok"]).concat()
    };
    assert_ne!(app.changes(&lane, "")["conflicts"], json!([]));
    let mut showing = Vec::new();
    let file: String = format!("file{MARKUP}.rs").bytes().map(|byte| format!("%{byte:02x}")).collect();
    for is_trusted in [false, true] {
        if is_trusted {
            app.trust(&lane);
            app.post(&lane.at("/gates/run"), json!({"wait": true})).ok();
        }
        for view in Drawn::ALL {
            let html = drawn("draw", json!({"of": view, "lane": 1, "address": format!("/?comment={file}&line=1")}));
            showing.extend(shows(&html, view.as_str()).then_some(view.as_str()));
            for part in html.split('"').filter(|value| value.starts_with("/parts/")) {
                for split in ["split=false", "split=true"] {
                    let html = app.get(&part.replace("&amp;", "&").replace("split=false", split)).text();
                    showing.extend(shows(&html, part).then_some("part"));
                }
            }
        }
    }
    for view in ["changes", "setup", "comment", "land", "gates", "handoff", "race", "comparison", "part"] {
        assert!(showing.contains(&view), "{view} isn't among {showing:?}");
    }
    let mut calls = vec![
        ("analytics", json!({"scope": {}, "by_tokens": true, "query": MARKUP})),
        ("sessions", json!({"scope": {}, "query": {}})),
        ("sessions", json!({"scope": {}, "query": {"q": "needle"}})),
    ];
    for id in &sessions {
        calls.push(("session_heading", json!({"id": id, "base": MARKUP})));
        calls.push(("conversation", json!({"id": id, "passage": {}})));
    }
    for (function, arguments) in calls {
        assert!(shows(&drawn(function, arguments), function), "{function}");
    }
    let tabs = ["changes", "gates", "history", "session"].map(|tab| format!("/lanes/1/{tab}"));
    let pages = app.routes(1).into_iter().filter(|(method, path)| method == "GET" && !path.starts_with("/api/"));
    for path in pages.map(|(_, path)| path).chain(tabs).chain([format!("/sessions/{}?q={file}", sessions[0])]) {
        let page = app.get(&format!("{path}{}x={file}", if path.contains('?') { '&' } else { '?' }));
        assert!(!page.header("content-type").contains("html") || shows(&page.text(), &path), "{path}");
    }
}

#[test]
fn no_command_lets_it_act_on_the_terminal() {
    // git allows the controls above ASCII in a branch's name.
    let (app, lane, _) = scene("", CONTROLS);
    app.checkout(&lane.cwd).git("branch -m own\u{9b}2J");
    let commands = "ls, diff 1 --stat, trust 1 --yes, gates 1 --run, gates 1, handoff 1 --brief, land 1, wait 1, rm 1, \
                    usage --by model,project,session,lane, stop 1";
    let mut printed = String::new();
    let mut run = |args: &[&str]| {
        let ran = app.cli(args);
        let text = format!("{}{}", ran.stdout, ran.stderr);
        assert!(ran.code != Some(2) && !text.contains(|c: char| c.is_control() && c != '\n'), "{args:?}: {text:?}");
        printed += &text;
    };
    for command in commands.split(", ") {
        let args: Vec<_> = command.split(' ').collect();
        run(&args);
        run(&[&args[..], &["--json"]].concat());
    }
    run(&["stop", CONTROLS]);
    assert!(printed.contains("\u{fffd}]0;owned") && printed.contains(r"\u009b2J"), "{printed}");

    // These print the bytes as they are unless a terminal gets them, which the agent's is.
    let agent = app.launch(&lane, json!({}));
    let commands =
        "(unset AGENTHUB_LANE AGENTHUB_CREDENTIAL; agenthub diff 1; agenthub usage --csv --by model) >/dev/tty";
    assert_eq!(app.ask(&agent, &format!("{commands}; echo over >/dev/tty")), "");
    let screen = || app.tmux(&["capture-pane", "-p", "-J", "-S", "-", "-t", &agent.pane]).ok();
    wait_until("the output", || screen().ends_with("over"));
    let screen = screen().replace('\u{fffd}', "");
    assert!(screen.contains("// ]0;owned") && screen.contains("model]0;owned"), "{screen}");
}
