//! Landing needs the gates, and checks the merged result when the base has moved.

use serde_json::json;

use super::shop::{HELD, SHIP, Shop, TEST, check, pipeline, states};
use crate::support::{App, table};

/// Fails if the function that `caller` names isn't in `library`. It needs the ignored `build/tool`.
const LINK: &str = r#"pwd -P >>~/runs; cat build/tool && grep "$(cat caller)" library"#;

/// A lane whose check has passed.
fn linked(setup: &str) -> Shop {
    let shop = Shop::untrusted(App::builder(), &format!("{setup}\n{}", pipeline(&[&check("link", LINK)]))).trusted();
    shop.base().commit("library", "add\n");
    shop.act("/update", json!({})).ok();
    shop.work().write("build/tool", "the lane's tool\n");
    shop.work().write("caller", "add");
    assert_eq!(states(&shop.run()), "passed");
    shop
}

#[test]
fn a_landing_needs_every_gate_passed_for_its_files() {
    let shop = Shop::new(&[TEST, SHIP]);
    let refusal = || shop.act("/land", json!({})).fails(409, "EGATE");
    shop.work().write("calc", "good");
    assert!(refusal().ends_with(": test, ship"));
    shop.run();
    assert!(refusal().ends_with(": ship"));
    shop.act("/gates/approve", json!({})).ok();
    shop.work().write("extra", "unchecked");
    assert!(refusal().ends_with(": test, ship") && !shop.base().has("calc"));
    shop.work().remove("extra");
    shop.act("/land", json!({})).ok();
    assert_eq!((shop.base().read("calc"), shop.count("runs")), ("good".into(), 1));
    assert_eq!(shop.gates()["overrides"], json!([]));
}

#[test]
fn an_override_is_recorded_with_its_commit() {
    let shop = Shop::new(&[TEST, SHIP]);
    let adopted = shop.adopt(&shop.source, "claude");
    for (lane, work, calc) in [(&shop.lane, shop.work(), "bad"), (&adopted, shop.base(), "worse")] {
        work.write("calc", calc);
        shop.post(&lane.at("/gates/approve"), json!({})).ok();
        let commit = shop.land(lane, json!({"overrideGates": true})).ok()["commit"].take();
        let overrides = shop.get(&lane.at("/gates")).ok()["overrides"].take();
        assert_eq!(table(&overrides, &["stages", "commit"]), json!([[["test"], commit]]));
        assert_eq!(shop.base().git("show main:calc"), calc);
    }
}

#[test]
fn an_override_that_did_not_land_is_not_on_record() {
    let shop = Shop::new(&[TEST]);
    shop.work().write("calc", "bad");
    shop.base().hook("pre-commit", "git update-ref refs/heads/main $(git commit-tree -p main -m moved main^{tree})");
    shop.act("/land", json!({"overrideGates": true})).fails(409, "ESTALE");
    assert_eq!(shop.gates()["overrides"], json!([]));
}

#[test]
fn a_filter_that_only_a_landing_runs_does_not_keep_the_gates_open() {
    let shop = Shop::new(&[TEST]);
    shop.base().git("config filter.upper.clean ./upper.sh");
    crate::support::write_script(shop.lane.cwd.join("upper.sh"), "tr a-z A-Z");
    shop.work().write(".gitattributes", "calc filter=upper\n");
    shop.work().write("calc", "good");
    assert_eq!(states(&shop.run()), "passed");
    shop.act("/land", json!({"confirmHooks": true})).ok();
    assert_eq!(shop.base().git("show main:calc"), "GOOD");
}

#[test]
fn a_merge_that_is_clean_but_broken_is_refused() {
    for (setup, tool) in [("", "the lane's tool"), ("setup = 'mkdir build; echo fresh tool >build/tool'", "fresh tool")]
    {
        let shop = linked(setup);
        let tip = shop.base().commit("library", "sum\n");
        let files = shop.work().files();
        let refusal = shop.act("/land", json!({})).fails(409, "EGATE");
        assert!(refusal.contains("“link” fails on the merged result") && refusal.ends_with(tool), "{refusal}");
        assert_eq!((shop.base().git("rev-parse main"), shop.base().worktree_count()), (tip, 1));
        assert!(shop.work().files() == files && shop.states() == "passed");

        shop.base().commit("library", "sum\nadd\n");
        shop.act("/land", json!({})).ok();
        assert!(shop.base().has("caller") && !shop.base().has("build") && shop.work().files() == files);
        let in_the_lane =
            shop.noted("runs").lines().map(|place| shop.lane.cwd.as_os_str() == place).collect::<Vec<_>>();
        assert_eq!(in_the_lane, [true, false, false]);
    }
}

#[test]
fn after_a_squash_the_checks_run_again_only_if_the_base_has_more() {
    let shop = linked("");
    let land_more = |file: &str| {
        shop.work().write(file, "more");
        shop.run();
        shop.act("/land", json!({}))
    };
    shop.act("/land", json!({})).ok();
    land_more("second").ok();
    assert_eq!(shop.count("runs"), 2);
    shop.base().commit("library", "sum\n");
    assert!(land_more("third").fails(409, "EGATE").contains("merged result"));
    shop.act("/land", json!({"overrideGates": true})).ok();
    assert_eq!((shop.count("runs"), shop.gates()["overrides"][0]["stages"].take()), (4, json!(["link"])));
}

#[test]
fn a_check_of_the_merged_result_can_be_stopped_and_a_kill_during_it_lands_nothing() {
    let mut shop = Shop::new(&[HELD]);
    shop.work().write("calc", "good");
    shop.release();
    shop.run();
    std::fs::remove_file(shop.home.join("go")).unwrap();
    let tip = shop.base().commit("other", "moved");
    for times in [2, 3] {
        let (client, path) = (shop.with("connection", "close"), shop.lane.at("/land"));
        let landing = std::thread::spawn(move || client.try_send("POST", &path, "{}").ok());
        shop.is_held(times);
        if times == 2 {
            shop.delete(&shop.lane.at("/gates/run")).ok();
            landing.join().unwrap().unwrap().fails(409, "ESTALE");
        } else {
            shop.app.restart();
            assert!(landing.join().unwrap().is_none());
        }
        shop.leaves_no_process();
        assert_eq!((shop.base().git("rev-parse main"), shop.base().worktree_count()), (tip.clone(), 1));
    }
}
