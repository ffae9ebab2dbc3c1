//! A check's result belongs to the files that it saw, and its processes are bounded.

use serde_json::json;

use super::shop::{HELD, SHIP, Shop, TEST, check, pipeline, states};
use crate::support::{App, table, wait_until};

#[test]
fn a_result_goes_stale_at_an_edit_and_comes_back_with_its_files() {
    let mut shop = Shop::new(&["{ name = 'plan' }", TEST, &check("lint", "echo >>~/lints")]);
    assert_eq!(table(&shop.gates()["gates"], &["stage", "state"]), json!([["test", "pending"], ["lint", "pending"]]));
    shop.work().write("calc", "bad");
    let failed = shop.run();
    assert_eq!((states(&failed), &failed["gates"][0]["log"]), ("failed pending".into(), &json!("bad")));
    assert!(failed["gates"][0]["started_at"].is_string() && failed["gates"][0]["ended_at"].is_string());
    shop.work().write("calc", "good");
    assert_eq!(shop.states(), "stale pending");
    assert_eq!(states(&shop.run()), "passed passed");

    shop.work().write("build/ignored", "x");
    shop.work().commit("calc", "good");
    shop.app.restart();
    assert_eq!(shop.states(), "passed passed");
    shop.work().write("calc", "bad");
    assert_eq!(shop.states(), "failed stale");

    assert_eq!(states(&shop.act("/gates/run", json!({"stage": "LINT", "wait": true})).ok()), "failed passed");
    assert!(shop.act("/gates/run", json!({"stage": "plan"})).fails(400, "EBADSTAGE").contains("test, lint"));
    assert_eq!([shop.count("runs"), shop.count("lints")], [2, 2]);
}

#[test]
fn the_board_follows_the_gates() {
    let shop = Shop::new(&[HELD]);
    let mut page = shop.socket("/api/events").unwrap();
    let mut shows = |state: &str| drop(page.event(|event| event["lane"]["gates"][0]["state"] == state));
    shop.work().write("calc", "good");
    shows("pending");
    shop.act("/gates/run", json!({})).ok();
    shows("running");
    shop.release();
    shows("passed");
    shop.work().write("calc", "better");
    shows("stale");
}

#[test]
fn a_file_too_large_for_a_snapshot_counts_too() {
    let shop = Shop::new(&[TEST]);
    shop.work().write("calc", "good");
    shop.work().write("data", vec![b'a'; 10_000_001]);
    assert_eq!(states(&shop.run()), "passed");
    shop.work().write("data", vec![b'b'; 10_000_001]);
    assert_eq!(shop.states(), "stale");
    shop.act("/land", json!({})).fails(409, "EGATE");
    shop.run();
    shop.act("/land", json!({"largeFiles": "include"})).ok();
    assert!(shop.base().read("data").starts_with('b'));
}

#[test]
fn a_result_is_for_no_files_if_they_changed_while_it_ran() {
    let shop = Shop::new(&[HELD]);
    shop.work().write("calc", "bad");
    assert_eq!(states(&shop.act("/gates/run", json!({})).ok()), "running");
    wait_until("the log", || shop.gates()["gates"][0]["log"] == "begun");
    shop.act("/gates/run", json!({})).fails(409, "ERUNNING");
    shop.work().write("calc", "good");
    shop.release();
    wait_until("the result", || shop.states() == "stale");
    shop.work().write("calc", "bad");
    assert_eq!(shop.states(), "stale");
    shop.leaves_no_process();
}

#[test]
fn a_check_that_writes_files_passes_once_it_changes_nothing() {
    let shop = Shop::new(&[&check("format", "echo tidy >calc; mkdir -p build; echo $$ >build/out")]);
    assert_eq!(states(&shop.run()), "stale");
    assert_eq!(states(&shop.run()), "passed");
}

#[test]
fn an_approval_is_for_the_files_that_the_user_saw() {
    let shop = Shop::new(&[SHIP, "{ name = 'release', approve = true }"]);
    let seen = shop.gates()["version"].take();
    shop.work().write("calc", "unseen");
    shop.act("/gates/approve", json!({"version": seen})).fails(409, "ESTALE");
    assert_eq!(states(&shop.run()), "pending pending");
    assert_eq!(states(&shop.act("/gates/approve", json!({"version": shop.gates()["version"]})).ok()), "passed pending");
    assert_eq!(states(&shop.act("/gates/approve", json!({})).ok()), "passed passed");
    shop.work().write("calc", "later");
    assert_eq!(states(&shop.act("/gates/approve", json!({"stage": "release"})).ok()), "stale passed");
}

#[test]
fn a_check_runs_at_the_top_of_the_checkout_with_the_lanes_port() {
    let shop = Shop::new(&[&check("test", "pwd -P; echo $PORT")]);
    let lane = shop.adopt(shop.directory("shop/inner"), "claude");
    let log = shop.post(&lane.at("/gates/run"), json!({"wait": true})).ok()["gates"][0]["log"].take();
    assert_eq!(log, format!("{}\n{}", shop.source.display(), shop.show(&lane)["port"]));
}

#[test]
fn a_hung_check_is_ended_at_its_time_limit_with_all_that_it_started() {
    let command = r#"trap "" TERM; kill 0; sleep 99 & echo $$ $! >>~/pids; echo stuck; wait"#;
    let shop = Shop::new(&[&format!("{{ name = 'test', timeout = 1, check = '{command}' }}")]);
    let gate = shop.run()["gates"][0].take();
    assert_eq!([&gate["state"], &gate["log"], &gate["problem"]["code"]], ["failed", "stuck", "EPROGRAM"]);
    assert!(shop.cli(&["gates", "1"]).ok().contains("at its time limit of 1 s"));
    shop.leaves_no_process();
}

#[test]
fn a_check_may_wait_for_all_of_its_children() {
    let shop = Shop::new(&[r#"{ name = 'test', timeout = 10, check = 'exec perl -e "1 while wait != -1"' }"#]);
    assert_eq!(states(&shop.run()), "passed");
}

#[test]
fn a_stop_a_kill_of_the_server_and_a_removal_leave_no_process_and_no_result() {
    let mut shop = Shop::new(&[HELD, &check("lint", "echo >>~/lints")]);
    let ends: [fn(&mut Shop); 3] = [
        |shop| assert_eq!(states(&shop.delete(&shop.lane.at("/gates/run")).ok()), "pending pending"),
        |shop| shop.app.restart(),
        |shop| drop(shop.delete(&shop.lane.at("")).ok()),
    ];
    for (times, end) in (1..).zip(ends) {
        assert_eq!(shop.states(), "pending pending");
        shop.act("/gates/run", json!({})).ok();
        shop.is_held(times);
        end(&mut shop);
        shop.leaves_no_process();
    }
    assert_eq!(shop.count("lints"), 0);
}

#[test]
fn only_so_many_checks_run_at_once() {
    let shop = Shop::untrusted(App::builder().with_config("max_checks = 1"), &pipeline(&[HELD])).trusted();
    let other = shop.branch_off(&shop.source, "other").0;
    let gate = || shop.get(&other.at("/gates")).ok()["gates"][0].take();
    shop.act("/gates/run", json!({})).ok();
    shop.is_held(1);
    shop.post(&other.at("/gates/run"), json!({})).ok();
    for _ in 0..5 {
        assert_eq!(table(&json!([gate()]), &["state", "started_at"]), json!([["running", null]]));
    }
    shop.delete(&shop.lane.at("/gates/run")).ok();
    shop.is_held(2);
    assert!(gate()["started_at"].is_string());
}

#[test]
fn a_flood_of_output_is_cut_in_the_middle_and_can_be_stopped() {
    let flood = check("test", r"printf '\033[31mfirst\377\n'; yes | head -c 20000000; echo last >&2");
    let shop = Shop::new(&[&flood, &check("endless", "echo $$ >>~/pids; exec yes")]);
    let gates = shop.act("/gates/run", json!({"stage": "test", "wait": true})).ok();
    let log = gates["gates"][0]["log"].as_str().unwrap();
    assert!(log.starts_with("first") && log.contains("[…]") && log.ends_with("y\nlast") && log.len() < 500_000);
    shop.act("/gates/run", json!({"stage": "endless"})).ok();
    shop.is_held(1);
    assert_eq!(states(&shop.delete(&shop.lane.at("/gates/run")).ok()), "passed pending");
    shop.leaves_no_process();
}
