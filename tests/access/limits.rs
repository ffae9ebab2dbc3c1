//! Input over a stated limit is refused at once, however far over it is.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::json;
use tungstenite::Message;

use crate::support::{App, PATIENCE, write};

/// For a debug build on a busy machine.
const SOON: Duration = Duration::from_secs(8);

#[test]
fn each_field_is_refused_at_many_times_its_limit() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let huge = "e\u{301}".repeat(700_000);
    let (start, worktree) = (lane.at("/start"), "/api/lanes/worktree");
    work.write("long", "A line of the diff.\n".repeat(40_000));
    for (path, mut body, code) in [
        ("/api/lanes/ensure", json!({"cwd": format!("/{huge}")}), "EBADCWD"),
        (worktree, json!({"title": huge}), "EBADTITLE"),
        (worktree, json!({"branch": huge}), "EBADBRANCH"),
        (worktree, json!({"fromBranch": huge}), "EBADBRANCH"),
        (worktree, json!({"base": huge}), "EBADBASE"),
        (worktree, json!({"pipeline": huge}), "EBADPIPELINE"),
        (&start, json!({"prompt": huge}), "EBADPROMPT"),
        (&start, json!({"model": huge}), "EBADMODEL"),
        (&start, json!({"resumeSessionId": huge}), "EBADSESSION"),
        (&lane.at("/stage"), json!({"stage": huge}), "EBADSTAGE"),
        (&lane.at("/message"), json!({"text": huge}), "EBADMESSAGE"),
        (&lane.at("/message"), json!({"images": vec!["a"; 100_000]}), "EBADIMAGE"),
        (&lane.at("/comments"), json!({"path": "README", "text": huge}), "EBADCOMMENT"),
        (&lane.at("/land"), json!({"message": huge}), "EBADMESSAGE"),
        (&lane.at("/review"), json!({"wait": true}), "ETOOLARGE"),
        (&lane.at("/handoff"), json!({"brief": huge}), "EBADPROMPT"),
        ("/api/races", json!({"prompt": "go", "contenders": vec![json!({}); 50_000]}), "EBADRACE"),
        ("/api/races", json!({"prompt": huge, "contenders": [{}, {}]}), "EBADPROMPT"),
    ] {
        body["sourceRepo"] = json!(repo.path);
        let (body, began) = (body.to_string(), Instant::now());
        let message = app.send("POST", path, &body).fails(400, code);
        assert!(began.elapsed() < SOON && message.len() < 5000, "{path} {code}: {:?}", began.elapsed());
    }
    assert_eq!((app.lanes().len(), app.runs(&lane).len(), repo.worktree_count()), (1, 0, 1));
}

#[test]
fn a_body_that_is_announced_as_too_large_is_not_waited_for() {
    let app = App::start();
    for headers in ["Content-Length: 9000000000", "Content-Length: 8000001\r\nExpect: 100-continue"] {
        let mut stream = TcpStream::connect(&app.address).unwrap();
        let (host, token) = (&app.address, app.token());
        write!(
            stream,
            "POST /api/images HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n{headers}\r\n\r\n"
        )
        .unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        assert!(BufReader::new(stream).lines().next().unwrap().unwrap().starts_with("HTTP/1.1 413"));
    }
}

#[test]
fn a_paste_over_the_limit_closes_its_socket_and_reaches_no_agent() {
    let app = App::start();
    let (lane, agent) = app.running("claude");
    app.record_input(&agent);
    let mut console = app.console(&lane, 80, 24);
    console.sees("stub-ready");
    // The server may hang up before all of it is sent.
    let _ = console.stream.send(Message::binary(vec![b'x'; 4_000_001]));
    console.closes();
    let mut console = app.console(&lane, 80, 24);
    console.press("next");
    agent.receives("next");
}

#[test]
fn an_enormous_settings_file_is_refused_unread_and_comments_stop_at_200() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    for file in [repo.path.join(".agenthub.toml"), repo.path.join(".worktreeinclude"), app.data.join("config.toml")] {
        std::fs::File::create(&file).unwrap().set_len(20_000_000_000).unwrap();
        let is_config = file.starts_with(&app.data);
        let path = if is_config { lane.at("/start") } else { "/api/lanes/worktree".into() };
        let message = app.post(&path, json!({"sourceRepo": repo.path})).fails(400, "EBADCONFIG");
        assert!(message.contains(&format!("{} is too large", file.display())), "{message}");
        write(file, "");
    }
    let comment = || app.post(&lane.at("/comments"), json!({"path": "README", "text": "more"}));
    (0..200).for_each(|_| drop(comment().ok()));
    assert!(comment().fails(400, "EBADCOMMENT").contains("200"));
}
