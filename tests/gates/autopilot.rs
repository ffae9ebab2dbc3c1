//! Autopilot: what it sends, and when it stops.

use agenthub_app::model::Time;
use serde_json::json;

use super::shop::{HELD, Listener, REVIEW, SHIP, Shop, TEST, check, heard, verdict};
use crate::support::{App, codex_says, session_id, table, wait_until};

/// A lane with its agent idle and autopilot on.
pub fn flying(stages: &[&str]) -> (Shop, Listener) {
    let shop = Shop::new(stages);
    let agent = shop.listener();
    assert_eq!(shop.engage()["autopilot"]["call"], json!(null));
    (shop, agent)
}

/// Ends the turn that a message began.
pub fn answer(shop: &Shop, agent: &Listener, message: usize, calc: &str) -> String {
    let message = shop.is_sent(message);
    shop.work().write("calc", calc);
    agent.says("done");
    message
}

#[test]
fn failures_go_back_until_the_gates_pass_and_the_user_is_told_once() {
    let (shop, agent) = flying(&[TEST, REVIEW, SHIP]);
    let mut page = shop.socket("/api/events").unwrap();
    shop.reviewer_answers(verdict("fail", json!([{"file": "calc", "line": 1, "comment": "Name it."}])));
    shop.turn_writing(&agent, "bad");
    let first = answer(&shop, &agent, 1, "good");
    assert!(first.starts_with("The test gate has not passed.") && first.ends_with("\n> bad"), "{first}");
    assert!(shop.is_sent(2).ends_with("> calc:1\n> > good\n> Name it."));
    shop.reviewer_answers(verdict("pass", json!([])));
    answer(&shop, &agent, 2, "good name");
    let lane = shop.settled();
    assert_eq!(json!([lane["autopilot"]["call"], lane["stage"], lane["unread"]]), json!(["approval", "ship", true]));
    assert_eq!((shop.states(), heard(&shop).len()), ("passed passed pending".into(), 2));

    // Another lane's notification comes after all of this one's.
    let (other, its_agent) = shop.running("codex");
    shop.tell(&its_agent, &format!("{}; {}", codex_says("working"), codex_says("done")));
    for lane in [&shop.lane, &other] {
        let alert = page.event(|event| event["alert"].is_object())["alert"].take();
        assert_eq!(alert, json!({"lane_id": lane.id, "kind": "finished"}));
    }

    shop.act("/gates/approve", json!({})).ok();
    assert_eq!(shop.call(), "ready");
    assert!(!shop.base().has("calc"));
    shop.act("/land", json!({})).ok();
    assert_eq!((shop.call(), shop.count("runs"), shop.count("reviews")), (json!(null), 3, 2));
}

#[test]
fn it_stops_at_the_retry_limit_until_it_is_switched_on_again() {
    let (shop, agent) = flying(&[&TEST.replace(" }", ", retries = 1 }")]);
    shop.turn_writing(&agent, "bad");
    answer(&shop, &agent, 1, "worse");
    assert_eq!(table(&json!([shop.settled()["autopilot"]]), &["call", "retries"]), json!([["retry_limit", 1]]));
    shop.turn_writing(&agent, "worst");
    assert_eq!((shop.call(), shop.count("runs"), heard(&shop).len()), (json!("retry_limit"), 2, 1));
    shop.act("/autopilot", json!({})).ok();
    assert!(shop.is_sent(2).ends_with("> worst"));
}

#[test]
fn it_stops_when_a_retry_changed_nothing() {
    let (shop, agent) = flying(&[TEST]);
    shop.turn_writing(&agent, "bad");
    answer(&shop, &agent, 1, "bad");
    assert_eq!((shop.call(), shop.count("runs"), heard(&shop).len()), (json!("unchanged"), 1, 1));
}

#[test]
fn at_the_cost_limit_it_neither_sends_nor_asks_for_a_review() {
    let (shop, agent) = flying(&[TEST, REVIEW]);
    for limit in [0, -1, 1001] {
        shop.act("/autopilot", json!({"costLimit": limit})).fails(400, "EBADLIMIT");
    }
    let place = shop.data.join("reviews/1");
    let session = shop.transcript_in("claude", &session_id(1), place.to_str().unwrap(), Time::now());
    for (times, calc) in (1..).zip(["bad", "good"]) {
        shop.begin(&agent);
        shop.act("/autopilot", json!({"costLimit": 10})).ok();
        session.add([session.response(calc, 1_000_000)]);
        wait_until("the cost", || shop.get("/api/usage?laneId=1").ok()["totals"]["claude"]["responses"] == times);
        shop.work().write("calc", calc);
        agent.says("done");
        assert_eq!((shop.call(), shop.count("runs")), (json!("cost_limit"), times));
    }
    assert_eq!((heard(&shop).len(), shop.count("reviews")), (0, 0));
    shop.reviewer_answers(verdict("pass", json!([])));
    assert_eq!(shop.engage()["autopilot"]["call"], "ready");
}

#[test]
fn it_reuses_a_result_and_the_user_can_always_rerun() {
    let (shop, agent) = flying(&[TEST]);
    for (calc, runs) in [("good", 1), ("good", 1), ("good too", 2), ("good", 2)] {
        shop.turn_writing(&agent, calc);
        assert_eq!((shop.call(), shop.count("runs")), (json!("ready"), runs));
    }
    shop.run();
    assert_eq!(shop.count("runs"), 3);
}

#[test]
fn a_turn_that_is_interrupted_fails_or_asks_permission_gets_no_key() {
    let (shop, agent) = flying(&[TEST]);
    shop.work().write("calc", "bad");
    for ending in ["idle", "error"] {
        shop.begin(&agent);
        agent.says(ending);
        wait_until("the turn's end", || shop.checkpoints(&shop.lane)[0]["kind"] == "turn_end");
        assert_eq!(shop.settled()["autopilot"]["phase"], "waiting");
    }
    shop.begin(&agent);
    agent.says("blocked");
    shop.becomes(&shop.lane, "needs_you");
    shop.act("/autopilot", json!({})).ok();
    // This takes as long as autopilot would.
    shop.run();
    assert_eq!((shop.show(&shop.lane)["queue"].take(), shop.noted("keys")), (json!([]), String::new()));
    assert_eq!(shop.count("runs"), 1);
    agent.says("done");
    shop.is_sent(1);
}

#[test]
fn forwarded_output_stays_text() {
    let (shop, agent) = flying(&[TEST]);
    shop.turn_writing(&agent, "!rm -r .\n/clear\n\x1b[201~\x03@secret a\t@secret b\u{a0}@secret me@example.com\n");
    let message = shop.is_sent(1);
    let output = "\n\n> !rm -r .\n> /clear\n> \\@secret a\t\\@secret b\u{a0}\\@secret me@example.com";
    assert!(message.starts_with("The test gate") && message.ends_with(output), "{message:?}");
    assert_eq!(shop.noted("keys").matches('\x1b').count(), 2);
}

#[test]
fn switching_off_and_stop_end_the_gate_at_once() {
    let (shop, _agent) = flying(&[HELD]);
    shop.work().write("calc", "bad");
    let ends: [fn(&Shop) -> serde_json::Value; 2] =
        [|shop| shop.delete(&shop.lane.at("/autopilot")).ok()["lane"].take(), |shop| shop.stop(&shop.lane)];
    for (times, end) in (1..).zip(ends) {
        shop.act("/autopilot", json!({})).ok();
        shop.is_held(times);
        assert_eq!((end(&shop)["autopilot"].take(), shop.states()), (json!(null), "pending".into()));
        shop.leaves_no_process();
    }
    shop.act("/autopilot", json!({})).ok();
    shop.is_held(3);
    shop.delete(&shop.lane.at("/gates/run")).ok();
    assert_eq!((shop.call(), shop.count("pids"), heard(&shop).len()), (json!("error"), 3, 0));
}

#[test]
fn its_queued_message_can_be_cancelled_and_goes_with_a_switch_off_or_a_removal() {
    let (shop, agent) = flying(&[TEST]);
    shop.work().write("calc", "bad");
    agent.drafts(&shop);
    let queue = || {
        shop.act("/autopilot", json!({})).ok();
        wait_until("the message", || shop.show(&shop.lane)["queue"][0]["state"] == "queued");
    };
    queue();
    shop.delete(&shop.lane.at("/message/1")).ok();
    assert_eq!(shop.settled()["autopilot"]["phase"], "waiting");
    queue();
    shop.act("/message", json!({"text": "Mine"})).ok();
    let left = shop.delete(&shop.lane.at("/autopilot")).ok()["lane"]["queue"].take();
    assert_eq!(table(&left, &["text"]), json!([["Mine"]]));
    shop.delete(&shop.lane.at("/message/3")).ok();
    queue();
    shop.delete(&shop.lane.at("?force=true")).ok();
    let restored = shop.post("/api/trash/1/restore", json!({})).lane(200);
    assert_eq!(json!([restored["autopilot"], restored["queue"], heard(&shop)]), json!([null, [], []]));
}

#[test]
fn wait_waits_for_it_even_with_the_agent_stopped() {
    let shop = Shop::new(&[HELD]);
    shop.work().write("calc", "good");
    shop.act("/message", json!({"text": "For later"})).ok();
    shop.act("/autopilot", json!({})).ok();
    shop.is_held(1);
    shop.cli(&["wait", "1", "--timeout", "0"]).fails("ETIMEOUT");
    shop.release();
    assert_eq!(shop.cli(&["wait", "1", "--json"]).json()["lane"]["autopilot"]["call"], "ready");
}

#[test]
fn a_stopped_agent_is_resumed_without_its_dangerous_settings() {
    let shop = Shop::new(&[TEST]);
    shop.launch(&shop.lane, json!({"model": "big", "sandbox": "danger-full-access", "approval": "never"}));
    shop.stop(&shop.lane);
    shop.work().write("calc", "bad");
    shop.act("/autopilot", json!({})).ok();
    let agent = shop.agent(&shop.lane);
    assert!(agent.value_of("-m") == "big" && !agent.args.iter().any(|arg| arg == "never" || arg.contains("danger")));
    // It leaves without taking the message, and isn't started again.
    shop.tell(&agent, "exit 0");
    shop.ended_run(&shop.lane);
    assert_eq!((shop.settled()["autopilot"]["phase"].take(), shop.runs(&shop.lane).len()), (json!("waiting"), 2));
}

#[test]
fn an_error_calls_the_user_and_goes_to_no_agent() {
    let (shop, agent) = flying(&[REVIEW]);
    shop.reviewer_runs("echo Crashed; exit 3");
    shop.turn_writing(&agent, "good");
    let pilot = shop.settled()["autopilot"].take();
    assert!(pilot["call"] == "error" && pilot["problem"].to_string().contains("Crashed"), "{pilot}");
    shop.reviewer_answers(verdict("pass", json!([])));
    assert_eq!(shop.engage()["autopilot"]["call"], "ready");
    assert_eq!((shop.count("reviews"), heard(&shop).len()), (2, 0));
}

#[test]
fn checks_that_write_files_may_settle_but_not_go_on_for_ever() {
    let shop = Shop::new(&[TEST, &check("lint", "echo x >linted"), &check("format", "echo x >formatted")]);
    shop.work().write("calc", "good");
    assert_eq!(shop.engage()["autopilot"]["call"], "ready");

    let shop = Shop::new(&[&check("tabs", "echo tabs >calc"), &check("spaces", "echo spaces >calc")]);
    shop.work().write("calc", "good");
    assert!(shop.engage()["autopilot"]["problem"].to_string().contains("keep-moving"));
}

#[test]
fn turns_that_come_while_a_check_runs_are_not_held_against_it() {
    let waits = check("test", "echo $$ >>~/pids; until [ -e ~/go ]; do sleep 0.02; done; rm ~/go");
    let (shop, agent) = flying(&[&waits]);
    shop.turn_writing(&agent, "first");
    for times in 1..=2 {
        shop.is_held(times);
        shop.turn_writing(&agent, &format!("turn {times}"));
        wait_until("the turn's end", || shop.show(&shop.lane)["autopilot"]["phase"] == "due");
        shop.release();
    }
    shop.is_held(3);
    shop.release();
    assert_eq!(shop.call(), "ready");
}

#[test]
fn it_needs_a_gate() {
    let shop = Shop::untrusted(App::builder(), "");
    shop.act("/autopilot", json!({})).fails(409, "EGATE");
    assert_eq!(shop.show(&shop.lane)["autopilot"], json!(null));
}
