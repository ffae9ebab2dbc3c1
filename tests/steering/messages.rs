//! Messages: their queue, and typing each one once.

use serde_json::{Value, json};

use crate::support::{App, Lane, Reply, wait_until};

fn send(app: &App, lane: &Lane, text: &str) -> Reply {
    app.post(&lane.at("/message"), json!({"text": text}))
}

fn queue(app: &App, lane: &Lane, field: &str) -> Vec<Value> {
    app.show(lane)["queue"].as_array().unwrap().iter().map(|message| message[field].clone()).collect()
}

#[test]
fn a_message_is_one_paste_of_plain_text_even_if_the_first_enter_is_ignored() {
    let app = App::start();
    let (lane, agent) = app.idle_codex(2);
    assert_eq!(app.cli(&["send", "1", "!ls\r\n\x1b[201~e\u{302}\u{301} @file\n"]).ok(), "Delivered");
    agent.receives("\x1b[200~ !ls\r[201~ế @file \x1b[201~\r\r");
    assert_eq!(send(&app, &lane, "Next").ok()["message"]["state"], "queued");
}

#[test]
fn a_message_that_is_never_taken_is_not_delivered_and_holds_the_queue() {
    let app = App::start();
    let (lane, agent) = app.idle_codex(0);
    app.cli(&["send", "1", "First"]).fails("EUNCONFIRMED");
    send(&app, &lane, "Second").ok();
    assert_eq!(queue(&app, &lane, "state"), ["undelivered", "queued"]);
    agent.receives("\x1b[200~First\x1b[201~\r\r\r");
}

#[test]
fn a_message_that_a_kill_cut_off_is_sent_again_only_by_the_user() {
    let mut app = App::start();
    let (lane, agent) = app.idle_codex(0);
    let (client, path) = (app.with("connection", "close"), lane.at("/message"));
    let sending = std::thread::spawn(move || client.try_send("POST", &path, r#"{"text": "Once"}"#).is_err());
    wait_until("the paste", || agent.record.join("input").metadata().unwrap().len() > 0);
    app.delete(&lane.at("/message/1")).fails(409, "ESTALE");
    app.restart();
    assert!(sending.join().unwrap());
    assert_eq!(queue(&app, &lane, "state"), ["undelivered"]);
    assert_eq!(app.patch(&lane.at("/message/1"), json!({"retry": true})).ok()["lane"]["queue"][0]["state"], "queued");
}

#[test]
fn a_stopped_lanes_queue_is_kept_in_the_order_given() {
    let mut app = App::start();
    let (lane, other) = (app.lane("claude"), app.lane("claude"));
    for text in ["a", "b", "c"] {
        send(&app, &lane, text).ok();
    }
    app.patch(&lane.at("/message/3"), json!({"position": 0, "text": "C"})).ok();
    app.delete(&lane.at("/message/1")).ok();
    send(&app, &lane, "d").ok();
    app.delete(&other.at("/message/2")).fails(404, "ENOTFOUND");
    app.restart();
    assert_eq!(queue(&app, &lane, "text"), ["C", "b", "d"]);
}

#[test]
fn an_empty_or_oversized_message_is_refused() {
    let app = App::start();
    let (lane, longest) = (app.lane("claude"), "\"".repeat(1_000_000));
    send(&app, &lane, " \n").fails(400, "EBADMESSAGE");
    send(&app, &lane, &format!("{longest}x")).fails(400, "EBADMESSAGE");
    send(&app, &lane, &longest).ok();
    assert_eq!(app.get(&lane.at("/message/1")).ok()["message"]["text"], longest);
    for _ in 1..100 {
        send(&app, &lane, "more").ok();
    }
    send(&app, &lane, "more").fails(409, "EQUEUEFULL");
}

#[test]
fn a_start_prompt_too_long_for_an_argument_goes_first_through_the_queue() {
    let app = App::start();
    let (lane, longest) = (app.lane("codex"), "x".repeat(120_000));
    assert!(app.launch(&lane, json!({"prompt": longest})).value_of("--") == longest);
    app.stop(&lane);
    send(&app, &lane, "Queued earlier").ok();
    let agent = app.launch(&lane, json!({"prompt": format!("{longest}y")}));
    assert!(!agent.args.contains(&"--".into()));
    app.show_input_box(&agent, 1);
    wait_until("the delivery", || queue(&app, &lane, "text") == ["Queued earlier"]);
    agent.receives(&format!("\x1b[200~{longest}y\x1b[201~\r"));
}
