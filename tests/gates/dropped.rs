//! Changing a lane's pipeline is no way round its gates.

use serde_json::{Value, json};

use super::shop::{SHIP, Shop, TEST, pipeline};
use crate::support::{App, table};

/// A lane on the default pipeline. `bare` has no gates, and `same` has the default's check under another name.
fn shop(stages: &[&str]) -> Shop {
    let same = TEST.replace("'test'", "'verify'");
    let others = format!("[pipelines.bare]\nstages = [{{ name = 'work' }}]\n[pipelines.same]\nstages = [{same}]\n");
    Shop::untrusted(App::builder(), &(pipeline(stages) + &others)).trusted()
}

fn switch(shop: &Shop, pipeline: &str) {
    shop.patch(&shop.lane.at(""), json!({"pipeline": pipeline})).ok();
}

fn overrides(shop: &Shop) -> Value {
    table(&shop.gates()["overrides"], &["stages", "commit"])
}

#[test]
fn landing_past_dropped_gates_is_an_override_and_later_work_owes_nothing() {
    let shop = shop(&[TEST, SHIP]);
    shop.work().write("calc", "bad");
    shop.run();
    switch(&shop, "same");
    switch(&shop, "bare");
    assert_eq!(shop.gates()["dropped"], json!(["test", "ship"]));
    assert!(shop.drawn("gates", &shop.lane).contains("while these gates were open"));
    let refusal = shop.act("/land", json!({})).fails(409, "EGATE");
    assert!(refusal.contains("pipeline was changed") && refusal.contains("test, ship"), "{refusal}");
    assert!(!shop.base().has("calc"));

    let commit = shop.act("/land", json!({"overrideGates": true})).ok()["commit"].take();
    shop.work().write("calc", "worse");
    shop.act("/land", json!({})).ok();
    assert_eq!(overrides(&shop), json!([[["test", "ship"], commit]]));
}

#[test]
fn an_override_that_did_not_land_leaves_them_owed() {
    let shop = shop(&[TEST]);
    shop.work().write("calc", "bad");
    switch(&shop, "bare");
    shop.base().hook("pre-commit", "git update-ref refs/heads/main $(git commit-tree -p main -m moved main^{tree})");
    shop.act("/land", json!({"overrideGates": true})).fails(409, "ESTALE");
    shop.act("/land", json!({})).fails(409, "EGATE");
}

#[test]
fn passing_the_check_on_either_pipeline_needs_no_override() {
    for route in [&["same"][..], &["bare", "default"]] {
        let shop = shop(&[TEST]);
        shop.work().write("calc", "bad");
        shop.run();
        route.iter().for_each(|pipeline| switch(&shop, pipeline));
        shop.work().write("calc", "good");
        shop.run();
        shop.act("/land", json!({})).ok();
        assert_eq!(overrides(&shop), json!([]));
    }
}

#[test]
fn a_change_before_any_work_or_with_every_gate_passed_needs_no_override() {
    for has_work in [false, true] {
        let shop = shop(&[TEST]);
        if has_work {
            shop.work().write("calc", "good");
            shop.run();
        }
        switch(&shop, "bare");
        shop.work().write("calc", "unchecked");
        shop.act("/land", json!({})).ok();
        assert_eq!(overrides(&shop), json!([]));
    }
}

#[test]
fn a_dropped_check_still_runs_on_the_merged_result() {
    let shop = shop(&["{ name = 'test', check = 'test ! -e breaker' }"]);
    shop.work().write("calc", "good");
    shop.run();
    shop.base().commit("breaker", "moved");
    switch(&shop, "bare");
    assert!(shop.act("/land", json!({})).fails(409, "EGATE").contains("merged result"));
}

#[test]
fn a_hand_off_takes_them_along() {
    let shop = shop(&[TEST]);
    shop.work().write("calc", "bad");
    switch(&shop, "bare");
    let heir = shop.act("/handoff", json!({})).created();
    assert_eq!(shop.get(&heir.at("/gates")).ok()["dropped"], json!(["test"]));
}
