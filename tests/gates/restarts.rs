//! Autopilot goes on after a kill of the server, and neither repeats nor loses a message.

use std::fs;

use serde_json::json;

use super::autopilot::{answer, flying};
use super::shop::{HELD, Listener, SHIP, Shop, TEST, heard};
use crate::support::{is_alive, locate, wait_until, write, write_script};

#[test]
fn a_kill_at_each_point_of_a_round_leaves_one_message() {
    let (mut shop, agent) = flying(&[HELD, SHIP]);
    shop.begin(&agent);
    agent.drafts(&shop);
    shop.work().write("calc", "bad");
    shop.app.kill();
    agent.says("done");
    shop.app.serve();

    shop.is_held(1);
    shop.app.restart();
    shop.is_held(2);
    shop.release();
    wait_until("the message", || shop.show(&shop.lane)["queue"][0]["state"] == "queued");
    shop.app.restart();
    agent.clears(&shop);
    shop.is_sent(1);
    shop.app.restart();
    assert_eq!(shop.show(&shop.lane)["autopilot"]["retries"], 1);

    answer(&shop, &agent, 1, "good");
    assert_eq!(shop.call(), "approval");
    shop.app.restart();
    assert_eq!(shop.call(), "approval");
    shop.act("/gates/approve", json!({})).ok();
    assert_eq!((shop.call(), heard(&shop).len(), shop.count("pids")), (json!("ready"), 1, 3));
}

#[test]
fn a_kill_between_a_message_and_the_launch_for_it_is_made_up_for() {
    let mut shop = Shop::new(&[TEST]);
    let (wrapper, tmux) = (shop.bin.join("tmux"), locate("tmux").unwrap());
    fs::remove_file(&wrapper).unwrap();
    let script = format!("[ -e ~/fuse ] && rm ~/fuse && kill -KILL $PPID && exit\nexec '{}' \"$@\"", tmux.display());
    write_script(wrapper, &script);
    write(shop.home.join("fuse"), "");
    shop.work().write("calc", "bad");
    let _ = shop.try_send("POST", &shop.lane.at("/autopilot"), "{}");
    wait_until("the kill", || !is_alive(shop.pid()));
    shop.app.restart();

    let agent = Listener::of(&shop, &shop.lane, shop.agent(&shop.lane));
    answer(&shop, &agent, 1, "good");
    assert_eq!((shop.call(), heard(&shop).len()), (json!("ready"), 1));
}

#[test]
fn a_message_that_a_kill_cut_off_calls_the_user() {
    let mut shop = Shop::new(&[TEST]);
    let agent = shop.launch(&shop.lane, json!({}));
    shop.show_input_box(&agent, 0);
    shop.becomes(&shop.lane, "idle");
    shop.work().write("calc", "bad");
    shop.act("/autopilot", json!({})).ok();
    let pastes = || fs::read_to_string(agent.record.join("input")).unwrap().matches("The test gate").count();
    wait_until("the paste", || pastes() == 1);
    shop.app.restart();
    wait_until("the call", || shop.show(&shop.lane)["autopilot"]["problem"]["code"] == "EUNCONFIRMED");
    assert_eq!((shop.settled()["queue"][0]["state"].take(), pastes()), (json!("undelivered"), 1));
}

#[test]
fn a_turn_that_was_lost_with_its_agent_is_not_waited_for() {
    let (mut shop, agent) = flying(&[TEST]);
    shop.begin(&agent);
    shop.work().write("calc", "half");
    shop.app.kill();
    shop.end_tmux();
    shop.app.serve();
    assert_eq!(shop.settled()["autopilot"]["phase"], "waiting");
    assert_eq!((shop.count("runs"), shop.runs(&shop.lane).len()), (0, 1));
}
